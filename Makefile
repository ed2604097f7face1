JUDDER := cargo run --release --locked --
SCREENSHOT := target/judder.png

.PHONY: run install uninstall dist test bench lint help

run: ## Build and run the demo; pass options as ARGS="--cap 30"
	@scripts/system-packages run
	@if [ "$$(uname)" = Linux ] && [ -z "$$DISPLAY$$WAYLAND_DISPLAY" ]; then \
		echo "There is no display, so judder runs headless."; \
		mkdir -p $(dir $(SCREENSHOT)) && \
		$(JUDDER) --headless --screenshot $(SCREENSHOT) $(ARGS) && \
		echo "Screenshot: $(abspath $(SCREENSHOT))"; \
	else \
		$(JUDDER) $(ARGS); \
	fi

install: ## Install judder into Cargo's bin folder, and on Linux its icon and menu entry
	@scripts/system-packages run
	cargo install --locked --path .
	@scripts/desktop-entry install

uninstall: ## Remove all that install put there
	@scripts/desktop-entry uninstall
	@if cargo install --list | grep -q '^judder '; then cargo uninstall judder; fi

dist: ## Build an archive to hand to someone, in target/dist; FOR=TARGET builds for another system
	@scripts/system-packages dist $(FOR)
	@scripts/dist $(FOR)

test: ## Run every test, some of them on virtual displays
	@scripts/system-packages test
	cargo test --locked --no-fail-fast

bench: ## Measure speed beside glxgears, glmark2 and MangoHud (about ten minutes)
	@scripts/system-packages bench
	cargo test --locked --bin judder allocates_nothing
	cargo build --locked --release --example low_latency
	cargo bench --locked --bench '*'

lint: ## Check the format, lints, docs, shaders, and what imports what
	@scripts/system-packages test
	scripts/check-shaders
	scripts/check-layers
	cargo fmt --check
	rustfmt --check --edition 2024 scripts/*.rs
	@mkdir -p target
	for side in judder compositor; do clippy-driver --edition 2024 --crate-type lib --cfg $$side \
		-D warnings --emit metadata -o target/$$side.rmeta scripts/slow_motion.rs || exit; done
	cargo clippy --locked --no-default-features -- -D warnings
	cargo clippy --locked --no-default-features --features display-times -- -D warnings
	cargo clippy --locked --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

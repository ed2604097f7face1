JUDDER := cargo run --release --locked --
SCREENSHOT := target/judder.png

.PHONY: run install test bench lint help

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

install: ## Install judder into Cargo's bin folder
	@scripts/system-packages run
	cargo install --locked --path .

test: ## Run every test, some of them on virtual displays
	@scripts/system-packages test
	cargo test --locked

bench: ## Measure speed beside glxgears, glmark2 and MangoHud (about ten minutes)
	@scripts/system-packages bench
	cargo test --locked --bin judder allocates_nothing
	cargo bench --locked --bench '*'

lint: ## Check format, lints and docs, with and without the app, and the shaders
	@scripts/system-packages test
	scripts/check-shaders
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
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

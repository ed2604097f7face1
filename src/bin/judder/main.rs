//! The `judder` program. `docs/code.md` is the map.

mod cli;
mod commands;
mod hud;
mod mesh;
mod platform;
mod render;
mod report;
mod trace;
mod world;

use cli::{Cli, Command};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::read();
    let outcome = match &cli.command {
        None => commands::run::run(&cli.run),
        Some(Command::Compare(options)) => commands::compare::run(options),
        Some(Command::Analyze(options)) => commands::analyze::run(options),
        Some(Command::Simulate(options)) => commands::simulate::run(options),
    };
    report::console::exit_status(outcome).into()
}

/// Property tests that try the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

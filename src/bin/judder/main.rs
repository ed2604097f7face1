//! The `judder` program. `frame.rs` is its loop, and `docs/code.md` is the map.

mod cli;
mod commands;
mod console;
mod demo;
mod files;
mod frame;
mod input;
mod logs;
mod measure;
mod mesh;
mod platform;
mod recorder;
mod render;
mod report;
mod scene;
mod settings;
mod timing;
mod units;
mod view;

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
    console::exit_status(outcome).into()
}

/// Property tests that try the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

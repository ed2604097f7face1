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

use clap::Parser;
use cli::{Cli, Command};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match &cli.command {
        None => commands::run::run(&cli.run),
        Some(Command::Compare(options)) => commands::compare::run(options),
        Some(Command::Simulate(options)) => commands::simulate::run(options),
    };
    report::console::exit_status(outcome).into()
}

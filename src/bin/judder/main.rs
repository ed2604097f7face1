//! The `judder` program. `docs/code.md` is the map.

mod cli;
mod commands;
mod mesh;
mod platform;
mod render;
mod report;
mod trace;
mod world;

use clap::Parser;
use cli::Cli;
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = commands::run::run(&cli.run);
    report::console::exit_status(outcome).into()
}

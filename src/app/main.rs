//! The `judder` program. It has two halves: `demo` needs a window, and `analysis` needs only the
//! records that `frames` defines. `demo/frame.rs` is the loop, and `docs/code.md` is the map.

mod analysis;
mod cli;
mod commands;
mod console;
mod demo;
mod frames;
mod save;
mod stop;
mod text;
mod units;

use cli::{Cli, Command};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::read();
    let outcome = match &cli.command {
        None => commands::run::run(&cli.run),
        Some(Command::Compare(options)) => commands::compare::run(options),
        Some(Command::Analyze(options)) => commands::analyze::run(options),
        Some(Command::Simulate(options)) => commands::analyze::simulate(options),
    };
    console::exit_status(outcome).into()
}

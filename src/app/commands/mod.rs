//! What each command does, put together from the other modules.

mod analyze;
mod compare;
mod host;
mod run;

pub use host::{Host, ThisMachine};

use crate::cli::{Cli, Command};
use anyhow::Result;
use std::sync::Arc;

pub fn execute(cli: &Cli, host: Arc<dyn Host>) -> Result<()> {
    match &cli.command {
        None => run::run(&cli.run, host),
        Some(Command::Compare(options)) => compare::run(options, host),
        Some(Command::Analyze(options)) => analyze::run(options, &*host),
        Some(Command::Simulate(options)) => analyze::simulate(options, &*host),
    }
}

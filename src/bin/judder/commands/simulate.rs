//! `judder simulate`: every strategy on displays whose true frame times are known.

use super::outputs;
use crate::cli::SimulateOptions;
use crate::report::{self, simulate::SimulateReport};
use crate::trace::simulated::SCENARIOS;
use anyhow::Result;

pub fn run(options: &SimulateOptions) -> Result<()> {
    outputs::check(&[&options.plot], [])?;
    let chosen = if options.scenarios.is_empty() { &SCENARIOS[..] } else { &options.scenarios };
    let scenarios = chosen.iter().map(|scenario| scenario.run(options.seed)).collect();
    let report = SimulateReport { simulated: true, seed: options.seed, scenarios };
    report::print(&report, options.json)?;
    options.plot.iter().try_for_each(|path| outputs::write(path, report.plot()?))
}

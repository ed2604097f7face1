//! `judder simulate`: every strategy on displays whose true frame times are known.

use crate::cli::SimulateOptions;
use crate::files::save;
use crate::measure::simulated::SCENARIOS;
use crate::report::{self, simulate::SimulateReport};
use anyhow::Result;

pub fn run(options: &SimulateOptions) -> Result<()> {
    save::check(&[(&options.plot, save::PLOT)], [])?;
    let chosen = if options.scenarios.is_empty() { &SCENARIOS[..] } else { &options.scenarios };
    let scenarios = chosen.iter().map(|scenario| scenario.run(options.seed)).collect();
    let report = SimulateReport { simulated: true, seed: options.seed, scenarios };
    report::print(&report, options.json)?;
    options.plot.iter().try_for_each(|path| save::write(path, report.plot()?))
}

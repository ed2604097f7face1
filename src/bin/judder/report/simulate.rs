//! The result of `judder simulate`. The field names are the JSON keys.

use super::plot;
use super::table::{row, table};
use crate::measure::simulated::{Outcome, TRACES, WARM_UP_SECONDS};
use crate::timing::Strategy;
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

#[derive(Serialize)]
pub struct SimulateReport {
    pub simulated: bool,
    pub seed: u64,
    pub scenarios: Vec<Outcome>,
}

impl SimulateReport {
    pub fn plot(&self) -> Result<String> {
        let groups: Vec<_> =
            self.scenarios.iter().map(|it| (it.name, it.description, &it.strategies[..])).collect();
        plot::scores("Delta-time strategies on simulated displays", &self.conclusion(), &groups)
    }

    fn conclusion(&self) -> String {
        let error =
            |it: &Outcome, strategy: Strategy| it.strategies[strategy as usize].error_rms_ms;
        let beats = |other| {
            self.scenarios
                .iter()
                .filter(|it| error(it, Strategy::Steady) < error(it, other))
                .count()
        };
        let drift = |strategy: Strategy| {
            self.scenarios
                .iter()
                .map(|it| it.strategies[strategy as usize].max_drift_ms)
                .fold(0.0, f64::max)
        };
        format!(
            "Simulated displays: steady is smoother than clamped on {} of {} and than ema on {}. It drifts {:.0} ms at most, and ema {:.0}.",
            beats(Strategy::Clamped),
            self.scenarios.len(),
            beats(Strategy::Ema),
            drift(Strategy::Steady),
            drift(Strategy::Ema)
        )
    }

    fn method(&self) -> String {
        let seed = self.seed;
        format!(
            "Simulated, not measured: {TRACES} traces a scenario, seed {seed}. Error leaves out the first {WARM_UP_SECONDS} s and stalls."
        )
    }
}

impl Display for SimulateReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let names = || Strategy::FILTERS.map(Strategy::name).into_iter();
        let micros = |ms: f64| format!("{:.1}", ms * 1e3);
        let errors = self.scenarios.iter().map(|it| {
            row(
                it.name,
                it.strategies
                    .iter()
                    .map(|score| score.error_rms_ms)
                    .chain([it.floor_rms_ms])
                    .map(micros),
            )
        });
        let drifts = self.scenarios.iter().map(|it| {
            row(it.name, it.strategies.iter().map(|score| format!("{:.1}", score.max_drift_ms)))
        });
        writeln!(f, "{}\n{}\n", self.conclusion(), self.method())?;
        writeln!(
            f,
            "Motion error, RMS in µs. The floor knows the display's model, but not the future."
        )?;
        writeln!(
            f,
            "{}\n",
            table([row("scenario", names().chain(["floor"]))].into_iter().chain(errors))
        )?;
        writeln!(f, "Largest drift from clamped time, in ms.")?;
        writeln!(f, "{}", table([row("scenario", names())].into_iter().chain(drifts)))
    }
}

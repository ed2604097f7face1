//! Two of judder's own logs, compared mode by mode.

use crate::analysis::measure::figures::Stretch;
use crate::analysis::report::tables::{Column, DRAWN, HITCHES, JUDDER, LATENCY, LOW, SHOWN};
use crate::analysis::report::tables::{percent_change, row, table};
use crate::console::fit;
use crate::frames::Pacing;
use crate::text::list;

/// Two runs of the same thing differ by about this much, so a smaller change is not named.
const NOTICEABLE_PERCENT: f64 = 2.0;
/// Nor is a change of latency that is smaller than this.
const NOTICEABLE_LATENCY_MS: f64 = 1.0;

pub struct ModesOfLog<'a> {
    pub name: String,
    pub modes: &'a [Stretch],
}

pub struct ModeByMode<'a> {
    pub before: ModesOfLog<'a>,
    pub after: ModesOfLog<'a>,
}

/// A change of one figure of one mode.
struct Change {
    mode: Pacing,
    what: &'static str,
    unit: &'static str,
    before: f64,
    after: f64,
}

impl ModesOfLog<'_> {
    fn figure(&self, mode: Pacing, column: Column) -> Option<f64> {
        (column.value)(self.modes.iter().find(|it| it.pacing == mode)?)
    }

    fn cell(&self, mode: Pacing, column: Column) -> String {
        self.modes.iter().find(|it| it.pacing == mode).map_or("-".into(), |it| column.cell(it))
    }
}

impl ModeByMode<'_> {
    /// The largest change, and then the others. Only the frame rate and the latency are named: the
    /// lows and the judder of a few seconds differ too much from run to run.
    pub fn opening(&self) -> Vec<String> {
        let first = &self.before.name;
        let second = &self.after.name;
        let all = self.changes();
        if all.is_empty() {
            return vec![format!("{first} and {second} have no mode in common.")];
        }
        let has_latency = all.iter().any(|change| change.unit == LATENCY.unit);
        let figures = if has_latency { "frame rate or latency" } else { "frame rate" };

        let mut noticed: Vec<_> = all.into_iter().filter(Change::is_noticeable).collect();
        noticed.sort_by(|a, b| b.percent().abs().total_cmp(&a.percent().abs()));
        let Some((largest, others)) = noticed.split_first() else {
            return vec![format!(
                "From {first} to {second}, no mode's {figures} changed noticeably."
            )];
        };
        let Change { before, after, unit, .. } = largest;
        let opening = format!(
            "From {first} to {second}, the largest change is that {}, from {before:.1} to {after:.1} {unit}.",
            largest.in_words()
        );
        let rest = match others {
            [] => format!("No other {figures} changed noticeably."),
            _ => {
                format!("Also, {}.", list(&others.iter().map(Change::in_words).collect::<Vec<_>>()))
            }
        };
        vec![opening, rest]
    }

    /// A mode that only one log has is listed without a change.
    pub fn table(&self) -> String {
        let modes = self.modes();
        let name_width = modes.iter().map(|mode| mode.to_string().len()).max().unwrap_or(0);
        let mut rows = Vec::new();
        for mode in modes {
            let mut name = mode.to_string();
            for column in [DRAWN, LOW, SHOWN, JUDDER, LATENCY, HITCHES] {
                let before = self.before.figure(mode, column);
                let after = self.after.figure(mode, column);
                if before.or(after).is_none() {
                    continue;
                }
                // A count depends on how long the mode was tried, so it gets no percentage.
                let change = if column.unit.is_empty() {
                    String::new()
                } else {
                    percent_change(before, after)
                };
                let label = format!("{name:name_width$}  {}", column.heading());
                rows.push(row(
                    label,
                    [self.before.cell(mode, column), self.after.cell(mode, column), change],
                ));
                name.clear();
            }
        }
        let names =
            [&self.before.name, &self.after.name].map(|name| fit(name, super::NAME_COLUMNS));
        table(row("mode", names.into_iter().chain(["change".into()])), rows)
    }

    /// Those of the first log, and then those that only the second has.
    fn modes(&self) -> Vec<Pacing> {
        let mut modes = Vec::new();
        for mode in self.before.modes.iter().chain(self.after.modes) {
            if !modes.contains(&mode.pacing) {
                modes.push(mode.pacing);
            }
        }
        modes
    }

    fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for mode in self.modes() {
            for (what, column) in [("frame rate", DRAWN), ("latency", LATENCY)] {
                let before = self.before.figure(mode, column).filter(|&figure| figure > 0.0);
                if let (Some(before), Some(after)) = (before, self.after.figure(mode, column)) {
                    changes.push(Change { mode, what, unit: column.unit, before, after });
                }
            }
        }
        changes
    }
}

impl Change {
    fn percent(&self) -> f64 {
        100.0 * (self.after / self.before - 1.0)
    }

    fn is_noticeable(&self) -> bool {
        let is_slight_latency =
            self.unit == LATENCY.unit && (self.after - self.before).abs() < NOTICEABLE_LATENCY_MS;
        self.percent().abs() >= NOTICEABLE_PERCENT && !is_slight_latency
    }

    fn in_words(&self) -> String {
        let way = if self.after > self.before { "rose" } else { "fell" };
        format!("the {} of \"{}\" {way} by {:.0}%", self.what, self.mode, self.percent().abs())
    }
}

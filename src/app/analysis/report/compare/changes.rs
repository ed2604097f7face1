//! How the figures of one mode differ from another's, in words. A difference that two runs of one
//! mode could show is left out.

use crate::analysis::measure::figures::Stretch;
use crate::analysis::report::tables::{CPU, Column, JUDDER, LATENCY};
use crate::text::list;

/// A figure has changed if one value is this many times the other, and they are this far apart.
const TIMES: f64 = 1.5;
const LEAST_CHANGES: [(Column, f64); 3] = [(LATENCY, 1.0), (JUDDER, 0.2), (CPU, 10.0)];

/// Such as "latency from 33.0 to 5.0 ms and CPU from 6 to 50%". `None` if nothing changed.
pub fn changes(from: &Stretch, to: &Stretch) -> Option<String> {
    let changed = LEAST_CHANGES.into_iter().filter_map(|(column, least)| {
        let before = (column.value)(from)?;
        let after = (column.value)(to)?;
        let is_plain =
            before.max(after) > TIMES * before.min(after) && (before - after).abs() > least;
        let Column { name, unit, .. } = column;
        let space = if unit == "%" { "" } else { " " };
        is_plain.then(|| {
            format!("{name} from {} to {}{space}{unit}", column.cell(from), column.cell(to))
        })
    });
    let changed: Vec<_> = changed.collect();
    (!changed.is_empty()).then(|| list(&changed))
}

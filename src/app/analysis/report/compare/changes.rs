//! How the figures of one mode differ from another's, in words.

use crate::analysis::measure::figures::Stretch;
use crate::analysis::report::tables::{CPU, Column, JUDDER, LATENCY};
use crate::text::list;

/// Whether a mode's figure is less than another's, by enough to show in the table.
pub fn is_less(column: Column, mode: &Stretch, other: &Stretch) -> bool {
    let values = (column.value)(mode).zip((column.value)(other));
    values.is_some_and(|(value, other)| value < other) && column.cell(mode) != column.cell(other)
}

/// Such as "latency from 33.0 to 5.0 ms, judder from 0.00 to 2.00 ms and CPU from 6 to 50%".
pub fn changes(from: &Stretch, to: &Stretch) -> String {
    let known: Vec<_> =
        [LATENCY, JUDDER, CPU].into_iter().filter_map(|column| change(column, from, to)).collect();
    list(&known)
}

pub fn change(column: Column, from: &Stretch, to: &Stretch) -> Option<String> {
    (column.value)(from).and((column.value)(to))?;
    let Column { name, unit, .. } = column;
    let space = if unit == "%" { "" } else { " " };
    Some(format!("{name} from {} to {}{space}{unit}", column.cell(from), column.cell(to)))
}

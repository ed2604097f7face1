//! Strategies' scores as text.

use super::table::{row, table};
use crate::trace::score::Score;

pub const CPU_REFERENCE: &str =
    "Error is against the next frame's measured time, whose noise the screen never showed.";

pub fn score_table(scores: &[Score]) -> String {
    let header = row("strategy", ["error RMS ms", "error p99 ms", "max drift ms"]);
    let rows = scores.iter().map(|Score { name, error_rms_ms, error_p99_ms, max_drift_ms }| {
        row(
            name.name(),
            [
                format!("{error_rms_ms:.3}"),
                format!("{error_p99_ms:.3}"),
                format!("{max_drift_ms:.1}"),
            ],
        )
    });
    table([header].into_iter().chain(rows))
}

//! Strategies' scores as text.

use super::table::{row, table};
use crate::measure::score::Score;

pub fn reference(by_display: bool) -> &'static str {
    if by_display {
        "Error is against the times at which frames reached the screen."
    } else {
        "Error is against the next frame's measured time, whose noise the screen never showed."
    }
}

pub fn score_table(scores: &[Score]) -> String {
    let header = row("strategy", ["error RMS ms", "error p99 ms", "max drift ms"]);
    let rows = scores.iter().map(|score| {
        let error = |ms: f64| if score.frames_scored > 0 { format!("{ms:.3}") } else { "-".into() };
        let drift = format!("{:.1}", score.max_drift_ms);
        row(score.name.name(), [error(score.error_rms_ms), error(score.error_p99_ms), drift])
    });
    table([header].into_iter().chain(rows))
}

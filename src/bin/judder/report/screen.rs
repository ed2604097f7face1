//! What reached the screen, and the table of modes, as text.

use super::table::{figure, row, table};
use crate::measure::screen::ScreenSummary;
use crate::measure::stretches::Stretch;

pub const NO_DISPLAY_TIMES: &str =
    "no display times, so all figures are by the CPU's clock, not the screen's";

pub fn arrivals(screen: &ScreenSummary) -> String {
    let repeated = match screen.repeated.zip(screen.refresh_hz) {
        Some((count, hertz)) => format!("{count} refreshes repeated at {hertz:.1} Hz"),
        None => "display times too uneven to count repeats".into(),
    };
    format!("{:.1} FPS shown, {} frames dropped, {repeated}", screen.shown_fps, screen.dropped)
}

/// Columns that need display times are left out if no mode has any.
pub fn mode_table(modes: &[Stretch]) -> String {
    type Column = (&'static str, usize, fn(&Stretch) -> Option<f64>);
    let columns: [Column; 9] = [
        ("drawn FPS", 1, |it| Some(it.summary.fps.average)),
        ("shown FPS", 1, |it| Some(it.screen?.shown_fps)),
        ("judder ms", 2, |it| it.screen?.motion_error_rms_ms),
        ("latency ms", 1, |it| Some(it.screen?.latency_ms?.p50)),
        ("CPU %", 0, |it| it.cpu_percent),
        ("1% low", 1, |it| Some(it.summary.fps.low1_mean)),
        ("dropped", 0, |it| Some(it.screen?.dropped as f64)),
        ("repeated", 0, |it| Some(it.screen?.repeated? as f64)),
        ("seconds", 1, |it| Some(it.summary.seconds)),
    ];
    let known = || columns.iter().filter(|(.., of)| modes.iter().any(|mode| of(mode).is_some()));
    let rows = modes
        .iter()
        .map(|mode| row(mode.pacing, known().map(|(_, decimals, of)| figure(of(mode), *decimals))));
    table([row("mode", known().map(|(name, ..)| name))].into_iter().chain(rows))
}

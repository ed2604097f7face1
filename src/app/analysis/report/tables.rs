//! The tables that reports share, as aligned text.

use crate::analysis::measure::figures::Stretch;
use crate::analysis::measure::score::{Reference, Score};
use crate::analysis::measure::screen::ScreenSummary;
use crate::console::printable;
use comfy_table::{CellAlignment, Table, presets};

/// The first column is to the left and the others, which hold figures, to the right.
pub fn table(header: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in [header].into_iter().chain(rows) {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A row from its first cell and the rest.
pub fn row(first: impl ToString, rest: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut cells = vec![first.to_string()];
    cells.extend(rest.into_iter().map(|cell| cell.to_string()));
    cells
}

/// A number, or a dash if it is not known.
pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

/// Such as "-20.0%". Empty if either figure is not known, or if the first would be shown as zero.
pub fn percent_change(before: Option<f64>, after: Option<f64>) -> String {
    match (before, after) {
        (Some(before), Some(after)) if before >= 0.005 => {
            // Adding zero turns -0.0 into 0.0.
            let percent = (1e3 * (after / before - 1.0)).round() / 10.0 + 0.0;
            format!("{percent:+.1}%")
        }
        _ => String::new(),
    }
}

pub fn score_table(scores: &[Score], reference: Reference) -> String {
    let reference = if reference == Reference::Display {
        "the times at which frames reached the screen"
    } else {
        "the next frame's time, as there are no display times. That is unfair to a smooth strategy"
    };
    let header = row("strategy", ["judder ms", "99th percentile ms", "largest drift ms"]);
    let rows = scores.iter().map(|score| {
        let error = |ms: f64| if score.frames_scored > 0 { format!("{ms:.3}") } else { "-".into() };
        let drift = format!("{:.1}", score.max_drift_ms);
        row(score.name.name(), [error(score.error_rms_ms), error(score.error_p99_ms), drift])
    });
    let drift =
        "Drift is how far game time gets from real time, with each freeze counted as 250 ms.";
    format!(
        "{}\nJudder is how far the motion is from even. It is measured against {reference}.\n{drift}",
        table(header, rows)
    )
}

pub fn arrivals(screen: &ScreenSummary) -> String {
    let repeated = match screen.repeated.zip(screen.refresh_hz) {
        Some((count, hertz)) => format!(", {count} refreshes repeated at {hertz:.1} Hz"),
        None => String::new(),
    };
    format!("{:.1} FPS shown, {} frames dropped{repeated}", screen.shown_fps, screen.dropped)
}

/// One figure of a mode.
#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    pub unit: &'static str,
    decimals: usize,
    pub value: fn(&Stretch) -> Option<f64>,
}

impl Column {
    pub fn heading(self) -> String {
        format!("{} {}", self.name, self.unit).trim().to_owned()
    }

    pub fn cell(self, mode: &Stretch) -> String {
        figure((self.value)(mode), self.decimals)
    }
}

pub const DRAWN: Column = Column {
    name: "drawn",
    unit: "FPS",
    decimals: 1,
    value: |mode| Some(mode.figures.fps.average),
};
pub const SHOWN: Column = Column {
    name: "shown",
    unit: "FPS",
    decimals: 1,
    value: |mode| Some(mode.figures.screen?.shown_fps),
};
pub const LOW: Column = Column {
    name: "1% low",
    unit: "FPS",
    decimals: 1,
    value: |mode| Some(mode.figures.fps.low1_mean),
};
pub const JUDDER: Column = Column {
    name: "judder",
    unit: "ms",
    decimals: 2,
    value: |mode| mode.figures.screen?.motion_error_rms_ms,
};
pub const LATENCY: Column = Column {
    name: "latency",
    unit: "ms",
    decimals: 1,
    value: |mode| Some(mode.figures.screen?.latency_ms?.p50),
};
pub const SPIN: Column =
    Column { name: "spin", unit: "%", decimals: 0, value: |mode| mode.spin_percent };
pub const CPU: Column =
    Column { name: "CPU", unit: "%", decimals: 0, value: |mode| mode.cpu_percent };
pub const HITCHES: Column =
    Column { name: "hitches", unit: "", decimals: 0, value: |mode| Some(mode.hitches? as f64) };
pub const SECONDS: Column =
    Column { name: "seconds", unit: "", decimals: 1, value: |mode| Some(mode.figures.seconds) };

/// The usual columns, with `extra` after the first. One that no mode has a figure for is left out.
pub fn mode_table(modes: &[Stretch], extra: Option<Column>) -> String {
    let mut columns = vec![DRAWN];
    columns.extend(extra);
    columns.extend([SHOWN, JUDDER, LATENCY, CPU, LOW, HITCHES]);
    columns.retain(|column| modes.iter().any(|mode| (column.value)(mode).is_some()));
    let header = row("mode", columns.iter().map(|column| column.heading()));
    let rows = modes.iter().map(|mode| row(mode.pacing, columns.iter().map(|it| it.cell(mode))));
    table(header, rows)
}

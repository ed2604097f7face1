//! One set of scores: a bar of judder for each strategy, with its drift beside it.

use super::style::{Area, BLUE, CHARACTER_WIDTH, GRID, MARGIN, bold, plain};
use crate::analysis::measure::score::Score;
use crate::console::fit;
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

// Sizes are in pixels.
const ROW: i32 = 19;
const FIRST_ROW: i32 = 60;
const BARS_LEFT: i32 = 96;
/// The width that the figures after the longest bar need.
const FIGURES_WIDTH: i32 = 200;

/// The shared scale runs over five powers of ten, from a microsecond.
const DECADES: f64 = 5.0;

pub struct ScoreGroup<'a> {
    pub name: String,
    pub description: &'a str,
    pub scores: &'a [Score],
}

impl ScoreGroup<'_> {
    pub fn height(&self) -> u32 {
        (FIRST_ROW + 8 + ROW * self.scores.len() as i32) as u32
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// The group's longest bar fills the width.
    Linear,
    /// One log scale serves every group.
    SharedLog,
}

pub fn draw(area: &Area, group: &ScoreGroup, scale: Scale) -> Result<()> {
    let ScoreGroup { name, description, scores } = group;
    let shared_scale = scale == Scale::SharedLog;
    let width = area.dim_in_pixel().0 as i32;
    let text = |text: &str, side: HPos, at: (i32, i32)| {
        area.draw_text(text, &plain().pos(Pos::new(side, VPos::Center)), at)
    };
    area.draw_text(&fit(name, 90), &bold(17), (MARGIN, 8))?;
    area.draw_text(&fit(description, (width / CHARACTER_WIDTH) as usize), &plain(), (MARGIN, 26))?;
    let drift_right = width - 2 * MARGIN;
    let heading = if shared_scale { "judder, on a log scale" } else { "judder" };
    text(heading, HPos::Left, (BARS_LEFT, FIRST_ROW - 10))?;
    text("largest drift", HPos::Right, (drift_right, FIRST_ROW - 10))?;
    area.draw(&PathElement::new([MARGIN, drift_right].map(|x| (x, FIRST_ROW - 1)), GRID))?;

    let most = scores.iter().map(|score| score.error_rms_ms).fold(1e-9, f64::max);
    for (row, score) in (0..).zip(*scores) {
        let error = score.error_rms_ms;
        let top = FIRST_ROW + row * ROW;
        let middle = top + ROW / 2;
        let share = if shared_scale {
            ((error * 1e3).log10() / DECADES).clamp(0.0, 1.0)
        } else {
            error / most
        };
        let end = BARS_LEFT + 1 + (share * f64::from(width - BARS_LEFT - FIGURES_WIDTH)) as i32;

        text(score.name.name(), HPos::Right, (BARS_LEFT - 6, middle))?;
        area.draw(&Rectangle::new([(BARS_LEFT, top + 3), (end, top + ROW - 3)], BLUE.filled()))?;
        let figure = if score.frames_scored > 0 { time(error) } else { "not scored".into() };
        text(&figure, HPos::Left, (end + 6, middle))?;
        text(&time(score.max_drift_ms), HPos::Right, (drift_right, middle))?;
    }
    Ok(())
}

fn time(ms: f64) -> String {
    match ms {
        ..5e-6 => "0".into(),
        ..1e-3 => format!("{:.2} µs", ms * 1e3),
        ..0.01 => format!("{:.1} µs", ms * 1e3),
        ..1.0 => format!("{:.0} µs", ms * 1e3),
        ..1000.0 => format!("{ms:.1} ms"),
        _ => format!("{:.1} s", ms / 1e3),
    }
}

//! The scrolling graph of frame times.

use super::View;
use super::canvas::{Canvas, Colour, DEEP_BLUE, DIM, FAINT, ORANGE, Rect, TEXT};
use crate::measure::history::History;

/// Marked when there is neither a cap nor a known refresh rate.
const USUAL_HZ: f64 = 60.0;
/// A frame half as long again as it should be has missed its turn.
const HITCH: f32 = 1.5;
/// The graph's height, in frames of the length that they should be.
const HEADROOM: f32 = 2.2;
const LABEL_COLUMNS: &str = " 16.7 ms = 60 FPS";

pub fn frame_times(canvas: &mut Canvas, area: Rect, view: &View) {
    let (name, hertz) = match (view.settings.pacing.cap, view.meters.vsync.refresh_hz()) {
        (Some(cap), Some(refresh)) if view.settings.pacing.vsync && refresh < cap => {
            ("display", refresh)
        }
        (Some(cap), _) => ("cap", cap),
        (None, Some(refresh)) => ("display", refresh),
        (None, None) => ("= 60 FPS", USUAL_HZ),
    };
    let history = &view.meters.frame_times;
    let period = (1e3 / hertz) as f32;
    // On a machine that never makes the period, not every frame is a hitch.
    let usual = period.max(history.median());
    let full_scale = HEADROOM * usual;
    let plot = Rect { width: area.width - canvas.width_of(LABEL_COLUMNS), ..area };
    let hair = canvas.hair();
    canvas.fill(Rect { y: plot.bottom(), height: hair, ..plot }, FAINT);
    bars(
        canvas,
        plot,
        history,
        full_scale,
        |ms| if ms > HITCH * usual { ORANGE } else { DEEP_BLUE },
    );

    let mark = (plot.bottom() - plot.height * period / full_scale).round() - hair;
    canvas.fill(Rect { y: mark, height: hair, ..plot }, TEXT);
    let line = canvas.line();
    let label_y =
        (mark - line / 2.0).clamp(area.y + line, (area.bottom() - line).max(area.y + line));
    canvas.text(
        [plot.right(), label_y],
        TEXT,
        format_args!(" {period:.*} ms {name}", decimals(period)),
    );
    let worst = history.max();
    let colour = if worst > HITCH * usual { ORANGE } else { DIM };
    canvas.text(
        [plot.right(), area.y],
        colour,
        format_args!(" {worst:.*} ms worst", decimals(worst)),
    );
}

fn decimals(ms: f32) -> usize {
    if ms < 999.0 { 1 } else { 0 }
}

/// A bar for each slice of `history`, newest on the right. Taller ones stop at the top.
pub fn bars(
    canvas: &mut Canvas,
    plot: Rect,
    history: &History,
    full_scale: f32,
    colour_of: impl Fn(f32) -> Colour,
) {
    let slices = history.slices();
    let edge = |index: usize| plot.x + plot.width * index as f32 / slices.len() as f32;
    let shape = |ms: f32| ((plot.height * (ms / full_scale).min(1.0)).ceil(), colour_of(ms));
    let mut start = 0;
    // Neighbours that look the same are one quad: a steady frame rate costs next to nothing.
    for run in slices.chunk_by(|&a, &b| shape(a) == shape(b)) {
        let (height, colour) = shape(run[0]);
        let x = edge(start).round();
        start += run.len();
        let width = (edge(start).round() - x).max(1.0);
        if height > 0.0 {
            canvas.fill(Rect { x, y: plot.bottom() - height, width, height }, colour);
        }
    }
}

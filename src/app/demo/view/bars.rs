//! The test for the eye: scrolling bars, the model at three rates, and a marker on the mouse.

use super::View;
use super::canvas::{Canvas, Colour, DIM, Flow, ORANGE, Rect, TEXT};
use crate::demo::render::Placement;
use crate::demo::scene::rates::ROWS;

/// Everything crosses the scene once in this many degrees of the spin.
const DEGREES_ACROSS: f64 = 120.0;
const BARS: u8 = 5;
const BAR: Colour = [84, 96, 124, 255];

/// Returns the area below the hint.
fn hint(canvas: &mut Canvas, area: Rect) -> Rect {
    let mut flow = Flow::new(canvas, area);
    flow.item((DIM, "Look for:"), (DIM, ""));
    flow.item((TEXT, "a split bar"), (DIM, "(tearing)"));
    flow.item((TEXT, "uneven ticks"), (DIM, "(judder)"));
    flow.item((TEXT, "a ring behind the mouse"), (DIM, "(latency)"));
    flow.rest()
}

pub fn scene(canvas: &mut Canvas, mut stage: Rect, with_text: bool, view: &View) {
    let (bars, line, left) = (&view.scene.bars, canvas.line(), stage.x);
    if with_text {
        if stage.height >= 12.0 * line {
            stage = hint(canvas, stage);
        }
        stage.cut_top((line / 3.0).round());
        // The labels stand beside the bars: a gap across a bar would look like a tear.
        let labels = canvas.width_of("quarter ");
        (stage.x, stage.width) = (stage.x + labels, stage.width - labels);
    }
    let height = (stage.height / ROWS.len() as f32).floor();
    let strip_height = (0.7 * line).min(height / 4.0).round();
    let radius = (0.47 * (height - strip_height).min(stage.width / 4.0)).max(1.0);
    let (start, length) = (stage.x + radius, (stage.width - 2.0 * radius).max(1.0));
    let along = |degrees: f64| (degrees / DEGREES_ACROSS).rem_euclid(1.0) as f32 * length;

    let (spacing, width) = (length / f32::from(BARS), (stage.width / 32.0).ceil());
    for bar in 0..=2 * BARS {
        let x = (stage.x + along(bars.rows[0].0[0]) % spacing + spacing * f32::from(bar) - spacing)
            .round();
        let (from, to) = (x.max(stage.x), (x + width).min(stage.right()));
        if from < to {
            canvas.fill(Rect { x: from, width: to - from, ..stage }, BAR);
        }
    }

    canvas.picture.behind_models = canvas.picture.overlay.len();

    for (trail, (_, name)) in bars.rows.iter().zip(ROWS) {
        let mut row = stage.cut_top(height);
        if with_text && height >= 2.0 * line {
            canvas.text([left, row.centre()[1] - line], DIM, name);
            canvas.text([left, row.centre()[1]], DIM, "rate");
        }
        canvas.trail(row.cut_bottom(strip_height), trail.0.into_iter().map(|it| start + along(it)));
        canvas.picture.models.push(Placement {
            centre: [start + along(trail.0[0]), row.centre()[1]],
            radius: radius * view.scene.camera.zoom.min(1.0),
            orientation: view.scene.orientation(0.0),
        });
    }
    if let Some(pointer) = bars.pointer {
        canvas.arc(pointer, [0.8 * line, line], [0.0, 360.0], ORANGE);
    }
}

//! The test for the eye: scrolling bars, the model at three rates, and a marker on the mouse.

use super::View;
use super::canvas::{Canvas, Colour, DIM, Flow, ORANGE, Rect, TEXT};
use crate::demo::render::{BACKGROUND, Placement};
use crate::demo::scene::rates::ROWS;

/// Everything crosses the window once in this many degrees of the spin.
const DEGREES_ACROSS: f64 = 120.0;
const BARS: u32 = 5;
const BAR: Colour = [112, 126, 158, 255];

/// Returns the area below the hint.
fn hint(canvas: &mut Canvas, area: Rect, can_tear: bool) -> Rect {
    let mut flow = Flow::new(area);
    let tearing = if can_tear { "splits a bar" } else { "cannot happen on Wayland" };
    flow.item(canvas, (TEXT, "Tearing"), (DIM, tearing));
    flow.item(canvas, (TEXT, "Judder"), (DIM, "spaces ticks unevenly"));
    flow.item(canvas, (TEXT, "Latency"), (DIM, "trails the mouse"));
    flow.rest(canvas)
}

/// `stage` is what the HUD leaves, if that is shown.
pub fn scene(canvas: &mut Canvas, whole: Rect, stage: Option<Rect>, view: &View) {
    let mut stage = stage.map_or(whole, |stage| hint(canvas, stage, view.can_tear));
    if stage.height < whole.height {
        stage.cut_top((canvas.line() / 3.0).round());
    }
    let (bars, line) = (&view.scene.bars, canvas.line());
    let across = |degrees: f64| (degrees / DEGREES_ACROSS).rem_euclid(1.0) as f32 * whole.width;

    let height = (stage.height / ROWS.len() as f32).floor();
    stage.height = height * ROWS.len() as f32;
    let in_front = canvas.picture.overlay.len();
    let (spacing, width) = (whole.width / BARS as f32, (whole.width / 32.0).ceil());
    for bar in 0..=BARS {
        let x = (across(bars.rows[0].0[0]) % spacing + (bar as f32 - 1.0) * spacing).round();
        canvas.fill(Rect { x, width, ..stage }, BAR);
    }
    canvas.picture.overlay.rotate_left(in_front);
    canvas.picture.backdrop = canvas.picture.overlay.len() - in_front;

    for (trail, (_, name)) in bars.rows.iter().zip(ROWS) {
        let mut row = Rect { x: 0.0, width: whole.width, ..stage.cut_top(height) };
        let strip = row.cut_bottom(line.min(height / 2.0).round());
        canvas.fill(strip, BACKGROUND);
        let mut ticks = strip.inset(canvas.hair());
        if view.settings.hud && strip.height >= line {
            ticks.x = canvas.label([stage.x, strip.y], DIM, name)[0] + line / 2.0;
            ticks.width -= ticks.x;
        }
        canvas.trail(ticks, trail.0.into_iter().map(across));
        canvas.picture.models.push(Placement {
            centre: [across(trail.0[0]), row.centre()[1]],
            radius: (0.47 * row.height.min(whole.width / 3.0) * view.scene.camera.zoom.min(1.0))
                .max(1.0),
            orientation: view.scene.orientation(0.0),
        });
    }
    if let Some(pointer) = bars.pointer {
        canvas.arc(pointer, [0.8 * line, line], [0.0, 360.0], ORANGE);
    }
}

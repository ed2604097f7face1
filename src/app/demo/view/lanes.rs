//! The grid of lanes: for each strategy a model in a dial, and its figures.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, FAINT, Figure, Flow, ORANGE, Rect, TEXT};
use crate::demo::render::Placement;
use crate::demo::scene::{lanes::Figures, rates::TRAIL_LENGTH};
use crate::frames::Strategy;

/// Figures beyond these stand out.
const DRIFT_TO_NOTICE_MS: f64 = 25.0;
const ERROR_TO_NOTICE_MS: f64 = 2.0;
const SPEED_TO_NOTICE_PERCENT: f64 = 7.0;
/// The widest line of a lane's figures, and a space.
const COLUMNS: usize = 15;
/// The longest name.
const NAME_COLUMNS: usize = 10;

pub fn grid(canvas: &mut Canvas, area: Rect, view: &View) {
    let area = legend(canvas, area);
    let count = view.settings.lanes_shown().count().max(1);
    let cell_for =
        |rows: usize| (area.width / count.div_ceil(rows) as f32, area.height / rows as f32);
    // A cell does best a little taller than wide, for its text.
    let worth = |rows| (cell_for(rows).0).min(cell_for(rows).1 / 1.2);
    let rows = (1..=count).max_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap_or(1);
    let (width, height) = cell_for(rows);
    let mut strategies = view.settings.lanes_shown();
    for row in 0..rows {
        // Rows differ by one lane at most, and each is centred.
        let in_row = count / rows + usize::from(row < count % rows);
        for (column, strategy) in strategies.by_ref().take(in_row).enumerate() {
            let x = area.centre()[0] + (column as f32 - in_row as f32 / 2.0) * width;
            let cell =
                Rect { x: x.round(), y: (area.y + row as f32 * height).round(), width, height };
            lane(canvas, cell, strategy, view);
        }
    }
}

fn lane(canvas: &mut Canvas, mut cell: Rect, strategy: Strategy, view: &View) {
    let (lane, line) = (view.scene.lanes.lane(strategy), canvas.line());
    let Figures { drift_ms, error_ms, speed_percent } = lane.figures;
    let (drift, unit) = match drift_ms {
        ms if ms.abs() < 9999.0 => (ms.round() + 0.0, "ms"),
        ms => ((ms / 1e3).round(), "s"),
    };
    let columns = canvas.columns(cell.width);
    cell = cell.inset((cell.height / 50.0).round());
    if columns >= NAME_COLUMNS && cell.height > 2.5 * line {
        let colour = if strategy == view.settings.strategy { BLUE } else { TEXT };
        canvas.centred(cell.cut_top(line), colour, strategy.name());
    }
    let is_off_speed = (speed_percent - 100.0).abs() > SPEED_TO_NOTICE_PERCENT;
    // From the bottom up, for as long as they leave room for the model.
    for (stands_out, figure) in [
        (error_ms > Some(ERROR_TO_NOTICE_MS), format_args!("judder {:.1} ms", Figure(error_ms))),
        (drift_ms.abs() > DRIFT_TO_NOTICE_MS, format_args!("drift {drift:+} {unit}")),
        (is_off_speed, format_args!("speed {speed_percent:.0}%")),
    ] {
        if columns >= COLUMNS && cell.height > 4.5 * line {
            canvas.centred(cell.cut_bottom(line), if stands_out { ORANGE } else { DIM }, figure);
        }
    }

    // Every lane's trail has the same scale, on which real time spans most of the strip.
    let strip = cell.cut_bottom((0.7 * line).min(cell.height / 5.0).round());
    let real = &view.scene.lanes.true_trail.0;
    let scale = 0.75 * strip.width / (real[0] - real[TRAIL_LENGTH - 1]).max(1e-9) as f32;
    let place = |time: f64| strip.x + 0.88 * strip.width - (lane.trail.0[0] - time) as f32 * scale;
    canvas.trail(strip.inset(canvas.hair()), lane.trail.0.into_iter().map(place));

    let (centre, radius) = (cell.centre(), 0.48 * cell.width.min(cell.height));
    let true_angle = view.scene.lanes.true_angle;
    canvas.arc(centre, [0.92, 0.94].map(|share| share * radius), [0.0, 360.0], FAINT);
    canvas.arc(centre, [0.88, 0.98].map(|share| share * radius), [true_angle, lane.lead], ORANGE);
    canvas.spoke(centre, [0.84 * radius, radius], true_angle, 3.0 * canvas.hair(), TEXT);
    canvas.picture.models.push(Placement {
        centre,
        radius: (0.82 * radius * view.scene.camera.zoom.min(1.0)).max(1.0),
        orientation: view.scene.orientation(true_angle + lane.lead),
    });
}

/// Returns the area below it.
fn legend(canvas: &mut Canvas, area: Rect) -> Rect {
    let mut flow = Flow::new(canvas, area);
    flow.item((TEXT, "White:"), (DIM, "real time, with stalls cut to 250 ms"));
    flow.item((ORANGE, "Orange:"), (DIM, "how far from that"));
    flow.item((BLUE, "Blue:"), (DIM, "recent steps; even is smooth"));
    flow.rest()
}

//! The grid of lanes: for each strategy a model in a dial, and its figures.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, FAINT, Figure, Flow, ORANGE, Rect, TEXT};
use crate::render::Placement;
use crate::scene::trail;
use crate::timing::Strategy;

/// Figures beyond these stand out.
const DRIFT_TO_NOTICE_MS: f64 = 25.0;
const ERROR_TO_NOTICE_MS: f64 = 2.0;
const SPEED_TO_NOTICE_PERCENT: f64 = 7.0;
/// A lane shows all its figures if it has this many columns and lines.
const ROOMY: (usize, f32) = (17, 8.0);
/// The longest name, and a space.
const LABEL_COLUMNS: usize = 11;
const ROOMY_LEGEND: usize = 60;

pub fn grid(canvas: &mut Canvas, area: Rect, view: &View) {
    let area = legend(canvas, area, view);
    let count = view.settings.lanes_shown().count().max(1);
    let cell_for = |columns: usize| {
        (area.width / columns as f32, area.height / count.div_ceil(columns) as f32)
    };
    // A cell does best a little taller than wide, for its text.
    let worth = |columns| (cell_for(columns).0).min(cell_for(columns).1 / 1.2);
    let labelled = canvas.columns(area.width) / LABEL_COLUMNS;
    let columns =
        (1..=count.min(labelled)).max_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap_or(1);
    let (width, height) = cell_for(columns);
    let cell = |index: usize| {
        let (x, y) = ((index % columns) as f32 * width, (index / columns) as f32 * height);
        Rect { x: (area.x + x).round(), y: (area.y + y).round(), width, height }
    };
    let roomy = canvas.columns(width) >= ROOMY.0 && height >= ROOMY.1 * canvas.line();
    for (index, strategy) in view.settings.lanes_shown().enumerate() {
        let model = lane(canvas, cell(index), strategy, roomy, view);
        canvas.picture.models.push(model);
    }
}

fn lane(
    canvas: &mut Canvas,
    mut cell: Rect,
    strategy: Strategy,
    roomy: bool,
    view: &View,
) -> Placement {
    let (lane, line) = (view.scene.lanes.lane(strategy), canvas.line());
    let figures = lane.figures;
    let alarm = |value: f64, limit: f64| if value.abs() > limit { ORANGE } else { DIM };
    let drift_colour = alarm(figures.drift_ms, DRIFT_TO_NOTICE_MS);
    let error_colour = alarm(figures.error_ms.unwrap_or(0.0), ERROR_TO_NOTICE_MS);
    let error = Figure(figures.error_ms);
    let (drift, unit) = match figures.drift_ms {
        ms if ms.abs() < 9999.0 => (ms.round() + 0.0, "ms"),
        ms => ((ms / 1e3).round(), "s"),
    };
    let name_colour = if strategy == view.settings.strategy { BLUE } else { TEXT };
    if roomy {
        cell.cut_top((line / 3.0).round());
        let title = cell.cut_top(line);
        let speed_colour = alarm(figures.speed_percent - 100.0, SPEED_TO_NOTICE_PERCENT);
        let (name, speed) = (strategy.name(), figures.speed_percent);
        let x = title.centre()[0] - canvas.width_of(format_args!("{name} {speed:.0}%")) / 2.0;
        let at = canvas.text([x, title.y], name_colour, name);
        canvas.text(at, speed_colour, format_args!(" {speed:.0}%"));

        cell.cut_bottom((line / 2.0).round());
        canvas.centred(cell.cut_bottom(line), error_colour, format_args!("error {error:.2} ms"));
        canvas.centred(cell.cut_bottom(line), drift_colour, format_args!("drift {drift:+} {unit}"));
    } else if canvas.columns(cell.width) >= LABEL_COLUMNS && cell.height > 2.5 * line {
        canvas.centred(cell.cut_top(line), name_colour, strategy.name());
        if cell.height > 6.0 * line && canvas.columns(cell.width) > LABEL_COLUMNS {
            canvas.centred(cell.cut_bottom(line), error_colour, format_args!("err {error:.1} ms"));
        }
        if cell.height > 3.0 * line {
            canvas.centred(cell.cut_bottom(line), drift_colour, format_args!("{drift:+} {unit}"));
        }
    }

    // Every lane's trail has the same scale, on which real time spans most of the strip.
    let strip = cell.cut_bottom((0.7 * line).min(cell.height / 5.0).round());
    let real = &view.scene.lanes.true_trail.0;
    let scale = 0.75 * strip.width / (real[0] - real[trail::LENGTH - 1]).max(1e-9) as f32;
    let place = |time: f64| strip.x + 0.88 * strip.width - (lane.trail.0[0] - time) as f32 * scale;
    canvas.trail(strip, lane.trail.0.into_iter().map(place));

    let (centre, radius) = (cell.centre(), 0.48 * cell.width.min(cell.height));
    let true_angle = view.scene.lanes.true_angle;
    canvas.arc(centre, [0.92, 0.94].map(|share| share * radius), [0.0, 360.0], FAINT);
    canvas.arc(centre, [0.88, 0.98].map(|share| share * radius), [true_angle, lane.lead], ORANGE);
    canvas.arc(centre, [0.80, 1.04].map(|share| share * radius), [true_angle - 2.0, 4.0], TEXT);
    Placement {
        centre,
        radius: (0.8 * radius * view.scene.camera.zoom.min(1.0)).max(1.0),
        orientation: view.scene.camera.orientation(true_angle + lane.lead, view.scene.spin.roll),
    }
}

/// Returns the area below it.
fn legend(canvas: &mut Canvas, area: Rect, view: &View) -> Rect {
    let mut flow = Flow::new(area);
    let roomy = canvas.columns(area.width) >= ROOMY_LEGEND;
    for (colour, name, long, short) in [
        (TEXT, "mark", "clamped time", "clamped"),
        (ORANGE, "arc", "drift from it", "drift"),
        (BLUE, "ticks", "last 12 steps", "steps"),
        (TEXT, "%", "of real speed", ""),
        (TEXT, "error", "judder", ""),
    ] {
        if roomy || !short.is_empty() {
            flow.item(canvas, (colour, name), (DIM, if roomy { long } else { short }));
        }
    }
    if view.settings.clock != Default::default() {
        flow.item(canvas, (TEXT, "drift"), (DIM, "is from SDL's counter, not this clock"));
    }
    flow.rest(canvas)
}

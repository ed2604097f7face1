//! The grid of lanes: for each strategy a model in a dial, and its figures.

use super::View;
use super::canvas::{BLUE, Canvas, Colour, DIM, FAINT, Figure, ORANGE, Point, Rect, TEXT};
use super::graph;
use crate::render::Placement;
use crate::timing::Strategy;

/// Figures beyond these stand out.
const DRIFT_TO_NOTICE_MS: f64 = 25.0;
const ERROR_TO_NOTICE_MS: f64 = 2.0;
const SPEED_TO_NOTICE_PERCENT: f64 = 7.0;
/// A missed refresh at 60 Hz fills the strip of errors.
const STRIP_FULL_SCALE_MS: f32 = 16.0;
/// A lane shows all its figures if it has this many columns and lines.
const ROOMY: (usize, f32) = (18, 9.0);
/// The longest name, and a space.
const LABEL_COLUMNS: usize = 11;
const DEGREES_PER_ARC_QUAD: f64 = 6.0;

pub fn grid(canvas: &mut Canvas, area: Rect, view: &View) {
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
    if roomy && !count.is_multiple_of(columns) {
        legend(canvas, cell(count));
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
        let strip = cell.cut_bottom((0.8 * line).round());
        let width = strip.width - 2.0 * line;
        let strip = Rect { x: strip.x + line, y: strip.y.round(), width, ..strip };
        canvas.fill(Rect { y: strip.bottom(), height: canvas.hair(), ..strip }, FAINT);
        let colour_of = |ms| if f64::from(ms) > ERROR_TO_NOTICE_MS { ORANGE } else { FAINT };
        graph::bars(canvas, strip, &lane.errors, STRIP_FULL_SCALE_MS, colour_of);
        canvas.centred(cell.cut_bottom(line), error_colour, format_args!("error {error:.2} ms"));
        canvas.centred(cell.cut_bottom(line), drift_colour, format_args!("drift {drift:+} {unit}"));
    } else if canvas.columns(cell.width) >= LABEL_COLUMNS && cell.height > 3.0 * line {
        canvas.centred(cell.cut_top(line), name_colour, strategy.name());
        if cell.height > 4.0 * line {
            canvas.centred(cell.cut_bottom(line), error_colour, format_args!("err {error:.1}"));
        }
        canvas.centred(cell.cut_bottom(line), drift_colour, format_args!("{drift:+} {unit}"));
    }

    let (centre, radius) = (cell.centre(), 0.48 * cell.width.min(cell.height));
    let true_angle = view.scene.lanes.true_angle;
    arc(canvas, centre, [0.92, 0.94].map(|share| share * radius), [0.0, 360.0], FAINT);
    arc(canvas, centre, [0.88, 0.98].map(|share| share * radius), [true_angle, lane.lead], ORANGE);
    arc(canvas, centre, [0.80, 1.04].map(|share| share * radius), [true_angle - 2.0, 4.0], TEXT);
    Placement {
        centre,
        radius: (0.8 * radius * view.scene.camera.zoom.min(1.0)).max(1.0),
        orientation: view.scene.camera.orientation(true_angle + lane.lead, view.scene.spin.roll),
    }
}

/// A band between two radii, from a clock-face angle and sweeping so many degrees.
fn arc(
    canvas: &mut Canvas,
    [x, y]: Point,
    [inner, outer]: [f32; 2],
    [from, sweep]: [f64; 2],
    colour: Colour,
) {
    let outer = outer.max(inner + 1.0);
    let quads = (sweep.abs() / DEGREES_PER_ARC_QUAD).ceil();
    let point = |quad: u32, radius: f32| {
        let (sin, cos) = (from + sweep * f64::from(quad) / quads).to_radians().sin_cos();
        [x + radius * sin as f32, y - radius * cos as f32]
    };
    for quad in 0..quads as u32 {
        let corners = [
            point(quad, inner),
            point(quad, outer),
            point(quad + 1, outer),
            point(quad + 1, inner),
        ];
        canvas.quad(corners, colour);
    }
}

fn legend(canvas: &mut Canvas, cell: Rect) {
    const LINES: [(Colour, &str); 8] = [
        (TEXT, "white mark"),
        (DIM, " clamped real time"),
        (ORANGE, "orange arc"),
        (DIM, " how far off it is"),
        (TEXT, "percentage"),
        (DIM, " of full speed"),
        (TEXT, "error and its bars"),
        (DIM, " judder in a frame"),
    ];
    let line = canvas.line();
    let x = cell.centre()[0] - canvas.width_of(LINES[3].1) / 2.0;
    let mut y = cell.centre()[1] - LINES.len() as f32 * line / 2.0;
    for (colour, text) in LINES {
        canvas.text([x, y], colour, text);
        y += line;
    }
}

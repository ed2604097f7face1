//! The firing range: three lanes, each with its jet, missiles and gun.

use super::View;
use super::canvas::{BLUE, Canvas, Colour, DIM, FAINT, ORANGE, Point, Rect, TEXT, faded};
use crate::measure::score::RangeResult;
use crate::scene::range::{
    self, Alley, JET_AT, JET_LENGTH, MISSILE_LENGTH, RANGE_LENGTH, ROUNDS_PER_SECOND, Range,
};
use std::time::Duration;

/// In metres a second: slow, so that the spacing of the rounds can be seen.
const ROUND_SPEED: f64 = 110.0;
/// In seconds.
const HIT_FADES: f32 = 0.6;
const MISS_FADES: f32 = 1.5;
const ROOMY_COLUMNS: usize = 80;
/// The jet from above, flying right, as quads in metres from its tail. Each is also drawn mirrored.
const JET: [[Point; 4]; 3] = [
    [[0.5, 0.0], [0.5, 0.8], [11.0, 0.9], [15.0, 0.0]],
    [[4.2, 0.0], [3.4, 4.6], [4.6, 4.6], [10.0, 0.0]],
    [[0.8, 0.0], [0.0, 2.3], [0.9, 2.3], [3.4, 0.0]],
];

pub fn scene(canvas: &mut Canvas, mut area: Rect, range: &Range, view: &View) {
    let line = canvas.line();
    let roomy = canvas.columns(area.width) >= ROOMY_COLUMNS;
    if view.settings.hud && area.height >= 9.0 * line {
        area.cut_top(if roomy { (line / 2.0).round() } else { 0.0 });
        limits(canvas, &mut area, roomy, view);
    }
    let height = (area.height / 3.0).floor();
    for (lane, result) in range.lanes.iter().zip(range.results()) {
        let mut strip = area.cut_top(height);
        if height >= 2.0 * line && canvas.columns(area.width) >= 42 {
            strip.cut_top(if height >= 4.0 * line { (line / 2.0).round() } else { 0.0 });
            heading(canvas, strip.cut_top(line), lane, &result, roomy);
        }
        flight(canvas, strip, lane);
    }
}

fn limits(canvas: &mut Canvas, area: &mut Rect, roomy: bool, view: &View) {
    let speed = range::missile_speed(view.scene.spin.speed());
    let safe = range::longest_safe_step(speed);
    let fps = view.meters.readout.over_frames.unwrap_or(f64::MAX);
    let colour = |least_fps: f64| if fps < 0.99 * least_fps { ORANGE } else { TEXT };
    let (step_colour, gun_colour) = (colour(1.0 / safe), colour(ROUNDS_PER_SECOND.into()));
    let (row, ms) = (area.cut_top(canvas.line()), safe * 1e3);
    if roomy {
        let sum = format_args!(
            "Longest safe step: (jet {JET_LENGTH} m + missile {MISSILE_LENGTH} m) / {speed:.0} m/s = "
        );
        let at = canvas.text([row.x, row.y], DIM, sum);
        canvas.text(at, step_colour, format_args!("{ms:.1} ms"));
        let row = area.cut_top(canvas.line());
        let sum = format_args!(
            "Lowest rate for the gun: {ROUNDS_PER_SECOND} rounds a second, one a frame = "
        );
        let at = canvas.text([row.x, row.y], DIM, sum);
        canvas.text(at, gun_colour, format_args!("{ROUNDS_PER_SECOND} FPS"));
    } else {
        let at = canvas.text([row.x, row.y], step_colour, format_args!("safe step {ms:.1} ms  "));
        canvas.text(at, gun_colour, format_args!("gun needs {ROUNDS_PER_SECOND} FPS"));
    }
}

fn heading(canvas: &mut Canvas, row: Rect, lane: &Alley, result: &RangeResult, roomy: bool) {
    let RangeResult { name, missiles, hits, rounds_expected: due, rounds_fired: fired, .. } =
        result;
    let colour = |short: bool| if short { ORANGE } else { BLUE };
    let at = canvas.text([row.x, row.y], TEXT, format_args!("{name:12}"));
    let at = canvas.text(at, colour(hits < missiles), format_args!("hits {hits}/{missiles}  "));
    // The round that is due may still be waiting for its step.
    canvas.text(at, colour(fired + 1 < *due), format_args!("rounds {fired}/{due}"));
    if roomy {
        let mut at = [row.right(), row.y];
        for age in 0..*missiles.min(&24) {
            let hit = lane.missiles.outcomes >> age & 1 == 1;
            at = canvas.text_before(at, colour(!hit), if hit { '●' } else { '×' });
        }
    }
}

fn flight(canvas: &mut Canvas, strip: Rect, lane: &Alley) {
    let metre = strip.width / RANGE_LENGTH as f32;
    let x = |metres: f64| strip.x + metres.min(RANGE_LENGTH) as f32 * metre;
    let (y, hair) = ((strip.y + 0.42 * strip.height).round(), canvas.hair());
    // Lengths are to scale. Heights are squeezed into a low strip.
    let up = metre.min(strip.height / 13.0);
    let shape = |canvas: &mut Canvas, tail: f32, quad: [Point; 4], colour| {
        for side in [-up, up] {
            canvas.quad(quad.map(|[along, out]| [tail + along * metre, y + out * side]), colour);
        }
    };
    let missile = |canvas: &mut Canvas, nose: f64, colour| {
        let length = MISSILE_LENGTH as f32;
        let tail = x(nose.max(MISSILE_LENGTH)) - length * metre;
        shape(canvas, tail, [[0.0, 0.0], [0.0, 0.6], [0.6 * length, 0.6], [length, 0.0]], colour);
    };
    let trail = |canvas: &mut Canvas, from: f64, to: f64, colour| {
        canvas.fill(Rect { x: x(from), y, width: x(to) - x(from), height: hair }, colour);
    };
    let age = |time: Duration| (lane.time - time).as_secs_f32();

    trail(canvas, 0.0, RANGE_LENGTH, FAINT);
    JET.into_iter().for_each(|quad| shape(canvas, x(JET_AT), quad, DIM));
    if let Some(left @ 0.0..) = lane.missiles.last_hit.map(|time| 1.0 - age(time) / HIT_FADES) {
        burst(canvas, [x(JET_AT), y], up * (5.0 - 2.0 * left), faded(BLUE, left.sqrt()));
    }
    // The two places that the last miss was seen in, one on each side of the jet.
    if let Some((time, miss)) = lane.missiles.last_miss.filter(|(time, _)| age(*time) < MISS_FADES)
    {
        let colour = faded(ORANGE, (1.0 - age(time) / MISS_FADES).sqrt());
        trail(canvas, miss.previous, miss.nose, colour);
        [miss.previous, miss.nose].into_iter().for_each(|nose| missile(canvas, nose, colour));
    }
    for flying in &lane.missiles.flying {
        missile(canvas, flying.nose, if flying.missed { ORANGE } else { TEXT });
    }

    let (y, thick) = ((strip.y + 0.88 * strip.height).round(), (0.7 * up).round().max(1.0));
    canvas.fill(
        Rect { x: strip.x, y: y - hair, width: 3.0 * metre, height: thick + 2.0 * hair },
        DIM,
    );
    for &fired_at in &lane.gun.rounds {
        let flown = 3.0 + ROUND_SPEED * f64::from(age(fired_at));
        if flown < RANGE_LENGTH - 1.0 {
            canvas.fill(Rect { x: x(flown), y, width: metre, height: thick }, TEXT);
        }
    }
}

fn burst(canvas: &mut Canvas, [x, y]: Point, radius: f32, colour: Colour) {
    for spike in 0..8u8 {
        let point = |turn: f32, reach: f32| {
            let (sin, cos) = ((f32::from(spike) + turn) * std::f32::consts::FRAC_PI_4).sin_cos();
            [x + reach * radius * cos, y + reach * radius * sin]
        };
        canvas.quad([[x, y], point(-0.5, 0.4), point(0.0, 1.0), point(0.5, 0.4)], colour);
    }
}

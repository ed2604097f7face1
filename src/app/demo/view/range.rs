//! The firing range: three lanes, each with its jet, missiles and gun.

use super::View;
use super::canvas::{BLUE, Canvas, DIM, FAINT, Flow, ORANGE, Point, Rect, TEXT, faded};
use crate::analysis::report::run::RangeResult;
use crate::demo::scene::range::{
    self, JET_AT, MISSILE_LENGTH, RANGE_LENGTH, ROUNDS_PER_SECOND, Range, RangeLane,
};
use std::time::Duration;

/// In metres a second: slow, so that the spacing of the rounds can be seen.
const ROUND_SPEED: f64 = 110.0;
const LANE_METRES: f32 = 12.0;
/// In seconds.
const HIT_FADES: f32 = 0.6;
const MISS_FADES: f32 = 1.5;
/// The jet from above, flying right, as quads in metres from its tail. Each is also drawn mirrored.
const JET: [[Point; 4]; 3] = [
    [[0.5, 0.0], [0.5, 0.8], [11.0, 0.9], [15.0, 0.0]],
    [[4.2, 0.0], [3.4, 4.6], [4.6, 4.6], [10.0, 0.0]],
    [[0.8, 0.0], [0.0, 2.3], [0.9, 2.3], [3.4, 0.0]],
];

pub fn scene(canvas: &mut Canvas, mut area: Rect, range: &Range, view: &View) {
    let line = canvas.line();
    if view.settings.hud && area.height >= 9.0 * line {
        area = limits(canvas, area, view);
    }
    let height = (area.height / 3.0).floor();
    // All is to one scale, so a low window has a short range.
    let width = RANGE_LENGTH as f32 * (0.9 * height - line) / LANE_METRES;
    area.width = area.width.min(width.max(48.0 * canvas.width_of(' ')));
    for (lane, result) in range.lanes.iter().zip(range.results()) {
        let mut strip = area.cut_top(height);
        if height >= 2.0 * line {
            strip.cut_top((height / 12.0).round());
            heading(canvas, strip.cut_top(line), &result);
        }
        flight(canvas, strip, lane);
    }
}

/// The frame rates that plain delta time needs. Returns the area below them.
fn limits(canvas: &mut Canvas, area: Rect, view: &View) -> Rect {
    let speed = range::missile_speed(view.scene.spin.speed);
    let fps = view.meters.readout.over_frames.unwrap_or(f64::MAX);
    let mut flow = Flow::new(canvas, area);
    for (name, least_fps) in [
        ("Missiles skip the jet below", range::longest_safe_step(speed).recip()),
        ("The gun slows below", ROUNDS_PER_SECOND.into()),
    ] {
        let colour = if fps < 0.99 * least_fps { ORANGE } else { TEXT };
        flow.item((DIM, name), (colour, format_args!("{least_fps:.0} FPS")));
    }
    flow.rest()
}

fn heading(canvas: &mut Canvas, row: Rect, result: &RangeResult) {
    let RangeResult { name, missiles, hits, rounds_expected: due, rounds_fired: fired, .. } =
        *result;
    let (mut flow, colour) =
        (Flow::new(canvas, row), |short: bool| if short { ORANGE } else { BLUE });
    flow.item((TEXT, name), (TEXT, ""));
    flow.item((DIM, "hits"), (colour(hits < missiles), format_args!("{hits}/{missiles}")));
    // The round that is due may still be waiting for its step.
    flow.item((DIM, "rounds"), (colour(fired + 1 < due), format_args!("{fired}/{due}")));
}

fn flight(canvas: &mut Canvas, strip: Rect, lane: &RangeLane) {
    let metre = (strip.width / RANGE_LENGTH as f32).min(strip.height / LANE_METRES);
    let x = |metres: f64| strip.x + metres.min(RANGE_LENGTH) as f32 * metre;
    let (y, hair) = ((strip.y + 0.42 * strip.height).round(), canvas.hair());
    let shape = |canvas: &mut Canvas, tail: f32, quad: [Point; 4], colour| {
        for side in [-metre, metre] {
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
        let radii = [4.5 - 4.5 * left, 5.0 - 2.0 * left].map(|metres| metres * metre);
        canvas.arc([x(JET_AT), y], radii, [0.0, 360.0], faded(BLUE, left.sqrt()));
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

    let (y, thick) = ((strip.y + 0.88 * strip.height).round(), (0.7 * metre).round().max(1.0));
    for &fired_at in &lane.gun.rounds {
        let flown = ROUND_SPEED * f64::from(age(fired_at));
        if flown < RANGE_LENGTH - 1.0 {
            canvas.fill(Rect { x: x(flown), y, width: metre, height: thick }, TEXT);
        }
    }
}

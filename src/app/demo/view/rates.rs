//! Three machines side by side: a row without delta time, and a row with it.

use super::canvas::{BLUE, Canvas, DIM, ORANGE, TEXT};
use super::dial;
use super::inputs::View;
use super::numbers::Digits;
use super::rect::Rect;
use crate::demo::scene::dial::frames_to_turn;
use crate::demo::scene::rates::MACHINES;
use crate::frames::TICK;

/// A row's title and captions, and the gaps around them, take about this many lines.
const TEXT_LINES: f32 = 4.0;
/// In a wide window the dials keep together: a cell is at most this many times as wide as high.
const WIDEST_CELL: f32 = 1.6;
/// Ticks that are fewer thin lines apart than this run together.
const CLOSEST_TICKS: f32 = 3.0;

#[derive(Clone, Copy)]
enum Motion {
    WithoutDeltaTime,
    WithDeltaTime,
}

pub fn scene(canvas: &mut Canvas, mut area: Rect, view: &View) {
    let third = area.width / MACHINES.len() as f32;
    // In a tall window the rows keep close to their dials, in the middle.
    let height = (area.height / 2.0).min(third + TEXT_LINES * canvas.line()).floor();
    area.cut_top((area.height / 2.0 - height).floor());
    let cell_width = third.min(WIDEST_CELL * height);
    let every = frames_a_tick(canvas, cell_width.min(height - TEXT_LINES * canvas.line()), view);
    for motion in [Motion::WithoutDeltaTime, Motion::WithDeltaTime] {
        row(canvas, area.cut_top(height), cell_width, motion, every, view);
    }
}

/// One number serves all six dials, so that their ticks can still be compared.
fn frames_a_tick(canvas: &Canvas, diameter: f32, view: &View) -> u64 {
    let frame_seconds = view.meters.readout.over_interval.map_or(f64::INFINITY, f64::recip);
    let least_turn = view.scene.spin.speed * frame_seconds.min(TICK.as_secs_f64());
    let least_gap =
        f64::from(CLOSEST_TICKS * canvas.hair() / (diameter / 2.0).max(1.0)).to_degrees();
    if least_turn == 0.0 { 1 } else { frames_to_turn(least_gap, least_turn) }
}

fn row(
    canvas: &mut Canvas,
    mut area: Rect,
    cell_width: f32,
    motion: Motion,
    every: u64,
    view: &View,
) {
    let line = canvas.line();
    let speed = view.scene.spin.speed;
    let has_text = area.height >= TEXT_LINES * line;
    if has_text {
        area.cut_top(canvas.gap());
        title(canvas, area.cut_top(line), motion, speed, every);
    }
    for (index, machine) in view.scene.rates.machines.iter().enumerate() {
        let cells_from_middle = index as f32 - MACHINES.len() as f32 / 2.0;
        let x = area.centre()[0] + cells_from_middle * cell_width;
        let mut cell = Rect { x, width: cell_width, ..area };
        if has_text {
            let place = cell.cut_bottom(line);
            if let Some(our_fps) = view.meters.readout.over_frames {
                caption(canvas, place, motion, speed, our_fps / MACHINES[index] as f64);
            }
        }
        let radius = 0.47 * cell.width.min(cell.height) * view.scene.camera.zoom.min(1.0);
        let dial = match motion {
            Motion::WithoutDeltaTime => &machine.per_frame,
            Motion::WithDeltaTime => &machine.scaled,
        };
        dial::with_model(canvas, cell.centre(), radius, dial, every, view);
    }
}

/// The turn of each frame, for a program that takes every frame to be 1/60 s.
fn fixed_turn(speed: f64) -> f64 {
    speed * TICK.as_secs_f64()
}

fn title(canvas: &mut Canvas, place: Rect, motion: Motion, speed: f64, every: u64) {
    let turn = Digits(fixed_turn(speed));
    let without = format_args!("Without delta time: angle += {turn}°");
    let with = format_args!("With delta time: angle += {speed:.0}°/s × dt");
    let (colour, code) = match motion {
        Motion::WithoutDeltaTime => (ORANGE, without),
        Motion::WithDeltaTime => (BLUE, with),
    };
    let ticks = format_args!("  (a tick every {every} frames)");
    let width = canvas.width_of(code) + canvas.width_of(ticks);
    if every > 1 && width <= place.width {
        let end = canvas.text([place.centre()[0] - width / 2.0, place.y], colour, code);
        canvas.text(end, DIM, ticks);
    } else {
        canvas.centred(place, colour, code);
    }
}

/// A machine's frame rate, and if there is room the speed that its model really has.
fn caption(canvas: &mut Canvas, place: Rect, motion: Motion, speed: f64, fps: f64) {
    let turn = match motion {
        Motion::WithoutDeltaTime => fixed_turn(speed),
        Motion::WithDeltaTime => speed / fps,
    };
    let real_speed = Digits(fps * turn);
    let fps = Digits(fps);
    let sum = format_args!(" {fps} FPS × {}° = {real_speed}°/s ", Digits(turn));
    if canvas.width_of(sum) <= place.width {
        canvas.centred(place, TEXT, sum);
    } else {
        canvas.centred(place, TEXT, format_args!("{fps} FPS"));
    }
}

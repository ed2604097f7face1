//! One motion at a quarter, half and the full frame rate: the rates scene and the bars scene.

use super::spin::Dial;
use crate::frames::TICK;
use std::time::Duration;

/// Each machine draws one frame in this many of ours.
pub const MACHINES: [u64; 3] = [4, 2, 1];

#[derive(Default)]
pub struct Rates {
    pub machines: [Machine; MACHINES.len()],
    frames: u64,
}

#[derive(Default)]
pub struct Machine {
    pub per_frame: Dial,
    pub scaled: Dial,
    since_last_frame: Duration,
}

impl Rates {
    /// `speed` is in degrees a second.
    pub fn advance(&mut self, time: Duration, speed: f64) {
        self.frames += 1;
        for (machine, every) in self.machines.iter_mut().zip(MACHINES) {
            machine.since_last_frame += time;
            if self.frames.is_multiple_of(every) {
                let delta_time = std::mem::take(&mut machine.since_last_frame);
                machine.per_frame.turn(speed * TICK.as_secs_f64());
                machine.scaled.turn(speed * delta_time.as_secs_f64());
            }
        }
    }
}

/// Each row moves once in this many frames.
pub const ROWS: [(u64, &str); 3] = [(1, "full"), (2, "half"), (4, "quarter")];

#[derive(Default)]
pub struct Bars {
    /// Each row's places, as degrees of the spin.
    pub rows: [Trail; ROWS.len()],
    pub pointer: Option<[f32; 2]>,
    frames: u64,
}

impl Bars {
    pub fn advance(&mut self, turned: f64) {
        for (trail, (every, _)) in self.rows.iter_mut().zip(ROWS) {
            if self.frames.is_multiple_of(every) {
                trail.push(turned);
            }
        }
        self.frames += 1;
    }
}

pub const TRAIL_LENGTH: usize = 12;

/// The last few places of something that moves, newest first. Drawn together, they show uneven
/// steps in a still picture.
#[derive(Clone, Copy, Default)]
pub struct Trail(pub [f64; TRAIL_LENGTH]);

impl Trail {
    pub fn push(&mut self, value: f64) {
        self.0.rotate_right(1);
        self.0[0] = value;
    }

    pub fn advance(&mut self, by: f64) {
        self.push(self.0[0] + by);
    }
}

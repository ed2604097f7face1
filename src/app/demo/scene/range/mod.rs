//! What scaling by delta time does not fix: missiles that tunnel, and a gun that fires too slowly.

mod gun;
mod missiles;
#[cfg(test)]
mod tests;

pub use gun::{Gun, ROUNDS_PER_SECOND};
pub use missiles::{JET_AT, MISSILE_LENGTH, Missiles, RANGE_LENGTH, longest_safe_step};

use crate::analysis::report::run::RangeResult;
use crate::frames::{SIXTY_HERTZ, TICK};
use judder::{FixedStep, MAX_STEP};
use std::time::Duration;

/// The throttle is the spin's: each degree a second is this many metres a second.
const METRES_PER_DEGREE: f64 = 3.0;
const SLOWEST_MISSILE: f64 = 45.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Tests for overlap and polls the trigger once a frame.
    PerFrame,
    /// Does the same in 60 Hz steps.
    Fixed,
    /// Tests the path between frames, and gives each round its own time within the frame.
    Swept,
}

impl Method {
    /// The JSON keeps `per-frame`, which elsewhere means motion that is not scaled at all.
    fn key_and_name(self) -> (&'static str, &'static str) {
        match self {
            Self::PerFrame => ("per-frame", "delta time"),
            Self::Fixed => ("fixed", "fixed steps"),
            Self::Swept => ("swept", "swept"),
        }
    }
}

pub struct RangeLane {
    pub method: Method,
    pub time: Duration,
    pub missiles: Missiles,
    pub gun: Gun,
}

pub struct Range {
    pub lanes: [RangeLane; 3],
    fixed: FixedStep,
    /// In real time: rounds are due for what the clamp cuts too.
    pub trigger_held: Duration,
}

/// In metres a second.
pub fn missile_speed(throttle: f64) -> f64 {
    (throttle.abs() * METRES_PER_DEGREE).max(SLOWEST_MISSILE)
}

impl Range {
    pub fn new() -> Self {
        let lane = |method| RangeLane {
            method,
            time: Duration::ZERO,
            missiles: Missiles::new(),
            gun: Gun::new(),
        };
        let lanes = [Method::PerFrame, Method::Fixed, Method::Swept].map(lane);
        Self { lanes, fixed: SIXTY_HERTZ, trigger_held: Duration::ZERO }
    }

    /// Moves on by the clamped time, whatever the strategy: these faults are there even when the
    /// step is right.
    pub fn advance(&mut self, raw: Duration, speed: f64) {
        let step = raw.min(MAX_STEP);
        self.trigger_held += raw;
        let [per_frame, fixed, swept] = &mut self.lanes;
        per_frame.advance(step, speed);
        (0..self.fixed.advance(step)).for_each(|_| fixed.advance(TICK, speed));
        swept.advance(step, speed);
    }

    pub fn results(&self) -> [RangeResult; 3] {
        self.lanes.each_ref().map(|lane| RangeResult {
            method: lane.method.key_and_name().0,
            name: lane.method.key_and_name().1,
            missiles: lane.missiles.finished,
            hits: lane.missiles.hits,
            rounds_expected: gun::rounds_due(self.trigger_held),
            rounds_fired: lane.gun.fired,
        })
    }
}

impl RangeLane {
    fn advance(&mut self, step: Duration, speed: f64) {
        self.time += step;
        let swept = self.method == Method::Swept;
        self.missiles.advance(self.time, step, speed, swept);
        if swept { self.gun.fire_all_due(self.time) } else { self.gun.poll(self.time) }
    }
}

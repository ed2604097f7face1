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

/// Each lane's key in the JSON, and its name. The JSON keeps `per-frame`, which elsewhere means
/// motion that is not scaled at all.
const METHODS: [(&str, &str); 3] =
    [("per-frame", "delta time"), ("fixed", "fixed steps"), ("swept", "swept")];

pub struct RangeLane {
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

impl Default for Range {
    fn default() -> Self {
        let lane =
            |_| RangeLane { time: Duration::ZERO, missiles: Missiles::new(), gun: Gun::new() };
        Self { lanes: METHODS.map(lane), fixed: SIXTY_HERTZ, trigger_held: Duration::ZERO }
    }
}

impl Range {
    /// Moves on by the clamped time, whatever the strategy: these faults are there even when the
    /// step is right.
    pub fn advance(&mut self, raw: Duration, speed: f64) {
        let step = raw.min(MAX_STEP);
        self.trigger_held += raw;
        let [per_frame, fixed, swept] = &mut self.lanes;
        per_frame.advance(step, speed, false);
        (0..self.fixed.advance(step)).for_each(|_| fixed.advance(TICK, speed, false));
        swept.advance(step, speed, true);
    }

    pub fn results(&self) -> [RangeResult; 3] {
        std::array::from_fn(|lane| RangeResult {
            method: METHODS[lane].0,
            name: METHODS[lane].1,
            missiles: self.lanes[lane].missiles.finished,
            hits: self.lanes[lane].missiles.hits,
            rounds_expected: gun::rounds_due(self.trigger_held),
            rounds_fired: self.lanes[lane].gun.fired,
        })
    }
}

impl RangeLane {
    /// A plain step tests for overlap and polls the trigger once. A swept one tests the whole path,
    /// and gives each round its own time within the step.
    fn advance(&mut self, step: Duration, speed: f64, swept: bool) {
        self.time += step;
        self.missiles.advance(self.time, step, speed, swept);
        if swept { self.gun.fire_all_due(self.time) } else { self.gun.poll(self.time) }
    }
}

//! Steps that follow the pacer's plans, but never far from real time. Times are in seconds.

use super::frame_plan::duration;
use crate::{FrameTimer, MAX_STEP, Steady};
use std::time::Duration;

/// How far game time may get from `Steady`'s. That is itself within 25 ms of real time, so the two
/// together keep the promise of 100 ms.
const MOST_AHEAD: f64 = 0.074;

#[derive(Clone, Debug, Default)]
pub struct PlannedSteps {
    timer: FrameTimer,
    steady: Steady,
    /// The steps so far, less those of `steady`.
    ahead: f64,
}

impl PlannedSteps {
    /// `planned` is the time from the last frame's target to this one's, if both have one.
    pub fn step(&mut self, now: Duration, planned: Option<f64>) -> Duration {
        let steady = match self.timer.tick(now) {
            Some(measured) => self.steady.step(measured).as_secs_f64(),
            None => 0.0,
        };
        // A step that cannot be exact anyway gives back what planned ones have gained on real time.
        let repayment = self.ahead.clamp(-steady / 2.0, steady / 2.0);
        let wanted = planned.unwrap_or(steady - repayment);

        let level_with_steady = steady - self.ahead;
        let allowed = wanted.clamp(level_with_steady - MOST_AHEAD, level_with_steady + MOST_AHEAD);
        let step = duration(allowed).min(MAX_STEP);
        self.ahead += step.as_secs_f64() - steady;
        step
    }

    /// Makes the next step zero, as the first is.
    pub fn restart_clock(&mut self) {
        self.timer = FrameTimer::new();
    }
}

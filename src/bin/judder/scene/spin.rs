//! The model's rotation: everything that happens over time is scaled by the step.

use super::dial::Dial;
use crate::input::Held;
use std::time::Duration;

/// In degrees a second, either way.
pub const MAX_SPEED: f64 = 720.0;
const SPEED_PER_PRESS: f64 = 15.0;
const THROTTLE_PER_SECOND: f64 = 75.0;
const ROLL_PER_SECOND: f64 = 180.0;

/// Angles are in degrees, and `f64`: an `f32` total runs 4% fast after an hour at 1000 FPS.
pub struct Spin {
    pub dial: Dial,
    pub roll: f64,
    /// All the rotation so far, neither wrapped nor reset.
    pub turned: f64,
    pub paused: bool,
    pub held: Held,
    speed: f64,
}

impl Spin {
    pub fn new(speed: f64) -> Self {
        Self {
            dial: Dial::default(),
            roll: 0.0,
            turned: 0.0,
            paused: false,
            held: Held::default(),
            speed,
        }
    }

    pub fn reset(&mut self, speed: f64) {
        *self = Self { turned: self.turned, held: self.held, ..Self::new(speed) };
    }

    /// The speed that is set, even while paused.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Degrees a second right now.
    pub fn velocity(&self) -> f64 {
        if self.paused { 0.0 } else { self.speed }
    }

    /// A key press is an event, not a duration, so it is not scaled by time.
    pub fn nudge(&mut self, presses: f64) {
        self.accelerate(presses * SPEED_PER_PRESS);
    }

    pub fn advance(&mut self, step: Duration) {
        let seconds = step.as_secs_f64();
        self.accelerate(self.held.throttle * THROTTLE_PER_SECOND * seconds);
        self.roll = (self.roll + self.held.roll * ROLL_PER_SECOND * seconds).rem_euclid(360.0);
        let turn = self.velocity() * seconds;
        self.dial.turn(turn);
        self.turned += turn;
    }

    fn accelerate(&mut self, change: f64) {
        self.speed = (self.speed + change).clamp(-MAX_SPEED, MAX_SPEED);
    }
}

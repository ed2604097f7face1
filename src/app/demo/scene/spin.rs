//! The model's rotation. All that happens over time is scaled by the step.

use super::dial::Dial;
use std::time::Duration;
use winit::keyboard::PhysicalKey;

/// In degrees a second, either way.
pub const MAX_SPEED: f64 = 720.0;
const SPEED_PER_PRESS: f64 = 15.0;
const THROTTLE_PER_SECOND: f64 = 75.0;
const ROLL_PER_SECOND: f64 = 180.0;

/// A control that acts for as long as its key is down, one way or the other.
#[derive(Clone, Copy)]
pub enum Control {
    Throttle(f64),
    Roll(f64),
}

#[derive(Clone, Copy)]
pub struct HeldKey {
    /// Its place, since Shift or Num Lock can change what a key says while it is down.
    pub key: PhysicalKey,
    pub control: Control,
}

/// Angles are in degrees, and `f64`: an `f32` total runs 4% fast after an hour at 1000 FPS.
#[derive(Default)]
pub struct Spin {
    pub dial: Dial,
    pub roll: f64,
    /// All the rotation so far, neither wrapped nor reset.
    pub turned: f64,
    pub paused: bool,
    pub held: Vec<HeldKey>,
    /// The speed that is set, even while paused.
    pub speed: f64,
}

impl Spin {
    pub fn new(speed: f64) -> Self {
        Self { speed, ..Self::default() }
    }

    pub fn reset(&mut self, speed: f64) {
        *self = Self { turned: self.turned, held: self.held.clone(), ..Self::new(speed) };
    }

    /// Degrees a second right now.
    pub fn velocity(&self) -> f64 {
        if self.paused { 0.0 } else { self.speed }
    }

    /// A key press is an event, not a duration, so it is not scaled by time.
    pub fn nudge(&mut self, presses: f64) {
        self.speed = (self.speed + presses * SPEED_PER_PRESS).clamp(-MAX_SPEED, MAX_SPEED);
    }

    pub fn advance(&mut self, step: Duration) {
        let seconds = step.as_secs_f64();
        for held in &self.held {
            match held.control {
                Control::Throttle(way) => self.speed += way * THROTTLE_PER_SECOND * seconds,
                Control::Roll(way) => self.roll += way * ROLL_PER_SECOND * seconds,
            }
        }
        self.speed = self.speed.clamp(-MAX_SPEED, MAX_SPEED);
        let turn = self.velocity() * seconds;
        self.dial.turn(turn);
        self.turned += turn;
    }
}

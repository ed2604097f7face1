//! The model's rotation, and the view of it. All that happens over time is scaled by the step.

use nalgebra::{Rotation3, Vector3};
use std::collections::VecDeque;
use std::time::Duration;
use winit::keyboard::PhysicalKey;

/// In degrees a second, either way.
pub const MAX_SPEED: f64 = 720.0;
const SPEED_PER_PRESS: f64 = 15.0;
const THROTTLE_PER_SECOND: f64 = 75.0;
const ROLL_PER_SECOND: f64 = 180.0;

/// A control that acts for as long as its key is down, one way or the other.
#[derive(Clone, Copy)]
pub enum Held {
    Throttle(f64),
    Roll(f64),
}

/// Angles are in degrees, and `f64`: an `f32` total runs 4% fast after an hour at 1000 FPS.
#[derive(Default)]
pub struct Spin {
    pub dial: Dial,
    pub roll: f64,
    /// All the rotation so far, neither wrapped nor reset.
    pub turned: f64,
    pub paused: bool,
    /// By physical key, as Shift or Num Lock can change what a key says while it is down.
    pub held: Vec<(PhysicalKey, Held)>,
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
        for (_, held) in &self.held {
            match held {
                Held::Throttle(way) => self.speed += way * THROTTLE_PER_SECOND * seconds,
                Held::Roll(way) => self.roll += way * ROLL_PER_SECOND * seconds,
            }
        }
        self.speed = self.speed.clamp(-MAX_SPEED, MAX_SPEED);
        let turn = self.velocity() * seconds;
        self.dial.turn(turn);
        self.turned += turn;
    }
}

/// How far back the marks go, in degrees. The rest of the circle is a gap ahead of the newest.
pub const SPAN: f64 = 330.0;
/// Marks nearer than this would share a pixel. Leaving them out bounds the number kept.
const CLOSEST: f64 = 0.1;

/// An angle, and where it was at each recent frame.
pub struct Dial {
    /// In degrees, and not wrapped.
    pub angle: f64,
    /// Newest first.
    pub marks: VecDeque<f64>,
}

impl Default for Dial {
    fn default() -> Self {
        Self { angle: 0.0, marks: VecDeque::with_capacity((SPAN / CLOSEST) as usize + 2) }
    }
}

impl Dial {
    /// Takes one frame's turn.
    pub fn turn(&mut self, degrees: f64) {
        let reversed =
            self.marks.back().is_some_and(|oldest| (self.angle - oldest) * degrees < 0.0);
        if reversed {
            self.marks.clear();
        }
        self.angle += degrees;
        while self.marks.back().is_some_and(|oldest| (self.angle - oldest).abs() > SPAN) {
            self.marks.pop_back();
        }
        if self.marks.front().is_none_or(|newest| (self.angle - newest).abs() >= CLOSEST) {
            self.marks.push_front(self.angle);
        }
    }
}

const DEGREES_PER_POINT: f32 = 0.4;
const ZOOM_PER_NOTCH: f32 = 1.1;

/// The mouse reports distance, not time held, so nothing here is scaled by the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    yaw: f32,
    pitch: f32,
    pub zoom: f32,
}

impl Default for Camera {
    /// From a little above, so that the turn reads as depth.
    fn default() -> Self {
        Self { yaw: 0.0, pitch: 15.0, zoom: 1.0 }
    }
}

impl Camera {
    pub fn orbit(&mut self, right: f32, down: f32) {
        self.yaw = (self.yaw + right * DEGREES_PER_POINT).rem_euclid(360.0);
        self.pitch = (self.pitch + down * DEGREES_PER_POINT).clamp(-90.0, 90.0);
    }

    pub fn zoom_by(&mut self, notches: f32) {
        self.zoom = (self.zoom * ZOOM_PER_NOTCH.powf(notches)).clamp(0.25, 8.0);
    }

    /// How a model that has turned and rolled by these degrees lies before the eye.
    pub fn orientation(&self, angle: f64, roll: f64) -> Rotation3<f32> {
        // Wrapped first, so that it is still precise as an `f32`.
        let (angle, roll) = (angle.rem_euclid(360.0), roll.rem_euclid(360.0));
        let about = |axis, degrees: f32| Rotation3::from_axis_angle(&axis, degrees.to_radians());
        about(Vector3::z_axis(), -roll as f32)
            * about(Vector3::x_axis(), self.pitch)
            * about(Vector3::y_axis(), self.yaw + angle as f32)
    }
}

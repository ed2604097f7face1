//! What moves. It knows no GL, window or clock: time and input are passed in.

pub mod bars;
mod camera;
pub mod lanes;
pub mod range;
mod spin;
pub mod trail;

pub use camera::Camera;
pub use spin::{MAX_SPEED, Spin};

use crate::input::Input;
use crate::settings::{SceneKind, Settings};
use crate::timing::FrameTime;
use bars::Bars;
use lanes::Lanes;
use range::Range;
use std::time::Duration;

pub struct Scene {
    pub spin: Spin,
    pub camera: Camera,
    pub lanes: Lanes,
    pub bars: Bars,
    /// In that scene only.
    pub range: Option<Range>,
}

impl Scene {
    pub fn new(settings: &Settings) -> Self {
        Self {
            spin: Spin::new(settings.speed),
            camera: Camera::default(),
            lanes: Lanes::new(settings.show_lanes),
            bars: Bars::default(),
            range: (settings.scene == SceneKind::Range).then(Range::new),
        }
    }

    /// `step` turns the model. The lanes and the range make steps of their own from `time`.
    pub fn advance(&mut self, step: Duration, time: FrameTime) {
        self.lanes.advance(time, step, self.spin.velocity());
        self.spin.advance(step);
        self.bars.advance(self.spin.turned);
        if let Some(range) = &mut self.range
            && !self.spin.paused
        {
            range.advance(time.raw, range::missile_speed(self.spin.speed()));
        }
    }

    pub fn apply(&mut self, input: &Input, settings: &Settings) {
        match *input {
            Input::Faster => self.spin.nudge(1.0),
            Input::Slower => self.spin.nudge(-1.0),
            Input::TogglePause => self.spin.paused = !self.spin.paused,
            Input::Hold(held) => self.spin.held = held,
            Input::Orbit { right, down } => self.camera.orbit(right, down),
            Input::Zoom(notches) => self.camera.zoom_by(notches),
            Input::Point(place) => self.bars.pointer = Some(place),
            Input::NextScene => self.range = (settings.scene == SceneKind::Range).then(Range::new),
            Input::ToggleLanes => {
                self.lanes.seen = true;
                self.lanes.line_up(self.spin.angle);
            }
            Input::Reset => {
                self.spin.reset(settings.speed);
                self.lanes.line_up(self.spin.angle);
                self.range = self.range.as_ref().map(|_| Range::new());
                self.camera = Camera::default();
            }
            _ => {}
        }
    }

    /// The speed that the keys change, rounded, and its unit.
    pub fn asked_speed(&self) -> (i32, &'static str) {
        let (speed, unit) = match self.range {
            Some(_) => (range::missile_speed(self.spin.speed()), " m/s"),
            None => (self.spin.speed(), "°/s"),
        };
        (if self.spin.paused { 0 } else { speed.round() as i32 }, unit)
    }
}

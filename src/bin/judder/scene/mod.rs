//! What moves. It knows no GL, window or clock: time and input are passed in.

pub mod bars;
mod camera;
pub mod dial;
pub mod lanes;
pub mod range;
pub mod rates;
mod spin;
pub mod trail;

pub use camera::Camera;
pub use spin::{MAX_SPEED, Spin};

use crate::input::Input;
use crate::settings::{SceneKind, Settings};
use crate::timing::FrameTime;
use bars::Bars;
use judder::MAX_STEP;
use lanes::Lanes;
use nalgebra::Rotation3;
use range::Range;
use rates::Rates;
use std::time::Duration;

/// A scene that was left sooner than this was only passed through.
const WATCHED: Duration = Duration::from_secs(2);

pub struct Scene {
    pub spin: Spin,
    pub camera: Camera,
    pub lanes: Lanes,
    pub rates: Rates,
    pub bars: Bars,
    pub range: Range,
    time_in_lanes: Duration,
}

impl Scene {
    pub fn new(settings: &Settings) -> Self {
        Self {
            spin: Spin::new(settings.speed),
            camera: Camera::default(),
            lanes: Lanes::new(),
            rates: Rates::default(),
            bars: Bars::default(),
            range: Range::new(),
            time_in_lanes: Duration::ZERO,
        }
    }

    /// `step` turns the model. The lanes, the rates and the range make their own steps from `time`.
    pub fn advance(&mut self, step: Duration, time: FrameTime, settings: &Settings) {
        self.lanes.advance(time, step, self.spin.velocity());
        self.spin.advance(step);
        match settings.scene {
            SceneKind::Spin if settings.show_lanes => self.time_in_lanes += time.raw,
            SceneKind::Spin => {}
            SceneKind::Rates => {
                self.rates.advance(time.measured.min(MAX_STEP), self.spin.velocity())
            }
            SceneKind::Bars => self.bars.advance(self.spin.turned),
            SceneKind::Range if self.spin.paused => {}
            SceneKind::Range => {
                self.range.advance(time.raw, range::missile_speed(self.spin.speed()))
            }
        }
    }

    /// How the model lies before the eye once it has turned by `angle` degrees.
    pub fn orientation(&self, angle: f64) -> Rotation3<f32> {
        self.camera.orientation(angle, self.spin.roll)
    }

    pub fn lanes_were_watched(&self, settings: &Settings) -> bool {
        settings.in_lanes() || self.time_in_lanes >= WATCHED
    }

    pub fn range_was_watched(&self, settings: &Settings) -> bool {
        settings.scene == SceneKind::Range || self.range.trigger_held >= WATCHED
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
            Input::NextScene => self.rates = Rates::default(),
            Input::ToggleLanes => self.lanes.line_up(self.spin.dial.angle),
            Input::Reset => {
                self.spin.reset(settings.speed);
                self.lanes.line_up(0.0);
                (self.rates, self.range) = (Rates::default(), Range::new());
                self.camera = Camera::default();
            }
            _ => {}
        }
    }

    /// The speed that the keys change, rounded, and its unit.
    pub fn asked_speed(&self, settings: &Settings) -> (i32, &'static str) {
        let (speed, unit) = match settings.scene {
            SceneKind::Range => (range::missile_speed(self.spin.speed()), " m/s"),
            _ => (self.spin.speed(), "°/s"),
        };
        (if self.spin.paused { 0 } else { speed.round() as i32 }, unit)
    }
}

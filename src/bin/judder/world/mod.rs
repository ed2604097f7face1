//! One frame's logic. It knows no GL, window or clock: time and input are passed in.

mod camera;
mod input;
mod spin;
#[cfg(test)]
mod tests;
mod title;

pub use camera::Camera;
pub use input::{Held, Input};
pub use spin::{MAX_SPEED, Spin};
pub use title::Title;

use judder::{FpsCounter, MovingAverage};
use std::time::Duration;

/// The caps that C steps through, after which comes none.
const CAPS: [f64; 4] = [30.0, 60.0, 144.0, 240.0];

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const DEFAULT: Self = Self { width: 800, height: 600 };
}

/// What holds the frame rate back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pacing {
    pub vsync: bool,
    pub cap: Option<f64>,
}

/// What the user has asked for, by option or by key.
#[derive(Clone)]
pub struct Settings {
    pub pacing: Pacing,
    pub speed: f64,
}

pub struct World {
    pub settings: Settings,
    pub spin: Spin,
    pub camera: Camera,
    pub fps: FpsCounter,
    pub quit: bool,
    held: Held,
    average: MovingAverage,
}

impl World {
    pub fn new(settings: Settings) -> Self {
        Self {
            spin: Spin::new(settings.speed),
            camera: Camera::default(),
            fps: FpsCounter::new(),
            quit: false,
            held: Held::default(),
            average: MovingAverage::new(),
            settings,
        }
    }

    pub fn apply(&mut self, input: Input) {
        let pacing = &mut self.settings.pacing;
        match input {
            Input::Faster => self.spin.nudge(1.0),
            Input::Slower => self.spin.nudge(-1.0),
            Input::TogglePause => self.spin.paused ^= true,
            Input::Hold(held) => self.held = held,
            Input::Orbit { right, down } => self.camera.orbit(right, down),
            Input::Zoom(notches) => self.camera.zoom_by(notches),
            Input::ToggleVsync => pacing.vsync ^= true,
            Input::NextCap => pacing.cap = CAPS.into_iter().find(|&cap| Some(cap) > pacing.cap),
            Input::Reset => {
                self.spin.reset(self.settings.speed);
                self.camera = Camera::default();
            }
            Input::Quit => self.quit = true,
        }
    }

    /// Moves everything on by one frame, and returns the step that it moved by.
    pub fn advance(&mut self, measured: Duration) -> Duration {
        self.fps.record(measured);
        let step = self.average.step(measured);
        self.spin.advance(step, self.held);
        step
    }
}

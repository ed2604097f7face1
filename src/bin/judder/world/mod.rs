//! One frame's logic. It knows no GL, window or clock: time and input are passed in.

mod camera;
mod history;
mod input;
mod lanes;
mod meters;
pub mod range;
mod spin;
#[cfg(test)]
pub mod tests;
mod title;
mod trouble;

pub use camera::Camera;
pub use history::History;
pub use input::{Held, Input};
pub use spin::{MAX_SPEED, Spin};
pub use title::Title;
pub use trouble::TroubleSettings;

use crate::trace::{strategy::Strategy, vsync::Pacing};
use lanes::Lanes;
use meters::Meters;
use range::Range;
use std::fmt::{self, Display};
use std::time::Duration;
use trouble::Trouble;

/// The caps that C steps through, after which comes none. The first is for the range only.
const CAPS: [f64; 5] = [10.0, 30.0, 60.0, 144.0, 240.0];

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const DEFAULT: Self = Self { width: 800, height: 600 };
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Scene {
    Spin,
    Range,
}

/// What the user has asked for, by option or by key.
#[derive(Clone)]
pub struct Settings {
    pub pacing: Pacing,
    pub scene: Scene,
    pub speed: f64,
    pub strategy: Strategy,
    /// The strategies that have a lane, when lanes are shown.
    pub lanes: Vec<Strategy>,
    pub show_lanes: bool,
    pub hud: bool,
    pub trouble: TroubleSettings,
    /// A measurement is under way, so input that would spoil it is ignored.
    pub scripted: bool,
    pub replaying: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pacing: Pacing { vsync: true, cap: None },
            scene: Scene::Spin,
            speed: 90.0,
            strategy: Strategy::Steady,
            lanes: Strategy::ALL.into(),
            show_lanes: false,
            hud: true,
            trouble: TroubleSettings::default(),
            scripted: false,
            replaying: false,
        }
    }
}

/// What is known of the time since the last frame.
#[derive(Clone, Copy, Default)]
pub struct FrameTime {
    /// By SDL's counter.
    pub raw: Duration,
    /// What the strategies are given.
    pub by_chosen_clock: Duration,
    /// Whether the limiter held this frame back.
    pub capped: bool,
    /// The part of `raw` that was trouble of our own making.
    pub extra_work: Duration,
}

pub struct World {
    pub settings: Settings,
    pub spin: Spin,
    pub lanes: Lanes,
    /// In that scene only.
    pub range: Option<Range>,
    pub camera: Camera,
    pub meters: Meters,
    pub trouble: Trouble,
    /// A message for the HUD, and how much longer it stays.
    pub notice: Option<(String, Duration)>,
    /// A model that the user has asked for, and that is not loaded yet.
    pub file_to_open: Option<std::path::PathBuf>,
    pub quit: bool,
    held: Held,
}

impl World {
    pub fn new(settings: Settings) -> Self {
        Self {
            spin: Spin::new(settings.speed),
            lanes: Lanes::new(),
            range: (settings.scene == Scene::Range).then(Range::new),
            camera: Camera::default(),
            meters: Meters::new(),
            trouble: Trouble::new(settings.trouble),
            notice: None,
            file_to_open: None,
            quit: false,
            held: Held::default(),
            settings,
        }
    }

    /// Whether `input` means anything in this run.
    pub fn accepts(&self, input: &Input) -> bool {
        match input {
            Input::Quit => true,
            _ if self.settings.scripted => false,
            Input::NextCap | Input::Hitch => !self.settings.replaying,
            Input::NextStrategy
            | Input::ToggleLanes
            | Input::Open(_)
            | Input::Orbit { .. }
            | Input::Zoom(_) => self.range.is_none(),
            _ => true,
        }
    }

    pub fn apply(&mut self, input: Input) {
        let pacing = self.settings.pacing;
        match input {
            _ if !self.accepts(&input) => {}
            Input::Quit => self.quit = true,
            Input::Faster => self.spin.nudge(1.0),
            Input::Slower => self.spin.nudge(-1.0),
            Input::TogglePause => self.spin.paused ^= true,
            Input::Hold(held) => self.held = held,
            Input::Orbit { right, down } => self.camera.orbit(right, down),
            Input::Zoom(notches) => self.camera.zoom_by(notches),
            Input::ToggleVsync => self.set_pacing(Pacing { vsync: !pacing.vsync, ..pacing }),
            Input::NextCap => {
                let cap = CAPS
                    .into_iter()
                    .skip(usize::from(self.range.is_none()))
                    .find(|&cap| Some(cap) > pacing.cap);
                self.set_pacing(Pacing { cap, ..pacing });
            }
            Input::NextStrategy => self.settings.strategy = self.settings.strategy.next(),
            Input::ToggleLanes => {
                self.settings.show_lanes ^= true;
                self.lanes.line_up(self.spin.angle);
            }
            Input::Open(path) => self.file_to_open = Some(path),
            Input::Hitch => self.trouble.hitch_once(),
            Input::ToggleHud => self.settings.hud ^= true,
            Input::Reset => {
                self.spin.reset(self.settings.speed);
                self.lanes.line_up(self.spin.angle);
                self.range = self.range.as_ref().map(|_| Range::new());
                self.camera = Camera::default();
            }
        }
    }

    pub fn set_pacing(&mut self, pacing: Pacing) {
        self.settings.pacing = pacing;
        self.meters.vsync.restart();
    }

    /// Moves everything on by one frame, and returns the step that it moved by.
    pub fn advance(&mut self, time: FrameTime) -> Duration {
        let step = self.lanes.advance(time, self.spin.velocity())[self.settings.strategy as usize];
        if self.meters.record(time) {
            self.lanes.refresh_figures();
        }
        self.spin.advance(step, self.held);
        self.notice.take_if(|(_, left)| {
            *left = left.saturating_sub(step);
            left.is_zero()
        });
        if let Some(range) = self.range.as_mut().filter(|_| !self.spin.paused) {
            range.advance(time.raw, range::missile_speed(self.spin.speed()));
        }
        step
    }

    /// The speed that the keys change, with its unit.
    pub fn speed_label(&self) -> impl Display {
        let (speed, unit) = match self.range {
            Some(_) => (range::missile_speed(self.spin.speed()), " m/s"),
            None => (self.spin.speed(), "°/s"),
        };
        // Adding zero turns -0 into 0.
        Speed(if self.spin.paused { 0.0 } else { speed.round() + 0.0 }, unit)
    }
}

struct Speed(f64, &'static str);

impl Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

//! What the title and the HUD show of the frames so far. All of it comes from raw time.

use super::{FrameTime, History};
use crate::trace::{millis, vsync::Observer};
use judder::FpsCounter;
use std::time::Duration;

/// Figures that changed every frame would flicker too fast to read.
const SHOW_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Rates {
    pub instant: Option<f64>,
    pub over_frames: Option<f64>,
    pub over_interval: Option<f64>,
    pub over_run: Option<f64>,
}

pub struct Meters {
    pub fps: FpsCounter,
    pub shown: Rates,
    pub frame_times: History,
    pub vsync: Observer,
    until_shown: Duration,
}

impl Meters {
    pub fn new() -> Self {
        Self {
            fps: FpsCounter::new(),
            shown: Rates::default(),
            frame_times: History::new(),
            vsync: Observer::default(),
            until_shown: Duration::ZERO,
        }
    }

    /// Returns whether it is time for the figures on screen to change.
    pub fn record(&mut self, time: FrameTime) -> bool {
        self.fps.record(time.raw);
        self.frame_times.record(time.raw, millis(time.raw) as f32);
        self.vsync.record(time.raw, time.capped, time.extra_work);
        self.until_shown = self.until_shown.saturating_sub(time.raw);
        if !self.until_shown.is_zero() {
            return false;
        }
        self.until_shown = SHOW_EVERY;
        self.shown = Rates {
            instant: self.fps.instant(),
            over_frames: self.fps.over_frames(),
            over_interval: self.fps.over_interval(),
            over_run: self.fps.over_run(),
        };
        true
    }
}

//! What the title and the HUD show of the frames so far. All of it comes from raw time.

use super::history::History;
use super::vsync::Observer;
use crate::timing::FrameRecord;
use crate::units::millis;
use judder::FpsCounter;
use std::time::Duration;

/// Figures that changed every frame would flicker too fast to read.
pub const UPDATE_EVERY: Duration = Duration::from_millis(250);

pub struct Meters {
    /// The frames timed, and the time that they took.
    pub frames: u64,
    pub elapsed: Duration,
    pub fps: FpsCounter,
    /// `fps` as the HUD shows it.
    pub readout: Readout,
    pub frame_times: History,
    pub vsync: Observer,
    next_update: Duration,
}

#[derive(Default)]
pub struct Readout {
    pub instant: Option<f64>,
    pub over_frames: Option<f64>,
    pub over_interval: Option<f64>,
    pub over_run: Option<f64>,
}

impl Meters {
    pub fn new() -> Self {
        Self {
            frames: 0,
            elapsed: Duration::ZERO,
            fps: FpsCounter::new(),
            readout: Readout::default(),
            frame_times: History::new(),
            vsync: Observer::default(),
            next_update: Duration::ZERO,
        }
    }

    /// Takes a frame as it starts.
    pub fn count_frame(&mut self, raw: Duration) {
        self.frames += 1;
        self.elapsed += raw;
        self.fps.record(raw);
        if self.elapsed >= self.next_update {
            self.next_update = self.elapsed + UPDATE_EVERY;
            self.readout = Readout {
                instant: self.fps.instant(),
                over_frames: self.fps.over_frames(),
                over_interval: self.fps.over_interval(),
                over_run: self.fps.over_run(),
            };
        }
    }

    /// Takes it again once it is over.
    pub fn add(&mut self, frame: &FrameRecord) {
        let time = frame.time;
        self.frame_times.record(time.raw, millis(time.raw) as f32);
        self.vsync.record(time.raw, time.capped, time.extra_work);
    }
}

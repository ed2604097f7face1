//! What the title and the HUD show of the frames so far.

use super::{modes::ModeTable, scene::AskedSpeed};
use crate::analysis::measure::{
    hitches::HITCH,
    screen::{is_on_grid, repeats},
    vsync::Observer,
};
use crate::frames::{FrameRecord, Pacing, Shown, USUAL_HZ};
use crate::units::millis;
use judder::FpsCounter;
use std::time::Duration;

/// Figures that changed every frame would flicker too fast to read.
pub const UPDATE_EVERY: Duration = Duration::from_millis(250);
/// Where a new title is costly, a rate within this share of the one shown is not worth writing.
const SMALL_CHANGE: f64 = 0.1;
const USUAL_WEIGHT: f64 = 0.1;

#[derive(Default)]
pub struct Meters {
    /// The frames timed, and the time that they took.
    pub frames: u64,
    pub elapsed: Duration,
    pub fps: FpsCounter,
    /// The same count by the clock that drives the motion, which `--clock` may have changed.
    fps_by_clock: FpsCounter,
    step: Duration,
    pub readout: Readout,
    pub history: History,
    pub modes: ModeTable,
    pub vsync: Observer,
    pub refresh_hz: Option<f64>,
    updated_at: Duration,
    pacing: Option<Pacing>,
    usual_ms: f64,
}

/// The figures as they were at the last update.
#[derive(Default)]
pub struct Readout {
    pub instant: Option<f64>,
    pub over_frames: Option<f64>,
    pub over_interval: Option<f64>,
    pub over_run: Option<f64>,
    /// Over one frame and over ten. They are infinite where the clock did not move.
    pub by_clock: Option<[f64; 2]>,
    pub step: Option<Duration>,
    pub speed: AskedSpeed,
}

impl Meters {
    /// Takes a frame as it starts.
    pub fn count_frame(&mut self, frame: &FrameRecord) {
        let time = frame.time;
        self.frames += 1;
        self.elapsed += time.raw;
        self.step = frame.step;
        self.fps.record(time.raw);
        self.fps_by_clock.record(time.measured);
    }

    /// The title and the HUD both show the readout, so they always agree. Returns whether it was due.
    pub fn update_readout(&mut self, speed: AskedSpeed, title_is_costly: bool) -> bool {
        // A costly title's own long frame must have left the average by the next update.
        if self.elapsed < self.updated_at + UPDATE_EVERY * if title_is_costly { 2 } else { 1 } {
            return false;
        }
        self.updated_at = self.elapsed;
        let (shown, latest) = (self.readout.over_frames, self.fps.over_frames());
        let change = shown.zip(latest).map(|(shown, latest)| (latest / shown - 1.0).abs());
        let hold_back = title_is_costly && change.is_some_and(|change| change < SMALL_CHANGE);
        let by_clock = [self.fps_by_clock.instant(), self.fps_by_clock.over_frames()];
        self.readout = Readout {
            instant: self.fps.instant(),
            over_frames: if hold_back { shown } else { latest },
            over_interval: self.fps.over_interval(),
            over_run: self.fps.over_run(),
            by_clock: Some(by_clock.map(|fps| fps.unwrap_or(f64::INFINITY))),
            step: Some(self.step),
            speed,
        };
        self.modes.update();
        true
    }

    /// Takes it again once it is over.
    pub fn add(&mut self, frame: &FrameRecord) {
        let (time, ms) = (frame.time, millis(frame.time.raw));

        let new_mode = self.pacing.is_some_and(|pacing| pacing != frame.pacing);
        if self.pacing != Some(frame.pacing) {
            (self.pacing, self.usual_ms) = (Some(frame.pacing), ms);
        }
        // On a machine that never makes the period, not every frame is a hitch.
        let usual_ms = self.usual_ms.max(1e3 / self.target(frame.pacing).1);
        self.usual_ms += USUAL_WEIGHT * (ms.min(2.0 * usual_ms) - self.usual_ms);
        let periods = frame.shown.interval().map(millis).zip(frame.display.period.map(millis));
        let slice = Slice {
            longest_ms: ms as f32,
            hitch: ms > HITCH * usual_ms,
            dropped: frame.shown == Shown::No,
            // Some compositors claim a period even under variable refresh, when no refresh repeats.
            repeated: periods
                .is_some_and(|(ms, period)| is_on_grid(ms, period) && repeats(ms, period) > 0),
            new_mode,
        };
        self.history.record(time.raw, slice);
        self.modes.add(frame);
    }

    /// What sets the frame rate, or would if the machine were fast enough, and that rate.
    pub fn target(&self, pacing: Pacing) -> (&'static str, f64) {
        match (pacing.cap, self.refresh_hz) {
            (Some(cap), refresh) if cap < refresh.unwrap_or(f64::MAX) => ("cap", cap),
            (_, Some(refresh)) => ("refresh", refresh),
            _ => ("60 FPS", USUAL_HZ),
        }
    }
}

const SLICES: usize = 120;
/// Slices of time, not of frames: at 1000 FPS a hitch would be gone before it was seen.
const SLICE: Duration = Duration::from_millis(50);

/// What happened in one slice. It is judged as it happens, so a later change of mode leaves it be.
#[derive(Clone, Copy, Default)]
pub struct Slice {
    pub longest_ms: f32,
    pub hitch: bool,
    pub dropped: bool,
    pub repeated: bool,
    pub new_mode: bool,
}

/// The last few seconds of frames, for the scrolling graph.
pub struct History {
    /// Oldest first.
    pub slices: [Slice; SLICES],
    into_slice: Duration,
}

impl Default for History {
    fn default() -> Self {
        Self { slices: [Slice::default(); SLICES], into_slice: Duration::ZERO }
    }
}

impl History {
    pub fn record(&mut self, lasted: Duration, mut frame: Slice) {
        self.into_slice += lasted.min(SLICE * SLICES as u32);
        loop {
            let newest = &mut self.slices[SLICES - 1];
            newest.longest_ms = newest.longest_ms.max(frame.longest_ms);
            newest.hitch |= frame.hitch;
            newest.dropped |= frame.dropped;
            newest.repeated |= frame.repeated;
            newest.new_mode |= frame.new_mode;
            if self.into_slice <= SLICE {
                return;
            }
            frame = Slice { longest_ms: frame.longest_ms, hitch: frame.hitch, ..Slice::default() };
            self.into_slice -= SLICE;
            self.slices.rotate_left(1);
            self.slices[SLICES - 1] = Slice::default();
        }
    }
}

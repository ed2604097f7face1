//! What the title and the HUD show of the frames so far.

use crate::analysis::measure::{
    figures::ModesTried,
    hitches::HITCH,
    screen::{is_on_grid, repeats},
    vsync::Observer,
};
use crate::frames::{FrameRecord, Pacing, Shown, USUAL_HZ};
use crate::units::{millis, per_second};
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
    /// `fps` as the HUD shows it.
    pub readout: Readout,
    pub history: History,
    /// Game time over real time, and what reached the screen, in the last half second.
    pub speed_share: Option<f64>,
    pub on_screen: Option<OnScreen>,
    /// From the recorder.
    pub modes: ModesTried,
    /// The HUD leaves out modes that ended before this frame.
    pub modes_from: u64,
    pub vsync: Observer,
    pub refresh_hz: Option<f64>,
    updated_at: Duration,
    pacing: Option<Pacing>,
    usual_ms: f64,
    window: Window,
}

#[derive(Clone, Copy)]
pub struct OnScreen {
    pub fps: f64,
    pub latency_ms: f64,
}

#[derive(Default)]
struct Window {
    time: Duration,
    steps: Duration,
    shown: f64,
    intervals: Duration,
    latencies: Duration,
}

#[derive(Default)]
pub struct Readout {
    pub instant: Option<f64>,
    pub over_frames: Option<f64>,
    pub over_interval: Option<f64>,
    pub over_run: Option<f64>,
}

impl Meters {
    /// Takes a frame as it starts.
    pub fn count_frame(&mut self, raw: Duration) {
        self.frames += 1;
        self.elapsed += raw;
        self.fps.record(raw);
    }

    /// The title and the HUD both show the readout, so they always agree. Returns whether it was due.
    pub fn update_readout(&mut self, title_is_costly: bool) -> bool {
        // A costly title's own long frame must have left the average by the next update.
        if self.elapsed < self.updated_at + UPDATE_EVERY * if title_is_costly { 2 } else { 1 } {
            return false;
        }
        self.updated_at = self.elapsed;
        let (shown, latest) = (self.readout.over_frames, self.fps.over_frames());
        let change = shown.zip(latest).map(|(shown, latest)| (latest / shown - 1.0).abs());
        let hold_back = title_is_costly && change.is_some_and(|change| change < SMALL_CHANGE);
        self.readout = Readout {
            instant: self.fps.instant(),
            over_frames: if hold_back { shown } else { latest },
            over_interval: self.fps.over_interval(),
            over_run: self.fps.over_run(),
        };
        true
    }

    /// Takes it again once it is over.
    pub fn add(&mut self, frame: &FrameRecord) {
        let (time, ms) = (frame.time, millis(frame.time.raw));
        self.vsync.add(time, self.refresh_hz);

        let new_mode = self.pacing.is_some_and(|pacing| pacing != frame.pacing);
        if self.pacing != Some(frame.pacing) {
            (self.pacing, self.usual_ms, self.window) = (Some(frame.pacing), ms, Window::default());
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
        self.add_to_window(frame);
    }

    /// What sets the frame rate, or would if the machine were fast enough, and that rate.
    pub fn target(&self, pacing: Pacing) -> (&'static str, f64) {
        match (pacing.cap, self.refresh_hz) {
            (Some(cap), refresh) if cap < refresh.unwrap_or(f64::MAX) => ("cap", cap),
            (_, Some(refresh)) => ("refresh", refresh),
            _ => ("60 FPS", USUAL_HZ),
        }
    }

    fn add_to_window(&mut self, frame: &FrameRecord) {
        let window = &mut self.window;
        window.time += frame.time.raw;
        window.steps += frame.step;
        if let Shown::Yes { interval: Some(interval), latency: Some(latency) } = frame.shown {
            window.shown += 1.0;
            window.intervals += interval;
            window.latencies += latency;
        }
        if window.time >= 2 * UPDATE_EVERY {
            self.speed_share = Some(window.steps.div_duration_f64(window.time));
            self.on_screen = (window.shown > 0.0).then(|| OnScreen {
                fps: per_second(window.shown, window.intervals.as_secs_f64()),
                latency_ms: millis(window.latencies) / window.shown,
            });
            self.window = Window::default();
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

//! From one swap chain's presents to the game's frames. PresentMon and CapFrameX both log presents.
//!
//! A *present* is the call that hands a picture to the display. With frame generation, only some of
//! them are the game's own. The times of the others are carried over to the game's next frame.

use super::trace::Trace;
use crate::frames::Shown;
use crate::units::millis;
use anyhow::Result;
use std::time::Duration;

/// Any other `FrameType` is a kind of frame generation.
pub const GAMES_OWN: [&str; 7] =
    ["application", "", "na", "notset", "unspecified", "unknown", "repeated"];

/// A latency or a time on the GPU outside this is a bad cell.
const BELIEVABLE_MS: std::ops::Range<f64> = 0.0..1e6;

pub struct Present {
    pub clock_ms: Option<f64>,
    /// Since the present before, and from this frame's start to the next frame's.
    pub time: Duration,
    pub start_to_start: Option<Duration>,
    /// Made by frame generation, and not by the game.
    pub generated: bool,
    /// `None` if the log has no display times.
    pub reached_screen: Option<bool>,
    pub display_interval: Result<Option<Duration>>,
    /// In milliseconds: from the frame's start to its present, in the present call, and from the
    /// present to the screen.
    pub until_presented: Option<f64>,
    pub in_present: Option<f64>,
    pub until_displayed: Option<f64>,
    /// The GPU's work on this present's own frame, in milliseconds.
    pub gpu_busy: Option<f64>,
}

#[derive(Default)]
pub struct Presents {
    pub trace: Trace,
    /// What the game will have measured as it makes its next frame.
    next_measured: Option<Duration>,
    last_in_present: f64,
    carried_time: Duration,
    carried_gpu_ms: Option<f64>,
    /// `None` if any part of it is unknown.
    carried_interval: Option<Duration>,
    /// The display intervals of the generated frames among them.
    generated_intervals: Vec<Duration>,
    /// The last row's, if it was a generated frame.
    last_generated: Option<PresentTimes>,
}

#[derive(Clone, Copy, PartialEq)]
struct PresentTimes {
    clock_ms: f64,
    time: Duration,
}

impl Presents {
    pub fn add(&mut self, present: Present) {
        self.undo_repeated_times(&present);
        self.carried_time += present.time;
        if let Some(ms) = present.gpu_busy.filter(|ms| BELIEVABLE_MS.contains(ms)) {
            *self.carried_gpu_ms.get_or_insert(0.0) += ms;
        }
        if present.reached_screen == Some(true) {
            self.carry_interval(&present);
        }
        if present.generated {
            self.trace.source.generated_frames += 1;
        } else {
            self.finish_frame(&present);
        }
    }

    /// The next present does not follow on from the last.
    pub fn start_run(&mut self) {
        self.next_measured = None;
        self.carried_interval = None;
    }

    /// A driver's generated frame has a row of its own, which repeats the times of its present. They
    /// must count only once.
    fn undo_repeated_times(&mut self, present: &Present) {
        let times = present.clock_ms.map(|clock_ms| PresentTimes { clock_ms, time: present.time });
        if times.is_some() && times == self.last_generated {
            self.carried_time -= present.time;
            self.carried_gpu_ms = None;
            if present.reached_screen == Some(true) && self.carried_interval.is_some() {
                self.carried_interval = Some(Duration::ZERO);
            }
        }
        self.last_generated = if present.generated { times } else { None };
    }

    fn carry_interval(&mut self, present: &Present) {
        let interval = match &present.display_interval {
            Ok(interval) => *interval,
            Err(fault) => {
                self.trace.note_bad_display_time(fault);
                None
            }
        };
        self.carried_interval = self.carried_interval.zip(interval).map(|(sum, more)| sum + more);
        if present.generated {
            self.generated_intervals.push(interval.unwrap_or_default());
        }
    }

    fn finish_frame(&mut self, present: &Present) {
        let frame = std::mem::take(&mut self.carried_time);
        let shown = match present.reached_screen {
            None => Shown::Unknown,
            Some(false) => Shown::No,
            Some(true) => {
                self.note_generated_intervals();
                let interval = self.carried_interval.replace(Duration::ZERO);
                Shown::Yes { interval, latency: self.latency(present, frame) }
            }
        };
        self.note_gpu_time();
        self.trace.push(frame, shown);
        self.trace.clock.extend(present.clock_ms);
        self.trace.measured.push(self.next_measured.unwrap_or(frame));
        self.next_measured = Some(present.start_to_start.unwrap_or(frame));
        self.last_in_present = present.in_present.unwrap_or(0.0);
    }

    /// A tool that cannot time the GPU writes zero, which no real frame takes.
    fn note_gpu_time(&mut self) {
        if let Some(ms) = self.carried_gpu_ms.take().filter(|&ms| ms > 0.0) {
            self.trace.gpu_ms.resize(self.trace.frames.len(), f32::NAN);
            self.trace.gpu_ms.push(ms as f32);
        }
    }

    fn note_generated_intervals(&mut self) {
        if !self.generated_intervals.is_empty() {
            self.trace.generated.resize(self.trace.frames.len(), Vec::new());
            self.trace.generated.push(std::mem::take(&mut self.generated_intervals));
        }
    }

    fn latency(&self, present: &Present, frame: Duration) -> Option<Duration> {
        // If the log does not say, a frame starts when the last present call returns.
        let until_presented =
            present.until_presented.unwrap_or(millis(frame) - self.last_in_present);
        let ms = until_presented + present.until_displayed?;
        BELIEVABLE_MS.contains(&ms).then(|| Duration::from_secs_f64(ms / 1e3))
    }
}

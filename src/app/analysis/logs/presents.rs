//! From one swap chain's presents to the game's frames. PresentMon and CapFrameX both log presents.

use super::trace::Trace;
use crate::frames::Shown;
use crate::units::millis;
use anyhow::Result;
use std::time::Duration;

/// Any other `FrameType` is a kind of frame generation.
pub const GAMES_OWN: [&str; 7] =
    ["application", "", "na", "notset", "unspecified", "unknown", "repeated"];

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
}

#[derive(Default)]
pub struct Presents {
    pub trace: Trace,
    next_measured: Option<Duration>,
    last_in_present: f64,
    /// The times of generated frames are added to the game's next frame. The display interval is
    /// `None` if any part of it is unknown.
    carried_time: Duration,
    carried_interval: Option<Duration>,
    carried_shown: Vec<Duration>,
    /// The last row's clock reading and time, if it was a generated frame.
    last_generated: Option<(f64, Duration)>,
}

impl Presents {
    pub fn add(&mut self, present: Present) {
        let trace = &mut self.trace;
        // A driver's generated frame has a row of its own, which repeats the times of its present.
        let times = present.clock_ms.map(|clock| (clock, present.time));
        if times.is_some() && times == self.last_generated {
            self.carried_time -= present.time;
            if present.reached_screen == Some(true) {
                self.carried_interval = self.carried_interval.map(|_| Duration::ZERO);
            }
        }
        self.last_generated = times.filter(|_| present.generated);
        self.carried_time += present.time;
        if present.reached_screen == Some(true) {
            let interval = present.display_interval.unwrap_or_else(|fault| {
                trace.note_bad_display_time(&fault);
                None
            });
            self.carried_interval = self.carried_interval.zip(interval).map(|(a, b)| a + b);
            self.carried_shown.extend(present.generated.then(|| interval.unwrap_or_default()));
        }
        if present.generated {
            trace.source.generated_frames += 1;
            return;
        }
        let frame = self.carried_time;
        self.carried_time = Duration::ZERO;
        let until_presented =
            present.until_presented.unwrap_or(millis(frame) - self.last_in_present);
        self.last_in_present = present.in_present.unwrap_or(0.0);
        let shown = match present.reached_screen {
            None => Shown::Unknown,
            Some(false) => Shown::No,
            Some(true) => {
                let ms = present.until_displayed.map(|ms| until_presented + ms);
                let latency = ms
                    .filter(|ms| (0.0..1e6).contains(ms))
                    .map(|ms| Duration::from_secs_f64(ms / 1e3));
                let interval = self.carried_interval.replace(Duration::ZERO);
                if !self.carried_shown.is_empty() {
                    trace.generated.resize(trace.frames.len(), Vec::new());
                    trace.generated.push(std::mem::take(&mut self.carried_shown));
                }
                Shown::Yes { interval, latency }
            }
        };
        trace.push(frame, shown);
        trace.clock.extend(present.clock_ms);
        trace.measured.push(self.next_measured.unwrap_or(frame));
        self.next_measured = Some(present.start_to_start.unwrap_or(frame));
    }

    /// The next present does not follow on from the last.
    pub fn start_run(&mut self) {
        (self.next_measured, self.carried_interval) = (None, None);
    }
}

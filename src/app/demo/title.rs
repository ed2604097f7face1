//! The window's title: the frame rate over ten frames, the mode and the speed.
//!
//! Where winit draws the title bar itself, as on GNOME, each new title costs a long frame. There a
//! small change of the rate is held back for a while.

use super::scene::AskedSpeed;
use crate::frames::Pacing;
use std::fmt::Write;
use std::time::Duration;

/// A costly title's own long frame must have left the average before the next is considered.
const COSTLY_EVERY: Duration = Duration::from_millis(500);
/// A rate within this share of the one shown is held back, but for no longer than `LONGEST_HOLD`.
const SMALL_CHANGE: f64 = 0.1;
const LONGEST_HOLD: Duration = Duration::from_secs(3);
/// A change this small is noise. Writing it would put a long frame into every few seconds.
const NOISE: f64 = 0.005;
/// More than any title needs, so that a frame never allocates.
const CAPACITY: usize = 128;

pub struct Title {
    pub text: String,
    /// Where the next title is put together, to see whether it differs.
    draft: String,
    considered_at: Duration,
    /// The rate in `text`, and when it was taken.
    fps: Option<f64>,
    fps_taken_at: Duration,
}

/// What a title shows.
pub struct TitleFigures {
    pub fps: f64,
    pub pacing: Pacing,
    pub speed: AskedSpeed,
}

impl Title {
    pub fn new() -> Self {
        Self {
            text: String::with_capacity(CAPACITY),
            draft: String::with_capacity(CAPACITY),
            considered_at: Duration::ZERO,
            fps: None,
            fps_taken_at: Duration::ZERO,
        }
    }

    /// Returns whether `text` has changed.
    pub fn update(&mut self, now: Duration, figures: TitleFigures, is_costly: bool) -> bool {
        if is_costly && now < self.considered_at + COSTLY_EVERY {
            return false;
        }
        self.considered_at = now;

        let TitleFigures { mut fps, pacing, speed } = figures;
        match self.fps {
            Some(shown) if is_costly && self.is_held_back(now, shown, fps) => fps = shown,
            _ => {
                self.fps = Some(fps);
                self.fps_taken_at = now;
            }
        }
        self.draft.clear();
        // Writing to a string cannot fail.
        let _ = write!(self.draft, "judder | {fps:.1} FPS | {pacing:#} | {speed}");
        std::mem::swap(&mut self.text, &mut self.draft);
        self.text != self.draft
    }

    fn is_held_back(&self, now: Duration, shown_fps: f64, latest_fps: f64) -> bool {
        let change = (latest_fps / shown_fps - 1.0).abs();
        change < NOISE || change < SMALL_CHANGE && now < self.fps_taken_at + LONGEST_HOLD
    }
}

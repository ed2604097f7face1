//! The window's title: the frame rate over ten frames, the mode and the speed.
//!
//! Where winit draws the title bar itself, as on GNOME, each new title costs a long frame. There a
//! small change of the rate is held back for a while. Once a title has been seen to freeze the
//! desktop, as on GNOME 43, only a key or a large and lasting change brings another.

use super::scene::AskedSpeed;
use crate::frames::{Pacing, is_long};
use crate::units::millis;
use std::fmt::Write;
use std::time::Duration;

/// A costly title's own long frame must have left the average before the next is considered.
const COSTLY_EVERY: Duration = Duration::from_millis(500);
/// A rate within this share of the one shown is held back, but for no longer than `LONGEST_HOLD`.
const SMALL_CHANGE: f64 = 0.1;
const LONGEST_HOLD: Duration = Duration::from_secs(3);
/// A change this small is noise. Writing it would put a long frame into every few seconds.
const NOISE: f64 = 0.005;
/// A title has frozen the desktop if, within this time of it, a frame is long even without this much,
/// which is the most that drawing the title bar may take.
const AFTERMATH: Duration = Duration::from_secs(2);
const FROZEN: Duration = Duration::from_millis(50);
/// The freeze itself lowers the rate for a moment, so after one a change must last this long.
const LASTING: Duration = Duration::from_millis(1500);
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
    written_at: Option<Duration>,
    has_frozen: bool,
    /// When the rate was last near the one in `text`.
    last_near: Duration,
}

/// What a title shows.
pub struct TitleFigures {
    pub fps: f64,
    /// Since the figures before.
    pub longest_frame: Duration,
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
            written_at: None,
            has_frozen: false,
            last_near: Duration::ZERO,
        }
    }

    /// Returns whether `text` has changed.
    pub fn update(&mut self, now: Duration, figures: TitleFigures, is_costly: bool) -> bool {
        self.has_frozen |= is_costly && self.caused_a_freeze(now, figures.longest_frame);
        if is_costly && now < self.considered_at + COSTLY_EVERY {
            return false;
        }
        self.considered_at = now;

        let shown_fps = self.fps;
        let held_fps =
            shown_fps.filter(|&shown| is_costly && self.holds_back(now, shown, figures.fps));
        self.write_draft(held_fps.unwrap_or(figures.fps), &figures);
        if held_fps.is_some() && self.draft == self.text {
            return false;
        }
        // A title that has to be written anyway may as well have the latest rate.
        self.write_draft(figures.fps, &figures);
        self.fps = Some(figures.fps);
        self.fps_taken_at = now;
        if self.draft == self.text {
            return false;
        }
        std::mem::swap(&mut self.text, &mut self.draft);
        self.written_at = Some(now);
        true
    }

    fn write_draft(&mut self, fps: f64, figures: &TitleFigures) {
        let TitleFigures { pacing, speed, .. } = figures;
        self.draft.clear();
        // Writing to a string cannot fail.
        let _ = write!(self.draft, "judder | {fps:.1} FPS | {pacing} | {speed}");
    }

    fn caused_a_freeze(&self, now: Duration, longest_frame: Duration) -> bool {
        let Some((written_at, fps)) = self.written_at.zip(self.fps) else { return false };
        is_long(millis(longest_frame.saturating_sub(FROZEN)), 1e3 / fps, None)
            && now.saturating_sub(longest_frame) < written_at + AFTERMATH
    }

    fn holds_back(&mut self, now: Duration, shown_fps: f64, latest_fps: f64) -> bool {
        let change = (latest_fps / shown_fps - 1.0).abs();
        if self.has_frozen {
            if change < SMALL_CHANGE {
                self.last_near = now;
            }
            return now < self.last_near.max(self.fps_taken_at) + LASTING;
        }
        change < NOISE || change < SMALL_CHANGE && now < self.fps_taken_at + LONGEST_HOLD
    }
}

//! The display's rate. Under variable refresh, that is its top rate.
//!
//! Most displays claim their rate with each frame. One with variable refresh claims none, so the loop
//! runs uncapped at first. A display that drops frames is showing them as fast as it can, and so the
//! time between those that it shows gives its top rate.
//!
//! If that rate falls, frames are dropped again. If it rises, a capped loop would never know. So now
//! and then a *test frame* starts early, which only a faster display can show early.

use super::feedback::Feedback;
use crate::pacer::has_changed;
use std::time::Duration;

/// A claimed rate within this share of the last is the same one, measured again.
const SAME_CLAIM: f64 = 0.005;
/// Enough shown frames for their median interval to be past a new window's first slow ones.
const MEASURED_FRAMES: usize = 48;
/// If so many of them come just after a drop, that is more than a late frame or two would cause.
const MANY_AFTER_DROPS: usize = 4;
/// A test frame was shown early if its interval is under this share of the period. Less could be noise.
const EARLY: f64 = 0.9;
/// It takes so many early test frames in a row to show a faster display, as one could be a bad timestamp.
const EARLY_IN_A_ROW: u32 = 2;

#[derive(Default)]
pub struct DisplayRate {
    /// The monitor's rate, for a caller that can ask the window system.
    pub reported_hz: Option<f64>,
    early_in_a_row: u32,
    monitor: Option<u32>,
    claimed_hz: Option<f64>,
    measured_hz: Option<f64>,
    last_shown_at: Option<Duration>,
    intervals: Vec<Duration>,
    last_was_dropped: bool,
    /// A hidden window drops many frames in a row, which counts only once.
    shown_after_drops: usize,
}

impl DisplayRate {
    /// `None` until it has been claimed, reported or measured.
    pub fn hertz(&self) -> Option<f64> {
        self.claimed_hz.or(self.reported_hz).or(self.measured_hz)
    }

    pub fn needs_test_frames(&self) -> bool {
        self.must_be_measured() && self.measured_hz.is_some()
    }

    fn must_be_measured(&self) -> bool {
        self.claimed_hz.or(self.reported_hz).is_none()
    }

    pub fn learn(&mut self, feedback: &Feedback, is_test_frame: bool) {
        // A compositor that never names its clock gives no time, but still claims its rate.
        if feedback.shown_at.is_some() || feedback.refresh.is_some() {
            self.take_claim(feedback);
        }
        let Some(shown_at) = feedback.shown_at else {
            self.last_was_dropped |= !feedback.shares_a_time;
            return;
        };
        let last_shown_at = self.last_shown_at.replace(shown_at);
        let Some(last_shown_at) = last_shown_at.filter(|_| self.must_be_measured()) else { return };
        let interval = shown_at.saturating_sub(last_shown_at);
        self.measure(interval);
        if is_test_frame {
            self.judge_test_frame(interval);
        }
    }

    fn take_claim(&mut self, feedback: &Feedback) {
        let claimed_hz = feedback.refresh.map(|period| period.as_secs_f64().recip());
        let monitor = feedback.monitor;
        if has_changed(self.claimed_hz, claimed_hz, SAME_CLAIM) || monitor != self.monitor {
            *self = Self { monitor, claimed_hz, reported_hz: self.reported_hz, ..Self::default() };
        }
    }

    fn measure(&mut self, interval: Duration) {
        if std::mem::take(&mut self.last_was_dropped) {
            self.shown_after_drops += 1;
        }
        self.intervals.push(interval);
        if self.intervals.len() < MEASURED_FRAMES {
            return;
        }
        self.intervals.sort_unstable();
        let median = self.intervals[MEASURED_FRAMES / 2];
        if self.shown_after_drops >= MANY_AFTER_DROPS && !median.is_zero() {
            self.measured_hz = Some(median.as_secs_f64().recip());
        }
        self.intervals.clear();
        self.shown_after_drops = 0;
    }

    fn judge_test_frame(&mut self, interval: Duration) {
        let was_early =
            self.measured_hz.is_some_and(|hertz| interval.as_secs_f64() * hertz < EARLY);
        self.early_in_a_row = if was_early { self.early_in_a_row + 1 } else { 0 };
        if self.early_in_a_row == EARLY_IN_A_ROW {
            *self = Self { monitor: self.monitor, ..Self::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_the_claim_or_else_that_at_which_this_monitor_drops_frames() {
        let mut rate = DisplayRate::default();
        let mut now = Duration::ZERO;
        for (monitor, claimed_ms, interval_ms, drops, hertz) in [
            (1, Some(20), 40, false, Some(50.0)),
            (1, None, 25, false, None),
            (1, None, 10, true, Some(100.0)),
            (1, None, 40, false, Some(100.0)),
            (1, None, 40, true, Some(25.0)),
            (2, None, 5, true, Some(200.0)),
        ] {
            for _ in 0..=2 * MEASURED_FRAMES {
                now += Duration::from_millis(interval_ms);
                let monitor = Some(monitor);
                let refresh = claimed_ms.map(Duration::from_millis);
                let dropped = Feedback::default();
                rate.learn(&Feedback { shown_at: Some(now), monitor, refresh, ..dropped }, false);
                if drops {
                    rate.learn(&dropped, false);
                }
            }
            assert_eq!(rate.hertz(), hertz);
        }
    }

    #[test]
    fn a_claim_counts_even_if_the_compositor_never_names_its_clock() {
        let mut rate = DisplayRate::default();
        rate.learn(
            &Feedback { refresh: Some(Duration::from_millis(10)), ..Feedback::default() },
            false,
        );
        rate.learn(&Feedback::default(), false);
        assert_eq!(rate.hertz(), Some(100.0));
    }

    #[test]
    fn a_slow_loop_that_was_hidden_for_a_moment_is_not_taken_for_the_displays_rate() {
        let mut rate = DisplayRate::default();
        for frame in 0..200 {
            let shown_at = (!(20..30).contains(&frame)).then(|| Duration::from_millis(33) * frame);
            rate.learn(&Feedback { shown_at, ..Feedback::default() }, false);
        }
        assert_eq!(rate.hertz(), None);
    }
}

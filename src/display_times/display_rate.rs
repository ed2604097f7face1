//! The display's rate, at which `WindowPacer` caps its loop.
//!
//! Most displays claim their rate with each frame. One with variable refresh claims none, so the loop
//! runs uncapped at first. A display that drops frames is showing them as fast as it can, and so the
//! time between those that it shows gives its top rate.

use super::feedback::Feedback;
use crate::refresh_grid::has_changed;
use std::time::Duration;

/// A claimed rate within this share of the last is the same one, measured again.
const SAME_RATE: f64 = 0.005;
/// Enough shown frames for their median interval to be past a new window's first slow ones.
const MEASURED_FRAMES: usize = 48;
/// If so many of them come just after a drop, that is more than a late frame or two would cause.
const MANY_AFTER_DROPS: usize = 4;

#[derive(Default)]
pub struct DisplayRate {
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
    /// `None` until it has been claimed or measured.
    pub fn hertz(&self) -> Option<f64> {
        self.claimed_hz.or(self.measured_hz)
    }

    pub fn learn(&mut self, feedback: &Feedback) {
        let Some(shown_at) = feedback.shown_at else {
            self.last_was_dropped = true;
            return;
        };
        let claim = feedback.refresh.map(|period| period.as_secs_f64().recip());
        if has_changed(self.claimed_hz, claim, SAME_RATE) || feedback.monitor != self.monitor {
            *self = Self { monitor: feedback.monitor, claimed_hz: claim, ..Self::default() };
        }
        if self.hertz().is_none() {
            self.measure(shown_at);
        }
    }

    /// For when the loop may have been held back as the rate was measured.
    pub fn measure_again(&mut self) {
        *self = Self { monitor: self.monitor, claimed_hz: self.claimed_hz, ..Self::default() };
    }

    fn measure(&mut self, shown_at: Duration) {
        if std::mem::take(&mut self.last_was_dropped) {
            self.shown_after_drops += 1;
        }
        if let Some(last) = self.last_shown_at.replace(shown_at) {
            self.intervals.push(shown_at.saturating_sub(last));
        }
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
            (1, None, 40, true, Some(100.0)),
            (2, None, 5, true, Some(200.0)),
        ] {
            for _ in 0..=2 * MEASURED_FRAMES {
                now += Duration::from_millis(interval_ms);
                let monitor = Some(monitor);
                let refresh = claimed_ms.map(Duration::from_millis);
                let dropped = Feedback::default();
                rate.learn(&Feedback { shown_at: Some(now), monitor, refresh, ..dropped });
                if drops {
                    rate.learn(&dropped);
                }
            }
            assert_eq!(rate.hertz(), hertz);
        }
    }

    #[test]
    fn a_slow_loop_that_was_hidden_for_a_moment_is_not_taken_for_the_displays_rate() {
        let mut rate = DisplayRate::default();
        for frame in 0..200 {
            let shown_at = (!(20..30).contains(&frame)).then(|| Duration::from_millis(33) * frame);
            rate.learn(&Feedback { shown_at, ..Feedback::default() });
        }
        assert_eq!(rate.hertz(), None);
    }
}

//! Which calls should draw, in a capped loop that is called at each refresh and cannot sleep. Times are
//! in seconds.
//!
//! The call that is nearest to each deadline draws. Three things would still make the gaps uneven:
//!
//! - A cap of 60 drifts against 119.88 Hz, until its deadlines fall half way between two calls. So each
//!   frame pulls the schedule a little towards its own call.
//! - A long frame swallows calls. So the refresh and the clock are judged only by *idle* gaps: those
//!   after a call that drew nothing.
//! - A coarse clock cannot tell which call is nearest. So where it cannot, a frame takes as many calls
//!   as usual.

use std::collections::VecDeque;

/// The share of the cap's period by which a frame may pull the schedule. A cap that is this near to a
/// fraction of the refresh rate keeps to that fraction.
const PULL: f64 = 0.01;
/// The refresh is the mean of this many idle gaps, and the clock's error is their spread.
const REMEMBERED: usize = 128;
/// With fewer idle gaps than this, the clock is taken to be as coarse as any.
const ENOUGH: usize = 16;
/// Windows' timer ticks in 15.6 ms, and a browser that resists fingerprinting rounds to 16.7.
const COARSEST_TICK: f64 = 0.017;
/// Until the refresh is known, a call may draw this share of the cap's period before its deadline.
const FIRST_ALLOWANCE: f64 = 0.1;
/// The weight of each frame in the usual number of calls. One correction must not change that.
const USUAL_WEIGHT: f64 = 0.125;

#[derive(Clone, Debug, Default)]
pub struct RefreshCalls {
    last_call: Option<f64>,
    last_frame: f64,
    /// When the latest frame was due, by the schedule.
    last_due: Option<f64>,
    calls_since_frame: u32,
    usual_calls: Option<f64>,
    idle_gaps: VecDeque<f64>,
}

impl RefreshCalls {
    /// `cap_period` is zero if there is no cap.
    pub fn is_due(&mut self, now: f64, cap_period: f64) -> bool {
        let gap = now - self.last_call.replace(now).unwrap_or(now);
        let clock_stepped_back = gap < 0.0;
        if self.calls_since_frame > 0 && !clock_stepped_back {
            self.note_idle_gap(gap, cap_period);
        }
        self.calls_since_frame = self.calls_since_frame.saturating_add(1);
        let Some(last_due) = self.last_due.filter(|_| cap_period > 0.0 && !clock_stepped_back)
        else {
            return true;
        };

        let allowance = self.allowance(cap_period);
        let clock_error = self.clock_error();
        // Frames may have run ahead while the clock was in doubt. To wait that off would be a freeze.
        let last_due = last_due.min(self.last_frame + allowance + clock_error);
        self.last_due = Some(last_due);

        let past_earliest = now - (last_due + cap_period - allowance);
        match self.usual_calls.filter(|_| past_earliest.abs() < clock_error) {
            Some(usual) => f64::from(self.calls_since_frame) >= usual.round(),
            None => past_earliest >= 0.0,
        }
    }

    pub fn start_frame(&mut self, now: f64, cap_period: f64) {
        self.last_frame = now;
        let calls = f64::from(std::mem::take(&mut self.calls_since_frame));
        let Some(last_due) = self.last_due.replace(now).filter(|_| calls > 0.0) else { return };
        let usual = self.usual_calls.get_or_insert(calls);
        *usual += USUAL_WEIGHT * (calls - *usual);

        // A frame that is later than the clock can explain starts the schedule afresh, so that no
        // short gaps follow the long one.
        let due = last_due + cap_period;
        let slack = self.refresh().unwrap_or(0.0) + 2.0 * self.clock_error();
        let most_pull = PULL * cap_period;
        if (-cap_period - slack..slack + most_pull).contains(&(now - due)) {
            self.last_due = Some(due + (now - due).clamp(-most_pull, most_pull));
        }
    }

    /// How long before its deadline a call is the nearest to it.
    fn allowance(&self, cap_period: f64) -> f64 {
        self.refresh().map_or(FIRST_ALLOWANCE * cap_period, |refresh| refresh / 2.0)
    }

    fn note_idle_gap(&mut self, gap: f64, cap_period: f64) {
        // Any more is a hitch, or a hidden page, and no fault of the clock's.
        let longest = self.refresh().unwrap_or(cap_period) + COARSEST_TICK;
        self.idle_gaps.truncate(REMEMBERED - 1);
        self.idle_gaps.push_front(gap.min(longest));
    }

    fn refresh(&self) -> Option<f64> {
        let count = self.idle_gaps.len();
        (count > 0).then(|| self.idle_gaps.iter().sum::<f64>() / count as f64)
    }

    /// Zero if the clock is fine enough to tell which call is nearest. A coarse one can pass for that,
    /// if it is so exactly in step with the display that every idle gap reads the same.
    fn clock_error(&self) -> f64 {
        let Some(refresh) = self.refresh().filter(|_| self.idle_gaps.len() >= ENOUGH) else {
            return COARSEST_TICK;
        };
        let shortest = self.idle_gaps.iter().copied().fold(f64::MAX, f64::min);
        let longest = self.idle_gaps.iter().copied().fold(0.0, f64::max);
        let spread = longest - shortest;
        if spread > refresh / 2.0 { spread } else { 0.0 }
    }
}

//! When a display refreshes, from the times at which it showed frames.

use crate::MAX_STEP;
use std::time::Duration;

const WINDOW: usize = 16;
/// An interval is on the grid if it is within this share of a period of a whole number of them.
const TOLERANCE: f64 = 0.1;
/// The share of a timestamp's distance from the grid that moves the grid: the rest is noise.
const PHASE_WEIGHT: f64 = 0.1;
/// No display refreshes faster than this.
const SHORTEST_PERIOD: Duration = Duration::from_micros(500);

#[derive(Clone, Debug, Default)]
pub struct RefreshGrid {
    period: Option<Duration>,
    /// The time of some recent refresh.
    anchor: Duration,
    claimed: Option<Duration>,
    last_shown: Option<Duration>,
    /// Newest first: each frame's display interval, and how long it waited after its swap.
    recent: [(Duration, Duration); WINDOW],
    count: usize,
}

impl RefreshGrid {
    /// `None` under variable refresh, and until enough frames have been shown.
    pub fn period(&self) -> Option<Duration> {
        self.period
    }

    pub fn first_after(&self, time: Duration) -> Duration {
        let Some(period) = self.period else { return time };
        let periods = time.saturating_sub(self.anchor).div_duration_f64(period).ceil();
        let ahead = Duration::try_from_secs_f64(periods * period.as_secs_f64());
        self.anchor.saturating_add(ahead.unwrap_or(Duration::MAX))
    }

    pub fn learn(&mut self, shown: Duration, claimed: Option<Duration>, waited: Duration) {
        let claimed = claimed.filter(is_believable);
        if claimed != self.claimed {
            // A new rate or a new display. Its claim is believed until the timestamps refute it.
            *self = Self { period: claimed, claimed, ..Self::default() };
        }
        if let Some(last) = self.last_shown {
            self.recent.rotate_right(1);
            self.recent[0] = (shown.saturating_sub(last), waited);
            self.count = WINDOW.min(self.count + 1);
        }
        self.last_shown = Some(shown);
        if self.count >= WINDOW / 2 {
            self.period = self.measure_period();
        }
        self.follow_phase(shown);
    }

    fn measure_period(&self) -> Option<Duration> {
        let recent = &self.recent[..self.count];
        if let Some((period, fitting)) = self.period.and_then(|period| self.fit(period))
            && fitting > self.count / 2
        {
            return Some(period);
        }
        // Under variable refresh even swaps make even intervals too, but no frame waits for them.
        let shortest = recent.iter().map(|(interval, _)| *interval).min()?;
        let candidates = [self.claimed, Some(shortest), Some(shortest / 2), Some(shortest / 3)];
        let mut fits = candidates.into_iter().flatten().filter_map(|period| self.fit(period));
        let (period, _) = fits.find(|(_, fitting)| *fitting >= self.count - 1)?;
        let waiting = recent.iter().filter(|(_, waited)| *waited > period / 2).count();
        (waiting > self.count / 4).then_some(period)
    }

    /// The period made exact by the intervals that fit it, and how many those are.
    fn fit(&self, period: Duration) -> Option<(Duration, usize)> {
        let (mut seconds, mut refreshes, mut fitting) = (0.0, 0.0, 0);
        for (interval, _) in &self.recent[..self.count] {
            let periods = interval.div_duration_f64(period);
            if periods > 0.5 && (periods - periods.round()).abs() < TOLERANCE {
                seconds += interval.as_secs_f64();
                refreshes += periods.round();
                fitting += 1;
            }
        }
        let measured =
            Duration::try_from_secs_f64(seconds / refreshes).ok().filter(is_believable)?;
        // A true claim is more exact than a few timestamps.
        let claim = self.claimed.filter(|claimed| claimed.abs_diff(measured) < measured / 100);
        Some((claim.unwrap_or(measured), fitting))
    }

    fn follow_phase(&mut self, shown: Duration) {
        let period = self.period.unwrap_or_default();
        let expected = self.first_after(shown.saturating_sub(period / 2));
        let off = shown.abs_diff(expected);
        self.anchor = if self.count == 0 || off >= period.mul_f64(TOLERANCE) {
            shown
        } else if shown > expected {
            expected + off.mul_f64(PHASE_WEIGHT)
        } else {
            expected - off.mul_f64(PHASE_WEIGHT)
        };
    }
}

fn is_believable(period: &Duration) -> bool {
    (SHORTEST_PERIOD..MAX_STEP).contains(period)
}

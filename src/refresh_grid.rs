//! When a display refreshes, from the times at which it showed frames. Times are in seconds.
//!
//! Even display times do not prove a fixed refresh: under variable refresh, even swaps give them
//! too. So a grid is taken up only on evidence, and given up when frames stop landing on it.

/// The frames that are judged together.
const WINDOW: usize = 16;
/// A time is on the grid if it is within this share of a period of a refresh.
pub const TOLERANCE: f64 = 0.1;
/// The share of a timestamp's distance from the grid that moves the grid. The rest is noise.
const PHASE_WEIGHT: f64 = 0.1;
/// Two periods within this share of each other are the same one.
const SAME: f64 = 0.02;
/// From 2000 Hz to 20.
const BELIEVABLE: std::ops::Range<f64> = 0.0005..0.05;

#[derive(Clone, Debug, Default)]
pub struct RefreshGrid {
    /// `None` under variable refresh, and until there is evidence.
    pub period: Option<f64>,
    /// The time of some recent refresh.
    anchor: f64,
    claimed: Option<f64>,
    /// Whether a grid has turned out to be false since the claim last changed.
    refuted: bool,
    last_shown: f64,
    /// Newest first, and `count` of them are filled.
    recent: [Sample; WINDOW],
    count: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    interval: f64,
    lateness: f64,
    replaced_another: bool,
    off_grid: bool,
}

/// What the pacer knows of a frame that was shown.
pub struct Arrival {
    pub at: f64,
    /// The refresh period that the display gave with it.
    pub claimed: Option<f64>,
    /// How much later than expected it was shown.
    pub lateness: f64,
    pub replaced_another: bool,
    pub swapped: f64,
}

impl RefreshGrid {
    pub fn first_after(&self, time: f64) -> f64 {
        self.period
            .map_or(time, |period| self.anchor + ((time - self.anchor) / period).ceil() * period)
    }

    /// `cap` is the period of the loop's cap, and `every_refresh` whether it wants a frame for each.
    pub fn learn(&mut self, arrival: Arrival, cap: Option<f64>, every_refresh: bool) {
        let Arrival { at, claimed, lateness, replaced_another, swapped } = arrival;
        let claimed = claimed.filter(|period| BELIEVABLE.contains(period));
        let interval = at - std::mem::replace(&mut self.last_shown, at);
        let off_grid = !self.follow_phase(at, swapped);
        // A timestamp or two off the grid may be noise, but a third refutes it.
        let refuted = off_grid && self.recent.iter().filter(|it| it.off_grid).count() >= 2;
        if refuted || claimed != self.claimed {
            *self = Self { claimed, refuted, last_shown: at, ..Self::default() };
            return;
        }
        self.recent.rotate_right(1);
        self.recent[0] = Sample { interval, lateness, replaced_another, off_grid };
        self.count = WINDOW.min(self.count + 1);

        let Some(period) = self.fitting_period() else { return };
        let matches =
            |other: Option<f64>| other.is_some_and(|other| (other / period - 1.0).abs() < SAME);
        let often = |test: &dyn Fn(&Sample) -> bool| {
            self.recent.iter().filter(|it| test(it)).count() > WINDOW / 4
        };
        let as_expected = every_refresh && (matches(claimed) || matches(cap) && !self.refuted);
        let fills_each = !often(&|sample| sample.interval > 1.5 * period);
        let drops_frames = often(&|sample| sample.replaced_another);
        if !matches(self.period)
            && (as_expected && fills_each || drops_frames || self.delays_vary(period))
        {
            // A grid slower than the cap could be the loop's own slowness, which it would then keep to.
            let too_slow =
                !matches(claimed) && !matches(cap) && cap.is_some_and(|cap| period > cap);
            let trusted = !too_slow || drops_frames && !every_refresh;
            (self.period, self.anchor) = (trusted.then_some(period), at);
        }
    }

    /// Returns false if `at` is off a known grid.
    fn follow_phase(&mut self, at: f64, swapped: f64) -> bool {
        let Some(period) = self.period else { return true };
        let nearest = self.first_after(at - period / 2.0);
        // No refresh can show a frame that was swapped after it.
        let on_grid = (at - nearest).abs() < TOLERANCE * period && nearest > swapped;
        if on_grid {
            self.anchor = nearest + PHASE_WEIGHT * (at - nearest);
        }
        on_grid
    }

    /// The period that all recent intervals but one are multiples of: the claimed one, or else the
    /// longest. The shortest interval may itself be two or three refreshes.
    fn fitting_period(&self) -> Option<f64> {
        let shortest = self.recent.iter().map(|it| it.interval).fold(f64::MAX, f64::min);
        let fit = |period: f64| {
            let on_grid = self
                .recent
                .iter()
                .filter_map(|it| Some((it.interval, refreshes_in(it.interval, period)?)));
            let (seconds, refreshes) =
                on_grid.clone().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            (on_grid.count() >= WINDOW - 1).then_some(seconds / refreshes)
        };
        let claimed = self
            .claimed
            .filter(|&claim| fit(claim).is_some_and(|it| (it / claim - 1.0).abs() < SAME));
        let measured = || [1.0, 2.0, 3.0].into_iter().find_map(|parts| fit(shortest / parts));
        claimed
            .or_else(measured)
            .filter(|period| self.count == WINDOW && BELIEVABLE.contains(period))
    }

    /// Whether the display holds frames back by varying amounts, as it must to fit them to a grid.
    fn delays_vary(&self, period: f64) -> bool {
        let mut lateness = self.recent.map(|it| it.lateness);
        lateness.sort_unstable_by(f64::total_cmp);
        lateness[WINDOW * 3 / 4] - lateness[WINDOW / 4] > period / 4.0
    }
}

/// `None` unless it is a whole number of periods.
fn refreshes_in(interval: f64, period: f64) -> Option<f64> {
    let refreshes = (interval / period).round().max(1.0);
    ((interval / period - refreshes).abs() < TOLERANCE).then_some(refreshes)
}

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
/// Within this share they differ only by noise, as a claim does if the display has measured it.
const EXACT: f64 = 0.005;
/// A grid that is refuted sooner than this was false. After it, the display has changed.
const TRIAL: f64 = 3.0;
/// From 2000 Hz to 10.
const BELIEVABLE: std::ops::Range<f64> = 0.0005..0.101;

#[derive(Clone, Copy, Debug, Default)]
enum Belief {
    /// Refreshes come with this period. Frames that are planned for them put that to the test.
    Grid { period: f64, since: f64, is_retry: bool },
    /// Nothing is known, so a hint is enough to try a grid.
    #[default]
    Open,
    /// One grid has failed its trial. It takes the display's own claim to try another.
    Doubtful,
    /// Two have, as under variable refresh. It takes proof.
    Variable,
}

/// What the recent frames say for a period that their intervals fit.
#[derive(Clone, Copy)]
enum Evidence {
    /// It is slower than the cap, and may be the loop's own slowness, which it would then keep to.
    Suspect,
    Nothing,
    /// It is the period that was expected, but even swaps would show the same.
    Hint,
    /// Frames came at every refresh that the display claims.
    Claim,
    /// Frames were held back or replaced to fit it.
    Proof,
}

#[derive(Clone, Debug, Default)]
pub struct RefreshGrid {
    belief: Belief,
    /// The time of some recent refresh.
    anchor: f64,
    claimed: Option<f64>,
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
    /// How much later than expected it was shown.
    pub lateness: f64,
    pub replaced_another: bool,
    pub swapped: f64,
}

impl RefreshGrid {
    /// `None` under variable refresh, and until there is evidence.
    pub fn period(&self) -> Option<f64> {
        match self.belief {
            Belief::Grid { period, .. } => Some(period),
            _ => None,
        }
    }

    pub fn first_after(&self, time: f64) -> f64 {
        self.period()
            .map_or(time, |period| self.anchor + ((time - self.anchor) / period).ceil() * period)
    }

    /// Whether it could be every second or third refresh of a display that the cap has room for.
    pub fn may_be_too_slow(&self, period: f64, cap: Option<f64>) -> bool {
        !alike(self.claimed, period, SAME) && cap.is_none_or(|cap| period > cap * (1.0 + SAME))
    }

    /// Takes the period that the display gives with a frame. Returns whether that is news.
    pub fn take_claim(&mut self, period: Option<f64>) -> bool {
        let (old, new) = (self.claimed, period.filter(|period| BELIEVABLE.contains(period)));
        let is_news = new.map_or(old.is_some(), |new| !alike(old, new, EXACT));
        self.claimed = if is_news { new } else { old };
        is_news
    }

    pub fn forget(&mut self) {
        *self = Self { claimed: self.claimed, ..Self::default() };
    }

    /// `cap` is the period of the loop's cap, and `by_refresh` whether refreshes are to set its pace.
    pub fn learn(&mut self, arrival: Arrival, cap: Option<f64>, by_refresh: bool) {
        let Arrival { at, lateness, replaced_another, swapped } = arrival;
        let interval = at - std::mem::replace(&mut self.last_shown, at);
        if interval == at {
            // The first frame has no interval.
            return;
        }
        let off_grid = !self.follow_phase(at, swapped);
        self.recent.rotate_right(1);
        self.recent[0] = Sample { interval, lateness, replaced_another, off_grid };
        self.count = WINDOW.min(self.count + 1);

        // A timestamp or two off the grid may be noise, but a third refutes it.
        if self.recent.iter().filter(|it| it.off_grid).count() > 2 {
            let belief = self.once_refuted(at);
            self.forget();
            (self.belief, self.anchor, self.last_shown) = (belief, at, at);
        } else if let Some(period) =
            self.fitting_period().filter(|&it| !alike(self.period(), it, SAME))
        {
            let is_retry = matches!(self.belief, Belief::Doubtful | Belief::Variable);
            match (self.belief, self.evidence_for(period, cap, by_refresh)) {
                (Belief::Grid { .. }, Evidence::Suspect) => self.belief = Belief::Open,
                (Belief::Open, Evidence::Hint)
                | (Belief::Open | Belief::Doubtful | Belief::Grid { .. }, Evidence::Claim)
                | (_, Evidence::Proof) => {
                    (self.belief, self.anchor) = (Belief::Grid { period, since: at, is_retry }, at);
                }
                _ => {}
            }
        }
    }

    fn once_refuted(&self, now: f64) -> Belief {
        let Belief::Grid { period, since, is_retry } = self.belief else { return self.belief };
        // It may have been only every second or third refresh.
        let fits =
            |finer: &f64| self.recent.iter().all(|it| refreshes_in(it.interval, *finer).is_some());
        let finer = [period / 2.0, period / 3.0].into_iter().find(fits);
        match finer.filter(|finer| self.claimed.is_none() && BELIEVABLE.contains(finer)) {
            Some(period) => Belief::Grid { period, since, is_retry },
            None if now > since + TRIAL => Belief::Open,
            None if is_retry => Belief::Variable,
            None => Belief::Doubtful,
        }
    }

    fn evidence_for(&self, period: f64, cap: Option<f64>, by_refresh: bool) -> Evidence {
        let count =
            |test: &dyn Fn(&Sample) -> bool| self.recent.iter().filter(|it| test(it)).count();
        let drops_frames = count(&|it| it.replaced_another) > WINDOW / 4;
        let skips = count(&|it| it.interval > 1.5 * period);
        let is_claimed = by_refresh && alike(self.claimed, period, SAME);
        let is_capped = cap.is_some_and(|cap| cap > period * (1.0 + SAME));
        match (drops_frames, self.delays_vary(period)) {
            (true, _) if !by_refresh => Evidence::Proof,
            (true, _) | (_, true) if cap.is_some() && self.may_be_too_slow(period, cap) => {
                Evidence::Suspect
            }
            (true, _) => Evidence::Proof,
            // With no skip, it may be a variable display that is catching up at its top rate.
            (_, true) if skips > 0 || !is_capped => Evidence::Proof,
            (_, true) => Evidence::Hint,
            _ if is_claimed && !is_capped && skips <= WINDOW / 4 => Evidence::Claim,
            _ if is_claimed || by_refresh && alike(cap, period, SAME) => Evidence::Hint,
            _ => Evidence::Nothing,
        }
    }

    /// Returns false if `at` is off a known grid.
    fn follow_phase(&mut self, at: f64, swapped: f64) -> bool {
        let Some(period) = self.period() else { return true };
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
        let measured = || [1.0, 2.0, 3.0].into_iter().find_map(|parts| fit(shortest / parts));
        let period = self
            .claimed
            .and_then(fit)
            .filter(|&it| alike(self.claimed, it, SAME))
            .or_else(measured)?;
        // A claim that is about right is more exact than a few intervals are.
        let period = self.claimed.filter(|_| alike(self.claimed, period, SAME)).unwrap_or(period);
        (self.count == WINDOW && BELIEVABLE.contains(&period)).then_some(period)
    }

    /// Whether the display holds frames back by varying amounts, as it must to fit them to a grid.
    fn delays_vary(&self, period: f64) -> bool {
        let mut lateness = self.recent.map(|it| it.lateness);
        lateness.sort_unstable_by(f64::total_cmp);
        lateness[WINDOW * 3 / 4] - lateness[WINDOW / 4] > period / 4.0
    }
}

pub fn alike(one: Option<f64>, other: f64, share: f64) -> bool {
    one.is_some_and(|one| (one / other - 1.0).abs() < share)
}

/// `None` unless it is a whole number of periods.
fn refreshes_in(interval: f64, period: f64) -> Option<f64> {
    let refreshes = (interval / period).round().max(1.0);
    ((interval / period - refreshes).abs() < TOLERANCE).then_some(refreshes)
}

//! When a display refreshes, from the times at which it showed frames. Times are in seconds.
//!
//! # How it works
//!
//! In goes the time of each frame that was shown. Out comes a *grid*: a period and the time of one
//! refresh, from which all the others follow. Under variable refresh there is none.
//!
//! A period fits if 15 of the last 16 display intervals are whole multiples of it. That alone proves
//! nothing, since under variable refresh even swaps give even display times too. So a grid is taken
//! up only on `GridEvidence`, and given up when three frames land off it. Each grid that fails soon
//! raises the evidence that the next one needs: see `Belief`.
//!
//! This is also the one place that judges whether refresh is variable. A display that claims no period
//! is taken to be, until a grid at its top rate has lasted. Any other is, once its grids have failed.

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
/// Under a cap just below its top rate, variable refresh leaves any grid well within this time.
const PROVES_A_FIXED_RATE: f64 = 1.0;
/// A timestamp or two off the grid may be noise, but this many refute it.
const REFUTING: usize = 3;
/// Something that happens to more of the judged frames than this is no accident.
const A_FEW: usize = WINDOW / 4;
/// A grid spreads the middle half of the delays over half a period. Noise spreads them over far less
/// than this share of one.
const VARYING_DELAYS: f64 = 0.25;
/// From 2000 Hz down to 10 Hz, with room for noise.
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
enum GridEvidence {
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
    display: Display,
    last_shown: Option<f64>,
    /// Newest first, and `count` of them are filled.
    recent: [Sample; WINDOW],
    count: usize,
}

/// What is known of the display itself, and so outlasts any grid.
#[derive(Clone, Copy, Debug, Default)]
struct Display {
    claimed: Option<f64>,
    /// The period of its top rate, for a caller that knows that.
    top_period: Option<f64>,
    /// `None` until a frame has been shown.
    is_variable: Option<bool>,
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

/// What sets the pace of the loop whose frames these are.
#[derive(Clone, Copy)]
pub struct LoopPace {
    pub cap_period: Option<f64>,
    /// Whether the loop tries to draw one frame for each refresh, by vsync or for low latency.
    pub by_refresh: bool,
}

impl RefreshGrid {
    /// `None` under variable refresh, and until there is evidence.
    pub fn period(&self) -> Option<f64> {
        match self.belief {
            Belief::Grid { period, .. } => Some(period),
            _ => None,
        }
    }

    /// The first refresh at or after `time`.
    pub fn first_after(&self, time: f64) -> f64 {
        let Some(period) = self.period() else { return time };
        self.anchor + ((time - self.anchor) / period).ceil() * period
    }

    /// Whether it could be every second or third refresh of a display that the cap has room for.
    pub fn may_be_too_slow(&self, period: f64, cap_period: Option<f64>) -> bool {
        let cap_has_room = cap_period.is_none_or(|cap_period| period > cap_period * (1.0 + SAME));
        cap_has_room && !self.is_claimed(period)
    }

    /// Takes the period that the display gives with a frame. Returns whether that is news.
    pub fn take_claim(&mut self, period: Option<f64>) -> bool {
        let claimed = period.filter(|period| BELIEVABLE.contains(period));
        let is_news = has_changed(self.display.claimed, claimed, EXACT);
        if is_news {
            self.display.claimed = claimed;
            self.display.is_variable = None;
        }
        is_news
    }

    pub fn forget(&mut self) {
        *self = Self { display: self.display, ..Self::default() };
    }

    /// For a new cap. A grid that only the frames bore out may have been the old cap's own rate.
    pub fn forget_unless_claimed(&mut self) {
        if !self.period().is_some_and(|period| self.is_claimed(period)) {
            self.forget();
        }
    }

    #[cfg(feature = "display-times")]
    pub fn set_top_period(&mut self, period: Option<f64>) {
        let Display { claimed, top_period, is_variable } = &mut self.display;
        if has_changed(std::mem::replace(top_period, period), period, SAME) {
            *is_variable = is_variable.and(Some(claimed.is_none()));
        }
    }

    #[cfg(feature = "display-times")]
    pub fn is_variable(&self) -> bool {
        self.display.is_variable == Some(true)
    }

    fn judge_variable_refresh(&mut self, now: f64) {
        let Display { claimed, top_period, is_variable } = self.display;
        self.display.is_variable = Some(match self.belief {
            Belief::Grid { period, since, .. }
                if now > since + PROVES_A_FIXED_RATE && alike(top_period, period, SAME) =>
            {
                false
            }
            Belief::Variable => true,
            Belief::Doubtful if claimed.is_none() => true,
            _ => is_variable.unwrap_or(claimed.is_none()),
        });
    }

    pub fn learn(&mut self, arrival: Arrival, pace: LoopPace) {
        let now = arrival.at;
        self.learn_grid(arrival, pace);
        self.judge_variable_refresh(now);
    }

    fn learn_grid(&mut self, arrival: Arrival, pace: LoopPace) {
        let Arrival { at, lateness, replaced_another, swapped } = arrival;
        let Some(last_shown) = self.last_shown.replace(at) else { return };
        let off_grid = !self.follow_phase(at, swapped);
        self.recent.rotate_right(1);
        self.recent[0] = Sample { interval: at - last_shown, lateness, replaced_another, off_grid };
        self.count = WINDOW.min(self.count + 1);

        if self.count_recent(|sample| sample.off_grid) >= REFUTING {
            let belief = self.once_refuted(at);
            let display = self.display;
            *self = Self { belief, display, anchor: at, last_shown: Some(at), ..Self::default() };
        } else if let Some(period) = self.fitting_period()
            && !alike(self.period(), period, SAME)
        {
            self.consider(period, at, pace);
        }
    }

    /// Takes up a grid with this period if the evidence is enough for the present belief.
    fn consider(&mut self, period: f64, now: f64, pace: LoopPace) {
        let is_enough = match self.evidence_for(period, pace) {
            GridEvidence::Proof => true,
            GridEvidence::Claim => !matches!(self.belief, Belief::Variable),
            GridEvidence::Hint => matches!(self.belief, Belief::Open),
            GridEvidence::Nothing => false,
            GridEvidence::Suspect => {
                if self.period().is_some() {
                    self.belief = Belief::Open;
                }
                false
            }
        };
        if is_enough {
            let is_retry = matches!(self.belief, Belief::Doubtful | Belief::Variable);
            self.belief = Belief::Grid { period, since: now, is_retry };
            self.anchor = now;
        }
    }

    fn once_refuted(&self, now: f64) -> Belief {
        let Belief::Grid { period, since, is_retry } = self.belief else { return self.belief };
        // It may have been only every second or third refresh.
        let fits =
            |finer: &f64| self.recent.iter().all(|it| refreshes_in(it.interval, *finer).is_some());
        let finer = [period / 2.0, period / 3.0].into_iter().find(fits);
        match finer.filter(|finer| self.display.claimed.is_none() && BELIEVABLE.contains(finer)) {
            Some(period) => Belief::Grid { period, since, is_retry },
            None if now > since + TRIAL => Belief::Open,
            None if is_retry => Belief::Variable,
            None => Belief::Doubtful,
        }
    }

    fn evidence_for(&self, period: f64, pace: LoopPace) -> GridEvidence {
        let LoopPace { cap_period, by_refresh } = pace;
        let drops_frames = self.count_recent(|sample| sample.replaced_another) > A_FEW;
        let holds_frames_back = self.delays_vary(period);
        let skipped_refreshes =
            self.count_recent(|sample| (sample.interval / period).round() > 1.0);
        let cap_is_slower = cap_period.is_some_and(|cap_period| cap_period > period * (1.0 + SAME));

        if drops_frames && !by_refresh {
            return GridEvidence::Proof;
        }
        if drops_frames || holds_frames_back {
            if cap_period.is_some() && self.may_be_too_slow(period, cap_period) {
                return GridEvidence::Suspect;
            }
            // With no skip, it may be a variable display that is catching up at its top rate.
            let may_be_catching_up = !drops_frames && cap_is_slower && skipped_refreshes == 0;
            return if may_be_catching_up { GridEvidence::Hint } else { GridEvidence::Proof };
        }

        if !by_refresh {
            GridEvidence::Nothing
        } else if self.is_claimed(period) && !cap_is_slower && skipped_refreshes <= A_FEW {
            GridEvidence::Claim
        } else if self.is_claimed(period) || alike(cap_period, period, SAME) {
            GridEvidence::Hint
        } else {
            GridEvidence::Nothing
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

    /// The period that the recent intervals are multiples of: the claimed one, or else the longest.
    fn fitting_period(&self) -> Option<f64> {
        if self.count < WINDOW {
            return None;
        }
        let by_claim = self.display.claimed.and_then(|claimed| self.fit(claimed));
        if by_claim.is_some_and(|period| self.is_claimed(period)) {
            // A claim that is about right is more exact than a few intervals are.
            return self.display.claimed;
        }
        // The shortest interval may itself be two or three refreshes.
        let shortest = self.recent.iter().map(|sample| sample.interval).fold(f64::MAX, f64::min);
        let period = [1.0, 2.0, 3.0].into_iter().find_map(|parts| self.fit(shortest / parts))?;
        if self.is_claimed(period) {
            self.display.claimed
        } else {
            BELIEVABLE.contains(&period).then_some(period)
        }
    }

    /// The mean period of the recent intervals, if all but one are multiples of about this one.
    fn fit(&self, rough_period: f64) -> Option<f64> {
        let mut fitting = 0;
        let mut seconds = 0.0;
        let mut refreshes = 0.0;
        for sample in &self.recent {
            if let Some(count) = refreshes_in(sample.interval, rough_period) {
                fitting += 1;
                seconds += sample.interval;
                refreshes += count;
            }
        }
        (fitting >= WINDOW - 1).then_some(seconds / refreshes)
    }

    /// Whether the display holds frames back by varying amounts, as it must to fit them to a grid.
    fn delays_vary(&self, period: f64) -> bool {
        let mut lateness = self.recent.map(|sample| sample.lateness);
        lateness.sort_unstable_by(f64::total_cmp);
        let middle_half = lateness[WINDOW * 3 / 4] - lateness[WINDOW / 4];
        middle_half > VARYING_DELAYS * period
    }

    fn is_claimed(&self, period: f64) -> bool {
        alike(self.display.claimed, period, SAME)
    }

    fn count_recent(&self, test: impl Fn(&Sample) -> bool) -> usize {
        self.recent.iter().filter(|sample| test(sample)).count()
    }
}

/// Whether `one` is known, and is within `share` of `other`.
pub fn alike(one: Option<f64>, other: f64, share: f64) -> bool {
    one.is_some_and(|one| (one / other - 1.0).abs() < share)
}

/// Whether a value has come, gone, or moved by `share` or more.
pub fn has_changed(old: Option<f64>, new: Option<f64>, share: f64) -> bool {
    match new {
        Some(new) => !alike(old, new, share),
        None => old.is_some(),
    }
}

/// `None` unless it is a whole number of periods.
fn refreshes_in(interval: f64, period: f64) -> Option<f64> {
    let refreshes = (interval / period).round().max(1.0);
    ((interval / period - refreshes).abs() < TOLERANCE).then_some(refreshes)
}

//! Scores, above all motion error and drift. Live lanes, `simulate` and `analyze` all score through this.

use super::millis;
use super::strategy::{PerStrategy, Strategies, Strategy};
use super::tally::{Tally, percentile};
use judder::MAX_STEP;
use serde::Serialize;
use std::time::Duration;

/// When a frame reached the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    /// This long after the last frame that did.
    After(Duration),
    /// Its step joins the next frame's.
    Never,
    /// Not known, or not to be scored.
    Unscored,
}

/// The field names are the JSON keys.
#[derive(Clone, Debug, Serialize)]
pub struct Score {
    pub name: Strategy,
    /// With none, the two errors are 0 and mean nothing.
    pub frames_scored: u64,
    pub error_rms_ms: f64,
    pub error_p99_ms: f64,
    pub max_drift_ms: f64,
}

/// How one lane of the firing range did. The field names are the JSON keys.
#[derive(Clone, Debug, Serialize)]
pub struct LaneResult {
    pub method: &'static str,
    /// Those whose flight is over.
    pub missiles: u64,
    pub hits: u64,
    pub rounds_expected: u64,
    pub rounds_fired: u64,
}

/// Runs every strategy over the same frames, and keeps their scores.
pub struct Contest {
    strategies: Strategies,
    cards: PerStrategy<Card>,
    /// Whether the frames not yet shown include a stall.
    stalled: bool,
}

struct Card {
    /// The steps since the last frame that was shown.
    unshown: Duration,
    errors: Tally,
    squared_errors: f64,
    drift_ms: f64,
    max_drift_ms: f64,
}

impl Contest {
    pub fn new() -> Self {
        let card = |_| Card {
            unshown: Duration::ZERO,
            errors: Tally::new(0),
            squared_errors: 0.0,
            drift_ms: 0.0,
            max_drift_ms: 0.0,
        };
        Self { strategies: Strategies::new(), cards: Strategy::ALL.map(card), stalled: false }
    }

    /// Starts another trace, whose scores are pooled with those so far.
    pub fn restart(&mut self) {
        self.strategies = Strategies::new();
        self.show(Shown::Unscored);
        self.cards.iter_mut().for_each(|card| card.drift_ms = 0.0);
    }

    /// Gives each strategy `measured`. Drift is from `real`, which differs only with a poor clock.
    pub fn step(&mut self, measured: Duration, real: Duration) -> PerStrategy<Duration> {
        let steps = self.strategies.step(measured);
        self.stalled |= real >= MAX_STEP;
        let clamped_ms = millis(real.min(MAX_STEP));
        for (card, step) in self.cards.iter_mut().zip(steps) {
            card.unshown += step;
            card.drift_ms += millis(step) - clamped_ms;
            card.max_drift_ms = card.max_drift_ms.max(card.drift_ms.abs());
        }
        steps
    }

    /// Scores the latest frame, and returns the size of each strategy's error in milliseconds.
    ///
    /// Stalls are left out. No step is right across one, and a single stall would drown the rest.
    pub fn show(&mut self, shown: Shown) -> Option<PerStrategy<f64>> {
        if shown == Shown::Never {
            return None;
        }
        let stalled = std::mem::take(&mut self.stalled);
        let steps = self.cards.each_mut().map(|card| std::mem::take(&mut card.unshown));
        let Shown::After(interval) = shown else { return None };
        if stalled || interval >= MAX_STEP {
            return None;
        }
        let errors = steps.map(|step| step.abs_diff(interval));
        for (card, error) in self.cards.iter_mut().zip(errors) {
            card.errors.add(error);
            card.squared_errors += millis(error).powi(2);
        }
        Some(errors.map(millis))
    }

    pub fn frames_scored(&self) -> u64 {
        self.cards[0].errors.count()
    }

    pub fn score(&self, name: Strategy) -> Score {
        let card = &self.cards[name as usize];
        Score {
            name,
            frames_scored: card.errors.count(),
            error_rms_ms: (card.squared_errors / card.errors.count().max(1) as f64).sqrt(),
            error_p99_ms: percentile(&card.errors.bins(), 990),
            max_drift_ms: card.max_drift_ms,
        }
    }

    pub fn scores(&self) -> PerStrategy<Score> {
        Strategy::ALL.map(|name| self.score(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unshown_step_joins_the_next_and_a_stall_counts_only_as_drift() {
        let ms = Duration::from_millis;
        let mut contest = Contest::new();
        for (measured, shown) in [
            (50, Shown::Unscored),
            (10, Shown::After(ms(13))),
            (10, Shown::Never),
            (10, Shown::After(ms(16))),
            (10, Shown::After(ms(900))),
            (900, Shown::After(ms(10))),
        ] {
            contest.step(ms(measured), ms(measured));
            contest.show(shown);
        }
        let raw = contest.score(Strategy::Raw);
        assert_eq!(contest.frames_scored(), 2);
        assert_eq!(
            (raw.error_rms_ms, raw.error_p99_ms, raw.max_drift_ms),
            (12.5f64.sqrt(), 4.0, 650.0)
        );
        assert_eq!(contest.score(Strategy::Clamped).max_drift_ms, 0.0);
    }
}

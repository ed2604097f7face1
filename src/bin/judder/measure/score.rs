//! Every strategy's motion error and drift. Live runs, `simulate` and `analyze` all score here.

use super::motion::MotionErrors;
use super::tally::{Tally, percentile};
use crate::timing::{FrameRecord, PerStrategy, Shown, Strategy};
use crate::units::millis;
use judder::MAX_STEP;
use serde::Serialize;

/// The field names are the JSON keys.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    pub name: Strategy,
    /// With none, the two errors are 0 and mean nothing.
    pub frames_scored: u64,
    pub error_rms_ms: f64,
    pub error_p99_ms: f64,
    pub max_drift_ms: f64,
}

/// How one lane of the firing range did. The field names are the JSON keys.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RangeResult {
    pub method: &'static str,
    #[serde(skip)]
    pub name: &'static str,
    /// Those whose flight is over.
    pub missiles: u64,
    pub hits: u64,
    pub rounds_expected: u64,
    pub rounds_fired: u64,
}

pub struct Scoreboard {
    motion: MotionErrors,
    cards: PerStrategy<Card>,
    /// Whether `locked` made every frame.
    all_locked: bool,
}

struct Card {
    errors: Tally,
    squared_errors: f64,
    drift_ms: f64,
    max_drift_ms: f64,
}

impl Scoreboard {
    pub fn new() -> Self {
        let card = |_| Card {
            errors: Tally::new(0),
            squared_errors: 0.0,
            drift_ms: 0.0,
            max_drift_ms: 0.0,
        };
        Self { motion: MotionErrors::new(), cards: Strategy::ALL.map(card), all_locked: true }
    }

    /// Starts another trace, whose scores are pooled with those so far.
    pub fn restart(&mut self) {
        self.motion.restart();
        self.cards.iter_mut().for_each(|card| card.drift_ms = 0.0);
    }

    /// Returns whether a motion error was scored.
    pub fn add(&mut self, frame: &FrameRecord) -> bool {
        if frame.shown != Shown::Unknown && !self.motion.by_display {
            // Errors by the CPU's clock are not to be mixed with these.
            for card in &mut self.cards {
                (card.errors, card.squared_errors) = (Tally::new(0), 0.0);
            }
        }
        self.all_locked &= frame.strategy == Strategy::Locked;
        let (steps, errors) = self.motion.add(frame);
        let clamped_ms = millis(frame.time.raw.min(MAX_STEP));
        for (card, step) in self.cards.iter_mut().zip(steps) {
            card.drift_ms += millis(step) - clamped_ms;
            card.max_drift_ms = card.max_drift_ms.max(card.drift_ms.abs());
        }
        let Some(errors) = errors else { return false };
        let scored = if self.all_locked { Strategy::ALL.len() } else { Strategy::FILTERS.len() };
        for (card, error) in self.cards[..scored].iter_mut().zip(errors) {
            card.errors.add(error);
            card.squared_errors += millis(error).powi(2);
        }
        true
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

    /// Of those `strategies` that can fairly be scored.
    pub fn scores(&self, strategies: &[Strategy]) -> Vec<Score> {
        let fair = strategies.iter().filter(|&&name| name != Strategy::Locked || self.all_locked);
        fair.map(|&name| self.score(name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn an_unshown_step_joins_the_next_and_a_stall_counts_only_as_drift() {
        let ms = Duration::from_millis;
        let mut board = Scoreboard::new();
        for (measured, shown) in [
            (50, Shown::Yes { interval: None, latency: None }),
            (10, Shown::after(ms(13))),
            (10, Shown::No),
            (10, Shown::after(ms(16))),
            (10, Shown::after(ms(900))),
            (900, Shown::after(ms(10))),
        ] {
            board.add(&FrameRecord::plain(ms(measured), shown));
        }
        let raw = board.score(Strategy::Raw);
        assert_eq!(board.frames_scored(), 2);
        assert_eq!(
            (raw.error_rms_ms, raw.error_p99_ms, raw.max_drift_ms),
            (12.5f64.sqrt(), 4.0, 650.0)
        );
        assert_eq!(board.score(Strategy::Clamped).max_drift_ms, 0.0);
    }
}

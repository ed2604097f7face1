//! Keeps account of the time that the steps owe the clock, so that none is lost or invented.

use crate::MAX_STEP;
use std::time::Duration;

/// In nanoseconds: just inside the promised 25 ms, which is room for one missed refresh at 60 Hz
/// and some noise, and too little to notice between picture and sound.
const BOUND: i64 = 24_900_000;
/// Debt counts once it has lasted this many frames. A late wake-up, or a queue that refills,
/// cancels itself sooner.
const LASTING: usize = 4;
/// In nanoseconds. However quiet the clock, a debt this small is not worth a change of speed.
const TRIFLE: i64 = 3_000_000;
/// A debt is repaid over about this many frames: a missed refresh speeds motion up by 5%.
const INSTALMENTS: i64 = 16;
/// No instalment is more than this part of the step, however short frames are.
const GENTLE: i64 = 10;

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The debt after each of the last few frames, newest first, less what has been repaid since.
    debts: [i64; LASTING],
}

impl Ledger {
    /// The step nearest to `wanted` seconds that keeps the books in order. A debt within `noise`
    /// seconds is left alone: chasing it would pass the clock's noise on to the step.
    pub fn settle(&mut self, measured: Duration, wanted: f64, noise: f64) -> Duration {
        // Both are well under a second, so they fit. Adding a half rounds to the nearest.
        let (measured, wanted) = (measured.as_nanos() as i64, (wanted * 1e9 + 0.5) as i64);
        let debt = self.debts[0] + measured - wanted;
        self.debts.copy_within(..LASTING - 1, 1);
        self.debts[0] = debt;

        // Whatever the noise, some room is kept below the bound.
        let trifle = ((noise * 1e9) as i64).clamp(TRIFLE, BOUND * 3 / 4);
        let instalment =
            (self.lasting_debt(trifle) / INSTALMENTS).clamp(-wanted / GENTLE, wanted / GENTLE);
        let payment = instalment.clamp(debt - BOUND, debt + BOUND);
        // This cannot break the bound: it moves the step towards `measured`, which adds no debt.
        let step = (wanted + payment).clamp(0, MAX_STEP.as_nanos() as i64);
        self.debts = self.debts.map(|debt| debt - (step - wanted));
        Duration::from_nanos(step as u64)
    }

    /// The part beyond a trifle that all the last few frames have owed, or been owed.
    fn lasting_debt(&self, trifle: i64) -> i64 {
        let least = self.debts.into_iter().fold(i64::MAX, i64::min);
        let most = self.debts.into_iter().fold(i64::MIN, i64::max);
        (least - trifle).max(0) + (most + trifle).min(0)
    }
}

//! Decides what to do with a frame that is far from the forecast.
//!
//! If it is a blip, holding to the forecast avoids a second jolt. If the rate has changed, holding
//! causes one. No single frame tells which, so we bet only with winnings: we hold if the forecast
//! has lately saved more error, against simply following the clock, than this bet could lose.
//! That is why `Steady` is hardly ever worse than the clamped time.

/// Winnings fade over about 256 frames, or four seconds: blips rarer than that are followed.
const WINNINGS_KEPT: f64 = 1.0 - 1.0 / 256.0;
/// A bet may risk this share of them, so that one lucky blip is not enough to bet on the next.
const BET: f64 = 0.55;
/// In seconds. The ledger could not carry a longer blip, so there is nothing to win by holding.
const LONGEST_BLIP: f64 = 0.025;
/// This many surprises in a row, all one way, are a new rate. A swap queue that refills after a
/// slow frame gives up to three short ones.
const NEW_RATE: i32 = 4;

pub enum Reaction {
    /// Step by the forecast.
    Hold,
    /// Step by the measured time, this once.
    Follow,
    /// The forecast is of a rate that is gone.
    Restart,
}

#[derive(Clone, Debug, Default)]
pub struct Surprises {
    previous: Option<f64>,
    /// In squared seconds.
    winnings: f64,
    /// Surprises in a row: positive if they were long frames, negative if short.
    run: i32,
    /// Whether this run of surprises is being ridden out.
    holding: bool,
}

impl Surprises {
    pub fn react(&mut self, frame: f64, expected: f64, tolerance: f64) -> Reaction {
        let error = frame - expected;
        // What holding would lose if the next frame were like this one.
        let stake = loss(error);
        let affordable = stake < BET * self.winnings;
        let followers_loss = loss(frame - self.previous.replace(frame).unwrap_or(expected));
        self.winnings = self.winnings * WINNINGS_KEPT + followers_loss - stake;

        let tolerance = tolerance.min(LONGEST_BLIP);
        self.run = match error {
            _ if error > tolerance => self.run.max(0) + 1,
            _ if error < -tolerance => self.run.min(0) - 1,
            _ => 0,
        };
        // A run gets one decision: holding and following by turns is worse than either.
        self.holding = if self.run.abs() == 1 { affordable } else { self.holding };
        self.holding &= error.abs() < LONGEST_BLIP;
        match self.run.abs() {
            NEW_RATE.. => {
                self.run = 0;
                Reaction::Restart
            }
            1.. if !self.holding => Reaction::Follow,
            _ => Reaction::Hold,
        }
    }
}

fn loss(error: f64) -> f64 {
    error.abs().min(LONGEST_BLIP).powi(2)
}

//! A step that is both smooth and true. `docs/steady.md` explains it with a picture.
//!
//! The step that looks right is the time until this frame is *shown*, and that lies in the future.
//! The measured time is only the last frame's, plus the noise of waking up. So each frame:
//!
//! 1. [`forecast`] predicts the next frame time, from a [`grid`] fitted through the timestamps or
//!    from whichever of a few averages has lately been best.
//! 2. [`surprise`] decides whether a frame far from the forecast is a blip to ride out or a change
//!    to follow.
//! 3. [`ledger`] keeps the difference from real time, repays it gently, and bounds it.
//!
//! Inside, times are seconds as `f64`. The ledger alone counts in whole nanoseconds.

mod forecast;
mod grid;
mod ledger;
mod surprise;

use crate::MAX_STEP;
use forecast::Forecast;
use ledger::Ledger;
use std::time::Duration;
use surprise::{Reaction, Surprises};

/// Turns measured frame times into steps as smooth as the display, without losing time.
///
/// It needs no refresh rate and no vsync flag. For any input, each step is at most [`MAX_STEP`], and
/// the steps add up to within 25 ms of the measured times, each clamped to [`MAX_STEP`]. A step
/// takes constant time and never allocates. `docs/steady.md` in the crate says how it works.
///
/// ```
/// use std::time::Duration;
///
/// let mut steady = judder::Steady::new();
/// let mut step = Duration::ZERO;
/// // A 100 Hz display, and a loop that wakes a millisecond late every other frame.
/// for measured in [11, 9].repeat(200) {
///     step = steady.step(Duration::from_millis(measured));
/// }
/// assert!(step.abs_diff(Duration::from_millis(10)) < Duration::from_micros(1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Steady {
    /// `None` until there is a frame to go by.
    forecast: Option<Forecast>,
    surprises: Surprises,
    ledger: Ledger,
}

impl Steady {
    /// A filter that knows nothing yet: its first step is the measured time.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a frame's measured time, unclamped, and returns the step to give the game.
    pub fn step(&mut self, measured: Duration) -> Duration {
        let seconds = measured.as_secs_f64();
        if measured >= MAX_STEP {
            // A stall says nothing of the frames to come, and the clamp has settled its account.
            if let Some(forecast) = &mut self.forecast {
                forecast.skip(seconds);
            }
            return MAX_STEP;
        }
        let wanted = self.predict(seconds);
        self.ledger.settle(
            measured,
            wanted,
            self.forecast.as_ref().map_or(0.0, Forecast::tolerance),
        )
    }

    fn predict(&mut self, measured: f64) -> f64 {
        let Some(forecast) = &mut self.forecast else { return self.start_from(measured) };
        let reaction = self.surprises.react(measured, forecast.expected(), forecast.tolerance());
        forecast.learn(measured);
        match reaction {
            Reaction::Hold => forecast.expected(),
            Reaction::Follow => measured,
            Reaction::Restart => self.start_from(measured),
        }
    }

    fn start_from(&mut self, measured: f64) -> f64 {
        // A frame that took no time, as on a coarse clock, gives no scale to judge errors by.
        if measured > 0.0 {
            self.forecast = Some(Forecast::new(measured));
        }
        measured
    }
}

//! The classic delta-time filter.

use crate::MAX_STEP;
use std::time::Duration;

/// The weight of the newest frame. The average spans about a dozen frames.
const ALPHA: f64 = 0.08;

/// Clamps each frame time to [`MAX_STEP`], then takes an exponential moving average (α = 0.08).
///
/// It is smooth but does not conserve time: when the frame time changes, it loses or invents 11.5
/// times the change, for good. [`Steady`](crate::Steady) does not.
///
/// ```
/// use std::time::Duration;
///
/// let mut average = judder::MovingAverage::new();
/// assert_eq!(average.step(Duration::from_millis(10)), Duration::from_millis(10));
/// assert_eq!(average.step(Duration::from_millis(20)), Duration::from_micros(10_800));
/// ```
#[derive(Clone, Debug, Default)]
pub struct MovingAverage {
    seconds: f64,
}

impl MovingAverage {
    /// An average that starts at the first frame time above zero.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a frame's measured time and returns the step to give the game.
    pub fn step(&mut self, measured: Duration) -> Duration {
        let clamped = measured.min(MAX_STEP).as_secs_f64();
        if self.seconds == 0.0 {
            self.seconds = clamped;
        } else {
            self.seconds += ALPHA * (clamped - self.seconds);
        }
        Duration::from_secs_f64(self.seconds)
    }
}

//! The classic delta-time filter.

use crate::MAX_STEP;
use std::time::Duration;

/// The weight of the newest frame, which makes an average of about a dozen.
const USUAL_ALPHA: f64 = 0.08;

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
#[derive(Clone, Debug)]
pub struct MovingAverage {
    alpha: f64,
    seconds: f64,
}

impl MovingAverage {
    /// An average of about a dozen frames, which starts at the first frame time above zero.
    #[must_use]
    pub fn new() -> Self {
        Self { alpha: USUAL_ALPHA, seconds: 0.0 }
    }

    /// An average that gives the newest frame the weight `alpha`: a small one is smoother, and a
    /// large one follows a change sooner. `None` unless it is above 0 and at most 1.
    #[must_use]
    pub fn with_alpha(alpha: f64) -> Option<Self> {
        (alpha > 0.0 && alpha <= 1.0).then_some(Self { alpha, seconds: 0.0 })
    }

    /// Takes a frame's measured time and returns the step to give the game.
    pub fn step(&mut self, measured: Duration) -> Duration {
        let clamped = measured.min(MAX_STEP).as_secs_f64();
        if self.seconds == 0.0 {
            self.seconds = clamped;
        } else {
            self.seconds += self.alpha * (clamped - self.seconds);
        }
        Duration::from_secs_f64(self.seconds)
    }
}

impl Default for MovingAverage {
    fn default() -> Self {
        Self::new()
    }
}

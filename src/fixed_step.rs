//! Physics at a constant rate, whatever the frame rate.

use std::time::Duration;

/// An accumulator that turns frame times into whole steps of one length.
///
/// No time goes missing: all that was passed in equals the steps taken, plus
/// [`remainder`](Self::remainder), plus [`dropped`](Self::dropped).
///
/// ```
/// use std::time::Duration;
///
/// let mut physics = judder::FixedStep::new(Duration::from_millis(10), 8).unwrap();
/// let mut previous = 0.0;
/// let mut position = 0.0;
/// for _ in 0..physics.advance(Duration::from_millis(25)) {
///     previous = position;
///     position += 100.0 * physics.step_length().as_secs_f64();
/// }
/// let drawn = previous + (position - previous) * physics.blend();
/// assert_eq!(drawn, 1.5);
/// ```
#[derive(Clone, Debug)]
pub struct FixedStep {
    step: Duration,
    max_steps: u32,
    remainder: Duration,
    dropped: Duration,
}

impl FixedStep {
    /// Steps of length `step`, at most `max_steps` a frame. `None` if either is zero.
    ///
    /// The bound prevents the spiral of death, in which steps cost more time than they simulate
    /// and so each frame owes more of them than the last.
    #[must_use]
    pub const fn new(step: Duration, max_steps: u32) -> Option<Self> {
        if step.is_zero() || max_steps == 0 {
            return None;
        }
        Some(Self { step, max_steps, remainder: Duration::ZERO, dropped: Duration::ZERO })
    }

    /// Adds a frame's time and returns the number of steps to run now.
    #[must_use = "run this many steps"]
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let owed = self.remainder.saturating_add(elapsed);
        let due = owed.as_nanos() / self.step.as_nanos();
        let steps = due.min(u128::from(self.max_steps)) as u32;
        let left = owed.as_nanos() % self.step.as_nanos();
        self.remainder =
            Duration::new((left / 1_000_000_000) as u64, (left % 1_000_000_000) as u32);
        self.dropped = self.dropped.saturating_add(owed - self.step * steps - self.remainder);
        steps
    }

    /// The length of one step.
    #[must_use]
    pub fn step_length(&self) -> Duration {
        self.step
    }

    /// Where to draw between the state before the last step (0) and the state after it (1).
    #[must_use]
    pub fn blend(&self) -> f64 {
        self.remainder.div_duration_f64(self.step)
    }

    /// Time that waits for the next frame: always less than a step.
    #[must_use]
    pub fn remainder(&self) -> Duration {
        self.remainder
    }

    /// All the time given up so far because a frame owed more than `max_steps`.
    #[must_use]
    pub fn dropped(&self) -> Duration {
        self.dropped
    }
}

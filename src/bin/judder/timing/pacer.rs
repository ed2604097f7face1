//! Waits for each frame's turn.

use super::record::Pacing;
use crate::platform::clock;
use judder::{Limiter, Sleeper};
use std::time::Duration;

/// Long waits are cut into naps, so that input and signals are still answered.
const LONGEST_NAP: Duration = Duration::from_millis(50);
/// A deadline this near is reached by spinning.
const NEAR: Duration = Duration::from_millis(1);

pub struct Pacer {
    limiter: Option<Limiter>,
    sleeper: Sleeper,
    /// When a replay's next frame is due.
    pub not_before: Duration,
    /// Whether there was any wait for the latest frame.
    pub waited: bool,
}

impl Pacer {
    pub fn new() -> Self {
        Self { limiter: None, sleeper: Sleeper::new(), not_before: Duration::ZERO, waited: false }
    }

    pub fn set_pacing(&mut self, pacing: Pacing) {
        self.limiter = pacing.cap.and_then(Limiter::new);
    }

    /// Sleeps until the next frame is nearly due, or for one nap of a long wait.
    pub fn sleep(&mut self) {
        let left = self.deadline().saturating_sub(clock::now());
        self.waited = !left.is_zero();
        if left > LONGEST_NAP {
            std::thread::sleep(LONGEST_NAP / 2);
        } else {
            self.sleeper.sleep_until_near(self.deadline(), clock::now);
        }
    }

    pub fn is_nearly_due(&self) -> bool {
        self.deadline() <= clock::now() + NEAR
    }

    pub fn spin(&mut self) {
        self.sleeper.wait_until(self.deadline(), clock::now);
    }

    pub fn start_frame(&mut self, now: Duration) {
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
    }

    fn deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline).max(self.not_before)
    }
}

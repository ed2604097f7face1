//! Waits for each frame's turn.

use crate::demo::platform::clock;
use crate::frames::Pacing;
use judder::Sleeper;
use judder::for_the_program::{FeedbackPacer, Timing};
use std::time::Duration;

/// Long waits are cut into naps, so that input and signals are still answered.
const LONGEST_NAP: Duration = Duration::from_millis(50);
/// A deadline this near is reached by spinning.
const NEAR: Duration = Duration::from_millis(1);

pub struct Waiter {
    /// Decides when each frame is due.
    pub pacer: FeedbackPacer,
    sleeper: Sleeper,
    /// When a replay's next frame is due.
    pub not_before: Duration,
    /// Whether there was any wait for the latest frame.
    pub waited: bool,
}

impl Waiter {
    pub fn new() -> Self {
        Self {
            pacer: FeedbackPacer::default(),
            sleeper: Sleeper::with_sleep(clock::sleep),
            not_before: Duration::ZERO,
            waited: false,
        }
    }

    pub fn set_pacing(&mut self, pacing: Pacing, monitor_hz: Option<f64>) {
        if pacing.to_display {
            self.pacer.set(Timing::ToDisplay, None, monitor_hz);
        } else {
            self.pacer.set(Timing::Planned { vsync: pacing.vsync }, pacing.cap, monitor_hz);
        }
    }

    /// Sleeps until the next frame is nearly due, or for one nap of a long wait.
    pub fn sleep(&mut self) {
        let left = self.deadline().saturating_sub(clock::now());
        self.waited = !left.is_zero();
        if left > LONGEST_NAP {
            clock::sleep(LONGEST_NAP / 2);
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

    /// Takes a frame that is finished, and keeps it back so that it cannot reach the screen before its time.
    pub fn hold_swap(&mut self) {
        let swap_at = self.pacer.drawn(clock::now());
        self.sleeper.wait_until(swap_at, clock::now);
    }

    fn deadline(&self) -> Duration {
        self.pacer.deadline().max(self.not_before)
    }
}

//! A gun whose trigger is always held.

use std::collections::VecDeque;
use std::time::Duration;

/// Also the lowest frame rate at which polling the trigger keeps up.
pub const ROUNDS_PER_SECOND: u32 = 20;
const PERIOD: Duration = Duration::from_millis(1000 / ROUNDS_PER_SECOND as u64);
/// Enough for all that can be in the air.
const REMEMBERED: usize = 32;

pub struct Gun {
    pub fired: u64,
    /// When the latest rounds left the barrel, oldest first.
    pub rounds: VecDeque<Duration>,
    next_due: Duration,
}

pub fn rounds_due(trigger_held: Duration) -> u64 {
    (trigger_held.as_nanos() / PERIOD.as_nanos()) as u64
}

impl Gun {
    pub fn new() -> Self {
        Self { fired: 0, rounds: VecDeque::with_capacity(REMEMBERED), next_due: PERIOD }
    }

    /// Fires one round at most, now.
    pub fn poll(&mut self, now: Duration) {
        if now >= self.next_due {
            self.fire(now);
            // Rounds that slow frames missed are lost, not fired in a burst later.
            self.next_due = self.next_due.max(now);
        }
    }

    /// Fires every round that has come due, each at its own time.
    pub fn fire_all_due(&mut self, now: Duration) {
        while now >= self.next_due {
            self.fire(self.next_due);
        }
    }

    fn fire(&mut self, at: Duration) {
        if self.rounds.len() == REMEMBERED {
            self.rounds.pop_front();
        }
        self.rounds.push_back(at);
        self.fired += 1;
        self.next_due += PERIOD;
    }
}

//! Times each frame twice: by SDL's counter, which judges, and by the clock that drives the motion.

use super::record::FrameTime;
use super::replay::Replay;
use crate::platform::clock::ChosenClock;
use judder::FrameTimer;
use std::time::Duration;

#[derive(Default)]
pub struct Timer {
    clock: ChosenClock,
    /// Stands in for the counter.
    pub replay: Option<Replay>,
    by_counter: FrameTimer,
    by_clock: FrameTimer,
}

impl Timer {
    pub fn new(clock: ChosenClock, replay: Option<Replay>) -> Self {
        Self { clock, replay, ..Self::default() }
    }

    /// The time since the last frame. The first has none.
    pub fn tick(&mut self, now: Duration) -> Option<FrameTime> {
        let reading = match &mut self.replay {
            Some(replay) => replay.next_reading(now)?,
            None => now,
        };
        let raw = self.by_counter.tick(reading);
        let measured = self.by_clock.tick(self.clock.read(reading));
        Some(FrameTime { raw: raw?, measured: measured?, ..FrameTime::default() })
    }

    /// Leaves the time since the last frame out: it was a pause, not a frame.
    pub fn skip_pause(&mut self) {
        // A replay's times come from its log, so the pause is in none of them anyway.
        if self.replay.is_none() {
            (self.by_counter, self.by_clock) = (FrameTimer::new(), FrameTimer::new());
        }
    }
}

//! Times each frame twice: by SDL's counter, which judges, and by the clock that drives the motion.

use super::record::FrameTime;
use super::replay::Replay;
use crate::platform::clock::ChosenClock;
use judder::{FrameTimer, MAX_STEP};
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

    /// Windows keeps the loop in the event pump for as long as the window is dragged or resized.
    pub fn note_event_pump(&mut self, lasted: Duration) {
        if lasted >= MAX_STEP {
            self.skip_pause();
        }
    }

    /// Leaves the time since the last frame out: it was a pause, not a frame.
    pub fn skip_pause(&mut self) {
        // A replay's times come from its log, so the pause is in none of them anyway.
        if self.replay.is_none() {
            (self.by_counter, self.by_clock) = (FrameTimer::new(), FrameTimer::new());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blocked_event_pump_is_a_pause_and_any_other_wait_is_a_frame() {
        let (mut timer, ms) = (Timer::default(), Duration::from_millis);
        let frames = [(0, 0), (1, 16), (3000, 3020), (1, 3036), (1, 5036)].map(|(pump, now)| {
            timer.note_event_pump(ms(pump));
            timer.tick(ms(now)).map(|time| time.raw.as_millis())
        });
        assert_eq!(frames, [None, Some(16), None, Some(16), Some(2000)]);
    }
}

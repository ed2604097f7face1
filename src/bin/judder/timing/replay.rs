//! A recorded trace in place of a clock.

use std::time::Duration;

pub struct Replay {
    frames: std::vec::IntoIter<Duration>,
    /// The next frame's clock reading, from zero at the first.
    next: Option<Duration>,
    /// Whether frames wait for their recorded time, and the real time of the first.
    paced: bool,
    origin: Option<Duration>,
}

impl Replay {
    pub fn new(frames: Vec<Duration>, paced: bool) -> Self {
        Self { frames: frames.into_iter(), next: Some(Duration::ZERO), paced, origin: None }
    }

    pub fn is_over(&self) -> bool {
        self.next.is_none()
    }

    /// The real time at which the next frame is due.
    pub fn deadline(&self) -> Duration {
        let due = self.origin.zip(self.next).filter(|_| self.paced);
        due.map_or(Duration::ZERO, |(origin, next)| origin + next)
    }

    /// The clock reading of the frame that starts at the real time `now`.
    pub fn next_reading(&mut self, now: Duration) -> Option<Duration> {
        self.origin.get_or_insert(now);
        let reading = self.next?;
        self.next = self.frames.next().map(|frame| reading + frame);
        Some(reading)
    }

    /// Whether the frame after this one is due already. This one is then played but not drawn,
    /// which keeps the recorded pace on a screen slower than the trace.
    pub fn is_behind(&self, now: Duration) -> bool {
        self.paced && !self.is_over() && self.deadline() <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paced_replay_catches_up_and_an_unpaced_one_plays_a_frame_at_a_time() {
        let ms = Duration::from_millis;
        let play = |paced| {
            let mut replay = Replay::new(vec![ms(10); 4], paced);
            let counts = [500, 535, 540].map(|now| {
                let mut played = 1;
                while replay.next_reading(ms(now)).is_some() && replay.is_behind(ms(now)) {
                    played += 1;
                }
                played
            });
            (counts, replay.is_over())
        };
        assert_eq!(play(true), ([1, 3, 1], true));
        assert_eq!(play(false), ([1, 1, 1], false));
    }
}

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

    /// The clock readings of the frames to play at the real time `now`.
    ///
    /// A screen slower than the trace gets several, and shows only the last. That keeps the recorded
    /// pace, and the strategies still see every frame.
    pub fn readings(&mut self, now: Duration) -> impl Iterator<Item = Duration> {
        self.origin.get_or_insert(now);
        let mut first = true;
        std::iter::from_fn(move || {
            let due = std::mem::take(&mut first) || self.paced && self.deadline() <= now;
            let reading = self.next.filter(|_| due)?;
            self.next = self.frames.next().map(|frame| reading + frame);
            Some(reading)
        })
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
            let counts = [500, 535, 540].map(|now| replay.readings(ms(now)).count());
            (counts, replay.is_over())
        };
        assert_eq!(play(true), ([1, 3, 1], true));
        assert_eq!(play(false), ([1, 1, 1], false));
    }
}

//! Waits for a deadline precisely without burning a core: sleeps most of the way, spins the rest.

use super::{clock, stop};
use std::time::Duration;

/// Long waits are cut into naps, so that input and signals are still answered.
const LONGEST_NAP: Duration = Duration::from_millis(50);
const LEAST_MARGIN: Duration = Duration::from_micros(50);
/// Bounds the spinning at 3% of a core at 30 FPS, however badly the system wakes us.
const GREATEST_MARGIN: Duration = Duration::from_millis(1);
const REMEMBERED: usize = 64;

pub struct Sleeper {
    /// How long after the alarm each recent frame was ready to start.
    delays: [Duration; REMEMBERED],
    alarm: Option<Duration>,
}

impl Sleeper {
    pub fn new() -> Self {
        Self { delays: [GREATEST_MARGIN / 2; REMEMBERED], alarm: None }
    }

    /// Sleeps towards `deadline`. True once it is near enough to spin the rest.
    pub fn nap(&mut self, deadline: Duration) -> bool {
        let alarm = deadline.saturating_sub(self.margin());
        let left = alarm.saturating_sub(clock::now());
        self.alarm = (!left.is_zero()).then_some(alarm);
        std::thread::sleep(left.min(LONGEST_NAP));
        left <= LONGEST_NAP
    }

    /// Spins out the rest, and says whether there was any wait at all. Work done since the nap,
    /// such as taking input, widens later margins.
    pub fn spin_until(&mut self, deadline: Duration) -> bool {
        let (alarm, ready) = (self.alarm.take(), clock::now());
        if let Some(alarm) = alarm {
            self.learn(ready.saturating_sub(alarm));
        }
        while clock::now() < deadline {
            std::hint::spin_loop();
        }
        alarm.is_some() || ready < deadline
    }

    fn learn(&mut self, delay: Duration) {
        self.delays.rotate_right(1);
        self.delays[0] = delay;
    }

    /// Half as much again as the second longest delay: one freak should not cost 64 frames of spin.
    fn margin(&self) -> Duration {
        let mut delays = self.delays;
        let (_, long, _) = delays.select_nth_unstable(REMEMBERED - 2);
        (*long * 3 / 2 + LEAST_MARGIN).min(GREATEST_MARGIN)
    }
}

/// Keeps a core busy, as a game's own work would.
pub fn work_for(time: Duration) {
    let end = clock::now() + time;
    while clock::now() < end && !stop::signalled() {
        std::hint::spin_loop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_follows_the_usual_delay_ignores_a_freak_and_is_bounded() {
        let mut sleeper = Sleeper::new();
        (0..REMEMBERED).for_each(|_| sleeper.learn(Duration::from_micros(100)));
        sleeper.learn(Duration::from_secs(5));
        assert_eq!(sleeper.margin(), Duration::from_micros(200));
        sleeper.learn(Duration::from_secs(5));
        assert_eq!(sleeper.margin(), GREATEST_MARGIN);
    }
}

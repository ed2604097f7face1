//! Precise waiting: a sleep, and then a short spin.

use crate::recent::RecentTimes;
use std::time::Duration;

/// Even a system that has always woken us on time gets this much room.
const LEAST_MARGIN: Duration = Duration::from_micros(50);
/// Bounds the spinning at 3% of a core at 30 FPS, however badly the system wakes us.
const GREATEST_MARGIN: Duration = Duration::from_millis(1);

/// Waits for a deadline precisely without burning a core: sleeps most of the way and spins the rest.
///
/// It learns how late the system wakes it, and spins for at most a millisecond. `clock` is
/// whichever monotonic clock the deadline is on.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let start = Instant::now();
/// let deadline = Duration::from_millis(5);
/// let now = judder::Sleeper::new().wait_until(deadline, || start.elapsed());
/// assert!(now >= deadline);
/// ```
#[derive(Clone, Debug)]
pub struct Sleeper {
    /// How late each recent sleep ended, with any work that the caller did before `wait_until`.
    delays: RecentTimes,
    /// When the latest sleep was meant to end, until its delay has been noted.
    alarm: Option<Duration>,
    /// Whether the last wait was all spinning, because the margin was longer than the wait.
    only_spun: bool,
    sleep: fn(Duration),
}

impl Sleeper {
    /// A sleeper that starts with a wide margin.
    #[must_use]
    pub fn new() -> Self {
        Self::with_sleep(std::thread::sleep)
    }

    /// A sleeper that calls `sleep` in place of [`std::thread::sleep`], such as your engine's own
    /// function, or one that moves a test's clock on.
    #[must_use]
    pub fn with_sleep(sleep: fn(Duration)) -> Self {
        Self {
            delays: RecentTimes::filled_with(GREATEST_MARGIN / 2),
            alarm: None,
            only_spun: false,
            sleep,
        }
    }

    /// Returns the first reading of `clock` at or after `deadline`.
    pub fn wait_until(&mut self, deadline: Duration, clock: impl Fn() -> Duration) -> Duration {
        self.sleep_until_near(deadline, &clock);
        self.learn_from_wait(deadline, clock());
        loop {
            let now = clock();
            if now >= deadline {
                return now;
            }
            std::hint::spin_loop();
        }
    }

    /// Does only the sleeping, for a loop that takes its input at the last moment and then calls
    /// [`wait_until`](Self::wait_until). Later sleeps end early enough to leave time for that.
    pub fn sleep_until_near(&mut self, deadline: Duration, clock: impl Fn() -> Duration) {
        self.sleep_with(deadline, clock, self.sleep);
    }

    fn sleep_with(
        &mut self,
        deadline: Duration,
        clock: impl Fn() -> Duration,
        sleep: impl Fn(Duration),
    ) {
        while deadline > clock() {
            let alarm = deadline.saturating_sub(self.margin());
            let left = alarm.saturating_sub(clock());
            if left.is_zero() {
                return;
            }
            self.alarm = Some(alarm);
            // macOS may wake a sleep a quarter late, so a long one is taken in parts.
            let is_long = left > 2 * GREATEST_MARGIN;
            sleep(if is_long { left - left / 4 } else { left });
        }
    }

    fn learn_from_wait(&mut self, deadline: Duration, now: Duration) {
        if let Some(alarm) = self.alarm.take() {
            self.delays.add(now.saturating_sub(alarm));
            self.only_spun = false;
        } else if now < deadline {
            // Only a sleep measures the delay. So if no wait sleeps any more, old delays must fade,
            // or a few late wake-ups would keep it spinning for good.
            if self.only_spun {
                self.delays.add(Duration::ZERO);
            }
            self.only_spun = true;
        }
    }

    /// How long before a deadline the sleeping ends: half as long again as recent delays.
    fn margin(&self) -> Duration {
        let delay = self.delays.peak().min(GREATEST_MARGIN);
        (delay * 3 / 2 + LEAST_MARGIN).min(GREATEST_MARGIN)
    }
}

impl Default for Sleeper {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_that_oversleeps_by_a_quarter_still_wakes_it_in_time() {
        for deadline in [3, 16, 33, 1000].map(Duration::from_millis) {
            let now = std::cell::Cell::new(Duration::ZERO);
            let oversleep = |time: Duration| now.set(now.get() + time * 5 / 4);
            Sleeper::new().sleep_with(deadline, || now.get(), oversleep);
            assert!((deadline - GREATEST_MARGIN..deadline).contains(&now.get()), "{now:?}");
        }
    }

    #[test]
    fn at_a_cap_of_1000_it_sleeps_again_after_some_late_wake_ups() {
        let mut sleeper = Sleeper::new();
        let now = std::cell::Cell::new(Duration::ZERO);
        let mut sleeps = 0;
        for frame in 0..1000 {
            let late = Duration::from_micros(if (200..205).contains(&frame) { 3000 } else { 60 });
            let deadline = now.get() + Duration::from_micros(700);
            sleeper.sleep_with(deadline, || now.get(), |time| now.set(now.get() + time + late));
            sleeps += u32::from(frame >= 300 && sleeper.alarm.is_some());
            sleeper.learn_from_wait(deadline, now.get());
            now.set(now.get().max(deadline));
        }
        assert_eq!(sleeps, 700);
    }

    #[test]
    fn the_furthest_deadline_is_slept_for_without_a_panic() {
        let now = std::cell::Cell::new(Duration::ZERO);
        Sleeper::new().sleep_with(Duration::MAX, || now.get(), |time| now.set(now.get() + time));
        assert!(now.get() >= Duration::MAX - GREATEST_MARGIN);
    }

    #[test]
    fn the_margin_follows_the_usual_delay_ignores_an_outlier_and_is_bounded() {
        let mut sleeper = Sleeper::new();
        (0..64).for_each(|_| sleeper.delays.add(Duration::from_micros(100)));
        sleeper.delays.add(Duration::from_secs(5));
        assert_eq!(sleeper.margin(), Duration::from_micros(200));
        sleeper.delays.add(Duration::from_secs(5));
        assert_eq!(sleeper.margin(), GREATEST_MARGIN);
    }
}

//! When a frame starts. `refresh` is the time from one refresh to the next.

use super::frame_plan::PlanKind;
use super::{FEW_REFRESHES, Mode, SAME_RATE, ScreenPacer};
use std::time::Duration;

/// In a test, so many frames in every `TEST_EVERY` start early. It takes three times off a grid to refute it.
const TEST_FRAMES: u64 = 3;
const TEST_EVERY: u64 = 64;
/// They are early by this share of a period, which is enough for a display of twice the rate.
const TEST_EARLY_BY: f64 = 0.55;

impl ScreenPacer {
    /// False where frames start by the cap's own schedule, or at once.
    pub(super) fn refreshes_set_the_pace(&self, refresh: f64) -> bool {
        let cap_divides_rate = self.refreshes_a_frame(refresh).is_some();
        // A loop that does not say when its frames are drawn gives no lead to start by.
        let knows_its_work = self.last_work.is_some();
        if cap_divides_rate {
            self.low_latency || knows_its_work
        } else {
            self.low_latency && self.work_fits_every_interval(refresh)
        }
    }

    /// A cap of 50 on 60 Hz gives most frames one refresh, and some two. Work that takes longer than
    /// one refresh then reaches the cap only by starting early, on the cap's own schedule.
    fn work_fits_every_interval(&self, refresh: f64) -> bool {
        match self.cap_period() {
            Some(cap_period) if cap_period > refresh => {
                self.peak_work < (cap_period / refresh).floor() * refresh
            }
            _ => true,
        }
    }

    pub(super) fn start_for_next_refresh(&self, refresh: f64) -> f64 {
        if self.is_overloaded(refresh) {
            return self.earliest_start;
        }
        (self.next_free_refresh(refresh) - self.lead()).max(self.earliest_start)
    }

    /// Frames that start just in time for a rate would confirm it for good, even on a faster display.
    /// So while the rate is in doubt, now and then a few start early, and a faster display shows them early.
    pub(super) fn early_for_a_test(&self) -> f64 {
        if self.latest.number % TEST_EVERY >= TEST_FRAMES {
            return 0.0;
        }
        let doubted_period = match self.mode() {
            Mode::StartsByRefresh { refresh }
                if self.grid.may_be_too_slow(refresh, self.cap_period()) =>
            {
                Some(refresh)
            }
            _ => self.cap_period().filter(|_| self.doubts_cap),
        };
        TEST_EARLY_BY * doubted_period.unwrap_or(0.0)
    }

    pub(super) fn next_starts_a_test(&self) -> bool {
        self.latest.number.is_multiple_of(TEST_EVERY) && self.early_for_a_test() > 0.0
    }

    /// The first refresh that no earlier frame will take, and that the cap allows.
    pub(super) fn next_free_refresh(&self, refresh: f64) -> f64 {
        let queued =
            if self.vsync { self.latest.number.saturating_sub(self.last_shown.number) } else { 0 };
        let end_of_queue = self.last_shown.at + refresh * FEW_REFRESHES.min(queued as f64);
        let last_taken = self.latest.target.max(end_of_queue).min(self.furthest_target(refresh));
        // Half a refresh on, so that noise in the grid cannot give the same refresh again.
        let free_from = last_taken + refresh / 2.0;
        let allowed_from = self.allowed_by_cap(refresh).unwrap_or(free_from);
        self.grid.first_after(free_from.max(allowed_from))
    }

    /// The time before which the cap allows no target. `None` if it rules out no refresh.
    fn allowed_by_cap(&self, refresh: f64) -> Option<f64> {
        let by_its_schedule = self.cap_deadline().as_secs_f64() + self.lead();
        if let Some(count) = self.refreshes_a_frame(refresh) {
            if self.latest.kind != PlanKind::OnRefresh {
                return Some(by_its_schedule);
            }
            // Every frame gets that many refreshes, counted from the last frame's.
            let last_target = self.latest.target.min(self.furthest_target(refresh));
            return Some(last_target + (count - 0.5) * refresh);
        }
        let cap_is_slower_than_display = self.cap_period().is_some_and(|period| period >= refresh);
        // Where frames start by the cap's own schedule, that has already spaced them.
        (cap_is_slower_than_display && self.refreshes_set_the_pace(refresh))
            .then_some(by_its_schedule)
    }

    /// Whatever the display has reported, no frame waits for more than a few refreshes.
    fn furthest_target(&self, refresh: f64) -> f64 {
        self.latest.started.as_secs_f64() + self.lead() + FEW_REFRESHES * refresh
    }

    pub(super) fn count_against_the_cap(&mut self, now: Duration) {
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
        let start = now.as_secs_f64();
        let shortest_interval = self.cap_period().unwrap_or(0.0) / (1.0 + SAME_RATE);
        // After a late start the next may come sooner, by up to one interval.
        let counted_start = self.earliest_start.clamp(start - shortest_interval, start);
        self.earliest_start = counted_start + shortest_interval;
    }
}

//! A monitor and its compositor: which refresh shows each frame that is handed to it.
//!
//! It uses only `std`, since `tests/app/screen.rs` also holds it against a real Wayland client's frames.

use std::time::Duration;

pub struct Screen {
    /// The shortest time between two refreshes.
    pub period: Duration,
    /// Under variable refresh, the longest that a picture is held before it is shown again.
    pub longest_hold: Option<Duration>,
    /// A frame must come this long before its refresh.
    pub latch: Duration,
    /// The refresh of the newest frame that can no longer be replaced.
    pub last_refresh: Duration,
    /// When each frame was shown. That of the newest is only planned, until its latch has passed.
    pub shown: Vec<Option<Duration>>,
}

impl Screen {
    /// Takes a frame, which replaces any that still waits. Returns the refresh that it is due at.
    pub fn take(&mut self, at: Duration) -> Duration {
        self.settle_newest(at);
        let refresh = self.first_refresh_for(at + self.latch);
        self.shown.push(Some(refresh));
        refresh
    }

    fn settle_newest(&mut self, now: Duration) {
        let Some(newest) = self.shown.last_mut() else { return };
        match *newest {
            Some(refresh) if refresh > now + self.latch => *newest = None,
            Some(refresh) => self.last_refresh = refresh,
            None => {}
        }
    }

    fn first_refresh_for(&self, ready: Duration) -> Duration {
        let since_last = ready.saturating_sub(self.last_refresh);
        let latest_refresh = |every: Duration| {
            self.last_refresh + every * (since_last.as_nanos() / every.as_nanos()) as u32
        };
        match self.longest_hold {
            None => latest_refresh(self.period) + self.period,
            Some(hold) => ready.max(latest_refresh(hold) + self.period),
        }
    }
}

//! The last few times that something took, for planning how long to allow it next time.

use std::time::Duration;

/// About a second of frames: long enough to have seen a slow one, and short enough to forget it.
const REMEMBERED: usize = 64;

#[derive(Clone, Debug)]
pub struct RecentTimes([Duration; REMEMBERED]);

impl Default for RecentTimes {
    fn default() -> Self {
        Self::filled_with(Duration::ZERO)
    }
}

impl RecentTimes {
    pub fn filled_with(time: Duration) -> Self {
        Self([time; REMEMBERED])
    }

    pub fn add(&mut self, time: Duration) {
        self.0.rotate_right(1);
        self.0[0] = time;
    }

    /// The second longest: one outlier should not set the figure for 64 frames.
    pub fn peak(&self) -> Duration {
        let mut times = self.0;
        let (_, second_longest, _) = times.select_nth_unstable(REMEMBERED - 2);
        *second_longest
    }
}

//! From clock readings to frame times.

use std::num::NonZeroU64;
use std::time::Duration;

/// The longest step a game should take: clamp with `measured.min(MAX_STEP)`.
///
/// A longer frame is a pause (a debugger, a dragged window, a closed lid), not play. A quarter of
/// a second still keeps true time down to 4 FPS.
pub const MAX_STEP: Duration = Duration::from_millis(250);

/// Converts a performance counter's reading to time, rounded down to the nanosecond.
///
/// The obvious `ticks * 1_000_000_000 / frequency` overflows after 18 seconds on a 1 GHz counter,
/// and floats lose precision as the counter grows. This does neither.
///
/// ```
/// use std::{num::NonZeroU64, time::Duration};
///
/// let ten_megahertz = NonZeroU64::new(10_000_000).unwrap();
/// assert_eq!(judder::ticks_to_duration(166_667, ten_megahertz), Duration::from_nanos(16_666_700));
/// ```
#[must_use]
pub fn ticks_to_duration(ticks: u64, frequency: NonZeroU64) -> Duration {
    let nanos = u128::from(ticks % frequency) * 1_000_000_000 / u128::from(frequency.get());
    Duration::new(ticks / frequency, nanos as u32)
}

/// Measures the time from one frame to the next.
///
/// Start it after loading and after the first, slow, frame has been drawn. To leave a later pause
/// out, replace it with a new one.
///
/// ```
/// use judder::{FrameTimer, MAX_STEP};
/// use std::time::Duration;
///
/// let mut timer = FrameTimer::new();
/// assert_eq!(timer.tick(Duration::from_millis(1000)), None);
/// assert_eq!(timer.tick(Duration::from_millis(1016)), Some(Duration::from_millis(16)));
///
/// let after_a_pause = timer.tick(Duration::from_secs(60)).unwrap();
/// assert_eq!(after_a_pause.min(MAX_STEP), Duration::from_millis(250));
/// ```
#[derive(Clone, Debug, Default)]
pub struct FrameTimer {
    previous: Option<Duration>,
}

impl FrameTimer {
    /// A timer that starts at its first [`tick`](Self::tick).
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes this frame's clock reading, from any origin, and returns the time since the last.
    ///
    /// The first frame has nothing before it and gives `None`. A clock that has stepped backwards
    /// gives zero, and timing goes on from its new reading.
    pub fn tick(&mut self, now: Duration) -> Option<Duration> {
        let previous = self.previous.replace(now)?;
        Some(now.saturating_sub(previous))
    }
}

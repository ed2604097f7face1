//! One frame's fate, as the system reports it.

use std::time::Duration;

/// What the display says of one frame.
#[derive(Clone, Copy, Default)]
pub struct Feedback {
    /// The number that it was asked about by.
    pub frame: u64,
    /// When it reached the screen, or `None` if it never did.
    pub shown_at: Option<Duration>,
    /// Whether it was given another frame's time, and not reported as dropped. That happens to a
    /// frame that was asked about and then never swapped.
    pub shares_a_time: bool,
    /// The refresh period, as the display claims it. `None` under variable refresh.
    pub refresh: Option<Duration>,
    /// Tells one monitor from another, where the system says which showed the frame.
    pub monitor: Option<u32>,
    /// Whether the frame waited for a refresh, and so did not tear.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the program asks"))]
    pub synced: bool,
}

//! Frames that took much longer than those around them.

use crate::units::{median, millis};
use std::time::Duration;

/// A hitch is a frame over this many times the median of those near it. The median of the whole
/// log would make hitches of every frame of a slower stretch.
pub const HITCH: f64 = 1.5;
const NEAR_FRAMES: usize = 64;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Hitch {
    /// Counted from 1 among the log's rows.
    pub frame: usize,
    /// When it ended.
    pub time_s: f64,
    pub frame_ms: f64,
    #[serde(skip)]
    pub usual_ms: f64,
}

/// In order of time. `lasted` gives the time that a row stands for, with any missing beside it.
pub fn find(frames: &[Duration], lasted: impl Fn(usize) -> Duration) -> Vec<Hitch> {
    let block_median = |block: usize| {
        // The last block overlaps the one before, so that a hitch at the very end is not its own median.
        let end = frames.len().min((block + 1) * NEAR_FRAMES);
        median(frames[end.saturating_sub(NEAR_FRAMES)..end].iter().copied().map(millis))
    };
    let medians: Vec<_> = (0..frames.len().div_ceil(NEAR_FRAMES)).flat_map(block_median).collect();
    let mut time = Duration::ZERO;
    let hitches = frames.iter().enumerate().filter_map(|(index, &frame)| {
        time += lasted(index);
        // The slowest of three blocks, in case the rate changes in the middle one.
        let near = medians[(index / NEAR_FRAMES).saturating_sub(1)..].iter().take(3);
        let (frame_ms, usual_ms) = (millis(frame), near.copied().fold(0.0, f64::max));
        let hitch = || Hitch { frame: index + 1, time_s: time.as_secs_f64(), frame_ms, usual_ms };
        (frame_ms > HITCH * usual_ms).then(hitch)
    });
    hitches.collect()
}

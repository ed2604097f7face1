//! A *hitch* is a frame, as it was drawn, that is long against those around it.

use crate::analysis::logs::Holes;
use crate::frames::is_long;
use crate::units::{median, millis};
use std::time::Duration;

/// The frames are cut into blocks of this many, and each block has a median.
const BLOCK: usize = 64;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Hitch {
    /// Counted from 1 among the log's rows.
    pub frame: usize,
    /// When it ended.
    pub time_s: f64,
    pub frame_ms: f64,
}

impl Hitch {
    /// Moves it from a time among some frames that start at `start_logged_s`, to the log's time.
    pub fn place_in_log(&mut self, start_logged_s: f64, holes: &Holes) {
        self.time_s = holes.log_time(start_logged_s + self.time_s, self.frame_ms / 1e3);
    }
}

/// In order of time. `lasted` gives the time that a row stands for, with any missing beside it.
pub fn find(
    frames: &[Duration],
    lasted: impl Fn(usize) -> Duration,
    refresh_hz: Option<f64>,
) -> Vec<Hitch> {
    let medians = block_medians(frames);
    let mut hitches = Vec::new();
    let mut time = Duration::ZERO;
    for (block, block_frames) in frames.chunks(BLOCK).enumerate() {
        // The slowest of three blocks, in case the rate changes in the middle one.
        let near = medians[block.saturating_sub(1)..].iter().take(3);
        let usual_ms = near.copied().fold(0.0, f64::max);
        for (index, &frame) in (block * BLOCK..).zip(block_frames) {
            time += lasted(index);
            let frame_ms = millis(frame);
            if is_long(frame_ms, usual_ms, refresh_hz) {
                hitches.push(Hitch { frame: index + 1, time_s: time.as_secs_f64(), frame_ms });
            }
        }
    }
    hitches
}

fn block_medians(frames: &[Duration]) -> Vec<f64> {
    let median_of = |block: usize| {
        // The last block overlaps the one before, so that a hitch at the very end is not its own median.
        let end = frames.len().min((block + 1) * BLOCK);
        median(frames[end.saturating_sub(BLOCK)..end].iter().copied().map(millis))
    };
    (0..frames.len().div_ceil(BLOCK)).filter_map(median_of).collect()
}

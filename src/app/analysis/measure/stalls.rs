//! The hitches that a player would notice.

use super::hitches::{self, Hitch};
use crate::frames::FrameRecord;
use crate::units::{millis, quantile};
use judder::MAX_STEP;
use std::time::Duration;

/// A hitch is a stall if it is this much longer than its neighbours, and than nine frames in ten.
/// A missed refresh at 60 Hz is one, unless it is so common as to be the capture's pace.
const STALL_MS: f64 = 12.0;
/// Fewer stalls than this make no pattern.
pub const SHORTEST_RUN: usize = 4;
/// A burst is over two thirds of the stalls, within this share of the capture.
const BURST_LENGTH: f64 = 1.0 / 6.0;

/// In order of time. Slow frames in a row are one stall, and the longest stands for them.
pub fn find(times: &[Duration], lasted: impl Fn(usize) -> Duration) -> Vec<Hitch> {
    let common_ms = quantile(times.iter().copied().map(millis), 0.9).unwrap_or(0.0);
    let mut slow = hitches::find(times, lasted);
    slow.retain(|hitch| hitch.frame_ms >= hitch.usual_ms.max(common_ms) + STALL_MS);
    slow.chunk_by(|a, b| b.frame == a.frame + 1).filter_map(longest).collect()
}

/// Of equals, the first.
pub fn longest(stalls: &[Hitch]) -> Option<Hitch> {
    stalls
        .iter()
        .copied()
        .reduce(|best, next| if next.frame_ms > best.frame_ms { next } else { best })
}

pub fn burst(stalls: &[Hitch], capture_s: f64) -> Option<&[Hitch]> {
    let mut most: &[Hitch] = &[];
    for (index, first) in stalls.iter().enumerate() {
        let end = stalls.partition_point(|it| it.time_s <= first.time_s + BURST_LENGTH * capture_s);
        if end > index + most.len() {
            most = &stalls[index..end];
        }
    }
    let is_burst = most.len() >= SHORTEST_RUN && 3 * most.len() > 2 * stalls.len();
    is_burst.then_some(most)
}

/// Tells a lone frame of `MAX_STEP` or more from the frames of a machine that is always that slow.
#[derive(Default)]
pub struct LoneStallFilter {
    last_was_slow: bool,
    last_came_late: bool,
}

impl LoneStallFilter {
    /// One stall shows in two frames: the one that comes late to the screen, and the next, which
    /// measures the time.
    pub fn is_lone_stall(&mut self, frame: &FrameRecord) -> bool {
        let is_slow = frame.time.raw >= MAX_STEP;
        let came_late = frame.shown.interval().is_some_and(|interval| interval >= MAX_STEP);
        let is_lone = (is_slow && !self.last_was_slow) || (came_late && !self.last_came_late);
        self.last_was_slow = is_slow;
        self.last_came_late = came_late;
        is_lone
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frames::Shown;

    #[test]
    fn both_frames_of_a_lone_stall_are_found_but_not_those_of_a_slow_machine() {
        let mut filter = LoneStallFilter::default();
        let ms = Duration::from_millis;
        let frames = [(20, 20), (20, 500), (500, 20), (20, 20), (400, 400), (400, 400)];
        let lone = frames.map(|(time, interval)| {
            filter.is_lone_stall(&FrameRecord::plain(ms(time), Shown::after(ms(interval))))
        });
        assert_eq!(lone, [false, true, true, false, true, false]);
    }
}

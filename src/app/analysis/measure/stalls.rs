//! The hitches that a player would notice.

use super::hitches::{self, Hitch};
use super::screen::SHORTEST_PERIOD_MS;
use crate::units::{millis, quantile};
use std::time::Duration;

/// A frame that is this much late is noticed on any screen.
const ALWAYS_NOTICED_MS: f64 = 12.0;
/// One that is this share of a refresh late has missed it, whatever the noise of its timestamps.
const MISSED_REFRESH: f64 = 0.75;
/// Frames are paced, by vsync or a cap, if eight in ten are within this ratio of each other.
const PACED: f64 = 1.1;
/// Fewer stalls than this make no pattern.
pub const SHORTEST_RUN: usize = 4;
/// A burst is over two thirds of the stalls, within this share of the capture.
const BURST_LENGTH: f64 = 1.0 / 6.0;

/// How late a frame must be to be a fault. A missed refresh is one at any rate. Where the refresh is
/// not known, paced frames stand for it, unless they are faster than any screen.
pub fn noticed_ms(times: &[Duration], refresh_hz: Option<f64>) -> f64 {
    let pace_ms = || {
        let short_ms = quantile(times.iter().copied().map(millis), 0.1)?;
        let long_ms = quantile(times.iter().copied().map(millis), 0.9)?;
        (short_ms > SHORTEST_PERIOD_MS && long_ms < PACED * short_ms).then_some(long_ms)
    };
    let period_ms = refresh_hz.map(|hertz| 1e3 / hertz).or_else(pace_ms);
    period_ms.map_or(ALWAYS_NOTICED_MS, |ms| ALWAYS_NOTICED_MS.min(MISSED_REFRESH * ms))
}

/// The hitches that are `noticed_ms` longer than their neighbours, unless they are so common as to be
/// the capture's pace. Slow frames in a row are one stall, and the longest stands for them.
pub fn find(times: &[Duration], lasted: impl Fn(usize) -> Duration, noticed_ms: f64) -> Vec<Hitch> {
    let longest_of = |share| quantile(times.iter().copied().map(millis), share).unwrap_or(0.0);
    let mut slow = hitches::find(times, lasted);
    slow.retain(|hitch| hitch.frame_ms >= hitch.usual_ms + noticed_ms);
    if !slow.is_empty() {
        // Missed refreshes are the pace from one frame in twenty, and longer delays from one in ten.
        let least_ms = (longest_of(0.95) + noticed_ms).min(longest_of(0.9) + ALWAYS_NOTICED_MS);
        slow.retain(|hitch| hitch.frame_ms >= least_ms);
    }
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

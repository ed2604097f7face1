//! The figures that every report starts with. The field names are the JSON keys.

use super::tally::{Bin, Tally, percentile};
use crate::units::{millis, per_second};
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct Summary {
    pub frames: u64,
    pub seconds: f64,
    pub fps: Rates,
    pub frame_ms: FrameTimes,
}

/// Other tools call each of the last three "1% low".
#[derive(Clone, Copy, Serialize)]
pub struct Rates {
    pub average: f64,
    /// The rate of the 99th percentile frame.
    pub p1: f64,
    /// The rate over the slowest 1% of frames.
    pub low1_mean: f64,
    /// The rate of the frame at which the slowest frames add up to 1% of the time.
    pub low1_time: f64,
}

#[derive(Clone, Copy, Serialize)]
pub struct FrameTimes {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub p99_9: f64,
    pub max: f64,
}

impl Summary {
    pub fn of(tally: &Tally) -> Self {
        let (bins, total, max) = (&tally.bins(), tally.total(), tally.max());
        let (frames, seconds) = (tally.count(), total.as_secs_f64());
        let p99 = percentile(bins, 990);
        let slowest = frames.div_ceil(100);
        Self {
            frames,
            seconds,
            fps: Rates {
                average: per_second(frames as f64, seconds),
                p1: per_second(1e3, p99),
                low1_mean: per_second(slowest as f64 * 1e3, sum_of_slowest(bins, slowest)),
                low1_time: per_second(1e3, slowest_reaching(bins, millis(total) / 100.0)),
            },
            frame_ms: FrameTimes {
                p50: percentile(bins, 500),
                p95: percentile(bins, 950),
                p99,
                p99_9: percentile(bins, 999),
                max: millis(max),
            },
        }
    }
}

fn sum_of_slowest(bins: &[Bin], mut frames: u64) -> f64 {
    let take = |bin: &Bin| {
        let taken = bin.count.min(frames);
        frames -= taken;
        taken as f64 * bin.ms
    };
    bins.iter().rev().map(take).sum()
}

/// The time of the frame at which the slowest frames add up to `total_ms`.
fn slowest_reaching(bins: &[Bin], total_ms: f64) -> f64 {
    let mut sum = 0.0;
    let reached = bins.iter().rev().find(|bin| {
        sum += bin.count as f64 * bin.ms;
        sum >= total_ms
    });
    reached.map_or(0.0, |bin| bin.ms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn summary(frames_ms: impl IntoIterator<Item = u64>) -> Summary {
        let mut tally = Tally::new(1000);
        frames_ms.into_iter().for_each(|ms| tally.add(Duration::from_millis(ms)));
        Summary::of(&tally)
    }

    #[test]
    fn the_three_lows_differ_as_defined() {
        let of = summary([10; 296].into_iter().chain([20, 25, 40, 100]));
        assert_eq!(of.fps.average, 300.0 / 3.145);
        assert_eq!(of.fps.p1, 50.0);
        assert_eq!(of.fps.low1_mean, 3000.0 / 165.0);
        assert_eq!(of.fps.low1_time, 10.0);
        assert_eq!((of.frame_ms.p50, of.frame_ms.p99, of.frame_ms.max), (10.0, 20.0, 100.0));
    }

    #[test]
    fn frames_of_1_and_4_ms_are_400_fps() {
        assert_eq!(summary([1, 4]).fps.average, 400.0);
    }

    #[test]
    fn no_frames_and_no_time_give_zeros() {
        for of in [summary([]), summary([0, 0])] {
            assert_eq!([of.fps.average, of.fps.p1, of.fps.low1_mean, of.fps.low1_time], [0.0; 4]);
        }
    }
}

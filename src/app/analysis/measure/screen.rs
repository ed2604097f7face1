//! What reached the screen, from display times alone.

use super::refresh::{is_a_grid, is_on_grid, repeats};
use super::score::{PendingMotion, Rms};
use super::tally::{Bin, Tally, percentile};
use crate::frames::{DisplayClaim, FrameClass, FrameRecord, Shown};
use crate::units::{millis, per_second};
use serde::Serialize;
use std::time::Duration;

/// The shortest usual interval may be this many refreshes long.
const MOST_PARTS: u8 = 12;
/// That of a display of 550 Hz.
pub const SHORTEST_PERIOD_MS: f64 = 1.8;
/// A grid slower than this is more likely every second or third refresh of a faster display.
const LONGEST_PERIOD_MS: f64 = 1e3 / 45.0;
/// A claimed period is borne out by intervals within this share of it.
const TRUE_CLAIM: f64 = 0.01;
/// A busy machine drops or delays a frame now and then, but not this share of them.
const MANY_FITTED: f64 = 0.04;

#[derive(Clone, Copy, Serialize)]
pub struct ScreenSummary {
    pub shown_fps: f64,
    pub dropped: u64,
    /// `None` if frames keep to no grid of refreshes.
    pub repeated: Option<u64>,
    pub latency_ms: Option<Latency>,
    pub motion_error_rms_ms: Option<f64>,
    /// The rate of that grid.
    #[serde(skip)]
    pub refresh_hz: Option<f64>,
    /// Whether the display intervals add up to about the frames' own time.
    #[serde(skip)]
    pub adds_up: bool,
}

#[derive(Clone, Copy, Serialize)]
pub struct Latency {
    pub p50: f64,
    pub p99: f64,
}

#[derive(Clone, Default)]
pub struct ScreenMeter {
    intervals: Tally,
    latencies: Tally,
    shown: u64,
    dropped: u64,
    /// The time of the frames whose fate is known.
    time: Duration,
    claim: DisplayClaim,
    is_capped: bool,
    pub motion: PendingMotion<1>,
    errors: Rms,
}

impl ScreenMeter {
    pub fn new(exact_limit: usize) -> Self {
        let intervals = Tally::new(exact_limit);
        let latencies = Tally::new(exact_limit);
        Self { intervals, latencies, ..Self::default() }
    }

    pub fn add(&mut self, frame: &FrameRecord) {
        self.motion.add(&[frame.step * (1 + frame.missing)], frame.time.raw);
        let error = self.motion.show(frame.shown);
        if let Some([nanos]) = error.filter(|_| frame.class == FrameClass::Ordinary) {
            self.errors.add(nanos as f64 / 1e6);
        }
        match frame.shown {
            Shown::Unknown => return,
            Shown::No => self.dropped += 1,
            Shown::Yes { interval, latency } => {
                self.shown += 1 + u64::from(frame.generated);
                self.claim = frame.display;
                self.is_capped = frame.pacing.cap.is_some();
                if let Some(interval) = interval {
                    let pictures = 1 + frame.generated;
                    self.intervals.add_many(interval / pictures, pictures);
                }
                if let Some(latency) = latency {
                    self.latencies.add(latency);
                }
            }
        }
        self.dropped += u64::from(frame.missing);
        self.time += frame.time.raw * (1 + frame.missing);
    }

    /// `None` if display times are not known.
    pub fn summary(&self) -> Option<ScreenSummary> {
        if self.shown + self.dropped == 0 {
            return None;
        }
        let intervals = self.intervals.bins();
        let latencies = self.latencies.bins();
        let period = self.refresh_period_ms(&intervals);
        let repeats = |period| intervals.iter().map(|it| repeats(it.ms, period) * it.count).sum();
        let adds_up = self.intervals_add_up();
        let shown_fps = if adds_up {
            per_second(self.intervals.count as f64, self.intervals.total.as_secs_f64())
        } else {
            per_second(self.shown as f64, self.time.as_secs_f64())
        };
        Some(ScreenSummary {
            shown_fps,
            dropped: self.dropped,
            repeated: period.map(repeats),
            latency_ms: (!latencies.is_empty()).then(|| Latency {
                p50: percentile(&latencies, 500),
                p99: percentile(&latencies, 990),
            }),
            motion_error_rms_ms: self.errors.ms(),
            refresh_hz: period.map(|ms| 1e3 / ms),
            adds_up,
        })
    }

    /// The period of the grid that the intervals lie on: the claimed one if it fits, or else the
    /// shortest usual interval or a whole fraction of it.
    fn refresh_period_ms(&self, intervals: &[Bin]) -> Option<f64> {
        let claimed = self.claim.period.map(millis);
        if let Some(claimed) = claimed.filter(|&claimed| fits(intervals, claimed)) {
            let period = refined(intervals, claimed);
            if (period / claimed - 1.0).abs() < TRUE_CLAIM {
                return Some(period);
            }
        }
        let period = measured_period_ms(intervals)?;
        // Under variable refresh, even frames give even intervals, which are no refresh rate.
        if claimed.is_some() || self.claim.is_variable || self.is_capped {
            return self.was_made_to_fit(intervals, period).then_some(period);
        }
        (period <= LONGEST_PERIOD_MS).then_some(period)
    }

    /// Whether many frames were dropped, or held for differing numbers of refreshes.
    fn was_made_to_fit(&self, intervals: &[Bin], period_ms: f64) -> bool {
        let shortest_repeats = repeats(percentile(intervals, 100), period_ms);
        let longer = bins_on_grid(intervals, period_ms)
            .filter(|bin| repeats(bin.ms, period_ms) > shortest_repeats);
        let fitted = self.dropped + longer.map(|bin| bin.count).sum::<u64>();
        fitted as f64 > MANY_FITTED * self.shown as f64
    }

    /// To within a tenth, and an interval at each end.
    fn intervals_add_up(&self) -> bool {
        let allowed = self.time / 10 + 2 * self.intervals.max;
        self.intervals.total.abs_diff(self.time) <= allowed
    }
}

fn measured_period_ms(intervals: &[Bin]) -> Option<f64> {
    // A tenth of the way up, so that a few stray timestamps do not count.
    let shortest_usual = percentile(intervals, 100);
    (1..=MOST_PARTS)
        .map(|parts| shortest_usual / f64::from(parts))
        .take_while(|&period| period > SHORTEST_PERIOD_MS)
        .map(|period| refined(intervals, period))
        .find(|&period| fits(intervals, period))
}

fn fits(intervals: &[Bin], period_ms: f64) -> bool {
    let all: u64 = intervals.iter().map(|bin| bin.count).sum();
    let on_grid: u64 = bins_on_grid(intervals, period_ms).map(|bin| bin.count).sum();
    is_a_grid(on_grid, all)
}

/// The mean of the intervals on a rough grid gives a finer one.
fn refined(intervals: &[Bin], rough_period_ms: f64) -> f64 {
    let mut total_ms = 0.0;
    let mut refreshes = 0.0;
    for bin in bins_on_grid(intervals, rough_period_ms) {
        total_ms += bin.count as f64 * bin.ms;
        refreshes += bin.count as f64 * (bin.ms / rough_period_ms).round();
    }
    total_ms / refreshes
}

fn bins_on_grid(intervals: &[Bin], period_ms: f64) -> impl Iterator<Item = &Bin> {
    intervals.iter().filter(move |bin| is_on_grid(bin.ms, period_ms))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(intervals_ms: &[f64], claimed_ms: Option<f64>) -> ScreenSummary {
        let time = |ms: f64| Duration::from_secs_f64(ms / 1e3);
        let step = time(intervals_ms.iter().sum::<f64>() / intervals_ms.len() as f64);
        let mut meter = ScreenMeter::new(1000);
        for &ms in intervals_ms.repeat(10).iter() {
            let mut frame = FrameRecord::plain(step, Shown::after(time(ms)));
            frame.display.period = claimed_ms.map(time);
            meter.add(&frame);
        }
        meter.summary().unwrap()
    }

    const P: f64 = 1e3 / 60.0;

    #[test]
    fn a_cap_of_50_on_60_hz_repeats_every_sixth_refresh_and_is_a_third_of_a_step_out() {
        let screen = summary(&[P, P, P, P, 2.0 * P], None);
        assert_eq!((screen.shown_fps.round(), screen.repeated), (50.0, Some(10)));
        assert!((screen.motion_error_rms_ms.unwrap() - 20.0 / 3.0).abs() < 1e-4);
    }

    #[test]
    fn timestamps_overrule_a_claimed_period_and_what_cannot_be_told_is_none() {
        assert_eq!(summary(&[2.0 * P], Some(P)).repeated, Some(10));
        assert_eq!(summary(&[2.0 * P], None).repeated, None);
        assert_eq!(summary(&[2.0 * P, 3.0 * P], None).repeated, Some(30));
        assert_eq!(summary(&[25.4], Some(P)).repeated, None);
        assert_eq!(summary(&[8.0, 9.3, 10.1, 11.7, 12.6], None).repeated, None);
    }
}

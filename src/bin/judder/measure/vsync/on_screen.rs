//! The verdicts of `judder compare` from display times. They need no probe of the loop's slack, and
//! rest on counts and medians, which a busy machine hardly moves.

use super::faster_than_display;
use super::verdict::{Evidence, Finding, Sample, Verdict};
use crate::measure::screen::is_on_grid;
use crate::timing::Shown;
use crate::units::millis;
use serde::Serialize;
use std::time::Duration;

const FEWEST_SHOWN: usize = 10;
/// A loop that waits for the display drops next to no frames.
const FEW_DROPPED: f64 = 0.05;
const MANY_DROPPED: f64 = 0.12;
/// Two times within this share of each other are the same pace.
const SAME_PACE: f64 = 0.04;

/// Some frames' times in milliseconds, each list sorted.
struct Seen {
    made: Vec<f64>,
    intervals: Vec<f64>,
    latencies: Vec<f64>,
    dropped: f64,
}

impl Seen {
    fn of(samples: &[Sample]) -> Option<Self> {
        let sorted = |of: fn(&Sample) -> Option<Duration>| {
            let mut times: Vec<f64> = samples.iter().filter_map(of).map(millis).collect();
            times.sort_by(f64::total_cmp);
            (times.len() >= FEWEST_SHOWN).then_some(times)
        };
        let dropped = samples.iter().filter(|sample| sample.shown == Shown::No).count();
        Some(Self {
            made: sorted(|sample| Some(sample.interval))?,
            intervals: sorted(|sample| sample.shown.interval())?,
            latencies: sorted(|sample| sample.shown.latency())?,
            dropped: dropped as f64 / samples.len() as f64,
        })
    }

    fn period(&self) -> f64 {
        quartile(&self.intervals, 2)
    }

    fn fps(&self) -> f64 {
        1e3 / quartile(&self.made, 2)
    }

    fn keeps_pace(&self) -> bool {
        (self.fps() * self.period() / 1e3 - 1.0).abs() < SAME_PACE && self.dropped < FEW_DROPPED
    }

    /// Where tearing is allowed, no frame is dropped however fast they come.
    fn outruns(&self, refresh_hz: Option<f64>) -> bool {
        self.dropped > MANY_DROPPED || faster_than_display(self.fps(), refresh_hz)
    }

    /// Frames that queue for the display start at the same point of each refresh. Those of a
    /// machine that is merely that slow drift through it.
    fn queues(&self) -> bool {
        let [low, high] = [1, 3].map(|which| quartile(&self.latencies, which) / self.period());
        self.keeps_pace() && low > 0.75 && high - low < 0.15
    }
}

fn quartile(sorted: &[f64], which: usize) -> f64 {
    sorted[sorted.len() * which / 4]
}

/// `None` if either mode lacks display times. `load` is our own work in each frame.
pub fn judge_on_screen(evidence: &Evidence, load: Duration) -> Option<Finding> {
    let (on, off) = (Seen::of(evidence.vsync_on)?, Seen::of(evidence.vsync_off)?);
    let (hertz, fps) = (1e3 / on.period(), on.fps());
    let (verdict, reason) = if on.outruns(evidence.refresh_hz) {
        let (verdict, driver) = match evidence.accepted {
            true => (Verdict::Ignored, "accepts"),
            false => (Verdict::Unsupported, "refuses"),
        };
        (
            verdict,
            format!("The driver {driver} vsync, and frames come at {fps:.0} FPS without waiting."),
        )
    } else if on.keeps_pace() && (off.outruns(evidence.refresh_hz) || off.fps() > 1.5 * fps) {
        let reason = format!(
            "With vsync on, frames wait for the display at {hertz:.1} Hz. With it off, they do not wait."
        );
        (Verdict::Working, reason)
    } else if on.queues() && off.queues() && millis(load) < 0.75 * off.period() {
        let reason = format!(
            "Frames wait for the display at {hertz:.1} Hz even with vsync off: the driver or the compositor forces it."
        );
        (Verdict::Forced, reason)
    } else {
        let reason = format!(
            "At {:.0} FPS this machine draws no faster than the display, so vsync has nothing to hold back.",
            off.fps()
        );
        (Verdict::Inconclusive, reason)
    };
    let waits = matches!(verdict, Verdict::Working | Verdict::Forced);
    Some(Finding { verdict, reason, synced_hz: waits.then_some(hertz) })
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VariableRefresh {
    Active,
    Inactive,
    Unknown,
}

impl VariableRefresh {
    /// The share of the refresh rate to test at: well off the grid, and in any panel's range.
    pub const TEST_RATE: f64 = 0.85;

    /// From frames capped at that rate. Those that tear are off the grid too, so they must have
    /// been `synced`.
    pub fn judge(samples: &[Sample], refresh_hz: f64, synced: bool) -> Self {
        let Some(seen) = Seen::of(samples) else { return Self::Unknown };
        let period = 1e3 / refresh_hz;
        let on_grid = seen.intervals.iter().filter(|&&ms| is_on_grid(ms, period)).count();
        let on_grid = on_grid as f64 / seen.intervals.len() as f64;
        let made_as_asked = (seen.fps() / refresh_hz / Self::TEST_RATE - 1.0).abs() < SAME_PACE;
        if made_as_asked && synced && on_grid < 0.3 && seen.keeps_pace() {
            Self::Active
        } else if on_grid > 0.7 && !is_on_grid(1e3 / seen.fps(), period) {
            Self::Inactive
        } else {
            Self::Unknown
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames made every `ms`, each shown at the next refresh of 60 Hz, or at once.
    fn free(ms: f64, on_grid: bool) -> Vec<Sample> {
        let time = |ms: f64| Duration::from_secs_f64(ms / 1e3);
        let shown_at = |frame: f64| match on_grid {
            true => ((frame + 1.0) * ms * 0.06).ceil() / 0.06,
            false => (frame + 1.0) * ms,
        };
        let sample = |frame: f64| {
            let interval =
                (shown_at(frame) - shown_at(frame - 1.0)).max(if on_grid { 16.667 } else { 0.0 });
            let latency = Some(time(shown_at(frame) - frame * ms));
            let shown = match shown_at(frame + 1.0) == shown_at(frame) {
                true => Shown::No,
                false => Shown::Yes { interval: Some(time(interval)), latency },
            };
            Sample { interval: time(ms), shown, ..Sample::default() }
        };
        (1..200).map(f64::from).map(sample).collect()
    }

    #[test]
    fn a_machine_that_draws_at_about_the_refresh_rate_or_tears_is_never_called_synced() {
        for (ms, on_grid, verdict) in [
            (16.4, true, Verdict::Inconclusive),
            (16.9, true, Verdict::Inconclusive),
            (2.0, true, Verdict::Ignored),
            (2.0, false, Verdict::Ignored),
        ] {
            let frames = &free(ms, on_grid);
            let evidence = Evidence {
                vsync_on: frames,
                vsync_off: frames,
                refresh_hz: Some(60.0),
                accepted: true,
            };
            assert_eq!(judge_on_screen(&evidence, Duration::ZERO).unwrap().verdict, verdict);
        }
    }

    #[test]
    fn variable_refresh_is_active_only_on_evidence() {
        let judge = |ms, on_grid, synced| VariableRefresh::judge(&free(ms, on_grid), 60.0, synced);
        assert_eq!(judge(19.6, false, true), VariableRefresh::Active);
        assert_eq!(judge(19.6, true, true), VariableRefresh::Inactive);
        assert_eq!(judge(19.6, false, false), VariableRefresh::Unknown);
        assert_eq!(judge(25.4, false, true), VariableRefresh::Unknown);
    }
}

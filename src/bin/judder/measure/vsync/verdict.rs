//! The verdict of `judder compare` where there are no display times.
//!
//! A rate near 60 proves nothing: the machine may just be that slow. So the probe adds a little
//! work to every other few frames. A loop that waits for the display absorbs it, and its frames
//! take as long as before. Any other loop slows down by just that much.

use super::faster_than_display;
use crate::timing::Shown;
use crate::units::per_second;
use serde::Serialize;
use std::time::Duration;

/// Frames in a row with the load, then without. Short turns cancel any drift in the machine's speed.
const TURN: usize = 5;
/// The probe's frames are judged in this many groups, of which all but two must agree.
const GROUPS: usize = 8;
/// The fewest frames that make a probe.
pub const PROBE_FRAMES: usize = GROUPS * 2 * TURN;
/// The load as a share of a frame: above the noise, but within a synced loop's slack.
const LOAD: f64 = 0.15;
/// With vsync off, a loop this much faster has plainly been let go.
const RELEASED: f64 = 1.5;

const UNEVEN: &str = "With vsync on, frame times were too uneven to tell.";

/// One frame of a mode or of a probe.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub load: Duration,
    pub interval: Duration,
    pub capped: bool,
    pub shown: Shown,
}

pub struct Evidence<'a> {
    pub vsync_on: &'a [Sample],
    pub vsync_off: &'a [Sample],
    /// What the display says of itself.
    pub refresh_hz: Option<f64>,
    /// Whether the driver accepted the request for vsync.
    pub accepted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Verdict {
    Working,
    Ignored,
    Forced,
    Unsupported,
    Inconclusive,
}

impl From<Verdict> for &str {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Working => "working",
            Verdict::Ignored => "ignored",
            Verdict::Forced => "forced",
            Verdict::Unsupported => "unsupported",
            Verdict::Inconclusive => "inconclusive",
        }
    }
}

pub struct Finding {
    pub verdict: Verdict,
    pub reason: String,
    /// The rate that the loop was held to, if it was.
    pub synced_hz: Option<f64>,
}

/// The extra work for a frame of the probe, in a loop whose frames usually take `usual`.
pub fn probe_load(frame: usize, usual: Duration) -> Duration {
    if (frame / TURN) % 2 == 1 { usual.mul_f64(LOAD) } else { Duration::ZERO }
}

pub fn judge(evidence: &Evidence) -> Finding {
    let (on, off) = (Loop::of(evidence.vsync_on), Loop::of(evidence.vsync_off));
    let (on_fps, off_fps) = (on.fps, off.fps);
    let released = off_fps > RELEASED * on_fps;
    let inconclusive = |reason: &str| (Verdict::Inconclusive, reason.to_owned());
    let (verdict, reason) = match (on.response, off.response) {
        _ if evidence.vsync_off.is_empty() => {
            inconclusive("It was stopped, or its window hidden, before both probes had ended.")
        }
        (Response::Unmeasured, _) | (_, Response::Unmeasured) => {
            inconclusive("Too few frames were drawn, with vsync on and with it off, to tell.")
        }
        (Response::Absorbs, response) if released || response == Response::Follows => (
            Verdict::Working,
            format!(
                "With vsync on, frames wait for the display at {on_fps:.1} Hz. With it off, they do not wait."
            ),
        ),
        (Response::Absorbs, Response::Absorbs) => (
            Verdict::Forced,
            format!(
                "Frames are held to {off_fps:.1} FPS even with vsync off, by the driver, the compositor or a limiter."
            ),
        ),
        (Response::Absorbs, _) => inconclusive(
            "Frames wait for the display with vsync on, but with it off they were too uneven to tell.",
        ),
        // Something holds it well back, and that could be a fast display of unknown rate.
        (Response::Mixed, _) if off_fps > 2.0 * RELEASED * on_fps => inconclusive(UNEVEN),
        _ if faster_than_display(on_fps, evidence.refresh_hz) && evidence.accepted => (
            Verdict::Ignored,
            format!(
                "The driver accepts vsync, but frames come at {on_fps:.0} FPS and never wait for the display."
            ),
        ),
        _ if faster_than_display(on_fps, evidence.refresh_hz) => (
            Verdict::Unsupported,
            format!(
                "The driver refuses the request for vsync, and frames come at {on_fps:.0} FPS."
            ),
        ),
        (Response::Follows, _) => (
            Verdict::Inconclusive,
            format!(
                "At {on_fps:.0} FPS this machine may draw no faster than the display, so vsync has nothing to hold back."
            ),
        ),
        (Response::Mixed, _) => inconclusive(UNEVEN),
    };
    Finding { verdict, reason, synced_hz: (on.response == Response::Absorbs).then_some(on_fps) }
}

#[derive(Clone, Copy, PartialEq)]
enum Response {
    Unmeasured,
    Absorbs,
    Follows,
    Mixed,
}

struct Loop {
    /// Without the load.
    fps: f64,
    response: Response,
}

impl Loop {
    fn of(samples: &[Sample]) -> Self {
        if samples.len() < PROBE_FRAMES {
            return Self { fps: 0.0, response: Response::Unmeasured };
        }
        let groups = samples.chunks_exact(samples.len() / GROUPS).take(GROUPS);
        let shares: Vec<f64> = groups.map(share_of_load_shown).collect();
        let agree = |range: std::ops::Range<f64>| {
            shares.iter().filter(|share| range.contains(share)).count() >= GROUPS - 2
        };
        let response = match (agree(-0.4..0.4), agree(0.6..2.0)) {
            (true, _) => Response::Absorbs,
            (_, true) => Response::Follows,
            _ => Response::Mixed,
        };
        Self { fps: per_second(1.0, median(samples, false, |sample| sample.interval)), response }
    }
}

/// How much of the load shows in the frame time: 0 if none, 1 if all, NaN if there was no load.
fn share_of_load_shown(samples: &[Sample]) -> f64 {
    let interval = |loaded| median(samples, loaded, |sample| sample.interval);
    (interval(true) - interval(false)) / median(samples, true, |sample| sample.load)
}

/// In seconds, of the frames with the load or of those without.
fn median(samples: &[Sample], loaded: bool, of: fn(&Sample) -> Duration) -> f64 {
    let mut times: Vec<_> =
        samples.iter().filter(|it| it.load.is_zero() != loaded).map(of).collect();
    times.sort_unstable();
    times.get(times.len() / 2).map_or(f64::NAN, Duration::as_secs_f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    /// A loop whose frames take `work_ms` and up to `noise_ms` more, and wait for a display if any.
    fn probe(work_ms: f64, noise_ms: f64, display_hz: Option<f64>, seed: u64) -> Vec<Sample> {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let shown = |ms: f64| display_hz.map_or(ms, |hz| (ms * hz / 1e3).ceil() * 1e3 / hz);
        let time = |ms: f64| Duration::from_secs_f64(ms / 1e3);
        let sample = |frame| {
            let load = probe_load(frame, time(shown(work_ms + noise_ms / 2.0)));
            let work = work_ms + noise_ms * random.random::<f64>() + crate::units::millis(load);
            Sample {
                load,
                interval: time(shown(work) + 0.1 * random.random::<f64>()),
                ..Sample::default()
            }
        };
        (0..90).map(sample).collect()
    }

    fn verdict(on: &[Sample], off: &[Sample], refresh_hz: Option<f64>, accepted: bool) -> Verdict {
        judge(&Evidence { vsync_on: on, vsync_off: off, refresh_hz, accepted }).verdict
    }

    #[test]
    fn each_kind_of_display_is_told_apart_at_any_rate_known_or_not() {
        for hertz in [24.0, 59.94, 75.0, 144.0, 360.0] {
            let (synced, free) = (probe(0.7, 0.3, Some(hertz), 1), probe(0.7, 0.3, None, 2));
            for known in [Some(hertz), None] {
                assert_eq!(verdict(&synced, &free, known, true), Verdict::Working);
                assert_eq!(verdict(&free, &free, known, true), Verdict::Ignored);
                assert_eq!(verdict(&free, &free, known, false), Verdict::Unsupported);
                assert_eq!(verdict(&synced, &synced, known, true), Verdict::Forced);
            }
        }
    }

    #[test]
    fn a_machine_that_happens_to_draw_at_60_fps_is_never_called_synced() {
        for seed in 0..200 {
            for noise in [0.0, 1.0, 4.0, 12.0] {
                let [on, off] =
                    [0, 1000].map(|salt| probe(16.6 - noise / 2.0, noise, None, seed + salt));
                assert_eq!(verdict(&on, &off, Some(60.0), true), Verdict::Inconclusive);
            }
        }
    }

    #[test]
    fn a_synced_loop_with_little_slack_still_works() {
        let (on, off) = (probe(13.0, 0.5, Some(60.0), 1), probe(13.0, 0.5, None, 2));
        assert_eq!(verdict(&on, &off, None, true), Verdict::Working);
    }

    #[test]
    fn a_fast_display_of_unknown_rate_is_not_called_ignored_when_the_load_makes_it_miss() {
        let (on, off) = (probe(3.9, 0.1, Some(240.0), 1), probe(0.5, 0.1, None, 2));
        assert_eq!(verdict(&on, &off, None, true), Verdict::Inconclusive);
    }

    #[test]
    fn thin_evidence_is_inconclusive() {
        let synced = probe(1.0, 0.3, Some(60.0), 1);
        let no_time =
            [Sample { load: Duration::ZERO, interval: Duration::ZERO, ..Sample::default() }; 90];
        for other in [&synced[..20], &[], &no_time] {
            assert_eq!(verdict(&synced, other, Some(60.0), true), Verdict::Inconclusive);
        }
    }
}

//! The verdict of `judder compare`, and its reason in words.

use super::evidence::{self, Behaviour};
use crate::frames::{FrameRecord, Pacing, Purpose};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Working,
    Ignored,
    Forced,
    Unsupported,
    Inconclusive,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What is known beside the frames.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    /// What the display says of itself.
    pub refresh_hz: Option<f64>,
    /// Whether the driver accepted the request for vsync.
    pub accepted: bool,
    /// Our own work in every frame.
    pub load: Duration,
}

#[derive(serde::Serialize)]
pub struct Finding {
    pub verdict: Verdict,
    pub reason: String,
    /// The rate that the loop was held to, if it was.
    #[serde(skip)]
    pub synced_hz: Option<f64>,
}

/// `stages` are the frames of each stretch of the comparison.
pub fn judge(stages: &[&[FrameRecord]], conditions: Conditions) -> Finding {
    use Behaviour::{Outruns, Slow, TooFewFrames, Uneven, Waits};
    let Conditions { refresh_hz, accepted, load } = conditions;
    let on_and_off = |purpose| {
        [Pacing::VSYNC, Pacing::UNCAPPED].map(|pacing| {
            let found = stages.iter().find(|it| (it[0].pacing, it[0].purpose) == (pacing, purpose));
            found.copied().unwrap_or_default()
        })
    };
    let [(on, on_fps), (off, off_fps)] =
        evidence::from_display_times(on_and_off(Purpose::Measure), refresh_hz, load)
            .unwrap_or_else(|| {
                evidence::from_probes(on_and_off(Purpose::ProbeVsync), refresh_hz, load)
            });
    let verdict = match (on, off) {
        (_, TooFewFrames) => Verdict::Inconclusive,
        (Waits, Outruns | Slow) => Verdict::Working,
        (Waits, Waits) => Verdict::Forced,
        (Outruns, _) if accepted => Verdict::Ignored,
        (Outruns, _) => Verdict::Unsupported,
        _ => Verdict::Inconclusive,
    };
    let reason = match (on, off) {
        (TooFewFrames, _) | (_, TooFewFrames) => {
            "It was stopped, or too few frames were drawn, to tell.".into()
        }
        (Waits, Outruns | Slow) => format!(
            "With vsync on, frames wait for the display at {on_fps:.1} Hz. With it off, they do not wait."
        ),
        (Waits, Waits) => format!(
            "Frames are held to {off_fps:.1} FPS even with vsync off, by the driver, the compositor or a limiter."
        ),
        (Outruns, _) => {
            let driver = if accepted { "accepts" } else { "refuses" };
            format!(
                "The driver {driver} vsync, and frames come at {on_fps:.0} FPS without waiting."
            )
        }
        (Slow, _) => format!(
            "At {off_fps:.0} FPS this machine draws no faster than the display, so vsync has nothing to hold back."
        ),
        (Uneven, _) | (_, Uneven) => "Frame times were too uneven to tell.".into(),
    };
    Finding { verdict, reason, synced_hz: (on == Waits).then_some(on_fps) }
}

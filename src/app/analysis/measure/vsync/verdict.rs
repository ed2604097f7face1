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

impl Verdict {
    pub fn headline(self) -> String {
        let subject = if self == Self::Inconclusive { "The comparison" } else { "Vsync" };
        format!("{subject} is {}.", format!("{self:?}").to_lowercase())
    }
}

/// What is known beside the frames.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    /// What the display says of itself.
    pub refresh_hz: Option<f64>,
    /// The report's average rates with vsync on and off, which the reason quotes.
    pub average_fps: [f64; 2],
    /// Whether the driver accepted the request for vsync.
    pub accepted: bool,
    /// Our own work in every frame.
    pub load: Duration,
    /// Whether the comparison ran to its end.
    pub finished: bool,
    pub macos: bool,
    /// macOS applies no vsync to a covered window.
    pub covered: bool,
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
    use Behaviour::{Hidden, Outruns, Slow, TooFewFrames, Waits};
    use Verdict::{Forced, Ignored, Inconclusive, Unsupported, Working};
    let Conditions { refresh_hz, average_fps: [with, without], load, .. } = conditions;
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
    let hertz = refresh_hz.unwrap_or(f64::NAN);
    let held_too_fast =
        conditions.macos && on_fps > 1.1 * hertz && (on == Waits || off_fps > 1.25 * on_fps);
    let free = format!("frames come at {with:.1} FPS without waiting");
    let (verdict, reason) = match (on, off) {
        _ if conditions.covered || on == Hidden => {
            (Inconclusive, "The window was hidden for a while.".into())
        }
        (TooFewFrames, _) | (_, TooFewFrames) => match conditions.finished {
            true => (Inconclusive, "Too few frames were drawn to tell.".into()),
            false => (Inconclusive, "It was stopped, or hidden, before it could tell.".into()),
        },
        _ if held_too_fast => (
            Ignored,
            format!(
                "Frames are held to {with:.1} FPS, not to the display's rate: a known fault of OpenGL on macOS."
            ),
        ),
        (Waits, Outruns | Slow) => (
            Working,
            format!("With it on, frames wait for the display, and come at {with:.1} FPS."),
        ),
        (Waits, Waits) => {
            (Forced, format!("Even with it off, frames are held to {without:.1} FPS."))
        }
        (Outruns, _) if conditions.accepted => {
            (Ignored, format!("The driver accepts it, but {free}."))
        }
        (Outruns, _) => (Unsupported, format!("The driver refuses it, and {free}.")),
        (Slow, _) => (
            Inconclusive,
            format!("At {without:.1} FPS with vsync off, there is too little to hold back."),
        ),
        _ => (Inconclusive, "Frame times were too uneven to tell.".into()),
    };
    Finding { verdict, reason, synced_hz: (on == Waits).then_some(on_fps) }
}

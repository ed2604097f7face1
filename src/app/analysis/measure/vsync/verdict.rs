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
    /// What to do about it.
    #[serde(skip)]
    pub next: &'static str,
    /// The rate that the loop was held to, if it was.
    #[serde(skip)]
    pub synced_hz: Option<f64>,
}

/// `stages` are the frames of each stretch of the comparison.
pub fn judge(stages: &[&[FrameRecord]], conditions: Conditions) -> Finding {
    use Behaviour::{Hidden, Outruns, Slow, TooFewFrames, Waits};
    let Conditions { refresh_hz, accepted, load, finished, macos, covered } = conditions;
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
    let held_too_fast = macos && on_fps > 1.1 * hertz && (on == Waits || off_fps > 1.25 * on_fps);
    let (verdict, reason, next) = match (on, off) {
        _ if covered || on == Hidden => (
            Verdict::Inconclusive,
            "The window was hidden for a while, and vsync does not apply to a hidden window."
                .into(),
            "Run it again with the window in view.",
        ),
        (TooFewFrames, _) | (_, TooFewFrames) if finished => (
            Verdict::Inconclusive,
            "Too few frames were drawn to tell.".into(),
            "Run it again with a longer --seconds, or with less --load.",
        ),
        (TooFewFrames, _) | (_, TooFewFrames) => (
            Verdict::Inconclusive,
            "It was stopped, or its window hidden, before it had measured vsync both on and off."
                .into(),
            "Let it run to its end with the window in view.",
        ),
        _ if held_too_fast => (
            Verdict::Ignored,
            format!(
                "Vsync holds frames to {on_fps:.0} FPS, not to the display's {hertz:.0} Hz: a known fault of OpenGL on macOS."
            ),
            "Pace frames with `judder --cap display` instead.",
        ),
        (Waits, Outruns | Slow) => (
            Verdict::Working,
            format!(
                "With vsync on, frames wait for the display at {on_fps:.1} Hz. With it off, they do not wait."
            ),
            "Run `judder` and press V to see the difference.",
        ),
        (Waits, Waits) => (
            Verdict::Forced,
            format!(
                "Frames are held to {off_fps:.1} FPS even with vsync off, by the driver, the compositor or a limiter."
            ),
            "To run uncapped, set the driver's vsync to application-controlled, or try --fullscreen.",
        ),
        (Outruns, _) => {
            let (verdict, driver) = if accepted {
                (Verdict::Ignored, "accepts")
            } else {
                (Verdict::Unsupported, "refuses")
            };
            (
                verdict,
                format!(
                    "The driver {driver} vsync, and frames come at {on_fps:.0} FPS without waiting."
                ),
                "Look for a vsync override in the driver's or compositor's settings, or pace frames with `judder --cap display`.",
            )
        }
        (Slow, _) => (
            Verdict::Inconclusive,
            format!(
                "Even with vsync off it draws only {off_fps:.0} FPS, which leaves vsync too little to hold back."
            ),
            "Run it again with less --load or a smaller --size.",
        ),
        _ => (
            Verdict::Inconclusive,
            "Frame times were too uneven to tell.".into(),
            "Close other programs, and run it again.",
        ),
    };
    Finding { verdict, reason, next, synced_hz: (on == Waits).then_some(on_fps) }
}

//! Whether vsync works here, in words.

use crate::analysis::measure::vsync::{Doubt, Finding, Outcome, Verdict, Whose};

pub fn headline(finding: &Finding) -> &'static str {
    match finding.verdict() {
        Verdict::Working => "Vsync is working.",
        Verdict::Ignored => "Vsync is ignored.",
        Verdict::Forced => "Vsync is forced.",
        Verdict::Limited => "A frame limit is on.",
        Verdict::Unsupported => "Vsync is unsupported.",
        Verdict::Inconclusive => "The comparison is inconclusive.",
    }
}

/// `frames_queued` is whether display times show that frames queued for the screen with vsync off.
pub fn reason(finding: &Finding, frames_queued: bool) -> String {
    let on = finding.fps_with_vsync;
    let off = finding.fps_without_vsync;
    match finding.outcome {
        Outcome::Works(refreshes) if refreshes.whose == Whose::Unreported => {
            format!("It holds light frames to {on:.1} FPS, {refreshes}.")
        }
        Outcome::Works(refreshes) => {
            format!("It holds light frames to {:.1} FPS, {refreshes}.", refreshes.fps())
        }
        Outcome::Forced(refreshes) => {
            let other_cause =
                if frames_queued { "" } else { " A frame limit at that rate would look the same." };
            format!("Even with it off, frames are held to {off:.1} FPS, {refreshes}.{other_cause}")
        }
        Outcome::Dead => {
            let driver = if finding.verdict() == Verdict::Ignored {
                "accepts it, but"
            } else {
                "refuses it, and"
            };
            format!("The driver {driver} light frames come at {on:.1} FPS, faster than the screen.")
        }
        Outcome::Limited { vsync_is_dead } => {
            let other_fault = if vsync_is_dead {
                " Vsync is ignored too: with it on, they still outrun the screen."
            } else {
                ""
            };
            format!(
                "Even with vsync off, something that is not the screen holds frames to {off:.1} FPS.{other_fault}"
            )
        }
        Outcome::MacosFault => format!(
            "With it on, frames come at {on:.1} FPS, faster than the screen: a known fault of OpenGL on macOS."
        ),
        Outcome::Held => format!(
            "Even with vsync off, frames are held to about {off:.0} FPS. Either vsync is forced, or a frame limit is on."
        ),
        Outcome::TooSlow => format!(
            "Even light frames come at only {off:.1} FPS with vsync off, which is too slow to see whether it works."
        ),
        Outcome::Unclear => format!(
            "Light frames come at {on:.1} FPS with vsync on, and at {off:.1} with it off. That shows neither a monitor's rate nor a frame limit."
        ),
        Outcome::NotMeasured(doubt) => of_doubt(doubt).into(),
    }
}

fn of_doubt(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Stopped => "It was stopped, or hidden, before it could tell.",
        Doubt::TooFewFrames => "Too few frames were drawn to tell.",
        Doubt::Hidden => "The window was hidden for a while.",
        Doubt::Disturbed => "Vsync on and off could not both be measured undisturbed.",
    }
}

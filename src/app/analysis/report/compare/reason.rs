//! What `judder compare` found, in words. Every rate that they quote is one of the table's.

use crate::analysis::measure::vsync::{Doubt, Finding, Headroom, Pace, Paces, Refreshes, Verdict};
use crate::analysis::measure::vsync::{Whose, reaches};

/// The verdict as a sentence. Frames that are slower than the screen need none, as the reason says it all.
pub fn headline(finding: &Finding) -> Option<&'static str> {
    match finding.verdict() {
        Verdict::Working => Some("Vsync is working."),
        Verdict::Ignored => Some("Vsync is ignored."),
        Verdict::Forced => Some("Vsync is forced."),
        Verdict::Limited => Some("A frame limit is on."),
        Verdict::Unsupported => Some("Vsync is unsupported."),
        Verdict::Inconclusive if finding.needs_a_fraction() => None,
        Verdict::Inconclusive => Some("The comparison is inconclusive."),
    }
}

/// `frames_queued` is whether display times show that frames queued for the screen with vsync off.
pub fn reason(finding: &Finding, frames_queued: bool) -> String {
    let paces = match finding.paces {
        Ok(paces) => paces,
        Err(doubt) => return of_doubt(doubt).into(),
    };
    let on = paces.fps_with_vsync;
    let off = paces.fps_without_vsync;
    match (paces.without_vsync, paces.with_vsync) {
        (Pace::Limit, with_vsync) => {
            let held = format!(
                "Even with vsync off, something that is not the screen holds frames to {off:.1} FPS."
            );
            match with_vsync {
                Pace::Display(_) => format!("{held} With it on, they come {with_vsync}."),
                _ => held,
            }
        }
        (Pace::Display(refreshes), _) => {
            let other_cause =
                if frames_queued { "" } else { " A frame limit at that rate would look the same." };
            format!("Even with it off, frames are held to {off:.1} FPS, {refreshes}.{other_cause}")
        }
        _ if finding.has_macos_fault() => format!(
            "Frames are held to {on:.1} FPS, not to the screen's rate: a known fault of OpenGL on macOS."
        ),
        (_, Pace::Display(refreshes)) => of_working_vsync(finding, paces, refreshes),
        (_, Pace::Outruns) if finding.verdict() == Verdict::Ignored => {
            format!(
                "The driver accepts it, but frames come at {on:.1} FPS, faster than the screen."
            )
        }
        (_, Pace::Outruns) => {
            format!(
                "The driver refuses it, and frames come at {on:.1} FPS, faster than the screen."
            )
        }
        _ => of_unseen_vsync(finding, paces),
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

fn of_working_vsync(finding: &Finding, paces: Paces, refreshes: Refreshes) -> String {
    let on = paces.fps_with_vsync;
    let off = paces.fps_without_vsync;
    if refreshes.whose == Whose::Unreported {
        return format!("With it on, frames wait, and come at {on:.1} FPS, {refreshes}.");
    }
    if !refreshes.is_full_rate() {
        return format!("{}. Vsync holds it to {on:.1} FPS, {refreshes}.", speed(finding, paces));
    }
    let mut text = format!("With it on, frames wait for the screen, and come at {on:.1} FPS.");
    if !reaches(on, refreshes.hz) {
        text += " Some miss their refresh.";
    }
    if finding.headroom() < Some(Headroom::Plenty) {
        text += &format!(" With it off they come at {off:.1} FPS, so there is little to spare.");
    }
    text
}

/// For frames that neither kept to a monitor nor outran them all.
fn of_unseen_vsync(finding: &Finding, paces: Paces) -> String {
    let speed = speed(finding, paces);
    let on = paces.fps_with_vsync;
    let changed_nothing = paces.with_vsync == Pace::Work;
    match finding.headroom() {
        Some(Headroom::Slower) if paces.without_vsync == Pace::Unknown => {
            format!(
                "{speed}. Either the machine is that slow or a frame limit is on: the test could not tell which."
            )
        }
        Some(Headroom::Slower) if changed_nothing => {
            format!("{speed}, so vsync has nothing to wait for.")
        }
        Some(Headroom::Slower) => format!("{speed}. With vsync on it draws {on:.1}."),
        Some(Headroom::AboutTheRate | Headroom::LittleToSpare) if !has_faster_monitor(finding) => {
            format!("{speed}. That is too near for vsync to be seen at work.")
        }
        _ if !changed_nothing => {
            format!("{speed}. With vsync on it draws {on:.1}, which is no rate of a monitor's.")
        }
        Some(_) => format!(
            "{speed}, and as many with it on. Either vsync has no effect, or it follows a faster monitor."
        ),
        None => format!(
            "{speed}, and as many with it on. The screen reports no rate, so either it is faster than that or vsync has no effect."
        ),
    }
}

fn has_faster_monitor(finding: &Finding) -> bool {
    let display = &finding.conditions.display;
    finding.headroom() > Some(Headroom::AboutTheRate) && display.fastest_hz() > display.refresh_hz()
}

/// A sentence without its full stop.
fn speed(finding: &Finding, paces: Paces) -> String {
    let draws = format!("With vsync off this draws {:.1} FPS", paces.fps_without_vsync);
    let hz = finding.refresh_hz().unwrap_or_default();
    match finding.headroom() {
        Some(Headroom::Slower) => format!("{draws}, which is less than the screen's {hz:.0} Hz"),
        Some(Headroom::AboutTheRate) => format!("{draws}, which is about the screen's {hz:.0} Hz"),
        Some(Headroom::LittleToSpare) => format!("{draws}, a little over the screen's {hz:.0} Hz"),
        Some(Headroom::Plenty) | None => draws,
    }
}

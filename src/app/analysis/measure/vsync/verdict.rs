//! The verdict of `judder compare`, and its reason in words.
//!
//! # How the verdict is reached
//!
//! In go two measurements of the same picture: one with vsync on, and one with it off. Out come a
//! verdict, the refresh rate to choose caps by, and whether the machine is slower than the screen.
//!
//! Drivers report success whatever they do, so only the frames are believed. `evidence.rs` looks at
//! both measurements, and decides for each whether the loop *waited* for the display. It needs both,
//! because one alone cannot tell a loop that waits from a machine that is just that slow. The pair
//! then gives the verdict:
//!
//! | With vsync on | With vsync off | Verdict |
//! |---|---|---|
//! | is held, on macOS, to a rate over every monitor's | | ignored |
//! | waits | does not wait | working |
//! | waits | still waits | forced |
//! | outruns the display | | ignored, or unsupported if the driver refused vsync |
//! | anything else | | inconclusive |
//!
//! A machine that is slower than the screen never has to wait, so its verdict is usually
//! inconclusive. It still gets advice: see `report/compare/advice.rs`.

use super::comparison::{Comparison, Measurement, Spoilt};
use super::evidence::{self, Behaviour, Evidence};
use crate::frames::{DisplayStatus, Pacing};
use crate::units::millis;
use std::time::Duration;

/// A measured rate within this share of a reported one is that rate.
const SAME_RATE: f64 = 0.05;
/// A machine that draws under this share of the refresh rate is slower than the screen.
const SLOWER: f64 = 0.97;
/// OpenGL on macOS can hold frames to 80 or 120 FPS on 60 Hz. This much over the rate shows it.
const HELD_TOO_FAST: f64 = 1.1;
/// If turning vsync off gains this much, something was holding the frames back.
const LET_GO: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Working,
    Ignored,
    Forced,
    Unsupported,
    Inconclusive,
}

/// What is known beside the frames.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub display: DisplayStatus,
    /// The work that `--load` adds to every frame.
    pub load: Duration,
    /// Whether the comparison ran to its end.
    pub finished: bool,
    pub macos: bool,
}

#[derive(serde::Serialize)]
pub struct Finding {
    pub verdict: Verdict,
    pub reason: String,
    /// The rate that vsync was measured to follow, or else the one that the display reports.
    #[serde(skip)]
    pub refresh_hz: Option<f64>,
    /// The uncapped frame rate, if it is less than the refresh rate.
    #[serde(skip)]
    pub too_slow_at: Option<f64>,
}

impl Finding {
    /// The verdict as a sentence. A slow machine needs none, as its reason says it all.
    pub fn headline(&self) -> Option<&'static str> {
        match self.verdict {
            Verdict::Working => Some("Vsync is working."),
            Verdict::Ignored => Some("Vsync is ignored."),
            Verdict::Forced => Some("Vsync is forced."),
            Verdict::Unsupported => Some("Vsync is unsupported."),
            Verdict::Inconclusive if self.too_slow_at.is_some() => None,
            Verdict::Inconclusive => Some("The comparison is inconclusive."),
        }
    }
}

pub fn judge(comparison: &Comparison, conditions: Conditions) -> Finding {
    let inconclusive = |reason: &str| Finding {
        verdict: Verdict::Inconclusive,
        reason: reason.into(),
        refresh_hz: conditions.display.refresh_hz(),
        too_slow_at: None,
    };
    let on = comparison.measurement(Pacing::VSYNC);
    let off = comparison.measurement(Pacing::UNCAPPED);
    let Some((on, off)) = on.zip(off) else {
        return inconclusive(too_few_frames(conditions));
    };
    match on.spoilt.or(off.spoilt) {
        Some(Spoilt::Hidden) => inconclusive("The window was hidden for a while."),
        Some(_) => inconclusive("Vsync on and off could not both be measured undisturbed."),
        None => Case::new(&on, &off, conditions).finding(),
    }
}

fn too_few_frames(conditions: Conditions) -> &'static str {
    if conditions.finished {
        "Too few frames were drawn to tell."
    } else {
        "It was stopped, or hidden, before it could tell."
    }
}

/// All that the verdict rests on.
struct Case {
    with_vsync: Evidence,
    without_vsync: Evidence,
    /// The average rates, which are the table's and so the ones to quote.
    synced_fps: f64,
    uncapped_fps: f64,
    conditions: Conditions,
}

impl Case {
    fn new(on: &Measurement, off: &Measurement, conditions: Conditions) -> Self {
        let Conditions { display, load, .. } = conditions;
        let [with_vsync, without_vsync] =
            evidence::from_display_times(on.frames, off.frames, &display, load)
                .unwrap_or_else(|| evidence::from_probes(on.probe, off.probe, &display, load));
        Self {
            with_vsync,
            without_vsync,
            synced_fps: on.stretch.figures.fps.average,
            uncapped_fps: off.stretch.figures.fps.average,
            conditions,
        }
    }

    fn finding(&self) -> Finding {
        let (verdict, mut reason) = self.verdict();
        let reported_hz = self.conditions.display.refresh_hz();
        let was_held = self.with_vsync.behaviour == Behaviour::Waits && verdict != Verdict::Ignored;
        let refresh_hz = if was_held { Some(self.rate_followed()) } else { reported_hz };

        // Under forced vsync, the uncapped rate is not the machine's own.
        let is_own_rate = matches!(verdict, Verdict::Working | Verdict::Inconclusive);
        let outpaced_by =
            refresh_hz.filter(|hertz| is_own_rate && self.uncapped_fps < SLOWER * hertz);
        if let Some(hertz) = outpaced_by {
            let slowness = self.slowness(hertz);
            reason = match verdict {
                Verdict::Working => format!("{reason} {slowness}."),
                _ => format!("{slowness}, so vsync has nothing to wait for."),
            };
        }
        if let (Some(measured), Some(own)) = (refresh_hz, self.conditions.display.monitors.own)
            && was_held
            && !is_same_rate(measured, own)
        {
            reason += &format!(" The window's monitor reports a different rate: {own:.1} Hz.");
        }
        Finding { verdict, reason, refresh_hz, too_slow_at: outpaced_by.map(|_| self.uncapped_fps) }
    }

    fn verdict(&self) -> (Verdict, String) {
        use Behaviour::{Outruns, Slow, TooFewFrames, Waits};
        let on = self.synced_fps;
        let off = self.uncapped_fps;
        match (self.with_vsync.behaviour, self.without_vsync.behaviour) {
            (TooFewFrames, _) | (_, TooFewFrames) => {
                (Verdict::Inconclusive, too_few_frames(self.conditions).into())
            }
            _ if self.has_macos_fault() => (
                Verdict::Ignored,
                format!(
                    "Frames are held to {on:.1} FPS, not to the display's rate: a known fault of OpenGL on macOS."
                ),
            ),
            (Waits, Outruns | Slow) => (
                Verdict::Working,
                format!("With it on, frames wait for the display, and come at {on:.1} FPS."),
            ),
            (Waits, Waits) => {
                (Verdict::Forced, format!("Even with it off, frames are held to {off:.1} FPS."))
            }
            (Outruns, _) if self.conditions.display.vsync_accepted => (
                Verdict::Ignored,
                format!("The driver accepts it, but frames come at {on:.1} FPS without waiting."),
            ),
            (Outruns, _) => (
                Verdict::Unsupported,
                format!("The driver refuses it, and frames come at {on:.1} FPS without waiting."),
            ),
            (Slow, Outruns) => (
                Verdict::Inconclusive,
                format!(
                    "Vsync slows frames from {off:.0} to {on:.0} FPS, but they do not seem to wait for a refresh."
                ),
            ),
            (Slow, _) => (
                Verdict::Inconclusive,
                format!(
                    "This draws {off:.0} FPS with vsync off, which is not fast enough to show whether vsync holds frames back."
                ),
            ),
            _ => (Verdict::Inconclusive, "Frame times were too uneven to tell.".into()),
        }
    }

    fn has_macos_fault(&self) -> bool {
        let Some(fastest_hz) = self.conditions.display.fastest_hz() else { return false };
        let held_fps = self.with_vsync.fps;
        let is_held = self.with_vsync.behaviour == Behaviour::Waits
            || self.without_vsync.fps > LET_GO * held_fps;
        self.conditions.macos && is_held && held_fps > HELD_TOO_FAST * fastest_hz
    }

    /// The refresh rate that vsync follows, given that it held the frames. That is a monitor's
    /// reported rate if the frames bear it out, since a report is more exact than a measurement.
    fn rate_followed(&self) -> f64 {
        let held_fps = self.with_vsync.fps;
        let explains = |&hertz: &f64| {
            // A machine that cannot make every refresh is held to every second or third.
            let is_too_slow = self.uncapped_fps < hertz;
            let refreshes = if is_too_slow { (hertz / held_fps).round().max(1.0) } else { 1.0 };
            is_same_rate(held_fps * refreshes, hertz)
        };
        self.conditions.display.possible_hz().find(explains).unwrap_or(held_fps.round())
    }

    fn slowness(&self, refresh_hz: f64) -> String {
        let load = self.conditions.load;
        let subject = if load.is_zero() {
            "This".to_owned()
        } else {
            format!("With {} ms of added work, this", millis(load))
        };
        let fps = self.uncapped_fps;
        format!("{subject} draws {fps:.0} FPS, which is less than the screen's {refresh_hz:.0} Hz")
    }
}

fn is_same_rate(measured: f64, reported: f64) -> bool {
    (measured / reported - 1.0).abs() <= SAME_RATE
}

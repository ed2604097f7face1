//! What `judder compare` found: what set the pace with vsync off, and what set it with vsync on.
//!
//! # How it is found
//!
//! Drivers report success whatever they do, so only the frames are believed. The same evidence
//! serves with display times and without.
//!
//! With vsync off, a probe (`probe.rs`) tells whether the loop waits. If it does not, the work sets
//! the pace. If it does, the rate tells what for: a monitor, or an outside limit.
//!
//! With vsync on, the frames are compared with those. If vsync slowed them to a monitor's rate, or
//! to a fraction of it, that monitor sets the pace. If it changed nothing, the cause is the same.
//!
//! | With vsync off | With vsync on | Verdict |
//! |---|---|---|
//! | a limit | | limited |
//! | a monitor | | forced |
//! | | a monitor | working |
//! | | faster than any monitor | ignored, or unsupported if the driver refused vsync |
//! | | the work, or it cannot be told | inconclusive |

use super::comparison::{Comparison, Measurement, Spoilt};
use super::pace::{EXACTLY, MOSTLY_WORK, NEARLY, Pace, Rates, Refreshes, Whose};
use super::pace::{is_monitors_rate, outruns, reaches};
use super::probe::loop_waits;
use crate::frames::{DisplayStatus, FrameRecord, Pacing, USUAL_HZ};
use crate::units::{median, millis, per_second};
use std::time::Duration;

/// The median of fewer frames than this means little.
const FEWEST_FRAMES: usize = 10;
/// Two measurements of one loop differ by less than this share.
const LEAST_GAIN: f64 = 0.02;
/// Frames that vsync holds are this many times nearer to its rate than to their rate without it.
const NEARER: f64 = 8.0;
/// A loop that gains this share with vsync off has plainly been let go.
const PLAIN_GAIN: f64 = 0.25;
/// After the warm-up no queue lets extra frames through, so this much over the rate shows that none waits.
const FASTER_THAN_VSYNC: f64 = 1.05;
/// To see whether frames keep a constant rate, they are cut into this many parts.
const PARTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Working,
    Ignored,
    Forced,
    Limited,
    Unsupported,
    Inconclusive,
}

/// What is known beside the frames.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub display: DisplayStatus,
    /// The work that is added to every frame.
    pub load: Duration,
    /// Whether the comparison ran to its end.
    pub finished: bool,
    /// Whether the window was hidden when it ended.
    pub is_hidden: bool,
    /// As `std::env::consts::OS` names it.
    pub os: &'static str,
}

/// Why there are no two measurements to judge.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Stopped,
    TooFewFrames,
    Hidden,
    Disturbed,
}

#[derive(Clone, Copy)]
pub struct Paces {
    pub with_vsync: Pace,
    pub without_vsync: Pace,
    /// The mean rates, which are the table's and so the ones to quote.
    pub fps_with_vsync: f64,
    pub fps_without_vsync: f64,
}

/// How the frame rate with vsync off compares with the screen's rate.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Headroom {
    Slower,
    AboutTheRate,
    LittleToSpare,
    Plenty,
}

pub struct Finding {
    pub paces: Result<Paces, Doubt>,
    pub conditions: Conditions,
}

impl Finding {
    pub fn of(comparison: &Comparison, conditions: Conditions) -> Self {
        Self { paces: Paces::of(comparison, &conditions), conditions }
    }

    pub fn verdict(&self) -> Verdict {
        let Ok(paces) = self.paces else { return Verdict::Inconclusive };
        match (paces.without_vsync, paces.with_vsync) {
            (Pace::Limit, _) => Verdict::Limited,
            (Pace::Display(_), _) => Verdict::Forced,
            _ if self.has_macos_fault() => Verdict::Ignored,
            (_, Pace::Display(_)) => Verdict::Working,
            (_, Pace::Outruns) if self.conditions.display.vsync_accepted => Verdict::Ignored,
            (_, Pace::Outruns) => Verdict::Unsupported,
            _ => Verdict::Inconclusive,
        }
    }

    /// OpenGL on macOS can hold frames to 80 or 120 FPS on a 60 Hz screen.
    pub fn has_macos_fault(&self) -> bool {
        let is_too_fast = |hz| outruns(hz, FASTER_THAN_VSYNC, &self.conditions.display);
        self.conditions.os == "macos" && self.unreported_hz().is_some_and(is_too_fast)
    }

    /// The rate that vsync was measured to follow, if no monitor reports it.
    pub fn unreported_hz(&self) -> Option<f64> {
        match self.paces.ok()?.with_vsync {
            Pace::Display(Refreshes { whose: Whose::Unreported, hz, .. }) => Some(hz),
            _ => None,
        }
    }

    /// The screen's rate as it is reported, or else as it was measured.
    pub fn refresh_hz(&self) -> Option<f64> {
        self.conditions.display.refresh_hz().or(self.unreported_hz())
    }

    /// The rate against which variable refresh is tested. A measured one is believed before a report.
    pub fn tested_hz(&self) -> f64 {
        self.unreported_hz().or(self.conditions.display.refresh_hz()).unwrap_or(USUAL_HZ)
    }

    /// `None` if something holds the frames even with vsync off, or the screen reports no rate.
    pub fn headroom(&self) -> Option<Headroom> {
        let paces = self.paces.ok().filter(|paces| !is_held(paces.without_vsync))?;
        let fps = paces.fps_without_vsync;
        let hz = self.conditions.display.refresh_hz()?;
        Some(match fps / hz - 1.0 {
            _ if !reaches(fps, hz) => Headroom::Slower,
            ..LEAST_GAIN => Headroom::AboutTheRate,
            ..PLAIN_GAIN => Headroom::LittleToSpare,
            _ => Headroom::Plenty,
        })
    }

    /// Whether the frames cannot keep to the screen's rate, and so need a fraction of it.
    pub fn needs_a_fraction(&self) -> bool {
        let Ok(paces) = self.paces else { return false };
        match (self.headroom(), paces.with_vsync) {
            (_, Pace::Display(refreshes)) if refreshes.whose != Whose::Own => false,
            (Some(Headroom::AboutTheRate), Pace::Display(refreshes)) => refreshes.per_frame > 1,
            (headroom, _) => headroom == Some(Headroom::Slower),
        }
    }
}

fn is_held(pace: Pace) -> bool {
    matches!(pace, Pace::Display(_) | Pace::Limit)
}

impl Paces {
    fn of(comparison: &Comparison, conditions: &Conditions) -> Result<Self, Doubt> {
        let too_few = match conditions {
            Conditions { finished: true, .. } => Doubt::TooFewFrames,
            Conditions { is_hidden: true, .. } => Doubt::Hidden,
            _ => Doubt::Stopped,
        };
        let on = comparison.measurement(Pacing::VSYNC).ok_or(too_few)?;
        let off = comparison.measurement(Pacing::UNCAPPED).ok_or(too_few)?;
        match on.spoilt.or(off.spoilt) {
            Some(Spoilt::Hidden) => return Err(Doubt::Hidden),
            Some(_) => return Err(Doubt::Disturbed),
            None if on.frames.len().min(off.frames.len()) < FEWEST_FRAMES => return Err(too_few),
            None => {}
        }
        let without_vsync = pace_without_vsync(&off, conditions);
        Ok(Self {
            with_vsync: pace_with_vsync(&on, &off, without_vsync, &conditions.display),
            without_vsync,
            fps_with_vsync: rates(&on).mean,
            fps_without_vsync: rates(&off).mean,
        })
    }
}

fn rates(measurement: &Measurement) -> Rates {
    let figures = &measurement.stretch.figures;
    Rates { mean: figures.fps.average, median: per_second(1e3, figures.frame_ms.p50) }
}

fn pace_without_vsync(off: &Measurement, conditions: &Conditions) -> Pace {
    let Conditions { display, load, .. } = conditions;
    let rates = rates(off);
    let is_mostly_load = load.as_secs_f64() * rates.median > MOSTLY_WORK;
    match loop_waits(off.probe, off.stretch.figures.frame_ms.p50, *load) {
        Some(true) => {}
        None if !is_mostly_load => return Pace::Unknown,
        _ => return Pace::Work,
    }
    // Vsync gives a frame a second refresh only if it cannot make the first. A limit needs no such reason.
    let needs_them_all = |refreshes: &Refreshes| {
        refreshes.per_frame == 1
            || load.as_secs_f64() * refreshes.hz > f64::from(refreshes.per_frame - 1)
    };
    let kept_to = Refreshes::matching(rates, EXACTLY, display).filter(needs_them_all);
    match kept_to.or_else(|| another_monitors_full_rate(rates, display)) {
        Some(refreshes) => Pace::Display(refreshes),
        None if display.fastest_hz().is_none() => unreported(rates),
        None => Pace::Limit,
    }
}

/// `Refreshes::matching` takes 60 FPS for half of the screen's 120 Hz, even beside a monitor of 60 Hz.
fn another_monitors_full_rate(rates: Rates, display: &DisplayStatus) -> Option<Refreshes> {
    is_monitors_rate(rates.median, display).then_some(Refreshes {
        whose: Whose::Another,
        hz: rates.median,
        per_frame: 1,
    })
}

fn pace_with_vsync(
    on: &Measurement,
    off: &Measurement,
    without: Pace,
    display: &DisplayStatus,
) -> Pace {
    let with_it = rates(on);
    let mean_gain = rates(off).mean / with_it.mean - 1.0;
    let gain = mean_gain.min(rates(off).median / with_it.median - 1.0);
    if gain > LEAST_GAIN
        && let Some(refreshes) = Refreshes::matching(with_it, NEARLY.min(gain / NEARER), display)
    {
        return Pace::Display(refreshes);
    }
    if gain > PLAIN_GAIN && keeps_a_constant_rate(on.frames) {
        return unreported(with_it);
    }

    let changed_nothing = mean_gain.abs() < NEARLY;
    // A screen that reports no rate may be a very fast one, so a guess at it is not enough.
    let may_be_held = display.fastest_hz().is_none() && mean_gain > 1.0;
    if changed_nothing && is_held(without) {
        without
    } else if outruns(with_it.mean, FASTER_THAN_VSYNC, display) && !may_be_held {
        Pace::Outruns
    } else if changed_nothing {
        without
    } else {
        Pace::Unknown
    }
}

fn unreported(rates: Rates) -> Pace {
    let hz = (10.0 * rates.mean).round() / 10.0;
    Pace::Display(Refreshes { whose: Whose::Unreported, hz, per_frame: 1 })
}

/// A monitor runs on a crystal, and a machine's own speed wanders.
fn keeps_a_constant_rate(frames: &[FrameRecord]) -> bool {
    let length_ms = |part: &[FrameRecord]| millis(part.iter().map(|frame| frame.time.raw).sum());
    let lengths: Vec<_> = frames.chunks_exact(frames.len() / PARTS).map(length_ms).collect();
    let usual = median(lengths.iter().copied()).unwrap_or(0.0);
    let unusual = lengths.iter().filter(|&&ms| (ms / usual - 1.0).abs() > EXACTLY).count();
    unusual <= lengths.len() / 4
}

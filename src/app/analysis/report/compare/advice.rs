//! The advice of `judder compare`: a look-up by what set the pace, whose table is in `docs/vsync.md`.
//! It does not rank the modes, because two seconds of a mode can be luck.

use super::changes::{change, changes, is_less};
use super::places;
use crate::analysis::measure::figures::Stretch;
use crate::analysis::measure::vsync::{
    Doubt, Finding, Fraction, Headroom, Measurement, Pace, Paces,
};
use crate::analysis::measure::vsync::{Plan, Refreshes, VariableRefresh, Verdict, Whose};
use crate::analysis::measure::vsync::{follows_frames, is_monitors_rate, reaches};
use crate::analysis::report::tables::{CPU, JUDDER};
use crate::frames::{Pacing, cap_just_under, is_same_cap};
use crate::units::on_off;
use serde::Serialize;

/// A cap costs frames, so it must cut judder to this share to be worth them.
const MORE_EVEN: f64 = 0.9;
/// The settings of the drivers' variables that force vsync on. Any value of 0 turns it off.
const FORCING: [&str; 2] = ["vblank_mode=3", "__GL_SYNC_TO_VBLANK=1"];

const COMPARE_AGAIN: &str =
    "Close other programs, leave the window alone and in view, and compare again.";
const WITHOUT_LOAD: &str =
    "To find out whether vsync works, compare again with no --game-fps or --load.";
const NEEDS_A_GPU: &str = "No GPU drew these frames, so this says nothing of games that use one. \
    If the machine has a GPU, install its driver and compare again.";

pub struct Advice {
    pub text: String,
    pub recommended: Option<Recommended>,
    /// The cap that the text tells a player to set, if any.
    pub cap: Option<f64>,
}

/// The settings that a player should choose.
#[derive(Clone, Copy, Serialize)]
pub struct Recommended {
    vsync: &'static str,
    cap_fps: Option<f64>,
}

/// All that the advice is looked up by.
pub struct Facts<'a> {
    pub finding: &'a Finding,
    pub plan: &'a Plan,
    pub variable_refresh: VariableRefresh,
    pub measurements: &'a [Measurement<'a>],
    /// The variables that can override vsync, as `NAME=value`.
    pub environment: &'a [String],
    pub is_software: bool,
}

fn recommend(pacing: Pacing, text: impl Into<String>) -> Advice {
    let recommended = Recommended { vsync: on_off(pacing.vsync), cap_fps: pacing.cap };
    Advice { text: text.into(), recommended: Some(recommended), cap: pacing.cap }
}

fn next_step(text: impl Into<String>) -> Advice {
    Advice { text: text.into(), recommended: None, cap: None }
}

impl Facts<'_> {
    /// `None` only if the comparison was stopped before the mode that the advice needs.
    pub fn advice(&self) -> Option<Advice> {
        let finished = self.finding.conditions.finished;
        let advice = match self.finding.paces {
            Ok(paces) => self.by_pace(paces),
            Err(Doubt::TooFewFrames) => Some(next_step("Compare again with a longer --seconds.")),
            Err(_) => None,
        };
        advice.or_else(|| finished.then(|| next_step(COMPARE_AGAIN)))
    }

    /// `None` if a mode that it needs was not measured undisturbed.
    fn by_pace(&self, paces: Paces) -> Option<Advice> {
        if let Some(variable) = self.overriding_variable() {
            let text =
                format!("{variable} is set, and can override vsync: unset it, and compare again.");
            return Some(next_step(text));
        }
        let finding = self.finding;
        match (paces.without_vsync, paces.with_vsync) {
            (Pace::Limit, _) => Some(self.for_a_limit(paces.fps_without_vsync)),
            (Pace::Display(refreshes), _) => Some(self.for_forced_vsync(refreshes)),
            _ if finding.has_macos_fault() => Some(next_step(
                "Games that draw with Metal, as most do, do not have this fault, so leave vsync on in those. \
                 In one that uses OpenGL, set a cap at the screen's rate.",
            )),
            (_, Pace::Outruns) => self.cap_in_place_of_vsync(),
            _ if finding.needs_a_fraction() => self.for_slow_frames(paces),
            (_, Pace::Display(refreshes)) if refreshes.whose == Whose::Unreported => {
                self.keep_it_on()
            }
            (_, Pace::Display(refreshes)) if !refreshes.is_full_rate() => {
                Some(self.for_the_wrong_rate(refreshes))
            }
            (_, Pace::Display(_)) => self.for_fast_frames(),
            _ => self.for_unseen_vsync(),
        }
    }

    fn overriding_variable(&self) -> Option<&String> {
        self.environment.iter().find(|variable| match self.finding.verdict() {
            Verdict::Working => false,
            Verdict::Forced | Verdict::Limited => FORCING.contains(&variable.as_str()),
            _ => variable.ends_with("=0"),
        })
    }

    fn for_a_limit(&self, limit_fps: f64) -> Advice {
        let look = places::of_a_limit(self.finding.conditions.os);
        let hz = self.finding.refresh_hz().unwrap_or(f64::INFINITY);
        next_step(if limit_fps > hz {
            format!(
                "It is over the screen's rate, so with vsync on it does no harm. To remove it, {look}."
            )
        } else if reaches(limit_fps, cap_just_under(hz)) {
            format!(
                "A limit just under the screen's rate is right for G-Sync or FreeSync: with either, leave it \
                 and keep vsync on. Otherwise, {look}."
            )
        } else {
            format!("If you did not mean to set it, {look}. Then compare again.")
        })
    }

    fn for_forced_vsync(&self, refreshes: Refreshes) -> Advice {
        let undo = "To run uncapped, look for vsync in the driver's and the desktop's settings.";
        if refreshes.whose == Whose::Another {
            return self.for_the_wrong_rate(refreshes);
        } else if !refreshes.is_full_rate() {
            return next_step(undo);
        }
        let fine = "That is fine for most games, and is the usual set-up for G-Sync and FreeSync.";
        let cap = cap_just_under(refreshes.hz);
        match self.variable_refresh {
            VariableRefresh::Active => recommend(
                self.plan.just_under,
                format!("{fine} This screen has variable refresh, so add a cap of {cap}. {undo}"),
            ),
            VariableRefresh::Inactive => recommend(Pacing::VSYNC, format!("{fine} {undo}")),
            VariableRefresh::Unknown => Advice {
                cap: Some(cap),
                ..recommend(
                    Pacing::VSYNC,
                    format!("{fine} With either, add a cap of {cap}. {undo}"),
                )
            },
        }
    }

    /// For frames that could keep to the screen's rate, but that vsync holds to another.
    fn for_the_wrong_rate(&self, refreshes: Refreshes) -> Advice {
        let other_monitor = "Make the window's monitor the primary one, or play in full screen, or give \
            both monitors the same rate.";
        let interval = "Look for a vsync setting such as \"half refresh rate\" in the driver's panel, and for \
            power saving. If there is none, turn triple buffering on.";
        next_step(if refreshes.whose == Whose::Another {
            format!("Vsync follows another monitor. {other_monitor} Then compare again.")
        } else if is_monitors_rate(refreshes.fps(), &self.finding.conditions.display) {
            format!(
                "That is also another monitor's rate, which vsync may be following. {other_monitor} {interval}"
            )
        } else {
            format!("{interval} Then compare again.")
        })
    }

    fn cap_in_place_of_vsync(&self) -> Option<Advice> {
        let capped = self.reached(self.plan.at_rate)?;
        let cap = capped.pacing.cap?;
        let savings = changes(self.mode(Pacing::UNCAPPED)?, capped);
        let text = match self.finding.refresh_hz() {
            Some(_) => {
                format!("a cap of {cap} instead, which is the screen's rate: it takes {savings}.")
            }
            None => format!(
                "a cap instead, at your screen's rate, which it does not report. Here a cap of {cap} takes {savings}."
            ),
        };
        if self.is_software {
            return Some(next_step(format!("{NEEDS_A_GPU} Until then, use {text}")));
        }
        Some(recommend(capped.pacing, format!("Use {text}")))
    }

    fn for_unseen_vsync(&self) -> Option<Advice> {
        let has_load = !self.finding.conditions.load.is_zero();
        let step = if has_load {
            WITHOUT_LOAD
        } else {
            "To find out whether vsync works, compare again with a small window, such as --size 320x240."
        };
        match self.finding.headroom() {
            Some(Headroom::AboutTheRate | Headroom::LittleToSpare)
                if has_load || !self.is_software =>
            {
                let advice = self.for_fast_frames()?;
                Some(Advice { text: format!("{} {step}", advice.text), ..advice })
            }
            Some(Headroom::Plenty) if !has_load => Some(next_step(COMPARE_AGAIN)),
            _ => Some(next_step(step)),
        }
    }

    fn for_fast_frames(&self) -> Option<Advice> {
        let just_under = self.plan.just_under;
        let cap = just_under.cap?;
        match self.variable_refresh {
            VariableRefresh::Active => {
                let gain = changes(self.mode(Pacing::VSYNC)?, self.mode(just_under)?);
                let text = format!(
                    "With variable refresh, keep vsync on and add a cap of {cap}: that takes {gain}."
                );
                Some(recommend(just_under, text))
            }
            VariableRefresh::Inactive => self.keep_it_on(),
            VariableRefresh::Unknown => {
                let text = self.keep_it_on()?.text;
                let text =
                    format!("{text} If the screen has FreeSync or G-Sync, add a cap of {cap}.");
                Some(Advice { cap: Some(cap), ..recommend(Pacing::VSYNC, text) })
            }
        }
    }

    fn keep_it_on(&self) -> Option<Advice> {
        let on = self.mode(Pacing::VSYNC)?;
        let off = self.mode(Pacing::UNCAPPED)?;
        let why = if is_less(JUDDER, on, off) {
            " for smoother motion"
        } else if is_less(CPU, on, off) {
            " to spare the CPU"
        } else {
            return Some(recommend(Pacing::VSYNC, "Keep vsync on."));
        };
        Some(recommend(
            Pacing::VSYNC,
            format!("Keep vsync on{why}. Turning it off takes {}.", changes(on, off)),
        ))
    }

    fn for_slow_frames(&self, paces: Paces) -> Option<Advice> {
        if self.is_software && self.finding.conditions.load.is_zero() {
            return Some(next_step(NEEDS_A_GPU));
        } else if paces.without_vsync == Pace::Unknown
            && !matches!(paces.with_vsync, Pace::Display(_))
        {
            return None;
        } else if self.variable_refresh == VariableRefresh::Active {
            return self.for_slow_frames_under_variable_refresh(paces.fps_with_vsync);
        }
        let Some(fraction) = self.plan.fraction else {
            return Some(next_step(
                "That is under a quarter of the screen's rate, so lower the game's settings before you choose a cap.",
            ));
        };
        let cap = fraction.pacing.cap?;
        let fps = self.mode(fraction.pacing)?.figures.fps.average;
        if !reaches(fps, cap) {
            return Some(next_step(format!(
                "Vsync with a cap of {cap} should be even, but drew only {fps:.1} FPS here. {COMPARE_AGAIN}"
            )));
        }
        self.by_the_fraction(fraction)
    }

    fn for_slow_frames_under_variable_refresh(&self, fps: f64) -> Option<Advice> {
        let on = self.measurement(Pacing::VSYNC)?;
        let followed_down_to = VariableRefresh::test_rate(self.finding.refresh_hz()?);
        if fps > followed_down_to || follows_frames(on.frames) {
            let text = "Keep vsync on. With variable refresh the screen follows the frames, so nothing needs changing.";
            return Some(recommend(Pacing::VSYNC, text));
        }
        Some(next_step(format!(
            "The screen has variable refresh, but at {fps:.1} FPS it stopped following the frames. Lower the \
             game's settings until it is within the screen's range, which often starts at 48 FPS."
        )))
    }

    fn by_the_fraction(&self, fraction: Fraction) -> Option<Advice> {
        let Fraction { pacing, refreshes, exact_cap } = fraction;
        let cap = pacing.cap?;
        let on = self.mode(Pacing::VSYNC)?;
        let capped = self.mode(pacing)?;
        let effect = match change(JUDDER, on, capped) {
            None => format!("it gives each frame {refreshes} refreshes"),
            Some(judder) if is_more_even(capped, on) => {
                let before = on.figures.fps.average;
                let after = capped.figures.fps.average;
                format!("it takes {judder}, and the frame rate from {before:.0} to {after:.0} FPS")
            }
            Some(judder) => {
                return Some(next_step(format!(
                    "Leave vsync on, with no cap. A cap of {cap} was not more even here: it takes {judder}."
                )));
            }
        };
        let mut text = format!("For even motion, use vsync with a cap of {cap}: {effect}.");
        if !is_same_cap(cap, exact_cap) {
            text += &format!(" Where a fraction is accepted, {exact_cap} is more even still.");
        }
        if self.variable_refresh == VariableRefresh::Unknown {
            text += " With FreeSync or G-Sync, you need no cap.";
        }
        Some(recommend(pacing, text))
    }

    /// `None` unless it was measured undisturbed.
    fn measurement(&self, pacing: Pacing) -> Option<&Measurement<'_>> {
        self.measurements.iter().find(|it| it.stretch.pacing == pacing && it.spoilt.is_none())
    }

    fn mode(&self, pacing: Pacing) -> Option<&Stretch> {
        Some(&self.measurement(pacing)?.stretch)
    }

    /// The mode, unless the machine fell short of its cap.
    fn reached(&self, pacing: Pacing) -> Option<&Stretch> {
        let cap = pacing.cap?;
        self.mode(pacing).filter(|mode| reaches(mode.figures.fps.average, cap))
    }
}

fn is_more_even(mode: &Stretch, other: &Stretch) -> bool {
    let judder = (JUDDER.value)(mode).zip((JUDDER.value)(other));
    is_less(JUDDER, mode, other) && judder.is_some_and(|(its, others)| its < MORE_EVEN * others)
}

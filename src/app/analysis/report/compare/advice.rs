//! The advice of `judder compare`: a look-up by measured facts, whose table is in `docs/vsync.md`.
//! It does not rank the modes, because two seconds of a mode can be luck.

use crate::analysis::measure::figures::Stretch;
use crate::analysis::measure::vsync::{Finding, Fraction, Plan, VariableRefresh, Verdict};
use crate::analysis::report::tables::{CPU, Column, JUDDER, LATENCY};
use crate::frames::Pacing;
use crate::text::list;
use crate::units::on_off;
use serde::Serialize;

/// A mode that draws under this share of its cap did not reach the cap.
const REACHED: f64 = 0.95;
/// A cap costs frames, so it must cut judder to this share to be worth them.
const MORE_EVEN: f64 = 0.9;
/// The settings of the drivers' variables that force vsync on. Any value of 0 turns it off.
const FORCING: [&str; 2] = ["vblank_mode=3", "__GL_SYNC_TO_VBLANK=1"];

pub struct Advice {
    pub text: String,
    pub recommended: Option<Recommended>,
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
    /// The modes that were measured undisturbed.
    pub modes: &'a [Stretch],
    /// The variables that can override vsync, as `NAME=value`.
    pub environment: &'a [String],
}

fn recommend(pacing: Pacing, text: String) -> Option<Advice> {
    let recommended = Recommended { vsync: on_off(pacing.vsync), cap_fps: pacing.cap };
    Some(Advice { text, recommended: Some(recommended) })
}

fn recommend_nothing(text: String) -> Option<Advice> {
    Some(Advice { text, recommended: None })
}

impl Facts<'_> {
    /// `None` if the comparison could not tell, or was stopped before the mode that the advice needs.
    pub fn advice(&self) -> Option<Advice> {
        let is_too_slow = self.finding.too_slow_at.is_some();
        let verdict = self.finding.verdict;
        if verdict == Verdict::Inconclusive && !is_too_slow {
            return None;
        }
        if let Some(variable) = self.overriding_variable() {
            return recommend_nothing(format!(
                "{variable} is set, and can override vsync: unset it, and compare again."
            ));
        }
        match verdict {
            Verdict::Forced => recommend_nothing(
                "To run uncapped, look for vsync in the driver's and the desktop's settings."
                    .into(),
            ),
            Verdict::Ignored | Verdict::Unsupported => self.cap_in_place_of_vsync(),
            _ if is_too_slow => self.for_a_slow_machine(),
            _ => self.for_a_fast_machine(),
        }
    }

    fn overriding_variable(&self) -> Option<&String> {
        self.environment.iter().find(|variable| match self.finding.verdict {
            Verdict::Working => false,
            Verdict::Forced => FORCING.contains(&variable.as_str()),
            _ => variable.ends_with("=0"),
        })
    }

    fn cap_in_place_of_vsync(&self) -> Option<Advice> {
        let capped = self.reached(self.plan.at_rate)?;
        let cap = capped.pacing.cap?;
        let savings = changes(self.mode(Pacing::UNCAPPED)?, capped);
        let text = match self.finding.refresh_hz {
            Some(_) => format!(
                "Use a cap of {cap} instead, which is the screen's rate: it takes {savings}."
            ),
            None => format!(
                "Use a cap instead, at your screen's rate, which it does not report. Here a cap of {cap} takes {savings}."
            ),
        };
        recommend(capped.pacing, text)
    }

    fn for_a_fast_machine(&self) -> Option<Advice> {
        let on = self.mode(Pacing::VSYNC)?;
        let off = self.mode(Pacing::UNCAPPED)?;
        let just_under = self.plan.just_under;
        let cap = just_under.cap?;
        if self.variable_refresh == VariableRefresh::Active {
            let gain = changes(on, self.mode(just_under)?);
            let text = format!(
                "With variable refresh, keep it on and add a cap of {cap}: that takes {gain}."
            );
            return recommend(just_under, text);
        }

        let why = if is_less(JUDDER, on, off) {
            " for smoother motion"
        } else if is_less(CPU, on, off) {
            " to spare the CPU"
        } else {
            ""
        };
        let mut text = format!("Keep it on{why}. Turning it off takes {}.", changes(on, off));
        if self.variable_refresh == VariableRefresh::Unknown {
            text += &format!(" If the screen has FreeSync or G-Sync, add a cap of {cap}.");
        }
        recommend(Pacing::VSYNC, text)
    }

    fn for_a_slow_machine(&self) -> Option<Advice> {
        if self.variable_refresh == VariableRefresh::Active {
            let text = "Keep vsync on. With variable refresh the screen follows the frames, so nothing needs changing.";
            return recommend(Pacing::VSYNC, text.into());
        }
        let Some(Fraction { pacing, refreshes }) = self.plan.fraction else {
            return recommend_nothing(
                "That is under a quarter of the screen's rate, so make the frames quicker before you choose a cap.".into(),
            );
        };
        let cap = pacing.cap?;
        let capped = self.mode(pacing)?;
        if self.reached(pacing).is_none() {
            let fps = capped.figures.fps.average;
            return recommend_nothing(format!(
                "Vsync with a cap of {cap} should be even, but drew only {fps:.0} FPS here, so nothing is recommended."
            ));
        }
        if self.variable_refresh == VariableRefresh::Inactive {
            return self.by_measured_judder(capped);
        }
        let text = format!(
            "For even motion, use vsync with a cap of {cap}: it gives each frame {refreshes} refreshes. \
             With FreeSync or G-Sync, you need no cap."
        );
        recommend(pacing, text)
    }

    fn by_measured_judder(&self, capped: &Stretch) -> Option<Advice> {
        let on = self.mode(Pacing::VSYNC)?;
        let cap = capped.pacing.cap?;
        let judder = change(JUDDER, on, capped)?;
        let is_more_even = is_less(JUDDER, capped, on)
            && (JUDDER.value)(capped)? < MORE_EVEN * (JUDDER.value)(on)?;
        if !is_more_even {
            return recommend_nothing(format!(
                "Vsync with a cap of {cap} was not more even here, so nothing is recommended: it takes {judder}."
            ));
        }
        let before = on.figures.fps.average;
        let after = capped.figures.fps.average;
        let text = format!(
            "For even motion, use vsync with a cap of {cap}: it takes {judder}, \
             and the frame rate from {before:.0} to {after:.0} FPS."
        );
        recommend(capped.pacing, text)
    }

    fn mode(&self, pacing: Pacing) -> Option<&Stretch> {
        self.modes.iter().find(|mode| mode.pacing == pacing)
    }

    /// The mode, unless the machine fell short of its cap.
    fn reached(&self, pacing: Pacing) -> Option<&Stretch> {
        let cap = pacing.cap?;
        self.mode(pacing).filter(|mode| mode.figures.fps.average > REACHED * cap)
    }
}

/// Whether a mode's figure is less than another's, by enough to show in the table.
fn is_less(column: Column, mode: &Stretch, other: &Stretch) -> bool {
    let values = (column.value)(mode).zip((column.value)(other));
    values.is_some_and(|(value, other)| value < other) && column.cell(mode) != column.cell(other)
}

/// Such as "latency from 33.0 to 5.0 ms, judder from 0.00 to 2.00 ms and CPU from 6 to 50%".
fn changes(from: &Stretch, to: &Stretch) -> String {
    let known: Vec<_> =
        [LATENCY, JUDDER, CPU].into_iter().filter_map(|column| change(column, from, to)).collect();
    list(&known)
}

fn change(column: Column, from: &Stretch, to: &Stretch) -> Option<String> {
    (column.value)(from).and((column.value)(to))?;
    let Column { name, unit, .. } = column;
    let space = if unit == "%" { "" } else { " " };
    Some(format!("{name} from {} to {}{space}{unit}", column.cell(from), column.cell(to)))
}

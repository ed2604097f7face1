//! What `judder compare` knows so far, and which rows follow from that.

use super::advice::{Advice, Facts};
use crate::analysis::measure::vsync::{
    Comparison, Conditions, Finding, Outcome, VariableRefresh, reaches,
};
use crate::frames::{Pacing, Purpose, USUAL_HZ};
use std::time::Duration;

/// What the comparison was asked to do, and under what conditions.
pub struct Setup {
    pub caps: Vec<f64>,
    pub fullscreen: bool,
    /// The variables that can override vsync, as `NAME=value`.
    pub environment: Vec<String>,
    pub game_fps: Option<f64>,
    /// The work that is added to every frame of the game.
    pub load: Duration,
    pub has_own_model: bool,
    pub is_software: bool,
    /// Whether the user may have to choose among several GPUs.
    pub has_other_gpus: bool,
    pub conditions: Conditions,
}

pub struct Plan {
    pub finding: Finding,
    pub variable_refresh: VariableRefresh,
    pub variable_refresh_reason: &'static str,
    pub advice: Option<Advice>,
    /// The rows of the table, each once: vsync on and off, those that were asked for, and the one that is advised.
    pub modes: Vec<Pacing>,
}

impl Plan {
    /// The most modes that a plan has, beside those of `--cap`.
    pub const MOST_BESIDE_CAPS: usize = 4;

    pub fn new(comparison: &Comparison, setup: &Setup) -> Self {
        let finding = Finding::of(comparison, setup.conditions);
        let has_display_times = setup.conditions.display.has_display_times();
        let (variable_refresh, variable_refresh_reason) = if has_display_times {
            VariableRefresh::judge(
                comparison.variable_refresh_test(),
                finding.screen_hz().unwrap_or(USUAL_HZ),
            )
        } else {
            (VariableRefresh::Unknown, "this desktop does not say when frames are shown")
        };
        let facts = Facts {
            finding: &finding,
            variable_refresh,
            game_fps: setup.game_fps.or_else(|| measured_game_fps(comparison, &finding)),
            has_a_game: setup.game_fps.is_some() || !setup.load.is_zero() || setup.has_own_model,
            environment: &setup.environment,
            is_software: setup.is_software,
        };
        let advice = facts.advice();

        let mut wanted = vec![Pacing::VSYNC, Pacing::UNCAPPED];
        wanted.extend(setup.caps.iter().map(|&cap| Pacing::UNCAPPED.with_cap(cap)));
        wanted.extend(advice.as_ref().and_then(|advice| advice.recommended));
        // A game has to build this in, so it is of no use to someone who asks about a game that they play.
        wanted.extend((has_display_times && setup.game_fps.is_none()).then_some(Pacing::DISPLAY));
        let mut modes = Vec::new();
        for mode in wanted {
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
        Self { finding, variable_refresh, variable_refresh_reason, advice, modes }
    }
}

/// Other programs can only slow frames down, so the higher of the two rates is nearer the game's own.
fn measured_game_fps(comparison: &Comparison, finding: &Finding) -> Option<f64> {
    let rates = comparison.measurement(Pacing::UNCAPPED, Purpose::Measure)?.rates();
    let fps = rates.mean.max(rates.median);
    // Forced vsync hides how much faster than the screen a game could be.
    let is_held = matches!(finding.outcome, Outcome::Forced(it) if reaches(fps, it.hz));
    Some(if is_held { f64::INFINITY } else { fps })
}

//! Which modes `judder compare` measures. The later ones depend on what the first two showed.

use super::Finding;
use crate::frames::{DisplayStatus, Pacing, USUAL_HZ, cap_dividing, cap_just_under, is_same_cap};

/// Under a quarter of the refresh rate, a cap is not what a game needs.
const MOST_REFRESHES_A_FRAME: u32 = 4;

pub struct Plan {
    /// The modes of the JSON's `runs`, in order. One that stands here twice is measured once.
    pub runs: Vec<PlannedRun>,
    /// A cap at the refresh rate, with vsync off.
    pub at_rate: Pacing,
    /// Vsync with a cap 5% under the refresh rate.
    pub just_under: Pacing,
    /// For a machine that is slower than the screen: the highest fraction of the rate that it reaches.
    pub fraction: Option<Fraction>,
}

#[derive(Clone, Copy)]
pub struct PlannedRun {
    /// Its `mode` in the JSON.
    pub key: &'static str,
    pub pacing: Pacing,
}

/// Vsync with a cap that gives every frame the same number of refreshes.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub pacing: Pacing,
    pub refreshes: u32,
}

impl Plan {
    /// The most modes that a plan has, beside those of `--cap`.
    pub const MOST_BESIDE_CAPS: usize = 5;

    /// `caps` are those of `--cap`.
    pub fn new(caps: &[f64], finding: &Finding, display: &DisplayStatus) -> Self {
        let refresh_hz = finding.refresh_hz.unwrap_or(USUAL_HZ);
        let exact_cap = cap_dividing(refresh_hz, 1);
        let given_cap = caps.iter().copied().find(|&cap| is_same_cap(cap, exact_cap));
        let at_rate = Pacing::UNCAPPED.with_cap(given_cap.unwrap_or(exact_cap));
        let just_under = Pacing::VSYNC.with_cap(cap_just_under(refresh_hz));
        let fraction = finding.too_slow_at.and_then(|fps| Fraction::highest(refresh_hz, fps));

        let mut runs = vec![run("vsync", Pacing::VSYNC), run("uncapped", Pacing::UNCAPPED)];
        runs.extend(caps.iter().map(|&cap| run("cap", Pacing::UNCAPPED.with_cap(cap))));
        runs.push(run("vsync+cap", just_under));
        // Without display times, `--cap display` is nothing but a plain cap at the rate.
        let timed = if display.has_display_times() { Pacing::DISPLAY } else { at_rate };
        runs.push(run("display", timed));

        if let Some(fraction) = fraction {
            runs.push(run("vsync+cap", fraction.pacing));
        } else if finding.too_slow_at.is_none() && runs.iter().all(|run| run.pacing != at_rate) {
            runs.push(run("cap", at_rate));
        }
        Self { runs, at_rate, just_under, fraction }
    }

    /// Each mode once, in order.
    pub fn modes(&self) -> Vec<Pacing> {
        let mut modes = Vec::new();
        for run in &self.runs {
            if !modes.contains(&run.pacing) {
                modes.push(run.pacing);
            }
        }
        modes
    }
}

fn run(key: &'static str, pacing: Pacing) -> PlannedRun {
    PlannedRun { key, pacing }
}

impl Fraction {
    fn highest(refresh_hz: f64, reached_fps: f64) -> Option<Self> {
        let cap = |refreshes| cap_dividing(refresh_hz, refreshes);
        let refreshes = (2..=MOST_REFRESHES_A_FRAME).find(|&count| cap(count) <= reached_fps)?;
        Some(Self { pacing: Pacing::VSYNC.with_cap(cap(refreshes)), refreshes })
    }
}

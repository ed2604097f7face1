//! Which modes `judder compare` measures. The later ones depend on what the first two showed.

use super::pace::MOST_REFRESHES;
use super::{Finding, Headroom, Verdict};
use crate::frames::{Pacing, USUAL_HZ, cap_dividing, cap_just_under, whole_cap};

pub struct Plan {
    /// Each mode once, in order.
    pub modes: Vec<Pacing>,
    /// A cap at the refresh rate, with vsync off.
    pub at_rate: Pacing,
    /// Vsync with the cap just under the refresh rate.
    pub just_under: Pacing,
    /// For frames that are slower than the screen: the highest fraction of the rate that they reach.
    pub fraction: Option<Fraction>,
}

/// Vsync with a cap that gives every frame the same number of refreshes, as nearly as a whole number can.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub pacing: Pacing,
    pub refreshes: u32,
    pub exact_cap: f64,
}

impl Plan {
    /// The most modes that a plan has, beside those of `--cap`.
    pub const MOST_BESIDE_CAPS: usize = 5;

    /// `caps` are those of `--cap`.
    pub fn new(caps: &[f64], finding: &Finding) -> Self {
        let refresh_hz = finding.refresh_hz().unwrap_or(USUAL_HZ);
        let at_rate = Pacing::UNCAPPED.with_cap(whole_cap(refresh_hz));
        let just_under = Pacing::VSYNC.with_cap(cap_just_under(refresh_hz));
        let slow = finding.paces.ok().filter(|_| finding.needs_a_fraction());
        let fraction =
            slow.and_then(|paces| Fraction::highest(refresh_hz, paces.fps_without_vsync));

        let mut wanted = vec![Pacing::VSYNC, Pacing::UNCAPPED];
        wanted.extend(caps.iter().map(|&cap| Pacing::UNCAPPED.with_cap(cap)));
        // A cap that the frames cannot reach would only measure them again.
        wanted.extend(if slow.is_some() { fraction.map(|it| it.pacing) } else { Some(just_under) });
        wanted.extend(finding.conditions.display.has_display_times().then_some(Pacing::DISPLAY));
        let has_no_vsync = matches!(finding.verdict(), Verdict::Ignored | Verdict::Unsupported);
        wanted.extend(
            (has_no_vsync || finding.headroom() == Some(Headroom::Plenty)).then_some(at_rate),
        );

        let mut modes = Vec::new();
        for mode in wanted {
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
        Self { modes, at_rate, just_under, fraction }
    }
}

impl Fraction {
    fn highest(refresh_hz: f64, reached_fps: f64) -> Option<Self> {
        let refreshes =
            (2..=MOST_REFRESHES).find(|&count| cap_dividing(refresh_hz, count) <= reached_fps)?;
        let exact_cap = cap_dividing(refresh_hz, refreshes);
        Some(Self { pacing: Pacing::VSYNC.with_cap(whole_cap(exact_cap)), refreshes, exact_cap })
    }
}

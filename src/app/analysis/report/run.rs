//! The summary of a run.

use super::system::System;
use super::tables::{NO_DISPLAY_TIMES, SPIN, mode_table, row, score_table, table};
use crate::analysis::measure::figures::{Figures, Spin, Stretch};
use crate::analysis::measure::score::Score;
use crate::analysis::measure::vsync::Observed;
use crate::frames::{DisplayStatus, Strategy};
use crate::units::{millis, on_off};
use judder::MAX_STEP;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// What the loop knows at the end of a run, and its frames' records do not tell.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    pub triangles: usize,
    pub renderer: String,
    pub system: System,
    pub vsync: &'static str,
    pub vsync_observed: Observed,
    pub strategy: Strategy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[RangeResult; 3]>,
    /// How long each was watched; `None` if it was only passed through.
    #[serde(skip)]
    pub time_in_lanes: Option<Duration>,
    #[serde(skip)]
    pub time_in_range: Option<Duration>,
    #[serde(skip)]
    pub ran_to_its_end: bool,
    #[serde(skip)]
    pub display: DisplayStatus,
}

/// How one lane of the firing range did.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RangeResult {
    pub method: &'static str,
    #[serde(skip)]
    pub name: &'static str,
    /// Those whose flight is over.
    pub missiles: u64,
    pub hits: u64,
    pub rounds_expected: u64,
    pub rounds_fired: u64,
}

#[derive(Serialize)]
pub struct RunReport {
    #[serde(flatten)]
    pub figures: Figures,
    pub stretches: Vec<Stretch>,
    pub turned_deg: f64,
    pub cpu_percent: f64,
    #[serde(flatten)]
    pub status: Status,
    /// Of each lane, if lanes were shown.
    pub strategies: Vec<Score>,
    #[serde(skip)]
    pub modes: Vec<Stretch>,
    #[serde(skip)]
    spin: Spin,
}

impl RunReport {
    pub fn new(whole: Stretch, stretches: Vec<Stretch>, status: Status) -> Self {
        let Stretch { figures, cpu_percent, turned_deg, spin, .. } = whole;
        let (turned_deg, cpu_percent) = (turned_deg.unwrap_or(0.0), cpu_percent.unwrap_or(0.0));
        let (strategies, modes) = Default::default();
        Self { figures, stretches, turned_deg, cpu_percent, status, strategies, modes, spin }
    }

    /// One mode that ran fast can make up for one that ran slow, so each is judged on its own.
    fn spin_in_words(&self) -> String {
        let Some(percent) = self.spin.percent() else {
            return "The model stood still, so there was no spin to measure.".into();
        };
        let off_speed = self.modes.iter().filter(|mode| !mode.spin.held_its_speed());
        let off_speed: Vec<_> = off_speed
            .filter_map(|it| Some(format!("{:.0}% in \"{}\"", it.spin.percent()?, it.pacing)))
            .collect();
        let share = match self.modes.len() {
            2.. if !off_speed.is_empty() => off_speed.join(", "),
            _ if !self.spin.held_its_speed() => format!("{percent:.0}%"),
            count => {
                let modes = if count > 1 { " in every mode" } else { "" };
                return format!("The spin held its speed{modes}: {percent:.1}% of what was asked.");
            }
        };
        let clamps = !matches!(self.status.strategy, Strategy::PerFrame | Strategy::Raw);
        let stalled = clamps && self.figures.frame_ms.max > millis(MAX_STEP);
        let clamp =
            if stalled { "\nFrames of over 250 ms are clamped, and lose time." } else { "" };
        format!("The spin did not hold its speed. Of what was asked, it made {share}.{clamp}")
    }

    fn vsync_in_words(&self) -> Option<&'static str> {
        Some(match self.status.vsync_observed {
            Observed::Pending | Observed::NoDisplay | Observed::Replay => return None,
            Observed::Free if self.status.vsync == on_off(true) => {
                "but it has no effect here. Use --cap 60 to pace frames instead."
            }
            Observed::Free => "and frames ran free of the display",
            Observed::AtRefresh => "and frames came at the display's rate",
            Observed::Capped => "and the cap set the pace",
            Observed::Unclear => "but this rate does not show what it does; try `judder compare`",
        })
    }
}

impl Display for RunReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Figures { frames, seconds, fps, frame_ms, screen, .. } = self.figures;
        let Status { triangles, renderer, vsync, strategy, range, .. } = &self.status;
        let system = self.status.system.describe(renderer);
        if frames == 0 {
            return writeln!(f, "The run was too short to time a frame.\n{system}");
        }
        writeln!(f, "{}", self.spin_in_words())?;
        if *strategy != Strategy::default() {
            let (name, meaning) = strategy.name_and_meaning();
            writeln!(f, "It ended on the strategy {name}: {meaning}.")?;
        }
        if self.modes.len() > 1 {
            writeln!(f, "\n{}", mode_table(&self.modes, Some(SPIN)))?;
        }
        writeln!(f, "\nFrames    {frames} in {seconds:.2} s, of {triangles} triangles")?;
        let mut line = |name: &str, text: String| writeln!(f, "{name:10}{text}");
        let (average, low) = (fps.average, fps.low1_mean);
        line("FPS", format!("{average:.1} average, {low:.1} over the slowest 1% of frames"))?;
        let (p50, p99, max) = (frame_ms.p50, frame_ms.p99, frame_ms.max);
        line("Each took", format!("{p50:.2} ms median, {p99:.2} ms p99, {max:.2} ms worst"))?;
        line("Screen", screen.as_ref().map_or(NO_DISPLAY_TIMES.into(), super::tables::arrivals))?;
        if let Some(ms) = screen.and_then(|screen| screen.latency_ms) {
            line("Latency", format!("{:.1} ms median, {:.1} ms p99", ms.p50, ms.p99))?;
        }
        if let Some(error) = screen.and_then(|screen| screen.motion_error_rms_ms) {
            line("Judder", format!("{error:.2} ms of motion error on screen, RMS"))?;
        }
        line("CPU", format!("{:.0}% of one core", self.cpu_percent))?;
        if let Some(observed) = self.vsync_in_words() {
            line("Vsync", format!("{vsync} at the end, {observed}"))?;
        }
        writeln!(f, "{system}")?;
        if let Some(lanes) = range {
            let header = row("method", ["missiles", "hits", "rounds due", "rounds fired"]);
            let rows = lanes.map(|it| {
                row(it.name, [it.missiles, it.hits, it.rounds_expected, it.rounds_fired])
            });
            writeln!(f, "\n{}", table(header, rows))?;
        }
        if !self.strategies.is_empty() {
            writeln!(f, "\n{}", score_table(&self.strategies, screen.is_some()))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::measure::figures::{Modes, Stretches};
    use crate::frames::{FrameRecord, Pacing, Shown};

    /// Each visit is 100 frames: the cap, the frame time and step in milliseconds, and the speed.
    fn summary(visits: &[(f64, u64, u64, f64)]) -> String {
        let (mut stretches, mut modes) = (Stretches::new(1000, None), Modes::default());
        for &(cap, ms, step_ms, speed_deg_s) in visits {
            let frame = FrameRecord {
                pacing: Pacing { cap: Some(cap), ..Pacing::UNCAPPED },
                step: Duration::from_millis(step_ms),
                speed_deg_s,
                ..FrameRecord::plain(Duration::from_millis(ms), Shown::Unknown)
            };
            for _ in 0..100 {
                stretches.add(&frame);
                modes.add(&frame);
            }
        }
        let report = RunReport::new(stretches.all().0, Vec::new(), Status::default());
        RunReport { modes: modes.tried(), ..report }.to_string()
    }

    #[test]
    fn it_opens_with_the_spin_without_pauses_and_has_a_row_for_each_mode() {
        let text = summary(&[(50.0, 20, 20, 90.0), (25.0, 40, 40, -30.0), (50.0, 20, 5, 0.0)]);
        assert!(text.starts_with("The spin held its speed in every mode: 100.0%"), "{text}");
        assert_eq!(text.matches("cap 50").count(), 1);
        assert!(summary(&[(50.0, 20, 20, 0.0)]).starts_with("The model stood still"));
    }

    #[test]
    fn a_fast_mode_does_not_make_up_for_a_slow_one() {
        let text = summary(&[(100.0, 10, 20, 90.0), (33.0, 30, 20, 90.0)]);
        assert!(text.contains(r#"200% in "cap 100", 67% in "cap 33"."#), "{text}");
        assert!(summary(&[(2.0, 500, 250, 90.0)]).contains("50%.\nFrames of over 250 ms"));
    }
}

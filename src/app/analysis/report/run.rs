//! The summary of a run.

use super::tables::{NO_DISPLAY_TIMES, mode_table, row, score_table, table};
use crate::analysis::measure::figures::{Figures, Stretch};
use crate::analysis::measure::score::Score;
use crate::analysis::measure::vsync::Observed;
use crate::frames::{DisplayClaim, Strategy};
use crate::units::on_off;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// What the loop knows at the end of a run, and its frames' records do not tell.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    pub triangles: usize,
    pub renderer: String,
    pub vsync: &'static str,
    pub vsync_observed: Observed,
    pub strategy: Strategy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[RangeResult; 3]>,
    #[serde(skip)]
    pub lanes_were_watched: bool,
    #[serde(skip)]
    pub ran_to_its_end: bool,
    #[serde(skip)]
    pub display: DisplayStatus,
}

#[derive(Clone, Copy, Default)]
pub struct DisplayStatus {
    pub window_size: [u32; 2],
    pub reported_hz: Option<f64>,
    /// `None` until a frame is shown.
    pub claim: Option<DisplayClaim>,
    pub vsync_accepted: bool,
    pub vsync_was_suspended: bool,
}

impl DisplayStatus {
    /// What the display says with each frame is fresher than what it says of its mode.
    pub fn refresh_hz(&self) -> Option<f64> {
        let period = self.claim.and_then(|claim| claim.period);
        period.map(|period| (1e3 / period.as_secs_f64()).round() / 1e3).or(self.reported_hz)
    }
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
}

impl RunReport {
    pub fn new(whole: Stretch, stretches: Vec<Stretch>, status: Status) -> Self {
        let Stretch { figures, cpu_percent, turned_deg, .. } = whole;
        let (turned_deg, cpu_percent) = (turned_deg.unwrap_or(0.0), cpu_percent.unwrap_or(0.0));
        Self { figures, stretches, turned_deg, cpu_percent, status, strategies: Vec::new() }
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
        let Figures { frames, seconds, fps, frame_ms, screen, spin_deg_s } = self.figures;
        let Status { triangles, renderer, vsync, strategy, range, .. } = &self.status;
        writeln!(f, "{frames} frames timed in {seconds:.2} s on {renderer}")?;
        if frames == 0 {
            return writeln!(f, "No frame was timed: the run ended before its second frame began.");
        }
        let mut line = |name: &str, text: String| writeln!(f, "  {name:12}{text}");
        let (average, low) = (fps.average, fps.low1_mean);
        line("FPS", format!("{average:.1} average, {low:.1} over the slowest 1% of frames"))?;
        let (p50, p99, max) = (frame_ms.p50, frame_ms.p99, frame_ms.max);
        line("Frame time", format!("{p50:.2} ms median, {p99:.2} ms p99, {max:.2} ms worst"))?;
        line("Screen", screen.as_ref().map_or(NO_DISPLAY_TIMES.into(), super::tables::arrivals))?;
        if let Some(ms) = screen.and_then(|screen| screen.latency_ms) {
            line("Latency", format!("{:.1} ms median, {:.1} ms p99", ms.p50, ms.p99))?;
        }
        if let Some(error) = screen.and_then(|screen| screen.motion_error_rms_ms) {
            line("Judder", format!("{error:.2} ms of motion error on screen, RMS"))?;
        }
        let ending = match strategy {
            Strategy::Steady => String::new(),
            _ => format!(", ending on {}", strategy.name()),
        };
        let spin = spin_deg_s.unwrap_or(0.0);
        line("Spin", format!("{spin:.1}°/s measured{ending}, {triangles} triangles"))?;
        line("CPU", format!("{:.0}% of one core", self.cpu_percent))?;
        if let Some(observed) = self.vsync_in_words() {
            line("Vsync", format!("{vsync} at the end, {observed}"))?;
        }
        let modes: Vec<_> = self.stretches.iter().copied().filter(Stretch::was_tried).collect();
        if modes.len() > 1 {
            writeln!(f, "\n{}", mode_table(&modes))?;
        }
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

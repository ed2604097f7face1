//! The result of `judder compare`. The field names are the JSON keys.

use super::plot::{self, Series};
use super::run::RunReport;
use super::table::{row, table};
use crate::measure::vsync::Verdict;
use crate::timing::Pacing;
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

#[derive(Serialize)]
pub struct CompareReport {
    pub verdict: Verdict,
    pub reason: String,
    pub refresh_hz: Option<f64>,
    pub renderer: String,
    pub warm_up_s: f64,
    /// Variables that override vsync, as `NAME=value`.
    pub environment: Vec<String>,
    pub runs: Vec<ModeReport>,
}

#[derive(Clone, Serialize)]
pub struct ModeReport {
    mode: &'static str,
    cap_fps: Option<f64>,
    #[serde(flatten)]
    run: RunReport,
    #[serde(skip)]
    label: String,
    #[serde(skip)]
    frames: Vec<Duration>,
}

impl ModeReport {
    pub fn new(pacing: Pacing, run: RunReport, frames: Vec<Duration>) -> Self {
        let mode = match pacing {
            Pacing { cap: Some(_), .. } => "cap",
            Pacing { vsync: true, .. } => "vsync",
            Pacing { vsync: false, .. } => "uncapped",
        };
        Self { mode, cap_fps: pacing.cap, run, label: mode_label(pacing), frames }
    }
}

pub fn mode_label(pacing: Pacing) -> String {
    match pacing.cap {
        Some(cap) => format!("cap {cap}"),
        None if pacing.vsync => "vsync on".into(),
        None => "uncapped".into(),
    }
}

impl CompareReport {
    pub fn plot(&self) -> Result<String> {
        let series = self.runs.iter().map(|mode| Series {
            name: &mode.label,
            frames: &mode.frames,
            summary: &mode.run.summary,
            scores: &[],
            advice: "",
        });
        let title = format!("Vsync on {}: {}", self.renderer, <&str>::from(self.verdict));
        plot::frame_times(&title, &self.reason, &series.collect::<Vec<_>>())
    }

    fn advice(&self) -> &'static str {
        match self.verdict {
            Verdict::Working => "Run `judder` and press V to see the difference.",
            Verdict::Ignored | Verdict::Unsupported => {
                "Look for a vsync override in the driver's or compositor's settings, or pace frames with `judder --cap 60`."
            }
            Verdict::Forced => {
                "To run uncapped, set the driver's vsync to application-controlled, or try vblank_mode=0 (Mesa) or __GL_SYNC_TO_VBLANK=0 (NVIDIA)."
            }
            Verdict::Inconclusive => {
                "Let it run to its end with the window in view, other programs closed, no --load and a smaller --size."
            }
        }
    }
}

impl Display for CompareReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let header =
            row("mode", ["FPS", "1% low", "p50 ms", "p99 ms", "worst ms", "CPU %", "spin °/s"]);
        let rows = self.runs.iter().map(|ModeReport { label, run, .. }| {
            let (fps, times) = (&run.summary.fps, &run.summary.frame_ms);
            let figures = [
                (fps.average, 1),
                (fps.low1_mean, 1),
                (times.p50, 2),
                (times.p99, 2),
                (times.max, 2),
                (run.cpu_percent, 0),
                (run.spin_deg_s, 1),
            ];
            row(label, figures.map(|(figure, decimals)| format!("{figure:.decimals$}")))
        });
        if !self.runs.is_empty() {
            writeln!(f, "{}\n", table([header].into_iter().chain(rows)))?;
            writeln!(f, "1% low is the rate over the slowest 1% of frames. CPU is of one core.")?;
            writeln!(f, "The first {} s of each mode are left out as warm-up.\n", self.warm_up_s)?;
        }
        writeln!(f, "Renderer  {}", self.renderer)?;
        match self.refresh_hz {
            Some(hertz) => writeln!(f, "Display   {hertz:.2} Hz")?,
            None => writeln!(f, "Display   does not report its rate")?,
        }
        writeln!(f, "Verdict   {}. {}", <&str>::from(self.verdict), self.reason)?;
        for variable in &self.environment {
            writeln!(f, "Note      {variable} is set, and can override what judder asks for.")?;
        }
        writeln!(f, "Next      {}", self.advice())
    }
}

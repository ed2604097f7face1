//! The summary of a run. The field names are the JSON keys.

use super::scores::{reference, score_table};
use super::screen::{NO_DISPLAY_TIMES, arrivals, mode_table};
use super::table::{row, table};
use crate::measure::score::{RangeResult, Score};
use crate::measure::screen::ScreenSummary;
use crate::measure::stretches::Stretch;
use crate::measure::summary::Summary;
use crate::measure::vsync::Observed;
use crate::timing::Strategy;
use crate::units::on_off;

use serde::Serialize;
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Serialize)]
pub struct RunReport {
    #[serde(flatten)]
    pub summary: Summary,
    pub screen: Option<ScreenSummary>,
    pub stretches: Vec<Stretch>,
    pub spin_deg_s: f64,
    pub turned_deg: f64,
    pub cpu_percent: f64,
    pub triangles: usize,
    pub renderer: String,
    pub vsync: &'static str,
    pub vsync_observed: Observed,
    pub strategy: Strategy,
    /// Of each lane, if lanes were shown.
    pub strategies: Vec<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[RangeResult; 3]>,
}

impl Display for RunReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Summary { frames, seconds, fps, frame_ms } = &self.summary;
        writeln!(f, "{frames} frames timed in {seconds:.2} s on {}", self.renderer)?;
        if *frames == 0 {
            return writeln!(f, "No frame was timed: the run ended before its second frame began.");
        }
        writeln!(
            f,
            "  FPS         {:.1} average, {:.1} over the slowest 1% of frames",
            fps.average, fps.low1_mean
        )?;
        writeln!(
            f,
            "  Frame time  {:.2} ms median, {:.2} ms p99, {:.2} ms worst",
            frame_ms.p50, frame_ms.p99, frame_ms.max
        )?;
        match &self.screen {
            None => writeln!(f, "  Screen      {NO_DISPLAY_TIMES}")?,
            Some(screen) => {
                writeln!(f, "  Screen      {}", arrivals(screen))?;
                if let Some(latency) = screen.latency_ms {
                    writeln!(
                        f,
                        "  Latency     {:.1} ms median, {:.1} ms p99",
                        latency.p50, latency.p99
                    )?;
                }
                if let Some(error) = screen.motion_error_rms_ms {
                    writeln!(f, "  Judder      {error:.2} ms of motion error on screen, RMS")?;
                }
            }
        }
        let (speed, strategy) = (self.spin_deg_s, self.strategy.name());
        let strategy = match self.strategy {
            Strategy::Steady => String::new(),
            _ => format!(", ending on {strategy}"),
        };
        writeln!(
            f,
            "  Spin        {speed:.1}°/s measured{strategy}, {} triangles",
            self.triangles
        )?;
        writeln!(f, "  CPU         {:.0}% of one core", self.cpu_percent)?;
        if let Some(observed) = self.vsync_in_words() {
            writeln!(f, "  Vsync       {} at the end, {observed}", self.vsync)?;
        }
        let modes: Vec<_> = self.stretches.iter().copied().filter(Stretch::was_tried).collect();
        if modes.len() > 1 {
            writeln!(f, "\n{}", mode_table(&modes))?;
        }
        if let Some(lanes) = &self.range {
            let header = row("method", ["missiles", "hits", "rounds due", "rounds fired"]);
            let rows = lanes.iter().map(|it| {
                row(it.name, [it.missiles, it.hits, it.rounds_expected, it.rounds_fired])
            });
            writeln!(f, "\n{}", table([header].into_iter().chain(rows)))?;
        }
        if !self.strategies.is_empty() {
            writeln!(
                f,
                "\n{}\n{}",
                score_table(&self.strategies),
                reference(self.screen.is_some())
            )?;
            writeln!(
                f,
                "Drift is from real time, by SDL's counter, with each stall clamped to 250 ms."
            )?;
        }
        Ok(())
    }
}

impl RunReport {
    fn vsync_in_words(&self) -> Option<&'static str> {
        Some(match self.vsync_observed {
            Observed::Pending | Observed::NoDisplay | Observed::Replay => return None,
            Observed::Free if self.vsync == on_off(true) => {
                "but it has no effect here. Use --cap 60 to pace frames instead."
            }
            Observed::Free => "and frames ran free of the display",
            Observed::AtRefresh => "and frames came at the display's rate",
            Observed::Capped => "and the cap set the pace",
            Observed::Unclear => "but this rate does not show what it does; try `judder compare`",
        })
    }
}

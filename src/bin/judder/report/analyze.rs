//! The result of `judder analyze`. The field names are the JSON keys.

use super::plot::{self, Series};
use super::scores::{reference, score_table};
use super::screen::{arrivals, mode_table};
use super::table::{row, table};
use crate::console::{fit, printable};
use crate::logs::read::Format;
use crate::measure::analysis::{Analysis, Reference};
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::time::Duration;

/// JSON has them all.
const MOST_STRETCHES: usize = 20;

#[derive(Serialize)]
pub struct AnalyzeReport {
    pub logs: Vec<LogReport>,
}

#[derive(Serialize)]
pub struct LogReport {
    pub file: String,
    pub format: Format,
    pub process: Option<String>,
    pub other_streams: Vec<String>,
    pub sampled: bool,
    #[serde(flatten)]
    pub analysis: Analysis,
    /// Kept only for a plot.
    #[serde(skip)]
    pub frames: Vec<Duration>,
}

impl AnalyzeReport {
    pub fn plot(&self) -> Result<String> {
        let series = self.logs.iter().map(|log| Series {
            name: self.short_name(log),
            frames: &log.frames[log.analysis.skipped..],
            figures: plot::rates(&log.analysis.summary),
            scores: &log.analysis.strategies,
            advice: &log.analysis.advice,
        });
        let note =
            "Each column of pixels shows its shortest and longest frame, so every spike is there.";
        plot::frame_times("Frame times", note, None, &series.collect::<Vec<_>>())
    }

    /// The file's name alone, unless another log has the same.
    fn short_name<'a>(&self, log: &'a LogReport) -> &'a str {
        let alike = self.logs.iter().filter(|other| other.file_name() == log.file_name());
        if alike.count() == 1 { log.file_name() } else { &log.file }
    }
}

impl Display for AnalyzeReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        type Figure = fn(&Analysis) -> f64;
        let figures: [(&str, usize, Figure); 12] = [
            ("frames", 0, |it| it.summary.frames as f64),
            ("seconds", 2, |it| it.summary.seconds),
            ("average FPS", 2, |it| it.summary.fps.average),
            ("1% low: FPS of the p99 frame (p1)", 2, |it| it.summary.fps.p1),
            ("1% low: slowest 1% of frames (low1_mean)", 2, |it| it.summary.fps.low1_mean),
            ("1% low: slowest 1% of time (low1_time)", 2, |it| it.summary.fps.low1_time),
            ("frame ms, p50", 2, |it| it.summary.frame_ms.p50),
            ("frame ms, p95", 2, |it| it.summary.frame_ms.p95),
            ("frame ms, p99", 2, |it| it.summary.frame_ms.p99),
            ("frame ms, p99.9", 2, |it| it.summary.frame_ms.p99_9),
            ("frame ms, worst", 2, |it| it.summary.frame_ms.max),
            ("hitches (over 1.5 × the frames around)", 0, |it| it.hitch_count as f64),
        ];
        let header = row("", self.logs.iter().map(|log| fit(self.short_name(log), 28)));
        let rows = figures.map(|(name, decimals, figure)| {
            row(name, self.logs.iter().map(|log| format!("{:.decimals$}", figure(&log.analysis))))
        });
        writeln!(f, "{}", table([header].into_iter().chain(rows)))?;
        self.logs.iter().try_for_each(|log| write!(f, "\n{log}"))
    }
}

impl LogReport {
    fn file_name(&self) -> &str {
        Path::new(&self.file).file_name().and_then(|name| name.to_str()).unwrap_or(&self.file)
    }
}

impl Display for LogReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let analysis = &self.analysis;
        let format = match self.format {
            Format::Judder => "judder's log",
            Format::Csv => "CSV",
            Format::Column => "a column of milliseconds",
            Format::PresentMon => "PresentMon",
            Format::MangoHud => "MangoHud",
        };
        let process = self.process.as_ref().map_or(String::new(), |name| format!(", {name}"));
        writeln!(f, "{}", printable(&format!("{} ({format}{process})", self.file)))?;
        if !self.other_streams.is_empty() {
            writeln!(f, "Also in this log; --process takes a name, a PID or a swap chain:")?;
            self.other_streams
                .iter()
                .try_for_each(|other| writeln!(f, "  {}", printable(other)))?;
        }
        if let Some(screen) = &analysis.screen {
            writeln!(f, "Screen: {}", arrivals(screen))?;
        }
        // In a sampled log, a frame's place says nothing of when it was drawn.
        if !analysis.hitches.is_empty() && !self.sampled {
            let worst = analysis
                .hitches
                .iter()
                .map(|it| format!("{:.1} ms at {:.2} s", it.frame_ms, it.time_s));
            writeln!(f, "Worst hitches: {}", worst.collect::<Vec<_>>().join(", "))?;
        }
        if !analysis.stretches.is_empty() {
            writeln!(
                f,
                "\n{}",
                mode_table(&analysis.stretches[..analysis.stretches.len().min(MOST_STRETCHES)])
            )?;
        }
        if let Some(more @ 1..) = analysis.stretches.len().checked_sub(MOST_STRETCHES) {
            writeln!(f, "{more} more stretches are in --json.")?;
        }
        if !analysis.strategies.is_empty() {
            let reference = reference(analysis.reference == Reference::Display);
            writeln!(f, "\n{}\n{reference}", score_table(&analysis.strategies))?;
        }
        writeln!(f, "{}", analysis.advice)
    }
}

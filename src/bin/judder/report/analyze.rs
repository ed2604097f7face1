//! The result of `judder analyze`. The field names are the JSON keys.

use super::plot::{self, Series};
use super::scores::{reference, score_table};
use super::screen::{NO_DISPLAY_TIMES, mode_table};
use super::table::{figure, row, table};
use crate::console::{fit, printable};
use crate::logs::read::Format;
use crate::measure::analysis::{Analysis, Reference};
use crate::timing::Pacing;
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
    #[serde(skip)]
    pub score_tables: bool,
}

#[derive(Serialize)]
pub struct LogReport {
    pub file: String,
    pub format: Format,
    pub process: Option<String>,
    pub other_streams: Vec<String>,
    pub sampled: bool,
    pub column: String,
    pub generated_frames: u64,
    #[serde(flatten)]
    pub analysis: Analysis,
    /// Kept only for a plot.
    #[serde(skip)]
    pub frames: Vec<Duration>,
    #[serde(skip)]
    pub pacings: Vec<(usize, Pacing)>,
}

impl AnalyzeReport {
    pub fn plot(&self) -> Result<String> {
        let series: Vec<_> = self
            .logs
            .iter()
            .map(|log| {
                let skipped = log.analysis.skipped;
                let mode = |&(first, pacing): &(usize, Pacing)| {
                    (first.saturating_sub(skipped), pacing.to_string())
                };
                Series {
                    name: self.short_name(log),
                    frames: &log.frames[skipped..],
                    modes: log.pacings.iter().map(mode).collect(),
                    figures: plot::rates(&log.analysis.summary),
                    scores: &log.analysis.candidates,
                    advice: &log.analysis.advice,
                }
            })
            .collect();
        let note =
            "Each column of pixels shows its shortest and longest frame, so every spike is there.";
        match &series[..] {
            [_, _] => plot::overlay("Frame times", note, &series),
            _ => plot::frame_times("Frame times", note, None, &series),
        }
    }

    /// The file's name alone, unless another log has the same.
    fn short_name<'a>(&self, log: &'a LogReport) -> &'a str {
        let alike = self.logs.iter().filter(|other| other.file_name() == log.file_name());
        if alike.count() == 1 { log.file_name() } else { &log.file }
    }
}

impl Display for AnalyzeReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        type Figure = fn(&Analysis) -> Option<f64>;
        let figures: [(&str, usize, Figure); 17] = [
            ("average FPS", 2, |it| Some(it.summary.fps.average)),
            ("1% low: FPS of the p99 frame", 2, |it| Some(it.summary.fps.p1)),
            ("1% low: slowest 1% of frames", 2, |it| Some(it.summary.fps.low1_mean)),
            ("1% low: slowest 1% of time", 2, |it| Some(it.summary.fps.low1_time)),
            ("hitches (over 1.5 × the frames around)", 0, |it| Some(it.hitch_count as f64)),
            ("shown FPS", 2, |it| Some(it.screen?.shown_fps)),
            ("frames dropped", 0, |it| Some(it.screen?.dropped as f64)),
            ("refreshes repeated", 0, |it| Some(it.screen?.repeated? as f64)),
            ("latency ms, p50", 2, |it| Some(it.screen?.latency_ms?.p50)),
            ("motion error on screen, RMS ms", 2, |it| it.screen?.motion_error_rms_ms),
            ("frame ms, p50", 2, |it| Some(it.summary.frame_ms.p50)),
            ("frame ms, p95", 2, |it| Some(it.summary.frame_ms.p95)),
            ("frame ms, p99", 2, |it| Some(it.summary.frame_ms.p99)),
            ("frame ms, p99.9", 2, |it| Some(it.summary.frame_ms.p99_9)),
            ("frame ms, worst", 2, |it| Some(it.summary.frame_ms.max)),
            ("frames", 0, |it| Some(it.summary.frames as f64)),
            ("seconds", 2, |it| Some(it.summary.seconds)),
        ];
        let names = self.logs.iter().map(|log| fit(self.short_name(log), 28));
        let mut rows = vec![row("", names.chain((self.logs.len() == 2).then(|| "change".into())))];
        for (name, decimals, of) in figures {
            let values: Vec<_> = self.logs.iter().map(|log| of(&log.analysis)).collect();
            let change = match values[..] {
                [Some(before), Some(after)] if before >= 0.005 => {
                    Some(format!("{:+.1}%", 100.0 * (after / before - 1.0)))
                }
                [_, _] => Some("-".into()),
                _ => None,
            };
            if values.iter().any(Option::is_some) {
                rows.push(row(
                    name,
                    values.iter().map(|&value| figure(value, decimals)).chain(change),
                ));
            }
        }
        writeln!(f, "{}", table(rows))?;
        for log in &self.logs {
            write!(f, "\n{log}")?;
            let Analysis { strategies, reference: against, .. } = &log.analysis;
            if self.score_tables && !strategies.is_empty() {
                let note = reference(*against == Reference::Display);
                writeln!(
                    f,
                    "\n{}\n{note} Start-up counts here, but not in the advice.",
                    score_table(strategies)
                )?;
            }
        }
        if !self.score_tables {
            writeln!(f, "--strategies prints every strategy's scores.")?;
        }
        Ok(())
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
            Format::Column => "a bare column",
            Format::CapFrameX => "CapFrameX",
            Format::Fraps => "FRAPS",
            Format::Unreal => "Unreal",
            Format::PresentMon => "PresentMon",
            Format::MangoHud => "MangoHud",
        };
        let process = self.process.as_ref().map_or(String::new(), |name| format!(", {name}"));
        writeln!(
            f,
            "{}",
            printable(&format!(
                "{} ({format}{process}): frame times from column {}",
                self.file, self.column
            ))
        )?;
        if !self.other_streams.is_empty() {
            writeln!(f, "Also in this log; --process takes a name, a PID or a swap chain:")?;
            self.other_streams
                .iter()
                .try_for_each(|other| writeln!(f, "  {}", printable(other)))?;
        }
        match &analysis.screen {
            Some(screen) => {
                let (dropped, frames) = (screen.dropped, analysis.summary.frames);
                match dropped {
                    0 => write!(f, "No frame was dropped.")?,
                    _ => write!(f, "{dropped} of {frames} frames never reached the screen.")?,
                }
                match screen.refresh_hz {
                    Some(hertz) => writeln!(f, " Repeats are counted at {hertz:.1} Hz.")?,
                    None => writeln!(f, " The display times do not tell a refresh rate.")?,
                }
            }
            None => writeln!(f, "The log has {NO_DISPLAY_TIMES}.")?,
        }
        if self.generated_frames > 0 {
            writeln!(
                f,
                "{} generated frames count in the shown FPS, and in nothing else.",
                self.generated_frames
            )?;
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
                "\n{}\n",
                mode_table(&analysis.stretches[..analysis.stretches.len().min(MOST_STRETCHES)])
            )?;
        }
        if let Some(more @ 1..) = analysis.stretches.len().checked_sub(MOST_STRETCHES) {
            writeln!(f, "{more} more stretches are in --json.")?;
        }
        writeln!(f, "{}", analysis.advice)
    }
}

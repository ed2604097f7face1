//! The result of `judder analyze`.

use super::plot::{self, Series};
use super::tables::{NO_DISPLAY_TIMES, SECONDS, figure, mode_table, row, score_table, table};
use crate::analysis::logs::{Format, Source};
use crate::analysis::measure::log::{Analysis, Reference};
use crate::console::{fit, printable};
use crate::frames::Pacing;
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
    #[serde(flatten)]
    pub source: Source,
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
                    figures: plot::rates(&log.analysis.figures),
                    scores: if self.advises(log) { &log.analysis.candidates } else { &[] },
                    advice: &log.analysis.advice,
                }
            })
            .collect();
        let title = "Frame times, by the CPU's clock and not the screen's";
        let note =
            "Each column of pixels shows its shortest and longest frame, so every spike is there.";
        match &series[..] {
            [_, _] => plot::overlay(title, note, &series),
            _ => plot::frame_times(title, note, None, &series),
        }
    }

    /// A player can do nothing with advice on strategies, so another program's log gets it on request.
    fn advises(&self, log: &LogReport) -> bool {
        self.score_tables || log.source.format == Format::Judder
    }

    /// The file's name alone, unless another log has the same.
    fn short_name<'a>(&self, log: &'a LogReport) -> &'a str {
        let alike = self.logs.iter().filter(|other| other.file_name() == log.file_name());
        if alike.count() == 1 { log.file_name() } else { &log.source.file }
    }
}

impl Display for AnalyzeReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for log in &self.logs {
            if self.logs.len() > 1 {
                writeln!(f, "{}:", printable(self.short_name(log)))?;
            }
            writeln!(f, "{}\n", log.analysis.findings.join("\n"))?;
        }
        type Figure = fn(&Analysis) -> Option<f64>;
        let figures: [(&str, usize, Figure); 13] = [
            ("average FPS", 2, |it| Some(it.figures.fps.average)),
            ("1% low FPS", 2, |it| Some(it.figures.fps.low1_mean)),
            ("hitches (over 1.5 × the frames around)", 0, |it| Some(it.hitch_count as f64)),
            ("shown FPS", 2, |it| Some(it.figures.screen?.shown_fps)),
            ("frames dropped", 0, |it| Some(it.figures.screen?.dropped as f64)),
            ("refreshes repeated", 0, |it| Some(it.figures.screen?.repeated? as f64)),
            ("latency ms, p50", 2, |it| Some(it.figures.screen?.latency_ms?.p50)),
            ("motion error on screen, RMS ms", 2, |it| it.figures.screen?.motion_error_rms_ms),
            ("frame ms, p50", 2, |it| Some(it.figures.frame_ms.p50)),
            ("frame ms, p99", 2, |it| Some(it.figures.frame_ms.p99)),
            ("frame ms, worst", 2, |it| Some(it.figures.frame_ms.max)),
            ("frames", 0, |it| Some(it.figures.frames as f64)),
            ("seconds", 2, |it| Some(it.figures.seconds)),
        ];
        let names = self.logs.iter().map(|log| fit(self.short_name(log), 28));
        let header = row("", names.chain((self.logs.len() == 2).then(|| "change".into())));
        // Counts cannot be compared between logs of different lengths.
        let seconds = |log: &LogReport| log.analysis.figures.seconds;
        let same_length =
            self.logs.windows(2).all(|it| (seconds(&it[0]) / seconds(&it[1]) - 1.0).abs() < 0.1);
        let mut rows = Vec::new();
        for (name, decimals, of) in figures {
            let values: Vec<_> = self.logs.iter().map(|log| of(&log.analysis)).collect();
            let change = match values[..] {
                [Some(before), Some(after)] if before >= 0.005 && (decimals > 0 || same_length) => {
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
        writeln!(f, "{}", table(header, rows))?;
        for log in &self.logs {
            write!(f, "\n{log}")?;
            if self.advises(log) {
                writeln!(f, "{}", log.analysis.advice)?;
            }
            let Analysis { strategies, reference: against, .. } = &log.analysis;
            if self.score_tables && !strategies.is_empty() {
                writeln!(f, "\n{}", score_table(strategies, *against == Reference::Display))?;
                writeln!(f, "Start-up counts here, but not in the advice.")?;
            }
        }
        Ok(())
    }
}

impl LogReport {
    fn file_name(&self) -> &str {
        Path::new(&self.source.file)
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or(&self.source.file)
    }
}

impl Display for LogReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let analysis = &self.analysis;
        let format = match self.source.format {
            Format::Judder => "judder's log",
            Format::Csv => "CSV",
            Format::Column => "a bare column",
            Format::CapFrameX => "CapFrameX",
            Format::Fraps => "FRAPS",
            Format::Unreal => "Unreal",
            Format::PresentMon => "PresentMon",
            Format::MangoHud => "MangoHud",
        };
        let Source { file, process, column, system, .. } = &self.source;
        let process = process.as_ref().map_or(String::new(), |name| format!(", {name}"));
        let origin = format!("{file} ({format}{process}): frame times from column {column}");
        writeln!(f, "{}", printable(&origin))?;
        if !system.is_empty() {
            writeln!(f, "System: {system}")?;
        }
        if !self.source.other_streams.is_empty() {
            writeln!(f, "Also in this log; --process takes a name, a PID or a swap chain:")?;
            self.source
                .other_streams
                .iter()
                .try_for_each(|other| writeln!(f, "  {}", printable(other)))?;
        }
        match &analysis.figures.screen {
            Some(screen) => {
                let (dropped, frames) = (screen.dropped, analysis.figures.frames);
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
        if self.source.generated_frames > 0 {
            writeln!(
                f,
                "{} generated frames count in the shown FPS, and in nothing else.",
                self.source.generated_frames
            )?;
        }
        let mut hitches = analysis.hitches.clone();
        hitches.sort_by_key(|hitch| hitch.frame);
        if !hitches.is_empty() {
            let worst =
                hitches.iter().map(|it| format!("{:.1} ms at {:.2} s", it.frame_ms, it.time_s));
            writeln!(
                f,
                "Worst hitches, by the CPU's clock: {}",
                worst.collect::<Vec<_>>().join(", ")
            )?;
        }
        let (listed, more) =
            analysis.stretches.split_at(analysis.stretches.len().min(MOST_STRETCHES));
        if listed.len() > 1 {
            writeln!(f, "\n{}\n", mode_table(listed, Some(SECONDS)))?;
        }
        if !more.is_empty() {
            writeln!(f, "{} more stretches are in --json.", more.len())?;
        }
        Ok(())
    }
}

//! The result of `judder analyze`.

use super::plot::{self, Caption, Heading, Line, Panel, Pen, ScoreGroup, Timeline};
use super::tables::{NO_DISPLAY_TIMES, SECONDS, figure, mode_table, row, score_table, table};
use crate::analysis::logs::{Format, Source};
use crate::analysis::measure::log::Analysis;
use crate::console::{fit, printable};
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::path::Path;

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
    pub findings: Vec<String>,
    #[serde(flatten)]
    pub analysis: Analysis,
    /// Kept only for a plot.
    #[serde(skip)]
    pub timeline: Timeline,
}

impl AnalyzeReport {
    pub fn plot(&self) -> Result<String> {
        let mut panels: Vec<_> = self.logs.iter().map(|log| self.panel(log)).collect();
        if let [first, second] = &self.logs[..]
            && first.timeline.shown.is_empty()
            && second.timeline.shown.is_empty()
        {
            // With one line each, two logs are easiest to compare on one chart.
            let Panel { headings, scores, .. } = panels.remove(1);
            panels[0].headings.extend(headings);
            panels[0].scores.extend(scores);
            let line =
                |log, pen| Line { label: self.short_name(log), pen, points: &log.timeline.drawn };
            panels[0].lines = vec![line(first, Pen::BroadPaleBlue), line(second, Pen::ThinBlack)];
        }
        let note =
            "Each column of pixels shows its shortest and longest frame, so every spike is there.";
        let caption = Caption { title: "Frame times".into(), notes: vec![note.into()] };
        plot::frame_times(&caption, None, &panels)
    }

    fn panel<'a>(&self, log: &'a LogReport) -> Panel<'a> {
        let name = self.short_name(log);
        let mut panel = Panel {
            headings: vec![Heading {
                name: name.into(),
                figures: plot::rates(&log.analysis.figures),
            }],
            lines: log.timeline.lines(),
            ..Panel::default()
        };
        if self.advises(log) && !log.analysis.candidates.is_empty() {
            panel.scores.push(ScoreGroup {
                name: format!("Strategies, after start-up: {name}"),
                description: &log.analysis.advice,
                scores: &log.analysis.candidates,
            });
        }
        panel
    }

    /// Each log's lines under its name, and then once the lines that all of them have.
    fn write_lines(
        &self,
        f: &mut Formatter,
        of: impl Fn(&LogReport) -> Vec<String>,
    ) -> fmt::Result {
        let all: Vec<_> = self.logs.iter().map(of).collect();
        let mut common = all[0].clone();
        common.retain(|line| all.iter().all(|lines| lines.contains(line)));
        for (log, mut lines) in self.logs.iter().zip(all) {
            lines.retain(|line| !common.contains(line));
            if !lines.is_empty() {
                writeln!(f, "\n{}:\n{}", printable(self.short_name(log)), lines.join("\n"))?;
            }
        }
        let heading = if self.logs.len() > 1 && !common.is_empty() { "\nEvery log:\n" } else { "" };
        write!(f, "{heading}")?;
        common.iter().try_for_each(|line| writeln!(f, "{line}"))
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
        if let [first, second] = &self.logs[..] {
            let [(before, a), (after, b)] = [first, second]
                .map(|log| (printable(self.short_name(log)), log.analysis.figures.fps));
            writeln!(
                f,
                "{after} drew {:.1} FPS where {before} drew {:.1}, with a 1% low of {:.1} against {:.1}.",
                b.average, a.average, b.low1_mean, a.low1_mean
            )?;
        }
        self.write_lines(f, |log| log.findings.clone())?;
        type Figure = fn(&Analysis) -> Option<f64>;
        let figures: [(&str, usize, Figure); 13] = [
            ("average FPS", 2, |it| Some(it.figures.fps.average)),
            ("1% low FPS", 2, |it| Some(it.figures.fps.low1_mean)),
            // A sampled log has neither scores nor hitches.
            ("hitches (over 1.5 × the frames around)", 0, |it| {
                it.strategies.first().map(|_| it.hitch_count as f64)
            }),
            ("shown FPS", 2, |it| Some(it.figures.screen?.shown_fps)),
            ("frames dropped", 0, |it| Some(it.figures.screen?.dropped as f64)),
            ("refreshes repeated", 0, |it| Some(it.figures.screen?.repeated? as f64)),
            ("latency ms, p50", 2, |it| Some(it.figures.screen?.latency_ms?.p50)),
            ("motion error on screen, RMS ms", 2, |it| it.figures.screen?.motion_error_rms_ms),
            ("frame ms, p50", 2, |it| Some(it.figures.frame_ms.p50)),
            ("frame ms, p99", 2, |it| Some(it.figures.frame_ms.p99)),
            ("frame ms, worst", 2, |it| Some(it.figures.frame_ms.max)),
            ("frames", 0, |it| Some(it.figures.frames as f64)),
            ("seconds", 1, |it| Some(it.figures.seconds)),
        ];
        let names = self.logs.iter().map(|log| fit(self.short_name(log), 28));
        let header = row("", names.chain((self.logs.len() == 2).then(|| "change".into())));
        let mut rows = Vec::new();
        for (name, decimals, of) in figures {
            let values: Vec<_> = self.logs.iter().map(|log| of(&log.analysis)).collect();
            // Counts and lengths depend on how long each capture was, so they get no percentage.
            let change = match values[..] {
                [Some(before), Some(after)] if before >= 0.005 && decimals == 2 => {
                    Some(format!("{:+.1}%", 100.0 * (after / before - 1.0)))
                }
                [_, _] => Some(String::new()),
                _ => None,
            };
            if values.iter().any(Option::is_some) {
                let cells = values.iter().map(|&value| figure(value, decimals));
                rows.push(row(name, cells.chain(change)));
            }
        }
        writeln!(f, "\n{}", table(header, rows))?;
        if self.logs.len() == 1 {
            writeln!(f)?;
        }
        self.write_lines(f, |log| log.notes(self.advises(log), self.score_tables))
    }
}

impl LogReport {
    fn file_name(&self) -> &str {
        Path::new(&self.source.file)
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or(&self.source.file)
    }

    /// What goes under the table.
    fn notes(&self, with_advice: bool, with_scores: bool) -> Vec<String> {
        let Source { format, process, column, system, other_streams, generated_frames, .. } =
            &self.source;
        let Analysis { figures, hitches, stretches, strategies, advice, .. } = &self.analysis;
        let process = process.as_ref().map_or(String::new(), |name| format!(" of {name}"));
        let mut notes = vec![printable(&format!(
            "Format {format:?}: frame times{process} from column {column}."
        ))];
        let mut note = |applies: bool, text: String| notes.extend(applies.then_some(text));
        note(!system.is_empty(), format!("System: {system}"));
        let others: String =
            other_streams.iter().map(|it| format!("\n  {}", printable(it))).collect();
        note(
            !others.is_empty(),
            format!("Also in it; --process takes a name, a PID or a swap chain:{others}"),
        );
        note(figures.screen.is_none(), format!("The log has {NO_DISPLAY_TIMES}."));
        let hertz = figures.screen.and_then(|screen| screen.refresh_hz);
        note(hertz.is_some(), format!("Repeats are counted at {} Hz.", figure(hertz, 1)));
        note(
            *generated_frames > 0,
            format!("{generated_frames} generated frames count only as pictures on screen."),
        );
        let worst: Vec<_> = hitches
            .iter()
            .map(|it| format!("{:.1} ms at {:.2} s", it.frame_ms, it.time_s))
            .collect();
        note(
            !worst.is_empty() && self.analysis.pace.is_whole,
            format!("Worst hitches, by the CPU's clock: {}", worst.join(", ")),
        );
        let (listed, more) = stretches.split_at(stretches.len().min(MOST_STRETCHES));
        note(listed.len() > 1, format!("\n{}\n", mode_table(listed, Some(SECONDS))));
        note(!more.is_empty(), format!("{} more stretches are in --json.", more.len()));
        note(with_advice, advice.clone());
        let scores = score_table(strategies, self.analysis.reference == "display");
        note(
            with_scores && !strategies.is_empty(),
            format!("\n{scores}\nStart-up counts here, but not in the advice."),
        );
        notes
    }
}

//! `judder analyze`: figures and scores from frame logs.

use crate::cli::AnalyzeOptions;
use crate::files::{open, save};
use crate::logs::read::{IsSummary, SAMPLED_ADVICE, Trace};
use crate::logs::write::write_steps;
use crate::measure::analysis::Analysis;
use crate::report::analyze::{AnalyzeReport, LogReport};
use crate::{console, report};
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// Scoring this many frames takes about a second.
const LONG_WORK: usize = 2_000_000;

pub fn run(options: &AnalyzeOptions) -> Result<()> {
    save::check(&[(&options.steps, save::STEPS), (&options.plot, save::PLOT)], &options.files)?;
    let (mut logs, mut summaries) = (Vec::new(), Vec::new());
    for path in &options.files {
        match analyze(path, options) {
            // `mangohud*` takes in the summary beside each log.
            Err(error) if error.is::<IsSummary>() => summaries.push((path, error)),
            log => logs.push(log?),
        }
    }
    for (path, error) in summaries {
        if logs.is_empty() {
            return Err(error);
        }
        console::warn(format_args!("skipped {}: {}", path.display(), error.root_cause()));
    }
    let report = AnalyzeReport { logs, score_tables: options.strategies };
    report::print(&report, options.json)?;
    options.plot.iter().try_for_each(|path| save::write(path, report.plot()?))
}

fn analyze(path: &Path, options: &AnalyzeOptions) -> Result<LogReport> {
    let file = path.display().to_string();
    let trace = open::trace(path, &options.reading.choice())?;
    if trace.frames.len() >= LONG_WORK {
        console::progress(format_args!("Scoring {} frames of {file}", trace.frames.len()));
    }
    let analysis = Analysis::of(&trace, options.skip).context(file.clone())?;
    if let Some(steps) = &options.steps {
        ensure!(!trace.sampled, "{file} has no steps to write: {SAMPLED_ADVICE}");
        save::create(steps, |sink| write_steps(sink, &trace.frames))?;
    }
    if trace.sampled {
        console::warn(format_args!(
            "{file}: these figures are rough, and times add up only the samples, as {SAMPLED_ADVICE}"
        ));
    }
    if analysis.screen.is_some_and(|screen| !screen.adds_up) {
        console::warn(format_args!(
            "{file}: the display intervals do not add up to the frames' time, so errors on screen are doubtful"
        ));
    }
    let Trace {
        format,
        column,
        process,
        other_streams,
        sampled,
        generated_frames,
        frames,
        pacings,
        ..
    } = trace;
    let frames = if options.plot.is_some() { frames } else { Vec::new() };
    Ok(LogReport {
        file,
        format,
        column,
        process,
        other_streams,
        sampled,
        generated_frames,
        analysis,
        frames,
        pacings,
    })
}

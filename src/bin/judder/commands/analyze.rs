//! `judder analyze`: figures and scores from frame logs.

use crate::cli::AnalyzeOptions;
use crate::files::{open, save};
use crate::logs::read::{SAMPLED_ADVICE, Trace};
use crate::logs::write::write_steps;
use crate::measure::analysis::Analysis;
use crate::report::analyze::{AnalyzeReport, LogReport};
use crate::{console, report};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::path::Path;

/// Scoring this many frames takes about a second.
const LONG_WORK: usize = 2_000_000;

pub fn run(options: &AnalyzeOptions) -> Result<()> {
    save::check(&[&options.steps, &options.plot], &options.files)?;
    let logs = options.files.iter().map(|path| analyze(path, options)).collect::<Result<_>>()?;
    let report = AnalyzeReport { logs };
    report::print(&report, options.json)?;
    options.plot.iter().try_for_each(|path| save::write(path, report.plot()?))
}

fn analyze(path: &Path, options: &AnalyzeOptions) -> Result<LogReport> {
    let file = path.display().to_string();
    let trace = open::trace(path, options.process.as_deref())?;
    if trace.frames.len() >= LONG_WORK {
        console::progress(format_args!("Scoring {} frames of {file}", trace.frames.len()));
    }
    let analysis = Analysis::of(&trace, options.skip).context(file.clone())?;
    if let Some(steps) = &options.steps {
        ensure!(!trace.sampled, "{file} has no steps to write: {SAMPLED_ADVICE}");
        let written = File::create(steps).and_then(|sink| write_steps(sink, &trace.frames));
        written.with_context(|| save::cannot_write(steps))?;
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
    let Trace { format, process, other_streams, sampled, frames, .. } = trace;
    let frames = if options.plot.is_some() { frames } else { Vec::new() };
    Ok(LogReport { file, format, process, other_streams, sampled, analysis, frames })
}

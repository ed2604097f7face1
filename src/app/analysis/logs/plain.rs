//! Logs with one stream of frames: our own, FRAPS's, Unreal's, any other CSV, and a bare column.

use super::header::REMEDY;
use super::rows::Rows;
use super::trace::{Format, OwnColumns, Trace};
use crate::frames::{Pacing, Shown};
use crate::units::millis;
use anyhow::{Result, ensure};
use std::time::Duration;

/// The median of a bare column must be within this, or it is more likely seconds or microseconds.
const BELIEVABLE_MS: std::ops::Range<f64> = 0.11..2000.0;
/// This many times that only ever rise are a clock's readings, not frame times.
const RISING: usize = 6;

pub fn read(rows: &mut Rows) -> Result<Trace> {
    let (mut trace, format) = (Trace::default(), rows.header.format);
    let [display, shown, latency] =
        ["displayms", "shown", "latencyms"].map(|it| rows.header.column(it));
    let [step, strategy, turned, vsync, cap] =
        ["stepms", "strategy", "turneddeg", "vsync", "capfps"].map(|it| rows.header.column(it));
    while rows.advance()? {
        let frame = rows.time(rows.header.time, "frame time")?;
        if format == Format::Judder {
            let (vsync, cap) = (rows.says(vsync, &["on", "true", "1"]), rows.number(cap));
            let pacing = Pacing { vsync, cap, to_display: false };
            if trace.pacings.last().is_none_or(|(_, last)| *last != pacing) {
                trace.pacings.push((trace.frames.len(), pacing));
            }
            trace.own.push(OwnColumns {
                step: step.and_then(|column| rows.time(column, "step").ok()).unwrap_or(frame),
                strategy: rows.strategy(strategy).unwrap_or_default(),
                turned_deg: rows.number(turned),
            });
        }
        let fate = match display {
            Some(_) if rows.says(shown, &["no", "false", "0"]) => Shown::No,
            Some(_) if format == Format::Judder && !rows.says(shown, &["yes", "true", "1"]) => {
                Shown::Unknown
            }
            Some(display) => {
                let latency = latency.and_then(|it| rows.optional_time(it, "latency").ok()?);
                match rows.optional_time(display, "display time") {
                    Ok(None) if format != Format::Judder => Shown::No,
                    Ok(interval) => Shown::Yes { interval, latency },
                    Err(fault) => {
                        trace.note_bad_display_time(&fault);
                        Shown::Yes { interval: None, latency }
                    }
                }
            }
            None => Shown::Unknown,
        };
        trace.push(frame, fate);
    }
    if format == Format::Fraps {
        ensure!(
            rise(&trace.frames),
            "the times do not count up from the start, as FRAPS's do; {REMEDY}"
        );
        let frames = trace.frames.windows(2).map(|pair| pair[1] - pair[0]).collect();
        return Ok(Trace { frames, ..Trace::default() });
    }
    ensure!(
        trace.frames.len() < RISING || !rise(&trace.frames) || !is_unnamed(rows),
        "the numbers only ever rise, so they are a clock's readings or two columns, not frame times; {REMEDY}"
    );
    if format == Format::Column && !trace.frames.is_empty() {
        check_bare_column(rows, &trace.frames)?;
    }
    Ok(trace)
}

fn is_unnamed(rows: &Rows) -> bool {
    rows.header.format == Format::Column && rows.header.unit.is_none()
}

fn rise(times: &[Duration]) -> bool {
    times.is_sorted_by(|earlier, later| earlier < later)
}

fn check_bare_column(rows: &mut Rows, frames: &[Duration]) -> Result<()> {
    let counts_up =
        frames.len() > 2 && frames.is_sorted_by(|a, b| a.as_millis() + 1 == b.as_millis());
    ensure!(
        !(rows.decimal_mark == Some(',') && counts_up),
        "these could be decimal commas or two columns; {REMEDY}"
    );
    let median = millis(*frames.to_vec().select_nth_unstable(frames.len().saturating_sub(1) / 2).1);
    ensure!(
        !is_unnamed(rows) || median == 0.0 || BELIEVABLE_MS.contains(&median),
        "a usual frame of {median} is hard to believe as milliseconds; {REMEDY}"
    );
    if rows.header.lines > 0 {
        let first = rows.header.lines + 1;
        rows.warnings.push(format!(
            "the numbers start on line {first}; what is above them was taken as a title"
        ));
    }
    Ok(())
}

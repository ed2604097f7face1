//! Logs with one stream of frames: our own, FRAPS's, Unreal's, any other CSV, and a bare column.

use super::header::REMEDY;
use super::rows::Rows;
use super::trace::{Format, OwnColumns, Trace};
use crate::frames::{Pacing, Shown};
use crate::units::{median, millis};
use anyhow::{Result, ensure};
use std::time::Duration;

/// The median of a bare column must be within this, or it is more likely seconds or microseconds.
const BELIEVABLE_MS: std::ops::Range<f64> = 0.11..2000.0;
/// Numbers that rise this many times and never fall are a clock's readings, not frame times.
const RISING: usize = 5;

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
        trace.clock.extend(rows.clock());
    }
    if format == Format::Fraps {
        ensure!(
            trace.frames.is_sorted(),
            "the times do not count up from the start, as FRAPS's do; if they are frame times, head their column frame_ms"
        );
        let frames = trace.frames.windows(2).map(|pair| pair[1] - pair[0]).collect();
        return Ok(Trace { frames, ..Trace::default() });
    }
    if !rows.header.is_frame_time && !trace.frames.is_empty() {
        check_unknown_column(rows, &trace.frames)?;
    }
    Ok(trace)
}

/// Fails if the numbers look like anything but frame times.
fn check_unknown_column(rows: &mut Rows, frames: &[Duration]) -> Result<()> {
    let (bare, comma) = (rows.header.format == Format::Column, rows.decimal_mark == Some(','));
    let counts_up =
        frames.len() > 2 && frames.is_sorted_by(|a, b| a.as_millis() + 1 == b.as_millis());
    ensure!(
        !(bare && comma && counts_up),
        "these could be decimal commas or two columns; {REMEDY}"
    );
    let rises = frames.windows(2).filter(|pair| pair[0] < pair[1]).count();
    ensure!(
        !frames.is_sorted() || rises < RISING.max(frames.len() / 2),
        "the numbers only ever rise, so they are a clock's readings or two columns; judder needs each frame's own time"
    );
    let median = median(frames.iter().copied().map(millis)).unwrap_or(0.0);
    let believable = median == 0.0 || BELIEVABLE_MS.contains(&median);
    match rows.header.unit {
        None => ensure!(
            believable,
            "a usual frame of {median} is hard to believe as milliseconds; {REMEDY}"
        ),
        Some(unit) => ensure!(
            believable
                || unit.in_ms() >= 1.0
                || !BELIEVABLE_MS.contains(&(1e3 * median))
                || rows.decimal_mark.is_none(),
            "a usual frame of {median} ms is hard to believe; save the numbers without thousands separators"
        ),
    }
    if bare && rows.header.lines > 0 {
        let first = rows.header.lines + 1;
        rows.warnings.push(format!(
            "the numbers start on line {first}; what is above them was taken as a title"
        ));
    }
    Ok(())
}

//! judder's own log, any other CSV with a `frame_ms` column, and a bare column.

use super::rows::Rows;
use super::{Format, OwnColumns, Trace};
use crate::timing::{Pacing, Shown};
use anyhow::{Result, ensure};

pub fn read(rows: &mut Rows) -> Result<Trace> {
    let mut trace = Trace::new(rows.header.format);
    let [display, turned, vsync, cap] =
        ["displayms", "turneddeg", "vsync", "capfps"].map(|name| rows.header.column(name));
    let [shown, latency, step, strategy] =
        ["shown", "latencyms", "stepms", "strategy"].map(|name| rows.header.column(name));
    if trace.format == Format::Column && rows.header.lines > 0 {
        let first = rows.header.lines + 1;
        rows.warnings.push(format!(
            "the numbers start on line {first}; what is above them was taken as a title"
        ));
    }
    while rows.advance()? {
        let frame = rows.time(rows.header.time, "frame time")?;
        if let Some(display) = display {
            let interval = rows.optional_time(display, "display time")?;
            let latency = latency.map_or(Ok(None), |it| rows.optional_time(it, "latency"))?;
            let fate = match shown {
                Some(_) if rows.says(shown, &["yes", "true"]) => Shown::Yes { interval, latency },
                Some(_) if !rows.says(shown, &["no", "false"]) => Shown::Unknown,
                None if interval.is_some() => Shown::Yes { interval, latency },
                _ => Shown::No,
            };
            // No display times are kept for a log that has none.
            if fate != Shown::Unknown || !trace.displayed.is_empty() {
                let earlier = trace.frames[trace.displayed.len()..].iter();
                trace.displayed.extend(earlier.map(|&frame| (frame, Shown::Unknown)));
                trace.displayed.push((frame, fate));
            }
        }
        if trace.format == Format::Judder {
            let (vsync, cap) = (rows.says(vsync, &["on", "true", "1"]), rows.number(cap));
            let pacing = Pacing { vsync, cap, to_display: false };
            if trace.pacings.last().is_none_or(|(_, last)| *last != pacing) {
                trace.pacings.push((trace.frames.len(), pacing));
            }
            trace.own.push(OwnColumns {
                step: step.and_then(|column| rows.time(column, "step").ok()),
                strategy: rows.strategy(strategy).unwrap_or_default(),
                turned_deg: rows.number(turned),
            });
        }
        trace.frames.push(frame);
    }
    let counts_up = trace.frames.len() > 2
        && trace.frames.windows(2).all(|pair| pair[1].as_millis() == pair[0].as_millis() + 1);
    ensure!(
        !(trace.format == Format::Column && rows.decimal_mark == Some(',') && counts_up),
        "these could be decimal commas or two columns; add a header such as frame,frame_ms"
    );
    Ok(trace)
}

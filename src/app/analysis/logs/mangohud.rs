//! MangoHud's log, which may hold every frame or only a sample of them.

use super::header::REMEDY;
use super::rows::Rows;
use super::trace::Trace;
use anyhow::{Result, ensure};
use std::time::Duration;

/// `fps` × `frametime` is a million up to version 0.6.8, which wrote µs, and a thousand since. Other
/// programs write seconds under the same header.
const UNITS_A_SECOND: [f64; 3] = [1e6, 1e3, 1.0];
/// A log whose frames add up to this much more than its clock ran has rows that repeat a frame.
const REPEATING: std::ops::Range<f64> = 1.05..200.0;
/// A log whose clock ran this much further than its frames add up to has frames missing.
const SAMPLED: f64 = 1.25;
/// The first frame can begin before the log does, but not by this much.
const IMPOSSIBLE_HEAD_START: Duration = Duration::from_secs(10);

pub const SAMPLED_ADVICE: &str = "MangoHud logged only a sample of the frames; set log_interval=0 in its config and capture again";

pub fn read(rows: &mut Rows) -> Result<Trace> {
    let mut trace = Trace::default();
    let [fps, elapsed] = ["fps", "elapsed"].map(|name| rows.header.column(name));
    let (mut frames, mut clock, mut votes) =
        (Vec::new(), Vec::<f64>::new(), [0; UNITS_A_SECOND.len()]);
    let first_line = rows.line + 1;
    while rows.advance()? {
        let written = rows.time(rows.header.time, "frame time")?;
        // `fps` may be a recent average, so the rows vote.
        let product = rows.number(fps).unwrap_or(0.0) * crate::units::millis(written);
        if let Some(unit) =
            UNITS_A_SECOND.iter().position(|unit| (0.2..5.0).contains(&(product / unit)))
        {
            votes[unit] += 1;
        }
        frames.push(written);
        clock.extend(rows.number(elapsed));
    }
    let unit = (0..votes.len()).max_by_key(|&unit| votes[unit]).unwrap_or(0);
    ensure!(
        votes[unit] > 0 || frames.is_empty(),
        "line {first_line}: the fps cell does not tell the unit of frametime, here or later; {REMEDY}"
    );
    trace.frames = frames
        .iter()
        .map(|written: &Duration| written.mul_f64(1e3 / UNITS_A_SECOND[unit]))
        .collect();
    if let (Some(&frame), Some(&ns)) = (trace.frames.first(), clock.first())
        && frame > Duration::from_nanos(ns as u64) + IMPOSSIBLE_HEAD_START
    {
        let seconds = frame.as_secs();
        rows.warnings.push(format!(
            "the first frame claims {seconds} s, from before the log began, and was dropped"
        ));
        trace.frames.remove(0);
        clock.remove(0);
    }
    let Some(first_ns) = clock.first() else { return Ok(trace) };
    let ran_ns = clock.iter().fold(0.0f64, |last, &ns| last.max(ns)) - first_ns;
    let logged_ns = |frames: &[Duration]| frames.iter().skip(1).sum::<Duration>().as_nanos() as f64;
    if clock.len() == trace.frames.len() && REPEATING.contains(&(logged_ns(&trace.frames) / ran_ns))
    {
        trace.frames = without_repeats(&trace.frames, &clock);
        rows.warnings
            .push("rows that repeat a frame were left out; log_interval=0 logs each once".into());
    }
    trace.source.sampled = ran_ns > SAMPLED * logged_ns(&trace.frames);
    Ok(trace)
}

/// A row repeats the frame before if it has the same time, and the clock leaves no room for another.
fn without_repeats(frames: &[Duration], clock_ns: &[f64]) -> Vec<Duration> {
    let (mut kept, mut ended) = (Vec::new(), 0.0);
    for (&frame, &now) in frames.iter().zip(clock_ns) {
        let next_end = ended + frame.as_nanos() as f64;
        if kept.last() != Some(&frame) {
            ended = now;
        } else if now >= next_end {
            ended = next_end;
        } else {
            continue;
        }
        kept.push(frame);
    }
    kept
}

//! MangoHud's log, which may hold every frame or only a sample of them.

use super::rows::Rows;
use super::{Format, Trace};
use anyhow::{Result, ensure};
use std::time::Duration;

/// `fps` × `frametime` is a million up to version 0.6.8, which wrote µs, and a thousand since.
const BETWEEN_THE_UNITS: f64 = 30_000.0;
/// A log whose clock ran this much further than its frames add up to has frames missing.
const SAMPLED: f64 = 1.25;
/// The first frame can begin before the log does, but not by this much.
const IMPOSSIBLE_HEAD_START: Duration = Duration::from_secs(10);

pub const SAMPLED_ADVICE: &str = "MangoHud logged only a sample of the frames; set log_interval=0 in its config and capture again";

pub fn read(rows: &mut Rows) -> Result<Trace> {
    let mut trace = Trace::new(Format::MangoHud);
    let [fps, elapsed] = ["fps", "elapsed"].map(|name| rows.header.column(name));
    let (mut in_micros, mut first_ns, mut last_ns) = (None, None, 0.0f64);
    while rows.advance()? {
        let written = rows.time(rows.header.time, "frame time")?;
        if let Some(product @ 1.0..) =
            rows.number(fps).map(|fps| fps * crate::units::millis(written))
        {
            in_micros = Some(product > BETWEEN_THE_UNITS);
        }
        ensure!(
            in_micros.is_some() || written.is_zero(),
            "line {}: the fps cell holds no rate, so the unit of frametime is unknown",
            rows.line
        );
        let frame = if in_micros == Some(true) { written / 1000 } else { written };
        if let Some(ns) = rows.number(elapsed) {
            if first_ns.is_none() && frame > Duration::from_nanos(ns as u64) + IMPOSSIBLE_HEAD_START
            {
                let seconds = frame.as_secs();
                rows.warnings.push(format!(
                    "the first frame claims {seconds} s, from before the log began, and was dropped"
                ));
                continue;
            }
            first_ns.get_or_insert(ns);
            last_ns = last_ns.max(ns);
        }
        trace.frames.push(frame);
    }
    let logged: Duration = trace.frames.iter().skip(1).sum();
    trace.sampled =
        first_ns.is_some_and(|first| last_ns - first > SAMPLED * logged.as_nanos() as f64);
    Ok(trace)
}

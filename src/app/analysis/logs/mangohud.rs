//! MangoHud's log, whose frame times are in different units from version to version.

use super::header::REMEDY;
use super::rows::Rows;
use super::trace::Trace;
use anyhow::{Result, ensure};

/// `fps` × `frametime` is a million up to version 0.6.8, which wrote µs, and a thousand since. Other
/// programs write seconds under the same header.
const UNITS_A_SECOND: [f64; 3] = [1e6, 1e3, 1.0];

pub fn read(rows: &mut Rows) -> Result<Trace> {
    let (mut trace, mut votes) = (Trace::default(), [0; UNITS_A_SECOND.len()]);
    let (fps, first_line) = (rows.header.column("fps"), rows.line + 1);
    while rows.advance()? {
        let written = rows.time(rows.header.time, "frame time")?;
        // `fps` may be a recent average, so the rows vote.
        let product = rows.number(fps).unwrap_or(0.0) * crate::units::millis(written);
        if let Some(unit) =
            UNITS_A_SECOND.iter().position(|unit| (0.2..5.0).contains(&(product / unit)))
        {
            votes[unit] += 1;
        }
        trace.frames.push(written);
        trace.clock.extend(rows.clock());
    }
    let voted = (0..votes.len()).max_by_key(|&unit| votes[unit]).filter(|&unit| votes[unit] > 0);
    let to_ms = voted.map(|unit| 1e3 / UNITS_A_SECOND[unit]);
    if rows.header.unit.is_some() {
        // The times have been read in the user's unit, so they must be milliseconds now.
        let agrees = !rows.header.is_frame_time || to_ms.is_none_or(|factor| factor == 1.0);
        ensure!(agrees, "the fps column shows that --unit is wrong; leave out --column and --unit");
    } else {
        let unknown = format!(
            "line {first_line}: the fps cell does not tell the unit of frametime, here or later; {REMEDY}"
        );
        ensure!(to_ms.is_some() || trace.frames.is_empty(), unknown);
        trace.frames.iter_mut().for_each(|frame| *frame = frame.mul_f64(to_ms.unwrap_or(1.0)));
    }
    Ok(trace)
}

//! judder's own log, any other CSV with a `frame_ms` column, and a bare column.

use super::rows::Rows;
use super::{Format, Stretch, Trace};
use crate::timing::Shown;
use anyhow::{Result, ensure};

pub fn read(rows: &mut Rows) -> Result<Trace> {
    let mut trace = Trace::new(rows.header.format);
    let [display, turned, vsync, cap] =
        ["displayms", "turneddeg", "vsync", "capfps"].map(|name| rows.header.column(name));
    if trace.format == Format::Column && rows.header.lines > 0 {
        let first = rows.header.lines + 1;
        rows.warnings.push(format!(
            "the numbers start on line {first}; what is above them was taken as a title"
        ));
    }
    while rows.advance()? {
        let frame = rows.time(rows.header.time, "frame time")?;
        if let Some(display) = display {
            let shown = rows.optional_time(display, "display time")?;
            trace.displayed.push((frame, shown.map_or(Shown::No, Shown::after)));
        }
        if let (Format::Judder, Some(vsync)) = (trace.format, vsync) {
            let on = [&b"on"[..], b"true", b"1"]
                .iter()
                .any(|yes| rows.cell(vsync).eq_ignore_ascii_case(yes));
            let stretch =
                Stretch { first_frame: trace.frames.len(), vsync: on, cap_fps: rows.number(cap) };
            if trace
                .stretches
                .last()
                .is_none_or(|last| (last.vsync, last.cap_fps) != (on, stretch.cap_fps))
            {
                trace.stretches.push(stretch);
            }
            trace.turned_deg.push(rows.number(turned));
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

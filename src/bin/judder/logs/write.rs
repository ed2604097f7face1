//! Writes CSV: judder's own log, format 2, to which later formats may only append columns, and the
//! steps of `analyze --steps`.

use crate::timing::{FrameRecord, Shown, Stepper, Strategy};
use crate::units::on_off;
use std::io::{self, Write};
use std::time::Duration;

const HEADER: &str = "frame,time_s,frame_ms,step_ms,turned_deg,speed_deg_s,vsync,cap_fps,strategy,\
                      shown,display_ms,latency_ms";
/// A killed process loses no more than this.
const FLUSH_EVERY: Duration = Duration::from_millis(250);
const FLUSH_BYTES: usize = 32 << 10;

pub struct LogWriter<W> {
    sink: W,
    /// Whole rows only, so that a killed process leaves no half row, as a `BufWriter` would.
    pending: Vec<u8>,
    /// The frames so far, and those that had been written at the last flush, in time.
    time: Duration,
    flushed_at: Duration,
}

pub fn header(sink: &mut impl Write) -> io::Result<()> {
    writeln!(sink, "{HEADER}")
}

impl<W: Write> LogWriter<W> {
    /// `sink` has its header already.
    pub fn new(sink: W) -> Self {
        Self { sink, pending: Vec::new(), time: Duration::ZERO, flushed_at: Duration::ZERO }
    }

    pub fn write(&mut self, row: &FrameRecord) -> io::Result<()> {
        self.time += row.time.raw;
        let (frame, time, strategy) = (row.number, self.time, row.strategy.name());
        let (turned_deg, speed_deg_s) = (row.turned_deg.unwrap_or(0.0), row.speed_deg_s);
        let (measured, step) = (Millis(row.time.raw), Millis(row.step));
        write!(self.pending, "{frame},{}.{:09},", time.as_secs(), time.subsec_nanos())?;
        write!(self.pending, "{measured},{step},{turned_deg:.6},{speed_deg_s:.3},")?;
        write!(self.pending, "{},", on_off(row.pacing.vsync))?;
        if let Some(cap) = row.pacing.cap {
            write!(self.pending, "{cap}")?;
        }
        let shown = match row.shown {
            Shown::Yes { .. } => "yes",
            Shown::No => "no",
            Shown::Unknown => "",
        };
        write!(self.pending, ",{strategy},{shown}")?;
        for time in [row.shown.interval(), row.shown.latency()] {
            match time {
                Some(time) => write!(self.pending, ",{}", Millis(time))?,
                None => write!(self.pending, ",")?,
            }
        }
        writeln!(self.pending)?;
        if self.pending.len() >= FLUSH_BYTES || time >= self.flushed_at + FLUSH_EVERY {
            self.flushed_at = time;
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.sink.write_all(&self.pending);
        self.pending.clear();
        written
    }
}

/// Each frame's time, and the step that each strategy makes of it.
pub fn write_steps(sink: impl Write, frames: &[Duration]) -> io::Result<()> {
    let mut sink = io::BufWriter::new(sink);
    writeln!(
        sink,
        "frame_ms{}",
        Strategy::FILTERS.map(|it| format!(",{}_ms", it.name())).concat()
    )?;
    let mut steppers = Strategy::FILTERS.map(Stepper::new);
    for &frame in frames {
        write!(sink, "{}", Millis(frame))?;
        for stepper in &mut steppers {
            write!(sink, ",{}", Millis(stepper.step(frame, frame)))?;
        }
        writeln!(sink)?;
    }
    sink.flush()
}

/// Milliseconds, exact to the nanosecond.
struct Millis(Duration);

impl std::fmt::Display for Millis {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}.{:06}", self.0.as_millis(), self.0.subsec_nanos() % 1_000_000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::{FrameTime, Pacing};

    #[test]
    fn rows_are_exact_to_the_nanosecond_and_reach_the_file_four_times_a_second() {
        let mut log = LogWriter::new(Vec::new());
        header(&mut log.sink).unwrap();
        let mut row = FrameRecord {
            number: 1,
            time: FrameTime::plain(Duration::from_nanos(16_666_667)),
            step: Duration::from_nanos(1),
            turned_deg: Some(1.5),
            speed_deg_s: 90.0,
            pacing: Pacing::VSYNC,
            strategy: Strategy::Ema,
            ..FrameRecord::default()
        };
        log.write(&row).unwrap();
        assert_eq!(log.sink.len(), HEADER.len() + 1);
        row.shown = Shown::after(row.step);
        log.time = FLUSH_EVERY - row.time.raw;
        (row.number, row.pacing.vsync, row.pacing.cap) = (2, false, Some(59.94));
        log.write(&row).unwrap();
        let rows = "1,0.016666667,16.666667,0.000001,1.500000,90.000,on,,ema,,,\n\
                    2,0.250000000,16.666667,0.000001,1.500000,90.000,off,59.94,ema,yes,0.000001,\n";
        assert_eq!(String::from_utf8(log.sink).unwrap(), format!("{HEADER}\n{rows}"));
    }
}

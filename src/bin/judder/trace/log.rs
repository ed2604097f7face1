//! Writes CSV: judder's own log, format 1, to which later formats may only append columns, and the
//! steps of `analyze --steps`.

use super::on_off;
use super::strategy::{Strategies, Strategy};
use std::io::{self, Write};
use std::time::Duration;

const HEADER: &str = "frame,time_s,frame_ms,step_ms,turned_deg,speed_deg_s,vsync,cap_fps,strategy";
/// A killed process loses no more than this.
const FLUSH_EVERY: Duration = Duration::from_millis(250);
const FLUSH_BYTES: usize = 32 << 10;

pub struct Row {
    pub frame: u64,
    pub time: Duration,
    pub measured: Duration,
    pub step: Duration,
    pub turned_deg: f64,
    pub speed_deg_s: f64,
    pub vsync: bool,
    pub cap_fps: Option<f64>,
    pub strategy: &'static str,
}

pub struct LogWriter<W> {
    sink: W,
    /// Whole rows only, so that a killed process leaves no half row, as a `BufWriter` would.
    pending: Vec<u8>,
    flushed_at: Duration,
}

impl<W: Write> LogWriter<W> {
    pub fn new(mut sink: W) -> io::Result<Self> {
        writeln!(sink, "{HEADER}")?;
        Ok(Self { sink, pending: Vec::with_capacity(2 * FLUSH_BYTES), flushed_at: Duration::ZERO })
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let Row { frame, time, turned_deg, speed_deg_s, strategy, .. } = row;
        let (measured, step) = (Millis(row.measured), Millis(row.step));
        write!(self.pending, "{frame},{}.{:09},", time.as_secs(), time.subsec_nanos())?;
        write!(self.pending, "{measured},{step},{turned_deg:.6},{speed_deg_s:.3},")?;
        write!(self.pending, "{},", on_off(row.vsync))?;
        if let Some(cap) = row.cap_fps {
            write!(self.pending, "{cap}")?;
        }
        writeln!(self.pending, ",{strategy}")?;
        if self.pending.len() >= FLUSH_BYTES || row.time >= self.flushed_at + FLUSH_EVERY {
            self.flushed_at = row.time;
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
    writeln!(sink, "frame_ms{}", Strategy::ALL.map(|it| format!(",{}_ms", it.name())).concat())?;
    let mut strategies = Strategies::new();
    for &frame in frames {
        write!(sink, "{}", Millis(frame))?;
        strategies
            .step(frame)
            .into_iter()
            .try_for_each(|step| write!(sink, ",{}", Millis(step)))?;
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

    #[test]
    fn rows_are_exact_to_the_nanosecond_and_reach_the_file_four_times_a_second() {
        let mut log = LogWriter::new(Vec::new()).unwrap();
        let mut row = Row {
            frame: 1,
            time: Duration::from_nanos(16_666_667),
            measured: Duration::from_nanos(16_666_667),
            step: Duration::from_nanos(1),
            turned_deg: 1.5,
            speed_deg_s: 90.0,
            vsync: true,
            cap_fps: None,
            strategy: "ema",
        };
        log.write(&row).unwrap();
        assert_eq!(log.sink.len(), HEADER.len() + 1);
        (row.frame, row.time, row.vsync, row.cap_fps) = (2, FLUSH_EVERY, false, Some(59.94));
        log.write(&row).unwrap();
        let rows = "1,0.016666667,16.666667,0.000001,1.500000,90.000,on,,ema\n\
                    2,0.250000000,16.666667,0.000001,1.500000,90.000,off,59.94,ema\n";
        assert_eq!(String::from_utf8(log.sink).unwrap(), format!("{HEADER}\n{rows}"));
    }
}

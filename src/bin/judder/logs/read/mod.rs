//! Reads frame logs. `docs/logs.md` describes the formats.

mod header;
mod mangohud;
mod number;
mod plain;
mod presentmon;
mod rows;
#[cfg(test)]
mod tests;

pub use header::Format;
pub use mangohud::SAMPLED_ADVICE;

use crate::timing::{FrameRecord, Pacing, Shown, Strategy};
use anyhow::{Result, anyhow, ensure};
use rows::Rows;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

const MAX_BYTES: u64 = 4 << 30;
/// Almost four days at 60 FPS.
const MAX_ROWS: u64 = 20_000_000;

/// The frames of one program.
#[derive(Default)]
pub struct Trace {
    pub format: Format,
    pub frames: Vec<Duration>,
    /// If the log has display times: each frame's measured time, and when it was shown. It ends with
    /// `frames` but can start a frame later.
    pub displayed: Vec<(Duration, Shown)>,
    /// Only some frames were logged, so their order means nothing.
    pub sampled: bool,
    pub process: Option<String>,
    pub other_streams: Vec<String>,
    /// These two are of our own log only. Each pacing holds from the frame with that index.
    pub pacings: Vec<(usize, Pacing)>,
    pub own: Vec<OwnColumns>,
    pub warnings: Vec<String>,
}

/// A frame's columns that only our own log has.
#[derive(Clone, Copy)]
pub struct OwnColumns {
    pub step: Option<Duration>,
    pub strategy: Strategy,
    pub turned_deg: Option<f64>,
}

impl Trace {
    fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// The first frame of which it is known what the game had measured.
    pub fn first_measured(&self) -> usize {
        if self.displayed.is_empty() { 0 } else { self.frames.len() - self.displayed.len() }
    }

    pub fn record(&self, index: usize) -> FrameRecord {
        let displayed =
            index.checked_sub(self.first_measured()).and_then(|it| self.displayed.get(it));
        let (measured, shown) = displayed.copied().unwrap_or((self.frames[index], Shown::Unknown));
        let mut record = FrameRecord::plain(measured, shown);
        record.time.raw = self.frames[index];
        if let Some(own) = self.own.get(index) {
            record.step = own.step.unwrap_or(measured);
            (record.strategy, record.turned_deg) = (own.strategy, own.turned_deg);
            let begun = self.pacings.partition_point(|(first, _)| *first <= index);
            record.pacing = self.pacings[begun - 1].1;
        }
        record
    }

    /// `progress` is now and then told how many bytes have been read.
    pub fn open(path: &Path, process: Option<&str>, progress: &dyn Fn(u64)) -> Result<Self> {
        ensure!(!path.is_dir(), "this is a folder; name the log files in it");
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_BYTES {
            return Err(too_large());
        }
        Self::read(file, process, progress).map_err(|error| {
            if !error.is::<header::IsSummary>() {
                return error;
            }
            match path.to_string_lossy().rsplit_once("_summary") {
                Some((before, after)) => anyhow!("{error}; pass {before}{after} instead"),
                None => anyhow!("{error}; pass the log that MangoHud wrote beside it instead"),
            }
        })
    }

    fn read(input: impl Read, process: Option<&str>, progress: &dyn Fn(u64)) -> Result<Self> {
        let mut rows = Rows::open(input, progress)?;
        let format = rows.header.format;
        if let Some(wanted) = process {
            ensure!(
                format == Format::PresentMon,
                "no process \"{wanted}\": only PresentMon logs name processes"
            );
        }
        let mut trace = match format {
            Format::PresentMon => presentmon::read(&mut rows, process)?,
            Format::MangoHud => mangohud::read(&mut rows)?,
            Format::Judder | Format::Csv | Format::Column => plain::read(&mut rows)?,
        };
        ensure!(!trace.frames.is_empty(), "the log has a header but no frames");
        if !trace.displayed.iter().any(|(_, shown)| shown.interval().is_some()) {
            trace.displayed.clear();
        }
        trace.warnings = rows.warnings;
        Ok(trace)
    }
}

fn too_large() -> anyhow::Error {
    let (gibibytes, millions) = (MAX_BYTES >> 30, MAX_ROWS / 1_000_000);
    anyhow!(
        "the log is over the limit of {gibibytes} GiB or {millions} million rows; cut it into parts"
    )
}

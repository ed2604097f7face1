//! The frames of one program, as any reader gives them.

use super::holes::Holes;
use crate::frames::{
    DisplayClaim, FrameClass, FrameRecord, Pacing, QUEUED_FRAMES, Shown, Strategy,
};
use crate::units::millis;
use serde::Serialize;
use std::ops::Range;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Judder,
    #[default]
    Csv,
    Column,
    /// Also OCAT, FrameView and CapFrameX's CSV, which have its columns.
    PresentMon,
    CapFrameX,
    MangoHud,
    Fraps,
    Unreal,
}

/// Where a trace came from.
#[derive(Default, Serialize)]
pub struct LogSource {
    pub file: String,
    pub format: Format,
    pub process: Option<String>,
    pub other_streams: Vec<String>,
    /// The names of the programs among those, each once.
    #[serde(skip)]
    pub other_programs: Vec<String>,
    /// Only some frames were logged, so no row follows on from the last.
    pub sampled: bool,
    #[serde(skip)]
    pub out_of_order: bool,
    /// The name of the column of frame times.
    pub column: String,
    pub generated_frames: u64,
    /// The log's own word on the machine, or empty.
    #[serde(skip)]
    pub system: String,
}

/// A list for each column, which is empty if the log lacks that column. A log can have millions of
/// frames, so whole records are made only as they are needed.
#[derive(Default)]
pub struct Trace {
    pub source: LogSource,
    pub frames: Vec<Duration>,
    pub shown: Vec<Shown>,
    /// The log's own clock, in milliseconds. It is NaN where a cell could not be read.
    pub clock: Vec<f64>,
    /// What the game had measured as it made each frame. For the first that is not known.
    pub measured: Vec<Duration>,
    /// The display intervals of the generated frames that were shown since the game's frame before.
    pub generated: Vec<Vec<Duration>>,
    /// The frames missing from the log that each row stands for, beside its own.
    pub missing: Vec<u32>,
    pub holes: Holes,
    /// The time for which the GPU worked on each frame. It is NaN where that is not known.
    pub gpu_ms: Vec<f32>,
    /// These three are of our own log only.
    pub mode_changes: Vec<Change<Pacing>>,
    pub claim_changes: Vec<Change<DisplayClaim>>,
    pub own: Vec<OwnColumns>,
    pub warnings: Vec<String>,
    pub bad_display_times: Option<BadDisplayTimes>,
}

/// A value that seldom changes, and the first row that has it.
pub struct Change<T> {
    pub row: usize,
    pub value: T,
}

fn note_value<T: PartialEq>(changes: &mut Vec<Change<T>>, row: usize, value: T) {
    match changes.last_mut() {
        // Equal modes can differ: the rate of `--cap display` is not known from the first frame.
        Some(last) if last.value == value => last.value = value,
        _ => changes.push(Change { row, value }),
    }
}

fn value_at<T: Copy>(changes: &[Change<T>], row: usize) -> T {
    changes[changes.partition_point(|change| change.row <= row) - 1].value
}

pub struct BadDisplayTimes {
    count: u64,
    first_fault: String,
}

#[derive(Clone, Copy)]
pub struct OwnColumns {
    pub step: Duration,
    pub strategy: Strategy,
    pub turned_deg: Option<f64>,
    pub class: FrameClass,
}

impl Trace {
    pub fn push(&mut self, frame: Duration, shown: Shown) {
        if shown != Shown::Unknown || !self.shown.is_empty() {
            self.shown.resize(self.frames.len(), Shown::Unknown);
            self.shown.push(shown);
        }
        self.frames.push(frame);
    }

    pub fn push_own_columns(&mut self, record: &FrameRecord) {
        let FrameRecord { step, strategy, turned_deg, class, .. } = *record;
        note_value(&mut self.mode_changes, self.own.len(), record.pacing);
        note_value(&mut self.claim_changes, self.own.len(), record.display);
        self.own.push(OwnColumns { step, strategy, turned_deg, class });
    }

    /// The number of rows that start before this time of the log's.
    pub fn rows_before(&self, time: Duration) -> usize {
        // Half a nanosecond, so that rounding cannot take in a row that starts just then.
        let time_s = time.as_secs_f64() - 5e-10;
        let starts_before =
            |&(row, end_s): &(usize, f64)| end_s - self.lasted(row).as_secs_f64() < time_s;
        self.log_times().enumerate().take_while(starts_before).count()
    }

    pub fn class(&self, row: usize) -> FrameClass {
        self.own.get(row).map_or(FrameClass::Ordinary, |own| own.class)
    }

    pub fn gpu_ms(&self, row: usize) -> Option<f64> {
        self.gpu_ms.get(row).map(|&ms| f64::from(ms)).filter(|ms| !ms.is_nan())
    }

    pub fn note_bad_display_time(&mut self, fault: &anyhow::Error) {
        let first = || BadDisplayTimes { count: 0, first_fault: fault.to_string() };
        self.bad_display_times.get_or_insert_with(first).count += 1;
    }

    /// Warns of the bad ones. With no good ones, the log counts as having no display times.
    pub fn settle_display_times(&mut self) {
        if let Some(BadDisplayTimes { count, first_fault }) = &self.bad_display_times {
            self.warnings
                .push(format!("{first_fault}; frames not scored for such a fault: {count}"));
        }
        if self.shown.iter().all(|shown| shown.interval().is_none()) {
            self.shown = Vec::new();
            self.measured = Vec::new();
        }
    }

    /// The GPU must finish a frame before those queued behind it are over. A longer time is a bad cell.
    pub fn forget_impossible_gpu_times(&mut self) {
        let mut count = 0;
        for (row, gpu_ms) in self.gpu_ms.iter_mut().enumerate() {
            let near = self.frames.iter().take(row + QUEUED_FRAMES + 2).skip(row.saturating_sub(1));
            let is_plainly_possible = f64::from(*gpu_ms) <= millis(self.frames[row]);
            if !is_plainly_possible && f64::from(*gpu_ms) > millis(near.sum()) {
                *gpu_ms = f32::NAN;
                count += 1;
            }
        }
        if count > 0 {
            self.warnings.push(format!(
                "times of the GPU that are longer than their frames allow were ignored: {count}"
            ));
        }
    }

    /// The time that a row accounts for.
    pub fn lasted(&self, index: usize) -> Duration {
        self.missing.get(index).map_or(self.frames[index], |more| self.frames[index] * (1 + more))
    }

    /// The logged time at which each row ends.
    pub fn ends(&self) -> impl Iterator<Item = Duration> {
        (0..self.frames.len()).scan(Duration::ZERO, |end, row| {
            *end += self.lasted(row);
            Some(*end)
        })
    }

    /// The log's own time at which each row ends, in seconds.
    pub fn log_times(&self) -> impl Iterator<Item = f64> {
        self.ends().enumerate().map(|(row, end)| {
            self.holes.log_time(end.as_secs_f64(), self.lasted(row).as_secs_f64())
        })
    }

    /// The rows of each stretch with one mode, among `rows`. Another program's log is one stretch.
    pub fn stretches(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        let mut bounds = vec![rows.start];
        bounds.extend(
            self.mode_changes
                .iter()
                .map(|change| change.row)
                .filter(|&row| row > rows.start && row < rows.end),
        );
        bounds.push(rows.end);
        bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    pub fn record(&self, index: usize) -> FrameRecord {
        let measured = *self.measured.get(index).unwrap_or(&self.frames[index]);
        let shown = self.shown.get(index).copied().unwrap_or_default();
        let mut record = FrameRecord::plain(measured, shown);
        record.time.raw = self.frames[index];
        record.generated = self.generated.get(index).map_or(0, |shown| shown.len() as u32);
        record.missing = self.missing.get(index).copied().unwrap_or(0);
        if let Some(own) = self.own.get(index) {
            record.step = own.step;
            record.strategy = own.strategy;
            record.turned_deg = own.turned_deg;
            record.class = own.class;
            record.pacing = value_at(&self.mode_changes, index);
            record.display = value_at(&self.claim_changes, index);
        }
        record
    }
}

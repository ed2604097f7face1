//! What a player saw of some rows of a log: each picture, and how long it took to follow the last.

use crate::analysis::logs::Trace;
use crate::frames::Shown;
use crate::units::{millis, per_second};
use std::ops::Range;
use std::time::Duration;

pub struct Pictures<'a> {
    pub trace: &'a Trace,
    /// If most of the time on screen is not known, the frames as they were drawn stand in for it.
    pub on_screen: bool,
    pub all: Vec<Picture>,
}

/// It is small, since a log can have millions.
#[derive(Clone, Copy)]
pub struct Picture {
    ms: f32,
    row: u32,
    /// When it came, in the log's time.
    pub end_s: f64,
}

impl Picture {
    pub fn ms(self) -> f64 {
        self.ms.into()
    }

    pub fn row(self) -> usize {
        self.row as usize
    }
}

impl<'a> Pictures<'a> {
    /// `rows` start at the logged time `start_s`.
    pub fn of(trace: &'a Trace, rows: Range<usize>, start_s: f64) -> Self {
        let interval_of = |row: usize| trace.shown.get(row)?.interval();
        let time_on_screen: Duration = rows.clone().filter_map(interval_of).sum();
        let on_screen = 2 * time_on_screen > rows.clone().map(|row| trace.lasted(row)).sum();

        let mut all = Vec::with_capacity(rows.len());
        let mut add = |row: usize, length: Duration, end_s: f64| {
            let end_s = trace.holes.log_time(end_s, length.as_secs_f64());
            all.push(Picture { ms: millis(length) as f32, row: row as u32, end_s });
        };
        let mut row_end_s = start_s;
        // Each picture follows on from the last. Where that is not known, it ends with its own row.
        let mut last_shown_s = None;
        for row in rows {
            row_end_s += trace.lasted(row).as_secs_f64();
            if !on_screen {
                add(row, trace.frames[row], row_end_s);
            } else if let Some(interval) = interval_of(row) {
                let mut end_s = last_shown_s.unwrap_or(row_end_s - interval.as_secs_f64());
                let generated = trace.generated.get(row).map_or(&[][..], Vec::as_slice);
                let own = interval.saturating_sub(generated.iter().sum());
                for &length in generated.iter().chain([&own]) {
                    end_s += length.as_secs_f64();
                    add(row, length, end_s);
                }
                last_shown_s = Some(end_s);
            } else if trace.shown.get(row) != Some(&Shown::No) {
                last_shown_s = None;
            }
        }
        Self { trace, on_screen, all }
    }

    /// The frames that it stands for, which is more than one if it is a sample.
    pub fn frames(&self, picture: Picture) -> f64 {
        let missing = self.trace.missing.get(picture.row()).filter(|_| !self.on_screen);
        1.0 + f64::from(missing.copied().unwrap_or(0))
    }

    pub fn lasted_ms(&self, picture: Picture) -> f64 {
        picture.ms() * self.frames(picture)
    }

    pub fn start_s(&self, picture: Picture) -> f64 {
        (picture.end_s - self.lasted_ms(picture) / 1e3).max(0.0)
    }

    pub fn fps(&self, some: impl IntoIterator<Item = Picture>) -> f64 {
        let mut frames = 0.0;
        let mut ms = 0.0;
        for picture in some {
            frames += self.frames(picture);
            ms += self.lasted_ms(picture);
        }
        per_second(frames, ms / 1e3)
    }

    /// The places in `all` of those that these rows have.
    pub fn in_rows(&self, rows: &Range<usize>) -> Range<usize> {
        let before = |row: usize| self.all.partition_point(|picture| picture.row() < row);
        before(rows.start)..before(rows.end)
    }
}

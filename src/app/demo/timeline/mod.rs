//! What the timeline shows: for each mode that has been tried, a few refreshes' worth of its frames.

mod strip;
#[cfg(test)]
mod tests;

pub use strip::{Fate, Lower, Story, Strip};

use super::modes::{MOST_MODES, ModeRow, ModeTable};
use crate::frames::{FrameClass, FrameRecord, Pacing};
use crate::units::millis;
use std::collections::VecDeque;
use std::time::Duration;
use strip::{Sample, Source};

/// Enough for eight refreshes of 30 Hz at 50,000 FPS.
const KEPT_FRAMES: usize = 1 << 14;
/// A row that changed more often could not be read.
const RETAKE_EVERY: Duration = Duration::from_millis(500);
/// A row that has caught a freeze is kept for longer, as there will not soon be another.
const FREEZE_STAYS: Duration = Duration::from_secs(3);

pub struct Timeline {
    /// One for each row of the table, and one for the mode that is about to get a row.
    rows: [Row; MOST_MODES + 1],
    /// The latest frames of the present mode, oldest first.
    samples: VecDeque<Sample>,
    source: Source,
    /// When the latest frame started. Samples are on this clock.
    time: Duration,
    next_take: Duration,
    /// Whether the present mode has had an ordinary frame.
    has_settled: bool,
    /// When a freeze ended that no row has shown yet.
    freeze_end_ms: Option<f64>,
}

#[derive(Default)]
pub struct Row {
    /// `None` while the row is unused.
    pub figures: Option<ModeRow>,
    pub strip: Strip,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            rows: Default::default(),
            samples: VecDeque::with_capacity(KEPT_FRAMES),
            source: Source::default(),
            time: Duration::ZERO,
            next_take: Duration::ZERO,
            has_settled: false,
            freeze_end_ms: None,
        }
    }
}

impl Timeline {
    /// Takes a frame once its fate is known.
    pub fn add(&mut self, frame: &FrameRecord) {
        if frame.pacing != self.source.pacing {
            self.samples.clear();
            self.has_settled = false;
            self.freeze_end_ms = None;
            self.next_take = self.time;
        }
        self.has_settled |= frame.class == FrameClass::Ordinary;
        self.time += frame.time.raw;
        let start_ms = millis(self.time);
        if frame.measured_a_freeze() {
            self.freeze_end_ms = Some(start_ms);
            self.next_take = self.time;
        }
        if self.samples.len() == KEPT_FRAMES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample::of(frame, start_ms));
        self.source.pacing = frame.pacing;
        self.source.claimed_period_ms = frame.display.period.map(millis);
    }

    /// Brings the present mode's row up to date with the table. While `is_held`, a row that exists stays as it is.
    pub fn update(&mut self, table: &ModeTable, refresh_hz: Option<f64>, is_held: bool) {
        let has_row = |pacing: Pacing| table.tried.iter().any(|row| row.pacing == pacing);
        for row in &mut self.rows {
            row.figures = row.figures.filter(|figures| has_row(figures.pacing));
        }
        let pacing = self.source.pacing;
        let Some(&figures) = table.tried.iter().find(|row| row.pacing == pacing) else { return };
        let own = self.rows.iter().position(|row| row.is_of(pacing));
        let unused = self.rows.iter().position(|row| row.figures.is_none());
        let Some(index) = own.or(unused).filter(|_| own.is_none() || !is_held) else { return };

        let row = &mut self.rows[index];
        self.source.reported_period_ms = refresh_hz.map(|hz| 1e3 / hz);
        let is_due = own.is_none() || self.time >= self.next_take;
        let is_taken = is_due
            && self.has_settled
            && row.strip.take(self.samples.make_contiguous(), self.source, self.freeze_end_ms);
        if is_taken {
            let stays =
                if self.freeze_end_ms.take().is_some() { FREEZE_STAYS } else { RETAKE_EVERY };
            self.next_take = self.time + stays;
        }
        if is_taken || own.is_some() {
            row.figures = Some(figures);
        }
    }

    pub fn row(&self, pacing: Pacing) -> Option<&Row> {
        self.rows.iter().find(|row| row.is_of(pacing))
    }
}

impl Row {
    fn is_of(&self, pacing: Pacing) -> bool {
        self.figures.is_some_and(|figures| figures.pacing == pacing)
    }
}

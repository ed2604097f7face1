//! What the timeline shows: for each mode that has been tried, its figures and a few of its refreshes.
//!
//! A frame that is swapped without vsync meets one of two kinds of screen. One *tears*: it takes the
//! frame at once, in the middle of a refresh. The other shows the newest *whole* frame at each refresh.
//! A row has a strip of film for each.

mod caption;
mod film;
#[cfg(test)]
mod tests;

pub use caption::Caption;
pub use film::Film;

use super::modes::{MOST_MODES, ModeRow, ModeTable, OnScreen};
use crate::frames::{FrameRecord, Pacing, Shown};
use crate::units::millis;
use film::{Sample, Showing, Source};
use std::collections::VecDeque;
use std::time::Duration;

/// Enough for ten refreshes of 30 Hz at 50,000 FPS.
const KEPT_FRAMES: usize = 1 << 14;
/// A row that changed more often could not be read.
const RETAKE_EVERY: Duration = Duration::from_millis(500);

pub struct Timeline {
    /// One for each row of the table. Those with no figures are unused.
    slots: [Slot; MOST_MODES],
    /// Where the next strips are made, so that a row changes only when both are complete.
    spare: Slot,
    /// The latest frames of the present mode, oldest first.
    samples: VecDeque<Sample>,
    pacing: Pacing,
    /// When the latest frame started, in real time and in the game's.
    time: Duration,
    game_time: Duration,
    last_shown_ms: f64,
    next_take: Duration,
}

#[derive(Default)]
struct Slot {
    figures: Option<ModeRow>,
    whole: Film,
    torn: Film,
}

/// A mode on one kind of screen.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub figures: &'a ModeRow,
    pub film: &'a Film,
    source: Source,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            slots: Default::default(),
            spare: Slot::default(),
            samples: VecDeque::with_capacity(KEPT_FRAMES),
            pacing: Pacing::default(),
            time: Duration::ZERO,
            game_time: Duration::ZERO,
            last_shown_ms: 0.0,
            next_take: Duration::ZERO,
        }
    }
}

impl Timeline {
    /// Takes a frame once its fate is known, and what that would be on a fixed refresh.
    pub fn add(&mut self, frame: &FrameRecord, estimate: Shown) {
        if std::mem::replace(&mut self.pacing, frame.pacing) != frame.pacing {
            self.keep_only_the_last_picture();
        }
        self.time += frame.time.raw;
        self.game_time += frame.step;
        let start_ms = millis(self.time);
        let ready_ms = start_ms + millis(frame.drawing);
        // Where latency is withheld, the times between pictures are still known.
        let after_the_last = |interval| (self.last_shown_ms + millis(interval)).max(ready_ms);
        let showing = |shown: Shown| {
            let by_latency = shown.latency().map(|latency| start_ms + millis(latency));
            let interval = shown.interval()?;
            let at_ms = by_latency.unwrap_or_else(|| after_the_last(interval));
            Some(Showing { at_ms, interval_ms: millis(interval) })
        };
        let measured = showing(frame.shown);
        let estimated = showing(estimate);
        self.last_shown_ms = measured.map_or(self.last_shown_ms, |showing| showing.at_ms);

        if self.samples.len() == KEPT_FRAMES {
            self.samples.pop_front();
        }
        let game_ms = millis(self.game_time);
        self.samples.push_back(Sample { start_ms, ready_ms, game_ms, measured, estimated });
    }

    /// The old mode's last picture is on screen as the new mode starts, and stays there if that freezes.
    fn keep_only_the_last_picture(&mut self) {
        let measured = self.samples.iter().rposition(|sample| sample.measured.is_some());
        let estimated = self.samples.iter().rposition(|sample| sample.estimated.is_some());
        self.samples.drain(..measured.into_iter().chain(estimated).min().unwrap_or(0));
    }

    /// Brings the present mode's row up to date with the table. While `is_held`, a row that exists stays as it is.
    pub fn update(&mut self, table: &ModeTable, is_held: bool) {
        for slot in &mut self.slots {
            slot.figures = slot.figures.filter(|figures| table.row(figures.pacing).is_some());
        }
        let Some(figures) = table.row(self.pacing) else { return };
        let own = self.slots.iter().position(|slot| slot.is_of(self.pacing));
        if own.is_some() && (is_held || self.time < self.next_take) {
            return;
        }
        let unused = self.slots.iter().position(|slot| slot.figures.is_none());
        let Some(index) = own.or(unused) else { return };

        let samples = self.samples.make_contiguous();
        let is_taken = self.spare.whole.take(samples, figures, Source::of_whole_frames(figures))
            && (!may_tear(figures) || self.spare.torn.take(samples, figures, Source::Tearing));
        if is_taken {
            self.spare.figures = Some(*figures);
            std::mem::swap(&mut self.slots[index], &mut self.spare);
            self.next_take = self.time + RETAKE_EVERY;
        }
    }

    /// What was measured, and failing that a screen that tears. `is_switched` asks for the other kind.
    pub fn row(&self, pacing: Pacing, is_switched: bool) -> Option<Row<'_>> {
        let slot = self.slots.iter().find(|slot| slot.is_of(pacing))?;
        let figures = slot.figures.as_ref()?;
        let source = Source::of_whole_frames(figures);
        let wants_tearing = is_switched == (source == Source::Measured);
        Some(if wants_tearing && may_tear(figures) {
            Row { figures, film: &slot.torn, source: Source::Tearing }
        } else {
            Row { figures, film: &slot.whole, source }
        })
    }
}

/// A frame that waits for its refresh cannot tear, nor can one that the screen waits for.
fn may_tear(figures: &ModeRow) -> bool {
    let is_timed = figures.screen.swaps_wait || figures.pacing.to_display;
    !is_timed && !figures.measured.has_variable_refresh()
}

impl Slot {
    fn is_of(&self, pacing: Pacing) -> bool {
        self.figures.is_some_and(|figures| figures.pacing == pacing)
    }
}

impl Row<'_> {
    pub fn is_measured(self) -> bool {
        self.source == Source::Measured
    }

    pub fn tears(self) -> bool {
        self.source == Source::Tearing
    }

    /// The figures that its film is an example of.
    pub fn on_screen(&self) -> &OnScreen {
        self.source.on_screen(self.figures)
    }
}

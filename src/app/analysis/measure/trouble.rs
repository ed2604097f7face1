//! Finds a capture's stalls and slow spells.
//!
//! # How it works
//!
//! A capture has a *usual pace*, and trouble is a run of frames that are long against it. A run that
//! lasts a second is a *slow spell*, and any other is a *stall*. A spell has a usual pace of its own,
//! and so can have trouble in it again.
//!
//! ```text
//! frame time        |              |
//!                   |       ,,,,,,,|,,,,,
//!          .........|.......             .........   the usual pace
//!                 stall     slow spell, with a stall
//! ```
//!
//! The usual pace is that of the best five seconds, and not of most of the time. So however much
//! trouble is added to a capture, none of it becomes usual.

use super::gpu;
use super::pictures::{Picture, Pictures};
use crate::frames::{QUEUED_FRAMES, is_long};
use crate::units::{median, millis};
use serde::Serialize;
use std::ops::Range;

/// A pace is the mean over a block of this long, in which frames that take turns to be short and long even out.
const BLOCK_MS: f64 = 250.0;
/// The usual pace is kept by this many blocks, or by half of them if there are too few.
const USUAL_BLOCKS: usize = 20;
/// A slow spell lasts this long even without its longest frame, and has so many long ones. Any less
/// is a freeze or two, which have no pace.
const SPELL_MS: f64 = 1000.0;
const SPELL_FRAMES: usize = 4;
/// A stall stands out from this many frames before it, or after it.
const NEIGHBOURS: usize = 9;
/// A fixed refresh can hold a picture back by one period, and its timestamps have some noise.
const GRID_DELAY_PERIODS: f64 = 1.1;

/// Times in seconds are the log's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stall {
    pub from_s: f64,
    pub to_s: f64,
    pub longest_ms: f64,
    pub gpu_busy_percent: Option<f64>,
    /// Its whole length. The first may have begun before the log did.
    #[serde(skip)]
    pub ms: f64,
    /// The pace around it.
    #[serde(skip)]
    pub usual_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SlowSpell {
    pub from_s: f64,
    pub to_s: f64,
    pub fps: f64,
    pub gpu_busy_percent: Option<f64>,
}

/// Each list is in order of time.
#[derive(Clone, Default, Serialize)]
pub struct Trouble {
    pub stalls: Vec<Stall>,
    pub slow_spells: Vec<SlowSpell>,
}

impl Trouble {
    /// Also returns whether each picture is in any. Stalls can be found only if no frames are missing.
    pub fn find(
        pictures: &Pictures,
        refresh_hz: Option<f64>,
        has_every_frame: bool,
    ) -> (Self, Vec<bool>) {
        let mut search = Search {
            pictures,
            refresh_hz,
            has_every_frame,
            found: Self::default(),
            is_in_trouble: vec![false; pictures.all.len()],
            first_row_after_stalls: 0,
        };
        search.within(0..pictures.all.len());
        (search.found, search.is_in_trouble)
    }

    /// What overlaps this time, each with its whole length.
    pub fn during(mut self, time_s: &Range<f64>) -> Self {
        let overlaps = |from_s: f64, to_s: f64| to_s > time_s.start && from_s < time_s.end;
        self.stalls.retain(|it| overlaps(it.from_s, it.to_s));
        self.slow_spells.retain(|it| overlaps(it.from_s, it.to_s));
        self
    }

    pub fn is_none(&self) -> bool {
        self.stalls.is_empty() && self.slow_spells.is_empty()
    }
}

/// Its ranges are of places among the pictures.
struct Search<'a> {
    pictures: &'a Pictures<'a>,
    refresh_hz: Option<f64>,
    has_every_frame: bool,
    found: Trouble,
    is_in_trouble: Vec<bool>,
    first_row_after_stalls: usize,
}

struct Block {
    places: Range<usize>,
    pace_ms: f64,
}

impl Search<'_> {
    fn within(&mut self, places: Range<usize>) {
        let blocks = self.blocks(places.clone());
        let Some(usual_ms) = usual_pace_ms(&blocks) else { return };
        let is_slow = |block: &Block| is_long(block.pace_ms, usual_ms, self.refresh_hz);
        let slow_runs =
            blocks.chunk_by(|a, b| is_slow(a) == is_slow(b)).filter(|run| is_slow(&run[0]));
        let slow_runs: Vec<_> =
            slow_runs.map(|run| run[0].places.start..run[run.len() - 1].places.end).collect();

        let mut searched_until = places.start;
        for run in slow_runs {
            let spell = self.fitted_to_long_frames(run, searched_until..places.end, usual_ms);
            if self.is_a_spell(&spell, usual_ms) && spell != places {
                self.find_stalls(searched_until..spell.start, usual_ms);
                self.note_spell(spell.clone(), usual_ms);
                self.within(spell.clone());
                searched_until = spell.end;
            }
        }
        self.find_stalls(searched_until..places.end, usual_ms);
    }

    fn blocks(&self, places: Range<usize>) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut start = places.start;
        let mut frames = 0.0;
        let mut ms = 0.0;
        for place in places.clone() {
            let picture = self.pictures.all[place];
            // A frame of no time shows only that the timer is coarse.
            if picture.ms() > 0.0 {
                frames += self.pictures.frames(picture);
                ms += self.pictures.lasted_ms(picture);
            }
            if ms >= BLOCK_MS || place + 1 == places.end && ms > 0.0 {
                blocks.push(Block { places: start..place + 1, pace_ms: ms / frames });
                start = place + 1;
                frames = 0.0;
                ms = 0.0;
            }
        }
        blocks
    }

    /// Blocks end anywhere, and a spell ends where its long frames do. It stays within `bounds`.
    fn fitted_to_long_frames(
        &self,
        run: Range<usize>,
        bounds: Range<usize>,
        usual_ms: f64,
    ) -> Range<usize> {
        let is_late =
            |place: &usize| is_long(self.pictures.all[*place].ms(), usual_ms, self.refresh_hz);
        let run = run.start.max(bounds.start)..run.end;
        let Some((first, last)) = run.clone().find(is_late).zip(run.clone().rfind(is_late)) else {
            return bounds.start..bounds.start;
        };
        let start = (bounds.start..first).rev().take_while(is_late).last().unwrap_or(first);
        let end = (last..bounds.end).take_while(is_late).last().unwrap_or(last) + 1;
        start..end
    }

    fn is_a_spell(&self, places: &Range<usize>, usual_ms: f64) -> bool {
        let is_late = |picture: &&Picture| is_long(picture.ms(), usual_ms, self.refresh_hz);
        let long_frames = self.at(places).iter().filter(is_late).count();
        long_frames >= SPELL_FRAMES && self.lasted_ms(places) - self.longest_ms(places) >= SPELL_MS
    }

    fn lasted_ms(&self, places: &Range<usize>) -> f64 {
        self.at(places).iter().map(|&picture| self.pictures.lasted_ms(picture)).sum()
    }

    fn at(&self, places: &Range<usize>) -> &[Picture] {
        &self.pictures.all[places.clone()]
    }

    fn find_stalls(&mut self, places: Range<usize>, usual_ms: f64) {
        if !self.has_every_frame || places.is_empty() {
            return;
        }
        let Self { pictures, refresh_hz, .. } = *self;
        let is_late = |picture: &Picture| is_long(picture.ms(), usual_ms, refresh_hz);
        let searched_rows = self.rows(&places);
        let mut end = places.start;
        for run in pictures.all[places].chunk_by(|a, b| is_late(a) == is_late(b)) {
            let run_places = end..end + run.len();
            end = run_places.end;
            if is_late(&run[0]) && !self.is_only_the_grid(&run_places, &searched_rows, usual_ms) {
                self.note_if_a_stall(run_places, usual_ms);
            }
        }
    }

    fn longest_ms(&self, places: &Range<usize>) -> f64 {
        self.at(places).iter().map(|picture| picture.ms()).fold(0.0, f64::max)
    }

    fn note_if_a_stall(&mut self, places: Range<usize>, usual_ms: f64) {
        let longest_ms = self.longest_ms(&places);
        let around_ms = self.pace_around(&places, usual_ms);
        if !is_long(longest_ms, around_ms, self.refresh_hz) {
            return;
        }
        let time_s = self.time_s(&places);
        let rows = self.rows(&places);
        let ms = self.lasted_ms(&places);
        let earlier_rows = self.first_row_after_stalls..rows.start;
        self.first_row_after_stalls = rows.end;
        self.found.stalls.push(Stall {
            from_s: time_s.start,
            to_s: time_s.end,
            longest_ms: (1e3 * longest_ms).round() / 1e3,
            gpu_busy_percent: gpu::percent_in_trouble(
                self.pictures.trace,
                rows,
                earlier_rows,
                ms,
                around_ms,
            ),
            ms,
            usual_ms: around_ms,
        });
        self.is_in_trouble[places].fill(true);
    }

    /// The quicker of the paces just before and just after. In a scene that is a little slower than
    /// usual, mere noise makes frames long against `usual_ms`.
    fn pace_around(&self, places: &Range<usize>, usual_ms: f64) -> f64 {
        let before = places.start.saturating_sub(NEIGHBOURS)..places.start;
        let after = places.end..self.pictures.all.len().min(places.end + NEIGHBOURS);
        let pace_ms =
            |side: Range<usize>| median(self.at(&side).iter().map(|picture| picture.ms()));
        let quicker_ms = [before, after].into_iter().filter_map(pace_ms).reduce(f64::min);
        quicker_ms.map_or(usual_ms, |ms| ms.max(usual_ms))
    }

    /// At 117 FPS on 120 Hz, a picture stays for two refreshes now and then, though no frame was long.
    fn is_only_the_grid(
        &self,
        places: &Range<usize>,
        searched_rows: &Range<usize>,
        usual_ms: f64,
    ) -> bool {
        let Some(hertz) = self.refresh_hz.filter(|_| self.pictures.on_screen) else { return false };
        let pace_ms = self.pace_around(places, usual_ms);
        // The driver's queue can put a few rows between a long frame and the picture that it holds up.
        let rows = self.rows(places);
        let first = rows.start.saturating_sub(QUEUED_FRAMES).max(searched_rows.start);
        let near =
            &self.pictures.trace.frames[first..searched_rows.end.min(rows.end + QUEUED_FRAMES)];
        self.longest_ms(places) - pace_ms < GRID_DELAY_PERIODS * 1e3 / hertz
            && !near.iter().any(|&frame| is_long(millis(frame), pace_ms, self.refresh_hz))
    }

    fn note_spell(&mut self, places: Range<usize>, usual_ms: f64) {
        let time_s = self.time_s(&places);
        let rows = self.rows(&places);
        let no_rows = rows.start..rows.start;
        self.found.slow_spells.push(SlowSpell {
            from_s: time_s.start,
            to_s: time_s.end,
            fps: self.pictures.fps(self.at(&places).iter().copied()),
            gpu_busy_percent: gpu::percent_in_trouble(
                self.pictures.trace,
                rows,
                no_rows,
                self.lasted_ms(&places),
                usual_ms,
            ),
        });
        self.is_in_trouble[places].fill(true);
    }

    fn time_s(&self, places: &Range<usize>) -> Range<f64> {
        self.pictures.start_s(self.pictures.all[places.start])
            ..self.pictures.all[places.end - 1].end_s
    }

    /// With the rows of any frames that were dropped meanwhile.
    fn rows(&self, places: &Range<usize>) -> Range<usize> {
        let all = &self.pictures.all;
        let own = all[places.start].row();
        let after_the_last = places.start.checked_sub(1).map_or(own, |last| all[last].row() + 1);
        own.min(after_the_last)..all[places.end - 1].row() + 1
    }
}

fn usual_pace_ms(blocks: &[Block]) -> Option<f64> {
    let mut paces: Vec<_> = blocks.iter().map(|block| block.pace_ms).collect();
    paces.sort_by(f64::total_cmp);
    let quickest = &paces[..USUAL_BLOCKS.min(paces.len().div_ceil(2))];
    quickest.last().copied()
}

//! A strip of film: a few refreshes of one mode, and which frames each showed. Times are in milliseconds.
//!
//! A refresh is drawn from top to bottom, which takes one period. So a frame that reaches the screen
//! a third of the way through one takes over a third of the way down, and that edge is a *tear*.

use crate::analysis::measure::refresh::repeats;
use crate::demo::modes::{ModeRow, OnScreen};
use std::ops::RangeInclusive;

/// A strip is this many periods long: enough for two repeats of a cap of 45 on 60 Hz.
const PERIODS: f64 = 8.0;
/// Its refreshes start within this many. Halves keep noise in the times from adding or losing one.
const LAST_REFRESH: f64 = PERIODS - 0.5;
/// It starts at least this many before the moment that it is an example of.
const LEAD_IN: f64 = 1.5;
/// Frames that start within this share of a period are too thin to draw, and are merged.
const THINNEST: f64 = 1.0 / 32.0;
/// More than the merging can leave.
const MOST_FRAMES: usize = 512;

/// What the timeline keeps of a frame.
#[derive(Clone, Copy)]
pub struct Sample {
    pub start_ms: f64,
    pub ready_ms: f64,
    /// The moment of the game that it shows.
    pub game_ms: f64,
    /// `None` if it was never shown whole.
    pub measured: Option<Showing>,
    pub estimated: Option<Showing>,
}

/// The refresh that first showed a frame, and the time since the picture before.
#[derive(Clone, Copy)]
pub struct Showing {
    pub at_ms: f64,
    pub interval_ms: f64,
}

/// What says when each frame reaches the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Measured,
    /// An estimate, for a screen that shows whole frames.
    WholeFrames,
    /// An estimate, for a screen that takes each frame as it is swapped.
    Tearing,
}

impl Source {
    pub fn of_whole_frames(figures: &ModeRow) -> Self {
        if figures.measured.are_refreshes() { Self::Measured } else { Self::WholeFrames }
    }

    pub fn on_screen(self, figures: &ModeRow) -> &OnScreen {
        if self == Self::Measured { &figures.measured } else { &figures.estimated }
    }

    fn showing(self, sample: &Sample) -> Option<Showing> {
        if self == Self::Measured { sample.measured } else { sample.estimated }
    }

    fn reaches_screen_ms(self, sample: &Sample) -> Option<f64> {
        match self {
            Self::Tearing => Some(sample.ready_ms),
            _ => self.showing(sample).map(|showing| showing.at_ms),
        }
    }
}

/// Its times count from its first refresh.
pub struct Film {
    pub period_ms: f64,
    /// When each refresh starts.
    pub refreshes: Vec<f64>,
    /// When the first refresh starts that is not in it.
    next_refresh_ms: f64,
    /// In the order in which they were drawn, from the one that is on screen at the start.
    pub frames: Vec<Frame>,
}

/// A frame, or several thin ones in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub start_ms: f64,
    pub end_ms: f64,
    /// If the game keeps real time, this is the same as its start.
    pub game_ms: f64,
    /// `None` if no part of it is ever shown.
    pub reaches_screen_ms: Option<f64>,
}

/// The part of a refresh that shows one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// Shares of the way down the screen.
    pub top: f64,
    pub bottom: f64,
    /// Counted among the frames that are shown.
    pub picture: usize,
    pub game_ms: f64,
}

impl Default for Film {
    fn default() -> Self {
        Self {
            period_ms: 0.0,
            refreshes: Vec::with_capacity(2 * PERIODS as usize),
            next_refresh_ms: 0.0,
            frames: Vec::with_capacity(MOST_FRAMES),
        }
    }
}

impl Film {
    /// Shows the latest picture that stayed as long as any in `figures`, so that a mode which repeats
    /// refreshes is seen to. Returns false if more frames are needed.
    pub(super) fn take(&mut self, samples: &[Sample], figures: &ModeRow, source: Source) -> bool {
        self.period_ms = figures.screen.period_ms();
        let period_ms = self.period_ms;
        let has_repeats = source.on_screen(figures).stays().is_some();
        let showings = || samples.iter().filter_map(|sample| source.showing(sample));
        let refreshes = || showings().flat_map(|it| it.refreshes_up_to_it(period_ms, has_repeats));

        let Some(starts) = possible_starts(samples, figures, source) else { return false };
        let origin_ms = refreshes().rfind(|ms| ms <= starts.end()).filter(|ms| starts.contains(ms));
        let Some(origin_ms) = origin_ms else { return false };

        let since_origin = refreshes().rev().map(|ms| ms - origin_ms).take_while(|&ms| ms >= 0.0);
        self.refreshes.clear();
        for ms in since_origin {
            if ms < LAST_REFRESH * period_ms {
                self.refreshes.push(ms);
            } else {
                self.next_refresh_ms = ms;
            }
        }
        self.refreshes.reverse();
        self.take_frames(samples, source, origin_ms);
        true
    }

    fn take_frames(&mut self, samples: &[Sample], source: Source, origin_ms: f64) {
        let is_there_by_then =
            |it: &Sample| source.reaches_screen_ms(it).is_some_and(|ms| ms <= origin_ms);
        let samples = &samples[samples.iter().rposition(is_there_by_then).unwrap_or(0)..];
        let game_ahead_ms = samples[0].game_ms - samples[0].start_ms;
        let length_ms = self.length_ms();
        self.frames.clear();
        for sample in samples.iter().take_while(|sample| sample.start_ms < origin_ms + length_ms) {
            let frame = Frame {
                start_ms: sample.start_ms - origin_ms,
                end_ms: sample.ready_ms - origin_ms,
                game_ms: sample.game_ms - game_ahead_ms - origin_ms,
                reaches_screen_ms: source.reaches_screen_ms(sample).map(|ms| ms - origin_ms),
            };
            if frame.reaches_screen_ms.is_some() || frame.end_ms > 0.0 {
                self.push(frame);
            }
        }
    }

    fn push(&mut self, frame: Frame) {
        let is_near = |one: f64, other: f64| other - one < THINNEST * self.period_ms;
        let can_be_merged = |last: &Frame| match (last.reaches_screen_ms, frame.reaches_screen_ms) {
            (Some(last_ms), Some(ms)) => is_near(last_ms, ms),
            (None, None) => is_near(last.start_ms, frame.start_ms),
            _ => false,
        };
        let is_full = self.frames.len() == MOST_FRAMES;
        match self.frames.last_mut() {
            Some(last) if is_full || can_be_merged(last) => last.end_ms = frame.end_ms,
            _ => self.frames.push(frame),
        }
    }

    pub fn length_ms(&self) -> f64 {
        PERIODS * self.period_ms
    }

    /// When this refresh has reached the bottom of the screen.
    pub fn end_of_refresh(&self, index: usize) -> f64 {
        let next_ms = self.refreshes.get(index + 1).copied().unwrap_or(self.next_refresh_ms);
        next_ms.min(self.refreshes[index] + self.period_ms)
    }

    /// The frames that are shown, each with the time at which it reaches the screen.
    pub fn pictures(&self) -> impl Iterator<Item = (f64, &Frame)> {
        self.frames.iter().filter_map(|frame| Some((frame.reaches_screen_ms?, frame)))
    }

    /// What this refresh shows, from the top down. Each band after the first begins with a tear.
    pub fn bands(&self, index: usize) -> impl Iterator<Item = Band> {
        let from_ms = self.refreshes[index];
        let until_ms = self.end_of_refresh(index);
        let share = move |ms: f64| (ms.clamp(from_ms, until_ms) - from_ms) / (until_ms - from_ms);
        let replaced_at = self.pictures().skip(1).map(|(ms, _)| ms).chain([f64::INFINITY]);
        let bands = self.pictures().zip(replaced_at).enumerate().map(
            move |(picture, ((ms, frame), replaced_ms))| Band {
                top: share(ms),
                bottom: share(replaced_ms),
                picture,
                game_ms: frame.game_ms,
            },
        );
        bands.filter(|band| band.top < band.bottom)
    }

    /// Whether no new frame reaches the screen in this refresh.
    pub fn is_repeat(&self, index: usize) -> bool {
        let during = self.refreshes[index]..self.end_of_refresh(index);
        !self.pictures().any(|(ms, _)| during.contains(&ms))
    }
}

/// A strip starts at the last refresh in this range. `None` if the example has not yet been shown.
fn possible_starts(
    samples: &[Sample],
    figures: &ModeRow,
    source: Source,
) -> Option<RangeInclusive<f64>> {
    let period_ms = figures.screen.period_ms();
    let showings = || samples.iter().filter_map(|sample| source.showing(sample));
    // What is drawn or shown after this is not known yet.
    let known_until_ms = samples.last()?.start_ms.min(showings().next_back()?.at_ms);
    let most_repeats = match figures.freeze_ms {
        // The driver's queue hides a little of a freeze.
        Some(freeze_ms) => repeats(freeze_ms / 2.0, period_ms),
        None => source.on_screen(figures).stays().map_or(0, |[_, most]| most - 1),
    };
    let follows_the_example = |it: &Showing| {
        it.at_ms <= known_until_ms && repeats(it.interval_ms, period_ms) >= most_repeats
    };
    let next = showings().rfind(follows_the_example)?;
    let example_ms = next.at_ms - next.interval_ms;

    let first_ms = showings().next()?.at_ms;
    let with_lead_in_ms = (example_ms - LEAD_IN * period_ms).max(first_ms);
    Some(first_ms..=with_lead_in_ms.min(known_until_ms - LAST_REFRESH * period_ms))
}

impl Showing {
    /// The refreshes since the picture before: those that repeated it, and then this frame's own.
    fn refreshes_up_to_it(
        self,
        period_ms: f64,
        has_repeats: bool,
    ) -> impl DoubleEndedIterator<Item = f64> {
        let count = 1 + if has_repeats { repeats(self.interval_ms, period_ms) } else { 0 };
        (0..count).rev().map(move |back| self.at_ms - self.interval_ms * back as f64 / count as f64)
    }
}

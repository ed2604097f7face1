//! One row of the timeline: when some frames were drawn, and when each was on screen. Times are in
//! milliseconds.

use crate::analysis::measure::screen::is_on_grid;
use crate::frames::{FrameRecord, Pacing, USUAL_HZ};
use crate::units::millis;

/// A strip is this many refreshes long, or as many more as one repeat of its pattern takes.
const FEWEST_REFRESHES: f64 = 8.0;
const MOST_REFRESHES: f64 = 24.0;
/// However many refreshes a frame takes, a strip has this many frames.
const FEWEST_FRAMES: f64 = 4.0;
/// The rate is taken from the frames of about this long.
const RATE_OVER_MS: f64 = 400.0;
/// Frames that are narrower than this share of the strip are too thin to draw, and are merged.
const THINNEST: f64 = 1.0 / 160.0;
/// More than the merging can leave.
const MOST_MARKS: usize = 1024;
/// An estimate puts a refresh this share of a period before a frame starts, as it is under vsync.
const ESTIMATED_PHASE: f64 = 0.05;
/// Frames that come this many times as fast as the screen are not being queued by vsync.
const NOT_QUEUED: f64 = 1.1;
/// A finished frame that waits for this share of a frame's time was drawn early.
const LONG_WAIT: f64 = 0.75;

/// What the timeline keeps of a frame.
#[derive(Clone, Copy)]
pub struct Sample {
    pub start_ms: f64,
    drawing_ms: f32,
    /// `None` unless the display told when it was shown.
    latency_ms: Option<f32>,
}

impl Sample {
    pub fn of(frame: &FrameRecord, start_ms: f64) -> Self {
        Self {
            start_ms,
            drawing_ms: millis(frame.drawing) as f32,
            latency_ms: frame.shown.latency().map(|latency| millis(latency) as f32),
        }
    }

    fn end_ms(self) -> f64 {
        self.start_ms + f64::from(self.drawing_ms)
    }

    fn shown_ms(self) -> Option<f64> {
        Some(self.start_ms + f64::from(self.latency_ms?))
    }
}

/// What is known of where some frames came from.
#[derive(Clone, Copy, Default)]
pub struct Source {
    pub pacing: Pacing,
    pub claimed_period_ms: Option<f64>,
    pub reported_period_ms: Option<f64>,
}

/// Where the lower lane comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lower {
    /// Display times, on a grid of refreshes.
    Fixed { period_ms: f64 },
    /// Display times that keep to no known grid.
    Variable,
    /// The swaps, and the rate that the monitor reports.
    Estimated { period_ms: f64 },
    /// There are neither display times nor a rate.
    #[default]
    Missing,
}

/// A frame, or several thin ones in a row. Times count from the strip's start, and may be outside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub start_ms: f64,
    pub end_ms: f64,
    pub frames: u32,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It is on screen from one time until the other. The second is infinite if it is not known yet.
    Shown {
        from_ms: f64,
        until_ms: f64,
    },
    NeverShown,
    Unknown,
}

pub struct Strip {
    pub length_ms: f64,
    pub lower: Lower,
    /// In the order in which they were drawn.
    pub marks: Vec<Mark>,
    has_freeze: bool,
    /// Whether vsync is on, and frames come no faster than it would allow.
    is_queued: bool,
}

/// What a strip shows, in a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Story {
    Freeze,
    SomeNeverShown,
    /// Frames stay for differing numbers of refreshes, from the one to the other.
    Uneven(u32, u32),
    /// Every frame stays for this many refreshes.
    Even(u32),
    /// Vsync gives every frame one refresh, and each is finished long before it.
    Queued,
    Followed,
    NothingKnown,
}

impl Default for Strip {
    fn default() -> Self {
        Self {
            length_ms: 0.0,
            lower: Lower::Missing,
            marks: Vec::with_capacity(MOST_MARKS),
            has_freeze: false,
            is_queued: false,
        }
    }
}

impl Strip {
    /// Shows the latest of `samples`, or those around the freeze that ended at `freeze_end_ms`.
    /// Returns false, and changes nothing, if more frames are needed.
    pub fn take(&mut self, samples: &[Sample], source: Source, freeze_end_ms: Option<f64>) -> bool {
        let before_freeze =
            samples.partition_point(|it| freeze_end_ms.is_none_or(|end| it.start_ms < end));
        let Some(frame_ms) = usual_frame_ms(&samples[..before_freeze]) else { return false };
        let period_ms = source.claimed_period_ms.or(source.reported_period_ms);
        let period_ms = period_ms.unwrap_or(1e3 / USUAL_HZ);
        let usual_length_ms = refreshes_to_show(frame_ms / period_ms) * period_ms;

        // What is drawn or shown after this may not be known yet.
        let known_until_ms = samples[samples.len() - 1].start_ms;
        let wanted = match freeze_end_ms {
            Some(end_ms) => {
                samples[before_freeze - 1].start_ms - usual_length_ms / 2.0
                    ..end_ms + usual_length_ms / 2.0
            }
            None => known_until_ms - usual_length_ms..known_until_ms,
        };
        // The frames before the strip give the picture that is on screen as it starts.
        let lead_ms = FEWEST_FRAMES * frame_ms.max(period_ms);
        let samples =
            &samples[samples.partition_point(|it| it.start_ms < wanted.start - lead_ms)..];
        let is_measured = samples.iter().any(|it| it.latency_ms.is_some());
        let a_refresh = |sample: &Sample| match is_measured {
            true => sample.shown_ms(),
            false => Some(sample.start_ms - ESTIMATED_PHASE * period_ms),
        };
        let start_ms = samples.iter().filter_map(a_refresh).rfind(|&ms| ms <= wanted.start);
        let Some(start_ms) = start_ms.filter(|_| wanted.end <= known_until_ms) else {
            return false;
        };

        self.has_freeze = freeze_end_ms.is_some();
        self.length_ms = ((wanted.end - wanted.start) / period_ms).round() * period_ms;
        self.lower = match source.reported_period_ms {
            _ if is_measured => measured_lower(samples, source.claimed_period_ms),
            Some(period_ms) => Lower::Estimated { period_ms },
            None => Lower::Missing,
        };
        self.is_queued = source.pacing.swaps_wait() && NOT_QUEUED * frame_ms > period_ms;
        self.mark(samples, start_ms);
        true
    }

    fn mark(&mut self, samples: &[Sample], origin_ms: f64) {
        let is_queued = self.is_queued;
        self.marks.clear();
        let mut last_refresh = f64::NEG_INFINITY;
        for (index, sample) in samples.iter().enumerate() {
            let shown_ms = match self.lower {
                Lower::Fixed { .. } | Lower::Variable => sample.shown_ms().map(|ms| ms - origin_ms),
                Lower::Missing => None,
                Lower::Estimated { period_ms } => {
                    // A frame goes to the first refresh after it, unless vsync queues it or the next replaces it.
                    let first_after = |it: &Sample| ((it.end_ms() - origin_ms) / period_ms).ceil();
                    let earliest = if is_queued { last_refresh + 1.0 } else { f64::NEG_INFINITY };
                    last_refresh = first_after(sample).max(earliest);
                    let is_replaced = |next| !is_queued && first_after(next) == last_refresh;
                    (!samples.get(index + 1).is_some_and(is_replaced))
                        .then_some(last_refresh * period_ms)
                }
            };
            let fate = match shown_ms {
                Some(from_ms) => Fate::Shown { from_ms, until_ms: f64::INFINITY },
                None if self.lower == Lower::Missing => Fate::Unknown,
                None => Fate::NeverShown,
            };
            let start_ms = sample.start_ms - origin_ms;
            self.push(Mark { start_ms, end_ms: sample.end_ms() - origin_ms, frames: 1, fate });
        }
    }

    fn push(&mut self, mark: Mark) {
        let thinnest_ms = THINNEST * self.length_ms;
        if let Some(last) = self.marks.last_mut()
            && mark.start_ms - last.start_ms < thinnest_ms
            && std::mem::discriminant(&mark.fate) == std::mem::discriminant(&last.fate)
        {
            last.end_ms = mark.end_ms;
            last.frames += 1;
            return;
        }
        if let Fate::Shown { from_ms, .. } = mark.fate {
            let on_screen =
                self.marks.iter_mut().rev().find_map(|earlier| match &mut earlier.fate {
                    Fate::Shown { until_ms, .. } => Some(until_ms),
                    _ => None,
                });
            if let Some(until_ms) = on_screen {
                *until_ms = from_ms;
            }
        }
        if self.marks.len() < MOST_MARKS {
            self.marks.push(mark);
        }
    }

    /// `None` unless the refreshes are on a grid.
    pub fn period_ms(&self) -> Option<f64> {
        match self.lower {
            Lower::Fixed { period_ms } | Lower::Estimated { period_ms } => Some(period_ms),
            Lower::Variable | Lower::Missing => None,
        }
    }

    /// For how many refreshes a frame stayed on screen, if that is known and any of them is in view.
    pub fn refreshes_of(&self, mark: &Mark) -> Option<u32> {
        let Fate::Shown { from_ms, until_ms } = mark.fate else { return None };
        let period_ms = self.period_ms()?;
        let is_in_view = until_ms > period_ms / 2.0 && from_ms < self.length_ms - period_ms / 2.0;
        (is_in_view && until_ms.is_finite())
            .then(|| ((until_ms - from_ms) / period_ms).round() as u32)
    }

    /// The fewest and the most refreshes that a frame stayed for.
    pub fn stays(&self) -> Option<[u32; 2]> {
        let counts = || self.marks.iter().filter_map(|mark| self.refreshes_of(mark));
        Some([counts().min()?, counts().max()?])
    }

    /// The refreshes that most frames stayed for. Of equals, the fewer.
    pub fn usual_stay(&self) -> Option<u32> {
        let counts = || self.marks.iter().filter_map(|mark| self.refreshes_of(mark));
        let frames_with = |stay: u32| counts().filter(|&count| count == stay).count();
        counts().max_by_key(|&stay| (frames_with(stay), std::cmp::Reverse(stay)))
    }

    pub fn story(&self) -> Story {
        let in_view =
            || self.marks.iter().filter(|mark| (0.0..self.length_ms).contains(&mark.start_ms));
        let waited_ms = |mark: &Mark| match mark.fate {
            Fate::Shown { from_ms, .. } => Some(from_ms - mark.end_ms),
            _ => None,
        };
        let frame_ms = self.length_ms / in_view().count().max(1) as f64;
        let all_wait = in_view().filter_map(waited_ms).all(|ms| ms > LONG_WAIT * frame_ms);
        match self.stays() {
            _ if self.has_freeze => Story::Freeze,
            _ if self.lower == Lower::Missing => Story::NothingKnown,
            Some([fewest, most]) if fewest != most => Story::Uneven(fewest, most),
            _ if in_view().any(|mark| mark.fate == Fate::NeverShown) => Story::SomeNeverShown,
            Some([1, _]) | None if self.is_queued && all_wait => Story::Queued,
            Some([count, _]) => Story::Even(count),
            None => Story::Followed,
        }
    }
}

fn usual_frame_ms(samples: &[Sample]) -> Option<f64> {
    let last = samples.last()?;
    let first = samples.partition_point(|it| it.start_ms < last.start_ms - RATE_OVER_MS);
    let first = first.min(samples.len().checked_sub(2)?);
    Some((last.start_ms - samples[first].start_ms) / (samples.len() - 1 - first) as f64)
}

/// Enough for one repeat of the pattern that frames make, if each takes `per_frame` refreshes on average.
fn refreshes_to_show(per_frame: f64) -> f64 {
    // At 1.25 refreshes a frame, every fourth frame stays for one more.
    let frames_a_repeat = (per_frame - per_frame.round()).abs().recip();
    let pattern = (frames_a_repeat + 1.0) * per_frame;
    let shown_pattern = if per_frame > 1.0 && pattern <= MOST_REFRESHES { pattern } else { 0.0 };
    // Noise in the rate must not change the length from one take to the next.
    shown_pattern.max(FEWEST_FRAMES * per_frame).max(FEWEST_REFRESHES).round()
}

/// Some compositors claim a period even under variable refresh, so the times must bear it out.
fn measured_lower(samples: &[Sample], claimed_period_ms: Option<f64>) -> Lower {
    let Some(period_ms) = claimed_period_ms else { return Lower::Variable };
    let shown = || samples.iter().filter_map(|sample| sample.shown_ms());
    let intervals = || shown().zip(shown().skip(1)).map(|(one, next)| next - one);
    let on_grid = intervals().filter(|&ms| is_on_grid(ms, period_ms)).count();
    if 2 * on_grid > intervals().count() { Lower::Fixed { period_ms } } else { Lower::Variable }
}

//! The figures of some frames in a row: of a whole run, and of each stretch with one pacing.

use super::screen::{ScreenMeter, ScreenSummary};
use super::tally::{Bin, Tally, percentile};
use crate::frames::{FrameRecord, Pacing, Purpose, Usage};
use crate::units::{millis, on_off, per_second};
use serde::Serialize;

/// Every report of frames starts with these.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub frames: u64,
    pub seconds: f64,
    pub fps: Rates,
    pub frame_ms: FrameTimes,
    pub screen: Option<ScreenSummary>,
    pub spin_deg_s: Option<f64>,
}

/// Other tools call each of the last three "1% low".
#[derive(Clone, Copy, Serialize)]
pub struct Rates {
    pub average: f64,
    /// The rate of the 99th percentile frame.
    pub p1: f64,
    /// The rate over the slowest 1% of frames.
    pub low1_mean: f64,
    /// The rate of the frame at which the slowest frames add up to 1% of the time.
    pub low1_time: f64,
}

#[derive(Clone, Copy, Serialize)]
pub struct FrameTimes {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub p99_9: f64,
    pub max: f64,
}

/// Frames in a row with the same pacing.
#[derive(Clone, Copy, Serialize)]
pub struct Stretch {
    #[serde(skip)]
    pub last_frame: FrameRecord,
    #[serde(skip)]
    pub turned_deg: Option<f64>,
    vsync: &'static str,
    cap_fps: Option<f64>,
    #[serde(flatten)]
    pub figures: Figures,
    /// Of one core.
    pub cpu_percent: Option<f64>,
}

impl Stretch {
    pub fn pacing(&self) -> Pacing {
        self.last_frame.pacing
    }

    /// A mode that was left within half a second was only passed through.
    pub fn was_tried(&self) -> bool {
        self.figures.seconds >= 0.5
    }
}

/// Adds frames up, in bounded memory.
#[derive(Clone)]
struct Totals {
    frames: Tally,
    screen: ScreenMeter,
    last_frame: FrameRecord,
    /// The rotation before the first frame, and the first and last readings of CPU time.
    turned_before: Option<f64>,
    usage: [Option<Usage>; 2],
}

impl Totals {
    fn new(exact_limit: usize, turned_before: Option<f64>) -> Self {
        let (frames, screen) = (Tally::new(exact_limit), ScreenMeter::new(exact_limit));
        let last_frame = FrameRecord { turned_deg: turned_before, ..FrameRecord::default() };
        Self { frames, screen, last_frame, turned_before, usage: [None; 2] }
    }

    fn add(&mut self, frame: &FrameRecord) {
        self.frames.add(frame.time.raw);
        self.screen.add(frame);
        self.last_frame = *frame;
        self.usage = [self.usage[0].or(frame.usage), frame.usage.or(self.usage[1])];
    }

    fn stretch(&self) -> Stretch {
        let cpu_percent = self.usage[0].zip(self.usage[1]).map(|(first, last)| {
            let (cpu, real) = (last.cpu.saturating_sub(first.cpu), last.real - first.real);
            100.0 * per_second(cpu.as_secs_f64(), real.as_secs_f64())
        });
        let Self { last_frame, .. } = *self;
        let (vsync, cap_fps) = (on_off(last_frame.pacing.vsync), last_frame.pacing.cap);
        let turned_deg =
            last_frame.turned_deg.zip(self.turned_before).map(|(end, start)| end - start);
        Stretch {
            last_frame,
            turned_deg,
            vsync,
            cap_fps,
            figures: self.figures(turned_deg),
            cpu_percent,
        }
    }

    fn figures(&self, turned_deg: Option<f64>) -> Figures {
        let (bins, total) = (&self.frames.bins(), self.frames.total());
        let (frames, seconds) = (self.frames.count(), total.as_secs_f64());
        let [p50, p95, p99, p99_9] = [500, 950, 990, 999].map(|rank| percentile(bins, rank));
        let slowest = frames.div_ceil(100);
        Figures {
            frames,
            seconds,
            fps: Rates {
                average: per_second(frames as f64, seconds),
                p1: per_second(1e3, p99),
                low1_mean: per_second(slowest as f64 * 1e3, sum_of_slowest(bins, slowest)),
                low1_time: per_second(1e3, slowest_reaching(bins, millis(total) / 100.0)),
            },
            frame_ms: FrameTimes { p50, p95, p99, p99_9, max: millis(self.frames.max()) },
            screen: self.screen.summary(),
            spin_deg_s: turned_deg.map(|degrees| per_second(degrees, seconds)),
        }
    }
}

fn sum_of_slowest(bins: &[Bin], mut frames: u64) -> f64 {
    let take = |bin: &Bin| {
        let taken = bin.count.min(frames);
        frames -= taken;
        taken as f64 * bin.ms
    };
    bins.iter().rev().map(take).sum()
}

/// The time of the frame at which the slowest frames add up to `total_ms`.
fn slowest_reaching(bins: &[Bin], total_ms: f64) -> f64 {
    let mut sum = 0.0;
    let reached = bins.iter().rev().find(|bin| {
        sum += bin.count as f64 * bin.ms;
        sum >= total_ms
    });
    reached.map_or(0.0, |bin| bin.ms)
}

/// The latest stretch of each of the last few modes, newest first.
pub type ModesTried = [Option<Stretch>; 4];

/// Adds frames up as a whole, and afresh whenever their pacing or their purpose changes.
pub struct Stretches {
    exact_limit: usize,
    ended: Vec<Stretch>,
    current: Totals,
    /// `None` while the current stretch is the whole.
    whole: Option<Totals>,
}

pub fn mode_of(frame: &FrameRecord) -> (Pacing, Purpose) {
    (frame.pacing, frame.purpose)
}

impl Stretches {
    /// Percentiles are exact up to `exact_limit` frames. `turned_deg` is from before the first.
    pub fn new(exact_limit: usize, turned_deg: Option<f64>) -> Self {
        let current = Totals::new(exact_limit, turned_deg);
        Self { exact_limit, ended: Vec::new(), current, whole: None }
    }

    pub fn add(&mut self, frame: &FrameRecord) {
        let last = &self.current;
        if self.frames_in_current() > 0 && mode_of(&last.last_frame) != mode_of(frame) {
            let mut next = Totals::new(self.exact_limit, last.last_frame.turned_deg);
            (next.usage, next.screen.motion) = ([last.usage[1]; 2], last.screen.motion);
            self.ended.push(last.stretch());
            self.whole.get_or_insert(std::mem::replace(&mut self.current, next));
        }
        self.current.add(frame);
        if let Some(whole) = &mut self.whole {
            whole.add(frame);
        }
    }

    pub fn frames_in_current(&self) -> u64 {
        self.current.frames.count()
    }

    /// The whole, and each stretch of it.
    pub fn all(&self) -> (Stretch, Vec<Stretch>) {
        let current = self.current.stretch();
        let stretches = self.ended.iter().chain([&current]).filter(|it| it.figures.frames > 0);
        (self.whole.as_ref().map_or(current, Totals::stretch), stretches.copied().collect())
    }

    /// Empty until there has been a change of mode.
    pub fn modes_tried(&self) -> ModesTried {
        let mut modes = ModesTried::default();
        let current = (!self.ended.is_empty()).then(|| self.current.stretch());
        for stretch in current.iter().chain(self.ended.iter().rev().filter(|it| it.was_tried())) {
            let place =
                modes.iter_mut().find(|it| it.is_none_or(|it| it.pacing() == stretch.pacing()));
            if let Some(place) = place {
                place.get_or_insert(*stretch);
            }
        }
        modes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn summary(frames_ms: impl IntoIterator<Item = u64>) -> Figures {
        let mut totals = Totals::new(1000, None);
        frames_ms.into_iter().for_each(|ms| totals.frames.add(Duration::from_millis(ms)));
        totals.figures(None)
    }

    #[test]
    fn the_three_lows_differ_as_defined() {
        let of = summary([10; 296].into_iter().chain([20, 25, 40, 100]));
        assert_eq!(of.fps.average, 300.0 / 3.145);
        assert_eq!(of.fps.p1, 50.0);
        assert_eq!(of.fps.low1_mean, 3000.0 / 165.0);
        assert_eq!(of.fps.low1_time, 10.0);
        assert_eq!((of.frame_ms.p50, of.frame_ms.p99, of.frame_ms.max), (10.0, 20.0, 100.0));
    }

    #[test]
    fn frames_of_1_and_4_ms_are_400_fps() {
        assert_eq!(summary([1, 4]).fps.average, 400.0);
    }

    #[test]
    fn no_frames_and_no_time_give_zeros() {
        for of in [summary([]), summary([0, 0])] {
            assert_eq!([of.fps.average, of.fps.p1, of.fps.low1_mean, of.fps.low1_time], [0.0; 4]);
        }
    }
}

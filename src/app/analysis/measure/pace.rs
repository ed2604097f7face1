//! What can be measured of a capture's pace. `report/findings` puts it into words.

use super::hitches::Hitch;
use super::stalls;
use crate::analysis::logs::Trace;
use crate::frames::Shown;
use crate::units::{millis, per_second};
use std::time::Duration;

/// A frame jumps if it is both this share and this many milliseconds off the one before.
const JUMP: (f64, f64) = (0.15, 2.0);

#[derive(Default)]
pub struct Pace {
    /// Whether all this is of the times between pictures, and not between the CPU's frames.
    pub on_screen: bool,
    /// When it starts in the log, and how long it lasts. Other times count from this start.
    pub start_s: f64,
    pub length_s: f64,
    /// The time at the start and at the end in which no frame was shown.
    pub unshown_s: [f64; 2],
    pub fps: f64,
    /// The lowest and highest rate over any second.
    pub range: Option<[f64; 2]>,
    pub longest_ms: f64,
    pub longest_at_s: f64,
    /// The rest is known only if each row follows on from the last.
    pub is_whole: bool,
    pub stalls: Vec<Hitch>,
    /// The seconds in which over a tenth of the frames jumped, stalls aside.
    pub uneven: Vec<u64>,
}

impl Pace {
    /// Of the frames from `first` on. What the player saw is judged, if most of it is known.
    pub fn of(trace: &Trace, first: usize) -> Self {
        let seconds = |rows: std::ops::Range<usize>| {
            rows.map(|row| trace.lasted(row).as_secs_f64()).sum::<f64>()
        };
        let (end, mut pictures) = (trace.frames.len(), Vec::new());
        for (row, shown) in trace.shown.iter().enumerate().skip(first) {
            let Some(interval) = shown.interval() else { continue };
            let generated = trace.generated.get(row).map_or(&[][..], Vec::as_slice);
            pictures.extend(generated);
            pictures.push(interval.saturating_sub(generated.iter().sum()));
        }
        if pictures.iter().sum::<Duration>().as_secs_f64() <= seconds(first..end) / 2.0 {
            let pace =
                Self::of_times(&trace.frames[first..], |row| trace.lasted(first + row), trace);
            return Self { start_s: seconds(0..first), ..pace };
        }
        let shown = || (first..end).filter(|&row| trace.shown[row] != Shown::No);
        let [from, to] = [shown().next(), shown().next_back()].map(|row| row.unwrap_or(first));
        let first_interval = trace.shown[from].interval().unwrap_or(trace.frames[from]);
        let lead = (seconds(first..from + 1) - first_interval.as_secs_f64()).max(0.0);
        Self {
            on_screen: true,
            start_s: seconds(0..first) + lead,
            unshown_s: [lead.min(seconds(first..from)), seconds(to + 1..end)],
            ..Self::of_times(&pictures, |index| pictures[index], trace)
        }
    }

    /// `lasted` gives the time that each stands for, which is more than its own if it is a sample.
    fn of_times(times: &[Duration], lasted: impl Fn(usize) -> Duration, trace: &Trace) -> Self {
        let (mut pace, mut frames, mut rates) = (Self::default(), 0.0, RateRange::default());
        for (index, ms) in times.iter().copied().map(millis).enumerate() {
            let lasted_ms = millis(lasted(index));
            let count = if ms > 0.0 { lasted_ms / ms } else { 1.0 };
            (frames, pace.length_s) = (frames + count, pace.length_s + lasted_ms / 1e3);
            rates.add(count, lasted_ms);
            if ms > pace.longest_ms {
                (pace.longest_ms, pace.longest_at_s) = (ms, pace.length_s);
            }
        }
        pace.fps = per_second(frames, pace.length_s);
        let range = rates.range.filter(|_| !trace.source.out_of_order);
        pace.range = range.map(|[low, high]| [low.min(pace.fps), high.max(pace.fps)]);
        pace.is_whole = !trace.source.out_of_order && frames * 0.8 <= times.len() as f64;
        if pace.is_whole {
            pace.stalls = stalls::find(times, &lasted);
            pace.uneven = uneven_seconds(times, &lasted, &pace.stalls);
        }
        pace
    }
}

/// Counts the frames in each stretch of a second, starting one every tenth of a second.
#[derive(Default)]
struct RateRange {
    range: Option<[f64; 2]>,
    frames: f64,
    time_ms: f64,
    tenths: usize,
    /// `frames` as it was at each of the last ten tenths.
    earlier: [f64; 10],
}

impl RateRange {
    fn add(&mut self, frames: f64, ms: f64) {
        // The seconds in the middle of a very long frame are all alike, and are passed over.
        let kept_ms = ms.min(2e3 + ms % 1e3);
        while 100.0 * (self.tenths as f64) < self.time_ms + kept_ms {
            let count = self.frames + frames * (100.0 * self.tenths as f64 - self.time_ms) / ms;
            let fps = count - std::mem::replace(&mut self.earlier[self.tenths % 10], count);
            if self.tenths >= 10 {
                let [low, high] = self.range.unwrap_or([fps; 2]);
                self.range = Some([low.min(fps), high.max(fps)]);
            }
            self.tenths += 1;
        }
        self.time_ms += kept_ms;
        self.frames += if kept_ms < ms { frames * kept_ms / ms } else { frames };
    }
}

fn uneven_seconds(
    times: &[Duration],
    lasted: impl Fn(usize) -> Duration,
    stalls: &[Hitch],
) -> Vec<u64> {
    let (mut uneven, mut time, mut frames, mut jumps) = (Vec::new(), lasted(0), 0, 0);
    let is_stall = |frame: usize| stalls.binary_search_by_key(&frame, |it| it.frame).is_ok();
    for (frame, pair) in (1..).zip(times.windows(2)) {
        let second = time.as_secs();
        (time, frames) = (time + lasted(frame), frames + 1);
        let jumped = millis(pair[0].abs_diff(pair[1])) > JUMP.1.max(JUMP.0 * millis(pair[0]));
        // A frame of no time shows only that the timer is coarse.
        let counts = || !(is_stall(frame) || is_stall(frame + 1) || pair.contains(&Duration::ZERO));
        jumps += u32::from(jumped && counts());
        if time.as_secs() > second {
            // One long frame makes two jumps, and is not an uneven second.
            uneven.extend((jumps > (frames / 10).max(2)).then_some(second));
            (frames, jumps) = (0, 0);
        }
    }
    uneven
}

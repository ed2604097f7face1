//! How smooth some rows of a log were. `report/findings` puts it into words.

use super::hitches::Hitch;
use super::stalls;
use crate::analysis::logs::Trace;
use crate::frames::Shown;
use crate::units::{millis, per_second};
use std::ops::Range;
use std::time::Duration;

/// A frame *jumps* if it is both this share and this many milliseconds off the one before. On the
/// fastest screens, a refresh is less than that, and is enough.
const JUMP_SHARE: f64 = 0.15;
const JUMP_MS: f64 = 2.0;
/// A second is uneven if over one frame in this many jumps.
const UNEVEN_ONE_IN: u32 = 10;
/// One long frame makes two jumps, and is not an uneven second.
const JUMPS_OF_ONE_FRAME: u32 = 2;
/// If the rows are under this share of the frames, they do not follow on from one another.
const WHOLE: f64 = 0.8;

/// Every time in seconds is the log's own.
#[derive(Default)]
pub struct Smoothness {
    /// Whether all this is of the times between pictures, and not between the CPU's frames.
    pub on_screen: bool,
    /// Without any holes.
    pub length_s: f64,
    /// The time at the start, and at the end, in which no frame was shown.
    pub unshown_at_start_s: f64,
    pub unshown_at_end_s: f64,
    pub fps: f64,
    /// The lowest and highest rate over any second.
    pub range: Option<[f64; 2]>,
    pub longest_ms: f64,
    pub longest_at_s: f64,
    /// The rest is known only if each row follows on from the last.
    pub is_whole: bool,
    /// How late a frame must be to be a stall.
    pub noticed_ms: f64,
    pub stalls: Vec<Hitch>,
    /// The seconds in which many frames jumped, stalls aside.
    pub uneven: Vec<Range<f64>>,
}

impl Smoothness {
    /// `rows` start at the logged time `start_s`. What the player saw is judged, if most of it is known.
    pub fn of(trace: &Trace, rows: Range<usize>, start_s: f64, refresh_hz: Option<f64>) -> Self {
        let seconds =
            |rows: Range<usize>| rows.map(|row| trace.lasted(row).as_secs_f64()).sum::<f64>();
        let pictures = times_on_screen(trace, rows.clone());
        if pictures.iter().sum::<Duration>().as_secs_f64() <= seconds(rows.clone()) / 2.0 {
            let lasted = |index| trace.lasted(rows.start + index);
            let mut drawn =
                Self::of_times(&trace.frames[rows.clone()], lasted, start_s, trace, None);
            drawn.stalls.iter_mut().for_each(|stall| stall.frame += rows.start);
            return drawn;
        }

        let was_shown = |row: &usize| trace.shown[*row] != Shown::No;
        let first_shown = rows.clone().find(was_shown).unwrap_or(rows.start);
        let last_shown = rows.clone().rfind(was_shown).unwrap_or(rows.start);
        let first_interval =
            trace.shown[first_shown].interval().unwrap_or(trace.frames[first_shown]);
        let lead_s = (seconds(rows.start..first_shown + 1) - first_interval.as_secs_f64()).max(0.0);
        let mut shown = Self {
            on_screen: true,
            unshown_at_start_s: lead_s.min(seconds(rows.start..first_shown)),
            unshown_at_end_s: seconds(last_shown + 1..rows.end),
            ..Self::of_times(
                &pictures,
                |index| pictures[index],
                start_s + lead_s,
                trace,
                refresh_hz,
            )
        };
        number_by_rows(&mut shown.stalls, trace, rows);
        shown
    }

    /// `lasted` gives the time that each stands for, which is more than its own if it is a sample.
    fn of_times(
        times: &[Duration],
        lasted: impl Fn(usize) -> Duration,
        start_s: f64,
        trace: &Trace,
        refresh_hz: Option<f64>,
    ) -> Self {
        let mut it = Self::default();
        let mut frames = 0.0;
        let mut rates = RateRange::default();
        for (index, ms) in times.iter().copied().map(millis).enumerate() {
            let lasted_ms = millis(lasted(index));
            let count = if ms > 0.0 { lasted_ms / ms } else { 1.0 };
            frames += count;
            it.length_s += lasted_ms / 1e3;
            rates.add(count, lasted_ms);
            if ms > it.longest_ms {
                it.longest_ms = ms;
                it.longest_at_s = trace.holes.log_time(start_s + it.length_s, lasted_ms / 1e3);
            }
        }
        it.fps = per_second(frames, it.length_s);
        if trace.source.out_of_order {
            return it;
        }

        it.range = rates.range.map(|[low, high]| [low.min(it.fps), high.max(it.fps)]);
        it.is_whole = times.len() as f64 >= WHOLE * frames;
        if it.is_whole {
            it.noticed_ms = stalls::noticed_ms(times, refresh_hz);
            it.stalls = stalls::find(times, &lasted, it.noticed_ms);
            for stall in &mut it.stalls {
                stall.place_in_log(start_s, &trace.holes);
            }
            for second in uneven_seconds(times, &lasted, &it.stalls, JUMP_MS.min(it.noticed_ms)) {
                let length_s = second.end - second.start;
                let end_s = trace.holes.log_time(start_s + second.end, length_s);
                it.uneven.push((end_s - length_s).max(0.0)..end_s);
            }
        }
        it
    }
}

/// How long each picture took to follow the last, with generated frames among them.
fn times_on_screen(trace: &Trace, rows: Range<usize>) -> Vec<Duration> {
    let mut pictures = Vec::new();
    for (row, interval) in shown_rows(trace, rows) {
        let generated = generated_before(trace, row);
        pictures.extend(generated);
        pictures.push(interval.saturating_sub(generated.iter().sum()));
    }
    pictures
}

/// Gives stalls that are numbered among the pictures the numbers of their rows.
fn number_by_rows(stalls: &mut [Hitch], trace: &Trace, rows: Range<usize>) {
    let mut stalls = stalls.iter_mut().peekable();
    let mut pictures = 0;
    for (row, _) in shown_rows(trace, rows) {
        pictures += 1 + generated_before(trace, row).len();
        while let Some(stall) = stalls.next_if(|stall| stall.frame <= pictures) {
            stall.frame = row + 1;
        }
    }
}

/// Each with its display interval.
fn shown_rows(trace: &Trace, rows: Range<usize>) -> impl Iterator<Item = (usize, Duration)> {
    rows.filter_map(|row| Some((row, trace.shown.get(row)?.interval()?)))
}

fn generated_before(trace: &Trace, row: usize) -> &[Duration] {
    trace.generated.get(row).map_or(&[], Vec::as_slice)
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
    /// Takes some frames that were spread evenly over `ms`.
    fn add(&mut self, frames: f64, ms: f64) {
        // The seconds in the middle of a very long frame are all alike, and are passed over.
        let kept_ms = ms.min(2e3 + ms % 1e3);
        while self.next_tenth_ms() < self.time_ms + kept_ms {
            let into_frames_ms = self.next_tenth_ms() - self.time_ms;
            self.pass_a_tenth(self.frames + frames * into_frames_ms / ms);
        }
        self.time_ms += kept_ms;
        self.frames += if kept_ms < ms { frames * kept_ms / ms } else { frames };
    }

    fn next_tenth_ms(&self) -> f64 {
        100.0 * self.tenths as f64
    }

    fn pass_a_tenth(&mut self, frames_so_far: f64) {
        let a_second_ago = &mut self.earlier[self.tenths % 10];
        if self.tenths >= 10 {
            let fps = frames_so_far - *a_second_ago;
            let [low, high] = self.range.unwrap_or([fps; 2]);
            self.range = Some([low.min(fps), high.max(fps)]);
        }
        *a_second_ago = frames_so_far;
        self.tenths += 1;
    }
}

/// Counted from the start of `times`. The last may be only a part of a second.
fn uneven_seconds(
    times: &[Duration],
    lasted: impl Fn(usize) -> Duration,
    stalls: &[Hitch],
    jump_ms: f64,
) -> Vec<Range<f64>> {
    let is_stall = |frame: usize| stalls.binary_search_by_key(&frame, |it| it.frame).is_ok();
    let is_uneven =
        |jumps: u32, frames: u32| jumps > (frames / UNEVEN_ONE_IN).max(JUMPS_OF_ONE_FRAME);

    let mut uneven = Vec::new();
    let mut time = lasted(0);
    let mut frames = 0;
    let mut jumps = 0;
    let mut frames_in_last_second = 0;
    for (frame, pair) in (1..).zip(times.windows(2)) {
        let second = time.as_secs();
        time += lasted(frame);
        frames += 1;
        if is_jump(pair[0], pair[1], jump_ms) && !is_stall(frame) && !is_stall(frame + 1) {
            jumps += 1;
        }
        if time.as_secs() > second {
            if is_uneven(jumps, frames) {
                uneven.push(second as f64..second as f64 + 1.0);
            }
            frames_in_last_second = frames;
            frames = 0;
            jumps = 0;
        }
    }
    // The part of a second at the end needs as many jumps as a whole one.
    if is_uneven(jumps, frames.max(frames_in_last_second)) {
        uneven.push(time.as_secs() as f64..time.as_secs_f64());
    }
    uneven
}

fn is_jump(before: Duration, frame: Duration, jump_ms: f64) -> bool {
    // A frame of no time shows only that the timer is coarse.
    let both_took_time = !before.is_zero() && !frame.is_zero();
    both_took_time && millis(before.abs_diff(frame)) > jump_ms.max(JUMP_SHARE * millis(before))
}

//! How smooth a part of a log was. `report/findings` puts it into words.
//!
//! What went wrong is found once, in the whole log. `--skip` and `--seconds` only choose from it.

use super::pictures::{Picture, Pictures};
use super::refresh::repeats;
use super::trouble::Trouble;
use crate::frames::Shown;
use std::ops::Range;

/// A frame *jumps* if it is both this share and this many milliseconds off the one before.
const JUMP_SHARE: f64 = 0.15;
const JUMP_MS: f64 = 2.0;
/// A second is uneven if over one frame in this many jumps.
const UNEVEN_ONE_IN: usize = 10;
/// One long frame makes two jumps, and is not an uneven second.
const JUMPS_OF_ONE_FRAME: usize = 2;
/// If the rows are under this share of the frames, they do not follow on from one another.
const WHOLE: f64 = 0.8;
/// A rate fits the screen's if the refreshes that a frame gets are within this of a whole number, on
/// average. That is one frame in a hundred.
const FITS: f64 = 0.01;
/// However few the frames, it takes more refreshes than this. A change of mode alone can cost as many.
const ODD_REFRESHES: f64 = 2.0;

/// The part of a log that is asked about.
pub struct Zoom {
    pub rows: Range<usize>,
    pub time_s: Range<f64>,
}

/// Every time in seconds is the log's own.
#[derive(Default)]
pub struct Smoothness {
    /// Whether all this is of the times between pictures, and not between the CPU's frames.
    pub on_screen: bool,
    /// The time at the start, and at the end, in which no frame was shown.
    pub unshown_at_start_s: f64,
    pub unshown_at_end_s: f64,
    pub pictures: usize,
    pub fps: f64,
    /// The lowest and highest rate over any second.
    pub range: Option<[f64; 2]>,
    pub longest_ms: f64,
    pub longest_from_s: f64,
    /// Whether each row follows on from the last. If not, neither stalls nor uneven frames can be found.
    pub is_whole: bool,
    pub trouble: Trouble,
    /// The rate outside the trouble. `None` if all of it is trouble.
    pub calm_fps: Option<f64>,
    /// Whether that is no fraction of the screen's rate, so that frames cannot all stay equally long.
    pub is_a_misfit: bool,
    /// The seconds in which many frames jumped, trouble aside.
    pub uneven: Vec<Range<f64>>,
}

impl Smoothness {
    pub fn of(pictures: &Pictures, refresh_hz: Option<f64>, zoom: &Zoom) -> Self {
        let places = pictures.in_rows(&zoom.rows);
        let chosen = &pictures.all[places.clone()];
        let longest = chosen.iter().copied().reduce(|a, b| if b.ms() > a.ms() { b } else { a });
        let mut it = Self {
            on_screen: pictures.on_screen,
            pictures: chosen.len(),
            fps: pictures.fps(chosen.iter().copied()),
            longest_ms: longest.map_or(0.0, Picture::ms),
            longest_from_s: longest.map_or(0.0, |picture| pictures.start_s(picture)),
            ..Self::default()
        };
        it.note_unshown_ends(pictures, chosen, &zoom.rows);
        if pictures.trace.source.out_of_order {
            return it;
        }

        let mut rates = RateRange::default();
        for &picture in chosen {
            rates.add(pictures.frames(picture), pictures.lasted_ms(picture));
        }
        it.range = rates.range.map(|[low, high]| [low.min(it.fps), high.max(it.fps)]);
        let frames: f64 = pictures.all.iter().map(|&picture| pictures.frames(picture)).sum();
        it.is_whole = pictures.all.len() as f64 >= WHOLE * frames;

        let (trouble, is_in_trouble) = Trouble::find(pictures, refresh_hz, it.is_whole);
        it.trouble = trouble.during(&zoom.time_s);
        let calm = || {
            places.clone().filter(|&place| !is_in_trouble[place]).map(|place| pictures.all[place])
        };
        it.calm_fps = calm().next().map(|_| pictures.fps(calm()));
        it.is_a_misfit =
            refresh_hz.is_some_and(|hertz| pictures.on_screen && is_a_misfit(calm(), hertz));
        if it.is_whole && !it.is_a_misfit {
            let Range { start, end } = zoom.time_s;
            let seconds = uneven_seconds(pictures, &is_in_trouble).into_iter();
            let in_the_part = seconds.map(|second| second.start.max(start)..second.end.min(end));
            it.uneven = in_the_part.filter(|time| !time.is_empty()).collect();
        }
        it
    }

    fn note_unshown_ends(&mut self, pictures: &Pictures, chosen: &[Picture], rows: &Range<usize>) {
        let trace = pictures.trace;
        let is_unshown =
            |row: &usize| pictures.on_screen && trace.shown.get(*row) == Some(&Shown::No);
        let seconds = |row: usize| trace.lasted(row).as_secs_f64();
        let leading_s: f64 = rows.clone().take_while(is_unshown).map(seconds).sum();
        // The first picture's own interval may reach back over them, and is then a stall.
        self.unshown_at_start_s = leading_s
            - chosen.first().map_or(0.0, |first| first.ms() / 1e3 - seconds(first.row())).max(0.0);
        self.unshown_at_end_s = rows.clone().rev().take_while(is_unshown).map(seconds).sum();
    }
}

fn is_a_misfit(calm: impl Iterator<Item = Picture>, refresh_hz: f64) -> bool {
    let mut pictures = 0.0;
    let mut repeated = 0.0;
    for picture in calm {
        pictures += 1.0;
        repeated += repeats(picture.ms(), 1e3 / refresh_hz) as f64;
    }
    let mean: f64 = repeated / pictures;
    let odd_refreshes = (repeated - mean.round() * pictures).abs();
    odd_refreshes > ODD_REFRESHES.max(FITS * pictures)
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

/// The last may be only a part of a second.
fn uneven_seconds(pictures: &Pictures, is_in_trouble: &[bool]) -> Vec<Range<f64>> {
    let all = &pictures.all;
    let jumps_at = |place: &usize| {
        *place > 0
            && !is_in_trouble[place - 1]
            && !is_in_trouble[*place]
            && is_jump(all[place - 1].ms(), all[*place].ms())
    };
    let mut uneven = Vec::new();
    let mut start = 0;
    let mut frames_in_last_second = 0;
    for second in all.chunk_by(|a, b| a.end_s.floor() == b.end_s.floor()) {
        let jumps = (start..start + second.len()).filter(jumps_at).count();
        // A part of a second needs as many jumps as a whole one.
        let frames = second.len().max(frames_in_last_second);
        if jumps > (frames / UNEVEN_ONE_IN).max(JUMPS_OF_ONE_FRAME) {
            uneven.push(pictures.start_s(second[0])..second[second.len() - 1].end_s);
        }
        start += second.len();
        frames_in_last_second = second.len();
    }
    uneven
}

fn is_jump(before_ms: f64, ms: f64) -> bool {
    // A frame of no time shows only that the timer is coarse.
    before_ms > 0.0 && ms > 0.0 && (ms - before_ms).abs() > JUMP_MS.max(JUMP_SHARE * before_ms)
}

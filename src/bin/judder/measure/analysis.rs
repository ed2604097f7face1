//! What a trace says of its pacing, and of each strategy. The field names are the JSON keys.

use super::score::{Score, Scoreboard};
use super::screen::ScreenSummary;
use super::stretches::{Stretch, Stretches};
use super::summary::Summary;
use super::totals::Totals;
use crate::logs::read::Trace;
use crate::timing::{FrameRecord, FrameTime, Pacing, Purpose, Strategy};
use crate::units::millis;
use anyhow::{Context, Result};
use serde::Serialize;
use std::time::Duration;

/// A hitch is a frame over this many times the median of those near it. The median of the whole
/// log would make hitches of every frame of a slower stretch.
const HITCH: f64 = 1.5;
const NEAR_FRAMES: usize = 64;
const MOST_HITCHES: usize = 5;
/// Fewer scored frames than this are too few to advise on.
const FEW_FRAMES: u64 = 30;
/// A strategy suits a trace if it cuts the error to this share, and drifts no more than `steady` may.
const HELPS: f64 = 0.9;
const TOLERABLE_DRIFT_MS: f64 = 25.0;

#[derive(Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    pub summary: Summary,
    pub screen: Option<ScreenSummary>,
    pub spin_deg_s: Option<f64>,
    pub hitch_count: usize,
    /// The worst few.
    pub hitches: Vec<Hitch>,
    pub stretches: Vec<Stretch>,
    pub reference: Reference,
    /// Empty for a sampled log.
    pub strategies: Vec<Score>,
    pub best: Option<Strategy>,
    pub advice: String,
    /// The frames that `--skip` left out.
    #[serde(skip)]
    pub skipped: usize,
}

/// What motion error is measured against.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reference {
    Display,
    Cpu,
}

#[derive(Serialize)]
pub struct Hitch {
    /// Counted from 1 at the start of the log.
    pub frame: usize,
    pub time_s: f64,
    pub frame_ms: f64,
}

impl Analysis {
    /// Frames that start in the first `skip` are left out of the figures, but warm the strategies up.
    pub fn of(trace: &Trace, skip: Duration) -> Result<Self> {
        let mut start = Duration::ZERO;
        let skipped = trace.frames.iter().position(|&frame| {
            start += frame;
            start - frame >= skip
        });
        let skipped = skipped.with_context(|| {
            format!("--skip leaves no frames: the log lasts {:.3} s", start.as_secs_f64())
        })?;
        // Scoring and sorting are the two long jobs, so each gets a core.
        let mut board = None;
        let (whole, stretches) = std::thread::scope(|scope| {
            scope.spawn(|| board = (!trace.sampled).then(|| score(trace, skipped)));
            summarise(trace, skipped)
        });
        let (hitch_count, hitches) = hitches(&trace.frames, skipped);
        let (best, advice) = advise(board.as_ref());
        Ok(Self {
            summary: whole.summary,
            screen: whole.screen,
            spin_deg_s: whole.spin_deg_s,
            hitch_count,
            hitches,
            stretches,
            reference: if trace.displayed.is_empty() { Reference::Cpu } else { Reference::Display },
            strategies: board.map_or(Vec::new(), |board| board.scores(&Strategy::ALL)),
            best,
            advice,
            skipped,
        })
    }
}

/// The figures of the whole, and of each stretch if the log is ours.
fn summarise(trace: &Trace, skipped: usize) -> (Stretch, Vec<Stretch>) {
    let before = skipped.checked_sub(1).map(|last| trace.record(last).turned_deg);
    let mut stretches = Stretches::new(Totals::of_log(before.unwrap_or(Some(0.0))));
    (skipped..trace.frames.len()).for_each(|index| stretches.add(&trace.record(index)));
    let all = stretches.all();
    let whole = match all[..] {
        [only] => only,
        _ => Stretch::of(Pacing::default(), stretches.whole()),
    };
    (whole, if trace.pacings.is_empty() { Vec::new() } else { all })
}

fn hitches(frames: &[Duration], skipped: usize) -> (usize, Vec<Hitch>) {
    // The last block overlaps the one before, so that a hitch at the very end is not its own median.
    let block = |index: usize| {
        let end = frames.len().min((index + 1) * NEAR_FRAMES);
        &frames[end.saturating_sub(NEAR_FRAMES)..end]
    };
    let median = |block: &[Duration]| *block.to_vec().select_nth_unstable((block.len() - 1) / 2).1;
    let medians: Vec<_> =
        (0..frames.len().div_ceil(NEAR_FRAMES)).map(block).map(median).map(millis).collect();
    // The slowest of three blocks, in case the rate changes in the middle one.
    let usual = |block: usize| {
        medians[block.saturating_sub(1)..].iter().take(3).copied().fold(0.0, f64::max)
    };
    let (mut count, mut worst, mut time) = (0, Vec::<Hitch>::new(), Duration::ZERO);
    for (index, &frame) in frames.iter().enumerate() {
        time += frame;
        let frame_ms = millis(frame);
        if index >= skipped && frame_ms > HITCH * usual(index / NEAR_FRAMES) {
            count += 1;
            let place = worst.partition_point(|hitch| hitch.frame_ms >= frame_ms);
            worst.insert(place, Hitch { frame: index + 1, time_s: time.as_secs_f64(), frame_ms });
            worst.truncate(MOST_HITCHES);
        }
    }
    (count, worst)
}

fn score(trace: &Trace, skipped: usize) -> Scoreboard {
    let mut board = Scoreboard::new();
    for index in trace.first_measured()..trace.frames.len() {
        let purpose = if index < skipped { Purpose::WarmUp } else { Purpose::Play };
        let record = trace.record(index);
        // The game's own clock is the only one that the log knows.
        let time = FrameTime::plain(record.time.measured);
        board.add(&FrameRecord { time, purpose, ..record });
    }
    board
}

fn advise(board: Option<&Scoreboard>) -> (Option<Strategy>, String) {
    let Some(board) = board else {
        return (
            None,
            "Strategies are not scored: the log holds only a sample of the frames.".into(),
        );
    };
    if board.frames_scored() < FEW_FRAMES {
        return (None, "There are too few frames to say which strategy suits this trace.".into());
    }
    let plain = board.score(Strategy::Clamped).error_rms_ms;
    let suits = |score: &Score| {
        score.max_drift_ms <= TOLERABLE_DRIFT_MS && score.error_rms_ms < HELPS * plain
    };
    // `steady` comes first, as only its drift is bounded on the next trace too.
    let smoothers = [Strategy::Steady, Strategy::Ema].map(|name| board.score(name));
    if let Some(Score { name, error_rms_ms, max_drift_ms, .. }) = smoothers.into_iter().find(suits)
    {
        let cut = (100.0 * (1.0 - error_rms_ms / plain)).floor();
        let advice = format!(
            "{} suits this trace: {cut}% less motion error than clamped, for {max_drift_ms:.1} ms of drift.",
            name.name()
        );
        return (Some(name), advice);
    }
    let catches = [
        (Strategy::Ema, "is smoother, but drifts too far"),
        (Strategy::PerFrame, "scores well only because it guesses 60 Hz"),
        (Strategy::Fixed, "scores well only because it guesses 60 Hz"),
    ];
    let tempting =
        catches.into_iter().find(|&(name, _)| board.score(name).error_rms_ms < HELPS * plain);
    let why = tempting.map_or(String::new(), |(name, catch)| format!(" {} {catch}.", name.name()));
    (None, format!("No strategy helps on this trace, so keep to clamped.{why}"))
}

//! What a log says of its pacing, and of each strategy.

use super::figures::{Figures, Stretch, Stretches};
use super::score::{Score, Scoreboard};
use crate::analysis::logs::Trace;
use crate::frames::{FrameTime, Purpose, Strategies, Strategy};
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
/// The advice leaves out this much of the start of a log, or its first quarter if that is less.
const START_UP: Duration = Duration::from_secs(3);

#[derive(Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    pub figures: Figures,
    pub hitch_count: usize,
    /// The worst few.
    pub hitches: Vec<Hitch>,
    pub stretches: Vec<Stretch>,
    pub reference: Reference,
    /// Empty for a sampled log.
    pub strategies: Vec<Score>,
    pub best: Option<Strategy>,
    pub advice: String,
    /// The scores that the advice rests on: of `clamped`, `ema` and `steady`, after start-up.
    #[serde(skip)]
    pub candidates: Vec<Score>,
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
        let (stretches, board) = measure(trace, skipped);
        let (whole, stretches) = stretches.all();
        let (mut hitch_count, mut hitches) = hitches(&trace.frames, skipped);
        let settled =
            [Strategy::Clamped, Strategy::Ema, Strategy::Steady].map(|it| board.after_start_up(it));
        let (mut best, mut advice) = advise(settled);
        let (mut strategies, mut candidates) = (board.scores(&Strategy::ALL), settled.into());
        if trace.source.sampled {
            (strategies, candidates, best) = Default::default();
            advice = "Strategies are not scored: the log holds only a sample of the frames.".into();
        }
        if whole.figures.screen.is_some_and(|it| it.even && it.dropped == 0)
            && in_bursts(&trace.frames[skipped..])
        {
            let shown = trace.shown.iter().map(|it| it.interval().unwrap_or_default());
            (hitch_count, hitches) = self::hitches(&shown.collect::<Vec<_>>(), skipped);
            (candidates, best) = Default::default();
            advice = "The screen was even, but for any hitches. Presents came in bursts, as with frame generation, so their times say nothing of the game's steps.".into();
        }
        Ok(Self {
            figures: whole.figures,
            hitch_count,
            hitches,
            stretches: if trace.pacings.is_empty() { Vec::new() } else { stretches },
            reference: if trace.shown.is_empty() { Reference::Cpu } else { Reference::Display },
            strategies,
            candidates,
            best,
            advice,
            skipped,
        })
    }
}

/// One pass over the frames, for both the figures and the scores.
fn measure(trace: &Trace, skipped: usize) -> (Stretches, Scoreboard) {
    let turned = skipped.checked_sub(1).map_or(Some(0.0), |last| trace.record(last).turned_deg);
    // A log is in memory anyway, so its percentiles are exact at any length.
    let mut stretches = Stretches::new(usize::MAX, turned);
    let (mut strategies, mut board, mut time) =
        (Strategies::new(), Scoreboard::default(), Duration::ZERO);
    for index in 0..trace.frames.len() {
        let mut record = trace.record(index);
        if index >= skipped {
            stretches.add(&record);
        } else {
            record.purpose = Purpose::WarmUp;
        }
        // What the game had measured before a capture's first frame is not known.
        if index > 0 || trace.measured.is_empty() {
            board.started_up = time >= START_UP || index >= trace.frames.len() / 4;
            time += record.time.raw;
            record.time = FrameTime::plain(record.time.measured);
            record.steps = strategies.step(record.time.measured, record.step);
            board.add(&record);
        }
    }
    (stretches, board)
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

/// Whether about half the frames take next to no time.
fn in_bursts(frames: &[Duration]) -> bool {
    let mean = frames.iter().sum::<Duration>().div_f64(frames.len() as f64);
    frames.iter().filter(|&&frame| frame < mean / 4).count() > frames.len() * 2 / 5
}

fn advise([clamped, ema, steady]: [Score; 3]) -> (Option<Strategy>, String) {
    // A microsecond is no gain.
    let helps = |score: &Score| score.error_rms_ms < HELPS * clamped.error_rms_ms - 1e-3;
    let suits = |score: &Score| score.max_drift_ms <= TOLERABLE_DRIFT_MS && helps(score);
    // `steady` comes first, as only its drift is bounded on the next trace too.
    let advice = match [steady, ema].into_iter().find(suits) {
        _ if clamped.frames_scored < FEW_FRAMES => {
            "There are too few frames to say which strategy suits this trace."
        }
        Some(Score { name, error_rms_ms, max_drift_ms, .. }) => {
            let cut = (100.0 * (1.0 - error_rms_ms / clamped.error_rms_ms)).floor();
            let advice = format!(
                "{} suits this trace: {cut}% less motion error than clamped, for {max_drift_ms:.1} ms of drift.",
                name.name()
            );
            return (Some(name), advice);
        }
        None if helps(&ema) => {
            "Keep to clamped on this trace: ema is smoother, but drifts too far."
        }
        None => "No strategy helps on this trace: none has a tenth less motion error than clamped.",
    };
    (None, advice.into())
}

//! What a trace says of its pacing, and of each strategy. The field names are the JSON keys.

use super::score::{Score, Scoreboard};
use super::screen::ScreenSummary;
use super::stretches::{Stretch, Stretches};
use super::summary::Summary;
use super::totals::Totals;
use crate::logs::read::Trace;
use crate::timing::{FrameTime, Pacing, Purpose, Strategy};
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
    /// The scores that the advice rests on: of the strategies that guess no rate, after start-up.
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
        // Scoring and sorting are the two long jobs, so each gets a core.
        let mut board = None;
        let (whole, stretches) = std::thread::scope(|scope| {
            scope.spawn(|| board = (!trace.sampled).then(|| score(trace, skipped)));
            summarise(trace, skipped)
        });
        let (mut hitch_count, mut hitches) = hitches(&trace.frames, skipped);
        let (mut best, mut advice) = advise(board.as_ref().map(|(_, settled)| &settled[..]));
        let (strategies, mut candidates) = board.unwrap_or_default();
        candidates
            .retain(|it| matches!(it.name, Strategy::Clamped | Strategy::Ema | Strategy::Steady));
        if whole.screen.is_some_and(|it| it.even && it.dropped == 0)
            && in_bursts(&trace.frames[skipped..])
        {
            let shown = trace.shown.iter().map(|it| it.interval().unwrap_or_default());
            (hitch_count, hitches) = self::hitches(&shown.collect::<Vec<_>>(), skipped);
            (candidates, best) = Default::default();
            advice = "The screen was even, but for any hitches. Presents came in bursts, as with frame generation, so their times say nothing of the game's steps.".into();
        }
        Ok(Self {
            summary: whole.summary,
            screen: whole.screen,
            spin_deg_s: whole.spin_deg_s,
            hitch_count,
            hitches,
            stretches,
            reference: if trace.shown.is_empty() { Reference::Cpu } else { Reference::Display },
            strategies,
            candidates,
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

/// Whether about half the frames take next to no time.
fn in_bursts(frames: &[Duration]) -> bool {
    let mean = frames.iter().sum::<Duration>().div_f64(frames.len() as f64);
    frames.iter().filter(|&&frame| frame < mean / 4).count() > frames.len() * 2 / 5
}

/// The scores over all frames, and with the errors of start-up left out.
fn score(trace: &Trace, skipped: usize) -> (Vec<Score>, Vec<Score>) {
    let (mut board, mut time, mut at_start_up) = (Scoreboard::new(), Duration::ZERO, None);
    for index in if trace.measured.is_empty() { 0 } else { 1 }..trace.frames.len() {
        if at_start_up.is_none() && (time >= START_UP || index >= trace.frames.len() / 4) {
            at_start_up = Some(board.scores(&Strategy::FILTERS));
        }
        time += trace.frames[index];
        let mut record = trace.record(index);
        record.purpose = if index < skipped { Purpose::WarmUp } else { Purpose::Play };
        // The game's own clock is the only one that the log knows.
        record.time = FrameTime::plain(record.time.measured);
        board.add(&record);
    }
    let all = board.scores(&Strategy::ALL);
    let squares = |score: &Score| score.error_rms_ms.powi(2) * score.frames_scored as f64;
    let settled = all.iter().zip(at_start_up.unwrap_or_default()).map(|(whole, start)| {
        let frames_scored = whole.frames_scored.saturating_sub(start.frames_scored);
        let mean = (squares(whole) - squares(&start)).max(0.0) / frames_scored.max(1) as f64;
        Score { frames_scored, error_rms_ms: mean.sqrt(), ..*whole }
    });
    let settled = settled.collect();
    (all, settled)
}

fn advise(scores: Option<&[Score]>) -> (Option<Strategy>, String) {
    let Some(scores) = scores else {
        return (
            None,
            "Strategies are not scored: the log holds only a sample of the frames.".into(),
        );
    };
    if scores.first().is_none_or(|score| score.frames_scored < FEW_FRAMES) {
        return (None, "There are too few frames to say which strategy suits this trace.".into());
    }
    let score = |name: Strategy| scores[name as usize];
    let plain = score(Strategy::Clamped).error_rms_ms;
    // A microsecond is no gain.
    let helps = |score: &Score| score.error_rms_ms < HELPS * plain - 1e-3;
    let suits = |score: &Score| score.max_drift_ms <= TOLERABLE_DRIFT_MS && helps(score);
    // `steady` comes first, as only its drift is bounded on the next trace too.
    let smoothers = [Strategy::Steady, Strategy::Ema].map(score);
    if let Some(Score { name, error_rms_ms, max_drift_ms, .. }) = smoothers.into_iter().find(suits)
    {
        let cut = (100.0 * (1.0 - error_rms_ms / plain)).floor();
        let advice = format!(
            "{} suits this trace: {cut}% less motion error than clamped, for {max_drift_ms:.1} ms of drift.",
            name.name()
        );
        return (Some(name), advice);
    }
    if helps(&score(Strategy::Ema)) {
        return (
            None,
            "Keep to clamped on this trace: ema is smoother, but drifts too far.".into(),
        );
    }
    (
        None,
        "No strategy helps on this trace: none has a tenth less motion error than clamped.".into(),
    )
}

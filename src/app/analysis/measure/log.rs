//! What a log says of its pacing, and of each strategy.

use super::figures::{Figures, Stretch, Stretches};
use super::hitches::{self, Hitch};
use super::pace::Pace;
use super::score::{Score, Scoreboard};
use crate::analysis::logs::Trace;
use crate::frames::{FrameTime, Purpose, Strategies, Strategy};
use anyhow::{Context, Result};
use serde::Serialize;
use std::time::Duration;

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
    #[serde(skip)]
    pub pace: Pace,
    #[serde(flatten)]
    pub figures: Figures,
    pub hitch_count: usize,
    /// The worst few, worst first.
    pub hitches: Vec<Hitch>,
    pub stretches: Vec<Stretch>,
    /// What motion error is measured against: `display` or `cpu`.
    pub reference: &'static str,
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

impl Analysis {
    /// Frames that start in the first `skip` are left out of the figures, but warm the strategies up.
    pub fn of(trace: &Trace, skip: Duration) -> Result<Self> {
        let mut start = Duration::ZERO;
        let skipped = (0..trace.frames.len()).position(|row| {
            start += trace.lasted(row);
            start - trace.lasted(row) >= skip
        });
        let skipped = skipped.with_context(|| {
            format!("--skip leaves no frames: the log lasts {:.3} s", start.as_secs_f64())
        })?;
        let sampled = trace.source.sampled;
        let ((whole, stretches), board, pace) = std::thread::scope(|scope| {
            let scoring = scope.spawn(|| score(trace, skipped));
            let pace = scope.spawn(|| Pace::of(trace, skipped));
            let measured = measure(trace, skipped).all();
            let failed = "measuring does not panic";
            (measured, scoring.join().expect(failed), pace.join().expect(failed))
        });
        let settled =
            [Strategy::Clamped, Strategy::Ema, Strategy::Steady].map(|it| board.after_start_up(it));
        let (mut best, mut advice) = advise(settled);
        let (mut strategies, mut candidates) = (board.scores(&Strategy::ALL), settled.into());
        if sampled {
            (strategies, candidates, best) = Default::default();
            advice = "Strategies are not scored: the log holds only a sample of the frames.".into();
        }
        let mut hitches = hitches::find(&trace.frames, |row| trace.lasted(row));
        hitches.retain(|hitch| hitch.frame > skipped && !sampled);
        let hitch_count = hitches.len();
        hitches.sort_by(|a, b| b.frame_ms.total_cmp(&a.frame_ms));
        hitches.truncate(MOST_HITCHES);
        Ok(Self {
            pace,
            figures: whole.figures,
            hitch_count,
            hitches,
            stretches: if trace.pacings.is_empty() { Vec::new() } else { stretches },
            reference: if trace.shown.is_empty() { "cpu" } else { "display" },
            strategies,
            candidates,
            best,
            advice,
            skipped,
        })
    }
}

fn measure(trace: &Trace, skipped: usize) -> Stretches {
    let turned = skipped.checked_sub(1).map_or(Some(0.0), |last| trace.record(last).turned_deg);
    // A log is in memory anyway, so its percentiles are exact at any length.
    let mut stretches = Stretches::new(usize::MAX, turned);
    (skipped..trace.frames.len()).for_each(|index| stretches.add(&trace.record(index)));
    stretches
}

/// Steps and scores every strategy, in one pass over the frames.
fn score(trace: &Trace, skipped: usize) -> Scoreboard {
    let (mut strategies, mut board, mut time) =
        (Strategies::new(), Scoreboard::default(), Duration::ZERO);
    for index in 0..trace.frames.len() {
        let mut record = trace.record(index);
        if index < skipped {
            record.purpose = Purpose::WarmUp;
        }
        // What the game had measured before a capture's first frame is not known.
        if index > 0 || trace.measured.is_empty() {
            board.started_up = time >= START_UP || index >= trace.frames.len() / 4;
            time += record.time.raw;
            record.time = FrameTime::plain(record.time.measured);
            record.steps = strategies.step(record.time.measured, record.step);
            if record.missing > 0 {
                record.steps = record.steps.map(|step| step * (1 + record.missing));
                record.time.raw *= 1 + record.missing;
            }
            board.add(&record);
        }
    }
    board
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

#[cfg(test)]
mod tests {
    use crate::analysis::logs::tests::analysed;

    #[test]
    fn start_up_frames_do_not_decide_the_advice() {
        let (_, analysis) =
            analysed("frame_ms,display_ms\n50,4\n1.3,30", &"4.1,4\n3.9,4\n4,4\n".repeat(5));
        assert_eq!(analysis.best, Some(crate::frames::Strategy::Steady));
    }

    #[test]
    fn a_slow_game_on_a_fast_monitor_has_its_repeats_counted() {
        let (_, analysis) =
            analysed("frame_ms,display_ms", "20.8333,20.8333\n25,25\n29.1667,29.1667\n");
        let screen = analysis.figures.screen.unwrap();
        assert_eq!((screen.refresh_hz.unwrap().round(), screen.repeated), (240.0, Some(900)));
    }
}

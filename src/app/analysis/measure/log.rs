//! What a log says of its pacing, and of each strategy.

use super::figures::{Figures, Modes, Stretch, Stretches, TRIED_SECONDS};
use super::gpu;
use super::hitches::{self, Hitch};
use super::pictures::Pictures;
use super::score::{Reference, Score, Scoreboard};
use super::smoothness::{Smoothness, Zoom};
use super::trouble::Trouble;
use crate::analysis::logs::Trace;
use crate::frames::{FrameClass, FrameTime, Pacing, Purpose, Strategies, Strategy};
use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};
use std::ops::Range;
use std::time::Duration;

const MOST_HITCHES: usize = 5;
/// Fewer scored frames than this are too few to advise on.
const FEW_FRAMES: u64 = 30;
/// A strategy suits a trace if it cuts judder to this share, and drifts no more than `steady` may.
const HELPS: f64 = 0.9;
const TOLERABLE_DRIFT_MS: f64 = 25.0;
/// The advice leaves out this much of the start of a log, or its first quarter if that is less.
const START_UP: Duration = Duration::from_secs(3);

#[derive(Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    pub figures: Figures,
    /// `None` unless the log states it or proves it.
    pub refresh_hz: Option<f64>,
    pub gpu_busy_percent: Option<f64>,
    pub hitch_count: usize,
    /// The worst few, worst first.
    pub hitches: Vec<Hitch>,
    /// Empty for another program's log.
    pub stretches: Vec<Stretch>,
    pub reference: Reference,
    /// Empty for a sampled log.
    pub strategies: Vec<Score>,
    pub best: Option<Strategy>,
    pub advice: String,
    /// One for each stretch, and one for all of another program's log. JSON has only their trouble.
    #[serde(flatten, serialize_with = "serialize_trouble")]
    pub parts: Vec<Part>,
    /// Each mode over all its stretches. Empty for another program's log.
    #[serde(skip)]
    pub modes: Vec<Stretch>,
    /// In the log's time.
    #[serde(skip)]
    pub holes: Vec<Range<f64>>,
    /// The scores that the advice rests on: of `clamped`, `ema` and `steady`, after start-up.
    #[serde(skip)]
    pub candidates: Vec<Score>,
    /// The rows that `--skip` and `--seconds` chose.
    #[serde(skip)]
    pub rows: Range<usize>,
}

/// A stretch with one mode, which is judged on its own.
pub struct Part {
    pub stretch: Stretch,
    /// In the log's time.
    pub span_s: Range<f64>,
    pub smoothness: Smoothness,
    pub hitches: usize,
    pub refresh_hz: Option<f64>,
}

/// The rows of a stretch.
struct PartRows {
    all: Range<usize>,
    span_s: Range<f64>,
    /// Those that are judged, and the logged time at which they start.
    settled: Range<usize>,
    settled_start_s: f64,
}

impl Analysis {
    /// The figures are of the frames that start after `skip`, for `length` if that is given. Those
    /// before warm the strategies up.
    pub fn of(trace: &Trace, skip: Duration, length: Option<Duration>) -> Result<Self> {
        let zoom = zoom(trace, skip, length)?;
        // The passes over the frames are shared out so that two threads take about as long.
        let (totals, (parts, mut hitches), board) = std::thread::scope(|scope| {
            let scoring = scope.spawn(|| score(trace, &zoom.rows));
            let totals = Totals::of(trace, &zoom.rows);
            let judged = judge_parts(trace, &zoom, &totals);
            (totals, judged, scoring.join().expect("scoring does not panic"))
        });
        let Totals { whole, stretches, refresh_hz, .. } = totals;

        let hitch_count = hitches.len();
        hitches.sort_by(|a, b| b.frame_ms.total_cmp(&a.frame_ms));
        hitches.truncate(MOST_HITCHES);

        let start_s = parts[0].span_s.start;
        let is_our_own = !trace.mode_changes.is_empty();
        let mut analysis = Self {
            figures: whole.figures,
            refresh_hz,
            gpu_busy_percent: gpu::percent(trace, zoom.rows.clone()),
            hitch_count,
            hitches,
            stretches: if is_our_own { stretches } else { Vec::new() },
            reference: if trace.shown.is_empty() { Reference::Cpu } else { Reference::Display },
            strategies: Vec::new(),
            best: None,
            advice: "Strategies are not scored: the log holds only a sample of the frames.".into(),
            modes: if is_our_own { modes(trace, zoom.rows.clone(), &parts) } else { Vec::new() },
            parts,
            holes: trace
                .holes
                .spans()
                .filter(|hole| (start_s..zoom.time_s.end).contains(&hole.start))
                .collect(),
            candidates: Vec::new(),
            rows: zoom.rows,
        };
        if !trace.source.sampled {
            analysis.take_scores(&board);
        }
        Ok(analysis)
    }

    fn take_scores(&mut self, board: &Scoreboard) {
        let candidates = [Strategy::Clamped, Strategy::Ema, Strategy::Steady];
        let candidates = candidates.map(|strategy| board.after_start_up(strategy));
        let (best, advice) = advise(candidates);
        self.best = best;
        self.advice = advice;
        self.candidates = candidates.into();
        self.strategies = board.scores(&Strategy::ALL);
    }

    pub fn trouble(&self) -> Trouble {
        trouble_of(&self.parts)
    }

    /// Whether someone changed vsync or the cap, so that no figure of the whole log means much.
    pub fn has_several_modes(&self) -> bool {
        self.parts.len() > 1
    }

    /// The parts that were not just passed through. If all were, the longest.
    pub fn tried_parts(&self) -> impl Iterator<Item = &Part> {
        let seconds = |part: &Part| part.stretch.figures.seconds;
        let least = self.parts.iter().map(seconds).fold(0.0, f64::max).min(TRIED_SECONDS);
        self.parts.iter().filter(move |part| seconds(part) >= least)
    }
}

fn trouble_of(parts: &[Part]) -> Trouble {
    let mut all = Trouble::default();
    for part in parts {
        all.stalls.extend(&part.smoothness.trouble.stalls);
        all.slow_spells.extend(&part.smoothness.trouble.slow_spells);
    }
    all
}

fn serialize_trouble<S: Serializer>(parts: &[Part], serializer: S) -> Result<S::Ok, S::Error> {
    trouble_of(parts).serialize(serializer)
}

fn zoom(trace: &Trace, skip: Duration, length: Option<Duration>) -> Result<Zoom> {
    let first = trace.rows_before(skip);
    ensure!(
        first < trace.frames.len(),
        "--skip leaves no frames: the log lasts {:.3} s",
        trace.log_times().last().unwrap_or(0.0)
    );
    let end = length.map(|length| skip + length);
    let rows = first..end.map_or(trace.frames.len(), |end| trace.rows_before(end));
    ensure!(!rows.is_empty(), "no frame starts in the time that --skip and --seconds leave");
    Ok(Zoom {
        rows,
        time_s: skip.as_secs_f64()..end.map_or(f64::INFINITY, |end| end.as_secs_f64()),
    })
}

/// The figures of the chosen rows, and the screen's rate as the whole log shows it.
struct Totals {
    whole: Stretch,
    stretches: Vec<Stretch>,
    refresh_hz: Option<f64>,
    /// For each stretch of the whole log.
    refresh_hz_by_stretch: Vec<Option<f64>>,
}

impl Totals {
    fn of(trace: &Trace, rows: &Range<usize>) -> Self {
        let refresh_hz_of = |stretch: &Stretch| stretch.figures.screen?.refresh_hz;
        let all_rows = 0..trace.frames.len();
        let mut figures = add_up(trace, &all_rows, None).all();
        let refresh_hz = refresh_hz_of(&figures.0);
        let refresh_hz_by_stretch = figures.1.iter().map(refresh_hz_of).collect();
        if *rows != all_rows {
            figures = add_up(trace, rows, refresh_hz).all();
        }
        let (whole, stretches) = figures;
        let refresh_hz = refresh_hz.or(refresh_hz_of(&whole));
        Self { whole, stretches, refresh_hz, refresh_hz_by_stretch }
    }
}

/// Each stretch that has any of the chosen rows, and the hitches in those rows.
fn judge_parts(trace: &Trace, zoom: &Zoom, totals: &Totals) -> (Vec<Part>, Vec<Hitch>) {
    let in_full =
        part_rows(trace, 0..trace.frames.len()).into_iter().zip(&totals.refresh_hz_by_stretch);
    let in_full = in_full.filter(|(rows, _)| rows.all.end > zoom.rows.start);
    let chosen = part_rows(trace, zoom.rows.clone()).into_iter().zip(&totals.stretches);

    let mut parts = Vec::new();
    let mut all_hitches = Vec::new();
    for ((full, &refresh_hz), (chosen, &stretch)) in in_full.zip(chosen) {
        let mut hitches = hitches_in(trace, &full, refresh_hz);
        hitches.retain(|hitch| zoom.rows.contains(&(hitch.frame - 1)));
        let pictures = Pictures::of(trace, full.settled, full.settled_start_s);
        let zoom = Zoom { rows: chosen.settled, time_s: zoom.time_s.clone() };
        let smoothness = Smoothness::of(&pictures, refresh_hz, &zoom);
        parts.push(Part {
            stretch,
            span_s: chosen.span_s,
            smoothness,
            hitches: hitches.len(),
            refresh_hz,
        });
        all_hitches.append(&mut hitches);
    }
    (parts, all_hitches)
}

fn part_rows(trace: &Trace, chosen: Range<usize>) -> Vec<PartRows> {
    let lasted = |rows: Range<usize>| rows.map(|row| trace.lasted(row)).sum::<Duration>();
    let log_time = |end: Duration, row: usize| {
        trace.holes.log_time(end.as_secs_f64(), trace.lasted(row).as_secs_f64())
    };
    let mut parts = Vec::new();
    let mut start = lasted(0..chosen.start);
    for rows in trace.stretches(chosen) {
        let changing = rows.clone().take_while(|&row| trace.class(row) == FrameClass::Changing);
        let unsettled = changing.count().min(rows.len() - 1);
        let first_row = trace.lasted(rows.start);
        let end = start + lasted(rows.clone());
        let start_s = log_time(start + first_row, rows.start) - first_row.as_secs_f64();
        parts.push(PartRows {
            all: rows.clone(),
            span_s: start_s..log_time(end, rows.end - 1),
            settled: rows.start + unsettled..rows.end,
            settled_start_s: (start + lasted(rows.start..rows.start + unsettled)).as_secs_f64(),
        });
        start = end;
    }
    parts
}

/// A sampled log has none, as its rows are not neighbours.
fn hitches_in(trace: &Trace, rows: &PartRows, refresh_hz: Option<f64>) -> Vec<Hitch> {
    if trace.source.sampled {
        return Vec::new();
    }
    let first = rows.settled.start;
    let lasted = |index| trace.lasted(first + index);
    let mut hitches = hitches::find(&trace.frames[rows.settled.clone()], lasted, refresh_hz);
    for hitch in &mut hitches {
        hitch.frame += first;
        hitch.place_in_log(rows.settled_start_s, &trace.holes);
    }
    hitches
}

/// `refresh_hz` stands in where a row does not state the screen's rate.
fn add_up(trace: &Trace, rows: &Range<usize>, refresh_hz: Option<f64>) -> Stretches {
    let period = refresh_hz.map(|hertz| Duration::from_secs_f64(hertz.recip()));
    let turned = rows.start.checked_sub(1).map_or(Some(0.0), |last| trace.record(last).turned_deg);
    // A log is in memory anyway, so its percentiles are exact at any length.
    let mut stretches = Stretches::new(usize::MAX, turned);
    for row in rows.clone() {
        let mut record = trace.record(row);
        record.display.period = record.display.period.or(period);
        stretches.add(&record);
    }
    stretches
}

fn modes(trace: &Trace, rows: Range<usize>, parts: &[Part]) -> Vec<Stretch> {
    let all_speak_for_it = || rows.clone().all(|row| trace.class(row).speaks_for_its_mode());
    let mut modes = match parts {
        [only] if all_speak_for_it() => vec![only.stretch],
        _ => {
            let mut modes = Modes::default();
            rows.for_each(|row| modes.add(&trace.record(row)));
            modes.tried()
        }
    };
    let hitches_under = |pacing: Pacing| {
        let its_parts = parts.iter().filter(|part| part.stretch.pacing == pacing);
        its_parts.map(|part| part.hitches).sum()
    };
    for mode in &mut modes {
        mode.hitches = Some(hitches_under(mode.pacing));
    }
    modes
}

/// Steps and scores every strategy, in one pass over the frames.
fn score(trace: &Trace, rows: &Range<usize>) -> Scoreboard {
    let mut strategies = Strategies::new();
    let mut board = Scoreboard::default();
    let mut time = Duration::ZERO;
    // What the game had measured before a capture's first frame is not known.
    let first = if trace.measured.is_empty() { 0 } else { 1 };
    for row in first..rows.end {
        let mut record = trace.record(row);
        if row < rows.start {
            record.purpose = Purpose::WarmUp;
        }
        board.started_up = time >= START_UP || row >= rows.end / 4;
        time += record.time.raw;
        record.time = FrameTime::plain(record.time.measured);
        record.steps = strategies.step(record.time.measured, record.step);
        if record.missing > 0 {
            record.steps = record.steps.map(|step| step * (1 + record.missing));
            record.time.raw *= 1 + record.missing;
        }
        board.add(&record);
    }
    board
}

fn advise([clamped, ema, steady]: [Score; 3]) -> (Option<Strategy>, String) {
    if clamped.frames_scored < FEW_FRAMES {
        return (None, "There are too few frames to say which strategy suits them.".into());
    }
    // A microsecond is no gain.
    let helps = |score: &Score| score.error_rms_ms < HELPS * clamped.error_rms_ms - 1e-3;
    let suits = |score: &Score| score.max_drift_ms <= TOLERABLE_DRIFT_MS && helps(score);
    // `steady` comes first, as only its drift is bounded on the next trace too.
    if let Some(best) = [steady, ema].into_iter().find(suits) {
        let name = best.name.name();
        let cut = (100.0 * (1.0 - best.error_rms_ms / clamped.error_rms_ms)).floor();
        let drift = best.max_drift_ms;
        let advice = format!(
            "{name} suits these frames: after the first few seconds, it has {cut}% less judder than clamped. It drifts by up to {drift:.1} ms."
        );
        return (Some(best.name), advice);
    }
    let advice = if helps(&ema) {
        "Keep to clamped on these frames: ema is smoother, but drifts too far from real time."
    } else {
        "Smoothing would not help: neither ema nor steady has 10% less judder than clamped."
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

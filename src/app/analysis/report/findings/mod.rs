//! Was a capture smooth, and if not, how? It says how it ran, then what went wrong, worst first, and
//! what to try. Each sentence is one measurement, or what follows from it.

mod trouble;

use crate::analysis::measure::log::{Analysis, Part};
use crate::analysis::measure::score::stutters;
use crate::analysis::measure::smoothness::Smoothness;
use crate::frames::{is_long, is_same_cap};
use std::ops::Range;
use trouble::GPU_HAS_TIME_PERCENT;

/// A smooth capture has no second slower than this.
const PLAYABLE_FPS: f64 = 24.0;
/// The range of rates is given if its bottom is under this share of its top. It is then not smooth either.
const WIDE: f64 = 0.9;
/// A rate that changes by less than this share from second to second is held by vsync or a cap.
const CONSTANT: f64 = 0.01;
/// Frames that go unshown for less than this were only replaced by newer ones.
const UNSHOWN_S: f64 = 0.25;
/// Frames that are never shown are worth a sentence if they are over this share.
const WASTEFUL: f64 = 0.1;
/// A GPU that is busy for this much of the time sets the frame rate.
const GPU_SETS_THE_RATE_PERCENT: f64 = 90.0;

/// A log with several modes gets a line for each stretch, and any other a line for each sentence.
pub fn of(analysis: &Analysis) -> Vec<String> {
    let mut findings = Vec::new();
    for part in analysis.tried_parts() {
        let sentences = sentences(part, analysis);
        if analysis.has_several_modes() {
            let Range { start, end } = part.span_s;
            let mode = part.stretch.pacing;
            findings.push(format!(
                "\"{mode}\", from {start:.1} to {end:.1} s: {}",
                sentences.join(" ")
            ));
        } else {
            findings.extend(sentences);
        }
    }
    findings.extend(missing_time(&analysis.holes));
    findings.extend(command_for_a_cap(analysis));
    findings
}

fn sentences(part: &Part, analysis: &Analysis) -> Vec<String> {
    let it = &part.smoothness;
    let mut faults = trouble::sentences(it);
    faults.extend(unevenness(part));
    faults.extend(doubts(part));
    let has_a_hole = analysis.holes.iter().any(|hole| part.span_s.contains(&hole.start));

    let mut sentences = vec![opening(part, faults.is_empty() && !has_a_hole)];
    sentences.append(&mut faults);
    sentences.extend(longest_frame(it));
    sentences.extend(frames_never_shown(part, analysis));
    sentences.extend(analysis.gpu_busy_percent.and_then(|percent| gpu_and_rate(percent, part)));
    sentences
}

/// In whole frames a second, unless there are so few that a tenth matters.
fn rate(fps: f64) -> String {
    let decimals = if fps < 9.95 { 1 } else { 0 };
    format!("{fps:.decimals$}")
}

fn opening(part: &Part, has_no_fault: bool) -> String {
    let it = &part.smoothness;
    if it.pictures < 2 {
        return "There are too few frames to say how it ran.".into();
    }
    let wide_range = it.range.filter(|[low, high]| *low < WIDE * high && high - low >= 1.0);
    let is_steady = it.range.is_some_and(|[low, _]| low >= PLAYABLE_FPS) && wide_range.is_none();
    let has_a_long_frame = is_long(it.longest_ms, 1e3 / it.fps, part.refresh_hz);
    let judder_ms = part.stretch.figures.screen.and_then(|screen| screen.motion_error_rms_ms);
    // Any other fault explains the judder, and says more.
    let judder_ms = judder_ms.filter(|&ms| has_no_fault && it.on_screen && stutters(ms, it.fps));
    let is_smooth =
        has_no_fault && it.is_whole && is_steady && !has_a_long_frame && judder_ms.is_none();

    let fps = rate(it.fps);
    let mut sentence = match (is_smooth, it.on_screen) {
        (true, true) => format!("It was smooth, at {fps} FPS on screen"),
        (true, false) => format!("It drew frames evenly, at {fps} FPS"),
        (false, true) => format!("It ran at {fps} FPS on screen"),
        (false, false) => format!("It drew {fps} FPS"),
    };
    if let Some([low, high]) = wide_range {
        sentence += &format!(": {low:.0} to {high:.0} FPS from second to second");
    }
    if let Some(ms) = judder_ms {
        sentence += &format!(", and its motion was uneven, with {ms:.1} ms of judder");
    }
    sentence + "."
}

fn unevenness(part: &Part) -> Option<String> {
    let it = &part.smoothness;
    if let Some((fps, hertz)) = it.calm_fps.zip(part.refresh_hz).filter(|_| it.is_a_misfit) {
        let subject = if rate(fps) == rate(it.fps) {
            format!("{} FPS", rate(fps))
        } else {
            format!("The rest of the time it ran at {} FPS, which", rate(fps))
        };
        return Some(format!(
            "{subject} does not fit the screen's {hertz:.0} Hz, so about {:.0} refreshes a second repeat a frame, and not at even gaps.",
            (hertz - fps).max(1.0)
        ));
    }
    let from_s = it.uneven.first()?.start;
    let to_s = it.uneven.last()?.end;
    let total_s: f64 = it.uneven.iter().map(|second| second.end - second.start).sum();
    Some(format!(
        "Frames came unevenly for {total_s:.1} s in all, between {from_s:.1} and {to_s:.1} s."
    ))
}

/// What is wrong with the display times.
fn doubts(part: &Part) -> Vec<String> {
    let it = &part.smoothness;
    let Some(screen) = part.stretch.figures.screen else { return Vec::new() };
    if !it.on_screen {
        return vec![
            "That is by the CPU's clock: for most of the time, nothing is logged as shown.".into(),
        ];
    }
    let mut doubts = Vec::new();
    for (end, seconds) in [("first", it.unshown_at_start_s), ("last", it.unshown_at_end_s)] {
        if seconds >= UNSHOWN_S {
            doubts.push(format!("Nothing was shown in its {end} {seconds:.1} s."));
        }
    }
    if doubts.is_empty() && !screen.adds_up {
        doubts.push(
            "Its display times do not add up to its frame times, so these figures may be wrong."
                .into(),
        );
    }
    doubts
}

/// `None` if the worst stall has already given it.
fn longest_frame(it: &Smoothness) -> Option<String> {
    let ms = it.longest_ms;
    let at = format!(", at {:.1} s", it.longest_from_s);
    if !it.is_whole {
        // Rows that are out of order have no range, and no times.
        let at = if it.range.is_some() { at.as_str() } else { "" };
        return Some(format!(
            "The longest frame logged took {ms:.0} ms{at}. Stalls cannot be found, because rows are missing or out of order."
        ));
    }
    let is_given =
        trouble::worst(&it.trouble.stalls).is_some_and(|it| it.longest_ms.round() >= ms.round());
    let lasted = if it.on_screen { "stayed on screen for" } else { "took" };
    (!is_given && it.pictures > 1).then(|| format!("Its longest frame {lasted} {ms:.0} ms{at}."))
}

fn frames_never_shown(part: &Part, analysis: &Analysis) -> Option<String> {
    let figures = part.stretch.figures;
    let screen = figures.screen.filter(|_| part.smoothness.on_screen)?;
    let wasted = screen.dropped as f64 / figures.frames as f64;
    if wasted <= WASTEFUL || part.smoothness.pictures < 2 {
        return None;
    }
    let drawn = figures.fps.average;
    let mut sentence =
        format!("It drew {drawn:.0} FPS, and {:.0}% of that was never shown.", 100.0 * wasted);
    let was_tried = |hertz: f64| {
        let mut caps = analysis.stretches.iter().filter_map(|stretch| stretch.pacing.cap);
        caps.any(|cap| is_same_cap(cap, hertz))
    };
    if let Some(hertz) = part.refresh_hz
        && drawn > (1.0 + WASTEFUL) * hertz
        && !was_tried(hertz)
    {
        sentence +=
            &format!(" The screen refreshes at {hertz:.0} Hz, so a cap of {hertz:.0} would do.");
    }
    Some(sentence)
}

/// Whether lower settings would raise the rate. A game that keeps up with its screen needs no more.
fn gpu_and_rate(busy_percent: f64, part: &Part) -> Option<String> {
    let it = &part.smoothness;
    let keeps_up =
        part.refresh_hz.zip(it.calm_fps).is_some_and(|(hertz, fps)| is_same_cap(fps, hertz));
    let step = match busy_percent {
        _ if keeps_up || it.pictures < 2 => return None,
        GPU_SETS_THE_RATE_PERCENT.. => ", so lower graphics settings can raise the frame rate",
        // A lower mean says nothing of the trouble, in which the GPU has been judged.
        _ if !it.trouble.is_none() => return None,
        ..GPU_HAS_TIME_PERCENT => {
            ", so lower graphics settings are unlikely to raise the frame rate"
        }
        _ => "",
    };
    Some(format!(
        "Overall, the GPU was busy with this game for {busy_percent:.0}% of the time{step}."
    ))
}

/// A cap can fit a game's rate to a fixed refresh. It cures no stall, and a game that vsync or a cap
/// already holds has no need of it.
fn command_for_a_cap(analysis: &Analysis) -> Option<String> {
    let is_of_a_game = analysis.stretches.is_empty();
    let it = &analysis.parts.first().filter(|_| is_of_a_game)?.smoothness;
    let [low, high] = it.range?;
    let may_not_fit = !it.on_screen && it.trouble.is_none() && low < (1.0 - CONSTANT) * high;
    let game_fps = it.calm_fps?.round();
    ((it.is_a_misfit || may_not_fit) && game_fps >= PLAYABLE_FPS).then(|| {
        format!(
            "If {game_fps} FPS is the game's rate with vsync and caps off, this chooses a cap for it: judder compare --game-fps {game_fps}"
        )
    })
}

fn missing_time(holes: &[Range<f64>]) -> Option<String> {
    let length = |hole: &Range<f64>| hole.end - hole.start;
    let longest =
        holes.iter().reduce(|best, next| if length(next) > length(best) { next } else { best })?;
    let total_s: f64 = holes.iter().map(length).sum();
    let total =
        if total_s < 1.0 { format!("{:.0} ms", 1e3 * total_s) } else { format!("{total_s:.1} s") };
    let place = match holes.len() {
        1 => String::new(),
        count => format!("in {count} places, the longest "),
    };
    Some(format!(
        "{total} are missing from the log, {place}from {:.1} to {:.1} s. That may be a freeze, or a pause in the capture.",
        longest.start, longest.end
    ))
}

#[cfg(test)]
mod sweep;
#[cfg(test)]
mod tests;

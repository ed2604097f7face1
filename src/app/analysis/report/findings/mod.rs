//! Was a capture smooth, and if not, how? Each sentence is one measurement, or what follows from it.

mod gpu;

use crate::analysis::measure::figures::Figures;
use crate::analysis::measure::hitches::Hitch;
use crate::analysis::measure::log::{Analysis, Part};
use crate::analysis::measure::screen::ScreenSummary;
use crate::analysis::measure::smoothness::Smoothness;
use crate::analysis::measure::{period, stalls};
use crate::text::list;
use std::ops::Range;

/// A smooth capture has no second slower than this.
const PLAYABLE_FPS: f64 = 24.0;
/// Nor has it a frame that is over the average by this share of what makes a stall.
const UNNOTICED: f64 = 2.0 / 3.0;
/// The range of rates is given if its bottom is under this share of its top.
const WIDE: f64 = 0.9;
/// Under this share, the bottom is a slow spell.
const SLOW_SPELL: f64 = 0.75;
/// Frames that go unshown for less than this were only replaced by newer ones.
const UNSHOWN_S: f64 = 0.25;
/// Judder of this much in the table would seem to contradict "smooth".
const NOTICED_JUDDER_MS: f64 = 2.0;
/// Two rates within this share of each other are the same one.
const NEARLY_THE_RATE: f64 = 0.02;
/// Frames that are never shown are worth a sentence if they are over this share.
const WASTEFUL: f64 = 0.1;
/// More spells of stalls than this are counted, and not listed.
const MOST_SPELLS: usize = 3;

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
    let smoothness = &part.smoothness;
    let screen = part.stretch.figures.screen.filter(|_| smoothness.on_screen);
    let doubts = doubts(part);
    let has_a_hole = analysis.holes.iter().any(|hole| part.span_s.contains(&hole.start));
    let is_smooth = is_steady_and_even(smoothness) && doubts.is_empty() && !has_a_hole;

    let mut sentences = vec![rate(smoothness, is_smooth), stalls(smoothness)];
    sentences.extend(part.gpu.map(|it| gpu::sentences(it, smoothness.stalls.len())));
    sentences.extend(unevenness(smoothness, screen));
    if is_smooth && !smoothness.on_screen && !analysis.has_several_modes() {
        sentences
            .push("Even frames still judder on a screen whose rate they do not divide.".into());
    }
    sentences.extend(doubts);
    sentences.extend(seeming_contradiction(part, screen, is_smooth));
    if let Some(screen) = screen {
        sentences.extend(frames_never_shown(part, screen, analysis));
    }
    sentences
}

fn is_steady_and_even(it: &Smoothness) -> bool {
    let is_steady = it.range.is_some_and(|[low, high]| low >= PLAYABLE_FPS.max(SLOW_SPELL * high));
    let is_even = it.uneven.is_empty() && it.longest_ms < 1e3 / it.fps + UNNOTICED * it.noticed_ms;
    it.is_whole && is_steady && is_even
}

/// What is wrong with the display times.
fn doubts(part: &Part) -> Vec<String> {
    let smoothness = &part.smoothness;
    let Some(screen) = part.stretch.figures.screen else { return Vec::new() };
    if !smoothness.on_screen {
        return vec![
            "That is by the CPU's clock: for most of the time, nothing is logged as shown.".into(),
        ];
    }
    let mut doubts = Vec::new();
    let ends = [("first", smoothness.unshown_at_start_s), ("last", smoothness.unshown_at_end_s)];
    for (end, seconds) in ends {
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

fn rate(it: &Smoothness, is_smooth: bool) -> String {
    let opening = match (is_smooth, it.on_screen) {
        (true, true) => "It was smooth, at",
        (true, false) => "It drew frames evenly, at",
        (false, true) => "It ran at",
        (false, false) => "It drew",
    };
    let decimals = if it.fps < 10.0 { 1 } else { 0 };
    let place = if it.on_screen { " on screen" } else { "" };
    let range = match it.range {
        Some([low, high]) if low < WIDE * high && high - low >= 1.0 => {
            format!(": {low:.0} to {high:.0} FPS from second to second")
        }
        _ => String::new(),
    };
    format!("{opening} {:.decimals$} FPS{place}{range}.", it.fps)
}

fn stalls(it: &Smoothness) -> String {
    let longest_ms = it.longest_ms;
    let longest_at = format!(", at {:.1} s", it.longest_at_s);
    if !it.is_whole {
        // Rows that are out of order have no range, and no times.
        let at = if it.range.is_some() { longest_at.as_str() } else { "" };
        return format!(
            "The longest frame logged took {longest_ms:.0} ms{at}. Stalls cannot be found, because rows are missing or out of order."
        );
    }
    let longest_frame = match it.on_screen {
        true => format!("On screen, its longest frame stayed for {longest_ms:.0} ms{longest_at}."),
        false => format!("As drawn, its longest frame took {longest_ms:.0} ms{longest_at}."),
    };
    let Some(worst) = stalls::longest(&it.stalls) else { return longest_frame };

    let place = if it.on_screen { "on screen" } else { "as drawn" };
    let worst_frame =
        format!("a frame of {:.0} ms {place}, at {:.1} s", worst.frame_ms, worst.time_s);
    let stalled = match it.stalls.len() {
        1 => format!("It stalled once, with {worst_frame}."),
        count => {
            let pattern = pattern(it).unwrap_or_default();
            format!("It stalled {count} times{pattern}. The worst had {worst_frame}.")
        }
    };
    if worst.frame_ms < longest_ms { format!("{stalled} {longest_frame}") } else { stalled }
}

/// Such as ", 20 of them about every 0.52 s from 0.5 to 10.4 s".
fn pattern(it: &Smoothness) -> Option<String> {
    let share =
        |count: usize| if count < it.stalls.len() { count.to_string() } else { "all".into() };
    let span =
        |run: &[Hitch]| format!("from {:.1} to {:.1} s", run[0].time_s, run[run.len() - 1].time_s);
    let Some(periodic) = period::find(&it.stalls) else {
        let burst = stalls::burst(&it.stalls, it.length_s)?;
        return Some(format!(", {} of them {}", share(burst.len()), span(burst)));
    };

    let all = periodic.spells.concat();
    let when = match periodic.spells.len() {
        1 => format!(" {}", span(&all)),
        count @ ..=MOST_SPELLS => {
            let spans: Vec<_> = periodic.spells.iter().map(|spell| span(spell)).collect();
            format!(", in {count} spells: {}", list(&spans))
        }
        count => format!(", in {count} separate spells {}", span(&all)),
    };
    // Two digits of the period, whether it is over or under a second.
    let decimals = if periodic.period_s < 0.95 { 2 } else { 1 };
    Some(format!(
        ", {} of them about every {:.decimals$} s{when}",
        share(all.len()),
        periodic.period_s
    ))
}

fn unevenness(it: &Smoothness, screen: Option<ScreenSummary>) -> Option<String> {
    let tenths = |seconds: f64| (10.0 * seconds).round() / 10.0;
    let from = tenths(it.uneven.first()?.start);
    let to = tenths(it.uneven.last()?.end);
    let total = tenths(it.uneven.iter().map(|second| second.end - second.start).sum());
    let mut sentence =
        format!("Frames came unevenly for {total} s in all, between {from} and {to} s.");
    if let Some(hertz) = screen.and_then(|screen| screen.refresh_hz)
        && it.fps < (1.0 - NEARLY_THE_RATE) * hertz
    {
        sentence += &format!(
            " The rate is under the screen's {hertz:.0} Hz, so some refreshes repeat a frame."
        );
    }
    Some(sentence)
}

/// Explains a figure of the table that seems to contradict the sentences.
fn seeming_contradiction(
    part: &Part,
    screen: Option<ScreenSummary>,
    is_smooth: bool,
) -> Option<String> {
    let has_hitches = part.hitches > 0;
    let Some(screen) = screen else {
        return (is_smooth && has_hitches)
            .then(|| "Its hitches were too brief to be stalls.".into());
    };
    let it = &part.smoothness;
    let longest_frame_ms = part.stretch.figures.frame_ms.max;
    let longest_stay_ms = it.longest_ms.max(1e3 * it.unshown_at_start_s.max(it.unshown_at_end_s));
    if longest_frame_ms > 2.0 * longest_stay_ms + UNNOTICED * it.noticed_ms {
        return Some(format!(
            "As drawn, a frame took {longest_frame_ms:.0} ms, but no picture stayed that long."
        ));
    }
    let has_judder = screen.motion_error_rms_ms > Some(NOTICED_JUDDER_MS);
    (is_smooth && (has_hitches || has_judder))
        .then(|| "The CPU's frame times were less even. That is the table's hitches or judder, and can still show as uneven motion.".into())
}

/// The share of the frames that were never shown, if it is enough to speak of.
fn wasted_share(figures: Figures) -> Option<f64> {
    Some(figures.screen?.dropped as f64 / figures.frames as f64).filter(|&share| share > WASTEFUL)
}

fn frames_never_shown(part: &Part, screen: ScreenSummary, analysis: &Analysis) -> Option<String> {
    let figures = part.stretch.figures;
    let wasted = wasted_share(figures)?;
    let drawn = figures.fps.average;
    let mut sentence =
        format!("It drew {drawn:.0} FPS, and {:.0}% of that was never shown.", 100.0 * wasted);
    let was_tried = |hertz: f64| {
        let mut caps = analysis.stretches.iter().filter_map(|stretch| stretch.pacing.cap);
        caps.any(|cap| (cap / hertz - 1.0).abs() < NEARLY_THE_RATE)
    };
    if let Some(hertz) = screen.refresh_hz
        && drawn > (1.0 + WASTEFUL) * hertz
        && !was_tried(hertz)
    {
        sentence +=
            &format!(" The screen refreshes at {hertz:.0} Hz, so a cap of {hertz:.0} would do.");
    }
    Some(sentence)
}

/// A cap can even out frames, save wasted ones, or fit a rate to the screen. It cures no stall.
fn command_for_a_cap(analysis: &Analysis) -> Option<String> {
    let is_of_a_game = analysis.stretches.is_empty();
    let Part { smoothness, stretch, .. } = analysis.parts.first().filter(|_| is_of_a_game)?;
    let is_wasteful = wasted_share(stretch.figures).is_some();
    let may_not_fit =
        !smoothness.on_screen && is_steady_and_even(smoothness) && analysis.holes.is_empty();
    let might_help = !smoothness.uneven.is_empty() || is_wasteful || may_not_fit;
    let game_fps = stretch.figures.fps.average.round();
    let lasted_a_second = smoothness.range.is_some();
    (might_help && lasted_a_second && game_fps >= PLAYABLE_FPS).then(|| {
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
mod tests;

//! Was a capture smooth, and if not, how? Each sentence is one measurement, and none gives a cause.

use crate::analysis::measure::log::Analysis;
use crate::analysis::measure::{hitches::Hitch, pace::Pace, screen::ScreenSummary, stalls};

/// A smooth capture has no second slower than this, and no frame this far over the average.
const PLAYABLE_FPS: f64 = 24.0;
const UNNOTICED_MS: f64 = 8.0;
/// The range of rates is given if its bottom is under this share of its top.
const WIDE: f64 = 0.9;
/// Under this share, the bottom is a slow spell.
const SLOW_SPELL: f64 = 0.75;
/// Frames that go unshown for less than this were only replaced by newer ones.
const UNSHOWN_S: f64 = 0.25;
const NOT_WHOLE: &str = "With rows missing or out of order, stalls cannot be told.";

pub fn of(analysis: &Analysis) -> Vec<String> {
    let (pace, figures) = (&analysis.pace, &analysis.figures);
    let screen = figures.screen.filter(|_| pace.on_screen);
    let mut doubts = Vec::new();
    if figures.screen.is_some() && !pace.on_screen {
        doubts.push(
            "That is by the CPU's clock: for most of the time, nothing is logged as shown.".into(),
        );
    }
    for (end, seconds) in ["first", "last"].into_iter().zip(pace.unshown_s) {
        if seconds >= UNSHOWN_S {
            doubts.push(format!("Nothing was shown in its {end} {seconds:.1} s."));
        }
    }
    if doubts.is_empty() && screen.is_some_and(|it| !it.adds_up) {
        doubts
            .push("Its display times do not add up to its frame times, so doubt all this.".into());
    }
    let is_steady =
        pace.range.is_some_and(|[low, high]| low >= PLAYABLE_FPS.max(SLOW_SPELL * high));
    let is_even = pace.uneven.is_empty() && pace.longest_ms < 1e3 / pace.fps + UNNOTICED_MS;
    let is_smooth = pace.is_whole && is_steady && is_even && doubts.is_empty();

    let mut findings = vec![rate(pace, is_smooth), stalls(pace)];
    findings.extend(unevenness(pace, screen).into_iter().chain(doubts));
    let (longest_ms, has_hitches) = (figures.frame_ms.max, analysis.hitch_count > 0);
    let longest_stay_ms = pace.unshown_s.iter().fold(pace.longest_ms, |ms, s| ms.max(1e3 * s));
    findings.extend(match screen {
        Some(_) if longest_ms > 2.0 * longest_stay_ms + UNNOTICED_MS => Some(format!(
            "By the CPU's clock a frame took {longest_ms:.0} ms, but no picture stayed that long."
        )),
        Some(it) if is_smooth && (has_hitches || it.motion_error_rms_ms > Some(2.0)) => Some(
            "Any hitches and motion error in the table come from the CPU's frame times.".into(),
        ),
        None if is_smooth && has_hitches => Some("Its hitches were too brief to be stalls.".into()),
        _ => None,
    });
    findings
        .extend(screen.and_then(|screen| overdraw(figures.fps.average, figures.frames, screen)));
    findings
}

fn rate(pace: &Pace, is_smooth: bool) -> String {
    let (fps, decimals) = (pace.fps, usize::from(pace.fps < 10.0));
    let opening = if is_smooth { "It was smooth, at" } else { "It ran at" };
    let place = if pace.on_screen { " on screen" } else { "" };
    let wide = pace.range.filter(|[low, high]| *low < WIDE * high && high - low >= 1.0);
    let range =
        wide.map(|[low, high]| format!(": {low:.0} to {high:.0} FPS from second to second"));
    format!("{opening} {fps:.decimals$} FPS{place}{}.", range.unwrap_or_default())
}

fn stalls(pace: &Pace) -> String {
    let at = |stall: &Hitch| pace.start_s + stall.time_s;
    let (ms, time_s) = (pace.longest_ms, pace.start_s + pace.longest_at_s);
    if !pace.is_whole {
        // Rows that are out of order have no range, and no times.
        let at = pace.range.map_or(String::new(), |_| format!(", at {time_s:.1} s"));
        return format!("The longest frame logged took {ms:.0} ms{at}. {NOT_WHOLE}");
    }
    let longest_frame = format!("Its longest frame took {ms:.0} ms, at {time_s:.1} s.");
    let Some(worst) = stalls::longest(&pace.stalls) else { return longest_frame };
    let pattern = match stalls::periodic(&pace.stalls) {
        Some((period @ ..0.95, run)) => Some((format!(" about every {period:.2} s"), run)),
        Some((period, run)) => Some((format!(" about every {period:.1} s"), run)),
        None => stalls::burst(&pace.stalls, pace.length_s).map(|run| (String::new(), run.into())),
    };
    let pattern = pattern.map_or(String::new(), |(period, run)| {
        let share =
            if run.len() < pace.stalls.len() { run.len().to_string() } else { "all".into() };
        let (from, to) = (at(&run[0]), at(&run[run.len() - 1]));
        format!(", {share} of them{period} from {from:.1} to {to:.1} s")
    });
    let which = format!("{:.0} ms, at {:.1} s", worst.frame_ms, at(&worst));
    let stalled = match pace.stalls.len() {
        1 => format!("It stalled once, with a frame of {which}."),
        count => format!("It stalled {count} times{pattern}. The worst had a frame of {which}."),
    };
    if worst.frame_ms < ms { format!("{stalled} {longest_frame}") } else { stalled }
}

fn unevenness(pace: &Pace, screen: Option<ScreenSummary>) -> Option<String> {
    let (first, last, count) = (pace.uneven.first()?, pace.uneven.last()?, pace.uneven.len());
    let [from, to] = [*first, last + 1].map(|second| pace.start_s + second as f64);
    let hertz = screen.and_then(|it| it.refresh_hz).filter(|hertz| pace.fps < 0.98 * hertz);
    let repeats = hertz.map(|it| {
        format!(" The rate is under the screen's {it:.0} Hz, so some refreshes repeat a frame.")
    });
    Some(format!(
        "Frames came unevenly for {count} s, between {from:.0} and {to:.0} s.{}",
        repeats.unwrap_or_default()
    ))
}

fn overdraw(drawn: f64, frames: u64, screen: ScreenSummary) -> Option<String> {
    let wasted = 100.0 * screen.dropped as f64 / frames as f64;
    let cap = screen.refresh_hz.filter(|hertz| drawn > 1.1 * hertz);
    let cap =
        cap.map(|it| format!(" The screen refreshes at {it:.0} Hz, so a cap of {it:.0} would do."));
    let cap = cap.unwrap_or_default();
    (wasted > 10.0)
        .then(|| format!("It drew {drawn:.0} FPS, and {wasted:.0}% of that was never shown.{cap}"))
}

#[cfg(test)]
mod tests;

//! Was a capture smooth, and if not, how? The answer in plain sentences, which claim only what the
//! frames show.

use super::figures::Figures;
use super::hitches::{self, Hitch};
use crate::units::{median, millis};
use std::time::Duration;

const FEWEST_FRAMES: usize = 20;
/// A hitch is a stall, which a player would notice, if it is this many milliseconds over the usual.
const STALL_MS: f64 = 8.0;
/// A frame is uneven if it is both this share and this many milliseconds off the one before.
const UNEVEN: (f64, f64) = (0.15, 2.0);
/// What is said of stalls, or of the gaps between them, must hold for this share of them.
const MOST: f64 = 0.8;

/// `times` are the frames' intervals, on screen where those are known, and start `start_s` into the log.
pub fn smoothness(times: &[Duration], start_s: f64) -> String {
    if times.len() < FEWEST_FRAMES {
        return "There are too few frames to say whether it is smooth.".into();
    }
    let mut stalls: Vec<Hitch> =
        hitches::find(times).filter(|it| it.frame_ms - it.usual_ms >= STALL_MS).collect();
    // Doubled frames by the dozen are an uneven pace, as when the rate does not divide the display's.
    if stalls.len() > times.len() / 10 {
        stalls.retain(|it| it.frame_ms > 2.5 * it.usual_ms);
    }
    let slow_frames = stalls.clone();
    // Slow frames in a row are one stall, as long as the longest of them.
    stalls.dedup_by(|next, stall| {
        let follows = next.frame == stall.frame + 1;
        if follows {
            let growth_ms = (next.frame_ms - stall.frame_ms).max(0.0);
            stall.frame = next.frame;
            stall.frame_ms += growth_ms;
            stall.time_s += growth_ms / 1e3;
        }
        follows
    });
    let (even, rest) = pace(times, &slow_frames, stalls.len());
    let Some(worst) = stalls.iter().max_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms)) else {
        return match even {
            true => format!("It is smooth: {rest}, with no stalls."),
            false => format!("It has no stalls, but it is {rest}."),
        };
    };
    let (count, worst_ms, worst_at) = (stalls.len(), worst.frame_ms, start_s + worst.time_s);
    let length_s = times.iter().sum::<Duration>().as_secs_f64();
    // Small stalls at random can hide large ones that are regular.
    let large: Vec<Hitch> =
        stalls.iter().copied().filter(|it| it.frame_ms > worst_ms / 2.0).collect();
    let how = if count == 1 && slow_frames.len() > 1 {
        let frames = slow_frames.len();
        format!(
            "There is one stall, at {worst_at:.1} s, of {frames} slow frames in a row (the worst is {worst_ms:.0} ms)"
        )
    } else if count == 1 {
        format!("There is one stall, of {worst_ms:.0} ms at {worst_at:.1} s")
    } else if let Some(burst) = burst(&stalls, length_s) {
        let [from, to] = [0, burst.len() - 1].map(|index| start_s + burst[index].time_s);
        let share = if burst.len() == count { "All" } else { "Most" };
        format!(
            "{share} of its {count} stalls come in one burst, from {from:.1} to {to:.1} s (the worst is {worst_ms:.0} ms)"
        )
    } else if let Some(regular) = regular(&stalls) {
        regular
    } else if let Some(regular) = regular(&large) {
        format!("{regular}, with smaller ones between")
    } else {
        let pattern = if count > 3 { " at no regular interval" } else { "" };
        format!(
            "There are {count} stalls{pattern}, the worst of {worst_ms:.0} ms at {worst_at:.1} s"
        )
    };
    format!("{how}, and the rest is {rest}.")
}

/// Whether the frames were even, and their pace in words, leaving out the `slow` frames of the stalls.
fn pace(times: &[Duration], slow: &[Hitch], stalls: usize) -> (bool, String) {
    let medians = hitches::medians(times);
    let differ = |pair: &&[Duration]| {
        millis(pair[0].abs_diff(pair[1])) > UNEVEN.1.max(UNEVEN.0 * millis(pair[0]))
    };
    // A stall differs from the frame before it and from the one after.
    let uneven = times.windows(2).filter(differ).count().saturating_sub(2 * stalls);
    let others = (times.len() - slow.len()) as f64;
    let percent = 100.0 * uneven as f64 / others;
    let others_ms = millis(times.iter().sum()) - slow.iter().map(|it| it.frame_ms).sum::<f64>();
    let fps = crate::units::per_second(1e3 * others, others_ms);
    let [fastest, slowest] =
        [f64::min, f64::max].map(|pick| 1e3 / medians.iter().copied().fold(medians[0], pick));
    match percent < 5.0 {
        true if fastest > 1.2 * slowest && fastest.is_finite() => {
            (true, format!("even from frame to frame, between {slowest:.0} and {fastest:.0} FPS"))
        }
        true => (true, format!("an even {fps:.0} FPS")),
        false => (
            false,
            format!(
                "an uneven {fps:.0} FPS, with {percent:.0}% of frames much longer or shorter than the last"
            ),
        ),
    }
}

/// Most of the stalls, if they come within a sixth of the capture, at one a second or more, with no long gap.
fn burst(stalls: &[Hitch], length_s: f64) -> Option<&[Hitch]> {
    let span = |stalls: &[Hitch]| stalls[stalls.len() - 1].time_s - stalls[0].time_s;
    let most = ((MOST * stalls.len() as f64).ceil() as usize).max(3);
    let tightest = stalls.windows(most).min_by(|a, b| span(a).total_cmp(&span(b)));
    let has_gap = |it: &[Hitch]| it.windows(2).any(|pair| span(pair) > (span(it) / 2.0).max(1.0));
    [Some(stalls), tightest].into_iter().flatten().find(|it| {
        it.len() >= 3 && span(it) < (length_s / 6.0).min(it.len() as f64) && !has_gap(it)
    })
}

/// The stalls in words, if most of the gaps between them are the same.
fn regular(stalls: &[Hitch]) -> Option<String> {
    let began = |stall: &Hitch| stall.time_s - stall.frame_ms / 1e3;
    let gaps: Vec<f64> = stalls.windows(2).map(|pair| began(&pair[1]) - began(&pair[0])).collect();
    let period = median(gaps.iter().copied())?;
    // A stall can begin only with a frame, so a gap may be a frame out.
    let tolerance = (0.02 * period + stalls[0].usual_ms / 1e3).min(0.15 * period);
    let alike = gaps.iter().filter(|gap| (*gap - period).abs() <= tolerance).count();
    let ms = median(stalls.iter().map(|it| it.frame_ms))?;
    let decimals = if period < 0.95 { 2 } else { 1 };
    (alike >= 3 && alike as f64 >= MOST * gaps.len() as f64)
        .then(|| format!("A stall of about {ms:.0} ms comes every {period:.decimals$} s"))
}

/// `None` unless many frames are drawn for nothing.
pub fn overdraw(figures: &Figures) -> Option<String> {
    let (screen, drawn) = (figures.screen?, figures.fps.average);
    let hertz = screen.refresh_hz.unwrap_or(screen.shown_fps);
    let wasted = 100.0 * screen.dropped as f64 / figures.frames as f64;
    let shown = match screen.refresh_hz {
        Some(hertz) => format!("a {hertz:.0} Hz screen"),
        None => format!("a screen that showed {hertz:.0}"),
    };
    (drawn > 1.2 * hertz && wasted > 10.0 && figures.frames >= FEWEST_FRAMES as u64).then(|| {
        format!(
            "It draws {drawn:.0} FPS for {shown}, so {wasted:.0}% of its frames are never shown: \
             a cap of {hertz:.0} would do, or {:.0} with variable refresh.",
            0.95 * hertz
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    /// Twenty seconds at 60 FPS, with frames of 97 ms where `stalls` says so.
    fn with_stalls(mut stalls: impl FnMut(u32) -> bool) -> String {
        let time = |frame| Duration::from_micros(if stalls(frame) { 97_000 } else { 16_667 });
        smoothness(&(1..1200).map(time).collect::<Vec<_>>(), 0.0)
    }

    #[test]
    fn stalls_are_told_as_none_one_regular_or_a_burst() {
        assert_eq!(with_stalls(|_| false), "It is smooth: an even 60 FPS, with no stalls.");
        assert!(
            with_stalls(|frame| frame == 60).starts_with("There is one stall, of 97 ms at 1.1 s")
        );
        assert_eq!(
            with_stalls(|frame| frame % 115 == 0),
            "A stall of about 97 ms comes every 2.0 s, and the rest is an even 60 FPS."
        );
        let burst = with_stalls(|frame| [300, 304, 311, 330].contains(&frame));
        assert!(
            burst.starts_with("All of its 4 stalls come in one burst, from 5.1 to 5.8 s"),
            "{burst}"
        );
        let two_pairs = with_stalls(|frame| [10, 14, 130, 134].contains(&frame));
        assert!(two_pairs.starts_with("There are 4 stalls"), "{two_pairs}");
    }

    #[test]
    fn a_stall_of_several_frames_counts_once_from_its_start() {
        let of_ms = |ms: &dyn Fn(u64) -> u64| {
            smoothness(&(1..1200).map(ms).map(Duration::from_millis).collect::<Vec<_>>(), 0.0)
        };
        let long_stall = of_ms(&|frame| match frame {
            300..325 => 60,
            _ if frame % 28 == 0 => 20,
            _ => 16,
        });
        assert!(
            long_stall.contains("25 slow frames") && long_stall.contains("uneven"),
            "{long_stall}"
        );
        let mixed_shapes = of_ms(&|frame| match frame % 200 {
            0 | 101 => 200,
            1 | 100 => 40,
            _ => 16,
        });
        assert!(mixed_shapes.contains("200 ms comes every 1.8 s"), "{mixed_shapes}");
    }

    #[test]
    fn stalls_at_random_are_given_no_period() {
        for seed in 0..300 {
            let (mut random, chance) =
                (rand_pcg::Pcg64::seed_from_u64(seed), [0.004, 0.02, 0.2][seed as usize % 3]);
            let finding = with_stalls(|_| random.random_bool(chance));
            assert!(!finding.contains("every"), "{seed}: {finding}");
        }
    }

    #[test]
    fn a_rate_that_does_not_divide_the_displays_is_uneven_and_not_a_regular_stall() {
        let times = [16_667, 16_667, 16_667, 16_667, 33_333].map(Duration::from_micros).repeat(50);
        assert!(
            smoothness(&times, 0.0).starts_with("It has no stalls, but it is an uneven 50 FPS")
        );
    }

    #[test]
    fn uneven_frames_with_no_stall_are_not_called_smooth() {
        let times = [21, 25, 29].map(Duration::from_millis).repeat(50);
        assert!(
            smoothness(&times, 0.0).starts_with("It has no stalls, but it is an uneven 40 FPS")
        );
    }
}

//! The hitches that a player would notice, and any pattern in when they come.

use super::hitches::{self, Hitch};
use crate::units::{millis, quantile};
use std::time::Duration;

/// A hitch is a stall if it is this much longer than its neighbours, and than nine frames in ten.
/// A missed refresh at 60 Hz is one, unless it is so common as to be the capture's pace.
const STALL_MS: f64 = 12.0;
/// A period is believed if stalls at random would make so regular a run less often than this.
const BY_CHANCE: f64 = 0.004;
/// Fewer stalls than this make no pattern.
const SHORTEST_RUN: usize = 4;

/// In order of time. Slow frames in a row are one stall, and the longest stands for them.
pub fn find(times: &[Duration], lasted: impl Fn(usize) -> Duration) -> Vec<Hitch> {
    let common_ms = quantile(times.iter().copied().map(millis), 0.9).unwrap_or(0.0);
    let is_stall = |it: &Hitch| it.frame_ms >= it.usual_ms.max(common_ms) + STALL_MS;
    let slow: Vec<_> = hitches::find(times, lasted).into_iter().filter(is_stall).collect();
    slow.chunk_by(|a, b| b.frame == a.frame + 1).filter_map(longest).collect()
}

pub fn longest(stalls: &[Hitch]) -> Option<Hitch> {
    stalls.iter().copied().max_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms))
}

/// Over two thirds of the stalls, if they come within a sixth of the capture.
pub fn burst(stalls: &[Hitch], length_s: f64) -> Option<&[Hitch]> {
    let end =
        |first: &Hitch| stalls.partition_point(|it| it.time_s <= first.time_s + length_s / 6.0);
    let windows = stalls.iter().enumerate().map(|(index, first)| &stalls[index..end(first)]);
    windows
        .max_by_key(|it| it.len())
        .filter(|it| it.len() >= SHORTEST_RUN && 3 * it.len() > 2 * stalls.len())
}

/// The period in seconds of the run of stalls that is least likely to be chance, if it is unlikely
/// enough, and the stalls in every run with that period. Others may come between them.
pub fn periodic(stalls: &[Hitch]) -> Option<(f64, Vec<Hitch>)> {
    let at_least = |ms: f64| Vec::from_iter(stalls.iter().copied().filter(|it| it.frame_ms >= ms));
    let (mut least_chance, mut best) = (BY_CHANCE.ln(), None);
    for first in stalls.iter().step_by(stalls.len() / 50 + 1) {
        // Small stalls at random can hide large ones that are regular, so try without them too.
        for least_ms in [0.0, 0.75 * first.frame_ms] {
            let all = at_least(least_ms);
            let later = &all[all.partition_point(|it| it.frame < first.frame)..];
            for (second, jitter) in
                later[1..].iter().take(8).flat_map(|it| [(it, 0.01), (it, 0.12)])
            {
                let run = follow(later, began(second) - began(first), jitter);
                let (chance, last) = (log_of_chance(later, &run, all.len()), run.len() - 1);
                if run.len() >= SHORTEST_RUN && chance < least_chance {
                    let period = (began(&later[run[last]]) - began(first)) / last as f64;
                    (least_chance, best) = (chance, Some((period, jitter, least_ms)));
                }
            }
        }
    }
    let (period, jitter, least_ms) = best?;
    let (all, mut fitting, mut start) = (at_least(least_ms), Vec::new(), 0);
    while start < all.len() {
        let run = follow(&all[start..], period, jitter);
        if run.len() >= SHORTEST_RUN {
            fitting.extend(run.iter().map(|index| all[start + index]));
            start += run[run.len() - 1];
        }
        start += 1;
    }
    (!fitting.is_empty()).then_some((period, fitting))
}

fn began(stall: &Hitch) -> f64 {
    stall.time_s - stall.frame_ms / 1e3
}

/// The indices of the first stall, and of each that comes about a period after the last.
fn follow(stalls: &[Hitch], period: f64, jitter: f64) -> Vec<usize> {
    let (mut run, mut last) = (vec![0], 0);
    loop {
        let off = |index: usize| (began(&stalls[index]) - began(&stalls[last]) - period).abs();
        // A stall can begin only with a frame, so a gap may be a frame out at each end.
        let tolerance = (jitter * period + 2e-3 * stalls[last].usual_ms).min(period / 4.0);
        match (last + 1..stalls.len()).take(16).min_by(|&a, &b| off(a).total_cmp(&off(b))) {
            Some(next) if off(next) <= tolerance => last = next,
            _ => return run,
        }
        run.push(last);
    }
}

/// How many runs as regular as this one `count` stalls at random would make, as a logarithm.
fn log_of_chance(stalls: &[Hitch], run: &[usize], count: usize) -> f64 {
    let gaps = || run.windows(2).map(|pair| began(&stalls[pair[1]]) - began(&stalls[pair[0]]));
    let spread = gaps().fold(0.0, f64::max) - gaps().fold(f64::MAX, f64::min);
    let (links, passed) = (gaps().len() as f64, run[run.len() - 1] as f64);
    // The first gap could be any. Each of the others needs a stall to fall within the spread.
    let each = passed / gaps().sum::<f64>() * (spread + stalls[0].usual_ms.max(1.0) / 1e3);
    (count as f64 * passed).ln() + (links - 1.0) * each.ln()
}

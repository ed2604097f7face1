//! Stalls and slow spells in words: when, for how long, whether the GPU was busy then, and what to try.

use crate::analysis::measure::period;
use crate::analysis::measure::smoothness::Smoothness;
use crate::analysis::measure::trouble::{SlowSpell, Stall};

/// Vsync can halve the rate of a GPU that only just misses each refresh, and leave it half idle.
/// Under this, the GPU cannot have been the cause.
pub const GPU_HAS_TIME_PERCENT: f64 = 50.0;

/// The kind that cost more time comes first.
pub fn sentences(it: &Smoothness) -> Vec<String> {
    let spells = outermost(&it.trouble.slow_spells);
    let stalls = &it.trouble.stalls;
    let mut of_spells = Vec::from_iter(slow_spells(&spells, it));
    of_spells.extend(gpu(spells.iter().map(|spell| spell.gpu_busy_percent), "spells"));
    let mut of_stalls = Vec::from_iter(self::stalls(stalls));
    of_stalls.extend(gpu(stalls.iter().map(|stall| stall.gpu_busy_percent), "stalls"));

    let stalled_s: f64 = stalls.iter().map(|stall| stall.to_s - stall.from_s).sum();
    let slow_s: f64 = spells.iter().map(|spell| spell.to_s - spell.from_s).sum();
    // A spell that is mostly stalls is slow because of them.
    if 2.0 * stalled_s > slow_s { [of_stalls, of_spells] } else { [of_spells, of_stalls] }.concat()
}

/// A spell can have a slower one in it.
fn outermost(spells: &[SlowSpell]) -> Vec<SlowSpell> {
    let mut outermost = spells.to_vec();
    outermost.dedup_by(|later, earlier| later.to_s <= earlier.to_s);
    outermost
}

fn slow_spells(spells: &[SlowSpell], it: &Smoothness) -> Option<String> {
    let when = |spell: &SlowSpell| {
        let length_s = spell.to_s - spell.from_s;
        format!(
            "{} FPS for {length_s:.1} s, from {:.1} to {:.1} s",
            super::rate(spell.fps),
            spell.from_s,
            spell.to_s
        )
    };
    let slowest = it.trouble.slow_spells.iter().min_by(|a, b| a.fps.total_cmp(&b.fps))?;
    let mut sentence = match spells {
        [only] => format!("It slowed to {}.", when(only)),
        _ => {
            let total_s: f64 = spells.iter().map(|spell| spell.to_s - spell.from_s).sum();
            format!("It slowed down {} times, for {total_s:.1} s in all.", spells.len())
        }
    };
    if spells != [*slowest] {
        sentence += &format!(" The slowest spell was {}.", when(slowest));
    }
    if let Some(fps) = it.calm_fps {
        sentence += &format!(" Otherwise it kept to {} FPS.", super::rate(fps));
    }
    Some(sentence)
}

/// Of equals, the first.
pub fn worst(stalls: &[Stall]) -> Option<&Stall> {
    stalls.iter().reduce(|worst, next| if next.ms > worst.ms { next } else { worst })
}

fn stalls(stalls: &[Stall]) -> Option<String> {
    let worst = worst(stalls)?;
    let mut when = format!("{:.0} ms, at {:.1} s", worst.ms, worst.from_s);
    if worst.ms.round() > worst.longest_ms.round() {
        when += &format!(", with frames of up to {:.0} ms", worst.longest_ms);
    }
    Some(match stalls.len() {
        1 => format!("It stalled once, for {when}."),
        2 => format!("It stalled twice{}. The worse lasted {when}.", pattern(stalls)),
        count => format!("It stalled {count} times{}. The worst lasted {when}.", pattern(stalls)),
    })
}

/// Such as ", 20 of them about every 0.52 s from 0.5 to 10.4 s".
fn pattern(stalls: &[Stall]) -> String {
    let span = |some: &[Stall]| {
        format!("from {:.1} to {:.1} s", some[0].from_s, some[some.len() - 1].to_s)
    };
    let Some(periodic) = period::find(stalls) else { return format!(", {}", span(stalls)) };
    let regular = periodic.runs.concat();
    let share = if regular.len() < stalls.len() { regular.len().to_string() } else { "all".into() };
    // Two digits of the period, whether it is over or under a second.
    let decimals = if periodic.period_s < 0.95 { 2 } else { 1 };
    let breaks = if periodic.runs.len() > 1 { ", off and on" } else { "" };
    format!(
        ", {share} of them about every {:.decimals$} s{breaks} {}",
        periodic.period_s,
        span(&regular)
    )
}

/// `None` unless the log says how busy it was in each.
fn gpu(busy_percents: impl Iterator<Item = Option<f64>>, kind: &str) -> Option<String> {
    let percents: Vec<f64> = busy_percents.collect::<Option<_>>()?;
    let all = percents.len();
    let busy = percents.iter().filter(|&&percent| percent >= GPU_HAS_TIME_PERCENT).count();
    let when = match percents[..] {
        [] => return None,
        [only] => format!("for {only:.0}% of that time"),
        _ if busy == all => format!("in all of the {kind}"),
        _ if busy == 0 => format!("in none of the {kind}"),
        _ => format!("in {busy} of the {all} {kind}"),
    };
    let step = match busy {
        0 => "are unlikely to help. It waited, perhaps for the CPU, the disk or another program",
        _ if busy == all => "can help",
        _ => "can help with only those",
    };
    Some(format!("The GPU was busy with this game {when}, so lower graphics settings {step}."))
}

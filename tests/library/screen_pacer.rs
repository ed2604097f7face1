//! `ScreenPacer` on a simulated display. Times are in nanoseconds.

use judder::{FramePlan, MAX_STEP, ScreenPacer};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use std::collections::VecDeque;
use std::time::Duration;

const MS: u64 = 1_000_000;
const HZ_60: u64 = 16_666_667;

#[derive(Clone, Copy, Debug)]
struct Case {
    vsync: bool,
    cap: Option<f64>,
    low_latency: bool,
    jitter: u64,
    latch: u64,
    /// For the first five seconds, and after. With none, refresh is variable.
    periods: Option<[u64; 2]>,
    claim: fn(u64) -> Option<u64>,
}

const PLAIN: Case = Case {
    vsync: false,
    cap: None,
    low_latency: false,
    jitter: 0,
    latch: MS,
    periods: Some([HZ_60; 2]),
    claim: Some,
};

#[derive(Debug)]
struct Seen {
    exact: f64,
    fps: f64,
    latency_ms: f64,
    speed: f64,
}

/// What the display showed from the 6th to the 16th second.
fn play(case: Case) -> Seen {
    let (time, nanos) = (Duration::from_nanos, |time: Duration| time.as_nanos() as u64);
    let (mut pacer, mut random) = (ScreenPacer::new(), rand_pcg::Pcg64::seed_from_u64(1));
    pacer.set_vsync(case.vsync);
    pacer.set_cap(case.cap);
    pacer.set_low_latency(case.low_latency);
    let period_at =
        |now: u64| case.periods.map(|[first, later]| if now < 5000 * MS { first } else { later });
    // Each frame's plan, start, game time and display time.
    let mut pending: VecDeque<(FramePlan, u64, u64, u64)> = VecDeque::new();
    let (mut now, mut game, mut shown) = (1000 * MS, 0, Vec::new());
    while now < 16_000 * MS {
        now = now.max(nanos(pacer.deadline()));
        while let Some(&(plan, start, game, at)) = pending.front().filter(|frame| frame.3 <= now) {
            pending.pop_front();
            pacer.shown(&plan, time(at), period_at(at).and_then(case.claim).map(time));
            shown.extend((at > 6000 * MS).then_some((start, game, at)));
        }
        let start = now.max(nanos(pacer.deadline()));
        let mut plan = pacer.plan(time(start));
        game += nanos(plan.step());
        now = start + MS + random.random_range(0..=case.jitter);
        pacer.drawn(&mut plan, time(now));
        now = now.max(nanos(plan.swap_at()));
        if case.vsync {
            now = now.max(pending.back().map_or(0, |last| last.3));
        }
        let ready = now + case.latch;
        let at = period_at(now).map_or(ready, |period| (ready / period + 1) * period);
        pending.retain(|replaced| replaced.3 != at);
        pending.push_back((plan, start, game, at));
    }
    let is_exact = |pair: &&[(u64, u64, u64)]| {
        (pair[1].1 - pair[0].1).abs_diff(pair[1].2 - pair[0].2) < MS / 10
    };
    let (count, first, last) = (shown.len() as f64, shown[0], shown[shown.len() - 1]);
    Seen {
        exact: shown.windows(2).filter(is_exact).count() as f64 / count,
        fps: 1e9 * (count - 1.0) / (last.2 - first.2) as f64,
        latency_ms: shown.iter().map(|(start, _, at)| (at - start) as f64 / 1e6).sum::<f64>()
            / count,
        speed: (last.1 - first.1) as f64 / (last.2 - first.2) as f64,
    }
}

#[test]
fn motion_is_exact_at_any_cap_and_no_frame_is_lost() {
    let cap = |fps| Case { cap: Some(fps), ..PLAIN };
    for (case, fps) in [
        (cap(50.0), 50.0),
        (cap(90.0), 60.0),
        (PLAIN, 60.0),
        (Case { vsync: true, ..cap(57.0) }, 57.0),
        (Case { vsync: true, ..PLAIN }, 60.0),
        (Case { latch: 9 * MS, ..cap(50.0) }, 50.0),
        (Case { claim: |_| None, ..cap(50.0) }, 50.0),
        (Case { claim: |_| Some(11 * MS), ..cap(50.0) }, 50.0),
        (Case { periods: Some([HZ_60, 6_944_444]), ..cap(90.0) }, 90.0),
        (Case { periods: None, ..cap(100.0) }, 100.0),
    ] {
        for jitter in [0, 3 * MS] {
            let seen = play(Case { jitter, ..case });
            let kept_up = (seen.fps / fps - 1.0).abs() < 0.02 && (seen.speed - 1.0).abs() < 0.002;
            assert!(seen.exact > 0.98 && kept_up, "{case:?}, {jitter}: {seen:?}");
        }
    }
}

#[test]
fn low_latency_fills_the_refreshes_and_learns_what_the_display_needs() {
    for (latch, most_latency_ms) in [(MS, 5.0), (9 * MS, 15.0)] {
        for vsync in [false, true] {
            let seen = play(Case { low_latency: true, cap: Some(60.0), latch, vsync, ..PLAIN });
            assert!(seen.fps > 59.4 && seen.latency_ms < most_latency_ms, "{latch}: {seen:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_times_make_it_panic_or_give_a_long_step(
        cap: Option<f64>, vsync: bool, low_latency: bool,
        times in prop::collection::vec((any::<[u64; 4]>(), 0..64u32), 1..60),
    ) {
        let mut pacer = ScreenPacer::new();
        pacer.set_cap(cap);
        pacer.set_vsync(vsync);
        pacer.set_low_latency(low_latency);
        for (nanos, shift) in times {
            let [now, drawn, shown, refresh] = nanos.map(|it| Duration::from_nanos(it >> shift));
            let mut plan = pacer.plan(now);
            pacer.drawn(&mut plan, drawn);
            pacer.shown(&plan, shown, Some(refresh));
            prop_assert!(plan.step() <= MAX_STEP);
        }
    }
}

//! `ScreenPacer` on simulated displays with real desktops' habits. Times are in milliseconds.

use judder::{FramePlan, MAX_STEP, ScreenPacer, Steady};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use std::collections::VecDeque;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
struct Case {
    /// Whatever changes does so half way through.
    length: f64,
    seed: u64,
    vsync: bool,
    low_latency: bool,
    /// As a share of the refresh rate.
    cap: Option<f64>,
    hz: [f64; 2],
    /// A frame must come this long before its refresh.
    latch: [f64; 2],
    variable: bool,
    /// The period that the display claims, as a share of the true one.
    claim: Option<f64>,
    /// A measured period differs a little from frame to frame.
    claim_noise: f64,
    latch_noise: f64,
    timestamp_noise: f64,
    work: f64,
    work_noise: f64,
    /// How often the compositor misses a refresh, however early the frame came.
    hiccups: usize,
    disturbance: Disturbance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Disturbance {
    None,
    /// For two seconds, each frame's work or the compositor's takes this long.
    SlowFrames(f64),
    SlowCompositor(f64),
    /// Every fortieth frame's work takes this long.
    Hitches(f64),
    /// One timestamp is this far out.
    WildTimestamp(f64),
    /// No display times come for two seconds.
    Silence,
}

const FIXED: Case = Case {
    length: 600e3,
    seed: 1,
    vsync: false,
    low_latency: false,
    cap: None,
    hz: [60.0; 2],
    latch: [4.0; 2],
    variable: false,
    claim: Some(1.0),
    claim_noise: 0.0,
    latch_noise: 0.0,
    timestamp_noise: 0.0,
    work: 0.8,
    work_noise: 0.4,
    hiccups: 0,
    disturbance: Disturbance::None,
};
const VARIABLE: Case = Case { hz: [144.0; 2], variable: true, claim: None, ..FIXED };
const DESKTOPS: [Case; 17] = [
    Case { latch: [1.0; 2], ..FIXED },
    Case { latch_noise: 0.5, ..FIXED },
    Case { latch: [9.0; 2], latch_noise: 0.5, ..FIXED },
    Case { latch: [15.5; 2], ..FIXED },
    Case { hz: [144.0; 2], latch: [3.5; 2], latch_noise: 0.3, ..FIXED },
    Case { hz: [240.0; 2], latch: [3.0; 2], timestamp_noise: 0.25, ..FIXED },
    Case { latch: [3.0, 8.0], ..FIXED },
    Case { latch: [8.0, 3.0], ..FIXED },
    Case { hiccups: 100, ..FIXED },
    Case { disturbance: Disturbance::SlowFrames(100.0), ..FIXED },
    Case { disturbance: Disturbance::WildTimestamp(60e3), ..FIXED },
    Case { claim: None, ..FIXED },
    Case { hz: [120.0, 60.0], claim: None, ..FIXED },
    Case { latch: [1.0; 2], ..VARIABLE },
    Case { latch_noise: 0.3, ..VARIABLE },
    Case { claim: Some(1.0), ..VARIABLE },
    Case { latch: [1.0; 2], work_noise: 4.0, ..VARIABLE },
];

#[derive(Clone, Copy)]
struct Frame {
    plan: FramePlan,
    started: f64,
    game_time: f64,
    /// Where the game would be by `Steady` alone.
    steady_time: f64,
    shown: f64,
}

#[derive(Default)]
struct Run {
    shown: Vec<Frame>,
    starts: Vec<f64>,
    longest_wait: f64,
    /// The furthest that game time got from clamped real time.
    drift: f64,
}

fn time(ms: f64) -> Duration {
    Duration::from_secs_f64(ms / 1e3)
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn play(case: Case) -> Run {
    play_in_turn(&[case])
}

/// One pacer goes through all the cases, which must be of one length.
fn play_in_turn(cases: &[Case]) -> Run {
    let mut pacer = ScreenPacer::new();
    let mut random = rand_pcg::Pcg64::seed_from_u64(cases[0].seed);
    let mut up_to = |most: f64| most * random.random::<f64>();
    let (mut run, mut waiting) = (Run::default(), VecDeque::<Frame>::new());
    let (mut now, mut game_time, mut last_refresh, mut hiccups) = (1000.0, 0.0, 0.0, 0);
    let (middle, mut disturbance, mut real_time) =
        (cases[0].length / 2.0, cases[0].disturbance, 0.0);
    let (mut steady, mut steady_time) = (Steady::new(), 0.0);
    while let Some(&case) = cases.get((now / cases[0].length) as usize) {
        pacer.set_vsync(case.vsync);
        pacer.set_low_latency(case.low_latency);
        let half = usize::from(now >= middle);
        let (period, disturbed) = (1e3 / case.hz[half], (middle..middle + 2e3).contains(&now));
        pacer.set_cap(case.cap.map(|share| share * case.hz[half]));
        let wakes = ms(pacer.deadline()).max(now);
        run.longest_wait = run.longest_wait.max(wakes - now);
        if let Some(frame) = waiting.front().copied().filter(|frame| frame.shown + 0.3 <= wakes) {
            waiting.pop_front();
            now = now.max(frame.shown + 0.3);
            let mut at = frame.shown + up_to(case.timestamp_noise);
            if let (Disturbance::WildTimestamp(by), true) = (disturbance, disturbed) {
                (at, disturbance) = ((at + by).max(0.0), Disturbance::None);
            }
            if !(disturbed && disturbance == Disturbance::Silence) {
                let claim = case.claim.map(|share| time(share * period + up_to(case.claim_noise)));
                pacer.shown(&frame.plan, time(at), claim);
            }
            run.shown.push(frame);
            continue;
        }
        let (work, latch) = match disturbance {
            Disturbance::SlowFrames(work) if disturbed => (work, case.latch[half]),
            Disturbance::Hitches(work) if run.starts.len() % 40 == 0 => (work, case.latch[half]),
            Disturbance::SlowCompositor(latch) if disturbed => (case.work, latch),
            _ => (case.work, case.latch[half]),
        };
        let started = wakes + up_to(0.05);
        let mut plan = pacer.plan(time(started));
        real_time += run.starts.last().map_or(0.0, |last| (started - last).min(ms(MAX_STEP)));
        steady_time += run.starts.last().map_or(0.0, |last| ms(steady.step(time(started - last))));
        run.starts.push(started);
        game_time += ms(plan.step());
        run.drift = run.drift.max((game_time - real_time).abs());
        now = started + work + up_to(case.work_noise);
        pacer.drawn(&mut plan, time(now));
        run.longest_wait = run.longest_wait.max(ms(plan.swap_at()) - now);
        now = now.max(ms(plan.swap_at()));
        if case.vsync {
            now = now.max(last_refresh);
        }
        let mut ready = now + latch + up_to(case.latch_noise);
        if now / case.length * case.hiccups as f64 > hiccups as f64 + 0.5 {
            (hiccups, ready) = (hiccups + 1, ready + period);
        }
        if waiting.back().is_some_and(|earlier| ready <= earlier.shown) {
            waiting.pop_back();
        } else if case.variable {
            last_refresh = ready.max(last_refresh + period);
        } else {
            last_refresh = (ready / period).ceil() * period;
        }
        waiting.push_back(Frame { plan, started, game_time, steady_time, shown: last_refresh });
    }
    run
}

impl Run {
    /// Each shown frame with the one before, leaving out ten seconds to learn the display and five
    /// to get over the change.
    fn pairs(&self, case: Case) -> impl Iterator<Item = (&Frame, &Frame)> {
        let recovering = case.length / 2.0..case.length / 2.0 + 5e3;
        let pairs = self.shown.iter().zip(&self.shown[1..]);
        pairs.filter(move |(_, frame)| frame.started > 10e3 && !recovering.contains(&frame.started))
    }

    fn wrong_frames(&self, case: Case, tolerance: f64) -> usize {
        let error = |a: &Frame, b: &Frame| b.game_time - a.game_time - (b.shown - a.shown);
        self.pairs(case).filter(|(last, frame)| error(last, frame).abs() > tolerance).count()
    }

    /// The judder of the planned steps, and that of `Steady`'s, for frames started in `span`.
    fn judders(&self, span: std::ops::Range<f64>) -> [f64; 2] {
        let pairs = || self.shown.windows(2).filter(|it| span.contains(&it[1].started));
        let clocks: [fn(&Frame) -> f64; 2] = [|it| it.game_time, |it| it.steady_time];
        clocks.map(|clock| {
            let error = |it: &[Frame]| clock(&it[1]) - clock(&it[0]) - (it[1].shown - it[0].shown);
            (pairs().map(|it| error(it).powi(2)).sum::<f64>() / pairs().count() as f64).sqrt()
        })
    }

    fn fps(&self, from: f64, seconds: f64) -> f64 {
        let span = from..from + 1e3 * seconds;
        self.starts.iter().filter(|start| span.contains(start)).count() as f64 / seconds
    }

    fn median_latency(&self, from: f64) -> f64 {
        let frames = self.shown.iter().filter(|frame| frame.shown > from);
        let mut latencies: Vec<f64> = frames.map(|frame| frame.shown - frame.started).collect();
        latencies.sort_by(f64::total_cmp);
        latencies[latencies.len() / 2]
    }
}

#[test]
fn on_each_desktop_low_latency_seldom_stutters_and_is_near_the_least_latency() {
    for desktop in DESKTOPS {
        let case = Case { low_latency: true, cap: Some(1.0), ..desktop };
        let (run, period) = (play(case), 1e3 / case.hz[1]);
        let stutters = run.pairs(case).filter(|(a, b)| b.shown - a.shown > 1.6 * period).count();
        assert!(stutters <= 15 + case.hiccups, "{stutters}: {case:?}");
        let least = 0.8 + case.work_noise + case.latch[1] + case.latch_noise;
        let latency = run.median_latency(case.length - 60e3);
        assert!(latency < least + if case.variable { period } else { 2.5 }, "{latency}: {case:?}");
        assert!((run.fps(305e3, 10.0) / case.hz[1] - 1.0).abs() < 0.03, "{case:?}");
    }
}

#[test]
fn on_each_desktop_all_but_a_few_frames_in_ten_minutes_move_by_their_display_interval() {
    for desktop in DESKTOPS {
        let case = Case { cap: Some(0.81), ..desktop };
        let run = play(case);
        assert!(run.wrong_frames(case, 1.0) <= 30 + 3 * case.hiccups, "{case:?}");
        assert!((run.fps(305e3, 10.0) / case.hz[1] / 0.81 - 1.0).abs() < 0.03, "{case:?}");
    }
}

#[test]
fn motion_is_exact_and_keeps_real_time_with_any_cap_vsync_or_claim() {
    let plain = Case { length: 30e3, work_noise: 3.0, ..FIXED };
    let cap = |share| Case { cap: Some(share), ..plain };
    for case in [
        plain,
        cap(0.5),
        cap(1.5),
        Case { vsync: true, ..plain },
        Case { vsync: true, ..cap(0.95) },
        Case { vsync: true, low_latency: true, ..cap(1.0) },
        Case { claim: Some(0.66), ..cap(0.83) },
        Case { hz: [60.0, 144.0], ..cap(0.62) },
    ] {
        let run = play(case);
        assert!(run.wrong_frames(case, 0.1) <= 10, "{}: {case:?}", run.wrong_frames(case, 0.1));
        assert!(run.drift < 60.0, "{case:?}");
        let rate = case.hz[1] * case.cap.unwrap_or(1.0);
        if case.vsync || case.cap.is_some() {
            assert!((run.fps(20e3, 10.0) / rate - 1.0).abs() < 0.01, "{case:?}");
        }
    }
}

#[test]
fn frames_that_miss_their_cap_keep_real_time() {
    for work in [17.0, 18.5, 19.0, 25.0, 40.0, 120.0, 245.0] {
        for disturbance in [Disturbance::None, Disturbance::Silence] {
            let case = Case { length: 30e3, cap: Some(1.0), work, disturbance, ..FIXED };
            for case in [case, Case { variable: true, claim: None, ..case }] {
                assert!(play(case).drift < 60.0, "{}: {case:?}", play(case).drift);
            }
        }
    }
}

#[test]
fn a_plan_tells_when_its_frame_will_be_shown() {
    for display in [FIXED, VARIABLE] {
        let run = play(Case { length: 20e3, cap: Some(0.81), ..display });
        let wrong = |frame: &&Frame| {
            frame.plan.show_at().is_none_or(|at| (ms(at) - frame.shown).abs() > 0.1)
        };
        assert!(run.shown[50..].iter().filter(wrong).count() <= 4);
        assert_eq!(run.shown[0].plan.show_at(), None);
    }
}

#[test]
fn a_new_cap_counts_from_the_last_frame() {
    let mut pacer = ScreenPacer::new();
    pacer.plan(time(7000.0));
    pacer.set_cap(Some(100.0));
    assert_eq!(pacer.deadline(), time(7010.0));
}

#[test]
fn a_clock_that_restarts_is_followed_at_once() {
    let mut pacer = ScreenPacer::new();
    pacer.set_cap(Some(50.0));
    pacer.set_low_latency(true);
    for frame in 0..100 {
        let plan = pacer.plan(pacer.deadline().max(time(9e6)));
        pacer.shown(&plan, time(9e6 + 20.0 * f64::from(frame + 1)), Some(time(20.0)));
    }
    pacer.plan(time(5.0));
    assert_eq!(pacer.deadline(), time(25.0));
}

prop_compose! {
    fn any_case()(
        seed: u64, low_latency: bool, variable: bool, claims: bool,
        hz in prop::sample::select(vec![30.0, 60.0, 75.0, 144.0, 240.0]),
        cap in prop_oneof![Just(1.0), 0.4..0.97],
        latch in 0.5..9.0, latch_noise in 0.0..0.3, work_noise in 0.0..1.0,
        disturbance in prop_oneof![
            (10.0..400.0).prop_map(Disturbance::SlowFrames),
            (10.0..100.0).prop_map(Disturbance::SlowCompositor),
            prop_oneof![-300.0..300.0, -1e5..1e5].prop_map(Disturbance::WildTimestamp),
            Just(Disturbance::Silence),
        ],
    ) -> Case {
        let (hz, latch, claim, cap) = ([hz; 2], [latch; 2], claims.then_some(1.0), Some(cap));
        let length = 30e3;
        Case { length, seed, low_latency, variable, claim, hz, cap, latch, latch_noise, work_noise, disturbance, ..FIXED }
    }
}

prop_compose! {
    fn any_settings()(
        seed: u64, vsync: bool, low_latency: bool, variable in prop::bool::weighted(0.25),
        hz in prop::sample::select(vec![48.0, 60.0, 120.0, 144.0]),
        cap in prop::option::weighted(0.8, prop_oneof![Just(1.0), Just(0.5), Just(1.0 / 3.0), 0.4..0.97]),
        claim_noise in prop::option::of(prop::sample::select(vec![0.0, 1e-4])),
        periods_of_work in prop_oneof![3 => Just(0.0), 1 => 0.9..2.5],
    ) -> Case {
        // Under variable refresh, compositors claim no period.
        let claim = claim_noise.map(|_| 1.0).filter(|_| !variable);
        let work = 0.8 + periods_of_work * 1e3 / hz / cap.unwrap_or(1.0);
        let (hz, claim_noise) = ([hz; 2], claim_noise.unwrap_or(0.0));
        Case { length: 13e3, seed, vsync, low_latency, variable, hz, cap, claim, claim_noise, work, ..FIXED }
    }
}

/// The rate, the share of steps that are wrong, the share of uneven intervals and the latency, from
/// five seconds into the last case.
fn pace_at_the_end(cases: &[Case]) -> [f64; 4] {
    let (case, mut run) = (cases[cases.len() - 1], play_in_turn(cases));
    let from = case.length * cases.len() as f64 - 7e3;
    run.shown.retain(|frame| frame.started > from);
    let interval = 1e3 / case.hz[0] / case.cap.unwrap_or(1.0);
    let share = |is_off: &dyn Fn(&Frame, &Frame) -> bool| {
        run.shown.windows(2).filter(|it| is_off(&it[0], &it[1])).count() as f64
            / run.shown.len() as f64
    };
    let wrong = share(&|a, b| (b.game_time - a.game_time - (b.shown - a.shown)).abs() > 1.0);
    let uneven = share(&|a, b| (b.shown - a.shown - interval).abs() > 1.0);
    [run.shown.len() as f64 / 7.0, wrong, uneven, run.median_latency(from)]
}

/// Shows every second frame on a grid of 50 Hz, until the pacer has it. Returns the last frame's start.
fn teach_a_grid(pacer: &mut ScreenPacer) -> Duration {
    let mut refresh = 0.0;
    while pacer.refresh_period().is_none() && refresh < 1000.0 {
        refresh += 20.0;
        pacer.plan(time(refresh - 15.0));
        let plan = pacer.plan(time(refresh - 5.0));
        pacer.shown(&plan, time(refresh), Some(time(20.0)));
    }
    time(refresh - 5.0)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_invariants_hold_through_any_changes_of_setting(
        mut cases in prop::collection::vec(any_settings(), 2..4),
        latch in 0.5..6.0,
    ) {
        cases.iter_mut().for_each(|case| case.latch = [latch; 2]);
        let (run, last) = (play_in_turn(&cases), cases[cases.len() - 1]);
        prop_assert!(run.drift <= 100.0, "{} ms of drift", run.drift);
        let rate = |case: &Case| case.hz[0] * case.cap.unwrap_or(1.0);
        let slowest = cases.iter().map(rate).fold(f64::MAX, f64::min);
        prop_assert!(run.longest_wait <= 6e3 / slowest, "a wait of {} ms", run.longest_wait);
        for (case, start) in cases.iter().zip([0.0, 13e3, 26e3]).filter(|(it, _)| it.cap.is_some()) {
            let fps = run.fps(start + 1e3, 12.0);
            prop_assert!(fps <= 1.01 * rate(case) + 0.2, "{} FPS from {} ms", fps, start);
        }

        let [fps, wrong, uneven, latency] = pace_at_the_end(&cases);
        let [new_fps, _, _, new_latency] = pace_at_the_end(&[last]);
        if last.work > 0.8 {
            // A slow frame may wait for a refresh, but for no more.
            let least = 1e3 / (last.work + 1e3 / last.hz[0] + 1.0);
            prop_assert!(fps > 0.97 * least.min(new_fps), "{} FPS", fps);
        } else {
            prop_assert!(fps > 0.98 * rate(&last), "{} FPS", fps);
            prop_assert!(wrong < 0.05, "{} of steps are wrong", wrong);
            let divides = last.cap.is_none_or(|share| (share.recip() + 1e-9).fract() < 1e-6);
            prop_assert!(!divides || last.variable || uneven < 0.04, "{} of intervals are uneven", uneven);
            // Nothing shows that variable refresh has ended, if no setting or claim changes with it.
            let before = cases[cases.len() - 2];
            let is_unseen = before.variable && last.claim.is_none() && rate(&before) == rate(&last);
            let is_quick = !last.low_latency || last.variable || is_unseen || latency < new_latency + 3.5;
            prop_assert!(is_quick, "{} ms of latency, where a new pacer has {}", latency, new_latency);
        }
    }

    #[test]
    fn under_any_load_frames_come_at_the_cap_or_as_fast_as_their_work_allows(
        seed: u64, low_latency: bool, claims: bool,
        hz in prop::sample::select(vec![60.0, 120.0, 144.0, 165.0, 240.0]),
        cap in prop_oneof![Just(1.0), Just(0.5), 0.35..0.97],
        latch in 0.5..6.0,
        frames_of_work in 0.3..1.5,
    ) {
        let (cap_fps, work_noise) = (cap * hz, 0.2);
        let work = frames_of_work * 1e3 / cap_fps - work_noise;
        let (hz, latch, claim, cap) = ([hz; 2], [latch; 2], claims.then_some(1.0), Some(cap));
        let case = Case { length: 20e3, seed, low_latency, hz, cap, claim, latch, work, work_noise, ..FIXED };
        let (run, allowed) = (play(case), cap_fps.min(1e3 / (work + work_noise)));
        prop_assert!(run.fps(8e3, 12.0) > 0.97 * allowed, "{} FPS of {}", run.fps(8e3, 12.0), allowed);
        prop_assert!(run.drift <= 100.0, "{} ms of drift", run.drift);
    }

    #[test]
    fn the_invariants_hold_on_any_display_through_any_disturbance(case in any_case()) {
        let (run, cap) = (play(case), case.cap.unwrap() * case.hz[0]);
        for second in 1..28 {
            let fps = run.fps(1e3 * f64::from(second), 2.0);
            prop_assert!(fps <= 1.01 * cap + 1.0, "{} FPS at {} s", fps, second);
        }
        prop_assert!(run.drift <= 100.0, "{} ms of drift", run.drift);
        prop_assert!(run.longest_wait <= 6e3 / cap, "a wait of {} ms", run.longest_wait);
        // The disturbance is over at 17 s.
        for (from, seconds) in [(5e3, 10.0), (22e3, 8.0)] {
            prop_assert!(run.fps(from, seconds) > 0.97 * cap, "{} FPS", run.fps(from, seconds));
        }
        let recovered = Run { shown: run.shown.into_iter().filter(|it| it.started > 22e3).collect(), ..run };
        prop_assert!(recovered.wrong_frames(case, 1.5) <= 6, "{} wrong", recovered.wrong_frames(case, 1.5));
    }

    #[test]
    fn no_times_make_it_panic_or_give_a_long_step_with_a_grid_or_without(
        cap in prop_oneof![any::<Option<f64>>(), prop::option::of(10.0..100.0)],
        vsync: bool, low_latency: bool, has_grid: bool,
        times in prop::collection::vec((any::<[u64; 4]>(), prop_oneof![0..64u32, 36..42u32]), 1..60),
    ) {
        let mut pacer = ScreenPacer::new();
        pacer.set_cap(cap);
        pacer.set_vsync(vsync);
        pacer.set_low_latency(low_latency);
        let mut last_start = Duration::ZERO;
        if has_grid {
            last_start = teach_a_grid(&mut pacer);
            prop_assert_eq!(pacer.refresh_period(), Some(time(20.0)));
        }
        for (nanos, shift) in times {
            let [gap, work, delay, wild_claim] = nanos.map(|it| Duration::from_nanos(it >> shift));
            // A clock that steps back, or a new claim, ends the grid. So those are rare.
            let is_rare = nanos[0] % 32 == 0;
            let now = if is_rare { gap } else { last_start + gap };
            let claim = if nanos[3] % 32 == 0 { wild_claim } else { time(20.0) };
            let mut plan = pacer.plan(now);
            pacer.drawn(&mut plan, if is_rare { work } else { now + work });
            pacer.shown(&plan, if is_rare { delay } else { now + delay }, Some(claim));
            prop_assert!(plan.step() <= MAX_STEP);
            let _ = pacer.deadline();
            last_start = now;
        }
    }
}

#[test]
fn a_pacer_forgets_a_grid_that_only_its_old_settings_bore_out() {
    let slow = Case { length: 13e3, low_latency: true, cap: Some(0.5), claim: None, ..FIXED };
    for (before, after) in [
        (slow, Case { cap: Some(1.0), ..slow }),
        (Case { cap: None, ..slow }, Case { cap: None, hz: [120.0; 2], ..slow }),
        (Case { variable: true, hz: [144.0; 2], ..slow }, Case { hz: [144.0; 2], ..slow }),
    ] {
        let before = Case { vsync: before.variable, ..before };
        let [fps, wrong, _, latency] = pace_at_the_end(&[before, after]);
        assert!(
            (fps / after.hz[0] / after.cap.unwrap_or(1.0) - 1.0).abs() < 0.01,
            "{fps}: {after:?}"
        );
        assert!(wrong < 0.02 && latency < 8.5, "{wrong}, {latency}: {after:?}");
    }
}

#[test]
fn a_new_claim_starts_the_grid_afresh_and_a_claimed_grid_outlives_a_cap() {
    let mut pacer = ScreenPacer::new();
    pacer.set_cap(Some(50.0));
    pacer.set_low_latency(true);
    for frame in 1..40 {
        let plan = pacer.plan(time(20.0 * f64::from(frame)));
        pacer.shown(&plan, time(20.0 * f64::from(frame) + 15.0), Some(time(20.0)));
    }
    pacer.set_cap(Some(50.001));
    assert_eq!(pacer.refresh_period(), Some(time(20.0)));
    for (claim, period) in [(20.001, Some(time(20.0))), (10.0, None)] {
        let mut pacer = pacer.clone();
        let plan = pacer.plan(time(800.0));
        pacer.shown(&plan, time(815.0), Some(time(claim)));
        assert_eq!(pacer.refresh_period(), period);
    }
    pacer.set_cap(Some(25.0));
    assert_eq!(pacer.refresh_period(), Some(time(20.0)));
    assert_eq!((pacer.cap(), pacer.is_low_latency(), pacer.has_vsync()), (Some(25.0), true, false));
}

#[test]
fn low_latency_is_low_at_a_cap_that_does_not_divide_the_rate() {
    let case = Case { length: 13e3, low_latency: true, cap: Some(0.7), ..FIXED };
    let [fps, wrong, _, latency] = pace_at_the_end(&[case]);
    assert!((fps - 42.0).abs() < 0.3 && wrong < 0.02 && latency < 8.0, "{fps}, {wrong}, {latency}");
}

#[test]
fn low_latency_reaches_a_cap_of_50_on_60_hz_with_work_of_over_one_refresh() {
    let cap = Some(50.0 / 60.0);
    let run = play(Case { length: 20e3, low_latency: true, cap, work: 18.5, ..FIXED });
    assert!(run.fps(8e3, 12.0) > 49.5, "{} FPS", run.fps(8e3, 12.0));
}

#[test]
fn work_that_fills_most_of_a_frame_reaches_a_cap_of_120_on_165_hz_with_exact_motion() {
    let case = Case { length: 13e3, hz: [165.0; 2], cap: Some(120.0 / 165.0), work: 5.6, ..FIXED };
    let [fps, wrong, ..] = pace_at_the_end(&[case]);
    assert!((fps - 120.0).abs() < 0.5 && wrong < 0.02, "{fps}, {wrong}");
}

#[test]
fn a_game_at_half_the_screens_rate_gains_no_time_and_keeps_its_speed_when_low_latency_ends() {
    let slow = Case { length: 10e3, hz: [144.0; 2], cap: Some(1.0), work: 13.0, ..FIXED };
    let run = play_in_turn(&[Case { low_latency: true, ..slow }, slow]);
    let [planned, steady] = run.judders(2e3..20e3);
    assert!(planned < steady + 1e-3 && run.drift < 25.0, "{planned}, {steady}, {}", run.drift);
    let around_the_switch = run.shown.iter().filter(|it| (9e3..11e3).contains(&it.started));
    for frame in around_the_switch {
        assert!((ms(frame.plan.step()) - 13.2).abs() < 0.5, "{:?}", frame.plan);
    }
}

#[test]
fn a_light_game_has_exact_steps_between_its_hitches() {
    let disturbance = Disturbance::Hitches(25.0);
    let case = Case { length: 40e3, cap: Some(50.0 / 60.0), work: 5.0, disturbance, ..FIXED };
    let run = play(case);
    let wrong_share = run.wrong_frames(case, 1.0) as f64 / run.pairs(case).count() as f64;
    assert!(wrong_share < 0.2, "{wrong_share}");
}

prop_compose! {
    /// Settings and a load, in refreshes of work, for a display that is chosen later.
    fn any_load()(
        vsync in prop::bool::weighted(0.25), low_latency: bool,
        cap in prop::sample::select(vec![Some(1.0), Some(0.5), Some(0.81), None]),
        work in 0.1..3.2, work_noise in prop::sample::select(vec![0.05, 0.4, 2.0]),
    ) -> Case {
        Case { length: 10e3, vsync, low_latency, cap, work, work_noise, ..FIXED }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn at_any_load_and_across_any_switch_plans_are_as_even_as_steady_and_keep_real_time(
        loads in [any_load(), any_load()],
        seed: u64, variable in prop::bool::weighted(0.15), claims in prop::bool::weighted(0.8),
        hz in prop::sample::select(vec![60.0, 120.0, 144.0, 240.0]),
        latch in 0.5..6.0, latch_noise in 0.0..0.4,
    ) {
        let (refresh, claim) = (1e3 / hz, (claims && !variable).then_some(1.0));
        let display = Case { seed, variable, claim, hz: [hz; 2], latch: [latch; 2], latch_noise, ..FIXED };
        let cases = loads.map(|Case { length, vsync, low_latency, cap, work, work_noise, .. }| {
            Case { length, vsync, low_latency, cap, work: work * refresh, work_noise, ..display }
        });
        let run = play_in_turn(&cases);
        prop_assert!(run.drift <= 100.0, "{} ms of drift", run.drift);
        for (case, span) in cases.into_iter().zip([2e3..10e3, 10e3..20e3]) {
            // The odd missed refresh costs a plan one wrong step more than it costs `Steady`.
            let [planned, steady] = run.judders(span.clone());
            prop_assert!(planned < steady + 0.1 * refresh, "{} against {}", planned, steady);
            if case.work > refresh / case.cap.unwrap_or(1.0) {
                let [planned, steady] = run.judders(span.start + 1e3..span.end);
                prop_assert!(planned < steady + 1e-3, "{} against {}", planned, steady);
            }
        }
    }
}

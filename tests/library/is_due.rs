//! `GameClock::is_due`, in a loop that is called at each refresh. Times are in milliseconds.

use judder::GameClock;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
struct Case {
    hz: f64,
    cap: f64,
    /// The clock reads only multiples of this.
    tick: f64,
    /// The clock's reading at the first refresh.
    phase: f64,
    /// A call comes up to this long after its refresh.
    jitter: f64,
    /// How many calls each frame's work swallows.
    missed_calls: u32,
    /// Whether each frame swallows any number up to that.
    work_varies: bool,
}

const EXACT: Case = Case {
    hz: 60.0,
    cap: 60.0,
    tick: 1e-6,
    phase: 0.7,
    jitter: 0.0,
    missed_calls: 0,
    work_varies: false,
};
/// Windows' default timer.
const COARSE: f64 = 15.625;

/// The refreshes from each frame to the next, for a minute after the first five seconds.
fn gaps(case: Case) -> Vec<u32> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(case.phase.to_bits());
    let mut clock = GameClock::new();
    clock.set_cap(Some(case.cap));
    let (mut frames, mut refresh) = (Vec::new(), 0);
    while f64::from(refresh) < 65.0 * case.hz {
        let late_by = case.jitter * random.random::<f64>();
        let exact = case.phase + 1e3 * f64::from(refresh) / case.hz + late_by;
        let now = Duration::from_secs_f64((exact / case.tick).floor() * case.tick / 1e3);
        if clock.is_due(now) {
            clock.tick(now);
            frames.push(refresh);
            let fewest = if case.work_varies { 0 } else { case.missed_calls };
            refresh += random.random_range(fewest..=case.missed_calls);
        }
        refresh += 1;
    }
    frames.retain(|&refresh| f64::from(refresh) > 5.0 * case.hz);
    frames.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn uneven_gaps(case: Case) -> usize {
    let usual = (case.hz / case.cap).round() as u32;
    gaps(case).into_iter().filter(|&gap| gap != usual).count()
}

#[test]
fn everyday_screens_and_clocks_get_even_gaps() {
    for case in [
        Case { hz: 119.88, tick: 1.0, ..EXACT },
        Case { hz: 59.94, cap: 30.0, tick: 1.0, ..EXACT },
        Case { hz: 143.9, cap: 72.0, tick: 1.0, ..EXACT },
        Case { hz: 120.0, cap: 40.0, missed_calls: 1, ..EXACT },
        Case { hz: 59.94, tick: COARSE, ..EXACT },
    ] {
        assert_eq!(uneven_gaps(case), 0, "{case:?}");
    }
}

#[test]
fn no_short_gap_follows_a_hitch() {
    let mut clock = GameClock::new();
    clock.set_cap(Some(40.0));
    let mut frames = Vec::new();
    for refresh in (0..121).chain(126..140) {
        let now = Duration::from_secs(refresh) / 120;
        if clock.is_due(now) {
            clock.tick(now);
            frames.push(refresh);
        }
    }
    assert_eq!(frames[39..], [117, 120, 126, 129, 132, 135, 138]);
}

#[test]
fn a_hitch_between_frames_brings_no_second_freeze() {
    for (hz, cap) in [(144, 60.0), (60, 45.0), (144, 141.0), (60, 59.0)] {
        for hitch_at in 5 * hz..5 * hz + 4 {
            let mut clock = GameClock::new();
            clock.set_cap(Some(cap));
            let mut frames = Vec::new();
            for refresh in (0..hitch_at).chain(hitch_at + hz / 5..30 * hz) {
                let now = Duration::from_secs(refresh.into()) / hz;
                if clock.is_due(now) {
                    clock.tick(now);
                    frames.push(refresh);
                }
            }
            let longest_needed = (f64::from(hz) / cap).ceil() as u32;
            let too_long = frames.windows(2).filter(|pair| pair[1] - pair[0] > longest_needed);
            assert_eq!(too_long.count(), 1, "{cap} on {hz}, with a hitch at {hitch_at}");
        }
    }
}

prop_compose! {
    fn any_loop()(
        hz in prop::sample::select(vec![50.0, 59.94, 60.0, 75.0, 119.88, 120.0, 143.9, 165.0, 240.0, 360.0]),
        tick in prop::sample::select(vec![1e-6, 0.1, 1.0, 2.0, COARSE]),
        phase in 0.0..1e4,
        jitter in prop_oneof![Just(0.0), 0.0..0.5],
    ) -> Case {
        Case { hz, tick, phase, jitter, ..EXACT }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_cap_that_nearly_divides_the_rate_gets_even_gaps_with_coarse_clocks_and_long_frames(
        case in any_loop(),
        refreshes in 1..6_u32,
        off_by in -0.008..0.008,
        work in 0.0..1.0,
        work_varies: bool,
    ) {
        let cap = case.hz / f64::from(refreshes) * (1.0 + off_by);
        let missed_calls = (work * f64::from(refreshes)) as u32;
        // A clock that cannot tell one refresh from the next cannot tell how many a frame swallowed.
        let work_varies = work_varies && 2.0 * (case.tick + case.jitter) < 500.0 / case.hz;
        // A known limit: 15 of these refreshes are just 16 ticks, so the clock can pass for a fine one.
        prop_assume!(refreshes < 3 || (case.hz, case.tick) != (60.0, COARSE));
        let case = Case { cap, missed_calls, work_varies, ..case };
        prop_assert_eq!(uneven_gaps(case), 0, "{:?}", case);
    }

    #[test]
    fn frames_that_are_slower_than_the_cap_never_wait(case in any_loop(), share in 0.2..1.0, extra in 0..3_u32) {
        let missed_calls = (1.0_f64 / share) as u32 + extra;
        let case = Case { cap: share * case.hz, missed_calls, ..case };
        prop_assert!(gaps(case).iter().all(|&gap| gap == missed_calls + 1), "{:?}", case);
    }

    #[test]
    fn any_other_cap_is_kept_on_average(case in any_loop(), share in 0.1..1.5) {
        let case = Case { cap: share * case.hz, ..case };
        let ratio = gaps(case).len() as f64 / 60.0 / case.cap.min(case.hz);
        prop_assert!((ratio - 1.0).abs() < 0.02, "{} of the cap: {:?}", ratio, case);
    }
}

use judder::{GameClock, MAX_STEP, ScreenPacer, Sleeper};
use proptest::prelude::*;
use std::time::{Duration, Instant};

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// Ticks at each deadline, and returns the fixed steps that came due.
fn play(clock: &mut GameClock, frames: u32) -> u32 {
    let frame = |_| {
        clock.tick(clock.deadline());
        clock.fixed_steps()
    };
    (0..frames).map(frame).sum()
}

fn capped_at_40() -> GameClock {
    let mut clock = GameClock::new();
    clock.set_cap(Some(40.0));
    clock.set_fixed_step(ms(10));
    clock.tick(ms(7000));
    clock
}

#[test]
fn a_capped_fixed_step_loop_gives_every_figure() {
    let mut clock = capped_at_40();
    assert_eq!((clock.step(), clock.fixed_steps(), clock.fps()), (ms(0), 0, None));
    assert_eq!(play(&mut clock, 41), 102);
    assert_eq!((clock.step(), clock.step_secs(), clock.elapsed()), (ms(25), 0.025, ms(1025)));
    assert_eq!((clock.blend(), clock.fps(), clock.deadline()), (0.5, Some(40.0), ms(8050)));
}

#[test]
fn pause_and_scale_change_game_time_and_not_the_frame_rate() {
    let mut clock = capped_at_40();
    clock.set_paused(true);
    assert_eq!((play(&mut clock, 40), clock.elapsed(), clock.fps()), (0, ms(0), Some(40.0)));
    clock.set_paused(false);
    clock.set_scale(0.5);
    assert_eq!((play(&mut clock, 40), clock.elapsed(), clock.fps()), (50, ms(500), Some(40.0)));
}

#[test]
fn a_new_cap_counts_from_the_last_frame_and_the_same_settings_change_nothing() {
    let mut clock = capped_at_40();
    clock.tick(ms(7027));
    clock.set_cap(Some(40.0));
    clock.set_fixed_step(ms(10));
    assert_eq!((clock.deadline(), clock.fixed_steps(), clock.blend()), (ms(7050), 2, 0.7));
    clock.set_cap(Some(100.0));
    assert_eq!(clock.deadline(), ms(7037));
    clock.set_cap(None);
    assert_eq!(clock.deadline(), ms(0));
}

#[test]
fn senseless_settings_do_no_harm() {
    for number in [f64::NAN, f64::INFINITY, -1.0, 0.0, f64::MAX] {
        for length in [Duration::ZERO, Duration::from_nanos(1), Duration::MAX] {
            let mut clock = GameClock::new();
            clock.set_cap(Some(number));
            clock.set_scale(number);
            clock.set_fixed_step(length);
            [ms(0), ms(16), Duration::MAX, ms(0)].into_iter().for_each(|now| clock.tick(now));
            assert!(clock.step_secs().is_finite() && (0.0..=1.0).contains(&clock.blend()));
        }
    }
}

#[test]
fn the_sleeper_never_returns_early() {
    let (mut sleeper, start) = (Sleeper::new(), Instant::now());
    for deadline in [0, 1, 1, 8].map(ms) {
        assert!(sleeper.wait_until(deadline, || start.elapsed()) >= deadline);
    }
}

#[test]
fn at_ten_times_the_speed_no_fixed_step_is_lost() {
    let mut clock = capped_at_40();
    clock.set_cap(Some(25.0));
    clock.set_scale(10.0);
    assert_eq!(
        (play(&mut clock, 250), clock.elapsed(), clock.dropped()),
        (10_000, ms(100_000), ms(0))
    );
}

#[test]
fn easing_the_steps_length_keeps_the_remainder() {
    let mut clock = capped_at_40();
    clock.set_cap(Some(200.0));
    let mut stepped = Duration::ZERO;
    for frame in 0..200 {
        clock.set_fixed_step(ms(20) - ms(10) * frame / 200);
        stepped += clock.fixed_step() * play(&mut clock, 1);
    }
    assert_eq!((stepped + clock.remainder(), clock.dropped()), (ms(1000), ms(0)));
    assert!(clock.remainder() < ms(11));
}

#[test]
fn real_time_goes_on_in_a_pause_and_a_skipped_gap_counts_nowhere() {
    let mut clock = capped_at_40();
    clock.set_paused(true);
    play(&mut clock, 4);
    assert_eq!((clock.step(), clock.real_step(), clock.real_elapsed()), (ms(0), ms(25), ms(100)));
    clock.set_paused(false);
    play(&mut clock, 2);
    clock.skip();
    clock.tick(ms(60_000));
    assert_eq!((clock.step(), clock.real_step(), clock.fixed_steps()), (ms(0), ms(0), 0));
    play(&mut clock, 1);
    assert_eq!((clock.elapsed(), clock.real_elapsed(), clock.fps()), (ms(75), ms(175), Some(40.0)));
}

#[test]
fn the_longest_step_and_smoothing_can_be_set_and_read_back() {
    let mut clock = GameClock::new();
    assert_eq!((clock.max_step(), clock.is_smoothing(), clock.cap()), (MAX_STEP, true, None));
    clock.set_smoothing(false);
    let mut step_at = |now, max_step| {
        clock.set_max_step(ms(max_step));
        clock.tick(ms(now));
        clock.step().as_millis()
    };
    let steps =
        [(0, 50), (16, 50), (33, 50), (133, 50), (933, 1000)].map(|(now, max)| step_at(now, max));
    assert_eq!(steps, [0, 16, 17, 50, 800]);
}

#[test]
fn a_pacers_plans_are_paused_scaled_and_cut_into_fixed_steps() {
    let (mut pacer, mut clock) = (ScreenPacer::new(), GameClock::new());
    pacer.set_cap(Some(50.0));
    clock.set_fixed_step(ms(10));
    let mut frame = |clock: &mut GameClock| {
        // Waking late changes the measured time, but not the planned step.
        let plan = pacer.plan(pacer.deadline() + ms(clock.elapsed().as_millis() as u64 % 3));
        clock.tick_with_plan(&plan);
        (clock.step(), clock.fixed_steps())
    };
    (0..5).for_each(|_| _ = frame(&mut clock));
    clock.set_scale(2.0);
    assert_eq!(frame(&mut clock), (ms(40), 4));
    clock.set_paused(true);
    assert_eq!(frame(&mut clock), (ms(0), 0));
}

#[test]
fn a_tick_allocates_nothing() {
    let (mut clock, mut pacer) = (capped_at_40(), ScreenPacer::new());
    let counted = allocation_counter::measure(|| {
        play(&mut clock, 100);
        (1..100).for_each(|frame| clock.tick_with_plan(&pacer.plan(ms(10_000 + 16 * frame))));
    });
    assert_eq!(counted.count_total, 0);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn fixed_steps_plus_the_remainder_plus_what_was_dropped_equal_game_time(
        actions in prop::collection::vec((0..12, 0.0..1.0f64), 1..300),
    ) {
        let (mut clock, mut now, mut stepped) = (GameClock::new(), Duration::ZERO, Duration::ZERO);
        for (action, amount) in actions {
            // From a microsecond to ten seconds.
            let time = Duration::from_secs_f64(10f64.powf(7.0 * amount - 6.0));
            match action {
                0 => clock.set_paused(amount < 0.3),
                1 => clock.set_scale(20.0 * amount * amount),
                2 => clock.skip(),
                3 => clock.set_fixed_step(if amount < 0.1 { Duration::ZERO } else { time }),
                4 => clock.set_max_step(time),
                5 => clock.set_smoothing(amount < 0.5),
                _ => {
                    now += time;
                    clock.tick(now);
                    stepped += clock.fixed_step() * clock.fixed_steps();
                }
            }
            prop_assert_eq!(stepped + clock.remainder() + clock.dropped(), clock.elapsed());
            prop_assert!((0.0..=1.0).contains(&clock.blend()));
        }
    }
}

#[test]
fn a_new_step_length_leaves_the_present_frame_as_it_was() {
    let mut clock = GameClock::new();
    clock.set_fixed_step(ms(10));
    clock.tick(ms(0));
    clock.tick(ms(25));
    clock.set_fixed_step(ms(100));
    assert_eq!((clock.fixed_steps(), clock.blend()), (2, 0.5));
}

#[test]
fn the_longest_frame_loses_no_fixed_step_even_with_a_remainder_waiting() {
    let (mut clock, ms) = (GameClock::new(), Duration::from_millis);
    clock.set_smoothing(false);
    clock.set_fixed_step(ms(40));
    [0, 39, 1000].into_iter().for_each(|now| clock.tick(ms(now)));
    assert_eq!((clock.fixed_steps(), clock.dropped()), (7, Duration::ZERO));
}

#[test]
fn the_scale_can_be_read_back() {
    let mut clock = GameClock::new();
    clock.set_scale(0.5);
    assert_eq!(clock.scale(), 0.5);
}

#[test]
fn an_empty_plan_changes_nothing() {
    let (mut clock, ms) = (GameClock::new(), Duration::from_millis);
    [5000, 5020].into_iter().for_each(|now| clock.tick(ms(now)));
    clock.tick_with_plan(&judder::FramePlan::default());
    assert_eq!((clock.step(), clock.elapsed()), (ms(0), ms(20)));
    clock.tick(ms(5040));
    assert_eq!((clock.step(), clock.real_step(), clock.real_elapsed()), (ms(20), ms(20), ms(40)));
}

#[test]
fn step_once_after_a_wait_with_no_ticks_is_one_usual_frame() {
    let (mut clock, ms) = (GameClock::new(), Duration::from_millis);
    [0, 7, 14].into_iter().for_each(|now| clock.tick(ms(now)));
    clock.set_paused(true);
    for now in [3000, 3100] {
        clock.step_once();
        clock.tick(ms(now));
        assert_eq!(clock.step(), ms(7));
    }
}

#[test]
fn step_once_just_after_a_hitch_is_about_one_usual_frame() {
    let (mut clock, ms) = (GameClock::new(), Duration::from_millis);
    [0, 16, 32, 232].into_iter().for_each(|now| clock.tick(ms(now)));
    clock.set_paused(true);
    clock.step_once();
    clock.tick(ms(5000));
    assert_eq!(clock.step(), ms(18));
}

#[test]
fn step_once_runs_one_fixed_step_or_one_frame_and_only_while_paused() {
    let millis = Duration::from_millis;
    for (fixed_ms, step_ms, fixed_steps) in [(7, 7, 1), (0, 20, 0)] {
        let mut clock = GameClock::new();
        clock.set_fixed_step(millis(fixed_ms));
        clock.step_once();
        clock.tick(millis(0));
        clock.tick(millis(20));
        clock.set_paused(true);
        clock.tick(millis(40));
        assert_eq!(clock.elapsed(), millis(20));
        let blend = clock.blend();
        clock.step_once();
        clock.tick(millis(60));
        assert_eq!(
            (clock.step(), clock.fixed_steps(), clock.blend()),
            (millis(step_ms), fixed_steps, blend)
        );
        clock.tick(millis(80));
        assert_eq!((clock.elapsed(), clock.fixed_steps()), (millis(20 + step_ms), 0));
    }
}

#[test]
fn plans_that_are_passed_over_lose_no_time_and_one_that_comes_twice_moves_once() {
    let (mut pacer, mut clock) = (ScreenPacer::new(), GameClock::new());
    for frame in 0..=100 {
        let plan = pacer.plan(Duration::from_millis(10 * frame));
        for _ in 0..[2, 0, 1, 0][frame as usize % 4] {
            clock.tick_with_plan(&plan);
        }
    }
    assert_eq!((clock.elapsed().as_secs_f64() * 1e3).round(), 1000.0);
    assert_eq!(clock.fps().map(f64::round), Some(50.0));
}

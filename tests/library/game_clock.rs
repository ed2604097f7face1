use judder::{GameClock, Sleeper};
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

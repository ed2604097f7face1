use judder::*;
use proptest::collection::vec;
use proptest::prelude::*;
use std::num::NonZeroU64;
use std::time::Duration;

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn ticks_convert_exactly(ticks: u64, frequency in 1..=u64::MAX, shift in 0..64) {
        let frequency = u64::max(frequency >> shift, 1);
        let time = ticks_to_duration(ticks, NonZeroU64::new(frequency).unwrap());
        prop_assert_eq!(time.as_nanos(), u128::from(ticks) * 1_000_000_000 / u128::from(frequency));
    }

    #[test]
    fn time_in_is_steps_plus_remainder_plus_dropped(
        step in 1..50_000_000u64, bound in 1..20u32, frames in vec(0..2_000_000_000u64, 0..100),
    ) {
        let step = Duration::from_nanos(step);
        let mut fixed = FixedStep::new(step, bound).unwrap();
        let (mut given, mut stepped) = (Duration::ZERO, Duration::ZERO);
        for frame in frames.into_iter().map(Duration::from_nanos) {
            let steps = fixed.advance(frame);
            given += frame;
            stepped += step * steps;
            prop_assert!(steps <= bound && (0.0..1.0).contains(&fixed.blend()));
            prop_assert_eq!(given, stepped + fixed.remainder() + fixed.dropped());
        }
    }

    #[test]
    fn the_average_stays_between_its_clamped_inputs(frames in vec(1..400u64, 1..100)) {
        let clamped = || frames.iter().map(|&frame| ms(frame).min(MAX_STEP));
        let range = clamped().min().unwrap()..=clamped().max().unwrap();
        let mut average = MovingAverage::new();
        prop_assert!(frames.iter().all(|&frame| range.contains(&average.step(ms(frame)))));
    }

    #[test]
    fn late_wake_ups_do_not_change_the_limiters_rate(
        fps in prop_oneof![Just(30.0), Just(59.94), Just(144.0), Just(250.0)],
        delays in vec(0..3000u64, 1000),
    ) {
        let mut limiter = Limiter::new(fps).unwrap();
        limiter.start_frame(ms(7000));
        for delay in delays {
            limiter.start_frame(limiter.deadline() + Duration::from_micros(delay));
        }
        prop_assert!((limiter.deadline().as_secs_f64() - 7.0 - 1001.0 / fps).abs() < 1e-8);
    }

    #[test]
    fn no_time_is_too_long(seconds in vec(any::<u64>(), 1..8), fps: f64) {
        let (mut timer, mut counter) = (FrameTimer::new(), FpsCounter::new());
        let mut fixed = FixedStep::new(Duration::from_secs(seconds[0].max(1)), u32::MAX).unwrap();
        let mut limiter = Limiter::new(fps);
        for time in seconds.into_iter().map(Duration::from_secs) {
            prop_assert!(timer.tick(time) <= Some(time));
            counter.record(time);
            let _ = fixed.advance(time);
            limiter.iter_mut().for_each(|limiter| limiter.start_frame(time));
            prop_assert!(counter.over_run().is_none_or(f64::is_finite));
        }
    }
}

#[test]
fn a_counter_that_starts_at_30_days_gives_the_same_steps_as_from_zero() {
    for hertz in [10_000_000, 24_000_000, 1_000_000_000] {
        let steps = |start: u64| {
            let mut timer = FrameTimer::new();
            let at = |frame| start + frame * (hertz / 60 + 1);
            let tick = |frame| timer.tick(ticks_to_duration(at(frame), hertz.try_into().unwrap()));
            (0..100).filter_map(tick).collect::<Vec<_>>()
        };
        assert_eq!(steps(30 * 86_400 * hertz), steps(0));
        assert_eq!(steps(0)[0].as_micros(), 16_666);
    }
}

#[test]
fn a_clock_that_steps_back_gives_zero_and_carries_on() {
    let mut timer = FrameTimer::new();
    let steps = [5000, 1000, 1016].map(|now| timer.tick(ms(now)));
    assert_eq!(steps, [None, Some(ms(0)), Some(ms(16))]);

    let mut limiter = Limiter::new(50.0).unwrap();
    [5000, 1000].into_iter().for_each(|now| limiter.start_frame(ms(now)));
    assert_eq!(limiter.deadline(), ms(1020));
}

#[test]
fn the_average_clamps_first_and_starts_at_the_first_sample_above_zero() {
    let mut average = MovingAverage::new();
    assert_eq!([0, 900, 0].map(|frame| average.step(ms(frame))), [ms(0), ms(250), ms(230)]);
}

#[test]
fn the_four_rates_cover_their_own_frames() {
    let mut fps = FpsCounter::new();
    assert_eq!([fps.instant(), fps.over_frames(), fps.over_interval(), fps.over_run()], [None; 4]);
    let frames = [10; 50].into_iter().chain([20; 25]).chain([45; 9]).chain([0]);
    frames.for_each(|frame| fps.record(ms(frame)));
    assert_eq!(fps.instant(), None);
    assert_eq!(fps.over_frames(), Some(10.0 / 0.405));
    assert_eq!(fps.over_interval(), Some(50.0));
    assert_eq!(fps.over_run(), Some(85.0 / 1.405));
}

#[test]
fn impossible_rates_are_refused() {
    assert!([0.0, -1.0, f64::NAN, f64::INFINITY].iter().all(|&fps| Limiter::new(fps).is_none()));
    assert!(FixedStep::new(ms(0), 1).is_none() && FixedStep::new(ms(1), 0).is_none());
}

#[test]
fn the_windows_of_the_rates_can_be_chosen() {
    for (frames, rate) in [(0, 25.0), (2, 40.0)] {
        let mut fps = FpsCounter::with_windows(frames, ms(20));
        [10, 10, 40].into_iter().for_each(|frame| fps.record(ms(frame)));
        assert_eq!((fps.over_frames(), fps.over_interval()), (Some(rate), Some(25.0)));
    }
}

#[test]
fn an_average_takes_any_weight_above_0_up_to_1() {
    assert!([0.0, -0.1, 1.01, f64::NAN].map(MovingAverage::with_alpha).iter().all(Option::is_none));
    let (mut latest, ms) = (MovingAverage::with_alpha(1.0).unwrap(), Duration::from_millis);
    assert_eq!([10, 20].map(|it| latest.step(ms(it))), [ms(10), ms(20)]);
}

#[test]
fn a_fixed_step_tells_its_length_and_blend() {
    let length = Duration::from_millis(7);
    let mut fixed = FixedStep::new(length, 3).unwrap();
    assert_eq!(
        (fixed.advance(length * 5 / 4), fixed.step_length(), fixed.blend()),
        (1, length, 0.25)
    );
}

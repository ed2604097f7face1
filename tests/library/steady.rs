use judder::{MAX_STEP, Steady};
use proptest::collection::vec;
use proptest::prelude::*;
use std::time::Duration;

/// Stretches of frames about one length, from nothing at all to centuries.
fn frames() -> impl Strategy<Value = Vec<Duration>> {
    let usual =
        prop_oneof![0..3u64, 0..2_000_000u64, 0..40_000_000u64, 0..300_000_000u64, any::<u64>()];
    let stretch =
        (usual, 0..4u32, vec(0.0..1.0f64, 1..150)).prop_map(|(usual, noisiness, luck)| {
            let spread = [0.0, 0.01, 0.5, 10.0][noisiness as usize];
            luck.iter()
                .map(|luck| Duration::from_nanos(usual).mul_f64(1.0 + spread * luck.powi(4)))
                .collect()
        });
    vec(stretch, 1..20).prop_map(|stretches: Vec<Vec<_>>| stretches.concat())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn on_any_input_steps_are_bounded_and_drift_is_within_25_ms(frames in frames()) {
        let (mut steady, mut stepped, mut clamped) = (Steady::new(), Duration::ZERO, Duration::ZERO);
        for frame in frames.into_iter().chain([Duration::MAX, Duration::ZERO]) {
            let step = steady.step(frame);
            stepped += step;
            clamped += frame.min(MAX_STEP);
            prop_assert!(step <= MAX_STEP);
            prop_assert!(stepped.abs_diff(clamped) <= Duration::from_millis(25));
        }
    }

    #[test]
    fn whatever_came_before_it_settles_on_a_constant_rate(frames in frames()) {
        let mut steady = Steady::new();
        frames.into_iter().for_each(|frame| _ = steady.step(frame));
        let period = Duration::from_nanos(16_666_667);
        let last = (0..600).map(|_| steady.step(period)).last().unwrap();
        prop_assert!(last.abs_diff(period) < Duration::from_micros(1), "{last:?}");
    }
}

#[test]
fn a_step_allocates_nothing() {
    let counted = allocation_counter::measure(|| {
        let mut steady = Steady::new();
        (0..10_000).for_each(|frame| _ = steady.step(Duration::from_millis(frame * frame % 270)));
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_short_frame_after_a_run_of_hitches_is_followed_at_once() {
    let mut steady = Steady::new();
    for ms in [12; 100].into_iter().chain([30, 86, 64, 76, 85, 50, 84, 49, 77, 52, 83, 76]) {
        steady.step(Duration::from_millis(ms));
    }
    assert!(
        steady.step(Duration::from_millis(12)).abs_diff(Duration::from_millis(12)).as_millis() < 2
    );
}

#[test]
fn a_clock_coarser_than_the_frames_is_smoothed_whatever_its_first_reading() {
    for (fps, phase_ms) in [(144, 0), (144, 9), (240, 0), (1000, 0), (1000, 9)] {
        let (mut steady, period) = (Steady::new(), Duration::from_secs(1) / fps);
        let reading = |frame: u32| ((period * frame).as_millis() as u64 + phase_ms) / 10 * 10;
        let measured = |frame| Duration::from_millis(reading(frame + 1) - reading(frame));
        let steps: Vec<_> = (0..3000).map(|frame| steady.step(measured(frame))).collect();
        let worst = steps[2000..].iter().map(|step| step.abs_diff(period)).max().unwrap();
        let mut average = judder::MovingAverage::new();
        let steps: Vec<_> = (0..3000).map(|frame| average.step(measured(frame))).collect();
        let averages_worst = steps[2000..].iter().map(|step| step.abs_diff(period)).max().unwrap();
        assert!(worst < averages_worst, "{fps} FPS, {phase_ms} ms: {worst:?}");
    }
}

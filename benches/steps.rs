//! What one step costs: `Steady` beside the moving average.

use divan::{Bencher, black_box};
use judder::{MovingAverage, Steady};
use rand::{RngExt, SeedableRng};
use std::time::Duration;

fn main() {
    divan::main();
}

/// On 60 Hz frames with noise and missed refreshes, too many for the processor to learn.
fn time_steps(bencher: Bencher, mut step: impl FnMut(Duration) -> Duration) {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut frame =
        |_| 16_667 * (1 + u64::from(random.random_bool(0.02))) + random.random_range(0..500);
    let frames: Vec<_> = (0..1 << 16).map(&mut frame).map(Duration::from_micros).collect();
    let mut frames = frames.into_iter().cycle();
    bencher.bench_local(|| frames.next().map(|frame| step(black_box(frame))));
}

#[divan::bench(sample_size = 10_000)]
fn steady(bencher: Bencher) {
    let mut steady = Steady::new();
    time_steps(bencher, |frame| steady.step(frame));
}

#[divan::bench(sample_size = 10_000)]
fn moving_average(bencher: Bencher) {
    let mut average = MovingAverage::new();
    time_steps(bencher, |frame| average.step(frame));
}

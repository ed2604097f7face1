//! The library through its public items, on injected time.

mod basics;
mod game_clock;
mod is_due;
mod screen_pacer;
mod steady;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

//! The clocks. The loop reads and passes time only through here, so unit tests can simulate it.

#[cfg(not(test))]
use super::system_clocks as source;
#[cfg(test)]
use crate::desk::machine as source;
use std::time::Duration;

pub use source::{cpu_time, now, sleep, work_for};

/// The clocks that can drive the motion.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Clock {
    #[default]
    Sdl,
    Wall,
    Cpu,
}

/// A clock and its resolution; zero is its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ChosenClock {
    pub clock: Clock,
    pub tick: Duration,
}

impl ChosenClock {
    /// `counter` is this frame's reading of SDL's counter, which is not read twice.
    pub fn read(self, counter: Duration) -> Duration {
        let reading = match self.clock {
            Clock::Sdl => counter,
            Clock::Wall => source::wall_time(),
            Clock::Cpu => cpu_time(),
        };
        let past_tick = reading.as_nanos().checked_rem(self.tick.as_nanos()).unwrap_or(0);
        reading - Duration::from_nanos(past_tick as u64)
    }
}

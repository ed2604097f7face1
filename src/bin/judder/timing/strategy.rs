//! The ways of turning a measured time into a step.

use judder::{FixedStep, MAX_STEP, MovingAverage, Steady};
use serde::{Serialize, Serializer};
use std::time::Duration;

/// A sixtieth of a second.
pub const TICK: Duration = Duration::from_nanos(16_666_667);
/// 60 Hz steps. They cost next to nothing here, so the bound allows a whole clamped frame of them.
pub const SIXTY_HERTZ: FixedStep = FixedStep::new(TICK, 15).unwrap();

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Strategy {
    PerFrame,
    Raw,
    Clamped,
    Ema,
    Fixed,
    FixedLerp,
    #[default]
    Steady,
    Locked,
}

impl Strategy {
    /// Those that need only the measured time, and so can be scored on any frames. `locked` holds
    /// the swap, so it can be scored only on frames that it made.
    pub const FILTERS: [Self; 7] = [
        Self::PerFrame,
        Self::Raw,
        Self::Clamped,
        Self::Ema,
        Self::Fixed,
        Self::FixedLerp,
        Self::Steady,
    ];

    pub const ALL: [Self; 8] = {
        let [a, b, c, d, e, f, g] = Self::FILTERS;
        [a, b, c, d, e, f, g, Self::Locked]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::PerFrame => "per-frame",
            Self::Raw => "raw",
            Self::Clamped => "clamped",
            Self::Ema => "ema",
            Self::Fixed => "fixed",
            Self::FixedLerp => "fixed-lerp",
            Self::Steady => "steady",
            Self::Locked => "locked",
        }
    }

    pub fn next(self) -> Self {
        match self {
            Self::FixedLerp => Self::Locked,
            Self::Locked => Self::Steady,
            Self::Steady => Self::PerFrame,
            _ => Self::ALL[self as usize + 1],
        }
    }
}

impl Serialize for Strategy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One of something for each strategy, in the order of `Strategy::ALL`.
pub type PerStrategy<T> = [T; Strategy::ALL.len()];

/// Makes one strategy's steps.
pub struct Stepper {
    strategy: Strategy,
    average: MovingAverage,
    fixed: FixedStep,
    /// How far behind the fixed steps' time the interpolated picture is drawn.
    drawn_behind: Duration,
    steady: Steady,
}

impl Stepper {
    pub fn new(strategy: Strategy) -> Self {
        let (average, steady) = (MovingAverage::new(), Steady::new());
        Self { strategy, average, fixed: SIXTY_HERTZ, drawn_behind: Duration::ZERO, steady }
    }

    /// Takes over in the middle of a run, with no jump.
    pub fn switch_to(&mut self, strategy: Strategy) {
        if strategy != self.strategy {
            *self = Self { drawn_behind: TICK, ..Self::new(strategy) };
        }
    }

    /// `planned` is the time between the last frame's planned showing and this one's.
    pub fn step(&mut self, measured: Duration, planned: Duration) -> Duration {
        let clamped = measured.min(MAX_STEP);
        match self.strategy {
            Strategy::PerFrame => TICK,
            Strategy::Raw => measured,
            Strategy::Clamped => clamped,
            Strategy::Ema => self.average.step(measured),
            Strategy::Fixed => TICK * self.fixed.advance(clamped),
            Strategy::FixedLerp => self.interpolated(clamped),
            Strategy::Steady => self.steady.step(measured),
            Strategy::Locked => planned,
        }
    }

    fn interpolated(&mut self, clamped: Duration) -> Duration {
        let whole_steps = TICK * self.fixed.advance(clamped);
        let was_behind = self.drawn_behind;
        // Before the first step there is only one state, so there is nothing to draw between.
        if whole_steps.is_zero() && was_behind.is_zero() {
            return Duration::ZERO;
        }
        self.drawn_behind = TICK - self.fixed.remainder();
        whole_steps + was_behind - self.drawn_behind
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(strategy: Strategy, frames: impl IntoIterator<Item = Duration>) -> Vec<Duration> {
        let mut stepper = Stepper::new(strategy);
        frames.into_iter().map(|frame| stepper.step(frame, frame)).collect()
    }

    #[test]
    fn each_strategy_gives_its_own_step() {
        let frames = [10, 20, 1000].map(Duration::from_millis);
        let micros = Strategy::ALL
            .map(|it| steps(it, frames).iter().map(Duration::as_micros).collect::<Vec<_>>());
        assert_eq!(
            micros[..6],
            [
                [16_666, 16_666, 16_666],
                [10_000, 20_000, 1_000_000],
                [10_000, 20_000, 250_000],
                [10_000, 10_800, 29_936],
                [0, 16_666, 250_000],
                [0, 13_333, 250_000],
            ]
        );
    }

    #[test]
    fn interpolation_stays_smooth_through_frames_of_no_step_or_two() {
        for (hertz, odd_count) in [(59.94, 2), (60.06, 0)] {
            let frames = [Duration::from_secs_f64(1.0 / hertz); 3000];
            assert!(steps(Strategy::Fixed, frames)[2..].contains(&(TICK * odd_count)));
            assert_eq!(steps(Strategy::FixedLerp, frames)[2..], frames[2..]);
        }
    }
}

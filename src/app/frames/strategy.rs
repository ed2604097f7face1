//! The ways of turning a measured time into a step.

use judder::{FixedStep, MAX_STEP, MovingAverage, Steady};
use std::time::Duration;

/// A sixtieth of a second.
pub const TICK: Duration = Duration::from_nanos(16_666_667);
/// Steps of `TICK`. Fifteen of them cover the longest clamped frame, so no time is dropped.
pub const SIXTY_HERTZ: FixedStep = FixedStep::new(TICK, 15).unwrap();

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// No delta time: every frame counts as 1/60 s, so speed follows the frame rate
    PerFrame,
    /// The last frame's time, as measured
    Raw,
    /// The same, but at most 250 ms
    Clamped,
    /// An exponential moving average of the frame times
    Ema,
    /// Whole steps of 1/60 s, as many as fit
    Fixed,
    /// The same, drawn between the last two steps
    FixedLerp,
    /// Smoothed, but never far from real time
    #[default]
    Steady,
    /// Timed to the moment at which each frame will be shown
    Locked,
}

impl Strategy {
    pub const ALL: [Self; 8] = {
        use Strategy::*;
        [PerFrame, Raw, Clamped, Ema, Fixed, FixedLerp, Steady, Locked]
    };
    /// All but `locked`. These need only the measured time, so they can be scored on any frames.
    pub const FILTERS: [Self; 7] = *Self::ALL.first_chunk().unwrap();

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

    /// Short enough to stand under its name in a lane.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::PerFrame => "ignores delta time",
            Self::Raw => "dt as measured",
            Self::Clamped => "dt at most 250 ms",
            Self::Ema => "average of recent dt",
            Self::Fixed => "whole steps of 1/60 s",
            Self::FixedLerp => "blends fixed steps",
            Self::Steady => "smooth, without drift",
            Self::Locked => "timed to the screen",
        }
    }
}

/// One of something for each strategy, in the order of `Strategy::ALL`.
pub type PerStrategy<T> = [T; Strategy::ALL.len()];

/// Every strategy, stepped once a frame. They all run, so that any can be shown, scored or
/// switched to.
pub struct Strategies {
    average: MovingAverage,
    fixed: FixedStep,
    /// How far behind the last fixed step `fixed-lerp` draws.
    drawn_behind: Duration,
    steady: Steady,
}

impl Strategies {
    pub fn new() -> Self {
        Self::with_average(MovingAverage::new())
    }

    pub fn with_average(average: MovingAverage) -> Self {
        Self { average, fixed: SIXTY_HERTZ, drawn_behind: Duration::ZERO, steady: Steady::new() }
    }

    /// `planned` is the time from the last frame's planned showing to this one's.
    pub fn step(&mut self, measured: Duration, planned: Duration) -> PerStrategy<Duration> {
        let clamped = measured.min(MAX_STEP);
        let fixed = TICK * self.fixed.advance(clamped);
        let interpolated = self.interpolate(fixed);
        let average = self.average.step(measured);
        let steady = self.steady.step(measured);
        Strategy::ALL.map(|strategy| match strategy {
            Strategy::PerFrame => TICK,
            Strategy::Raw => measured,
            Strategy::Clamped => clamped,
            Strategy::Ema => average,
            Strategy::Fixed => fixed,
            Strategy::FixedLerp => interpolated,
            Strategy::Steady => steady,
            Strategy::Locked => planned,
        })
    }

    fn interpolate(&mut self, whole_steps: Duration) -> Duration {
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
        let mut stepper = Strategies::new();
        frames.into_iter().map(|frame| stepper.step(frame, frame)[strategy as usize]).collect()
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

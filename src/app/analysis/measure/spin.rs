//! Whether the spin held its speed, and if it did not, why.
//!
//! Real time becomes the model's turn in three steps: a clock measures it, the clamp cuts long
//! frames, and a strategy makes a step of what is left. The first of these that loses or gains time
//! is the cause. Each strategy is judged in each mode on its own, since a fast spell can make up for
//! a slow one.

use super::figures::TRIED_SECONDS;
use crate::frames::{FrameRecord, Pacing, Strategy};
use judder::MAX_STEP;
use std::time::Duration;

/// Game time may be this share off real time.
const TOLERANCE: f64 = 0.01;
/// It may be this much further off, since `steady` may lead or lag by 25 ms at each end.
const LEEWAY_SECONDS: f64 = 0.05;
/// In a very short run that would excuse anything, so it is this share of the time at most.
const MOST_LEEWAY: f64 = 0.1;
/// A speed that is further from 100% than this is never said to have held, even within the leeway.
const NEAR_PERCENT: f64 = 2.0;

/// The game time and the real time of some frames, in seconds.
#[derive(Clone, Copy, Default)]
pub struct SpinTimes {
    pub game: f64,
    pub real: f64,
}

impl SpinTimes {
    /// The spin's speed, as a percentage of the speed asked for.
    pub fn percent(self) -> Option<f64> {
        (self.real > 0.0).then(|| 100.0 * self.game / self.real)
    }

    pub fn is_off(self) -> bool {
        let leeway = LEEWAY_SECONDS.min(MOST_LEEWAY * self.real);
        (self.game - self.real).abs() > TOLERANCE * self.real + leeway
    }

    /// A spin that is neither off nor held was too short to judge.
    pub fn held(self) -> bool {
        !self.is_off() && self.percent().is_some_and(|it| (it - 100.0).abs() <= NEAR_PERCENT)
    }
}

/// What made the spin miss its speed.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Clock,
    /// Its ticks are so far apart that the clamp cuts them, though no frame was that long.
    CoarseClock,
    Clamp,
    Strategy(Strategy),
}

/// How one strategy did in one mode.
#[derive(Clone, Copy)]
pub struct Trial {
    pub strategy: Strategy,
    pub pacing: Pacing,
    pub fps: f64,
    pub times: SpinTimes,
    /// `None` unless the spin was off its speed.
    pub cause: Option<Cause>,
}

#[derive(Default)]
pub struct SpinSummary {
    /// Empty if the model never spun in view.
    pub trials: Vec<Trial>,
    /// They are left out of the trials.
    pub freezes: u64,
    pub longest_freeze: Duration,
}

#[derive(Default)]
pub struct SpinMeter {
    groups: Vec<Group>,
    freezes: u64,
    longest_freeze: Duration,
}

/// All the frames with one strategy and one mode, in which the model did or did not spin in view.
struct Group {
    strategy: Strategy,
    pacing: Pacing,
    is_spinning: bool,
    sums: Sums,
}

/// The time of some frames after each of the three steps, in seconds.
#[derive(Clone, Copy, Default)]
struct Sums {
    frames: u64,
    real: f64,
    by_clock: f64,
    clamped: f64,
    /// What the clamp would have left of real time.
    real_clamped: f64,
    game: f64,
}

impl SpinMeter {
    pub fn add(&mut self, frame: &FrameRecord) {
        if frame.class.speaks_for_its_mode() {
            let group = self.group_of(frame);
            group.sums = group.sums.plus(Sums::of(frame));
        }
        if frame.measured_a_freeze() {
            self.freezes += 1;
            self.longest_freeze = self.longest_freeze.max(frame.time.raw);
        }
    }

    fn group_of(&mut self, frame: &FrameRecord) -> &mut Group {
        let FrameRecord { strategy, pacing, .. } = *frame;
        let is_spinning = frame.shows_spin && frame.speed_deg_s != 0.0;
        let is_its = |group: &Group| {
            group.strategy == strategy && group.pacing == pacing && group.is_spinning == is_spinning
        };
        let index = self.groups.iter().position(is_its).unwrap_or(self.groups.len());
        if index == self.groups.len() {
            self.groups.push(Group { strategy, pacing, is_spinning, sums: Sums::default() });
        }
        &mut self.groups[index]
    }

    pub fn summary(&self) -> SpinSummary {
        let spinning =
            self.groups.iter().filter(|group| group.is_spinning && group.sums.real > 0.0);
        let mut trials: Vec<_> = spinning.map(|group| group.sums.trial(group)).collect();
        // What was only passed through is not judged, unless the run has nothing else.
        let was_tried = |trial: &Trial| trial.times.real >= TRIED_SECONDS;
        if trials.iter().any(was_tried) {
            trials.retain(was_tried);
        }
        SpinSummary { trials, freezes: self.freezes, longest_freeze: self.longest_freeze }
    }
}

impl Sums {
    fn of(frame: &FrameRecord) -> Self {
        Self {
            frames: 1,
            real: frame.time.raw.as_secs_f64(),
            by_clock: frame.time.measured.as_secs_f64(),
            clamped: frame.time.measured.min(MAX_STEP).as_secs_f64(),
            real_clamped: frame.time.raw.min(MAX_STEP).as_secs_f64(),
            game: frame.step.as_secs_f64(),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            frames: self.frames + other.frames,
            real: self.real + other.real,
            by_clock: self.by_clock + other.by_clock,
            clamped: self.clamped + other.clamped,
            real_clamped: self.real_clamped + other.real_clamped,
            game: self.game + other.game,
        }
    }

    fn trial(self, group: &Group) -> Trial {
        let times = SpinTimes { game: self.game, real: self.real };
        Trial {
            strategy: group.strategy,
            pacing: group.pacing,
            fps: self.frames as f64 / self.real,
            times,
            cause: times.is_off().then(|| self.cause(group.strategy)),
        }
    }

    fn cause(self, strategy: Strategy) -> Cause {
        let is_off = |game| SpinTimes { game, real: self.real }.is_off();
        match strategy {
            // It uses neither the clock nor the clamp.
            Strategy::PerFrame => Cause::Strategy(strategy),
            _ if is_off(self.by_clock) => Cause::Clock,
            _ if is_off(self.real_clamped) => Cause::Clamp,
            _ if is_off(self.clamped) => Cause::CoarseClock,
            _ => Cause::Strategy(strategy),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_speed_is_off_however_short_the_run_and_95_percent_is_neither_off_nor_held() {
        assert!(SpinTimes { game: 0.033, real: 0.067 }.is_off());
        let brief = SpinTimes { game: 0.475, real: 0.5 };
        assert!(!brief.is_off() && !brief.held());
        assert!(SpinTimes { game: 2.975, real: 3.0 }.held());
    }
}

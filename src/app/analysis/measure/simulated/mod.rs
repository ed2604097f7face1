//! The simulated displays, on which the true time of every frame is known.

mod displays;
#[cfg(test)]
mod tests;

use super::score::{Rms, Score, Scoreboard};
use crate::frames::{FrameRecord, Purpose, Shown, Strategies, Strategy};
use displays::{Frame, Free, Synced};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use serde::Serialize;
use std::time::Duration;

/// Each scenario pools this many traces, which steadies the figures of those with rare events.
pub const TRACES: usize = 5;
pub const WARM_UP_SECONDS: f64 = 5.0;

/// Makes one trace.
type Model = fn(&mut Pcg64) -> Vec<Frame>;

#[derive(Clone, Copy)]
pub struct Scenario {
    pub name: &'static str,
    pub description: &'static str,
    model: Model,
}

const fn scenario(name: &'static str, description: &'static str, model: Model) -> Scenario {
    Scenario { name, description, model }
}

const AT_60: Synced = Synced::AT_60;
const UNCAPPED: Free =
    Free { frame: 5.0, seconds: 25.0, noise: 0.15, wander: 0.25, shortest: 0.0, change: None };

#[rustfmt::skip]
pub const SCENARIOS: [Scenario; 12] = [
    scenario("vsync-60", "60 Hz, with the usual noise of waking up", |random| AT_60.frames(random)),
    scenario("vsync-59.94", "the same at 59.94 Hz", |random| Synced { hertz: 60e3 / 1001.0, seconds: 90.0, ..AT_60 }.frames(random)),
    scenario("vsync-144", "the same at 144 Hz", |random| Synced { hertz: 144.0, ..AT_60 }.frames(random)),
    scenario("noisy-wakeup", "wake-ups as much as 8 ms late", |random| Synced { busy_system: true, ..AT_60 }.frames(random)),
    scenario("coarse-clock", "a clock that ticks every 10 ms", |random| Synced { clock_tick: Some(10.0), ..AT_60 }.frames(random)),
    scenario("stall", "one frame of two seconds", |random| Synced { stall: Some(2000.0), ..AT_60 }.frames(random)),
    scenario("missed-vblanks", "2% of frames miss a refresh", |random| Synced { slow_frames: (0.02, [1.1, 1.5]), ..AT_60 }.frames(random)),
    scenario("queue-bursts", "a queue of three absorbs slow frames",
        |random| Synced { queue: 3, slow_frames: (0.03, [1.2, 2.0]), ..AT_60 }.frames(random)),
    scenario("60-to-144", "the refresh rate changes", |random| Synced { later_hertz: Some(144.0), ..AT_60 }.frames(random)),
    scenario("1000-to-30", "1000 FPS falls to 30",
        |random| Free { frame: 1.0, seconds: 26.0, noise: 0.01, wander: 0.0, change: Some((6.0, 1e3 / 30.0)), ..UNCAPPED }.frames(random)),
    scenario("uncapped", "about 200 FPS under a varying load", |random| UNCAPPED.frames(random)),
    scenario("vrr", "variable refresh, about 90 FPS",
        |random| Free { frame: 11.0, seconds: 40.0, noise: 0.05, wander: 0.2, shortest: 1e3 / 144.0, change: None }.frames(random)),
];

#[derive(Serialize)]
pub struct Outcome {
    pub name: &'static str,
    pub description: &'static str,
    /// The least motion error that any strategy could have in this scenario.
    pub floor_rms_ms: f64,
    pub strategies: Vec<Score>,
}

impl Scenario {
    pub fn run(&self, seed: u64) -> Outcome {
        let mut random = Pcg64::seed_from_u64(seed);
        let traces = (0..TRACES).map(|_| (self.model)(&mut random));
        let (strategies, floor_rms_ms) = score(traces);
        Outcome { name: self.name, description: self.description, floor_rms_ms, strategies }
    }
}

/// Every strategy's score, and the floor.
fn score(traces: impl Iterator<Item = Vec<Frame>>) -> (Vec<Score>, f64) {
    let time = |ms: f64| Duration::from_secs_f64(ms / 1e3);
    let (mut board, mut floor) = (Scoreboard::default(), Rms::default());
    for trace in traces {
        board.restart();
        let (mut strategies, mut elapsed) = (Strategies::new(), 0.0);
        for Frame { measured, shown_after, ideal } in trace {
            elapsed += shown_after;
            let purpose =
                if elapsed < WARM_UP_SECONDS * 1e3 { Purpose::WarmUp } else { Purpose::Play };
            let frame = FrameRecord::plain(time(measured), Shown::after(time(shown_after)));
            let steps = strategies.step(frame.step, frame.step);
            if board.add(&FrameRecord { purpose, steps, ..frame }) {
                floor.add(ideal - shown_after);
            }
        }
    }
    (board.scores(&Strategy::FILTERS), floor.ms().unwrap_or(0.0))
}

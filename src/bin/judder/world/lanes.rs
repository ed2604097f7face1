//! Every strategy turning its own copy of the model, all fed the same frames.

use super::{FrameTime, History};
use crate::trace::millis;
use crate::trace::score::{Contest, Shown};
use crate::trace::strategy::{PerStrategy, Strategy};
use judder::MAX_STEP;
use std::time::Duration;

/// The live figures forget over about this many seconds.
const MEMORY: f64 = 0.5;

pub struct Lanes {
    /// The scores of the whole run.
    pub contest: Contest,
    /// Where real time would have turned the model, in degrees.
    pub true_angle: f64,
    lanes: PerStrategy<Lane>,
    /// Real time, faded as each lane's `recent_steps` is.
    recent_time: f64,
    scoring: bool,
}

pub struct Lane {
    /// Degrees ahead of the true angle.
    pub lead: f64,
    pub errors: History,
    pub shown: Figures,
    drift_ms: f64,
    recent_steps: f64,
    mean_squared_error: f64,
}

/// What a lane shows. Drift is since the lanes were last lined up.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub drift_ms: f64,
    /// `None` while frames are too long to be scored.
    pub error_ms: Option<f64>,
    pub speed_percent: f64,
}

impl Lane {
    fn new() -> Self {
        let (errors, shown) = (History::new(), Figures::default());
        Self { lead: 0.0, errors, shown, drift_ms: 0.0, recent_steps: 0.0, mean_squared_error: 0.0 }
    }
}

impl Lanes {
    pub fn new() -> Self {
        let lanes = Strategy::ALL.map(|_| Lane::new());
        Self { contest: Contest::new(), true_angle: 0.0, lanes, recent_time: 0.0, scoring: false }
    }

    pub fn lane(&self, strategy: Strategy) -> &Lane {
        &self.lanes[strategy as usize]
    }

    /// Puts every lane at `angle`, for a fresh race.
    pub fn line_up(&mut self, angle: f64) {
        self.true_angle = angle;
        self.lanes.iter_mut().for_each(|lane| (lane.lead, lane.drift_ms) = (0.0, 0.0));
    }

    /// Turns every lane at `velocity` degrees a second, and returns their steps.
    pub fn advance(&mut self, time: FrameTime, velocity: f64) -> PerStrategy<Duration> {
        // With no word from the display, this frame's time stands in for when the last was shown.
        let first = self.recent_time == 0.0;
        let errors =
            self.contest.show(if first { Shown::Unscored } else { Shown::After(time.raw) });
        self.scoring = errors.is_some();
        let steps = self.contest.step(time.by_chosen_clock, time.raw);

        let real = time.raw.min(MAX_STEP);
        let kept = (-real.as_secs_f64() / MEMORY).exp();
        self.recent_time = self.recent_time * kept + real.as_secs_f64();
        self.true_angle = (self.true_angle + velocity * real.as_secs_f64()).rem_euclid(360.0);
        for (index, (lane, step)) in self.lanes.iter_mut().zip(steps).enumerate() {
            let gained_ms = millis(step) - millis(real);
            lane.drift_ms += gained_ms;
            lane.lead = (lane.lead + velocity * gained_ms / 1e3) % 360.0;
            lane.recent_steps = lane.recent_steps * kept + step.as_secs_f64();
            let error = errors.map_or(0.0, |errors| errors[index]);
            lane.mean_squared_error = lane.mean_squared_error * kept + error * error * (1.0 - kept);
            lane.errors.record(time.raw, error as f32);
        }
        steps
    }

    pub fn refresh_figures(&mut self) {
        for lane in &mut self.lanes {
            lane.shown = Figures {
                drift_ms: lane.drift_ms,
                error_ms: self.scoring.then(|| lane.mean_squared_error.sqrt()),
                speed_percent: 100.0
                    * crate::trace::per_second(lane.recent_steps, self.recent_time),
            };
        }
    }
}

//! The HUD's table: the last few seconds of each mode that has been tried.

use crate::analysis::measure::figures::{Spin, TRIED_SECONDS};
use crate::frames::{FrameRecord, Pacing, Shown, Strategy};
use judder::MAX_STEP;

pub const MOST_MODES: usize = 4;
/// The share of each sum that an update keeps, so that old frames fade.
const KEPT: f64 = 0.9;

pub struct Modes {
    /// As of the last update, in the order that they were first tried.
    pub tried: Vec<Mode>,
    pub current: Mode,
    /// The last frame's mode and strategy, and whether it was a stall.
    last: Option<(Pacing, Strategy, bool)>,
}

/// Sums over a mode's frames. Times are in seconds.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub pacing: Pacing,
    pub frames: f64,
    /// Pauses count too, so that a mode tried during one has its row.
    pub spin: Spin,
    pub cpu: f64,
    pub cpu_measured_over: f64,
    pub shown: f64,
    intervals: f64,
    latencies: f64,
}

impl Mode {
    pub fn shown_fps(&self) -> Option<f64> {
        (self.intervals > 0.0).then(|| self.shown / self.intervals)
    }

    pub fn latency_ms(&self) -> Option<f64> {
        (self.shown > 0.0).then(|| 1e3 * self.latencies / self.shown)
    }
}

impl Default for Modes {
    fn default() -> Self {
        Self { tried: Vec::with_capacity(MOST_MODES), current: Mode::default(), last: None }
    }
}

impl Modes {
    pub fn add(&mut self, frame: &FrameRecord) {
        let now = (frame.pacing, frame.strategy, frame.time.raw >= MAX_STEP);
        let last = self.last.replace(now);
        if last != Some(now) {
            // The frame that straddles a change belongs to neither side of it, nor does a lone stall.
            self.current = Mode { pacing: frame.pacing, ..Mode::default() };
            self.tried.retain(|_| last.is_some_and(|(_, strategy, _)| strategy == frame.strategy));
            return;
        }
        let mode = &mut self.current;
        mode.frames += 1.0;
        mode.spin.game += frame.step.as_secs_f64();
        mode.spin.real += frame.time.raw.as_secs_f64();
        mode.cpu += frame.usage.cpu.as_secs_f64();
        mode.cpu_measured_over += frame.usage.real.as_secs_f64();
        if let Shown::Yes { interval: Some(interval), latency: Some(latency) } = frame.shown {
            mode.shown += 1.0;
            mode.intervals += interval.as_secs_f64();
            mode.latencies += latency.as_secs_f64();
        }
    }

    pub fn update(&mut self) {
        if self.current.spin.real < TRIED_SECONDS {
            return;
        }
        if let Some(row) = self.tried.iter_mut().find(|row| row.pacing == self.current.pacing) {
            *row = self.current;
        } else {
            // Only a cap makes way, since every mode is compared with vsync on and uncapped.
            let oldest_cap = self.tried.iter().position(|row| row.pacing.cap.is_some());
            if let Some(row) = oldest_cap.filter(|_| self.tried.len() == MOST_MODES) {
                self.tried.remove(row);
            }
            self.tried.push(self.current);
        }
        let Mode { frames, spin, cpu, cpu_measured_over, shown, intervals, latencies, .. } =
            &mut self.current;
        let Spin { game, real } = spin;
        for sum in [frames, game, real, cpu, cpu_measured_over, shown, intervals, latencies] {
            *sum *= KEPT;
        }
    }
}

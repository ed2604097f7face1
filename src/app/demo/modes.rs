//! The HUD's table: the last few seconds of each mode that has been tried.

use crate::analysis::measure::figures::TRIED_SECONDS;
use crate::analysis::measure::score::PendingMotion;
use crate::analysis::measure::spin::SpinTimes;
use crate::frames::{FrameClass, FrameRecord, Pacing, Strategy};
use crate::units::millis;

pub const MOST_MODES: usize = 4;
/// The share of each sum that an update keeps, so that old frames fade.
const KEPT: f64 = 0.9;

pub struct ModeTable {
    /// As of the last update, in the order that they were first tried.
    pub tried: Vec<ModeRow>,
    pub current: ModeRow,
    strategy: Strategy,
    motion: PendingMotion<1>,
}

/// Sums over a mode's frames. Times are in seconds, unless their name says otherwise.
#[derive(Clone, Copy, Default)]
pub struct ModeRow {
    pub pacing: Pacing,
    frames: f64,
    /// Pauses count too, so that a mode tried during one has its row.
    pub spin: SpinTimes,
    cpu_share: Mean,
    display_interval: Mean,
    latency_ms: Mean,
    squared_error_ms: Mean,
}

/// A weighted mean, whose older values can be made to count for less.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.weight += 1.0;
    }

    fn fade(&mut self) {
        self.sum *= KEPT;
        self.weight *= KEPT;
    }

    fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

impl ModeRow {
    pub fn fps(&self) -> f64 {
        self.frames / self.spin.real
    }

    /// How far a frame turns the model, at `speed` degrees a second.
    pub fn step_degrees(&self, speed: f64) -> f64 {
        speed * self.spin.game / self.frames
    }

    /// Of one core.
    pub fn cpu_percent(&self) -> Option<f64> {
        self.cpu_share.value().map(|share| 100.0 * share)
    }

    pub fn shown_fps(&self) -> Option<f64> {
        self.display_interval.value().map(f64::recip)
    }

    pub fn latency_ms(&self) -> Option<f64> {
        self.latency_ms.value()
    }

    pub fn judder_ms(&self) -> Option<f64> {
        self.squared_error_ms.value().map(f64::sqrt)
    }

    fn add(&mut self, frame: &FrameRecord) {
        self.frames += 1.0;
        self.spin.game += frame.step.as_secs_f64();
        self.spin.real += frame.time.raw.as_secs_f64();
        self.cpu_share.sum += frame.usage.cpu.as_secs_f64();
        self.cpu_share.weight += frame.usage.real.as_secs_f64();
        if let Some(interval) = frame.shown.interval() {
            self.display_interval.add(interval.as_secs_f64());
        }
        if let Some(latency) = frame.shown.latency() {
            self.latency_ms.add(millis(latency));
        }
    }

    fn fade(&mut self) {
        self.frames *= KEPT;
        self.spin.game *= KEPT;
        self.spin.real *= KEPT;
        self.cpu_share.fade();
        self.display_interval.fade();
        self.latency_ms.fade();
        self.squared_error_ms.fade();
    }
}

impl Default for ModeTable {
    fn default() -> Self {
        Self {
            tried: Vec::with_capacity(MOST_MODES),
            current: ModeRow::default(),
            strategy: Strategy::default(),
            motion: PendingMotion::default(),
        }
    }
}

impl ModeTable {
    pub fn add(&mut self, frame: &FrameRecord) {
        self.motion.add(&[frame.step], frame.time.raw);
        let error = self.motion.show(frame.shown);

        let has_new_strategy =
            std::mem::replace(&mut self.strategy, frame.strategy) != frame.strategy;
        if has_new_strategy {
            self.tried.clear();
        }
        if has_new_strategy || frame.pacing != self.current.pacing {
            self.current = ModeRow { pacing: frame.pacing, ..ModeRow::default() };
        }
        if frame.class.speaks_for_its_mode() {
            self.current.add(frame);
        }
        if let Some([nanos]) = error.filter(|_| frame.class == FrameClass::Ordinary) {
            self.current.squared_error_ms.add((nanos as f64 / 1e6).powi(2));
        }
    }

    pub fn update(&mut self) {
        if self.current.spin.real < TRIED_SECONDS {
            return;
        }
        if let Some(row) = self.tried.iter_mut().find(|row| row.pacing == self.current.pacing) {
            *row = self.current;
        } else {
            self.make_room();
            self.tried.push(self.current);
        }
        self.current.fade();
    }

    /// Only a cap makes way, since every mode is compared with vsync on and uncapped.
    fn make_room(&mut self) {
        if self.tried.len() == MOST_MODES
            && let Some(oldest_cap) = self.tried.iter().position(|row| row.pacing.cap.is_some())
        {
            self.tried.remove(oldest_cap);
        }
    }
}

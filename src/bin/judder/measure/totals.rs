//! The running figures of some frames in a row, in bounded memory.

use super::screen::{ScreenMeter, ScreenSummary};
use super::summary::Summary;
use super::tally::Tally;
use crate::timing::{FrameRecord, Usage};
use crate::units::per_second;
use std::time::Duration;

/// A run's percentiles are exact for 36 minutes at 60 FPS. After that they are within 0.1%.
const EXACT_FRAMES: usize = 1 << 17;

#[derive(Clone)]
pub struct Totals {
    pub last_frame: u64,
    exact_limit: usize,
    frames: Tally,
    screen: ScreenMeter,
    /// Each pair is from before the first frame, and at the last.
    turned_deg: [Option<f64>; 2],
    usage: [Option<Usage>; 2],
}

impl Totals {
    /// `turned_deg` is the rotation before the first frame.
    pub fn of_run(turned_deg: Option<f64>) -> Self {
        Self::new(EXACT_FRAMES, turned_deg, None)
    }

    /// A log is in memory anyway, so its figures are exact at any length.
    pub fn of_log(turned_deg: Option<f64>) -> Self {
        Self::new(usize::MAX, turned_deg, None)
    }

    /// For the frames that follow these.
    pub fn next(&self) -> Self {
        let mut next = Self::new(self.exact_limit, self.turned_deg[1], self.usage[1]);
        next.screen.unshown = self.screen.unshown;
        next
    }

    fn new(exact_limit: usize, turned_deg: Option<f64>, usage: Option<Usage>) -> Self {
        let (frames, screen) = (Tally::new(exact_limit), ScreenMeter::new(exact_limit));
        Self {
            last_frame: 0,
            exact_limit,
            frames,
            screen,
            turned_deg: [turned_deg; 2],
            usage: [usage; 2],
        }
    }

    pub fn add(&mut self, frame: &FrameRecord) {
        self.last_frame = frame.number;
        self.frames.add(frame.time.raw);
        self.screen.add(frame);
        self.turned_deg[1] = frame.turned_deg;
        self.usage = [self.usage[0].or(frame.usage), frame.usage.or(self.usage[1])];
    }

    pub fn time(&self) -> Duration {
        self.frames.total()
    }

    pub fn summary(&self) -> Summary {
        Summary::of(&self.frames)
    }

    pub fn screen(&self) -> Option<ScreenSummary> {
        self.screen.summary()
    }

    pub fn turned_deg(&self) -> Option<f64> {
        Some(self.turned_deg[1]? - self.turned_deg[0]?)
    }

    pub fn spin_deg_s(&self) -> Option<f64> {
        Some(per_second(self.turned_deg()?, self.time().as_secs_f64()))
    }

    /// Of one core.
    pub fn cpu_percent(&self) -> Option<f64> {
        let (first, last) = (self.usage[0]?, self.usage[1]?);
        let cpu = last.cpu.saturating_sub(first.cpu).as_secs_f64();
        Some(100.0 * per_second(cpu, last.real.saturating_sub(first.real).as_secs_f64()))
    }
}

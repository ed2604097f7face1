//! All that `WindowPacer` does, apart from the window and the clock.

use super::feedback::Feedback;
use super::feedback_pacer::{FeedbackPacer, Timing};
use crate::{FramePlan, Limiter, Sleeper};
use std::time::Duration;

/// A clock, and a source of display times on that clock.
pub trait DisplayLink {
    /// Reads the clock.
    fn now(&self) -> Duration;
    /// Whether the system offers display times.
    fn has_display_times(&self) -> bool;
    /// Asks what becomes of the picture that the next swap hands over.
    fn ask(&mut self, frame: u64);
    /// Gives `take` the feedback that has come.
    fn receive(&mut self, take: impl FnMut(Feedback));
}

/// Its methods are those of [`WindowPacer`](crate::WindowPacer), which has their docs.
pub struct PacedLoop<L> {
    pub link: L,
    pacer: FeedbackPacer,
    sleeper: Sleeper,
    pub low_latency: bool,
    pub(super) cap: Option<f64>,
    /// The number of the frame that has been planned, and not yet swapped.
    unswapped: Option<u64>,
}

impl<L: DisplayLink> PacedLoop<L> {
    pub fn new(link: L, sleeper: Sleeper) -> Self {
        let pacer = FeedbackPacer::default();
        Self { link, pacer, sleeper, low_latency: true, cap: None, unswapped: None }
    }

    pub fn set_cap(&mut self, fps: Option<f64>) {
        self.cap = fps.filter(|&fps| Limiter::new(fps).is_some());
    }

    pub fn wait_for_frame(&mut self) -> FramePlan {
        self.pacer.set(self.timing(), self.cap, None);
        // The last frame is usually shown during the sleep, and what it teaches can move the deadline.
        self.take_feedback();
        self.sleeper.sleep_until_near(self.pacer.deadline(), || self.link.now());
        self.take_feedback();
        let now = self.sleeper.wait_until(self.pacer.deadline(), || self.link.now());

        let plan = self.pacer.plan(now);
        self.unswapped = Some(plan.number);
        plan
    }

    pub fn before_swap(&mut self) {
        let Some(frame) = self.unswapped.take() else {
            return self.pacer.swapping(None);
        };
        if self.timing() == Timing::ToDisplay {
            let swap_at = self.pacer.drawn(self.link.now());
            self.sleeper.wait_until(swap_at, || self.link.now());
        }
        self.pacer.swapping(Some(frame));
        self.link.ask(frame);
    }

    pub fn latency(&self) -> Option<Duration> {
        self.pacer.latency()
    }

    fn timing(&self) -> Timing {
        if self.low_latency && self.link.has_display_times() {
            Timing::ToDisplay
        } else {
            Timing::CapOnly
        }
    }

    fn take_feedback(&mut self) {
        self.link.receive(|feedback| self.pacer.take_feedback(&feedback));
    }
}

//! All that `WindowPacer` does, apart from the window and the clock.

use super::display_rate::DisplayRate;
use super::feedback::Feedback;
use crate::{FramePlan, Limiter, MAX_STEP, ScreenPacer, Sleeper};
use std::collections::VecDeque;
use std::time::Duration;

/// The pace while the display is silent and has never given its rate.
const USUAL_FPS: f64 = 60.0;
/// So many frames can await their feedback through a stall. If more have waited long, none is being shown.
const QUEUED_FRAMES: usize = 3;
/// A hidden window gets no feedback at all, so only so many plans are kept for it.
const MOST_IN_FLIGHT: usize = 4096;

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
    pacer: ScreenPacer,
    sleeper: Sleeper,
    pub low_latency: bool,
    pub(super) cap: Option<f64>,
    /// The frame that is being drawn.
    current: Option<FramePlan>,
    /// The frames that have been swapped and await their feedback, oldest first.
    in_flight: VecDeque<FramePlan>,
    /// Kept from frame to frame, so that taking feedback allocates nothing.
    inbox: VecDeque<Feedback>,
    display_rate: DisplayRate,
    pub latency: Option<Duration>,
}

impl<L: DisplayLink> PacedLoop<L> {
    pub fn new(link: L, sleeper: Sleeper) -> Self {
        Self {
            link,
            pacer: ScreenPacer::new(),
            sleeper,
            low_latency: true,
            cap: None,
            current: None,
            in_flight: VecDeque::new(),
            inbox: VecDeque::new(),
            display_rate: DisplayRate::default(),
            latency: None,
        }
    }

    pub fn set_cap(&mut self, fps: Option<f64>) {
        let cap = fps.filter(|&fps| Limiter::new(fps).is_some());
        if cap != self.cap {
            self.cap = cap;
            self.display_rate.measure_again();
        }
    }

    pub fn wait_for_frame(&mut self) -> FramePlan {
        // The last frame is usually shown during the sleep, and what it teaches can move the deadline.
        self.take_feedback();
        self.sleeper.sleep_until_near(self.pacer.deadline(), || self.link.now());
        self.take_feedback();
        let now = self.sleeper.wait_until(self.pacer.deadline(), || self.link.now());

        let plan = self.pacer.plan(now);
        self.current = Some(plan);
        plan
    }

    pub fn before_swap(&mut self) {
        let Some(mut plan) = self.current.take() else { return };
        if self.times_to_display() {
            self.pacer.drawn(&mut plan, self.link.now());
            self.sleeper.wait_until(plan.swap_at(), || self.link.now());
        }
        if self.link.has_display_times() {
            if self.in_flight.len() == MOST_IN_FLIGHT {
                self.in_flight.pop_front();
            }
            self.in_flight.push_back(plan);
            self.link.ask(plan.number);
        }
    }

    fn times_to_display(&self) -> bool {
        self.low_latency && self.link.has_display_times()
    }

    fn take_feedback(&mut self) {
        self.link.receive(|feedback| self.inbox.push_back(feedback));
        while let Some(feedback) = self.inbox.pop_front() {
            self.learn_from(feedback);
        }
        self.pacer.set_low_latency(self.times_to_display());
        self.pacer.set_swaps_at_once(!self.times_to_display());
        self.pacer.set_cap(self.cap_in_force());
    }

    fn learn_from(&mut self, feedback: Feedback) {
        self.display_rate.learn(&feedback);
        let Some(shown_at) = feedback.shown_at else { return };
        // Any older frame that is still waiting was dropped.
        self.in_flight.retain(|plan| plan.number >= feedback.frame);
        let Some(plan) = self.in_flight.front().copied() else { return };
        if plan.number != feedback.frame {
            return;
        }
        self.in_flight.pop_front();
        if self.times_to_display() {
            self.pacer.shown(&plan, shown_at, feedback.refresh);
        }
        self.latency = shown_at.checked_sub(plan.started);
    }

    fn cap_in_force(&self) -> Option<f64> {
        if !self.times_to_display() {
            return self.cap;
        }
        // The loop runs free while the display's rate is being measured. If the display shows nothing,
        // that would never end.
        let has_gone_unshown = |plan: &FramePlan| plan.started + MAX_STEP < self.link.now();
        let is_silent = self.latency.is_none()
            || self.in_flight.get(QUEUED_FRAMES).is_some_and(has_gone_unshown);
        let display_hz = self.display_rate.hertz().or(is_silent.then_some(USUAL_FPS));
        self.cap.into_iter().chain(display_hz).reduce(f64::min)
    }
}

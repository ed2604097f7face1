//! `ScreenPacer`, `Sleeper` and a window's display times, joined into one type.

use super::display_rate::DisplayRate;
use super::feedback::Feedback;
use super::listener::DisplayTimes;
use crate::{FramePlan, Limiter, MAX_STEP, ScreenPacer, Sleeper};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

/// The pace while the display is silent and has never given its rate.
const USUAL_FPS: f64 = 60.0;
/// So many frames can await their feedback through a stall. If more have waited long, none is being shown.
const QUEUED_FRAMES: usize = 3;
/// A hidden window gets no feedback at all, so only so many plans are kept for it.
const MOST_IN_FLIGHT: usize = 4096;

/// Gives a window's loop one frame for each refresh, started as late as is safe.
///
/// That is as smooth as vsync, with far less latency. It takes display times, which only Wayland
/// gives. Elsewhere the same loop runs on vsync or on a cap, with its steps smoothed by
/// [`Steady`](crate::Steady). It needs the feature `display-times`.
///
/// ```no_run
/// # fn set_swap_interval(_: u32) {}
/// # fn take_input_update_and_draw(_: std::time::Duration) {}
/// # fn swap() {}
/// # use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
/// # fn run(window: impl HasWindowHandle + HasDisplayHandle) {
/// let mut pacer = judder::WindowPacer::new(&window);
/// set_swap_interval(if pacer.has_display_times() { 0 } else { 1 });
/// loop {
///     let step = pacer.wait_for_frame().step();
///     take_input_update_and_draw(step);
///     pacer.before_swap();
///     swap();
/// }
/// # }
/// ```
///
/// Take input *after* the wait, or the wait adds to its latency. `examples/low_latency.rs` is a
/// whole program. The pacing is [`ScreenPacer`]'s, with the same invariants.
///
/// While no frame is shown, as when the window is hidden, the loop goes on at the display's last
/// known rate, or at 60 FPS. A display with variable refresh does not give its rate, so on each such
/// monitor the loop first runs uncapped for a moment, to measure it.
pub struct WindowPacer<W> {
    display_times: DisplayTimes<W>,
    pacer: ScreenPacer,
    sleeper: Sleeper,
    /// All times count from here.
    origin: Instant,
    low_latency: bool,
    cap: Option<f64>,
    /// The frame that is being drawn.
    current: Option<FramePlan>,
    /// The frames that have been swapped and await their feedback, oldest first.
    in_flight: VecDeque<FramePlan>,
    /// Kept from frame to frame, so that taking feedback allocates nothing.
    inbox: VecDeque<Feedback>,
    display_rate: DisplayRate,
    latency: Option<Duration>,
}

impl<W> WindowPacer<W> {
    /// A pacer for `window`, which it keeps: pass a reference to it, an `Rc` or an `Arc`.
    pub fn new(window: W) -> Self
    where
        W: HasWindowHandle + HasDisplayHandle,
    {
        Self {
            display_times: DisplayTimes::new(window),
            pacer: ScreenPacer::new(),
            sleeper: Sleeper::new(),
            origin: Instant::now(),
            low_latency: true,
            cap: None,
            current: None,
            in_flight: VecDeque::new(),
            inbox: VecDeque::new(),
            display_rate: DisplayRate::default(),
            latency: None,
        }
    }

    /// Whether the system offers display times. If so, turn vsync off, since this pacer takes its
    /// place. If not, turn vsync on or set a cap. The answer never changes.
    #[must_use]
    pub fn has_display_times(&self) -> bool {
        self.display_times.are_offered()
    }

    /// Says whether to time frames to the display, as it does at first. Turn it off when you turn
    /// vsync on. It then waits only for the cap, and still measures [`latency`](Self::latency).
    pub fn set_low_latency(&mut self, on: bool) {
        self.low_latency = on;
    }

    /// Sets the most frames a second. It works on every system, and is not needed to keep to the
    /// display's rate. A rate that is not above zero is no cap.
    pub fn set_cap(&mut self, fps: Option<f64>) {
        let cap = fps.filter(|&fps| Limiter::new(fps).is_some());
        if cap != self.cap {
            self.cap = cap;
            self.display_rate.measure_again();
        }
    }

    /// Waits until the next frame should start. Move the game by the plan's
    /// [`step`](FramePlan::step), or give the plan to
    /// [`GameClock::tick_with_plan`](crate::GameClock::tick_with_plan) for fixed steps and pauses.
    pub fn wait_for_frame(&mut self) -> FramePlan {
        let origin = self.origin;
        let clock = || origin.elapsed();
        // The last frame is usually shown during the sleep, and what it teaches can move the deadline.
        self.take_feedback();
        self.sleeper.sleep_until_near(self.pacer.deadline(), clock);
        self.take_feedback();
        let now = self.sleeper.wait_until(self.pacer.deadline(), clock);

        let plan = self.pacer.plan(now);
        self.current = Some(plan);
        plan
    }

    /// Call this when the frame is drawn, just before you swap or present it. It may wait a little,
    /// so that the frame is not shown early.
    ///
    /// It is best to let the GPU finish first, as `glFinish` does. Otherwise the pacer learns how
    /// long the GPU takes only from frames that miss their refresh.
    pub fn before_swap(&mut self) {
        let Some(mut plan) = self.current.take() else { return };
        if self.times_to_display() {
            let origin = self.origin;
            self.pacer.drawn(&mut plan, origin.elapsed());
            self.sleeper.wait_until(plan.swap_at(), || origin.elapsed());
        }
        if self.has_display_times() {
            if self.in_flight.len() == MOST_IN_FLIGHT {
                self.in_flight.pop_front();
            }
            self.in_flight.push_back(plan);
            self.display_times.ask(plan.number);
        }
    }

    /// The time from the start of the latest frame that was shown until it reached the screen.
    /// `None` until the display has told of one.
    #[must_use]
    pub fn latency(&self) -> Option<Duration> {
        self.latency
    }

    fn times_to_display(&self) -> bool {
        self.low_latency && self.has_display_times()
    }

    fn take_feedback(&mut self) {
        let origin = self.origin;
        self.display_times.read_connection();
        self.display_times.receive(|| origin.elapsed(), |feedback| self.inbox.push_back(feedback));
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
        let has_gone_unshown = |plan: &FramePlan| plan.started + MAX_STEP < self.origin.elapsed();
        let is_silent = self.latency.is_none()
            || self.in_flight.get(QUEUED_FRAMES).is_some_and(has_gone_unshown);
        let display_hz = self.display_rate.hertz().or(is_silent.then_some(USUAL_FPS));
        self.cap.into_iter().chain(display_hz).reduce(f64::min)
    }
}

impl<W> fmt::Debug for WindowPacer<W> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("WindowPacer")
            .field("has_display_times", &self.has_display_times())
            .field("low_latency", &self.low_latency)
            .field("cap", &self.cap)
            .field("latency", &self.latency)
            .finish_non_exhaustive()
    }
}

//! `ScreenPacer`, `Sleeper` and a window's display times, joined into one type.

use super::feedback::Feedback;
use super::listener::DisplayTimes;
use super::paced_loop::{DisplayLink, PacedLoop};
use crate::{FramePlan, Sleeper};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::fmt;
use std::time::{Duration, Instant};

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
/// whole program. The pacing is [`ScreenPacer`](crate::ScreenPacer)'s, with the same invariants.
///
/// While no frame is shown, as when the window is hidden, the loop goes on at the display's last
/// known rate, or at 60 FPS. A display with variable refresh does not give its rate, so on each such
/// monitor the loop first runs uncapped for a moment, to measure it.
pub struct WindowPacer<W>(PacedLoop<WindowLink<W>>);

impl<W> WindowPacer<W> {
    /// A pacer for `window`, which it keeps: pass a reference to it, an `Rc` or an `Arc`.
    pub fn new(window: W) -> Self
    where
        W: HasWindowHandle + HasDisplayHandle,
    {
        let link = WindowLink { display_times: DisplayTimes::new(window), origin: Instant::now() };
        Self(PacedLoop::new(link, Sleeper::new()))
    }

    /// Whether the system offers display times. If so, turn vsync off, since this pacer takes its
    /// place. If not, turn vsync on or set a cap. The answer never changes.
    #[must_use]
    pub fn has_display_times(&self) -> bool {
        self.0.link.has_display_times()
    }

    /// Says whether to time frames to the display, as it does at first. Turn it off when you turn
    /// vsync on. It then waits only for the cap, and still measures [`latency`](Self::latency).
    pub fn set_low_latency(&mut self, on: bool) {
        self.0.low_latency = on;
    }

    /// Sets the most frames a second. It works on every system, and is not needed to keep to the
    /// display's rate. A rate that is not above zero is no cap.
    pub fn set_cap(&mut self, fps: Option<f64>) {
        self.0.set_cap(fps);
    }

    /// Waits until the next frame should start. Move the game by the plan's
    /// [`step`](FramePlan::step), or give the plan to
    /// [`GameClock::tick_with_plan`](crate::GameClock::tick_with_plan) for fixed steps and pauses.
    pub fn wait_for_frame(&mut self) -> FramePlan {
        self.0.wait_for_frame()
    }

    /// Call this when the frame is drawn, just before you swap or present it. It may wait a little,
    /// so that the frame is not shown early.
    ///
    /// It is best to let the GPU finish first, as `glFinish` does. Otherwise the pacer learns how
    /// long the GPU takes only from frames that miss their refresh.
    pub fn before_swap(&mut self) {
        self.0.before_swap();
    }

    /// The time from the start of the latest frame that was shown until it reached the screen.
    /// `None` until the display has told of one.
    #[must_use]
    pub fn latency(&self) -> Option<Duration> {
        self.0.latency
    }
}

impl<W> fmt::Debug for WindowPacer<W> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("WindowPacer")
            .field("has_display_times", &self.has_display_times())
            .field("low_latency", &self.0.low_latency)
            .field("cap", &self.0.cap)
            .field("latency", &self.0.latency)
            .finish_non_exhaustive()
    }
}

struct WindowLink<W> {
    display_times: DisplayTimes<W>,
    /// All times count from here.
    origin: Instant,
}

impl<W> DisplayLink for WindowLink<W> {
    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn has_display_times(&self) -> bool {
        self.display_times.are_offered()
    }

    fn ask(&mut self, frame: u64) {
        self.display_times.ask(frame);
    }

    fn receive(&mut self, take: impl FnMut(Feedback)) {
        self.display_times.read_connection();
        self.display_times.receive(|| self.origin.elapsed(), take);
    }
}

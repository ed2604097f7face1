//! Asks the system when a window's frames are shown. Only Wayland tells, so elsewhere it gives nothing.

mod display_rate;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the window's Wayland objects come as raw pointers")]
mod wayland;
#[cfg(not(target_os = "linux"))]
#[path = "nothing.rs"]
mod wayland;
mod window_pacer;

pub use window_pacer::WindowPacer;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::time::Duration;
use wayland::Presentation;

/// What the display says of one frame.
#[derive(Clone, Copy, Default)]
pub struct Feedback {
    /// The number that it was asked about by.
    pub frame: u64,
    /// When it reached the screen, or `None` if it never did.
    pub shown_at: Option<Duration>,
    /// The refresh period, as the display claims it. `None` under variable refresh.
    pub refresh: Option<Duration>,
    /// Tells one monitor from another, where the system says which showed the frame.
    pub monitor: Option<u32>,
    /// Whether the frame waited for a refresh, and so did not tear.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the program asks"))]
    pub synced: bool,
}

/// One window's source of display times. Nothing in it ever waits for one.
pub struct DisplayTimes<W> {
    presentation: Option<Presentation>,
    /// Kept so that the window, and its connection to the display, outlive `presentation`.
    _window: W,
}

impl<W> DisplayTimes<W> {
    /// Starts to listen, if the window's system has display times.
    pub fn new(window: W) -> Self
    where
        W: HasWindowHandle + HasDisplayHandle,
    {
        Self { presentation: Presentation::bind(&window), _window: window }
    }

    /// Whether the system offers display times.
    pub fn are_offered(&self) -> bool {
        self.presentation.is_some()
    }

    /// Asks what becomes of the picture that the next swap hands over.
    pub fn ask(&self, frame: u64) {
        if let Some(presentation) = &self.presentation {
            presentation.ask(frame);
        }
    }

    /// Reads what the display has sent, for a caller whose event loop has not just done so.
    pub fn read_connection(&self) {
        if let Some(presentation) = &self.presentation {
            presentation.read_connection();
        }
    }

    /// Gives `take` the feedback that has been read, with its times on `clock`.
    pub fn receive(&mut self, clock: impl Fn() -> Duration, take: impl FnMut(Feedback)) {
        if let Some(presentation) = &mut self.presentation {
            presentation.receive(clock, take);
        }
    }
}

/// Having this also makes the compiler keep a borrowed window alive until then.
impl<W> Drop for DisplayTimes<W> {
    fn drop(&mut self) {
        self.presentation = None;
    }
}

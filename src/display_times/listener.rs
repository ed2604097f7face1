//! A safe way to ask a window's system when its frames are shown.

use super::feedback::Feedback;
use super::wayland::Presentation;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::time::Duration;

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

    /// Whether the compositor offers explicit sync, and NVIDIA's driver has not been told to do without.
    #[cfg_attr(
        not(feature = "app"),
        expect(dead_code, reason = "only the program knows the driver")
    )]
    pub fn has_explicit_sync(&self) -> bool {
        let is_turned_off = std::env::var("__NV_DISABLE_EXPLICIT_SYNC").is_ok_and(|it| it == "1");
        !is_turned_off && self.presentation.as_ref().is_some_and(Presentation::offers_explicit_sync)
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

/// `presentation` points into the window, so it must go first. Because there is a `Drop`, the compiler
/// also keeps a borrowed window alive for this long.
impl<W> Drop for DisplayTimes<W> {
    fn drop(&mut self) {
        self.presentation = None;
    }
}

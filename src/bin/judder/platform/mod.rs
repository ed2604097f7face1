//! Everything that touches the operating system's windows, clocks and signals.

pub mod clock;
mod context;
mod events;
mod headless;
mod keyboard;
mod opening;
pub mod panics;
#[cfg(target_os = "linux")]
mod presentation;
pub mod stop;
#[cfg(test)]
mod tests;
mod window;

use crate::input::Input;
use crate::render::Gl;
use crate::render::Size;
use anyhow::Result;
use std::time::Duration;

pub type FrameId = u64;

/// What the display says of one frame.
#[derive(Clone, Copy, Default)]
pub struct Feedback {
    pub frame: FrameId,
    /// When it reached the screen, by SDL's counter, or `None` if it never did.
    pub shown_at: Option<Duration>,
    pub claim: DisplayClaim,
}

/// What the display says of itself with a shown frame. Its timestamps overrule it.
#[derive(Clone, Copy, Debug, Default)]
pub struct DisplayClaim {
    /// `None` under variable refresh.
    pub period: Option<Duration>,
    /// Whether the frame waited for a refresh, and so did not tear.
    pub synced: bool,
}

#[derive(Default)]
pub struct ScreenOptions {
    pub headless: bool,
    pub size: Option<Size>,
    pub fullscreen: bool,
    /// `None` leaves it to suit the renderer.
    pub samples: Option<u8>,
}

impl ScreenOptions {
    pub const HEADLESS: Self =
        Self { headless: true, size: None, fullscreen: false, samples: None };
}

/// Somewhere to draw: a window, or a picture off screen. The defaults suit the latter.
pub trait Screen {
    fn gl(&self) -> &Gl;
    fn size(&self) -> Size;
    /// The samples a pixel that the driver granted.
    fn samples(&self) -> u8;
    /// Shows what has been drawn. With vsync this is where the loop usually waits.
    /// If the frame is named, `take_feedback` may later tell what became of it.
    fn swap(&mut self, frame: Option<FrameId>) -> Result<()>;

    fn is_window(&self) -> bool {
        false
    }

    fn window_system(&self) -> &'static str {
        "none"
    }

    /// Whether the system has stopped applying the swap interval, whatever the driver would do.
    fn vsync_is_suspended(&self) -> bool {
        false
    }

    fn gives_feedback(&self) -> bool {
        false
    }

    /// Appends the feedback that has come by the last `poll`.
    fn take_feedback(&mut self, _feedback: &mut Vec<Feedback>) {}

    /// The rate that the window's display reports, if it does.
    fn refresh_hz(&self) -> Option<f64> {
        None
    }

    /// Appends what the user has done since the last call, without waiting.
    fn poll(&mut self, _inputs: &mut Vec<Input>) -> Result<()> {
        Ok(())
    }

    /// Whether the driver accepted the request, which says nothing of whether it will obey.
    fn set_vsync(&mut self, _on: bool) -> bool {
        false
    }

    /// Where winit draws the title bar itself, as on GNOME, a new title costs a long frame.
    fn title_is_costly(&self) -> bool {
        false
    }

    fn set_title(&mut self, _title: &str) {}

    fn toggle_fullscreen(&mut self) {}
}

pub fn open(options: &ScreenOptions) -> Result<Box<dyn Screen>> {
    if options.headless { headless::open(options) } else { window::open(options) }
}

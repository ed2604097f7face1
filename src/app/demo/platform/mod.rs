//! Everything that touches the operating system's windows and clocks.

pub mod clock;
mod context;
mod events;
#[cfg(target_os = "linux")]
mod headless;
mod icon;
mod monitors;
mod opening;
pub mod panics;
#[cfg(target_os = "linux")]
mod randr;
#[cfg(test)]
mod tests;
mod window;

pub use events::Event;
pub use judder::for_the_program::Feedback;

use super::render::{Gl, Size};
use crate::frames::MonitorRates;
use anyhow::Result;

pub type FrameId = u64;

#[derive(Default)]
pub struct SurfaceOptions {
    pub headless: bool,
    pub size: Option<Size>,
    pub fullscreen: bool,
    /// Counted from 1. `None` leaves it to the desktop.
    pub monitor: Option<usize>,
    /// `None` leaves it to suit the renderer.
    pub samples: Option<u8>,
}

/// What is known of a surface, as of its last `poll`.
#[derive(Clone, Copy, Default)]
pub struct SurfaceInfo {
    pub size: Size,
    /// The samples a pixel that the driver granted.
    pub samples: u8,
    /// `None` if there is no window.
    pub window_system: Option<&'static str>,
    pub monitors: MonitorRates,
    pub gives_feedback: bool,
    /// macOS applies no vsync to a covered window, nor do some drivers on Windows to a minimised one.
    pub is_hidden: bool,
    /// Where winit draws the title bar itself, as on GNOME, a new title costs a long frame.
    pub title_is_costly: bool,
}

/// Somewhere to draw: a window, or a picture off screen. The defaults suit the latter.
pub trait Surface {
    fn gl(&self) -> &Gl;
    fn info(&self) -> SurfaceInfo;
    /// Shows what has been drawn. With vsync this is where the loop usually waits.
    /// If the frame is named, an `Event::Feedback` may later tell what became of it.
    fn swap(&mut self, frame: Option<FrameId>) -> Result<()>;

    /// Appends what has happened since the last call, without waiting.
    fn poll(&mut self, _events: &mut Vec<Event>) -> Result<()> {
        Ok(())
    }

    /// Whether the driver accepted the request, which says nothing of whether it will obey.
    fn set_vsync(&mut self, _on: bool) -> bool {
        false
    }

    fn set_title(&mut self, _title: &str) {}

    fn toggle_fullscreen(&mut self) {}

    /// Asks for the monitors' rates afresh. Windows and macOS do not say when one changes.
    fn reread_monitors(&mut self) {}
}

pub fn open(options: &SurfaceOptions) -> Result<Box<dyn Surface>> {
    #[cfg(target_os = "linux")]
    if options.headless {
        return headless::open(options);
    }
    anyhow::ensure!(!options.headless, "--headless works only on Linux; run judder in a window");
    window::open(options)
}

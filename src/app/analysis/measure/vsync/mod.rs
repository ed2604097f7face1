//! What vsync really does, by measurement: drivers report success whatever happens.

mod evidence;
mod observer;
#[cfg(test)]
mod tests;
mod variable;
mod verdict;

pub use evidence::{PROBE_FRAMES, probe_load};
pub use observer::{Observed, Observer};
pub use variable::VariableRefresh;
pub use verdict::{Conditions, Finding, Verdict, judge};

/// Displays report their rate only roughly, and a queue lets a few extra frames through.
const CLEARLY_FASTER: f64 = 1.25;
/// A display that does not report its rate is taken to be no faster than this.
const ASSUMED_FASTEST_HZ: f64 = 165.0;

/// OpenGL on Wayland never tears: with vsync off, the compositor shows the newest whole frame.
pub fn can_tear(window_system: &str) -> bool {
    window_system != "Wayland"
}

fn faster_than_display(fps: f64, refresh_hz: Option<f64>) -> bool {
    fps > CLEARLY_FASTER * refresh_hz.unwrap_or(ASSUMED_FASTEST_HZ)
}

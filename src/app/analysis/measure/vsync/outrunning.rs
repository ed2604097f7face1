//! The one sure sign that vsync is not holding frames back.

use crate::frames::DisplayStatus;

/// Displays report their rate only roughly, and a queue lets a few extra frames through.
const CLEARLY_FASTER: f64 = 1.25;
/// A display that does not report its rate is taken to be no faster than this.
const ASSUMED_FASTEST_HZ: f64 = 165.0;

/// Whether frames come faster than any monitor could show them.
pub fn faster_than_display(fps: f64, display: &DisplayStatus) -> bool {
    fps > CLEARLY_FASTER * display.fastest_hz().unwrap_or(ASSUMED_FASTEST_HZ)
}

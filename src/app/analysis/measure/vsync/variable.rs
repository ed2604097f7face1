//! Whether the display has variable refresh. A fixed one shows every frame on its grid of
//! refreshes, at whatever pace the frames are made.

use crate::analysis::measure::screen::is_on_grid;
use crate::frames::{FrameRecord, Purpose, Shown};
use crate::units::millis;

const FEWEST_FRAMES: usize = 20;
/// By chance about a sixth of intervals are on a grid, and more are at the display's top rate.
const SELDOM: f64 = 0.45;
const MOSTLY: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VariableRefresh {
    Active,
    Inactive,
    Unknown,
}

impl VariableRefresh {
    /// The frame rate to test at: far from the grid, but inside the range of any such display.
    pub fn test_rate(refresh_hz: f64) -> f64 {
        (0.7 * refresh_hz).max(51.0).min(0.85 * refresh_hz)
    }

    /// From the frames of every mode, and each rate that the display may have. Also says why.
    pub fn judge(frames: &[FrameRecord], rates_hz: &[f64]) -> (Self, &'static str) {
        let on_grid = |ms: f64| rates_hz.iter().any(|hertz| is_on_grid(ms, 1e3 / hertz));
        // Only a frame that was made off the grid, and slower than any of the rates, can tell.
        let can_tell = |ms: f64| !on_grid(ms) && rates_hz.iter().any(|hertz| ms > 1e3 / hertz);
        let telling = frames.windows(2).filter_map(|pair| {
            let in_a_row = pair[0].shown != Shown::No && pair[1].purpose != Purpose::WarmUp;
            pair[1].shown.interval().filter(|_| in_a_row && can_tell(millis(pair[1].time.raw)))
        });
        let count = telling.clone().count();
        let share_on_grid = telling.filter(|&it| on_grid(millis(it))).count() as f64 / count as f64;
        match () {
            _ if frames.iter().all(|frame| frame.shown == Shown::Unknown) => {
                (Self::Unknown, "it takes display times, which only Wayland compositors give")
            }
            _ if count < FEWEST_FRAMES => (Self::Unknown, "too few frames were shown in its test"),
            _ if share_on_grid > MOSTLY => (Self::Inactive, "frames wait for a fixed refresh"),
            // Frames that tear are off the grid too.
            _ if !frames.iter().any(|frame| frame.display.synced) => {
                (Self::Unknown, "frames keep to no fixed refresh, but may not be synced to any")
            }
            _ if share_on_grid < SELDOM => {
                (Self::Active, "frames reach the screen at the pace they are made")
            }
            _ => (Self::Unknown, "the display times were too uneven; close other programs"),
        }
    }
}

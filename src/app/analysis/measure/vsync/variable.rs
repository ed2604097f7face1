//! Whether the display has variable refresh. A fixed one shows every frame on its grid of
//! refreshes, at whatever pace the frames are made.

use crate::analysis::measure::screen::is_on_grid;
use crate::frames::{FrameRecord, Shown};
use crate::units::millis;

/// The share of so few frames that is on the grid could be luck.
const FEWEST_FRAMES: usize = 20;
/// By chance about a sixth of intervals are on a grid, and more are at the display's top rate.
const SELDOM: f64 = 0.45;
/// On a fixed refresh all would be, but for noise in the timestamps.
const MOSTLY: f64 = 0.7;
/// The test runs at this share of the refresh rate, which is far from both the rate and half of it.
const TEST_SHARE: f64 = 0.7;
/// Many displays vary their refresh only down to 48 Hz, so the test keeps a little above that if it can.
const LEAST_TEST_FPS: f64 = 51.0;
/// Any nearer to the refresh rate, its frames could be taken for ones on the grid.
const HIGHEST_TEST_SHARE: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VariableRefresh {
    Active,
    Inactive,
    Unknown,
}

impl VariableRefresh {
    /// The frame rate to test at.
    pub fn test_rate(refresh_hz: f64) -> f64 {
        (TEST_SHARE * refresh_hz).max(LEAST_TEST_FPS).min(HIGHEST_TEST_SHARE * refresh_hz)
    }

    /// From the frames of each stage, and each rate that the display may have. Also says why.
    pub fn judge(stages: &[&[FrameRecord]], rates_hz: &[f64]) -> (Self, &'static str) {
        let frames = || stages.iter().copied().flatten();
        if frames().all(|frame| frame.shown == Shown::Unknown) {
            return (Self::Unknown, "this desktop does not say when frames are shown");
        }

        let on_grid = |ms: f64| rates_hz.iter().any(|hertz| is_on_grid(ms, 1e3 / hertz));
        // Only a frame that was made off the grid, and slower than the fastest rate, can tell.
        let can_tell = |ms: f64| !on_grid(ms) && rates_hz.iter().any(|hertz| ms > 1e3 / hertz);
        let intervals_ms: Vec<f64> = stages
            .iter()
            .flat_map(|stage| stage.windows(2))
            .filter(|pair| pair[0].shown != Shown::No && can_tell(millis(pair[1].time.raw)))
            .filter_map(|pair| pair[1].shown.interval().map(millis))
            .collect();
        if intervals_ms.len() < FEWEST_FRAMES {
            return (Self::Unknown, "too few frames were shown in its test");
        }

        let count_on_grid = intervals_ms.iter().filter(|&&ms| on_grid(ms)).count();
        let share_on_grid = count_on_grid as f64 / intervals_ms.len() as f64;
        if share_on_grid > MOSTLY {
            (Self::Inactive, "frames wait for a fixed refresh")
        } else if !frames().any(|frame| frame.display.synced) {
            // Frames that tear are off the grid too.
            (Self::Unknown, "frames keep to no fixed refresh, but tearing would look the same")
        } else if share_on_grid < SELDOM {
            (Self::Active, "frames reach the screen at the pace they are made")
        } else {
            (Self::Unknown, "the display times were too uneven; close other programs")
        }
    }
}

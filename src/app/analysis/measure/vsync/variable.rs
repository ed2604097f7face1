//! Whether the screen has variable refresh. A test makes frames at a rate that fits no fixed refresh.
//! A variable screen shows each at the pace it was made, and a fixed one shows it on its grid.

use crate::analysis::measure::refresh::{is_on_grid, repeats};
use crate::frames::{FrameRecord, Shown};
use crate::units::millis;

/// The share of so few frames that is on the grid could be luck.
const FEWEST_FRAMES: usize = 20;
/// By chance a sixth of all intervals are on a grid, so this many long ones in a row are not.
const FEWEST_REPEATS: usize = 5;
/// A fixed refresh would have all on its grid, but for noise in the timestamps.
const MOSTLY: f64 = 0.8;
/// A frame is followed if its display interval is within this share of its own time.
const SAME_TIME: f64 = 0.05;
/// The test runs at this share of the refresh rate, which is far from both the rate and half of it.
const TEST_SHARE: f64 = 0.7;
/// Many screens vary their refresh only down to this rate.
const USUAL_FLOOR_HZ: f64 = 48.0;
/// The test keeps a little above that if it can.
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

    /// From the frames of the test. Also says why.
    pub fn judge(test: &[FrameRecord], refresh_hz: f64) -> (Self, &'static str) {
        let period_ms = 1e3 / refresh_hz;
        // A frame that was made on the grid, or under the floor, looks the same on either kind of screen.
        let longest_ms = 1e3 / USUAL_FLOOR_HZ.min(TEST_SHARE * refresh_hz);
        let can_tell =
            |ms: f64| (period_ms..longest_ms).contains(&ms) && !is_on_grid(ms, period_ms);
        let telling: Vec<_> = timed(test).filter(|frame| can_tell(frame.made_ms)).collect();
        if telling.len() < FEWEST_FRAMES {
            return (Self::Unknown, "too few frames were shown at the rate of its test");
        }

        let is_on_the_grid = |frame: &&Timed| is_on_grid(frame.shown_ms, period_ms);
        let mostly_on_the_grid = |frames: &[Timed]| {
            frames.iter().filter(is_on_the_grid).count() as f64 >= MOSTLY * frames.len() as f64
        };
        // Either kind shows a frame after just one period when it catches up, so only longer ones prove a grid.
        let held: Vec<_> =
            telling.iter().copied().filter(|it| repeats(it.shown_ms, period_ms) > 0).collect();
        if held.len() >= FEWEST_REPEATS && mostly_on_the_grid(&held) && mostly_on_the_grid(&telling)
        {
            (Self::Inactive, "frames wait for a fixed refresh")
        } else if !most_are_followed(telling.into_iter()) {
            (Self::Unknown, "the display times were too uneven; close other programs")
        } else if test.iter().any(|frame| frame.display.synced) {
            (Self::Active, "within its range, frames reach the screen at the pace they are made")
        } else {
            (Self::Unknown, "frames keep to no fixed refresh, but tearing would look the same")
        }
    }
}

/// Whether the screen showed most of these frames at the pace at which they were made.
pub fn follows_frames(frames: &[FrameRecord]) -> bool {
    most_are_followed(timed(frames))
}

/// The time since the frame before: as it was made, and as it was shown.
#[derive(Clone, Copy)]
struct Timed {
    made_ms: f64,
    shown_ms: f64,
}

fn timed(frames: &[FrameRecord]) -> impl Iterator<Item = Timed> {
    let after_a_shown_one = frames.windows(2).filter(|pair| pair[0].shown != Shown::No);
    after_a_shown_one.filter_map(|pair| {
        Some(Timed {
            made_ms: millis(pair[1].time.raw),
            shown_ms: millis(pair[1].shown.interval()?),
        })
    })
}

fn most_are_followed(frames: impl Iterator<Item = Timed>) -> bool {
    let is_followed = |frame: &Timed| (frame.shown_ms / frame.made_ms - 1.0).abs() < SAME_TIME;
    let (followed, others): (Vec<_>, Vec<_>) = frames.partition(is_followed);
    followed.len() > others.len()
}

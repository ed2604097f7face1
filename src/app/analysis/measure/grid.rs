//! The screen's rate, where the display states it or its times prove it.
//!
//! Even intervals prove nothing: a cap gives them too, and so does a steady game under variable
//! refresh. A rate is proved where frames were made to fit it. Either they stayed for differing whole
//! numbers of refreshes, or many were dropped while the rest came evenly.

use super::refresh::{is_a_grid, is_on_grid, periods_off_grid, repeats};
use super::tally::{Bin, percentile};
use crate::frames::SHORTEST_PERIOD_MS;

/// The shortest usual interval may be this many refreshes long.
const MOST_PARTS: u8 = 12;
/// A grid slower than this is more likely every second or third refresh of a faster display.
const LONGEST_PERIOD_MS: f64 = 1e3 / 45.0;
/// A claimed period is borne out by intervals within this share of it.
const TRUE_CLAIM: f64 = 0.01;
/// A proof takes this many frames that were made to fit, each within this share of a period of the grid.
/// A screen keeps better time than that, and a game's own long frames do not.
const FEWEST_FITTED: u64 = 5;
const TIGHT: f64 = 0.04;
/// Any screen drops a frame now and then, but not this share of them.
const MANY_DROPPED: f64 = 0.04;

/// The claimed period if the intervals bear it out, or else the longest that they prove.
pub fn period_ms(intervals: &[Bin], dropped: u64, claimed_ms: Option<f64>) -> Option<f64> {
    if let Some(claimed_ms) = claimed_ms.filter(|&ms| fits(intervals, ms)) {
        let period_ms = refined(intervals, claimed_ms);
        if (period_ms / claimed_ms - 1.0).abs() < TRUE_CLAIM {
            return Some(period_ms);
        }
    }
    // A tenth of the way up, so that a few stray timestamps do not count.
    let shortest_usual_ms = percentile(intervals, 100);
    let drops_many =
        dropped >= FEWEST_FITTED && dropped as f64 > MANY_DROPPED * count(intervals.iter()) as f64;
    let is_proved = |period_ms: f64| {
        let is_the_interval_itself = repeats(shortest_usual_ms, period_ms) == 0;
        drops_many && is_the_interval_itself || has_differing_stays(intervals, period_ms)
    };
    (1..=MOST_PARTS)
        .map(|parts| shortest_usual_ms / f64::from(parts))
        .filter(|period_ms| (SHORTEST_PERIOD_MS..LONGEST_PERIOD_MS).contains(period_ms))
        .map(|period_ms| refined(intervals, period_ms))
        .find(|&period_ms| fits(intervals, period_ms) && is_proved(period_ms))
}

fn has_differing_stays(intervals: &[Bin], period_ms: f64) -> bool {
    let usual_repeats = repeats(percentile(intervals, 500), period_ms);
    let others = || intervals.iter().filter(|bin| repeats(bin.ms, period_ms) != usual_repeats);
    let fitted = count(others().filter(|bin| periods_off_grid(bin.ms, period_ms) < TIGHT));
    fitted >= FEWEST_FITTED && is_a_grid(fitted, count(others()))
}

fn fits(intervals: &[Bin], period_ms: f64) -> bool {
    is_a_grid(count(on_grid(intervals, period_ms)), count(intervals.iter()))
}

/// The mean of the intervals on a rough grid gives a finer one.
fn refined(intervals: &[Bin], rough_period_ms: f64) -> f64 {
    let mut total_ms = 0.0;
    let mut refreshes = 0.0;
    for bin in on_grid(intervals, rough_period_ms) {
        total_ms += bin.count as f64 * bin.ms;
        refreshes += bin.count as f64 * (bin.ms / rough_period_ms).round();
    }
    total_ms / refreshes
}

fn on_grid(intervals: &[Bin], period_ms: f64) -> impl Iterator<Item = &Bin> {
    intervals.iter().filter(move |bin| is_on_grid(bin.ms, period_ms))
}

fn count<'a>(bins: impl Iterator<Item = &'a Bin>) -> u64 {
    bins.map(|bin| bin.count).sum()
}

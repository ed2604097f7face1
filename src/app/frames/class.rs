//! Which figures a frame counts in. It is decided once, here, for the HUD, the summary and `analyze`.

use super::{FrameRecord, Pacing, QUEUED_FRAMES, Strategy, is_freeze, is_long};
use crate::units::millis;
use std::time::Duration;

/// After a change, the driver's queue fills or drains, and a smoothing strategy finds the new rate.
pub const SETTLING: Duration = Duration::from_millis(400);
/// One freeze can show in several frames: one comes late to the screen, and the next measures the
/// time. More than this in a row are the machine's pace.
const MOST_FROZEN_IN_A_ROW: u32 = 3;
/// A full queue drains within this, even at 30 Hz. A longer frame is a fault, and no part of a change.
const LONGEST_WHILE_CHANGING_MS: f64 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FrameClass {
    /// It counts in every figure.
    #[default]
    Ordinary,
    /// It straddles a change of mode, or was queued behind the old mode's frames. Its length is that
    /// of neither mode.
    Changing,
    /// It came soon after the start, or a change of mode or strategy. It counts in all but judder.
    Settling,
    /// A freeze is reported, but says nothing of its mode.
    Freeze,
}

impl FrameClass {
    pub fn speaks_for_its_mode(self) -> bool {
        matches!(self, Self::Ordinary | Self::Settling)
    }
}

/// Takes a run's frames in order. It reads only what a log keeps, so a log gives the same classes.
#[derive(Default)]
pub struct Classifier {
    last: Option<(Pacing, Strategy)>,
    since_change: Duration,
    changing_frames_left: usize,
    frozen_in_a_row: u32,
    /// The length of the last frame that was no freeze.
    usual: Duration,
}

impl Classifier {
    pub fn classify(&mut self, frame: &FrameRecord) -> FrameClass {
        let last = self.last.replace((frame.pacing, frame.strategy));
        if last != self.last {
            self.since_change = Duration::ZERO;
        }
        if last.is_some_and(|(pacing, _)| pacing != frame.pacing) {
            self.changing_frames_left = 1 + QUEUED_FRAMES;
        }
        let is_soon_after_a_change = self.since_change < SETTLING;
        self.since_change += frame.time.raw;

        let ms = millis(frame.time.raw.max(frame.shown.interval().unwrap_or_default()));
        // A new cap makes frames longer than those before, and that is no fault.
        let usual_ms = millis(self.usual).max(frame.pacing.cap.map_or(0.0, |cap| 1e3 / cap));
        if ms >= LONGEST_WHILE_CHANGING_MS && is_long(ms, usual_ms, None) {
            self.changing_frames_left = 0;
        }
        self.frozen_in_a_row = if is_freeze(ms, usual_ms) { self.frozen_in_a_row + 1 } else { 0 };
        if (1..=MOST_FROZEN_IN_A_ROW).contains(&self.frozen_in_a_row) {
            return FrameClass::Freeze;
        }
        self.usual = frame.time.raw;
        if !is_soon_after_a_change {
            self.changing_frames_left = 0;
            return FrameClass::Ordinary;
        }
        if self.changing_frames_left == 0 {
            return FrameClass::Settling;
        }
        self.changing_frames_left -= 1;
        FrameClass::Changing
    }
}

#[cfg(test)]
pub mod tests {
    use super::FrameClass::*;
    use super::*;
    use crate::frames::Shown;

    /// The frames, each with its class.
    pub fn classified(frames: impl IntoIterator<Item = FrameRecord>) -> Vec<FrameRecord> {
        let mut classifier = Classifier::default();
        frames.into_iter().map(|it| FrameRecord { class: classifier.classify(&it), ..it }).collect()
    }

    /// Each frame is its cap, its length and its display interval. A second of the first comes before.
    fn classes(frames: &[(f64, u64, u64)]) -> Vec<FrameClass> {
        let ms = Duration::from_millis;
        let lead = vec![frames[0]; 1 + 1000 / frames[0].1 as usize];
        let records = lead.iter().chain(frames).map(|&(cap, time, interval)| FrameRecord {
            pacing: Pacing::UNCAPPED.with_cap(cap),
            ..FrameRecord::plain(ms(time), Shown::after(ms(interval)))
        });
        classified(records)[lead.len()..].iter().map(|frame| frame.class).collect()
    }

    #[test]
    fn a_change_of_mode_costs_four_frames_and_its_judder_waits_for_400_ms() {
        let frames = [&[(50.0, 20, 20)], &[(12.5, 80, 80); 6][..]].concat();
        assert_eq!(
            classes(&frames),
            [Ordinary, Changing, Changing, Changing, Changing, Settling, Ordinary]
        );
    }

    #[test]
    fn both_frames_of_a_freeze_are_found_even_just_after_a_change() {
        let frames =
            [(50.0, 20, 20), (25.0, 40, 40), (25.0, 40, 500), (25.0, 500, 40), (25.0, 40, 40)];
        assert_eq!(classes(&frames), [Ordinary, Changing, Freeze, Freeze, Ordinary]);
    }

    #[test]
    fn a_stall_just_after_a_change_is_not_passed_over_with_it() {
        assert_eq!(
            classes(&[(100.0, 10, 10), (50.0, 20, 20), (50.0, 240, 240)]),
            [Ordinary, Changing, Settling]
        );
    }

    #[test]
    fn a_slow_machine_and_a_low_cap_do_not_go_on_freezing() {
        let slowed = [&[(50.0, 20, 20)], &[(50.0, 400, 400); 5][..]].concat();
        assert_eq!(classes(&slowed), [Ordinary, Freeze, Freeze, Freeze, Ordinary, Ordinary]);
        let capped = [(50.0, 20, 20), (2.0, 500, 500), (2.0, 500, 500), (50.0, 500, 500)];
        assert_eq!(classes(&capped), [Ordinary, Changing, Ordinary, Changing]);
    }
}

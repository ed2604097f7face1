//! Watches a run without disturbing it. It can prove that vsync is dead; proving that it works
//! takes the probe of `judder compare`.

use super::outrunning::faster_than_display;
use crate::frames::{DisplayStatus, FrameTime};
use serde::Serialize;
use std::time::Duration;

/// The frames that are judged together.
const WINDOW: Duration = Duration::from_millis(500);
/// How far from the refresh period a frame can be and still count as at that rate.
const ONE_PERIOD: f64 = 0.12;
/// How far from the refresh rate the frames of a whole window can be and still keep its pace.
const SAME_PACE: f64 = 0.03;
/// If our own work fills this share of a frame, it explains the frame's length, and vsync need not.
const MOSTLY_WORK: f64 = 0.75;
/// If the cap holds back this share of the frames, it sets the pace.
const OFTEN_CAPPED: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Observed {
    #[default]
    Pending,
    NoDisplay,
    /// The frame times are from a log, and say nothing of this display.
    Replay,
    /// Faster than the display, so nothing waits for it.
    Free,
    AtRefresh,
    /// Our limiter sets the pace, and hides whatever vsync would do.
    Capped,
    Unclear,
}

#[derive(Default)]
pub struct Observer {
    pub latest: Observed,
    since_latest: Counts,
}

#[derive(Default)]
struct Counts {
    time: Duration,
    frames: u32,
    capped: u32,
    /// Frames that our own `--load` made as long as they were.
    busy: u32,
    /// Frames that took one refresh, and not because of `--load`.
    at_refresh: u32,
}

impl Observer {
    pub fn add(&mut self, frame: FrameTime, display: &DisplayStatus) {
        let seconds = frame.raw.as_secs_f64();
        let is_busy = frame.extra_work.as_secs_f64() > MOSTLY_WORK * seconds;
        let took_one_period = |hertz: f64| (seconds * hertz - 1.0).abs() < ONE_PERIOD;

        let counts = &mut self.since_latest;
        counts.time += frame.raw;
        counts.frames += 1;
        counts.capped += u32::from(frame.capped);
        counts.busy += u32::from(is_busy);
        counts.at_refresh += u32::from(!is_busy && display.possible_hz().any(took_one_period));
        if counts.time >= WINDOW {
            self.latest = std::mem::take(counts).judge(display);
        }
    }
}

impl Counts {
    fn judge(&self, display: &DisplayStatus) -> Observed {
        let fps = f64::from(self.frames) / self.time.as_secs_f64();
        let is_capped = f64::from(self.capped) > OFTEN_CAPPED * f64::from(self.frames);
        let has_pace_of = |hertz: f64| self.busy == 0 && (fps / hertz - 1.0).abs() < SAME_PACE;
        // macOS may hold frames to 120 FPS on a 60 Hz display, which is not running free.
        let is_doubled = !is_capped && display.possible_hz().any(|hertz| has_pace_of(2.0 * hertz));

        if faster_than_display(fps, display) {
            if is_doubled { Observed::Unclear } else { Observed::Free }
        } else if is_capped {
            Observed::Capped
        } else if self.at_refresh > self.frames / 2 || display.possible_hz().any(has_pace_of) {
            // A loop that wakes unevenly has few frames of one period, but still keeps the pace.
            Observed::AtRefresh
        } else {
            Observed::Unclear
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frames::MonitorRates;

    fn display(own: Option<f64>, connected: &[f64]) -> DisplayStatus {
        let monitors = MonitorRates::new(own, connected.iter().copied());
        DisplayStatus { monitors, ..DisplayStatus::default() }
    }

    #[test]
    fn frames_run_free_only_if_they_outrun_every_monitor() {
        for (fps, observed) in
            [(144, Observed::AtRefresh), (100, Observed::Unclear), (200, Observed::Free)]
        {
            let mut observer = Observer::default();
            let frame = FrameTime::plain(Duration::from_secs(1) / fps);
            (0..fps).for_each(|_| observer.add(frame, &display(Some(60.0), &[60.0, 144.0])));
            assert_eq!(observer.latest, observed);
        }
    }

    fn observe(refresh_hz: Option<f64>, fps: u32, capped: bool, work_ms: u64) -> Observed {
        let (mut observer, extra_work) = (Observer::default(), Duration::from_millis(work_ms));
        let frame =
            FrameTime { capped, extra_work, ..FrameTime::plain(Duration::from_secs(1) / fps) };
        (0..fps).for_each(|_| observer.add(frame, &display(refresh_hz, &[])));
        observer.latest
    }

    #[test]
    fn only_a_wait_that_is_not_ours_counts_as_the_displays() {
        assert_eq!(observe(Some(60.0), 61, false, 0), Observed::AtRefresh);
        assert_eq!(observe(Some(60.0), 60, true, 0), Observed::Capped);
        assert_eq!(observe(Some(60.0), 60, false, 15), Observed::Unclear);
        assert_eq!(observe(Some(60.0), 120, false, 0), Observed::Unclear);
        assert_eq!(observe(None, 60, false, 0), Observed::Unclear);
    }

    #[test]
    fn uneven_wake_ups_at_the_displays_rate_count_as_at_that_rate() {
        let mut observer = Observer::default();
        for ms in [14, 26].repeat(25) {
            observer.add(FrameTime::plain(Duration::from_millis(ms)), &display(Some(50.0), &[]));
        }
        assert_eq!(observer.latest, Observed::AtRefresh);
    }

    #[test]
    fn outrunning_the_display_shows_even_under_a_cap() {
        assert_eq!(observe(Some(60.0), 144, true, 0), Observed::Free);
        assert_eq!(observe(None, 900, false, 0), Observed::Free);
        assert_eq!(observe(Some(360.0), 360, false, 0), Observed::AtRefresh);
    }
}

//! Watches a run without disturbing it. It can prove that vsync is dead; proving that it works
//! takes the probe of `judder compare`.

use super::faster_than_display;
use crate::frames::FrameTime;
use serde::Serialize;
use std::time::Duration;

const WINDOW: Duration = Duration::from_millis(500);
/// How far from the refresh period a frame can be and still count as at that rate.
const TOLERANCE: f64 = 0.12;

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
    /// These are sums since `latest` was judged.
    time: Duration,
    frames: u32,
    capped: u32,
    /// Frames that our own `--load` made as long as they were.
    busy: u32,
    at_refresh: u32,
    at_twice_refresh: u32,
}

impl Observer {
    pub fn add(&mut self, frame: FrameTime, refresh_hz: Option<f64>) {
        let FrameTime { raw: interval, capped, extra_work, .. } = frame;
        let one_period = |hertz: f64| (interval.as_secs_f64() * hertz - 1.0).abs() < TOLERANCE;
        let busy = extra_work > interval * 3 / 4;
        self.time += interval;
        self.frames += 1;
        self.capped += u32::from(capped);
        self.busy += u32::from(busy);
        self.at_refresh += u32::from(!busy && refresh_hz.is_some_and(one_period));
        self.at_twice_refresh +=
            u32::from(!busy && !capped && refresh_hz.is_some_and(|hertz| one_period(2.0 * hertz)));
        if self.time < WINDOW {
            return;
        }
        let Self { time, frames, capped, busy, at_refresh, at_twice_refresh, .. } =
            std::mem::take(self);
        let fps = f64::from(frames) / time.as_secs_f64();
        // A loop that wakes unevenly has few frames of one period, but still one frame for each refresh.
        let keeps_pace =
            busy == 0 && refresh_hz.is_some_and(|hertz| (fps / hertz - 1.0).abs() < 0.03);
        // macOS may hold frames to 120 FPS on a 60 Hz display, which is not running free.
        self.latest = if at_twice_refresh > frames * 9 / 10 {
            Observed::Unclear
        } else if faster_than_display(fps, refresh_hz) {
            Observed::Free
        } else if capped > frames / 4 {
            Observed::Capped
        } else if at_refresh > frames / 2 || keeps_pace {
            Observed::AtRefresh
        } else {
            Observed::Unclear
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn observe(refresh_hz: Option<f64>, fps: u32, capped: bool, work_ms: u64) -> Observed {
        let (mut observer, extra_work) = (Observer::default(), Duration::from_millis(work_ms));
        let frame =
            FrameTime { capped, extra_work, ..FrameTime::plain(Duration::from_secs(1) / fps) };
        (0..fps).for_each(|_| observer.add(frame, refresh_hz));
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
            observer.add(FrameTime::plain(Duration::from_millis(ms)), Some(50.0));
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

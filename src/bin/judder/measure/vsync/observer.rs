//! Watches a run without disturbing it. It can prove that vsync is dead; proving that it works
//! takes the probe of `judder compare`.

use super::faster_than_display;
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
    refresh_hz: Option<f64>,
    latest: Observed,
    window: Window,
    stuck: bool,
}

#[derive(Default)]
struct Window {
    time: Duration,
    frames: u32,
    capped: u32,
    at_refresh: u32,
    at_twice_refresh: u32,
}

impl Observer {
    /// For a run in which there is nothing to observe.
    pub fn stuck_at(latest: Observed) -> Self {
        Self { latest, stuck: true, ..Self::default() }
    }

    pub fn refresh_hz(&self) -> Option<f64> {
        self.refresh_hz
    }

    pub fn set_refresh_hz(&mut self, refresh_hz: Option<f64>) {
        self.refresh_hz = refresh_hz;
    }

    pub fn latest(&self) -> Observed {
        self.latest
    }

    /// For when vsync or the cap has changed.
    pub fn restart(&mut self) {
        if !self.stuck {
            (self.latest, self.window) = Default::default();
        }
    }

    /// `capped` is whether the limiter held the frame back, and `extra_work` is our own load in it.
    pub fn record(&mut self, interval: Duration, capped: bool, extra_work: Duration) {
        if self.stuck {
            return;
        }
        let one_period = |hertz: f64| (interval.as_secs_f64() * hertz - 1.0).abs() < TOLERANCE;
        let busy = extra_work > interval * 3 / 4;
        let window = &mut self.window;
        window.time += interval;
        window.frames += 1;
        window.capped += u32::from(capped);
        window.at_refresh += u32::from(!busy && self.refresh_hz.is_some_and(one_period));
        window.at_twice_refresh += u32::from(
            !busy && !capped && self.refresh_hz.is_some_and(|hertz| one_period(2.0 * hertz)),
        );
        if window.time < WINDOW {
            return;
        }
        let Window { time, frames, capped, at_refresh, at_twice_refresh } = std::mem::take(window);
        // macOS may hold frames to 120 FPS on a 60 Hz display, which is not running free.
        self.latest = if at_twice_refresh > frames * 9 / 10 {
            Observed::Unclear
        } else if faster_than_display(f64::from(frames) / time.as_secs_f64(), self.refresh_hz) {
            Observed::Free
        } else if capped > frames / 4 {
            Observed::Capped
        } else if at_refresh > frames / 2 {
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
        let mut observer = Observer::default();
        observer.set_refresh_hz(refresh_hz);
        for _ in 0..fps {
            observer.record(Duration::from_secs(1) / fps, capped, Duration::from_millis(work_ms));
        }
        observer.latest()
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
    fn outrunning_the_display_shows_even_under_a_cap() {
        assert_eq!(observe(Some(60.0), 144, true, 0), Observed::Free);
        assert_eq!(observe(None, 900, false, 0), Observed::Free);
        assert_eq!(observe(Some(360.0), 360, false, 0), Observed::AtRefresh);
    }
}

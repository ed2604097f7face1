//! Which refresh of a fixed-rate screen would show each frame, worked out from its swap.
//!
//! A frame goes to the first refresh after it is finished, unless the next frame is finished by then
//! too and replaces it. With vsync it is not replaced, and the next frame waits for one more refresh.

use crate::analysis::measure::refresh::{is_on_grid, repeats};
use crate::frames::{FrameClass, FrameRecord, Shown, USUAL_HZ};
use crate::units::{from_millis, millis};

/// What is known of the screen that frames go to.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    pub refresh_hz: Option<f64>,
    /// Whether swaps really wait for a refresh. A driver can ignore vsync, or force it.
    pub swaps_wait: bool,
}

impl Screen {
    /// A screen that gives no rate is supposed to have the usual one.
    pub fn hertz(self) -> f64 {
        self.refresh_hz.unwrap_or(USUAL_HZ)
    }

    pub fn period_ms(self) -> f64 {
        1e3 / self.hertz()
    }
}

/// Its times count from the first frame.
#[derive(Default)]
pub struct Estimator {
    /// The latest frame, whose fate the next one decides, and its start.
    waiting: Option<FrameRecord>,
    start_ms: f64,
    /// Any one refresh. The others are whole periods from it.
    a_refresh_ms: f64,
    last_shown_ms: Option<f64>,
}

impl Estimator {
    /// Returns the frame before `next`, and what would have become of it.
    pub fn add(&mut self, next: &FrameRecord, screen: Screen) -> Option<(FrameRecord, Shown)> {
        let frame = self.waiting.replace(*next)?;
        let start_ms = self.start_ms;
        self.start_ms += millis(next.time.raw);
        self.place_refreshes(&frame, start_ms, screen);

        let period_ms = screen.period_ms();
        let is_taken = |ms: f64| self.last_shown_ms.is_some_and(|last| ms < last + period_ms / 2.0);
        let mut refresh_ms = self.first_after(start_ms + millis(frame.drawing), period_ms);
        if screen.swaps_wait && is_taken(refresh_ms) {
            refresh_ms += period_ms;
        }
        let is_replaced = !screen.swaps_wait && self.start_ms + millis(next.drawing) < refresh_ms;
        if is_replaced || is_taken(refresh_ms) {
            return Some((frame, Shown::No));
        }
        let refreshes_since = |last_ms| 1 + repeats(refresh_ms - last_ms, period_ms);
        let stay = self.last_shown_ms.replace(refresh_ms).map(refreshes_since);
        let interval = stay.map(|refreshes| from_millis(refreshes as f64 * period_ms));
        Some((frame, Shown::Yes { interval, latency: Some(from_millis(refresh_ms - start_ms)) }))
    }

    fn place_refreshes(&mut self, frame: &FrameRecord, start_ms: f64, screen: Screen) {
        let period_ms = screen.period_ms();
        let is_new_mode = frame.class == FrameClass::Changing || frame.number == 1;
        let was_let_go_by_vsync = screen.swaps_wait
            && !frame.time.capped
            && is_on_grid(millis(frame.time.raw), period_ms);
        if let Some(latency) = frame.shown.latency().filter(|_| frame.display.synced) {
            self.a_refresh_ms = start_ms + millis(latency);
        } else if was_let_go_by_vsync {
            self.a_refresh_ms = start_ms;
        } else if is_new_mode && frame.shown != Shown::No {
            // Nothing tells where the refreshes are, so a new mode starts half way between two.
            self.a_refresh_ms = start_ms + millis(frame.drawing) + period_ms / 2.0;
            // The last picture moves with them, or it would seem to have stayed for longer.
            self.last_shown_ms =
                self.last_shown_ms.map(|ms| self.first_after(ms - period_ms / 4.0, period_ms));
        }
    }

    fn first_after(&self, ms: f64, period_ms: f64) -> f64 {
        let periods = ((ms - self.a_refresh_ms) / period_ms).floor() + 1.0;
        self.a_refresh_ms + periods * period_ms
    }
}

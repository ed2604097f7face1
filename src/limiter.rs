//! When each frame of a capped loop should start.

use std::time::Duration;

/// The schedule of a frame limiter. The waiting is yours to do.
///
/// Deadlines are absolute, so a late wake-up delays one frame and not all that follow. A frame
/// that is late by a whole period starts the schedule afresh, so no burst follows a stall. The clock should
/// be monotonic: if it steps back, the deadline already given is that much further away.
///
/// ```
/// use std::time::Duration;
///
/// let ms = Duration::from_millis;
/// let mut limiter = judder::Limiter::new(50.0).unwrap();
/// limiter.start_frame(ms(1000));
/// assert_eq!(limiter.deadline(), ms(1020));
/// limiter.start_frame(ms(1023)); // woke 3 ms late
/// assert_eq!(limiter.deadline(), ms(1040));
/// limiter.start_frame(ms(5000)); // stalled
/// assert_eq!(limiter.deadline(), ms(5020));
/// ```
#[derive(Clone, Debug)]
pub struct Limiter {
    fps: f64,
    origin: Duration,
    /// Frames started since `origin`. Adding up rounded periods instead would drift.
    frames: u64,
}

impl Limiter {
    /// A schedule of `fps` frames a second. `None` unless that is finite and above zero.
    #[must_use]
    pub fn new(fps: f64) -> Option<Self> {
        (fps.is_finite() && fps > 0.0).then_some(Self { fps, origin: Duration::ZERO, frames: 0 })
    }

    /// The schedule for a cap that is set after the frame which started at `last_start`.
    pub(crate) fn counting_from(last_start: Option<Duration>, fps: Option<f64>) -> Option<Self> {
        let mut limiter = Self::new(fps?)?;
        if let Some(start) = last_start {
            limiter.start_frame(start);
        }
        Some(limiter)
    }

    /// The clock reading to wait for before the next frame. Zero before the first.
    #[must_use]
    pub fn deadline(&self) -> Duration {
        self.start_of(self.frames)
    }

    /// Takes the clock reading with which a frame starts, and moves the deadline on.
    pub fn start_frame(&mut self, now: Duration) {
        let stalled = now >= self.start_of(self.frames + 1);
        // If the caller does not wait, or the clock steps back, deadlines must not run far ahead.
        let far_too_early = now < self.start_of(self.frames.saturating_sub(1));
        if self.frames == 0 || stalled || far_too_early {
            self.origin = now;
            self.frames = 0;
        }
        self.frames += 1;
    }

    fn start_of(&self, frame: u64) -> Duration {
        let offset = Duration::try_from_secs_f64(frame as f64 / self.fps);
        self.origin.saturating_add(offset.unwrap_or(Duration::MAX))
    }
}

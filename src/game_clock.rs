//! All of a loop's timing in one type.

use crate::{FixedStep, FpsCounter, FrameTimer, Limiter, MAX_STEP, Steady};
use std::time::Duration;

/// The time of a game: smoothed, and if you wish capped, paused, scaled and cut into fixed steps.
///
/// Call [`tick`](Self::tick) once a frame with a reading of any monotonic clock. The other methods
/// then describe that frame.
///
/// ```
/// use judder::{GameClock, Sleeper};
/// use std::time::{Duration, Instant};
///
/// let (mut clock, mut sleeper, start) = (GameClock::new(), Sleeper::new(), Instant::now());
/// clock.set_cap(Some(60.0));
/// clock.set_fixed_step(Duration::from_millis(10));
/// while clock.elapsed() < Duration::from_millis(100) {
///     clock.tick(sleeper.wait_until(clock.deadline(), || start.elapsed()));
///     for _ in 0..clock.fixed_steps() {
///         // Move the physics on by 10 ms.
///     }
///     // Draw `clock.blend()` of the way between the last two states, and swap.
/// }
/// ```
#[derive(Clone, Debug)]
pub struct GameClock {
    timer: FrameTimer,
    steady: Steady,
    fps: FpsCounter,
    cap: Option<f64>,
    limiter: Option<Limiter>,
    fixed: Option<FixedStep>,
    paused: bool,
    scale: f64,
    last_reading: Option<Duration>,
    step: Duration,
    elapsed: Duration,
    fixed_steps: u32,
}

impl GameClock {
    /// A clock that runs at full speed, with no cap and no fixed step.
    #[must_use]
    pub fn new() -> Self {
        Self {
            timer: FrameTimer::new(),
            steady: Steady::new(),
            fps: FpsCounter::new(),
            cap: None,
            limiter: None,
            fixed: None,
            paused: false,
            scale: 1.0,
            last_reading: None,
            step: Duration::ZERO,
            elapsed: Duration::ZERO,
            fixed_steps: 0,
        }
    }

    /// Starts a frame. The first has nothing before it, so its step is zero.
    pub fn tick(&mut self, now: Duration) {
        self.last_reading = Some(now);
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
        let Some(measured) = self.timer.tick(now) else { return };
        self.fps.record(measured);
        let smoothed = self.steady.step(measured);
        self.step = if self.paused { Duration::ZERO } else { smoothed.mul_f64(self.scale) };
        self.elapsed = self.elapsed.saturating_add(self.step);
        if let Some(fixed) = &mut self.fixed {
            self.fixed_steps = fixed.advance(self.step);
        }
    }

    /// The game time to move by in this frame: [`Steady`]'s step, scaled, and zero while paused.
    #[must_use]
    pub fn step(&self) -> Duration {
        self.step
    }

    /// [`step`](Self::step) in seconds.
    #[must_use]
    pub fn step_secs(&self) -> f32 {
        self.step.as_secs_f32()
    }

    /// The sum of all steps so far.
    #[must_use]
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The frame rate over the last ten frames, in real time. `None` until one has been timed.
    #[must_use]
    pub fn fps(&self) -> Option<f64> {
        self.fps.over_frames()
    }

    /// Cuts game time into steps of this length from the next frame on. Zero turns that off.
    ///
    /// A frame is given no more steps than cover [`MAX_STEP`]. For a tighter bound, feed
    /// [`step`](Self::step) to a [`FixedStep`] of your own.
    pub fn set_fixed_step(&mut self, length: Duration) {
        if self.fixed.as_ref().map(FixedStep::step_length) != Some(length) {
            let most_steps = MAX_STEP.div_duration_f64(length).ceil() as u32;
            self.fixed = FixedStep::new(length, most_steps);
            self.fixed_steps = 0;
        }
    }

    /// How many fixed steps to run in this frame.
    #[must_use]
    pub fn fixed_steps(&self) -> u32 {
        self.fixed_steps
    }

    /// Where to draw between the state before the last fixed step (0) and the state after it (1).
    /// It is 1 if there is no fixed step.
    #[must_use]
    pub fn blend(&self) -> f32 {
        self.fixed.as_ref().map_or(1.0, |fixed| fixed.blend() as f32)
    }

    /// Sets the most frames a second, at any time. A rate that is not above zero is no cap.
    pub fn set_cap(&mut self, fps: Option<f64>) {
        if fps == self.cap {
            return;
        }
        self.cap = fps;
        self.limiter = fps.and_then(Limiter::new);
        if let (Some(limiter), Some(reading)) = (&mut self.limiter, self.last_reading) {
            limiter.start_frame(reading);
        }
    }

    /// The clock reading to wait for before the next [`tick`](Self::tick). Zero with no cap.
    #[must_use]
    pub fn deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline)
    }

    /// Stops or restarts game time from the next frame on. The cap and the frame rate go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether game time is stopped.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Sets the speed of game time from the next frame on: 0.5 is slow motion. It is clamped to
    /// between zero and a million, and NaN counts as zero.
    pub fn set_scale(&mut self, scale: f64) {
        self.scale = if scale > 0.0 { scale.min(1e6) } else { 0.0 };
    }

    /// The speed of game time.
    #[must_use]
    pub fn scale(&self) -> f64 {
        self.scale
    }
}

impl Default for GameClock {
    fn default() -> Self {
        Self::new()
    }
}

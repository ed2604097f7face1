//! Frame timing for game loops.
//!
//! Nothing here reads a clock or sleeps. You read your clock once a frame and pass in a
//! [`Duration`], so any clock will do and any run can be replayed.
//!
//! | To | Use |
//! |---|---|
//! | turn a performance counter into time | [`ticks_to_duration`] |
//! | measure each frame | [`FrameTimer`] |
//! | get a step that is smooth and true | [`Steady`] |
//! | smooth the step the classic way | [`MovingAverage`] |
//! | run physics at a constant rate | [`FixedStep`] |
//! | show a frame rate | [`FpsCounter`] |
//! | cap the frame rate | [`Limiter`] |
//!
//! ```
//! use judder::{FpsCounter, FrameTimer, Steady};
//! use std::time::Instant;
//!
//! let (mut timer, mut steady, mut fps) = (FrameTimer::new(), Steady::new(), FpsCounter::new());
//! let (start, mut angle) = (Instant::now(), 0.0);
//! for _frame in 0..3 {
//!     if let Some(measured) = timer.tick(start.elapsed()) {
//!         fps.record(measured);
//!         angle += 90.0 * steady.step(measured).as_secs_f64();
//!     }
//!     // Draw and swap here.
//! }
//! ```
//!
//! With `default-features = false` this crate has no dependencies.

#![forbid(unsafe_code)]

mod average;
mod fixed_step;
mod fps;
mod limiter;
mod steady;
mod timer;

use std::time::Duration;

pub use average::MovingAverage;
pub use fixed_step::FixedStep;
pub use fps::FpsCounter;
pub use limiter::Limiter;
pub use steady::Steady;
pub use timer::{FrameTimer, ticks_to_duration};

/// The longest step a game should take: clamp with `measured.min(MAX_STEP)`.
///
/// A longer frame is a pause (a debugger, a dragged window, a closed lid), not play. A quarter of
/// a second still keeps true time down to 4 FPS.
pub const MAX_STEP: Duration = Duration::from_millis(250);

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

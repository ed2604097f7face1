//! Frame timing for game loops.
//!
//! Start with [`GameClock`], which is a whole loop's timing:
//!
//! ```
//! let start = std::time::Instant::now();
//! let mut clock = judder::GameClock::new();
//! let mut angle = 0.0;
//! for _frame in 0..3 {
//!     clock.tick(start.elapsed());
//!     angle += 90.0 * clock.step_secs();
//!     // Draw and swap here.
//! }
//! ```
//!
//! You read your clock and pass in a [`Duration`](std::time::Duration), so any clock will do and any run can be
//! replayed. Only [`Sleeper`] waits. The parts also work alone:
//!
//! | To | Use |
//! |---|---|
//! | turn a performance counter into time | [`ticks_to_duration`] |
//! | measure each frame | [`FrameTimer`] |
//! | get a smooth step that keeps real time | [`Steady`] |
//! | smooth the step the classic way | [`MovingAverage`] |
//! | run physics at a constant rate | [`FixedStep`] |
//! | show a frame rate | [`FpsCounter`] |
//! | schedule a capped loop's frames | [`Limiter`] |
//! | pace frames by the display's own times | [`ScreenPacer`] |
//! | wait for a deadline precisely | [`Sleeper`] |
//!
//! With `default-features = false` this crate has no dependencies and no `unsafe`. The feature
//! `display-times` adds `WindowPacer`, which times a window's frames to its display for the least
//! latency. That one reads the clock and waits by itself.

#![cfg_attr(not(feature = "display-times"), forbid(unsafe_code))]
#![deny(unsafe_code)]

mod average;
#[cfg(feature = "display-times")]
mod display_times;
mod fixed_step;
mod fps;
mod game_clock;
mod limiter;
mod pacer;
mod recent;
mod refresh_calls;
mod sleeper;
mod steady;
mod timer;

pub use average::MovingAverage;
#[cfg(feature = "display-times")]
pub use display_times::WindowPacer;
pub use fixed_step::FixedStep;
pub use fps::FpsCounter;
pub use game_clock::GameClock;
pub use limiter::Limiter;
pub use pacer::{FramePlan, ScreenPacer};
pub use sleeper::Sleeper;
pub use steady::Steady;
pub use timer::{FrameTimer, MAX_STEP, ticks_to_duration};

/// The parts of `WindowPacer`, for the `judder` program, which runs them on SDL's clock. This is no part
/// of the library's interface, and may change in any version.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod for_the_program {
    pub use crate::display_times::{
        DisplayTimes, Feedback, FeedbackPacer, Request, Stack, Timing, cap_just_under,
    };
}

#[cfg(all(doctest, feature = "app"))]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;

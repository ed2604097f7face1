//! Asks the system when a window's frames are shown. Only Wayland tells, so elsewhere it gives nothing.

mod display_rate;
mod feedback;
mod feedback_pacer;
mod latency_fault;
mod listener;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the window's Wayland objects come as raw pointers")]
mod wayland;
#[cfg(not(target_os = "linux"))]
#[path = "nothing.rs"]
mod wayland;
mod window_pacer;

pub use window_pacer::WindowPacer;
#[cfg(feature = "app")]
pub use {
    feedback::Feedback,
    feedback_pacer::{FeedbackPacer, Request, Timing, cap_just_under},
    latency_fault::Stack,
    listener::DisplayTimes,
};

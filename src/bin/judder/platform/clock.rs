//! The clocks. Nothing outside `platform` reads one.

use sdl2::sys::{SDL_GetPerformanceCounter, SDL_GetPerformanceFrequency};
use std::num::NonZeroU64;
use std::time::Duration;

/// SDL's performance counter: the judge of all timing here.
///
/// SDL is never initialised. Its counter does not need that, and its event system would swallow
/// SIGINT and SIGTERM.
pub fn now() -> Duration {
    // SAFETY: both functions take nothing and may be called at any time, from any thread.
    let (ticks, frequency) =
        unsafe { (SDL_GetPerformanceCounter(), SDL_GetPerformanceFrequency()) };
    judder::ticks_to_duration(ticks, NonZeroU64::new(frequency).unwrap_or(NonZeroU64::MIN))
}

/// The processor time that all threads of this process have used: C's `clock()`.
pub fn cpu_time() -> Duration {
    cpu_time::ProcessTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

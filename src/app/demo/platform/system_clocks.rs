//! The system's own clocks, and its ways of passing time.

use crate::stop;
use sdl2::sys::{SDL_GetPerformanceCounter, SDL_GetPerformanceFrequency};
use std::num::NonZeroU64;
use std::time::{Duration, SystemTime};

pub use std::thread::sleep;

/// SDL's performance counter. Every figure is by this clock.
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

/// Keeps a core busy, as a game's own work would.
pub fn work_for(time: Duration) {
    let end = now() + time;
    while now() < end && !stop::requested() {
        std::hint::spin_loop();
    }
}

/// The time of day: C's `gettimeofday()`.
pub fn wall_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

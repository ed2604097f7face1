//! A preloaded library that lets `record-demo` film in slow motion. To judder, time passes ten
//! times slower. With `--cfg compositor`, sway's timers take ten times longer instead.

use std::ffi::{CStr, c_char, c_int, c_void};

const SLOWER: i64 = 10;

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// The function that ours stands in for.
///
/// # Safety
/// `F` must be that function's type.
unsafe fn original<F>(name: &CStr) -> F {
    const NEXT: *mut c_void = usize::MAX as _;
    // SAFETY: the caller's promise.
    unsafe { std::mem::transmute_copy(&dlsym(NEXT, name.as_ptr())) }
}

#[cfg(compositor)]
#[unsafe(no_mangle)]
extern "C" fn wl_event_source_timer_update(source: *mut c_void, ms: c_int) -> c_int {
    // sway rounds a refresh of 16.67 ms down.
    let ms = if ms == 16 { 50 * SLOWER / 3 } else { i64::from(ms) * SLOWER };
    // SAFETY: this is libwayland's signature.
    let update: extern "C" fn(*mut c_void, c_int) -> c_int =
        unsafe { original(c"wl_event_source_timer_update") };
    update(source, ms as c_int)
}

#[cfg(not(compositor))]
mod clocks {
    use super::{SLOWER, c_int, original};

    /// Seconds and nanoseconds.
    type Time = [i64; 2];

    fn scaled([seconds, nanos]: Time, times: i64, over: i64) -> Time {
        let nanos = (seconds * 1_000_000_000 + nanos) / over * times;
        [nanos / 1_000_000_000, nanos % 1_000_000_000]
    }

    #[unsafe(no_mangle)]
    extern "C" fn clock_gettime(clock: c_int, time: &mut Time) -> c_int {
        // SAFETY: this is the C library's signature.
        let read: extern "C" fn(c_int, &mut Time) -> c_int = unsafe { original(c"clock_gettime") };
        let status = read(clock, time);
        *time = scaled(*time, 1, SLOWER);
        status
    }

    #[unsafe(no_mangle)]
    extern "C" fn clock_nanosleep(clock: c_int, flags: c_int, time: &Time, _: *mut Time) -> c_int {
        // SAFETY: this is the C library's signature.
        let sleep: extern "C" fn(c_int, c_int, &Time, Option<&mut Time>) -> c_int =
            unsafe { original(c"clock_nanosleep") };
        sleep(clock, flags, &scaled(*time, SLOWER, 1), None)
    }
}

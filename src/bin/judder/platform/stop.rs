//! Ending a run on a signal or at a deadline, even while the driver will not let go.

use super::clock;
use anyhow::{Context, Result};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const CHECK_EVERY: Duration = Duration::from_millis(100);
/// How long the frame loop has to end by itself.
const GRACE: Duration = Duration::from_millis(500);

/// An output can block for good too, as a pipe does whose reader has stalled.
const LAST_WORDS_TIME: Duration = Duration::from_secs(10);

// SAFETY: this is the C library's signature, and ending the process is sound at any time.
unsafe extern "C" {
    /// `process::exit` would run the driver's clean-up while another thread is still inside it.
    safe fn _exit(status: std::ffi::c_int) -> !;
}

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, SIGTERM and SIGHUP ask the run to end instead of killing it.
///
/// Call it once the display and the log are open: opening either can block, and only a plain
/// signal would end that.
pub fn catch_signals() -> Result<()> {
    ctrlc::set_handler(|| SIGNALLED.store(true, Ordering::Relaxed)).context("cannot catch Ctrl-C")
}

pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

/// Runs `work`. If that outlasts a signal or `time_limit`, another thread calls `last_words` and
/// ends the process with the status that it returns.
///
/// On Wayland a synced swap blocks for as long as the window is hidden. The usual cure is to wait
/// for the compositor's frame callback before each swap, but then we would be pacing the loop
/// ourselves, and could not tell whether the driver's vsync works.
pub fn with_watchdog<T>(
    time_limit: Option<Duration>,
    last_words: impl FnOnce() -> u8 + Send,
    work: impl FnOnce() -> T,
) -> T {
    let deadline = time_limit.map_or(Duration::MAX, |limit| clock::now() + limit);
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let working_after = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            while working_after(CHECK_EVERY) {
                if (signalled() || clock::now() >= deadline) && working_after(GRACE) {
                    std::thread::spawn(|| {
                        std::thread::sleep(LAST_WORDS_TIME);
                        let _ = writeln!(
                            std::io::stderr(),
                            "error: gave up waiting for an output or the driver"
                        );
                        _exit(1)
                    });
                    _exit(last_words().into());
                }
            }
        });
        work()
    })
}

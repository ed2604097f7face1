//! Ending a run: by asking, or by force.

use anyhow::{Context, Result};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// An output can block for good, as a pipe does whose reader has stalled.
const SECONDS_OF_PATIENCE: u32 = 10;

// SAFETY: this is the C library's signature, and ending the process is sound at any time.
unsafe extern "C" {
    safe fn _exit(status: std::ffi::c_int) -> !;
}

static REQUESTED: AtomicBool = AtomicBool::new(false);
static RECORDING: AtomicBool = AtomicBool::new(false);
static FAULT: OnceLock<&str> = OnceLock::new();

/// From now on Ctrl-C, SIGTERM and SIGHUP ask the run to end instead of killing it.
///
/// Call it once the display and the log are open: opening either can block, and only a plain
/// signal would end that.
pub fn catch_signals() -> Result<()> {
    ctrlc::set_handler(request).context("cannot catch Ctrl-C")
}

pub fn request() {
    REQUESTED.store(true, Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// For a callback that ends the process if it returns. The recorder finds the loop stuck, reports,
/// and ends the process itself.
#[cfg(not(windows))]
pub fn hand_over(fault: Option<&'static str>) -> ! {
    if let Some(fault) = fault {
        FAULT.get_or_init(|| fault);
    }
    request();
    while RECORDING.load(Relaxed) {
        std::thread::sleep(Duration::from_millis(100));
    }
    exit_now(crate::console::exit_status(outcome()))
}

/// An error if the loop was given up for a fault.
pub fn outcome() -> Result<()> {
    FAULT.get().map_or(Ok(()), |&fault| Err(anyhow::anyhow!(fault)))
}

/// `process::exit` would run the driver's clean-up while another thread is still inside it.
pub fn exit_now(status: u8) -> ! {
    _exit(status.into())
}

/// Ends the process if its owner makes no progress for ten seconds once the run should be over.
pub struct Failsafe(Arc<AtomicBool>);

impl Failsafe {
    pub fn start(is_overdue: impl Fn() -> bool + Send + 'static) -> Self {
        RECORDING.store(true, Relaxed);
        let progress = Arc::new(AtomicBool::new(false));
        let watched = Arc::downgrade(&progress);
        std::thread::spawn(move || {
            let mut idle_seconds = 0;
            while let Some(progressed) = watched.upgrade().map(|it| it.swap(false, Relaxed)) {
                let blocked = !progressed && (requested() || is_overdue());
                idle_seconds = if blocked { idle_seconds + 1 } else { 0 };
                if idle_seconds > SECONDS_OF_PATIENCE {
                    let message = "error: gave up waiting for an output or the driver";
                    let _ = writeln!(std::io::stderr(), "{message}");
                    exit_now(1);
                }
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        Self(progress)
    }

    pub fn note_progress(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Drop for Failsafe {
    fn drop(&mut self) {
        RECORDING.store(false, Relaxed);
    }
}

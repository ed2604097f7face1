//! What a command needs of the world outside, apart from files and clocks.

use crate::console;
use crate::demo::platform::{self, Surface, SurfaceOptions};
use anyhow::Result;

/// Tests put a simulated desk in the place of `ThisMachine`.
pub trait Host: Send + Sync {
    fn open(&self, options: &SurfaceOptions) -> Result<Box<dyn Surface>>;
    /// Writes to standard output.
    fn print(&self, text: &str) -> Result<()>;
    /// Writes a line to standard error.
    fn progress(&self, line: &str);
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;
    /// As `std::env::consts::OS` names it.
    fn os(&self) -> &'static str;
    /// How many GPUs the user has to choose among. It is none where a program can ask for the fastest.
    fn gpus_to_choose_from(&self) -> usize;
    /// If not, the recorder's own clock cannot tell it when a run is over, or stuck.
    fn runs_in_real_time(&self) -> bool;
}

pub struct ThisMachine;

impl Host for ThisMachine {
    fn open(&self, options: &SurfaceOptions) -> Result<Box<dyn Surface>> {
        platform::open(options)
    }

    fn print(&self, text: &str) -> Result<()> {
        console::print(text)
    }

    fn progress(&self, line: &str) {
        console::progress(line);
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn os(&self) -> &'static str {
        std::env::consts::OS
    }

    /// Linux has a render node for each GPU.
    fn gpus_to_choose_from(&self) -> usize {
        let devices = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
        devices.filter(|device| device.file_name().to_string_lossy().starts_with("renderD")).count()
    }

    fn runs_in_real_time(&self) -> bool {
        true
    }
}

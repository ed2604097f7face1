//! The command line. Every value is checked here, so the rest of the program can trust it.

mod values;

use crate::world::Size;
use clap::{ArgAction, Args, Parser};
use std::path::PathBuf;
use std::time::Duration;

const KEYS_AND_EXAMPLES: &str = "\
Keys:
  + -          speed up or down by 15°/s    Space     stop or start the rotation
  Up, Down     throttle, while held         V, C      vsync on or off; next cap
  Left, Right  roll, while held             R, F11    reset; full screen
  drag, wheel  orbit, zoom                  Esc, Q    quit

Examples:
  judder                              spin the model
  judder --vsync off --cap 59.94      pace it in software instead
  judder --seconds 5 --log run.csv    record every frame
  judder --headless --screenshot a.png";

/// A spinning model that shows, measures and fixes frame timing.
#[derive(Parser)]
#[command(version, after_help = KEYS_AND_EXAMPLES, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct RunOptions {
    /// Wait for the display between frames
    #[arg(long, value_name = "on|off", default_value = "on", action = ArgAction::Set)]
    #[arg(value_parser = values::switch, hide_possible_values = true)]
    pub vsync: bool,
    /// Limit the frame rate in software; fractions such as 59.94 are fine
    #[arg(long, value_name = "FPS", value_parser = values::cap)]
    pub cap: Option<f64>,
    /// Speed of the spin, from -720 to 720
    #[arg(long, value_name = "DEG_PER_S", default_value = "90", value_parser = values::speed)]
    pub speed: f64,

    /// Size of the picture in pixels [default: 800x600, times the desktop's scale]
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Picture")]
    pub size: Option<Size>,
    /// Fill the screen
    #[arg(long, conflicts_with = "headless", help_heading = "Picture")]
    pub fullscreen: bool,
    /// Smooth edges with 2, 4, 8 or 16 samples a pixel
    #[arg(long, value_name = "N", value_parser = values::samples, help_heading = "Picture")]
    pub msaa: Option<u8>,
    /// Render with no display, through EGL; stops after 3 seconds by default
    #[arg(long, help_heading = "Picture")]
    pub headless: bool,

    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = values::run_time, help_heading = "Results")]
    pub seconds: Option<Duration>,
    /// Stop after drawing this many frames; the first only starts the timer
    #[arg(long, value_name = "N", value_parser = values::frames, help_heading = "Results")]
    pub frames: Option<u64>,
    /// Write a row for each frame
    #[arg(long, value_name = "FILE.csv", help_heading = "Results")]
    pub log: Option<PathBuf>,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", help_heading = "Results")]
    pub screenshot: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long, help_heading = "Results")]
    pub json: bool,
}

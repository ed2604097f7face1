//! The command line. Every value is checked here, so the rest of the program can trust it.

mod values;

use crate::mesh::Up;
use crate::platform::clock::Clock;
use crate::trace::{simulated::Scenario, strategy::Strategy};
use crate::world::{Scene, Size};
use clap::{ArgAction, Args, CommandFactory, Parser, Subcommand, error::ErrorKind};
use std::path::PathBuf;
use std::time::Duration;

/// Keeps a plot under 1 MB.
const MOST_PLOTTED: usize = 16;

const KEYS_AND_EXAMPLES: &str = "\
Keys:
  + -          speed up or down by 15°/s    Space     stop or start the rotation
  Up, Down     throttle, while held         V, C      vsync on or off; next cap
  Left, Right  roll, while held             R, F11    reset; full screen
  drag, wheel  orbit, zoom                  Esc, Q    quit
  J            one hitch of 200 ms          H         HUD on or off
  Tab          next strategy                L         lanes on or off

Examples:
  judder                              spin the model
  judder --vsync off --cap 59.94      pace it in software instead
  judder compare --plot vsync.svg     find out whether vsync works
  judder --lanes --cap 50             see every strategy on the same frames
  judder --scene range --cap 10       see missiles pass through a jet
  judder --model teapot.obj           spin your own model
  judder --seconds 5 --log run.csv    record every frame
  judder analyze run.csv              report on it, or on a capture of your game
  judder --replay run.csv --lanes     watch each strategy on those frames
  judder --headless --screenshot a.png";

/// A spinning model that shows, measures and fixes frame timing.
#[derive(Parser)]
#[command(version, after_help = KEYS_AND_EXAMPLES, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(flatten)]
    pub run: RunOptions,
    #[command(subcommand)]
    pub command: Option<Command>,
}

impl Cli {
    /// Parses the arguments, or exits with status 2.
    pub fn read() -> Self {
        let cli = Self::parse();
        if let Some(conflict) = cli.conflict() {
            Self::command().error(ErrorKind::ArgumentConflict, conflict).exit();
        }
        cli
    }

    /// What clap's attributes cannot express.
    fn conflict(&self) -> Option<String> {
        let too_many = |what| format!("--plot takes at most {MOST_PLOTTED} {what}");
        match &self.command {
            Some(Command::Analyze(it)) if it.steps.is_some() && it.files.len() > 1 => {
                Some("--steps takes one log at a time".into())
            }
            Some(Command::Analyze(it)) if it.plot.is_some() && it.files.len() > MOST_PLOTTED => {
                Some(too_many("logs"))
            }
            Some(Command::Compare(it)) if it.plot.is_some() && it.cap.len() > MOST_PLOTTED => {
                Some(too_many("caps"))
            }
            None if self.run.scene == Scene::Range
                && (self.run.lanes.is_some() || self.run.model.file.is_some()) =>
            {
                Some(
                    "--scene range draws lanes of its own, so it takes neither --lanes nor --model"
                        .into(),
                )
            }
            _ => None,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Measure vsync on, uncapped and capped, and say whether vsync works
    Compare(CompareOptions),
    /// Report on frame logs from judder, PresentMon or MangoHud, and score each strategy on them
    Analyze(AnalyzeOptions),
    /// Score every strategy on simulated displays
    Simulate(SimulateOptions),
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct AnalyzeOptions {
    /// Logs of judder, PresentMon, OCAT, CapFrameX or MangoHud, or any CSV with a frame_ms column
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The program to take from a PresentMon log [default: the one with most frames, but dwm.exe]
    #[arg(long, value_name = "NAME|PID")]
    pub process: Option<String>,
    /// Leave the first seconds out of the figures
    #[arg(long, value_name = "S", default_value = "0", value_parser = values::time_or_none)]
    pub skip: Duration,
    /// Write each strategy's step for each frame of one log
    #[arg(long, value_name = "FILE.csv")]
    pub steps: Option<PathBuf>,
    /// Plot the frame times and scores
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct SimulateOptions {
    /// Displays to simulate [default: all]
    #[arg(value_name = "SCENARIO", value_parser = values::scenario(), ignore_case = true)]
    pub scenarios: Vec<Scenario>,
    /// The same seed gives the same figures
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// Plot the scores
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Print the scores as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct CompareOptions {
    /// Measured time of each mode
    #[arg(long, value_name = "S", default_value = "2", value_parser = values::mode_time)]
    pub seconds: Duration,
    /// A cap to measure; repeat it for several
    #[arg(long, value_name = "FPS", default_value = "60", value_parser = values::cap)]
    pub cap: Vec<f64>,
    /// Extra work in every frame
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::milliseconds)]
    pub load: Duration,
    /// Size of the window in pixels [default: 800x600, times the desktop's scale]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<Size>,
    #[command(flatten)]
    pub model: ModelOptions,
    /// Plot each mode's frame times
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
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

    /// How measured time becomes the step
    #[arg(long, value_name = "NAME", default_value = "steady", help_heading = "Timing")]
    #[arg(value_parser = values::strategy(), ignore_case = true)]
    pub strategy: Strategy,
    /// Show strategies side by side; all of them if none is named
    #[arg(long, value_name = "NAME,...", num_args = 0.., value_delimiter = ',', help_heading = "Timing")]
    #[arg(value_parser = values::strategy(), ignore_case = true, hide_possible_values = true)]
    pub lanes: Option<Vec<Strategy>>,
    /// The clock that drives the motion: SDL's counter, gettimeofday() or clock()
    #[arg(
        long,
        value_name = "NAME",
        default_value = "sdl",
        ignore_case = true,
        help_heading = "Timing"
    )]
    pub clock: Clock,
    /// Round that clock down to this resolution
    #[arg(long, value_name = "MS", value_parser = values::milliseconds, help_heading = "Timing")]
    pub clock_tick: Option<Duration>,
    /// Take frame times from a log, of any kind that `analyze` reads
    #[arg(long, value_name = "FILE", help_heading = "Timing")]
    #[arg(conflicts_with_all = ["cap", "clock", "load", "jitter", "hitch"])]
    pub replay: Option<PathBuf>,
    /// The program to replay from a PresentMon log
    #[arg(long, value_name = "NAME|PID", requires = "replay", help_heading = "Timing")]
    pub process: Option<String>,

    /// The spinning model, or missiles and a gun that low frame rates break
    #[arg(
        long,
        value_name = "NAME",
        default_value = "spin",
        ignore_case = true,
        help_heading = "Picture"
    )]
    pub scene: Scene,
    #[command(flatten)]
    pub model: ModelOptions,
    /// Size of the picture in pixels [default: 800x600, times the desktop's scale]
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Picture")]
    pub size: Option<Size>,
    /// Fill the screen
    #[arg(long, conflicts_with = "headless", help_heading = "Picture")]
    pub fullscreen: bool,
    /// Smooth edges with 2, 4, 8 or 16 samples a pixel
    #[arg(long, value_name = "N", value_parser = values::samples, help_heading = "Picture")]
    pub msaa: Option<u8>,
    /// Start with the HUD hidden
    #[arg(long, help_heading = "Picture")]
    pub no_hud: bool,
    /// Render with no display, through EGL; stops after 3 seconds by default
    #[arg(long, help_heading = "Picture")]
    pub headless: bool,

    /// Extra work in every frame
    #[arg(long, value_name = "MS", value_parser = values::milliseconds, help_heading = "Trouble")]
    pub load: Option<Duration>,
    /// Random extra work in every frame, from 0 to this
    #[arg(long, value_name = "MS", value_parser = values::milliseconds, help_heading = "Trouble")]
    pub jitter: Option<Duration>,
    /// One stall of this length every two seconds
    #[arg(long, value_name = "MS", value_parser = values::milliseconds, help_heading = "Trouble")]
    pub hitch: Option<Duration>,
    /// Seed of --jitter
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Trouble")]
    pub seed: u64,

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

#[derive(Args, Clone, Default)]
pub struct ModelOptions {
    /// Spin an OBJ, STL, glTF or GLB file instead of the knot
    #[arg(id = "model", long, value_name = "FILE", help_heading = "Picture")]
    pub file: Option<PathBuf>,
    /// The model's upward axis [default: z for STL, otherwise y]
    #[arg(long, value_name = "AXIS", ignore_case = true, help_heading = "Picture")]
    pub up: Option<Up>,
}

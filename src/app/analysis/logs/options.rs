//! What the user can say of a log, where judder cannot tell by itself.

/// How an error tells the user to say it.
pub const REMEDY: &str = "name the frame times and their unit, as in --column NAME --unit ms; a column with no name has its number";

#[derive(Clone, Default, clap::Args)]
pub struct ReadingOptions {
    /// The program to take from a PresentMon log [default: the one with most frames, other than dwm.exe]
    #[arg(long, value_name = "NAME|PID", help_heading = "Reading a log", hide_short_help = true)]
    pub process: Option<String>,
    /// The column of frame times in a CSV that judder does not know, by name or number
    #[arg(long, value_name = "NAME", help_heading = "Reading a log", hide_short_help = true)]
    #[arg(requires = "unit")]
    pub column: Option<String>,
    /// The unit of that column
    #[arg(long, ignore_case = true, help_heading = "Reading a log", hide_short_help = true)]
    pub unit: Option<Unit>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Unit {
    #[default]
    Ms,
    #[value(alias = "µs")]
    Us,
    Ns,
    S,
}

impl Unit {
    pub fn in_ms(self) -> f64 {
        match self {
            Self::Ms => 1.0,
            Self::Us => 1e-3,
            Self::Ns => 1e-6,
            Self::S => 1e3,
        }
    }
}

//! The command line. Every value is checked here, so the rest of the program can trust it.

mod run;
mod subcommands;
mod values;

pub use run::RunOptions;
pub use subcommands::{AnalyzeOptions, CompareOptions, SimulateOptions};

use crate::demo::keys::BINDINGS;
use crate::demo::settings::SceneKind;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

/// Keeps a plot under 1 MB.
const MOST_PLOTTED: usize = 16;

/// Ends `-h`, which fits one screen of 40 lines.
const WHERE_NEXT: &str = "\
Keys: +/- speed, Space pause, V vsync, C cap, S scene, ? all keys, Esc quit.
`judder --help` has every option, and examples.";

const EXAMPLES: &str = "\
Examples:
  judder                                   spin the model
  judder --vsync off --cap 59.94           pace it in software instead
  judder --scene rates                     see why motion needs delta time
  judder --scene bars                      see judder and latency for yourself
  judder --scene range --cap 10            see missiles pass through a jet
  judder compare --plot vsync.svg          find out whether vsync works
  judder --lanes --cap 30 --clock-tick 10  see every strategy on a coarse clock
  judder --seconds 5 --log run.csv         record every frame
  judder analyze run.csv                   report on that, or on a game's log
  judder --replay run.csv --lanes          watch each strategy on those frames
  judder --headless --screenshot a.png     draw with no display";

fn keys_and_examples() -> String {
    let mut text = String::from("Keys:");
    for row in BINDINGS.chunks(2) {
        let keys = row.iter().map(|key| format!("  {:11} {:25}", key.label, key.action));
        text = text + "\n" + keys.collect::<String>().trim_end();
    }
    text + "\n\n" + EXAMPLES
}

/// A spinning model that shows, measures and fixes frame timing.
#[derive(Parser)]
#[command(version, after_help = WHERE_NEXT, after_long_help = keys_and_examples())]
#[command(max_term_width = 100)]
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
        let cli = Self::try_parse().unwrap_or_else(|mut error| {
            let word = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg));
            let word = word.map(ToString::to_string);
            if word.is_some_and(|word| std::path::Path::new(&word).is_file()) {
                let tip =
                    "to open a model, use --model FILE; for logs, `judder analyze FILE...` or --replay FILE";
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        });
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
            None if self.run.scene == SceneKind::Range
                && (self.run.lanes.is_some() || self.run.model.file.is_some()) =>
            {
                Some(
                    "--scene range draws lanes of its own, so it takes neither --lanes nor --model"
                        .into(),
                )
            }
            None if self.run.scene != SceneKind::Spin && self.run.lanes.is_some() => {
                Some("only --scene spin has --lanes".into())
            }
            None => self.run.conflict_with_locked().map(String::from),
            _ => None,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Measure vsync on, uncapped and capped, and say whether it works
    Compare(CompareOptions),
    /// Say how smooth a log is: judder's, PresentMon's, MangoHud's or another
    Analyze(AnalyzeOptions),
    /// Score every strategy on simulated displays
    Simulate(SimulateOptions),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_help_fits_a_screen_of_80_by_40() {
        let help = Cli::command().term_width(80).render_help().to_string();
        assert!(help.lines().count() <= 40, "{help}");
    }

    #[test]
    fn every_example_in_the_help_is_a_valid_command() {
        for line in EXAMPLES.lines().skip(1) {
            let command = line.trim().split("  ").next().unwrap();
            assert_eq!(Cli::try_parse_from(command.split(' ')).unwrap().conflict(), None);
        }
    }
}

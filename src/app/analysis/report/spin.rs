//! Whether the spin held its speed, in words.

use crate::analysis::measure::spin::{Cause, SpinSummary, SpinTimes, Trial};
use crate::frames::Strategy;
use crate::text::list;

/// First a sentence for each cause of a wrong speed, and then one for the rest. Empty if the model
/// never spun in view.
pub fn sentences(trials: &[Trial]) -> Vec<String> {
    let causes = distinct(trials.iter().filter_map(|trial| trial.cause));
    let mut sentences: Vec<_> = causes.iter().map(|&cause| missed(cause, trials)).collect();

    let is_blamed = |trial: &&Trial| causes.contains(&Cause::Strategy(trial.strategy));
    let sound: Vec<_> = trials.iter().filter(|it| it.times.held() && !is_blamed(it)).collect();
    let pooled = SpinTimes {
        game: sound.iter().map(|trial| trial.times.game).sum(),
        real: sound.iter().map(|trial| trial.times.real).sum(),
    };
    let Some(percent) = pooled.percent() else {
        if causes.is_empty() && !trials.is_empty() {
            sentences.push("The model did not spin for long enough to judge its speed.".into());
        }
        return sentences;
    };

    let strategies = distinct(sound.iter().map(|trial| trial.strategy.name().to_owned()));
    let opening = if !causes.is_empty() {
        match causes.iter().all(|cause| matches!(cause, Cause::Strategy(_))) {
            true => format!("With {} it held its speed", list(&strategies)),
            false => "Otherwise it held its speed".into(),
        }
    } else if tried_several_strategies(trials) {
        format!("The spin held its speed with {}", list(&strategies))
    } else if sound.len() > 1 && sound.len() == trials.len() {
        "The spin held its speed in every mode".into()
    } else {
        "The spin held its speed".into()
    };
    sentences.push(format!("{opening}: {percent:.1}% of what was asked."));
    sentences
}

pub fn tried_several_strategies(trials: &[Trial]) -> bool {
    trials.windows(2).any(|pair| pair[0].strategy != pair[1].strategy)
}

fn missed(cause: Cause, trials: &[Trial]) -> String {
    let why = match cause {
        Cause::Clock => ", because the clock that was chosen does not keep real time".into(),
        Cause::CoarseClock => ", because the clock that was chosen ticks less often than every 250 ms, to which delta time is clamped".into(),
        Cause::Clamp => ", because delta time is clamped to 250 ms and frames took longer".into(),
        Cause::Strategy(Strategy::PerFrame) => {
            " with the strategy per-frame, which ignores delta time".into()
        }
        Cause::Strategy(strategy) => format!(" with the strategy {}", strategy.name()),
    };
    let speed = |trial: &Trial| {
        let decimals = if trial.fps < 10.0 { 1 } else { 0 };
        Some(format!("{:.0}% at {:.decimals$} FPS", trial.times.percent()?, trial.fps))
    };
    let speeds = distinct(trials.iter().filter(|it| it.cause == Some(cause)).filter_map(speed));
    format!("The spin did not hold its speed{why}. Of what was asked, it made {}.", list(&speeds))
}

/// `None` too if such frames were the machine's pace, which the spin's own sentence then says.
pub fn freezes(summary: &SpinSummary) -> Option<String> {
    let seconds = summary.longest_freeze.as_secs_f64();
    let was_that_slow =
        |trial: &Trial| trial.cause == Some(Cause::Clamp) && seconds * trial.fps < 2.0;
    if summary.trials.iter().any(was_that_slow) {
        return None;
    }
    let froze = match summary.freezes {
        0 => return None,
        1 => format!("The run froze once, for {seconds:.1} s."),
        count => format!("The run froze {count} times, for up to {seconds:.1} s."),
    };
    if summary.trials.is_empty() {
        return Some(froze);
    }
    Some(froze + " Freezes are left out of the spin's speed.")
}

/// In the order in which they first come.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

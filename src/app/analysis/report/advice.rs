//! Which settings to use in a game, from the modes that `compare` measured.

use crate::analysis::measure::figures::Stretch;
use crate::analysis::measure::screen::ScreenSummary;
use crate::frames::Pacing;

/// The eye cannot tell motion errors apart that are this close, in milliseconds.
const ALIKE_MS: f64 = 1.0;
const FEWEST_FRAMES: u64 = 20;

struct Mode {
    pacing: Pacing,
    screen: ScreenSummary,
    judder_ms: f64,
    latency_ms: f64,
}

impl Mode {
    /// `None` without display times or enough frames, and for a cap that the machine did not reach.
    fn of(stretch: &Stretch) -> Option<Self> {
        let (pacing, screen) = (stretch.pacing, stretch.figures.screen?);
        let reached = pacing.cap.is_none_or(|cap| stretch.figures.fps.average > 0.95 * cap);
        let (judder_ms, latency_ms) = (screen.motion_error_rms_ms?, screen.latency_ms?.p50);
        (reached && stretch.figures.frames >= FEWEST_FRAMES).then_some(Self {
            pacing,
            screen,
            judder_ms,
            latency_ms,
        })
    }

    fn in_words(&self) -> String {
        let Self { pacing, judder_ms, latency_ms, .. } = self;
        let limit = pacing.cap.map_or("no limit".into(), |cap| format!("a limit of {cap}"));
        let vsync = crate::units::on_off(pacing.vsync);
        format!(
            "vsync {vsync}, and {limit} ({judder_ms:.2} ms of judder, {latency_ms:.0} ms of latency)"
        )
    }
}

pub fn for_a_game(stretches: &[Stretch], can_tear: bool, variable_refresh: bool) -> String {
    let uncapped = if can_tear { "can tear" } else { "does not tear here" };
    by_measurement(stretches, variable_refresh).unwrap_or_else(|| {
        format!(
            "Where vsync works it gives even motion, at a refresh or two of latency. \
             With it off a game answers soonest and works hardest, and the picture {uncapped}."
        )
    })
}

fn by_measurement(stretches: &[Stretch], variable_refresh: bool) -> Option<String> {
    let all: Vec<Mode> = stretches.iter().filter_map(Mode::of).collect();
    let most_shown = all.iter().map(|it| it.screen.shown_fps).fold(0.0, f64::max);
    let ruled_out = |mode: &Mode| match mode.pacing {
        Pacing { to_display: true, .. } => Some("few games can time their frames like that"),
        _ if mode.screen.shown_fps < 0.9 * most_shown => Some("it shows fewer frames"),
        Pacing { vsync: false, cap: Some(_), .. } if !variable_refresh => {
            Some("its frames happened to line up with the refreshes, and will drift")
        }
        _ => None,
    };
    let usable = || all.iter().filter(|mode| ruled_out(mode).is_none());
    let by_latency = |a: &&Mode, b: &&Mode| a.latency_ms.total_cmp(&b.latency_ms);
    let least_error = usable().map(|it| it.screen.usual_error_ms).reduce(f64::min)?;
    // With vsync off, evenness depends on a game drawing as fast as this demo, so vsync wins a tie.
    let even = || usable().filter(|it| it.screen.usual_error_ms < least_error + ALIKE_MS);
    let smooth =
        even().filter(|it| it.pacing.vsync).min_by(by_latency).or(even().min_by(by_latency))?;
    let quickest = usable().min_by(by_latency)?;
    let quick = if smooth.latency_ms - quickest.latency_ms < 1.0 { smooth } else { quickest };
    let mut lines = vec![
        format!("In a game, for even motion: {}.", smooth.in_words()),
        format!("For quick response: {}.", quick.in_words()),
    ];
    for mode in &all {
        let smoother = mode.judder_ms < smooth.judder_ms - 0.25
            || mode.judder_ms <= smooth.judder_ms + 0.25
                && mode.latency_ms < smooth.latency_ms - 1.0;
        if smoother || mode.latency_ms < quick.latency_ms - 1.0 {
            let reason = ruled_out(mode).unwrap_or(match mode.pacing.vsync {
                true => "only by a missed refresh, or by too little to see",
                false => "only while a game draws as fast as this demo",
            });
            lines.push(format!("\"{}\" looks better in the table, but {reason}.", mode.pacing));
        }
    }
    Some(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::measure::figures::Stretches;
    use crate::frames::{FrameRecord, Shown};
    use std::time::Duration;

    /// 120 frames, of which so many miss a refresh.
    fn mode(vsync: bool, cap: Option<f64>, fps: f64, latency_ms: u64, misses: u32) -> Stretch {
        let (mut stretches, period) =
            (Stretches::new(1000, None), Duration::from_secs_f64(1.0 / fps));
        for frame in 0..120 {
            let interval = Some(period * if frame < misses { 2 } else { 1 });
            let shown = Shown::Yes { interval, latency: Some(Duration::from_millis(latency_ms)) };
            let pacing = Pacing { vsync, cap, to_display: false };
            stretches.add(&FrameRecord { pacing, ..FrameRecord::plain(period, shown) });
        }
        stretches.all().0
    }

    #[test]
    fn under_variable_refresh_it_names_the_limit_and_never_a_cap_far_under_the_display() {
        let modes = [
            mode(true, None, 144.0, 14, 0),
            mode(false, Some(60.0), 60.0, 2, 0),
            mode(true, Some(137.0), 137.0, 5, 0),
        ];
        let advice = for_a_game(&modes, false, true);
        assert_eq!(advice.matches(": vsync on, and a limit of 137").count(), 2, "{advice}");
        assert!(
            advice.ends_with("\"cap 60\" looks better in the table, but it shows fewer frames.")
        );
    }

    #[test]
    fn neither_one_missed_refresh_nor_a_cap_out_of_reach_decides_it() {
        let modes = [
            mode(true, None, 60.0, 33, 1),
            mode(true, Some(57.0), 57.0, 40, 0),
            mode(true, Some(100.0), 60.0, 9, 0),
        ];
        let advice = for_a_game(&modes, false, false);
        assert_eq!(advice.matches(": vsync on, and no limit").count(), 2, "{advice}");
        assert!(advice.contains("only by a missed refresh") && !advice.contains("100"));
    }
}

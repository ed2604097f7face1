//! The one piece of advice that follows from `compare`'s verdict. Its figures are the table's.

use super::tables::{CPU, Column, JUDDER, LATENCY, figure};
use crate::analysis::measure::figures::Stretch;
use crate::analysis::measure::vsync::Verdict;
use crate::frames::Pacing;

/// `environment` has the variables that can override vsync, as `NAME=value`.
pub fn after(
    verdict: Verdict,
    modes: &[Stretch],
    variable_refresh: bool,
    environment: &[String],
) -> Option<String> {
    let find = |pacing| modes.iter().find(|mode| mode.pacing == pacing);
    // A cap that the machine did not reach was not tried.
    let capped = |vsync: bool| {
        let reached = |mode: &Stretch| {
            mode.pacing.cap.is_some_and(|cap| mode.figures.fps.average > 0.95 * cap)
        };
        modes.iter().find(|it| it.pacing.vsync == vsync && !it.pacing.to_display && reached(it))
    };
    let (on, off) = (find(Pacing::VSYNC)?, find(Pacing::UNCAPPED)?);
    let is_less = |(_, decimals, of): Column, mode, than| {
        of(mode).is_some()
            && of(mode) < of(than)
            && figure(of(mode), decimals) != figure(of(than), decimals)
    };
    let variable = environment.iter().find(|it| match verdict {
        Verdict::Forced => ["vblank_mode=3", "__GL_SYNC_TO_VBLANK=1"].contains(&it.as_str()),
        _ => it.ends_with("=0"),
    });
    let cheaper_cap = capped(false).filter(|cap| is_less(CPU, cap, off));
    let quicker_cap = capped(true).filter(|cap| variable_refresh && is_less(LATENCY, cap, on));
    Some(match (verdict, variable, quicker_cap) {
        (Verdict::Inconclusive, ..) => return None,
        (Verdict::Working, _, Some(cap)) => {
            let (fps, change) = (cap.pacing.cap?, change(on, cap));
            format!("With variable refresh, add a cap of {fps}: it takes {change}.")
        }
        (Verdict::Working, ..) => {
            let gains = [(JUDDER, "for even motion"), (CPU, "to spare the CPU")];
            let gain = gains.into_iter().find(|(column, _)| is_less(*column, on, off));
            let opening = gain.map(|(_, gain)| format!("Keep it on {gain}. ")).unwrap_or_default();
            format!("{opening}Turning it off takes {}.", change(on, off))
        }
        (_, Some(variable), _) => format!("{variable} is set, and can override it: unset that."),
        (Verdict::Forced, ..) => {
            "To run uncapped, look in the driver's and desktop's settings.".into()
        }
        _ => format!(
            "Use a cap instead: a cap of {} takes {}.",
            cheaper_cap?.pacing.cap?,
            change(off, cheaper_cap?)
        ),
    })
}

fn change(from: &Stretch, to: &Stretch) -> String {
    let changes = [LATENCY, JUDDER, CPU].into_iter().filter_map(|(heading, decimals, of)| {
        let (name, unit) = heading.split_once(' ')?;
        let [before, after] = [of(from)?, of(to)?].map(|it| figure(Some(it), decimals));
        Some(format!("{name} from {before} to {after} {unit}").replace(" %", "%"))
    });
    changes.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::measure::figures::Stretches;
    use crate::frames::{FrameRecord, Shown, Usage};
    use std::time::Duration;

    /// Each frame takes a millisecond of CPU time, and is shown `error_ms` late.
    fn mode(vsync: bool, cap: Option<f64>, fps: f64, latency_ms: u64, error_ms: u64) -> Stretch {
        let (mut stretches, ms) = (Stretches::new(1000, None), Duration::from_millis);
        let period = Duration::from_secs_f64(1.0 / fps);
        let shown =
            Shown::Yes { interval: Some(period + ms(error_ms)), latency: Some(ms(latency_ms)) };
        let (pacing, usage) =
            (Pacing { vsync, cap, to_display: false }, Usage { real: period, cpu: ms(1) });
        stretches.add(&FrameRecord { pacing, usage, ..FrameRecord::plain(period, shown) });
        stretches.all().0
    }

    #[test]
    fn the_advice_follows_the_verdict_and_names_only_a_cap_that_was_reached() {
        let modes = [
            mode(true, None, 60.0, 33, 0),
            mode(false, None, 500.0, 5, 2),
            mode(false, Some(900.0), 400.0, 5, 2),
            mode(false, Some(60.0), 60.0, 7, 3),
            mode(true, Some(57.0), 57.0, 4, 0),
        ];
        let advice = |verdict, vrr| after(verdict, &modes, vrr, &[]).unwrap_or_default();
        assert_eq!(
            advice(Verdict::Working, false),
            "Keep it on for even motion. Turning it off takes latency from 33.0 to 5.0 ms, \
             judder from 0.00 to 2.00 ms, CPU from 6 to 50%."
        );
        assert!(
            advice(Verdict::Working, true)
                .contains("a cap of 57: it takes latency from 33.0 to 4.0")
        );
        let ignored = advice(Verdict::Ignored, false);
        assert!(ignored.contains("a cap of 60 takes") && !ignored.contains("vsync"));
        assert_eq!(advice(Verdict::Inconclusive, true), "");
        assert_eq!(after(Verdict::Ignored, &modes[..3], false, &[]), None);
    }

    #[test]
    fn it_names_no_variable_that_asks_the_opposite_and_no_gain_too_small_for_the_table() {
        let modes = [mode(true, None, 60.0, 33, 0), mode(false, None, 61.0, 5, 0)];
        let advice =
            |verdict, set: &str| after(verdict, &modes, false, &[set.into()]).unwrap_or_default();
        assert!(advice(Verdict::Forced, "vblank_mode=3").starts_with("vblank_mode=3 is set"));
        assert!(advice(Verdict::Forced, "vblank_mode=0").starts_with("To run uncapped"));
        assert_eq!(advice(Verdict::Ignored, "__GL_SYNC_TO_VBLANK=1"), "");
        assert!(advice(Verdict::Working, "").starts_with("Turning it off"));
    }
}

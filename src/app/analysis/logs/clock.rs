//! One rule for every log that has a clock: its frames must add up to the time that the clock ran.
//!
//! Where they do not, the clock wins. A row that claims far more time than passed is corrected.
//! Then each row stands for as many frames as fit in its share of the clock: many where the log
//! holds only samples, and none where a row repeats the frame before. Times are in milliseconds.

use super::rows::{MAX_ROWS, too_large};
use super::trace::{Format, Trace};
use crate::frames::Shown;
use crate::units::{median, millis};
use anyhow::{Result, ensure};
use std::time::Duration;

/// The frames add up if they are within this share of the clock's time.
const TOLERANCE: f64 = 0.05;
/// If the rows cover less than this share of it, their order means little.
const SAMPLED: f64 = 0.8;
/// The first frame can begin before the log does, but not by this much.
const IMPOSSIBLE_HEAD_START: f64 = 10e3;

pub const SAMPLED_ADVICE: &str = "rows are missing from the log. To capture every frame, set \
    log_interval=0 in MangoHud, or leave out --exclude_dropped in PresentMon";

pub fn check(trace: &mut Trace, unit_was_given: bool) -> Result<()> {
    let mut clock = std::mem::take(&mut trace.clock);
    if clock.len() != trace.frames.len() || clock.len() < 2 {
        return Ok(());
    }
    let mangohud = trace.source.format == Format::MangoHud;
    if mangohud && millis(trace.frames[0]) > clock[0] + IMPOSSIBLE_HEAD_START {
        trace.warnings.push("the first frame is from before the log began, and was dropped".into());
        trace.frames.remove(0);
        clock.remove(0);
    }
    // A few hundred rows are enough to tell the usual ones.
    let rows = || (1..clock.len()).step_by(clock.len() / 500 + 1);
    let usual_gap = median(rows().map(|row| clock[row] - clock[row - 1])).unwrap_or(0.0);
    let usual_frame = median(rows().map(|row| millis(trace.frames[row]))).unwrap_or(0.0);
    let frames_a_row = usual_gap / usual_frame;
    let runs_back =
        rows().filter(|&row| clock[row] < clock[row - 1]).count() > clock.len().min(500) / 5;
    if runs_back || usual_gap <= 0.0 || !frames_a_row.is_finite() {
        return Ok(());
    }
    // So far out, it is a unit that is wrong. Only MangoHud samples as rarely as once in 100 frames.
    if frames_a_row < 0.005 || frames_a_row > 100.0 && !mangohud {
        ensure!(!unit_was_given, "in that --unit, the frame times do not fit the log's own clock");
        return Ok(());
    }

    let shares = shares_of_clock(trace, &clock, usual_gap);
    let (ran, logged) = (shares.iter().sum::<f64>(), millis(trace.frames.iter().sum()));
    // A clock may be read at the start of a frame or at its end.
    let ends = millis(trace.frames[0] + trace.frames[clock.len() - 1]);
    if (ran - logged).abs() > TOLERANCE * ran + ends {
        refill(trace, &shares)?;
        trace.source.sampled = logged < SAMPLED * ran;
        trace.warnings.push(match (100.0 * logged / ran).round() {
            100.0.. if trace.frames.len() >= shares.len() => {
                "its frame times add up to more than its own clock ran".into()
            }
            100.0.. => "rows that repeat a frame were left out; log_interval=0 logs each once".into(),
            percent => format!("its rows cover {percent}% of its time, so each stands for the frames around it: {SAMPLED_ADVICE}"),
        });
    }
    Ok(())
}

/// The time that each row accounts for. Corrects any row whose frame cannot have fitted in it.
fn shares_of_clock(trace: &mut Trace, clock: &[f64], usual_gap: f64) -> Vec<f64> {
    let overfull = millis(trace.frames.iter().sum()) > clock[clock.len() - 1] - clock[0];
    let gap = |row: usize| clock.get(row).map_or(0.0, |time| time - clock[row - 1]);
    let (mut shares, mut corrected, mut paused) =
        (vec![millis(trace.frames[0]).max(usual_gap)], 0, 0.0);
    for row in 1..clock.len() {
        let [before, frame] = [row - 1, row].map(|row| millis(trace.frames[row]));
        // Captures that were joined, or paused, have a jump in their clock.
        let jumps = gap(row) < 0.0 || gap(row) > before + frame + 1e3 + 20.0 * usual_gap;
        shares.push(if jumps { frame.max(usual_gap) } else { gap(row) });
        paused += (gap(row) - shares[row]).max(0.0);
        if overfull && frame > 2.0 * (shares[row] + gap(row + 1).abs()) + millis(judder::MAX_STEP) {
            // It fills as much of its share as the row before did.
            let filled = (before / shares[row - 1]).min(1.0);
            trace.frames[row] = Duration::from_secs_f64(filled * shares[row].min(frame) / 1e3);
            corrected += 1;
        }
    }
    if corrected > 0 {
        trace.warnings.push(format!(
            "frame times that are impossible by the log's own clock were corrected: {corrected}"
        ));
    }
    if paused > 0.0 {
        trace
            .warnings
            .push(format!("rows are missing for {:.1} s, which is left out", paused / 1e3));
    }
    shares
}

/// Makes each row into the frames that fit its share.
fn refill(trace: &mut Trace, shares: &[f64]) -> Result<()> {
    let Trace { frames, shown, generated, .. } = &*trace;
    // If the display intervals cover the clock's time, the missing frames are those never shown.
    let displayed = millis(shown.iter().filter_map(|it| it.interval()).sum());
    let only_drops_are_missing = displayed > SAMPLED * shares.iter().sum::<f64>();
    let (mut new, mut unfilled) = (Trace::default(), 0.0);
    for (row, (&frame, share)) in frames.iter().zip(shares).enumerate() {
        unfilled += share;
        let is_new = row == 0 || frame != frames[row - 1] || !shown.is_empty();
        let fitting = if frame.is_zero() { 0 } else { (unfilled / millis(frame) + 1e-6) as u64 };
        let copies = fitting.max(is_new.into());
        ensure!(copies.saturating_add(new.frames.len() as u64) <= MAX_ROWS, too_large());
        unfilled -= copies as f64 * millis(frame);
        for copy in 1..=copies {
            let own = shown.get(row).filter(|_| only_drops_are_missing);
            new.push(
                frame,
                own.map_or(Shown::Unknown, |&own| if copy == copies { own } else { Shown::No }),
            );
            new.generated.extend(generated.get(row).map(|&it| if copy == copies { it } else { 0 }));
        }
    }
    *trace = Trace {
        source: std::mem::take(&mut trace.source),
        warnings: std::mem::take(&mut trace.warnings),
        bad_display_times: trace.bad_display_times.take(),
        ..new
    };
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::analysis::logs::header::Unit;
    use crate::analysis::logs::tests::{MANGOHUD, headline, read, read_column, rows};
    use crate::analysis::measure::log::Analysis;
    use std::time::Duration;

    #[test]
    fn a_sampled_mangohud_log_is_noticed_despite_its_absurd_first_frame() {
        assert!(!read(MANGOHUD).unwrap().source.sampled);
        let trace =
            read("fps,frametime,elapsed\n0.001,1000000000,2e8\n500,2000,3e8\n250,4000,4e8\n")
                .unwrap();
        assert!(trace.source.sampled);
        assert_eq!(
            trace.frames,
            [[2; 50].as_slice(), &[4; 25]]
                .concat()
                .into_iter()
                .map(Duration::from_millis)
                .collect::<Vec<_>>()
        );
    }

    #[test]
    fn frames_are_made_to_add_up_to_the_logs_own_clock() {
        let mangohud = |rows: String| read(format!("fps,frametime,elapsed\n{rows}")).unwrap();
        let uptime = mangohud(rows(120, |n| {
            format!("40,{},{}", if n == 30.0 { 9e6 } else { 25.0 }, n * 25e6)
        }));
        assert_eq!((headline(&uptime), uptime.warnings.len()), ((120, 3.0, 40.0), 1));

        let sampled = mangohud(rows(60, |n| {
            format!("{},{}", if n <= 30.0 { "200,5" } else { "50,20" }, n * 1e8)
        }));
        assert_eq!(headline(&sampled), (750, 6.0, 125.0));
        assert_eq!(Analysis::of(&sampled, Duration::ZERO).unwrap().hitch_count, 0);

        let paused = mangohud(rows(100, |n| {
            format!("50,20,{}", n * 2e7 + if n > 50.0 { 6e10 } else { 0.0 })
        }));
        assert!(
            headline(&paused) == (100, 2.0, 50.0)
                && paused.warnings[0].contains("missing for 60.0 s")
        );

        let in_seconds =
            "elapsed,frame_ms\n".to_owned() + &rows(50, |n| format!("{},20", n * 0.02));
        assert_eq!(
            headline(&read_column(&in_seconds, "frame_ms", Unit::Ms).unwrap()),
            (50, 1.0, 50.0)
        );

        let columns = "Application,TimeInSeconds,MsBetweenPresents,MsBetweenDisplayChange\n";
        let overfull =
            rows(100, |n| format!("g,{},24,{}", n * 0.02, if n == 9.0 { -5 } else { 24 }));
        let warnings = read(columns.to_owned() + &overfull).unwrap().warnings;
        assert!(
            warnings[0].contains("more than its own clock") && warnings[1].contains("not scored")
        );

        let real_stall = mangohud("50,20,2e7\n50,20,4e7\n0.5,2000,204e7\n50,20,206e7\n".into());
        assert!(headline(&real_stall).1 == 2.06 && real_stall.warnings.is_empty());

        let header = "Application,TimeInSeconds,MsBetweenPresents,MsBetweenDisplayChange\n";
        let shown_only =
            read(header.to_owned() + &rows(60, |n| format!("g,{},5,20", n * 0.02))).unwrap();
        let screen = Analysis::of(&shown_only, Duration::ZERO).unwrap().figures.screen.unwrap();
        assert_eq!((headline(&shown_only), screen.shown_fps.round()), ((240, 1.2, 200.0), 50.0));
        assert!(shown_only.warnings[0].contains("rows are missing"));

        let clock_in_ms =
            read(header.to_owned() + &rows(60, |n| format!("g,{},20,20", n * 20.0))).unwrap();
        assert!(headline(&clock_in_ms) == (60, 1.2, 50.0) && clock_in_ms.warnings.is_empty());
    }
}

//! Holds a log's frame times against its own clock. Times are in milliseconds.
//!
//! - A hole in the clock is left out, with a warning.
//! - If rows are missing all through the log, each gets a weight: the frames that fit in its time.
//! - Only MangoHud's known faults are repaired. Anything else that does not add up gets a warning.

use super::rows::LONGEST_MS;
use super::trace::{Format, Trace};
use crate::units::{median, millis};
use anyhow::{Result, ensure};

/// The frames add up if they are within this share of the clock's time.
const TOLERANCE: f64 = 0.05;
/// If the rows cover less than this share of it, they are only samples.
const SAMPLED: f64 = 0.8;
/// A frame can begin before the log does, but not by this much.
const IMPOSSIBLE_HEAD_START: f64 = 10e3;

pub const SAMPLED_ADVICE: &str = "rows are missing from the log. To capture every frame, set \
    log_interval=0 in MangoHud, or leave out --exclude_dropped in PresentMon";

pub fn check(trace: &mut Trace, unit_was_given: bool) -> Result<()> {
    let mangohud = trace.source.format == Format::MangoHud;
    if mangohud && trace.clock.len() > 1 {
        repair_uptimes(trace);
    }
    if trace.clock.len() != trace.frames.len() || trace.clock.len() < 2 {
        return Ok(());
    }
    let gaps: Vec<f64> = trace.clock.windows(2).map(|pair| pair[1] - pair[0]).collect();
    // A few hundred rows are enough to tell the usual ones.
    let few = gaps.len() / 500 + 1;
    let usual_gap = median(gaps.iter().step_by(few).copied().filter(|gap| *gap < LONGEST_MS));
    let usual_frame = median(trace.frames[1..].iter().step_by(few).copied().map(millis));
    let [usual_gap, usual_frame] = [usual_gap, usual_frame].map(|ms| ms.unwrap_or(0.0));
    trace.source.out_of_order = gaps.iter().filter(|&&gap| gap < 0.0).count() > 1 + gaps.len() / 5;
    // Beyond this it is a unit that is wrong. Only MangoHud samples as rarely as once in 100 frames.
    let believable = 0.005..if mangohud { f64::MAX } else { 100.0 };
    if trace.source.out_of_order {
        trace.warnings.push("its rows are out of order; sort them by the log's clock".into());
    } else if believable.contains(&(usual_gap / usual_frame)) {
        let shares = shares_of_clock(trace, &gaps, usual_gap);
        add_up(trace, &shares);
    } else {
        let is_wrong = unit_was_given && usual_gap > 0.0 && usual_frame > 0.0;
        ensure!(!is_wrong, "in that --unit, the frame times do not fit the log's own clock");
        trace.warnings.push("its clock is too unlike its frame times to check them by".into());
    }
    Ok(())
}

/// MangoHud can log the machine's uptime as a frame time.
fn repair_uptimes(Trace { frames, clock, warnings, .. }: &mut Trace) {
    let is_uptime = |row: &usize| millis(frames[*row]) > clock[*row] + IMPOSSIBLE_HEAD_START;
    let rows: Vec<_> = (0..frames.len()).filter(is_uptime).collect();
    // Those at the start are dropped, and a later one is taken to be like the frame before.
    let at_start =
        rows.iter().zip(0..frames.len() - 1).take_while(|(row, place)| *row == place).count();
    rows[at_start..].iter().for_each(|&row| frames[row] = frames[row - 1]);
    frames.drain(..at_start);
    clock.drain(..at_start);
    if !rows.is_empty() {
        warnings.push(format!("frame times far longer than the log were ignored: {}", rows.len()));
    }
}

/// The time that each row accounts for, without the holes.
fn shares_of_clock(trace: &mut Trace, gaps: &[f64], usual_gap: f64) -> Vec<f64> {
    let (mut shares, mut holes) = (vec![millis(trace.frames[0]).max(usual_gap)], 0.0);
    for (row, &gap) in (1..).zip(gaps) {
        // A clock may be read at the start of a frame or at its end.
        let [before, frame] = [row - 1, row].map(|row| millis(trace.frames[row]));
        let on_screen = trace.shown.get(row).and_then(|it| it.interval()).map_or(0.0, millis);
        let explained = 0.0..=before + frame + on_screen + 3.0 * usual_gap;
        shares.push(if explained.contains(&gap) { gap } else { frame.max(usual_gap) });
        holes += (gap - shares[row]).max(0.0);
    }
    if holes > 0.0 {
        trace
            .warnings
            .push(format!("rows are missing for {:.1} s, which is left out", holes / 1e3));
    }
    shares
}

fn add_up(trace: &mut Trace, shares: &[f64]) {
    let (ran, logged) = (shares.iter().sum::<f64>(), millis(trace.frames.iter().sum()));
    let ends = millis(trace.frames[0] + trace.frames[shares.len() - 1]);
    if (ran - logged).abs() <= TOLERANCE * ran + ends {
        return;
    }
    if logged < ran || trace.source.format == Format::MangoHud {
        weigh(trace, shares);
    }
    // If the display intervals cover the clock's time, the missing frames are those never shown.
    let displayed = millis(trace.shown.iter().filter_map(|it| it.interval()).sum());
    if displayed <= SAMPLED * ran {
        trace.shown.clear();
    }
    trace.source.sampled = logged < SAMPLED * ran;
    trace.warnings.push(match (100.0 * logged / ran).round() {
        100.0.. if trace.frames.len() == shares.len() => {
            "its frame times add up to more than its own clock ran".into()
        }
        100.0.. => "rows that repeat a frame were left out; log_interval=0 logs each once".into(),
        percent => format!("its rows cover {percent}% of its time, so each stands for the frames around it: {SAMPLED_ADVICE}"),
    });
}

/// Lets each row stand for the frames that fit its share. Where MangoHud logs more often than
/// frames come, none fits, and the row repeats the one before.
fn weigh(trace: &mut Trace, shares: &[f64]) {
    let (mut unfilled, mangohud) = (0.0, trace.source.format == Format::MangoHud);
    for (frame, share) in std::mem::take(&mut trace.frames).into_iter().zip(shares) {
        unfilled += share;
        let is_new = !mangohud || trace.frames.last() != Some(&frame);
        let fitting = if frame.is_zero() { 0 } else { (unfilled / millis(frame) + 1e-6) as u32 };
        if let Some(missing) = fitting.max(is_new.into()).checked_sub(1) {
            unfilled -= f64::from(1 + missing) * millis(frame);
            trace.frames.push(frame);
            trace.missing.push(missing);
        }
    }
    trace.measured.clear();
}

#[cfg(test)]
mod tests {
    use crate::analysis::logs::header::Unit;
    use crate::analysis::logs::tests::{MANGOHUD, headline, read, read_column, rows};
    use crate::analysis::measure::log::Analysis;
    use crate::analysis::report::findings;
    use std::time::Duration;

    #[test]
    fn a_sampled_mangohud_log_is_noticed_despite_its_absurd_first_frame() {
        assert!(!read(MANGOHUD).unwrap().source.sampled);
        let trace =
            read("fps,frametime,elapsed\n0.001,1000000000,2e8\n500,2000,3e8\n250,4000,4e8\n")
                .unwrap();
        assert!(trace.source.sampled);
        assert_eq!(trace.frames, [2, 4].map(Duration::from_millis));
        assert_eq!((headline(&trace), trace.missing), ((75, 0.2, 375.0), vec![49, 24]));
    }

    #[test]
    fn a_day_of_samples_keeps_a_row_for_each_even_if_its_last_clock_cell_is_empty() {
        let samples = rows(86_399, |n| format!("250,4,{}", n * 1e9));
        let trace = read(format!("fps,frametime,elapsed\n{samples}250,4,\n")).unwrap();
        assert_eq!((trace.frames.len(), headline(&trace)), (86_400, (21_600_000, 86_400.0, 250.0)));
    }

    #[test]
    fn a_hang_is_kept_a_hole_is_left_out_and_rows_out_of_order_are_named() {
        let log = |row: fn(f64) -> (f64, f64)| {
            let rows = rows(200, |n| format!("g,{},{}", row(n).0, row(n).1));
            read(format!("Application,CPUStartTime,FrameTime\n{rows}")).unwrap()
        };
        let hang = log(|n| (20.0 * n, if n == 200.0 { 2000.0 } else { 20.0 }));
        assert!(headline(&hang).1 == 5.98 && hang.warnings.is_empty());
        let hole = log(|n| (20.0 * n + if n > 90.0 { 300.0 } else { 0.0 }, 20.0));
        assert!(headline(&hole) == (200, 4.0, 50.0) && hole.warnings[0].contains("for 0.3 s"));
        let sorted = log(|n| (20.0 * (n * 77.0 % 200.0), 10.0 + n / 10.0));
        assert!(headline(&sorted).0 == 200 && sorted.warnings[0].contains("out of order"));
        let findings = findings::of(&Analysis::of(&sorted, Duration::ZERO).unwrap()).join(" ");
        assert!(
            findings.contains("50 FPS") && !findings.contains("second to second"),
            "{findings}"
        );
    }

    #[test]
    fn rows_are_weighed_or_warned_of_by_the_logs_own_clock() {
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
        assert_eq!(headline(&clock_in_ms), (60, 1.2, 50.0));
        assert!(clock_in_ms.warnings[0].contains("to check them by"));
    }
}

//! Display times, against the display's own record.

#[path = "../../src/app/desk/screen.rs"]
mod simulated;

use crate::support::*;
use rustix::time::ClockId;
use std::time::Duration;

const FIXED: Panel = Panel::FIXED_60;
/// The first picture, three that fill the swap queue, and the frame that starts the timer.
const UNTIMED_FRAMES: usize = 5;

/// Runs until `run.csv` has the display intervals of twenty frames.
fn run(folder: &Folder, panel: Panel, options: &str) -> Vec<Commit> {
    let script = format!(
        "$JUDDER --size 64x64 --log run.csv {options} &
         until [ \"$(grep -sc ',yes,[0-9]' run.csv)\" -ge 20 ] 2>/dev/null; do sleep 0.05; done
         kill $!; wait $!"
    );
    let (outcome, record) = folder.run_on(panel, &script);
    outcome.text();
    record
}

#[test]
fn each_row_has_its_own_frames_feedback() {
    for (panel, options) in [
        (FIXED, ""),
        (FIXED, "--vsync off"),
        (FIXED, "--cap display"),
        (Panel::VARIABLE, "--cap 100 --jitter 5"),
        (Panel { late_ms: 10, ..FIXED }, "--vsync off --cap 90"),
        // Capped, so that one refresh's reports are few enough to come together.
        (Panel { never_discards: true, ..FIXED }, "--vsync off --cap 200"),
        (Panel { clock: ClockId::MonotonicRaw, ..FIXED }, ""),
        (Panel { clock: ClockId::Realtime, ..FIXED }, ""),
    ] {
        let folder = Folder::new();
        let record = run(&folder, panel, options);
        let log = Log::read(&folder, "run.csv");
        let [fates, intervals, latencies, claims] =
            ["shown", "display_ms", "latency_ms", "refresh_ms"].map(|it| log.texts(it));
        let mut last_shown = record[..UNTIMED_FRAMES].iter().rev().find_map(|commit| commit.shown);
        for (row, commit) in record[UNTIMED_FRAMES..].iter().take(log.rows.len()).enumerate() {
            // Feedback that a busy machine delivers too late leaves its row empty.
            let fate = if commit.shown.is_some() { "yes" } else { "no" };
            assert!([fate, ""].contains(&fates[row]), "row {row} of {panel:?} {options}");
            let ms_since = |time: i64| (commit.shown.unwrap() - time) as f64 / 1e6;
            if let Ok(interval) = intervals[row].parse() {
                assert_near(interval, ms_since(last_shown.unwrap()), 0.1);
            }
            if fates[row] == "yes" {
                let claim = if panel.variable_down_to.is_some() { 0.0 } else { 1e3 / panel.hertz };
                assert_near(claims[row].parse().unwrap(), claim, 0.001);
                // Even with vsync off, a swap waits until the display has taken the commit before it.
                let taken_before_its_start = record[UNTIMED_FRAMES + row - 2].at;
                let possible = ms_since(commit.at)..ms_since(taken_before_its_start);
                let latency: f64 = latencies[row].parse().unwrap();
                assert!(
                    possible.contains(&latency),
                    "{latency} ms: row {row} of {panel:?} {options}"
                );
            }
            last_shown = commit.shown.or(last_shown);
        }
    }
}

#[test]
fn the_simulated_screen_shows_real_commits_just_as_the_exact_display_does() {
    let time = |nanos: i64| Duration::from_nanos(nanos as u64);
    let period = |hertz: f64| Duration::from_secs_f64(hertz.recip());
    for panel in [FIXED, Panel::VARIABLE] {
        let record = run(&Folder::new(), panel, "--vsync off --jitter 25");
        // The two agree on a first refresh, and on nothing after it.
        let first = record.iter().position(|commit| commit.shown.is_some()).unwrap();
        let mut screen = simulated::Screen {
            period: period(panel.hertz),
            longest_hold: panel.variable_down_to.map(period),
            latch: Duration::from_millis(panel.latch_ms as u64),
            last_refresh: time(record[first].shown.unwrap()),
            shown: Vec::new(),
        };
        let later = &record[first + 1..];
        later.iter().for_each(|commit| _ = screen.take(time(commit.at)));
        let shown: Vec<_> = later.iter().map(|commit| commit.shown.map(time)).collect();
        assert_eq!(screen.shown, shown);
    }
}

#[test]
fn with_no_feedback_or_a_silent_compositor_no_frame_has_a_fate() {
    for panel in [Panel { feedback: false, ..FIXED }, Panel { always_discards: true, ..FIXED }] {
        let folder = Folder::new();
        let script = "$JUDDER --size 64x64 --frames 20 --log run.csv --json";
        assert!(folder.run_on(panel, script).0.json()["screen"].is_null());
        assert_eq!(Log::read(&folder, "run.csv").changes("shown"), [""]);
    }
}

#[test]
fn where_the_program_draws_its_own_title_bar_a_title_is_written_only_for_a_large_change() {
    let folder = Folder::new();
    // Every half second the rate changes by 2%, and at the end it halves.
    let frames = [20.0, 20.4, 20.0, 20.4, 40.0].map(|ms| format!("{ms}\n").repeat(26));
    folder.write("frames.csv", frames.concat());
    let script = "WAYLAND_DEBUG=client $JUDDER --replay frames.csv --size 64x64 2>protocol";
    folder.run_on(Panel { decorates: false, ..FIXED }, script).0.text();
    let protocol = folder.read("protocol");
    assert!(protocol.contains("set_app_id(\"judder\")"));
    let rates = protocol.split("set_title(\"judder | ").skip(1).map(|rest| &rest[..4]);
    assert_eq!(rates.collect::<Vec<_>>(), ["50.0", "25.0"]);
}

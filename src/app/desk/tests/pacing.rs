//! What reaches the screen under a cap, `locked` and `--cap display`, by the desk's own record.

use super::*;
use crate::units::millis;

const FIXED: Desk = Desk { latch_ms: 4.0, ..Desk::WAYLAND.at(60.0) };
const VARIABLE: Desk = Desk { latch_ms: 4.0, ..Desk::VARIABLE };

#[test]
fn a_cap_of_50_on_60_hz_repeats_every_sixth_refresh() {
    let run = FIXED.run("--vsync off --cap 50 --frames 501 --json").json();
    assert_eq!(figure(&run, "/screen/repeated"), 100.0);
    assert_eq!(figure(&run, "/screen/motion_error_rms_ms"), 6.67);
    assert_eq!(figure(&run, "/screen/shown_fps"), 50.0);
}

#[test]
fn analyze_gives_the_runs_own_figures_of_the_screen_and_of_the_lanes() {
    for (desk, options) in [
        (FIXED, ""),
        (FIXED, "--vsync off"),
        (FIXED, "--vsync off --cap 50"),
        (FIXED, "--vsync off --cap 90"),
        (VARIABLE, "--cap 100 --jitter 5"),
    ] {
        let log = Logged::on(desk, &format!("--seconds 2 --lanes --json {options}"), &[]);
        let run = log.run.json();
        let analysed = log.analyzed("--json").json();
        for key in ["screen", "strategies"] {
            assert_eq!(analysed["logs"][0][key], run[key], "{options}");
        }
    }
}

/// How many shown frames moved by other than their display interval, after the first half second.
fn inexact_frames(log: &Logged) -> usize {
    let steps = log.numbers("step_ms");
    let swaps = &log.run.swaps[log.run.swaps.len() - steps.len()..];
    let mut inexact = 0;
    let mut moved = 0.0;
    let mut last_shown = None;
    for (step, swap) in steps.iter().zip(swaps) {
        moved += step;
        let Some(shown) = swap.shown_at.map(millis) else { continue };
        let is_off = last_shown.is_some_and(|last: f64| (moved - (shown - last)).abs() > 0.1);
        inexact += usize::from(is_off && shown > 500.0);
        moved = 0.0;
        last_shown = Some(shown);
    }
    inexact
}

#[test]
fn locked_moves_exactly_as_far_as_the_display_says_and_is_scored_on_its_own_frames() {
    let cases = [
        (FIXED, "--vsync off --cap 50 --jitter 3"),
        (FIXED, "--vsync off --cap 90"),
        (FIXED, "--cap 57"),
        (VARIABLE, "--cap 100 --jitter 5"),
    ];
    let inexact = cases.map(|(desk, options)| {
        let arguments = format!("--strategy locked --lanes --seconds 3 --json {options}");
        let log = Logged::on(desk, &arguments, &[]);
        assert_eq!(figure(&log.run.json(), "/spin_deg_s").round(), 90.0);
        assert_eq!(log.run.json()["strategies"][7]["name"], "locked");
        inexact_frames(&log)
    });
    assert_eq!(inexact, [0; 4]);
}

#[test]
fn cap_display_has_far_less_latency_than_vsync_at_the_same_rate() {
    let figures = ["--cap display", ""].map(|options| {
        let run = FIXED.run(&format!("--seconds 5 --json {options}")).json();
        ["/screen/latency_ms/p50", "/screen/repeated"].map(|pointer| figure(&run, pointer))
    });
    // The latch, the drawing and one step of margin; and two refreshes.
    assert_eq!(figures, [[6.25, 1.0], [33.33, 0.0]]);
}

#[test]
fn with_no_display_times_cap_display_is_a_plain_cap_at_the_monitors_rate() {
    let log = Logged::on(Desk::X11.at(75.0), "--cap display --vsync off --seconds 1 --json", &[]);
    assert_eq!(log.changes("cap_fps"), ["75"]);
    assert_eq!(figure(&log.run.json(), "/frame_ms/p50"), 13.33);
}

#[test]
fn under_variable_refresh_cap_display_is_as_quick_as_a_cap_just_under_the_rate() {
    let figures = ["--cap display", "--vsync off --cap 137"].map(|options| {
        let run = VARIABLE.run(&format!("--seconds 3 --json {options}")).json();
        ["/screen/latency_ms/p50", "/frame_ms/p50", "/stretches/0/cap_fps"]
            .map(|it| figure(&run, it))
    });
    assert_eq!(figures, [[4.76, 7.3, 137.0], [4.75, 7.3, 137.0]]);
}

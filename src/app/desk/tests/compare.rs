//! `judder compare`.

use super::Action::{Hide, Resize, Suspend};
use super::*;
use serde_json::json;

const COMPARE: &str = "compare --size 64x64";
const FIXED: Desk = Desk::WAYLAND;
const VARIABLE: Desk = Desk::VARIABLE;
const BLIND: Desk = Desk::X11;

/// A refresh rate, half of it, and the cap just under it.
const RATES: [[f64; 3]; 4] =
    [[60.0, 30.0, 57.0], [144.0, 72.0, 137.0], [165.0, 82.5, 157.0], [240.0, 120.0, 228.0]];

fn compare(desk: Desk, options: &str) -> Value {
    desk.run(&format!("{COMPARE} --json {options}")).json()
}

#[track_caller]
fn assert_advice(desk: Desk, verdict: &str, recommended: Value, words: &str) {
    let json = compare(desk, "");
    let said = format!("{} {}", json["reason"], json["advice"]);
    assert_eq!(
        (&json["verdict"], &json["recommended"]),
        (&json!(verdict), &recommended),
        "{said} {desk:?}"
    );
    assert!(json["advice"].as_str().unwrap().contains(words), "{said} {desk:?}");
}

fn on(cap: impl serde::Serialize) -> Value {
    json!({"vsync": "on", "cap_fps": cap})
}

#[test]
fn a_machine_that_reaches_the_rate_is_told_to_keep_vsync_on() {
    for [hz, _, under] in RATES {
        assert_advice(FIXED.at(hz), "working", on(()), "Turning it off takes latency from");
        assert_advice(VARIABLE.at(hz), "working", on(under), "that takes latency from");
        assert_advice(BLIND.at(hz), "working", on(()), &format!("add a cap of {under}."));
    }
}

#[test]
fn a_machine_that_is_slower_than_the_screen_gets_advice_though_no_verdict() {
    for [hz, half, _] in RATES {
        let slow = |desk| Desk { hz, cpu_ms: 1.2e3 / hz, ..desk };
        assert_advice(slow(FIXED), "inconclusive", on(half), " ms, and the frame rate from");
        assert_advice(slow(VARIABLE), "inconclusive", on(()), "nothing needs changing");
        assert_advice(slow(BLIND), "inconclusive", on(half), "each frame 2 refreshes");
    }
}

#[test]
fn the_fraction_is_the_highest_that_the_machine_reaches() {
    assert_advice(Desk { cpu_ms: 15.0, ..FIXED }, "inconclusive", on(48.0), "a cap of 48");
    assert_advice(Desk { cpu_ms: 23.0, ..FIXED }, "inconclusive", on(36.0), "a cap of 36");
    assert_advice(Desk { cpu_ms: 31.0, ..FIXED }, "inconclusive", Value::Null, "under a quarter");
}

#[test]
fn vsync_that_halves_a_slow_machines_rate_is_not_taken_for_a_slower_screen() {
    assert_advice(
        Desk { cpu_ms: 9.0, queue: 0, ..BLIND },
        "working",
        on(72.0),
        "each frame 2 refreshes",
    );
    // There vsync alone is as even as any cap.
    assert_advice(Desk { cpu_ms: 9.0, queue: 0, ..FIXED }, "working", Value::Null, "not more even");
}

#[test]
fn dead_vsync_gets_a_cap_at_the_displays_rate_and_forced_vsync_none() {
    for hz in [30.0, 50.0, 144.0] {
        for desk in [FIXED.at(hz), BLIND.at(hz)] {
            let off = || json!({"vsync": "off", "cap_fps": hz});
            assert_advice(Desk { vsync: Vsync::Dead, ..desk }, "ignored", off(), "CPU from 100 to");
            assert_advice(
                Desk { vsync: Vsync::Refused, ..desk },
                "unsupported",
                off(),
                "Use a cap",
            );
            assert_advice(Desk { vsync: Vsync::Forced, ..desk }, "forced", Value::Null, "settings");
        }
    }
}

#[test]
fn a_variable_is_named_only_if_it_asks_for_what_was_measured() {
    let is_named = |vsync, cpu_ms, variables| {
        let json = compare(Desk { vsync, cpu_ms, variables, ..BLIND }, "");
        json["advice"].as_str().unwrap().starts_with(&format!("{} is set", variables[0]))
    };
    assert!(is_named(Vsync::Forced, 1.0, &["vblank_mode=3"]));
    assert!(is_named(Vsync::Dead, 1.0, &["vblank_mode=0"]));
    assert!(is_named(Vsync::Dead, 25.0, &["vblank_mode=0"]));
    assert!(!is_named(Vsync::Forced, 1.0, &["vblank_mode=0"]));
    assert!(!is_named(Vsync::Dead, 1.0, &["__GL_SYNC_TO_VBLANK=1"]));
}

#[test]
fn dead_vsync_on_a_machine_that_draws_at_about_the_rate_is_not_taken_for_working() {
    let json = compare(Desk { vsync: Vsync::Dead, ..BLIND.at(60.0) }, "--load 15.5");
    assert_eq!(json["verdict"], "inconclusive");
    assert!(!json["reason"].as_str().unwrap().contains("stopped"), "{json}");
}

#[test]
fn the_caps_are_those_of_the_monitor_that_vsync_follows() {
    let desk =
        Desk { second_monitor_hz: Some(144.0), vsync: Vsync::Follows(144.0), ..BLIND.at(60.0) };
    assert_advice(desk, "working", on(()), "a cap of 137");
}

#[test]
fn the_refresh_is_judged_by_the_display_times_whatever_is_claimed_or_reported() {
    for (desk, vrr) in [
        (FIXED, "inactive"),
        (VARIABLE, "active"),
        (Desk { claims: Stated::Hz(144.0), ..VARIABLE }, "active"),
        (Desk { claims: Stated::Nothing, ..FIXED }, "inactive"),
        (Desk { reports: Stated::Hz(60.0), ..FIXED }, "inactive"),
        (BLIND, "unknown"),
    ] {
        let json = compare(desk, "");
        assert_eq!([&json["verdict"], &json["vrr"]], ["working", vrr], "{desk:?}");
        let differs = json["reason"].as_str().unwrap().contains("different rate: 60.0");
        assert_eq!(differs, desk.reports != Stated::TheTruth);
    }
}

fn runs(json: &Value) -> Vec<String> {
    let name = |run: &Value| format!("{} {}", run["mode"].as_str().unwrap(), run["cap_fps"]);
    json["runs"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn each_mode_that_is_measured_has_one_row() {
    let usual = ["vsync null", "uncapped null", "cap 60.0"];
    for (desk, rest, measured) in [
        (FIXED, &["vsync+cap 137.0", "display 144.0", "cap 144.0"][..], 6),
        (Desk { cpu_ms: 9.0, ..FIXED }, &["vsync+cap 137.0", "display 144.0", "vsync+cap 72.0"], 6),
        (FIXED.at(59.94), &["vsync+cap 57.0", "display 59.94"], 5),
        (BLIND.at(60.0), &["vsync+cap 57.0", "display 60.0"], 4),
    ] {
        assert_eq!(runs(&compare(desk, "")), [&usual, rest].concat());
        let run = desk.run(COMPARE);
        let rows = run.text.split("\n\n").nth(1).unwrap().lines().count() - 1;
        assert_eq!([tries(&run), rows], [measured; 2], "{}", run.text);
        assert_eq!(run.text.contains("cap display"), desk.display_times == DisplayTimes::Given);
        assert!(run.seconds() < 20.0);
    }
}

#[test]
fn each_cap_is_measured_at_its_rate_and_plotted_with_the_advice() {
    let plot = tempfile::NamedTempFile::new().unwrap();
    let options = format!("--cap 30 --cap 100 --plot {}", plot.path().display());
    let json = compare(FIXED.at(60.0), &options);
    let medians = [0, 2, 3].map(|run| figure(&json["runs"][run], "/frame_ms/p50"));
    assert_eq!((medians, figure(&json, "/refresh_hz")), ([16.67, 33.33, 10.0], 60.0));
    assert_eq!(figure(&json, "/runs/1/screen/shown_fps"), 60.0);

    let svg = std::fs::read_to_string(&plot).unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> =
        svg.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).collect();
    let words = texts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
    let advice = json["advice"].as_str().unwrap();
    for part in ["vsync on", "uncapped", "cap 30", "cap 100", "one refresh", advice] {
        assert!(words.contains(part), "no {part:?} in {words}");
    }
}

fn tries(run: &Witnessed) -> usize {
    run.progress.iter().filter(|line| line.starts_with("Measuring")).count()
}

fn answer(run: &Witnessed) -> Vec<&str> {
    run.text.lines().take(2).collect()
}

#[test]
fn a_stalled_mode_is_measured_again_once_and_a_stall_in_warm_up_spoils_nothing() {
    let undisturbed = BLIND.run(COMPARE);
    for (at, again) in [(0.2, 0), (1.0, 1)] {
        let run = BLIND.run_with(COMPARE, &[(at, Suspend(3.0))]);
        assert_eq!(
            (answer(&run), tries(&run)),
            (answer(&undisturbed), tries(&undisturbed) + again)
        );
    }
    let run = BLIND.run_with(COMPARE, &[(1.0, Suspend(3.0)), (8.0, Suspend(3.0))]);
    assert!(run.text.starts_with("The comparison is inconclusive."), "{}", run.text);
    assert!(run.text.contains("A long stall spoilt the figures of \"vsync on\"."));
}

#[test]
fn after_a_resize_every_mode_is_measured_at_the_new_size() {
    let run = FIXED.run_with(&format!("{COMPARE} --json"), &[(6.0, Resize(40, 30))]);
    assert!(tries(&run) == 6 + 3 && !run.text.contains("spoilt"), "{:?}", run.progress);
    assert_eq!(run.json()["runs"][0]["system"]["window_size"], json!([40, 30]));
}

#[test]
fn a_window_that_is_hidden_only_during_warm_up_spoils_nothing() {
    let headline = |script: &[_]| answer(&BLIND.run_with(COMPARE, script))[0].to_owned();
    assert_eq!(headline(&[(0.1, Hide(0.1))]), headline(&[]));
    let hidden = headline(&[(0.1, Hide(60.0))]);
    assert!(
        hidden.starts_with("The comparison is inconclusive. The window was hidden"),
        "{hidden}"
    );
}

#[test]
fn q_reports_the_modes_that_finished() {
    let json = BLIND.run_with(&format!("{COMPARE} --json"), &[(5.0, Action::Press("q"))]).json();
    assert_eq!(runs(&json), ["vsync null"]);
    assert_eq!(json["verdict"], "inconclusive");
}

#[test]
fn no_tearing_is_said_only_where_the_feedback_shows_it() {
    let says_so = |desk: Desk| desk.run(COMPARE).text.contains("Tearing   None");
    assert_eq!([FIXED, Desk { tears: true, ..FIXED }, BLIND].map(says_so), [true, false, false]);
}

#[test]
fn the_report_names_its_load_points_to_full_screen_and_admits_too_few_frames() {
    let text = FIXED.run(&format!("{COMPARE} --load 9")).text;
    for part in
        ["less than the screen's 144 Hz", "a cap of 72", "Load      9 ms", "try --fullscreen"]
    {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    let text = FIXED.at(60.0).run(&format!("{COMPARE} --seconds 0.05")).text;
    assert!(text.starts_with("The comparison is inconclusive. Too few frames"), "{text}");
}

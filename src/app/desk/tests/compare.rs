//! The sentences, modes and figures of `judder compare`. `sweep.rs` has its verdicts.

use super::Action::{Hide, Resize, Suspend};
use super::*;
use clap::Parser;
use serde_json::json;

const COMPARE: &str = "compare --size 64x64";
const FIXED: Desk = Desk::WAYLAND;
const VARIABLE: Desk = Desk::VARIABLE;
const BLIND: Desk = Desk::X11;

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

/// The report's lines before its table.
fn opening(desk: Desk, options: &str) -> Vec<String> {
    let text = desk.run(&format!("{COMPARE} {options}")).text;
    text.lines().take_while(|line| !line.is_empty()).map(String::from).collect()
}

#[test]
fn the_advice_quotes_the_tables_figures() {
    assert_eq!(
        opening(FIXED, ""),
        [
            "Vsync is working. With it on, frames wait for the screen, and come at 144.0 FPS.",
            "Keep vsync on for smoother motion. Turning it off takes latency from 13.9 to 2.0 ms, judder from 0.00 to 0.25 ms and CPU from 7 to 100%.",
        ]
    );
    assert_eq!(
        opening(FIXED, "--game-fps 110")[..2],
        [
            "With vsync off this draws 110.0 FPS, which is less than the screen's 144 Hz, so vsync has nothing to wait for.",
            "For even motion, use vsync with a cap of 72: it takes judder from 3.21 to 0.00 ms, and the frame rate from 110 to 72 FPS.",
        ]
    );
    assert_advice(VARIABLE, "working", on(137.0), "that takes latency from 13.9 to 1.8 ms");
    assert_advice(
        Desk { cpu_ms: 9.0, ..VARIABLE },
        "inconclusive",
        on(()),
        "nothing needs changing",
    );
}

#[test]
fn game_fps_counts_judders_own_time_and_is_not_misled_by_a_limit_or_forced_vsync() {
    for desk in [
        Desk { cpu_ms: 5.0, ..BLIND },
        Desk { gpu_ms: 5.0, ..BLIND },
        Desk { limit_fps: Some(120.0), ..BLIND },
        Desk { vsync: Vsync::Forced, ..BLIND },
    ] {
        assert_eq!(figure(&compare(desk, "--game-fps 100"), "/runs/1/fps/average").round(), 100.0);
    }
    let text = Desk { cpu_ms: 20.0, ..BLIND }.run(&format!("{COMPARE} --game-fps 100")).text;
    assert!(
        text.contains("Load      None, since judder's own frames are slower than 100 FPS"),
        "{text}"
    );
    assert!(
        crate::cli::Cli::try_parse_from(["judder", "compare", "--game-fps=9", "--load=1"]).is_err()
    );
}

#[test]
fn a_cap_is_a_whole_number_and_the_report_says_where_to_set_it() {
    let lines = opening(Desk { os: "windows", ..BLIND.at(165.0) }, "--game-fps 110");
    assert!(lines[1].starts_with("For even motion, use vsync with a cap of 82: it gives each frame 2 refreshes. Where a fraction is accepted, 82.5"));
    assert!(lines[2].ends_with("both ends of \"Radeon Chill\" in AMD's, to 82."), "{lines:?}");
    let lines = opening(BLIND.at(143.98), "--game-fps 110");
    assert!(lines[1].contains("a cap of 72:") && !lines[1].contains("fraction"), "{lines:?}");
    assert!(lines[2].ends_with("MANGOHUD_CONFIG=fps_limit=72,no_display mangohud %command%"));
}

#[test]
fn the_fraction_is_the_highest_that_the_machine_reaches() {
    assert_advice(Desk { cpu_ms: 23.0, ..FIXED }, "inconclusive", on(36.0), "a cap of 36");
    assert_advice(Desk { cpu_ms: 31.0, ..FIXED }, "inconclusive", Value::Null, "under a quarter");
    // There vsync alone is as even as any cap.
    assert_advice(Desk { cpu_ms: 9.0, queue: 0, ..FIXED }, "working", Value::Null, "not more even");
}

#[test]
fn under_the_floor_of_variable_refresh_the_screen_is_said_to_stop_following() {
    for hz in [60.0, 144.0] {
        let json = compare(VARIABLE.at(hz), "--load 25");
        assert_eq!((&json["vrr"], &json["recommended"]), (&json!("active"), &Value::Null));
        assert!(
            json["advice"].as_str().unwrap().contains("stopped following the frames"),
            "{json}"
        );
    }
}

#[test]
fn refused_vsync_is_unsupported_and_forced_vsync_under_variable_refresh_gets_its_cap() {
    let off = json!({"vsync": "off", "cap_fps": 50.0});
    assert_advice(
        Desk { vsync: Vsync::Refused, ..BLIND.at(50.0) },
        "unsupported",
        off,
        "CPU from 100 to",
    );
    assert_advice(
        Desk { vsync: Vsync::Forced, ..VARIABLE },
        "forced",
        on(137.0),
        "add a cap of 137",
    );
    assert_advice(
        Desk { vsync: Vsync::Dead, tears: true, ..FIXED },
        "ignored",
        json!({"vsync": "off", "cap_fps": 144.0}),
        "Use a cap",
    );
}

#[test]
fn a_fault_of_opengl_on_macos_or_of_a_software_renderer_is_no_advice_for_games() {
    for hz in [80.0, 120.0] {
        let desk = Desk { os: "macos", vsync: Vsync::Follows(hz), ..BLIND.at(60.0) };
        assert_advice(desk, "ignored", Value::Null, "Metal");
    }
    let software = Desk { renderer: "llvmpipe (LLVM 15)", ..BLIND };
    assert_advice(Desk { vsync: Vsync::Dead, ..software }, "ignored", Value::Null, "No GPU drew");
    assert_advice(Desk { cpu_ms: 9.0, ..software }, "inconclusive", Value::Null, "No GPU drew");
    for command in [COMPARE, "--frames 3"] {
        assert!(software.run(command).text.contains("No GPU was at work"));
        assert!(!BLIND.run(command).text.contains("No GPU"));
    }
}

#[test]
fn a_second_gpu_is_mentioned_with_how_to_measure_it() {
    assert_eq!(
        [1, 2].map(|gpus| Desk { gpus, ..BLIND }.run(COMPARE).text.contains("DRI_PRIME=1")),
        [false, true]
    );
}

#[test]
fn latency_is_withheld_where_a_display_time_may_be_the_frame_befores() {
    for desk in
        [Desk { desktop: "Hyprland", ..FIXED }, Desk { renderer: "zink Vulkan 1.3(RADV)", ..FIXED }]
    {
        let run = desk.run(COMPARE);
        assert!(
            run.text.contains("Latency is not measured, since") && !run.text.contains("latency ms")
        );
        let json = compare(desk, "");
        assert!(json["runs"][0]["screen"]["latency_ms"].is_null() && json["verdict"] == "working");
        assert_eq!(figure(&json, "/runs/0/screen/shown_fps"), 144.0);
    }
}

#[test]
fn a_rate_that_was_only_measured_is_called_so_and_gives_no_cap() {
    let unreported = Desk { reports: Stated::Nothing, ..BLIND.at(240.0) };
    for (desk, display) in [
        (unreported, "It does not report its rate. Vsync was measured at 240.0 Hz."),
        (
            Desk { reports: Stated::Hz(60.0), ..unreported },
            "It reports 60.00 Hz. Vsync was measured at 240.0 Hz.",
        ),
    ] {
        let text = desk.run(COMPARE).text;
        assert!(text.starts_with("Vsync is working.") && text.contains(display), "{text}");
        assert!(!text.contains("a cap of"), "{text}");
    }
    let verdict = |vsync| compare(Desk { vsync, ..unreported }, "")["verdict"].take();
    assert_eq!(
        [Vsync::Dead, Vsync::Refused, Vsync::Forced].map(verdict),
        ["ignored", "unsupported", "forced"]
    );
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
        (Desk { cpu_ms: 9.0, ..FIXED }, &["vsync+cap 72.0", "display 144.0"], 5),
        (FIXED.at(59.94), &["vsync+cap 57.0", "display 59.94"], 5),
        (BLIND.at(60.0), &["vsync+cap 57.0"], 4),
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
    for part in
        ["vsync on", "vsync off", "vsync off, cap 30", "vsync off, cap 100", "one refresh", advice]
    {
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
fn a_frozen_mode_is_measured_again_once_and_a_freeze_in_warm_up_spoils_nothing() {
    let undisturbed = BLIND.run(COMPARE);
    for (at, again) in [(0.2, 0), (1.0, 1)] {
        let run = BLIND.run_with(COMPARE, &[(at, Suspend(3.0))]);
        assert_eq!(
            (answer(&run), tries(&run)),
            (answer(&undisturbed), tries(&undisturbed) + again)
        );
    }
    let run = BLIND.run_with(COMPARE, &[(1.0, Suspend(3.0)), (6.5, Suspend(3.0))]);
    assert!(run.text.starts_with("The comparison is inconclusive."), "{}", run.text);
    assert!(run.text.contains("A freeze spoilt the figures of \"vsync on\"."));
}

#[test]
fn after_a_resize_every_mode_is_measured_at_the_new_size() {
    let run = FIXED.run_with(&format!("{COMPARE} --json"), &[(6.5, Resize(40, 30))]);
    assert!(tries(&run) == 6 + 3 && !run.text.contains("spoilt"), "{:?}", run.progress);
    assert_eq!(run.json()["runs"][0]["system"]["window_size"], json!([40, 30]));
}

#[test]
fn a_window_that_is_hidden_for_a_moment_spoils_nothing_and_one_that_stays_hidden_is_named() {
    let headline = |script: &[_]| answer(&BLIND.run_with(COMPARE, script))[0].to_owned();
    assert_eq!(headline(&[(0.1, Hide(0.1))]), headline(&[]));
    assert_eq!(headline(&[(1.0, Hide(3.0))]), headline(&[]));
    let hidden = headline(&[(0.1, Hide(60.0))]);
    assert!(
        hidden.starts_with("The comparison is inconclusive. The window was hidden"),
        "{hidden}"
    );
}

#[test]
fn q_reports_the_modes_that_finished() {
    let json = BLIND.run_with(&format!("{COMPARE} --json"), &[(4.0, Action::Press("q"))]).json();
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
    assert!(text.contains("\nCompare again with a longer --seconds.\n"), "{text}");
}

//! Display times, against the display's own record.

use crate::support::*;
use rustix::time::ClockId;
use serde_json::Value;

const FIXED: Panel = Panel::FIXED_60;

fn run(desk: &Desk, panel: Panel, seconds: f64, options: &str) -> (Value, Vec<Commit>) {
    let script =
        format!("$JUDDER --size 200x150 --seconds {seconds} --log run.csv --json {options}");
    let (outcome, record) = desk.run_on(panel, &script);
    (outcome.json(), record)
}

#[test]
fn every_row_agrees_with_the_display_and_analyze_with_the_run() {
    let cases = [
        (FIXED, ""),
        (FIXED, "--vsync off"),
        (FIXED, "--vsync off --cap 50 --lanes"),
        (FIXED, "--vsync off --cap 90"),
        (Panel::VARIABLE, "--cap 100 --jitter 5"),
        (Panel { late_ms: 10, ..FIXED }, "--vsync off --cap 90"),
        (Panel { never_discards: true, ..FIXED }, "--vsync off"),
        (Panel { clock: ClockId::MonotonicRaw, ..FIXED }, ""),
        (Panel { clock: ClockId::Realtime, ..FIXED }, ""),
    ];
    side_by_side(0.4, cases, |desk, (panel, options)| {
        let (summary, record) = run(desk, panel, 1.5, options);
        let log = Log::read(desk, "run.csv");
        let (mut last_shown, mut intervals) = (None, 0);
        let commits = &record[record.len() - log.rows.len()..];
        for ((commit, shown), ms) in
            commits.iter().zip(log.texts("shown")).zip(log.texts("display_ms"))
        {
            assert_eq!(shown, if commit.shown.is_some() { "yes" } else { "no" }, "{options}");
            if let (Some(time), Some(last)) = (commit.shown, last_shown) {
                assert_near(ms.parse().unwrap(), (time - last) as f64 / 1e6, 0.02);
                intervals += 1;
            }
            last_shown = commit.shown.or(last_shown);
        }
        assert!(intervals > 40, "{options}");
        let dropped = commits.iter().filter(|commit| commit.shown.is_none()).count();
        assert_eq!(summary["screen"]["dropped"], dropped);
        let analysed = &desk.run("analyze run.csv --json").json()["logs"][0];
        assert_eq!(analysed["screen"], summary["screen"], "{options}");
        if options.contains("lanes") {
            assert_eq!(analysed["strategies"], summary["strategies"]);
            assert_near(number(&summary["screen"]["motion_error_rms_ms"]), 7.5, 2.5);
            assert_near(number(&summary["screen"]["repeated"]), 20.0, 8.0);
        }
    });
}

#[test]
fn with_no_feedback_or_a_silent_compositor_the_figures_are_said_to_be_of_frames_drawn() {
    let desk = Desk::new();
    assert!(run(&desk, Panel { feedback: false, ..FIXED }, 1.5, "").0["screen"].is_null());
    let silent = Panel { always_discards: true, ..FIXED };
    let (outcome, _) = desk.run_on(silent, "$JUDDER --vsync off --seconds 1 --log run.csv");
    assert!(outcome.text().contains("figures are of frames drawn"), "{outcome:?}");
    assert_eq!(Log::read(&desk, "run.csv").changes("shown"), [""]);
}

#[test]
fn verdicts_come_from_the_screen_and_the_text_advises_by_them() {
    let cases = [
        (FIXED, "", "working", "inactive"),
        (FIXED, "vblank_mode=0", "ignored", "inactive"),
        (FIXED, "vblank_mode=3", "forced", "inactive"),
        (Panel::VARIABLE, "", "working", "active"),
        (Panel { claimed_hertz: Some(144.0), ..Panel::VARIABLE }, "", "working", "active"),
        (Panel { claimed_hertz: Some(0.0), ..FIXED }, "", "working", "inactive"),
        (Panel { hertz: 120.0, reported_hertz: Some(60.0), ..FIXED }, "", "working", "inactive"),
    ];
    // These comparisons are long and mostly wait, so those that are read as text share their turn.
    side_by_side(1.5, 0..cases.len() + 2, |desk, index| {
        let Some(&(panel, variable, verdict, vrr)) = cases.get(index) else {
            let opening = "Vsync is working. With it on";
            let parts = [
                opening,
                "Keep it on ",
                "Turning it off takes",
                "Tearing   None",
                "try --fullscreen",
            ];
            return match index - cases.len() {
                0 => check_text(desk, 0.7, &parts),
                _ => check_text(desk, 0.05, &["Too few frames"]),
            };
        };
        let script = format!(
            "{variable} $JUDDER compare --seconds 0.7 --size 200x150 --plot plot.svg --json"
        );
        let result = desk.run_on(panel, &script).0.json();
        assert_eq!([&result["verdict"], &result["vrr"]], [verdict, vrr], "{result}");
        let differs = result["reason"].as_str().unwrap().contains("different rate: 60.0");
        assert_eq!(differs, panel.reported_hertz.is_some());
        assert_eq!(result["system"]["window_system"], "Wayland");
        let texts = svg_texts(desk, "plot.svg");
        assert!(texts.iter().any(|text| text.starts_with("one refresh")));
        assert!(texts.join(" ").contains(result["advice"].as_str().unwrap()), "{texts:?}");
    });
}

fn check_text(desk: &Desk, seconds: f64, parts: &[&str]) {
    let script = format!("$JUDDER compare --size 200x150 --seconds {seconds}");
    let (outcome, _) = desk.run_on(FIXED, &script);
    assert!(parts.iter().all(|part| outcome.text().contains(part)), "{outcome:?}");
}

#[test]
fn on_mutter_vsync_works_and_the_title_is_written_only_for_a_large_change() {
    let desk = Desk::alone();
    let found = std::process::Command::new("mutter").arg("--version").output();
    found.expect("install mutter and dbus, or run `make test`");
    // Every half second the rate changes by 2%, and at the end it halves.
    desk.write(
        "frames.csv",
        [20.0, 20.4, 20.0, 20.4, 40.0].map(|ms| format!("{ms}\n").repeat(26)).concat(),
    );
    let script = "$JUDDER compare --seconds 0.7 --size 320x240 --json &&
                  WAYLAND_DEBUG=client $JUDDER --replay frames.csv --size 320x240 >/dev/null 2>protocol";
    let mut command =
        desk.command(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-gnome-display"));
    let result = desk.start(command.args(["sh", "-c", script])).finish().json();
    assert_eq!(result["verdict"], "working", "{result}");
    let protocol = desk.read("protocol");
    assert!(protocol.contains("set_app_id(\"judder\")"));
    assert_ne!(result["vrr"], "active");
    assert!(number(&result["runs"][1]["screen"]["dropped"]) > 0.0);
    let rates = protocol.split("set_title(\"judder | ").skip(1).map(|rest| &rest[..4]);
    assert_eq!(rates.collect::<Vec<_>>(), ["50.0", "25.0"]);
}

#[test]
fn locked_moves_exactly_as_far_as_the_display_says_and_is_scored_only_on_its_own_frames() {
    let cases = [
        (FIXED, "--vsync off --cap 50 --jitter 3"),
        (FIXED, "--vsync off --cap 90"),
        (FIXED, "--cap 57"),
        (Panel::VARIABLE, "--cap 100 --jitter 5"),
    ];
    side_by_side(1.5, cases, |desk, (panel, options)| {
        // Drawn in software, a knot in each lane would leave no room in a frame for the jitter.
        desk.write("triangle.obj", "v 0 1 0\nv 1 0 0\nv -1 0 0\nf 1 3 2\n");
        let options = format!("--strategy locked --lanes --model triangle.obj {options}");
        let (summary, record) = run(desk, panel, 3.0, &options);
        assert_near(number(&summary["spin_deg_s"]), 90.0, 3.0);
        assert_eq!(summary["strategies"][7]["name"], "locked");
        let errors = motion_errors_ms(&Log::read(desk, "run.csv").numbers("step_ms"), &record);
        // The first half second is for learning the display.
        let errors = &errors[errors.len() / 6..];
        let exact = errors.iter().filter(|&&error| error < 0.5).count();
        assert!(exact > errors.len() * 9 / 10, "{options}: {errors:?}");
    });
    Desk::new().run("--lanes locked").assert_fails(2, "--strategy locked");
}

#[test]
fn cap_display_has_far_less_latency_than_vsync_and_warns_where_it_is_a_plain_cap() {
    let desk = Desk::alone();
    let screen = |options| run(&Desk::with_turn(()), FIXED, 3.0, options).0["screen"].take();
    let (timed, synced) = std::thread::scope(|scope| {
        let synced = scope.spawn(|| screen(""));
        (screen("--cap display"), synced.join().unwrap())
    });
    let latency = |screen: &Value| number(&screen["latency_ms"]["p50"]);
    assert!(latency(&timed) < 0.5 * latency(&synced), "{timed} {synced}");
    assert!(number(&timed["shown_fps"]) > 55.0, "{timed}");
    let panel = Panel { hertz: 75.0, feedback: false, ..FIXED };
    let (outcome, _) = desk.run_on(panel, "$JUDDER --cap display --seconds 1 --log run.csv");
    assert!(outcome.stderr.contains("is a plain cap of 75"), "{outcome:?}");
    assert_eq!(Log::read(&desk, "run.csv").changes("cap_fps"), ["75"]);
}

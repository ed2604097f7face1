use crate::support::*;
use serde_json::Value;

const QUICKLY: &str = "compare --seconds 0.5 --size 320x240";

/// A script that ends the comparison once it has the two modes that the verdict rests on.
fn until_the_verdict(variables: &str, options: &str) -> String {
    format!(
        "{variables} $JUDDER {QUICKLY} {options} 2>progress &
         until grep -qs '3 of' progress; do sleep 0.02; done; kill -TERM $!; wait $!; rm progress"
    )
}

fn modes(result: &Value) -> Vec<&str> {
    result["runs"].as_array().unwrap().iter().map(|run| run["mode"].as_str().unwrap()).collect()
}

#[test]
fn working_vsync_is_found_and_every_mode_is_measured_and_plotted() {
    let desk = Desk::alone();
    let script = format!("$JUDDER {QUICKLY} --cap 30 --cap 100 --plot plot.svg --json");
    let result = on_vsync_display(&desk, &script).json();
    assert_eq!(result["verdict"], "working", "{result}");
    assert_near(number(&result["refresh_hz"]), 60.0, 3.0);
    assert_eq!(modes(&result), ["vsync", "uncapped", "cap", "cap", "vsync+cap", "display"]);
    for (run, ms) in [(0, 16.7), (2, 33.3), (3, 10.0)] {
        assert_near(number(&result["runs"][run]["frame_ms"]["p50"]), ms, 1.5);
    }
    let texts = svg_texts(&desk, "plot.svg");
    assert!(
        ["vsync on", "uncapped", "cap 30", "cap 100"]
            .iter()
            .all(|name| texts.contains(&name.to_string()))
    );
}

#[test]
fn an_override_of_vsync_is_found_and_named() {
    let desk = Desk::alone();
    for (mode, verdict) in [(0, "ignored"), (3, "forced")] {
        let outcome =
            on_vsync_display(&desk, &until_the_verdict(&format!("vblank_mode={mode}"), ""));
        assert!(outcome.text().starts_with(&format!("Vsync is {verdict}.")), "{outcome:?}");
        assert!(outcome.text().contains(&format!("vblank_mode={mode} is set")));
    }
}

#[test]
fn dead_vsync_is_found_and_a_slow_machine_is_not_taken_for_a_synced_one() {
    let (desk, x) = (Desk::alone(), Xvfb::start());
    let outcome = x.run(&desk, QUICKLY);
    assert!(outcome.text().starts_with("Vsync is ignored."), "{outcome:?}");
    assert!(!outcome.text().contains("cap display") && !outcome.text().contains("seconds"));
    assert!(!outcome.stderr.contains("--cap display"), "an option that was not given: {outcome:?}");
    let script = until_the_verdict(&format!("DISPLAY={}", x.name), "--load 15.5 --json");
    let slow = desk.start(desk.command("sh").args(["-c", &script])).finish().json();
    assert_eq!(slow["verdict"], "inconclusive");
    assert!(!slow["reason"].as_str().unwrap().contains("stopped"), "{slow}");
}

#[test]
fn ctrl_c_reports_the_runs_that_finished() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "compare --size 320x240 --plot plot.svg --json");
    wait_for("the second mode", || desk.read("stderr").contains("2 of ").then_some(()));
    running.signal("INT");
    let result = running.finish().json();
    assert_eq!(modes(&result), ["vsync"]);
    assert_eq!(result["verdict"], "inconclusive");
    assert!(svg_texts(&desk, "plot.svg").contains(&"vsync on".into()));
}

#[test]
fn the_summary_points_dead_vsync_to_the_cap_and_never_takes_the_cap_for_vsync() {
    let (desk, x) = (Desk::alone(), Xvfb::start());
    let outcome = x.run(&desk, "--size 200x150 --seconds 1.2");
    assert!(
        outcome.text().contains("no effect") && outcome.text().contains("--cap"),
        "{outcome:?}"
    );
    let capped = x.run(&desk, "--size 200x150 --seconds 1.2 --cap 60 --json").json();
    assert_eq!(capped["vsync_observed"], "capped");
}

#[test]
fn a_mode_that_was_suspended_is_measured_again() {
    let desk = Desk::new();
    let script = "$JUDDER compare --seconds 1.5 --size 200x150 --json 2>progress &
                  until grep -q Measuring progress; do sleep 0.02; done
                  sleep 0.8; kill -STOP $!; sleep 2; kill -CONT $!
                  until grep -q '2 of' progress; do sleep 0.02; done; kill -TERM $!; wait $!";
    let result = desk.run_on(Panel::FIXED_60, script).0.json();
    assert!(desk.read("progress").contains("vsync on again"));
    assert!(number(&result["runs"][0]["frames"]) > 60.0, "{result}");
    assert!(number(&result["runs"][0]["frame_ms"]["max"]) < 1000.0, "{result}");
}

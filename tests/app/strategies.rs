use crate::support::*;
use serde_json::Value;

const ALL: [&str; 7] = ["per-frame", "raw", "clamped", "ema", "fixed", "fixed-lerp", "steady"];

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn lanes_are_scored_and_per_frame_runs_at_half_speed_at_30_fps() {
    let desk = Desk::new();
    let run = desk
        .run("--headless --size 320x240 --seconds 2 --cap 30 --strategy per-frame --lanes --json")
        .json();
    assert_near(number(&run["spin_deg_s"]), 45.0, 4.0);
    assert_eq!(names(&run["strategies"]), ALL);
    assert_near(number(&run["strategies"][0]["max_drift_ms"]), 1000.0, 100.0);
    assert!(number(&run["strategies"][6]["max_drift_ms"]) <= 25.0);

    let run = desk.run("--headless --frames 3 --lanes steady,EMA,steady --json").json();
    assert_eq!(names(&run["strategies"]), ["steady", "ema"]);
}

#[test]
fn tab_steps_through_the_strategies_and_a_glance_at_the_lanes_gets_no_table() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--cap 60 --log run.csv");
    x.xdotool("key Tab sleep 0.3 key Tab sleep 0.3 key l sleep 0.3 key q");
    let outcome = running.finish();
    assert!(outcome.text().contains("strategy raw") && !outcome.text().contains("fixed-lerp"));
    assert_eq!(Log::read(&desk, "run.csv").changes("strategy"), ["steady", "per-frame", "raw"]);
}

#[test]
fn the_chosen_clock_drives_the_motion_and_the_counter_judges_it() {
    let desk = Desk::new();
    let spin = |clock: &str| {
        let options =
            "--headless --size 64x64 --seconds 1 --cap 60 --strategy raw --log run.csv --json";
        number(&desk.run(&format!("{options} {clock}")).json()["spin_deg_s"])
    };
    assert!((0.1..45.0).contains(&spin("--clock cpu")), "a sleeping process uses little CPU time");
    assert_near(spin("--clock wall"), 90.0, 3.0);
    assert_near(spin("--clock-tick 50"), 90.0, 6.0);
    let log = Log::read(&desk, "run.csv");
    assert!(log.numbers("step_ms").iter().all(|ms| ms % 50.0 == 0.0));
    assert!(log.numbers("frame_ms").iter().all(|&ms| ms > 0.0));
}

#[test]
fn alpha_weighs_the_newest_frame_and_lanes_that_were_asked_for_get_their_table() {
    let desk = Desk::new();
    desk.write("frames.csv", "10\n20\n20\n");
    let options = "--headless --size 8x8 --replay frames.csv --strategy ema --lanes --log run.csv";
    assert!(desk.run(&format!("{options} --alpha 0.5")).text().contains("fixed-lerp"));
    assert_eq!(Log::read(&desk, "run.csv").numbers("step_ms"), [10.0, 15.0, 17.5]);
}

#[test]
fn simulate_follows_its_seed_and_says_that_it_is_simulated() {
    let desk = Desk::new();
    let all = desk.run("simulate --json --plot plot.svg").json();
    assert_eq!(names(&all["scenarios"]).len(), 12);
    assert_eq!(names(&all["scenarios"][0]["strategies"]), ALL);
    assert!(svg_texts(&desk, "plot.svg").iter().any(|text| text.starts_with("Simulated")));
    assert_eq!(desk.run("simulate vrr --json").json()["scenarios"][0], all["scenarios"][11]);
    assert_ne!(
        desk.run("simulate vrr --seed 2 --json").json()["scenarios"][0],
        all["scenarios"][11]
    );
    assert!(desk.run("simulate stall").text().starts_with("Simulated"));
    desk.run("simulate vsync-61").assert_fails(2, "vsync-60");
}

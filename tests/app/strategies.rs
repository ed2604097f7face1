use crate::support::*;
use serde_json::Value;

const ALL: [&str; 7] = ["per-frame", "raw", "clamped", "ema", "fixed", "fixed-lerp", "steady"];

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn the_lanes_are_those_that_are_named_and_locked_needs_its_strategy() {
    let folder = Folder::new();
    assert_eq!(
        names(&folder.run("--headless --frames 3 --lanes --json").json()["strategies"]),
        ALL
    );
    let run = folder.run("--headless --frames 3 --lanes steady,EMA,steady --json").json();
    assert_eq!(names(&run["strategies"]), ["steady", "ema"]);
    folder.run("--lanes locked").assert_fails(2, "--strategy locked");
}

#[test]
fn the_wall_clock_and_the_processors_clock_both_move_the_model() {
    let folder = Folder::new();
    let [wall, cpu] = ["wall", "cpu"].map(|clock| {
        let options = "--headless --size 8x8 --frames 6 --cap 10 --strategy raw --json --clock";
        number(&folder.run(&format!("{options} {clock}")).json()["turned_deg"])
    });
    // Five frames at this cap take at least 0.4 s, of which a sleeping process works for little.
    assert!(wall > 0.4 * 90.0 && 0.0 < cpu && cpu < 0.4 * 90.0, "{wall} {cpu}");
}

#[test]
fn alpha_weighs_the_newest_frame_and_lanes_that_were_asked_for_get_their_table() {
    let folder = Folder::new();
    folder.write("frames.csv", "10\n20\n20\n");
    let options = "--headless --size 8x8 --replay frames.csv --strategy ema --lanes --log run.csv";
    assert!(folder.run(&format!("{options} --alpha 0.5")).text().contains("fixed-lerp"));
    assert_eq!(Log::read(&folder, "run.csv").numbers("step_ms"), [10.0, 15.0, 17.5]);
}

#[test]
fn simulate_follows_its_seed_and_says_that_it_is_simulated() {
    let folder = Folder::new();
    let all = folder.run("simulate --json --plot plot.svg").json();
    assert_eq!(names(&all["scenarios"]).len(), 12);
    assert_eq!(names(&all["scenarios"][0]["strategies"]), ALL);
    assert!(svg_texts(&folder, "plot.svg").iter().any(|text| text.starts_with("Simulated")));
    assert_eq!(folder.run("simulate vrr --json").json()["scenarios"][0], all["scenarios"][11]);
    assert_ne!(
        folder.run("simulate vrr --seed 2 --json").json()["scenarios"][0],
        all["scenarios"][11]
    );
    assert!(folder.run("simulate stall").text().starts_with("Simulated"));
    folder.run("simulate vsync-61").assert_fails(2, "vsync-60");
}

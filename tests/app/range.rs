use crate::support::*;

#[test]
fn at_10_fps_only_the_per_frame_lane_loses_missiles_and_rounds() {
    let run = Desk::new()
        .run("--headless --scene range --strategy per-frame --cap 10 --seconds 4 --json")
        .json();
    let figure = |lane: usize, key: &str| number(&run["range"][lane][key]);
    assert_eq!(
        [0, 1, 2].map(|lane| run["range"][lane]["method"].clone()),
        ["per-frame", "fixed", "swept"]
    );
    assert!(figure(0, "hits") < figure(0, "missiles"));
    assert_near(figure(0, "rounds_fired"), 40.0, 4.0);
    for lane in [1, 2] {
        assert!(figure(lane, "hits") == figure(lane, "missiles") && figure(lane, "hits") > 9.0);
        assert_near(figure(lane, "rounds_fired"), 80.0, 4.0);
    }
}

#[test]
fn c_reaches_10_fps_and_the_throttle_sets_the_missiles_speed() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--scene range");
    x.xdotool("key c plus");
    x.wait_for_title("10.0 FPS | vsync on, cap 10 | 315 m/s");
    x.xdotool("key q");
    let outcome = running.finish();
    assert!(
        outcome.text().starts_with("With plain delta time") && outcome.text().contains("swept")
    );
    assert!(!outcome.text().contains("The spin"));
}

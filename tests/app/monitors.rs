//! X11 with several monitors, and a vsync that waits.

use crate::support::*;
use serde_json::json;

#[test]
fn compare_takes_its_caps_from_the_monitor_that_vsync_follows() {
    let desk = Desk::alone();
    let script = "$JUDDER compare --seconds 0.5 --size 200x150 --json";
    let outcome = on_x11_monitors(&desk, "60 144", 144, script);
    let result = outcome.json();
    assert_eq!(result["recommended"], json!({"vsync": "on", "cap_fps": null}), "{result}");
    assert!(result["advice"].as_str().unwrap().contains("a cap of 137"), "{result}");
    assert!(outcome.stderr.contains("Measuring cap 144 (5 of"), "{outcome:?}");
}

#[test]
fn a_heavy_game_is_advised_half_the_rate_in_a_report_that_names_its_load() {
    let desk = Desk::alone();
    let script = "XDG_CURRENT_DESKTOP=Openbox $JUDDER compare --seconds 0.5 --size 64x64 --load 9";
    let outcome = on_x11_monitors(&desk, "144", 144, script);
    for part in
        ["less than the screen's 144 Hz", "vsync with a cap of 72", "Load      9 ms", "Openbox"]
    {
        assert!(outcome.text().contains(part), "no {part:?} in {outcome:?}");
    }
}

#[test]
fn the_window_opens_on_the_monitor_that_is_named_and_c_offers_that_monitors_caps() {
    let desk = Desk::new();
    let script = "$JUDDER --monitor 2 --size 200x150 --log run.csv & shows FPS
                  xdotool key --delay 200 c c c c c c c q; wait $!";
    on_x11_monitors(&desk, "60 165", 60, script).text();
    let log = Log::read(&desk, "run.csv");
    assert_eq!(log.changes("cap_fps"), ["", "30", "60", "82.5", "157", "165", "330", ""]);
}

#[test]
fn a_wrong_monitor_gets_a_list_of_them_and_wayland_needs_full_screen() {
    let desk = Desk::new();
    for command in ["--monitor 3", "compare --monitor 0"] {
        let outcome = on_x11_monitors(&desk, "60 144", 60, &format!("$JUDDER {command}"));
        outcome.assert_fails(1, "1 (DUMMY0, 1280x720 at 60 Hz), 2 (DUMMY1, 1280x720 at 144 Hz)");
    }
    on_vsync_display(&desk, "$JUDDER --monitor 1").assert_fails(1, "add --fullscreen");
    let script = "swaymsg create_output >/dev/null
                  swaymsg -- output HEADLESS-2 mode --custom 640x480 >/dev/null
                  $JUDDER --monitor 2 --fullscreen --seconds 0.7 --json";
    assert_eq!(on_vsync_display(&desk, script).json()["system"]["window_size"], json!([640, 480]));
    desk.run("--monitor left").assert_fails(2, "--monitor");
}

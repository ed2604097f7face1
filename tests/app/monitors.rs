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

#[test]
fn working_vsync_is_never_called_dead_by_a_rate_that_is_another_monitors_stale_or_halved() {
    let change = "shows FPS; set-monitor 0 100; echo 100 >$X11_VSYNC_FILE";
    let cases = [("60 144", 144, ""), ("50", 50, change), ("60i", 60, "")];
    side_by_side(1.0, cases, |desk, (monitors, vsync_hz, meanwhile)| {
        let script = format!("$JUDDER --size 64x64 --seconds 2.5 & {meanwhile}\nwait $!");
        let outcome = on_x11_monitors(desk, monitors, vsync_hz, &script);
        assert!(outcome.text().contains("frames came at the display's rate"), "{outcome:?}");
    });
}

#[test]
fn dead_vsync_is_told_with_the_displays_cap_though_the_run_ends_in_another_mode() {
    let desk = Desk::alone();
    let script =
        "$JUDDER --size 64x64 & shows FPS; sleep 1.2; xdotool key v c sleep 0.6 key q; wait $!";
    let outcome = on_x11_monitors(&desk, "50", 0, script);
    assert!(
        outcome.text().contains("no effect here. To pace the frames, use --cap 50."),
        "{outcome:?}"
    );
}

#[test]
fn cap_display_runs_at_the_field_rate_of_an_interlaced_mode_and_a_dpi_of_zero_is_no_obstacle() {
    let desk = Desk::new();
    let script = "echo 'Xft.dpi: 0' | xrdb -nocpp -merge; $JUDDER --cap display --frames 3 --json";
    let run = on_x11_monitors(&desk, "60i", 60, script).json();
    assert_eq!(run["stretches"][0]["cap_fps"], 60.0);
    assert_eq!(run["system"]["window_size"], json!([800, 600]));
}

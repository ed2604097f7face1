//! X11 with several monitors.

use crate::support::*;
use serde_json::json;

#[test]
fn the_window_opens_on_the_monitor_that_is_named_and_c_offers_that_monitors_caps() {
    let folder = Folder::new();
    let script = "$JUDDER --monitor 2 --size 64x64 & shows FPS
                  for cap in 30 60 82.5 157 165 330; do xdotool key c; shows \"cap $cap |\"; done
                  xdotool key c; shows 'vsync on |'; xdotool key q; wait $!";
    on_x11_monitors(&folder, "60 165", script).text();
}

#[test]
fn a_wrong_monitor_gets_a_list_of_them_and_wayland_needs_full_screen() {
    let folder = Folder::new();
    for command in ["--monitor 3", "compare --monitor 0"] {
        let outcome = on_x11_monitors(&folder, "60 144", &format!("$JUDDER {command}"));
        outcome.assert_fails(1, "1 (DUMMY0, 1280x720 at 60 Hz), 2 (DUMMY1, 1280x720 at 144 Hz)");
    }
    on_vsync_display(&folder, "$JUDDER --monitor 1").assert_fails(1, "add --fullscreen");
    let script = "swaymsg create_output >/dev/null
                  swaymsg -- output HEADLESS-2 mode --custom 640x480 >/dev/null
                  $JUDDER --monitor 2 --fullscreen --frames 20 --json";
    assert_eq!(
        on_vsync_display(&folder, script).json()["system"]["window_size"],
        json!([640, 480])
    );
    folder.run("--monitor left").assert_fails(2, "--monitor");
}

#[test]
fn a_new_rate_of_the_monitor_is_noticed() {
    let script = "$JUDDER --cap display --size 64x64 & shows 'cap 50 |'
                  set-monitor 0 100; shows 'cap 100 |'; kill $!; wait $!";
    let outcome = on_x11_monitors(&Folder::new(), "50", script);
    assert!(outcome.text().starts_with("The ") && outcome.stderr.contains("is a plain cap of 50"));
}

#[test]
fn cap_display_runs_at_the_field_rate_of_an_interlaced_mode_and_a_dpi_of_zero_is_no_obstacle() {
    let folder = Folder::new();
    let script = "echo 'Xft.dpi: 0' | xrdb -nocpp -merge; $JUDDER --cap display --frames 3 --json";
    let run = on_x11_monitors(&folder, "60i", script).json();
    assert_eq!(run["stretches"][0]["cap_fps"], 60.0);
    assert_eq!(run["system"]["window_size"], json!([800, 600]));
}

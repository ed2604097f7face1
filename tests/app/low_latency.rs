//! `examples/low_latency.rs`, and through it the library's `WindowPacer`.

use crate::support::*;

#[test]
fn on_wayland_it_is_paced_its_title_has_a_latency_and_its_picture_follows_the_mouse() {
    let folder = Folder::new();
    let script = format!(
        "WAYLAND_DEBUG=client {} 2>protocol &
         until grep -qs 'set_title.*paced.*latency [0-9]' protocol; do sleep 0.05; done; kill $!",
        example("low_latency")
    );
    let (outcome, record) = folder.run_on(Panel { has_mouse: true, ..Panel::FIXED_60 }, &script);
    outcome.text();
    assert!(record.iter().any(|commit| commit.shown.is_some()));
    let mut inputs: Vec<_> = record.iter().filter_map(|commit| commit.input).collect();
    inputs.dedup();
    assert!(inputs.len() > 1, "{record:?}");
}

#[test]
fn on_x11_it_says_that_there_are_no_display_times_and_runs_on_vsync() {
    let folder = Folder::new();
    let script = format!(
        "{} & until xdotool search --name ^low_latency getwindowname | grep FPS; do sleep 0.1; done
         xdotool key Escape; wait $!",
        example("low_latency")
    );
    let outcome = on_x11_monitors(&folder, "30", &script);
    let words: Vec<_> = outcome.text().split(" | ").collect();
    assert_eq!([words[1], words[3]], ["vsync", "no display times"]);
}

#[test]
fn c_sets_a_cap_and_v_switches_to_vsync() {
    let folder = Folder::new();
    let script = format!(
        "title() {{ until swaymsg -t get_tree | grep -q \"low_latency | $1\"; do sleep 0.05; done; }}
         {} & title paced; wtype c; title 'paced, cap 30'; wtype v; title vsync; wtype -k Escape; wait $!",
        example("low_latency")
    );
    on_vsync_display(&folder, &script).text();
}

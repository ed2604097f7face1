//! `examples/low_latency.rs`, and through it the library's `WindowPacer`.

use crate::support::*;

/// The rate of frames drawn and shown, and the median time from a swap to the screen in milliseconds,
/// by the display's own record of the last two seconds.
fn watch(desk: &Desk, panel: Panel, options: &str) -> [f64; 3] {
    let (_, record) =
        desk.run_on(panel, &format!("timeout 4 {} {options}", example("low_latency")));
    let from = record.last().expect("some frames").at - 2_000_000_000;
    let late: Vec<_> = record.iter().filter(|commit| commit.at > from).collect();
    let mut waits: Vec<_> =
        late.iter().filter_map(|commit| Some(commit.shown? - commit.at)).collect();
    waits.sort();
    let wait_ms = waits.get(waits.len() / 2).map_or(0.0, |&nanos| nanos as f64 / 1e6);
    [late.len() as f64 / 2.0, waits.len() as f64 / 2.0, wait_ms]
}

#[test]
fn it_draws_one_frame_for_each_refresh_and_swaps_far_later_than_vsync_at_a_rate_that_it_learns() {
    let fixed = Panel { latch_ms: 1, ..Panel::FIXED_60 };
    let cases = [fixed, Panel { hertz: 90.0, claimed_hertz: Some(0.0), ..fixed }];
    side_by_side(0.5, cases, |desk, panel| {
        let [drawn, shown, wait_ms] = watch(desk, panel, "");
        assert_near(drawn, panel.hertz, 0.06 * panel.hertz);
        assert_near(shown, panel.hertz, 0.06 * panel.hertz);
        let [.., wait_under_vsync_ms] = watch(desk, panel, "--vsync");
        assert!(
            wait_ms < 0.5 * wait_under_vsync_ms,
            "{wait_ms} ms, and {wait_under_vsync_ms} under vsync"
        );
    });
}

#[test]
fn under_variable_refresh_with_no_display_times_and_with_silent_ones_it_keeps_a_sane_rate() {
    let cases = [
        (Panel { hertz: 100.0, ..Panel::VARIABLE }, 100.0),
        (Panel { hertz: 75.0, feedback: false, ..Panel::FIXED_60 }, 75.0),
        (Panel { always_discards: true, ..Panel::FIXED_60 }, 60.0),
    ];
    side_by_side(0.5, cases, |desk, (panel, fps)| {
        assert_near(watch(desk, panel, "")[0], fps, 0.1 * fps)
    });
}

#[test]
fn on_x11_it_says_that_there_are_no_display_times_and_runs_on_vsync() {
    let desk = Desk::new();
    let script = format!(
        "{} & until xdotool search --name ^low_latency getwindowname | grep FPS; do sleep 0.1; done
         xdotool key Escape; wait $!",
        example("low_latency")
    );
    let outcome = on_x11_monitors(&desk, "30", 30, &script);
    let words: Vec<_> = outcome.text().split(" | ").collect();
    assert_eq!([words[1], words[3]], ["vsync", "no display times"]);
    assert!(words[2].trim_end_matches(" FPS").parse::<f64>().unwrap() < 35.0, "{words:?}");
}

#[test]
fn v_switches_to_vsync() {
    let desk = Desk::new();
    let script = format!(
        "title() {{ until swaymsg -t get_tree | grep -q \"low_latency | $1\"; do sleep 0.05; done; }}
         {} & title paced; wtype v; title vsync; wtype -k Escape; wait $!",
        example("low_latency")
    );
    on_vsync_display(&desk, &script).text();
}

use crate::support::*;

#[test]
fn vsync_holds_60_fps_until_v_and_the_spin_is_the_same() {
    let desk = Desk::alone();
    let script = "$JUDDER --size 320x240 --log run.csv & drawing
                  sleep 4; wtype v; sleep 4; swaymsg kill >/dev/null; wait $!";
    on_vsync_display(&desk, script).text();
    let log = Log::read(&desk, "run.csv");
    let (synced, free) = (log.only("vsync", "on"), log.only("vsync", "off"));
    assert_near(synced.fps(), 60.0, 6.0);
    assert!(free.fps() > 180.0, "{}", free.fps());
    assert_near(synced.spin(), 90.0, 0.9);
    assert_near(free.spin(), 90.0, 0.9);
}

#[test]
fn frames_still_in_flight_from_before_v_do_not_make_vsync_look_dead() {
    let desk = Desk::new();
    let script = "$JUDDER --vsync off --size 64x64 & drawing; wtype v -s 900 v -s 100 q; wait $!";
    let outcome = on_vsync_display(&desk, script);
    assert!(!outcome.text().contains("no effect"), "{outcome:?}");
}

#[test]
fn a_hidden_window_obeys_its_time_limit_and_signals() {
    let desk = Desk::new();
    for (options, signal) in [("--seconds 2", ""), ("", "sleep 0.5; kill -INT $!")] {
        let script = format!(
            "$JUDDER {options} --log run.csv --no-hud --screenshot shot.png --json & drawing
             swaymsg workspace 2 >/dev/null; {signal}
             wait $!"
        );
        let frames = number(&on_vsync_display(&desk, &script).json()["frames"]);
        assert_eq!(Log::read(&desk, "run.csv").rows.len() as f64, frames);
        assert!(Picture::read(&desk, "shot.png").height_filled() > 0.5);
        std::fs::remove_file(desk.path("shot.png")).unwrap();
    }
}

#[test]
fn f_and_f11_fill_the_screen() {
    let desk = Desk::new();
    let script = "count() { swaymsg -t get_tree | grep -c 'fullscreen_mode.: 1'; }
                  $JUDDER --screenshot shot.png & drawing; windowed=$(count)
                  wtype -k F11; until [ $(count) != $windowed ]; do sleep 0.05; done; sleep 0.3
                  wtype f; until [ $(count) = $windowed ]; do sleep 0.05; done; sleep 0.3
                  wtype f -s 700 q; wait $!";
    on_vsync_display(&desk, script).text();
    let shot = Picture::read(&desk, "shot.png");
    assert_eq!((shot.width, shot.height), (1280, 720));
}

#[test]
fn size_is_in_pixels_at_any_scale_and_the_default_shrinks_only_if_it_must() {
    let desk = Desk::new();
    let script = "swaymsg output HEADLESS-1 scale 2 >/dev/null
                  $JUDDER --size 200x150 --seconds 0.7 --screenshot given.png
                  $JUDDER --seconds 0.7 --screenshot fitted.png
                  swaymsg -- output HEADLESS-1 mode --custom 1920x1080 scale 1.25 >/dev/null
                  $JUDDER --seconds 0.7 --screenshot whole.png";
    on_vsync_display(&desk, script).text();
    let size = |name| (Picture::read(&desk, name).width, Picture::read(&desk, name).height);
    assert_eq!([size("given.png"), size("fitted.png")], [(200, 150), (864, 648)]);
    // A compositor without fractional scales rounds the scale up, and so leaves less room.
    assert!([(1000, 750), (1296, 972)].contains(&size("whole.png")), "{:?}", size("whole.png"));
}

#[test]
fn a_killed_compositor_is_one_error() {
    let desk = Desk::new();
    let script = "$JUDDER --vsync off --size 200x150 & drawing; swaymsg exit 2>/dev/null; wait $!";
    let outcome = on_vsync_display(&desk, script);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(outcome.complaints().len(), 1, "{outcome:?}");
    // Left to itself, the Wayland library repeats its error for every frame.
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert!(
        lines.iter().all(|line| lines.iter().filter(|it| *it == line).count() < 5),
        "{outcome:?}"
    );
}

#[test]
fn the_egl_display_ends_after_the_report_and_before_the_connection_to_wayland() {
    let desk = Desk::new();
    std::process::Command::new("gdb").arg("-v").output().expect("install gdb, or run `make test`");
    let script = r#"trace() {
            gdb -batch -nx -iex 'set debuginfod enabled off' -readnever -ex 'set breakpoint pending on' \
                -ex 'dprintf eglTerminate,"call terminate\n"' -ex 'dprintf wl_display_disconnect,"call disconnect\n"' \
                -ex run --args "$@"
        }
        trace $JUDDER --frames 3 --size 64x64
        trace $JUDDER --size 64x64 --log /dev/full
        trace "$(dirname $JUDDER)/examples/spin" &
        until swaymsg -t get_tree | grep -q 'spin.*FPS'; do sleep 0.05; done; wtype -k Escape; wait $!"#;
    let outcome = on_vsync_display(&desk, script);
    let words = outcome.text().lines().filter_map(|line| {
        line.strip_prefix("call ").or(line.starts_with("Graphics").then_some("report"))
    });
    let mut order: Vec<_> = words.collect();
    // The driver's own function may have the same name as the one that calls it.
    order.dedup();
    let ending = ["terminate", "disconnect"];
    assert_eq!(order, [&["report"][..], &ending, &ending, &ending].concat(), "{outcome:?}");
}

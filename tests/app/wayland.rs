use crate::support::*;

#[test]
fn vsync_holds_60_fps_until_v_and_the_spin_is_the_same() {
    let desk = Desk::new();
    let script = "$JUDDER --size 320x240 --log run.csv & drawing
                  sleep 5; wtype v; sleep 5; swaymsg kill >/dev/null; wait $!";
    on_vsync_display(&desk, script).text();
    let log = Log::read(&desk, "run.csv");
    let (synced, free) = (log.only("vsync", "on"), log.only("vsync", "off"));
    assert_near(synced.fps(), 60.0, 6.0);
    assert!(free.fps() > 180.0, "{}", free.fps());
    assert_near(synced.spin(), 90.0, 0.9);
    assert_near(free.spin(), 90.0, 0.9);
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
fn f11_fills_the_screen() {
    let desk = Desk::new();
    let script = "$JUDDER --no-hud --screenshot shot.png & drawing; wtype -k F11 -s 700 q; wait $!";
    on_vsync_display(&desk, script).text();
    let shot = Picture::read(&desk, "shot.png");
    assert_eq!((shot.width, shot.height), (1280, 720));
}

#[test]
fn size_is_in_pixels_at_any_scale() {
    let desk = Desk::new();
    let script = "swaymsg output HEADLESS-1 scale 2 >/dev/null
                  $JUDDER --size 200x150 --seconds 1 --screenshot shot.png";
    on_vsync_display(&desk, script).text();
    let shot = Picture::read(&desk, "shot.png");
    assert_eq!((shot.width, shot.height), (200, 150));
}

#[test]
fn a_killed_compositor_is_one_error() {
    let desk = Desk::new();
    let script = "$JUDDER --vsync off --size 200x150 & drawing; swaymsg exit 2>/dev/null; wait $!";
    let outcome = on_vsync_display(&desk, script);
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome.stderr.lines().count() < 5 && outcome.stderr.contains("error: "),
        "{outcome:?}"
    );
}

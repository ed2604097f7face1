use crate::support::*;

#[test]
fn the_spin_is_the_same_uncapped_and_at_any_cap() {
    // The uncapped run takes every processor, so it goes last, beside only the slowest.
    side_by_side(2.6, [Some(240.0), Some(15.0), None], |desk, cap| {
        let x = Xvfb::start();
        let option = cap.map_or(String::new(), |cap| format!("--cap {cap}"));
        let run =
            x.run(desk, &format!("--vsync off {option} --size 200x150 --seconds 5 --json")).json();
        assert_near(number(&run["spin_deg_s"]), 90.0, 0.9);
        assert_eq!(run["system"]["window_system"], "X11");
        if let Some(cap) = cap {
            assert_near(1e3 / number(&run["frame_ms"]["p50"]), cap, cap * 0.03);
        }
    });
}

#[test]
fn keys_change_what_the_title_shows() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--cap 20 --size 320x240 --log run.csv");
    x.wait_for_title("judder | 20.0 FPS | vsync on, cap 20 | 90°/s");
    for (keys, title) in [
        ("plus equal KP_Add", "| 135°/s"),
        ("minus KP_Subtract", "| 105°/s"),
        ("space", "| 105°/s, paused"),
        ("space v", "vsync off, cap 20 | 105°/s"),
        ("ctrl+v r c", "30.0 FPS | vsync off, cap 30 | 90°/s"),
    ] {
        x.xdotool(&format!("key {keys}"));
        x.wait_for_title(title);
    }
    x.xdotool("key Escape");
    assert!(running.finish().text().starts_with("The spin held its speed"));
    assert_eq!(Log::read(&desk, "run.csv").changes("cap_fps"), ["20", "30"]);
}

#[test]
fn a_held_toggle_acts_once_and_the_window_stays() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--cap 60 --size 320x240 --log run.csv");
    let window = x.xdotool("search --name ^judder");
    x.xdotool("keydown v sleep 2 keyup v");
    assert_eq!(x.xdotool("search --name ^judder"), window);
    x.xdotool("key q");
    running.finish().text();
    assert_eq!(Log::read(&desk, "run.csv").changes("vsync"), ["on", "off"]);
}

#[test]
fn a_held_arrow_throttles_until_focus_is_lost() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--cap 60 --size 320x240 --log run.csv");
    let root = x.xdotool("search --maxdepth 0 --name .*");
    x.xdotool(&format!("keydown Up sleep 1 windowfocus {root} sleep 1.5"));
    running.signal("INT");
    running.finish().text();
    assert_near(*Log::read(&desk, "run.csv").numbers("speed_deg_s").last().unwrap(), 165.0, 25.0);
}

#[test]
fn the_mouse_orbits_and_zooms_and_the_picture_follows_a_resize() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let [still, dragged, zoomed] =
        ["", "mousedown 1 mousemove 250 120 mouseup 1 ", "click 5 click 5 "].map(|mouse| {
            let running = x.open(&desk, "--cap 60 --speed 0 --no-hud --screenshot shot.png");
            x.on_window("windowsize 400 300");
            x.xdotool(&format!("mousemove 100 100 sleep 0.2 {mouse}sleep 0.2 key q"));
            running.finish().text();
            Picture::read(&desk, "shot.png")
        });
    assert_eq!((still.width, still.height), (400, 300));
    assert!(dragged.difference(&still) > 0.03);
    assert!(zoomed.height_filled() < 0.9 * still.height_filled());
}

#[test]
fn a_window_destroyed_from_outside_ends_the_run_cleanly() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--size 320x240 --log run.csv --json");
    x.on_window("windowclose");
    let frames = number(&running.finish().json()["frames"]);
    assert_eq!(Log::read(&desk, "run.csv").rows.len() as f64, frames);
}

#[test]
fn a_display_that_dies_leaves_the_log_the_summary_and_the_screenshot() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running =
        x.open(&desk, "--cap 60 --size 320x240 --log run.csv --screenshot shot.png --json");
    pause(1.5);
    drop(x);
    let outcome = running.finish();
    outcome.assert_fails(1, "connection");
    let run: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(run["frames"], Log::read(&desk, "run.csv").rows.len());
    assert!(Picture::read(&desk, "shot.png").height_filled() > 0.5);
    assert!(*Log::read(&desk, "run.csv").numbers("time_s").last().unwrap() > 0.5);
}

#[test]
fn j_makes_one_stall_that_is_clamped_and_h_hides_the_hud() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let [shown, hidden] = ["j", "h"].map(|key| {
        let running = x.open(&desk, &format!("--cap 60 --log {key}.csv --screenshot shot.png"));
        x.xdotool(&format!("key {key} sleep 0.9 key q"));
        running.finish().text();
        Picture::read(&desk, "shot.png")
    });
    assert!(shown.has_text_in_its_corner() && !hidden.has_text_in_its_corner());
    let log = Log::read(&desk, "j.csv");
    let frames = log.numbers("frame_ms").into_iter().zip(log.numbers("step_ms"));
    assert!(frames.filter(|(ms, _)| *ms >= 500.0).map(|(_, step)| step).eq([250.0]));
}

#[test]
fn s_changes_scene_and_the_summary_keeps_each_mode_apart() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = x.open(&desk, "--scene bars --cap 141 --size 320x240 --json");
    x.xdotool("key question c c c c c c sleep 0.5 key s");
    x.wait_for_title("m/s");
    x.xdotool("key q");
    let run = running.finish().json();
    let stretches = run["stretches"].as_array().unwrap();
    assert!(stretches.len() > 2 && stretches.iter().all(|it| it["screen"].is_null()));
    assert_eq!([&stretches[0]["cap_fps"], &stretches.last().unwrap()["cap_fps"]], [141.0; 2]);
}

#[test]
fn opengl_es_draws_the_same_picture_where_opengl_is_too_old() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    for place in ["--headless", "--msaa 4"] {
        let [full, embedded] = ["4.5", "3.1"].map(|version| {
            let mut command = desk.judder(&format!("{place} --frames 1 --screenshot shot.png"));
            command.env("DISPLAY", &x.name).env("MESA_GL_VERSION_OVERRIDE", version);
            let outcome = desk.start(command.env("MESA_GLES_VERSION_OVERRIDE", "3.0")).finish();
            let named = if version == "3.1" { ", OpenGL ES 3.0" } else { ", OpenGL 4.5" };
            assert!(outcome.text().contains(named), "{outcome:?}");
            Picture::read(&desk, "shot.png")
        });
        assert!(full.height_filled() > 0.6 && embedded.difference(&full) < 0.001);
    }
}

#[test]
fn at_a_large_scale_the_window_still_fits_the_screen() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let mut command = desk.judder("--frames 2 --screenshot shot.png");
    desk.start(command.env("DISPLAY", &x.name).env("WINIT_X11_SCALE_FACTOR", "2")).finish().text();
    let shot = Picture::read(&desk, "shot.png");
    assert_eq!((shot.width, shot.height), (1152, 864));
}

use crate::support::*;
use std::collections::HashSet;

#[test]
fn the_spin_is_90_degrees_a_second() {
    let run = Desk::new().run("--headless --seconds 5 --json").json();
    assert_near(number(&run["spin_deg_s"]), 90.0, 0.9);
    assert!(number(&run["triangles"]) >= 1000.0);
}

#[test]
fn the_model_is_there_and_a_later_frame_differs() {
    let desk = Desk::new();
    desk.run("--headless --frames 1 --no-hud --screenshot first.png").text();
    let first = Picture::read(&desk, "first.png");
    assert_eq!((first.width, first.height), (800, 600));
    assert!(first.pixels.iter().collect::<HashSet<_>>().len() > 1000, "it is lit and coloured");
    for seconds in [0.3, 0.6, 1.0] {
        desk.run(&format!(
            "--headless --speed 180 --seconds {seconds} --no-hud --screenshot later.png"
        ))
        .text();
        let later = Picture::read(&desk, "later.png");
        assert!((0.85..1.0).contains(&later.height_filled()), "{}", later.height_filled());
        assert!(later.difference(&first) > 0.03);
    }
}

#[test]
fn the_same_time_gives_the_same_picture_at_any_frame_rate_and_a_turn_takes_four_seconds() {
    let desk = Desk::new();
    // The knot looks alike after half a turn, and this does not.
    desk.write(
        "lopsided.obj",
        "v 0 2 0\nv 3 0 0\nv 0 0 1\nv 0 0 0\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n",
    );
    for model in ["", "--model lopsided.obj"] {
        let after = |seconds: f64, fps: f64| {
            desk.write("frames.csv", format!("{}\n", 1e3 / fps).repeat((seconds * fps) as usize));
            desk.run(&format!(
                "--headless --size 120x120 --replay frames.csv --screenshot shot.png {model}"
            ))
            .text();
            Picture::read(&desk, "shot.png")
        };
        let early = after(0.5, 20.0);
        assert!(after(0.5, 500.0).difference(&early) < 0.001);
        assert!(after(4.5, 50.0).difference(&early) < 0.001);
        assert!(after(4.3, 50.0).difference(&early) > 0.01);
        assert!(model.is_empty() || after(2.5, 50.0).difference(&early) > 0.03);
    }
}

#[test]
fn multisampling_changes_only_the_edges() {
    let desk = Desk::new();
    // The knot has more triangles with multisampling, so another model is used.
    desk.write("a.obj", "v 0 2 0\nv 1.3 0 1\nv -1 0.4 1\nf 1 3 2\n");
    let options = "--headless --frames 1 --size 333x251 --no-hud --model a.obj";
    desk.run(&format!("{options} --msaa 0 --screenshot plain.png")).text();
    desk.run(&format!("{options} --msaa 4 --screenshot smooth.png")).text();
    let [plain, smooth] = ["plain.png", "smooth.png"].map(|name| Picture::read(&desk, name));
    // The model is one flat colour, so an edge is where a pixel is unlike the one beside it.
    let differ = |a: [u8; 3], b: [u8; 3]| (0..3).any(|part| a[part].abs_diff(b[part]) > 16);
    let near =
        |at: usize| [at - 1, at + 1, at - plain.width, at + plain.width].map(|it| plain.pixels[it]);
    let inside = plain.width..plain.pixels.len() - plain.width;
    let changed: Vec<_> =
        inside.filter(|&at| differ(plain.pixels[at], smooth.pixels[at])).collect();
    assert!(changed.len() > 200, "{} pixels changed", changed.len());
    assert!(changed.iter().all(|&at| near(at).iter().any(|&it| differ(it, plain.pixels[at]))));
}

#[test]
fn the_log_has_a_row_for_every_frame_but_the_first() {
    let desk = Desk::new();
    let run =
        desk.run("--headless --frames 21 --cap 59.94 --speed -45 --log run.csv --json").json();
    let header = "frame,time_s,frame_ms,step_ms,turned_deg,speed_deg_s,vsync,cap_fps,strategy,\
                  shown,display_ms,latency_ms\n";
    assert!(desk.read("run.csv").starts_with(header));
    let log = Log::read(&desk, "run.csv");
    assert_eq!((log.rows.len(), number(&run["frames"])), (20, 20.0));
    assert_eq!(log.changes("cap_fps"), ["59.94"]);
    assert_near(log.fps(), number(&run["fps"]["average"]), 1e-6);
    let stepped: f64 = log.numbers("step_ms").iter().sum();
    assert_near(log.numbers("turned_deg")[19], -0.045 * stepped, 1e-5);
}

fn logging(desk: &Desk) -> Running<'_> {
    let _ = std::fs::remove_file(desk.path("run.csv"));
    let running =
        desk.start(&mut desk.judder("--headless --seconds 50 --cap 50 --log run.csv --json"));
    wait_for("rows", || std::fs::read(desk.path("run.csv")).ok().filter(|log| log.len() > 500));
    running
}

#[test]
fn signals_end_the_run_and_keep_the_whole_log() {
    let desk = Desk::new();
    for signal in ["INT", "TERM", "HUP"] {
        let running = logging(&desk);
        pause(0.1);
        running.signal(signal);
        let frames = number(&running.finish().json()["frames"]);
        assert_eq!(Log::read(&desk, "run.csv").rows.len() as f64, frames);
    }
}

#[test]
fn a_killed_process_loses_less_than_a_second() {
    let desk = Desk::new();
    let running = logging(&desk);
    pause(2.0);
    running.signal("KILL");
    running.finish();
    assert!(*Log::read(&desk, "run.csv").numbers("time_s").last().unwrap() > 1.25);
}

#[test]
fn a_suspension_is_logged_in_full_but_clamped_and_no_burst_follows() {
    let desk = Desk::new();
    let running = logging(&desk);
    for (signal, seconds) in [("STOP", 1.0), ("CONT", 0.5), ("INT", 0.0)] {
        running.signal(signal);
        pause(seconds);
    }
    running.finish().text();
    let log = Log::read(&desk, "run.csv");
    let frames = log.numbers("frame_ms");
    let stall = frames.iter().position(|&ms| ms > 900.0).unwrap();
    assert!(log.numbers("step_ms")[stall] <= 250.0);
    assert!(frames[stall + 1..][..5].iter().sum::<f64>() > 99.0, "{frames:?}");
}

#[test]
fn load_and_hitches_take_their_time() {
    let run =
        Desk::new().run("--headless --size 64x64 --seconds 2.5 --load 8 --hitch 120 --json").json();
    assert_near(number(&run["frame_ms"]["p50"]), 11.0, 3.0);
    assert!(number(&run["frame_ms"]["max"]) >= 128.0);
}

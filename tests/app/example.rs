use crate::support::*;
use std::path::Path;

#[test]
fn the_one_file_demo_spins_and_answers_its_keys() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let example = Path::new(JUDDER).with_file_name("examples/spin");
    assert!(example.exists(), "run `cargo build --example spin`, or plain `cargo test`");
    let running = desk.start(desk.command(example.to_str().unwrap()).env("DISPLAY", &x.name));
    let shows = |part: &str| {
        let title = || x.xdotool("search --name ^spin getwindowname");
        wait_for(part, || title().contains(part).then_some(()));
    };
    let is_moving = || {
        let before = x.pixels();
        pause(0.3);
        x.pixels() != before
    };
    shows("FPS | vsync on | 90°/s");
    assert!(is_moving());
    x.xdotool("search --name ^spin windowfocus --sync");
    x.xdotool("key space plus plus minus");
    shows("| 105°/s");
    x.xdotool("key v");
    shows("vsync off");
    assert!(!is_moving());
    x.xdotool("key Escape");
    running.finish().text();
}

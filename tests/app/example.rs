//! `examples/spin.rs`.

use crate::support::*;

#[test]
fn the_one_file_demo_spins_and_answers_its_keys() {
    let (folder, x) = (Folder::new(), Xvfb::start());
    let running = folder.start(folder.command(&example("spin")).env("DISPLAY", &x.name));
    let shows = |part: &str| {
        let title = || x.xdotool("search --name ^spin getwindowname");
        wait_for(part, || title().contains(part).then_some(()));
    };
    shows("FPS | vsync on | 90°/s");
    let first = x.pixels();
    wait_for("the picture to change", || (x.pixels() != first).then_some(()));
    x.xdotool("search --name ^spin windowfocus --sync");
    x.xdotool("key space plus plus minus");
    shows("| 105°/s");
    x.xdotool("key v");
    shows("vsync off");
    let paused = x.pixels();
    x.xdotool("key plus");
    shows("| 120°/s");
    assert!(x.pixels() == paused);
    x.xdotool("key Escape");
    running.finish().text();
}

#[test]
fn by_sdls_counter_the_one_file_demo_turns_once_in_four_seconds_and_its_title_has_the_rate() {
    let folder = Folder::new();
    folder.write("counter.c", include_str!("support/counter.c"));
    folder.shell("cc -Wall -Werror -shared -fPIC counter.c -o counter.so").text();
    let after = |seconds: u32| {
        let x = Xvfb::start();
        let mut command = folder.command(&example("spin"));
        command.env("DISPLAY", &x.name).env("LD_PRELOAD", folder.path("counter.so"));
        let _running = folder.start(command.env("COUNTER_STOPS_AT", seconds.to_string()));
        wait_for("the counter to stop", || std::fs::remove_file(folder.path("stopped")).ok());
        let title = x.xdotool("search --name ^spin getwindowname");
        assert_eq!(title, "spin | 25.0 FPS | vsync on | 90°/s");
        x.pixels()
    };
    let early = after(1);
    let bytes_changed =
        |later: Vec<u8>| early.iter().zip(later).filter(|(a, b)| a.abs_diff(*b) > 16).count();
    assert!(bytes_changed(after(5)) < 100);
    assert!(bytes_changed(after(3)) > 10_000);
}

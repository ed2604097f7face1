use crate::support::*;
use std::time::Instant;

#[test]
fn the_one_file_demo_spins_and_answers_its_keys() {
    let (desk, x) = (Desk::new(), Xvfb::start());
    let running = desk.start(desk.command(&example("spin")).env("DISPLAY", &x.name));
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

#[test]
fn the_one_file_demos_picture_turns_once_in_four_seconds() {
    let (desk, x) = (Desk::alone(), Xvfb::start());
    let _running = desk.start(desk.command(&example("spin")).env("DISPLAY", &x.name));
    // The ring is red at one side. This is above zero while that side is at the right.
    let red_to_the_right = || {
        let screen = x.pixels();
        let rows = screen[screen.len() - 4 * 1280 * 1024..].chunks(4 * 1280).take(600).step_by(8);
        let pixels = rows.flat_map(|row| row.chunks(4).zip(-400..400));
        pixels
            .map(|(bgr, x)| x * (2 * i64::from(bgr[2]) - i64::from(bgr[1]) - i64::from(bgr[0])))
            .sum::<i64>()
    };
    let [first, second] = [(); 2].map(|()| {
        wait_for("red at the right", || (red_to_the_right() > 10_000_000).then_some(()));
        wait_for("red at the left", || (red_to_the_right() < -10_000_000).then(Instant::now))
    });
    assert_near((second - first).as_secs_f64(), 4.0, 0.3);
}

#[test]
fn the_one_file_demos_title_has_the_displays_rate() {
    let desk = Desk::alone();
    let script = format!(
        "{} & for _ in 1 2 3 4 5; do sleep 0.6; xdotool search --name ^spin getwindowname; done; kill $!",
        example("spin")
    );
    let outcome = on_x11_monitors(&desk, "25", 25, &script);
    let rates =
        outcome.text().lines().filter_map(|title| title.split(' ').nth(2)?.parse::<f64>().ok());
    assert!(rates.filter(|fps| (fps - 25.0).abs() < 1.0).count() >= 2, "{outcome:?}");
}

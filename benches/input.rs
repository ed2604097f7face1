//! The time from the mouse to the screen in `examples/low_latency.rs`, read from its pictures by the
//! exact display. `make bench` builds that example first.

#[path = "../tests/app/support/exact_display.rs"]
#[expect(dead_code, reason = "only the fixed refresh is measured here")]
mod exact_display;
#[expect(dead_code, reason = "memory is not measured here")]
mod figures;

use exact_display::Panel;
use figures::{ROUNDS, percentile, report};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The pacer finds the display's deadline in the first part of a run, which is left out.
const RUN: Duration = Duration::from_secs(4);
const MEASURED_NANOS: i64 = 2_500_000_000;
const MODES: [(&str, Option<&str>); 3] = [
    ("vsync", Some("--vsync")),
    ("vsync with pre_present_notify", Some("--notify")),
    ("WindowPacer", None),
];

struct Seen {
    latency_ms: f64,
    shown_fps: f64,
}

fn run(option: Option<&str>, work_ms: u32) -> Seen {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("wayland");
    let example = Path::new(env!("CARGO_BIN_EXE_judder")).with_file_name("examples/low_latency");
    let mut command = Command::new(example);
    command.args(option).args(["--work", &work_ms.to_string()]).env("WAYLAND_DISPLAY", &socket);
    let ((), record) = Panel { has_mouse: true, ..Panel::FIXED_60 }.serve(&socket, || {
        let mut game = command.spawn().expect("run `cargo build --release --example low_latency`");
        std::thread::sleep(RUN);
        game.kill().unwrap();
        game.wait().unwrap();
    });
    let from = record.last().expect("the example draws").at - MEASURED_NANOS;
    let measured = record.iter().filter(|commit| commit.at > from);
    let latencies: Vec<f64> =
        measured.filter_map(|it| Some((it.shown? - it.input?) as f64 / 1e6)).collect();
    Seen {
        latency_ms: percentile(&latencies, 0.5),
        shown_fps: 1e9 * latencies.len() as f64 / MEASURED_NANOS as f64,
    }
}

fn main() {
    for work_ms in [3, 13] {
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| MODES.map(|(_, option)| run(option, work_ms))).collect();
        println!("From the mouse to the screen at 60 Hz, with {work_ms} ms of work");
        for (index, (name, _)) in MODES.into_iter().enumerate() {
            report(&format!("  {name}, ms"), rounds.iter().map(|it| it[index].latency_ms), ..);
            report("    shown FPS", rounds.iter().map(|it| it[index].shown_fps), ..);
        }
        let ratio = |[vsync, notified, paced]: &[Seen; 3]| {
            paced.latency_ms / vsync.latency_ms.min(notified.latency_ms)
        };
        report("  the pacer's / the better of the others", rounds.iter().map(ratio), ..=0.7);
    }
}

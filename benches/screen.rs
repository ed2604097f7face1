//! `locked`, `--cap display` and the cost of feedback, scored from the exact display's own record.

#[path = "../tests/app/support/exact_display.rs"]
#[expect(dead_code, reason = "input is not measured here")]
mod exact_display;
#[expect(dead_code, reason = "memory is not measured here")]
mod figures;

use exact_display::{Commit, Panel};
use figures::report;
use serde_json::Value;

const ROUNDS: usize = 3;
const FIXED: Panel = Panel::FIXED_60;

struct Seen {
    errors_ms: Vec<f64>,
    shown_fps: f64,
    summary: Value,
}

impl Seen {
    fn figure(&self, pointer: &str) -> f64 {
        self.summary.pointer(pointer).unwrap().as_f64().unwrap()
    }
}

fn run(panel: Panel, options: &str) -> Seen {
    let folder = tempfile::tempdir().unwrap();
    let (socket, log) = (folder.path().join("wayland"), folder.path().join("run.csv"));
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_judder"));
    command.args(format!("--size 400x300 --json {options} --log").split_whitespace()).arg(&log);
    let (output, record) =
        panel.serve(&socket, || command.env("WAYLAND_DISPLAY", &socket).output());
    let log = std::fs::read_to_string(log).unwrap();
    let step = |row: &str| row.split(',').nth(3).unwrap().parse().unwrap();
    let steps: Vec<f64> = log.lines().skip(1).map(step).collect();
    let shown: Vec<i64> =
        record[record.len() - steps.len()..].iter().filter_map(|it| it.shown).collect();
    Seen {
        errors_ms: motion_errors_ms(&steps, &record),
        shown_fps: 1e9 * (shown.len() - 1) as f64 / (shown[shown.len() - 1] - shown[0]) as f64,
        summary: serde_json::from_slice(&output.unwrap().stdout).unwrap(),
    }
}

/// Each shown frame's motion error. `steps_ms` are those of the last commits.
fn motion_errors_ms(steps_ms: &[f64], record: &[Commit]) -> Vec<f64> {
    let (mut errors, mut moved, mut last_shown) = (Vec::new(), 0.0, None);
    for (step, commit) in steps_ms.iter().zip(&record[record.len() - steps_ms.len()..]) {
        moved += step;
        if let Some(shown) = commit.shown {
            errors.extend(last_shown.map(|last: i64| (moved - (shown - last) as f64 / 1e6).abs()));
            (moved, last_shown) = (0.0, Some(shown));
        }
    }
    errors
}

/// Two ways of running, in turns.
fn pairs(panel: Panel, ours: &str, other: &str) -> Vec<[Seen; 2]> {
    (0..ROUNDS)
        .map(|_| [ours, other].map(|options| run(panel, &format!("--seconds 3 {options}"))))
        .collect()
}

fn main() {
    const LATENCY: &str = "/screen/latency_ms/p50";
    let fixed = ["--vsync off --cap 50", "--vsync off --cap 90", "--cap 57"];
    let fixed = fixed
        .into_iter()
        .flat_map(|it| ["", " --jitter 3"].map(|jitter| (FIXED, it.to_owned() + jitter, 0.1)));
    for (panel, options, within_ms) in
        fixed.chain([(Panel::VARIABLE, "--cap 100 --jitter 5".into(), 0.5)])
    {
        let rounds = pairs(panel, &format!("{options} --strategy locked"), &options);
        let locked = || rounds.iter().map(|[locked, _]| locked);
        let exact = |it: &Seen| {
            100.0 * it.errors_ms.iter().filter(|&&ms| ms <= within_ms).count() as f64
                / it.errors_ms.len() as f64
        };
        println!("locked, {} Hz, {options}", panel.hertz);
        report(&format!("  % of shown frames within {within_ms} ms"), locked().map(exact), 95.0..);
        report(
            "  frames shown / steady's",
            rounds.iter().map(|[a, b]| a.shown_fps / b.shown_fps),
            0.99..,
        );
        report("  spin, °/s", locked().map(|it| it.figure("/spin_deg_s")), 89.1..=90.9);
        for (name, figure) in [
            ("judder, ms", "/screen/motion_error_rms_ms"),
            ("latency, ms", LATENCY),
            ("CPU, %", "/cpu_percent"),
        ] {
            report(&format!("  {name}"), locked().map(|it| it.figure(figure)), ..);
            report("    with steady", rounds.iter().map(|[_, steady]| steady.figure(figure)), ..);
        }
    }

    let rounds = pairs(FIXED, "--cap display", "");
    report("--cap display: latency, ms", rounds.iter().map(|[it, _]| it.figure(LATENCY)), ..);
    report(
        "  / vsync's",
        rounds.iter().map(|[a, b]| a.figure(LATENCY) / b.figure(LATENCY)),
        ..=1.0 / 3.0,
    );
    report("  % of refreshes filled", rounds.iter().map(|[it, _]| it.shown_fps / 0.6), 98.0..);

    let fps = |feedback| {
        run(Panel { feedback, ..FIXED }, "--vsync off --seconds 0.5").figure("/fps/average")
    };
    // With, without, without, with: a steady drift in the machine's speed cancels.
    let rates = (0..3 * ROUNDS).map(|_| [true, false, false, true].map(fps));
    let cost = rates.map(|fps| 100.0 * (1.0 - (fps[0] + fps[3]) / (fps[1] + fps[2])));
    report("Feedback, % of the uncapped rate", cost, ..3.0);
}

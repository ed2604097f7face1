//! judder beside glxgears, glmark2 and MangoHud, in turns, on one virtual display. `docs/speed.md` has the
//! method. Arguments pick the measures: fps, overhead, hud, bars, limiter, rate, cpu, start.

mod clear_loop;
#[path = "../figures/mod.rs"]
mod figures;
mod programs;
// It is built on its own, and is here only to be checked.
#[cfg(clippy)]
mod stamp;

use figures::{ROUNDS, percentile, report};
use programs::Bench;

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    if arguments == ["clear-loop"] {
        return clear_loop::run();
    }
    let bench = Bench::start();
    let wanted = |name: &str| arguments.is_empty() || arguments.iter().any(|it| it == name);
    let measures = [
        ("fps", uncapped as fn(&Bench)),
        ("overhead", overhead),
        ("hud", hud),
        ("bars", bars),
        ("limiter", limiter),
        ("rate", rate),
        ("cpu", cpu),
        ("start", start),
    ];
    measures.iter().filter(|(name, _)| wanted(name)).for_each(|(_, measure)| measure(&bench));
}

fn rounds<T>(round: impl Fn() -> T) -> Vec<T> {
    (0..ROUNDS).map(|_| round()).collect()
}

fn uncapped(bench: &Bench) {
    let fps = rounds(|| {
        let judder = bench.judder("--vsync off --no-hud --seconds 5", "/fps/average");
        [judder, bench.glxgears_fps(), bench.clear_loop_fps(), bench.glmark2_fps()]
    });
    for (index, name) in
        ["judder", "glxgears", "clear and swap", "glmark2 Phong"].iter().enumerate()
    {
        report(&format!("Uncapped FPS, {name}"), fps.iter().map(|it| it[index]), ..);
    }
    report("  judder / glxgears", fps.iter().map(|it| it[0] / it[1]), 0.8..);
    report("  judder / clear and swap", fps.iter().map(|it| it[0] / it[2]), ..);
    report("  judder / glmark2 Phong", fps.iter().map(|it| it[0] / it[3]), 1.0..);
}

/// What bounds the uncapped rate on a real GPU: the CPU's time, with the drawing taken away.
fn overhead(bench: &Bench) {
    let micros = rounds(|| {
        let judder = bench.overhead_us(programs::JUDDER, "--vsync off --seconds 5 --json");
        [judder, bench.overhead_us("glxgears", "-geometry 800x600")]
    });
    report("CPU a frame with nothing drawn, µs", micros.iter().map(|it| it[0]), ..);
    report("  glxgears", micros.iter().map(|it| it[1]), ..);
    report("  judder / glxgears", micros.iter().map(|it| it[0] / it[1]), ..=1.15);
}

fn hud(bench: &Bench) {
    let frame_ms = |hud| bench.judder(&format!("--seconds 1 {hud}"), "/frame_ms/p50");
    // Without, with, with, without: a steady drift in the machine's speed cancels.
    let cost = rounds(|| ["--no-hud", "", "", "--no-hud"].map(frame_ms));
    report("HUD, ms a frame", cost.iter().map(|ms| (ms[1] + ms[2] - ms[0] - ms[3]) / 2.0), ..=0.5);
}

fn bars(bench: &Bench) {
    let fps = rounds(|| bench.judder("--scene bars --vsync off --seconds 1", "/fps/low1_mean"));
    report("Bars scene uncapped, 1% low FPS", fps, 60.0..);
}

fn limiter(bench: &Bench) {
    let error_us = |program: &str, arguments: &str| {
        let frames = bench.hand_offs(program, arguments);
        percentile(&frames.iter().map(|ms| (ms - 1e3 / 60.0).abs() * 1e3).collect::<Vec<_>>(), 0.5)
    };
    let cases = [
        ("steady", "", 1.0),
        ("locked", "--strategy locked", 0.5),
        ("locked, jitter 5", "--strategy locked --jitter 5", 1.0),
    ];
    let errors = rounds(|| {
        let judder = |options| {
            error_us(programs::JUDDER, &format!("--cap 60 --size 300x300 --no-hud {options}"))
        };
        (error_us("mangohud", "glxgears"), cases.map(|(_, options, _)| judder(options)))
    });
    report("Hand-off at 60, median error µs: MangoHud", errors.iter().map(|it| it.0), ..);
    for (index, (name, _, target)) in cases.into_iter().enumerate() {
        report(&format!("  {name}"), errors.iter().map(|it| it.1[index]), ..);
        report("    judder / MangoHud", errors.iter().map(|it| it.1[index] / it.0), ..=target);
    }
}

fn rate(bench: &Bench) {
    for cap in [59.94, 250.0] {
        let errors = rounds(|| {
            // A frame of two periods is a stall, after which the limiter starts afresh by design.
            let frames = bench.judder_frames(cap);
            let stretches = frames.split(|&ms| ms >= 2e3 / cap);
            let longest = stretches.max_by_key(|stretch| stretch.len()).unwrap();
            (longest.iter().sum::<f64>() / longest.len() as f64 * cap / 1e3 - 1.0).abs() * 100.0
        });
        report(&format!("Limiter's rate error at {cap}, %"), errors, ..=0.05);
    }
}

fn cpu(bench: &Bench) {
    let percent =
        rounds(|| bench.judder("--cap 30 --size 64x64 --no-hud --seconds 3", "/cpu_percent"));
    report("CPU at --cap 30, % of a core", percent, ..5.0);
}

fn start(bench: &Bench) {
    let starts = rounds(|| {
        [bench.start_up(programs::JUDDER, ""), bench.start_up("glxgears", "-geometry 800x600")]
    });
    for (index, name, target) in [(0, "First frame, ms", 1.5), (1, "Peak memory, MB", 1.2)] {
        report(name, starts.iter().map(|it| it[0][index]), ..);
        report("  glxgears", starts.iter().map(|it| it[1][index]), ..);
        report(
            "  judder / glxgears",
            starts.iter().map(|it| it[0][index] / it[1][index]),
            ..=target,
        );
    }
}

//! `judder`: spin the model until told to stop, then report.

use super::demo::{Demo, SharedDemo};
use super::frame_loop::{FrameLoop, TimeSource};
use super::inputs;
use super::outputs;
use crate::cli::RunOptions;
use crate::platform::{self, ScreenOptions, clock::ChosenClock, stop};
use crate::render::Renderer;
use crate::report::{self, console};
use crate::trace::strategy::Strategy;
use crate::trace::vsync::Pacing;
use crate::trace::{read::SAMPLED_ADVICE, replay::Replay};
use crate::world::{Settings, TroubleSettings};
use anyhow::{Result, ensure};
use std::time::Duration;

/// A headless run has no window to close, so it needs an end of its own.
const HEADLESS_TIME: Duration = Duration::from_secs(3);

const PROGRESS_FRAMES: u64 = 10_000;

pub fn run(options: &RunOptions) -> Result<()> {
    let mesh = inputs::model(&options.model)?;
    outputs::check(&[&options.log, &options.screenshot], options.replay.iter().chain(&mesh.files))?;
    let time = time_source(options)?;
    let demo = SharedDemo::new(settings(options), options.model.clone())?;

    let screen = ScreenOptions {
        headless: options.headless,
        size: options.size,
        fullscreen: options.fullscreen,
        samples: options.msaa.unwrap_or(0),
    };
    let mut frames = FrameLoop::open(&screen, mesh, time, &demo)?;

    demo.lock().start_recording(options.log.as_deref())?;
    stop::catch_signals()?;

    let endless = options.headless && options.frames.is_none() && options.replay.is_none();
    let time_limit = options.seconds.or(endless.then_some(HEADLESS_TIME));
    let real_time_limit = time_limit.filter(|_| !is_flat_out(options));
    let samples = frames.screen.samples();
    let last_words = || {
        let screenshot = |demo: &Demo| screenshot_anew(demo, samples);
        console::exit_status(finish(&mut demo.lock_for_good(), options, screenshot))
    };
    let played = stop::with_watchdog(real_time_limit, last_words, || {
        play(&mut frames, &demo, options, time_limit)
    });
    let finished = finish(&mut demo.lock(), options, |demo| {
        demo.screenshot(frames.screen.gl(), &mut frames.renderer, samples)
    });
    played.and(finished)
}

fn play(
    frames: &mut FrameLoop,
    demo: &SharedDemo,
    options: &RunOptions,
    time_limit: Option<Duration>,
) -> Result<()> {
    if !options.headless {
        frames.fill_queue()?;
    }
    for frame in 1..=options.frames.unwrap_or(u64::MAX) {
        let time_is_up =
            time_limit.is_some_and(|limit| demo.lock().recorder.frames.total() >= limit);
        if time_is_up || frames.frame()?.is_none() {
            break;
        }
        if is_flat_out(options) && frame % PROGRESS_FRAMES == 0 {
            console::progress(format_args!("Replayed {frame} frames"));
        }
    }
    Ok(())
}

/// A headless replay is not in real time.
fn is_flat_out(options: &RunOptions) -> bool {
    options.headless && options.replay.is_some()
}

fn time_source(options: &RunOptions) -> Result<TimeSource> {
    let clock = ChosenClock { clock: options.clock, tick: options.clock_tick.unwrap_or_default() };
    let Some(path) = &options.replay else { return Ok(TimeSource { clock, replay: None }) };
    let mut trace = inputs::trace(path, options.process.as_deref())?;
    ensure!(!trace.sampled, "{} cannot be replayed: {SAMPLED_ADVICE}", path.display());
    // One drawn frame can play several of the trace's, so counting drawn frames would overshoot.
    let timed_frames = options.frames.and_then(|frames| usize::try_from(frames - 1).ok());
    trace.frames.truncate(timed_frames.unwrap_or(usize::MAX));
    Ok(TimeSource { clock, replay: Some(Replay::new(trace.frames, !options.headless)) })
}

fn settings(options: &RunOptions) -> Settings {
    let named = options.lanes.as_deref().filter(|named| !named.is_empty());
    let mut lanes = Vec::new();
    for &strategy in named.unwrap_or(&Strategy::ALL) {
        if !lanes.contains(&strategy) {
            lanes.push(strategy);
        }
    }
    Settings {
        pacing: Pacing { vsync: options.vsync, cap: options.cap },
        scene: options.scene,
        speed: options.speed,
        strategy: options.strategy,
        lanes,
        show_lanes: options.lanes.is_some(),
        hud: !options.no_hud,
        trouble: TroubleSettings {
            load: options.load.unwrap_or_default(),
            jitter: options.jitter.unwrap_or_default(),
            hitch: options.hitch.unwrap_or_default(),
            seed: options.seed,
        },
        scripted: false,
        replaying: options.replay.is_some(),
    }
}

/// Saves and prints all that it can, even if a part fails.
fn finish(
    demo: &mut Demo,
    options: &RunOptions,
    screenshot: impl FnOnce(&Demo) -> Result<Vec<u8>>,
) -> Result<()> {
    let logged = demo.recorder.flush();
    let printed = report::print(&demo.report(), options.json);
    let saved = match &options.screenshot {
        Some(path) => screenshot(demo).and_then(|png| outputs::write(path, png)),
        None => Ok(()),
    };
    logged.and(printed).and(saved)
}

/// For the watchdog, whose thread cannot use the window's context.
fn screenshot_anew(demo: &Demo, samples: u8) -> Result<Vec<u8>> {
    let screen = platform::open(&ScreenOptions::HEADLESS)?;
    let mut renderer = Renderer::new(screen.gl(), &inputs::model(&demo.model)?)?;
    demo.screenshot(screen.gl(), &mut renderer, samples)
}

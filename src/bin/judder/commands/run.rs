//! `judder`: spin the model until told to stop, then report.

use crate::cli::RunOptions;
use crate::console;
use crate::demo::Demo;
use crate::files::{open, save};
use crate::logs::read::SAMPLED_ADVICE;
use crate::platform::{self, ScreenOptions, stop};
use crate::recorder::{Recorder, run::RunJournal};
use crate::settings::Settings;
use crate::timing::{Pacing, Replay, Strategy, Timer, TroubleSettings};
use anyhow::{Result, ensure};
use std::time::Duration;

/// A headless run has no window to close, so it needs an end of its own.
const HEADLESS_TIME: Duration = Duration::from_secs(3);

const PROGRESS_FRAMES: u64 = 10_000;

pub fn run(options: &RunOptions) -> Result<()> {
    let source = options.model.source();
    let mesh = open::model(&source)?;
    save::check(
        &[(&options.log, save::LOG), (&options.screenshot, save::SCREENSHOT)],
        options.replay.iter().chain(mesh.iter().flat_map(|mesh| &mesh.files)),
    )?;
    let timer = timer(options)?;

    let samples = options.msaa;
    let RunOptions { headless, size, fullscreen, .. } = *options;
    let screen = platform::open(&ScreenOptions { headless, size, fullscreen, samples })?;
    let granted = screen.samples();
    if let Some(samples) = samples.filter(|&samples| samples != granted) {
        console::warn(format_args!("this driver has no --msaa {samples}; using {granted}"));
    }
    let mut demo = Demo::open(screen, (source, mesh), settings(options), timer)?;

    let mut journal = RunJournal::new(options.log.as_deref())?;
    journal.renderer = demo.renderer.name();
    journal.lanes = demo.settings.lanes.clone();
    journal.screenshot = options.screenshot.clone().map(|path| (path, granted));
    journal.json = options.json;
    stop::catch_signals()?;

    let endless = options.headless && options.frames.is_none() && options.replay.is_none();
    let time_limit = options.seconds.or(endless.then_some(HEADLESS_TIME));
    let mut recorder = Recorder::start(journal, time_limit.filter(|_| !is_flat_out(options)));
    recorder.keep_pictures = options.screenshot.is_some();
    let played = demo.recorded(recorder, |demo| play(demo, options, time_limit));
    let saved =
        options.screenshot.iter().try_for_each(|path| save::write(path, demo.screenshot()?));
    played.and(saved)
}

fn play(demo: &mut Demo, options: &RunOptions, time_limit: Option<Duration>) -> Result<()> {
    for frame in 1..=options.frames.unwrap_or(u64::MAX) {
        let time_is_up = time_limit.is_some_and(|limit| demo.meters.elapsed >= limit);
        if time_is_up || demo.frame()?.is_break() {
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

fn timer(options: &RunOptions) -> Result<Timer> {
    let clock = options.clock();
    let Some(path) = &options.replay else { return Ok(Timer::new(clock, None)) };
    let trace = open::trace(path, &options.reading.choice())?;
    ensure!(!trace.sampled, "{} cannot be replayed: {SAMPLED_ADVICE}", path.display());
    Ok(Timer::new(clock, Some(Replay::new(trace.frames, !options.headless))))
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
        pacing: Pacing { vsync: options.vsync, ..options.cap.unwrap_or_default() },
        own_cap: options.cap.filter(|pacing| !pacing.to_display).and_then(|pacing| pacing.cap),
        clock: options.clock(),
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
        replaying: options.replay.is_some(),
        ..Settings::default()
    }
}

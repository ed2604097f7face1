//! `judder`: spin the model until told to stop, then report.

use crate::analysis::logs::{self, SAMPLED_ADVICE};
use crate::analysis::report::{self, run::RunReport};
use crate::cli::{Cli, RunOptions};
use crate::demo::platform::{self, SurfaceOptions};
use crate::demo::timing::{Replay, Timer};
use crate::demo::{Demo, Recording, Settings, settings::SceneKind};
use crate::frames::{Pacing, Purpose, Strategy};
use crate::{console, save};
use anyhow::{Result, ensure};
use clap::Parser;
use std::time::Duration;

/// A headless run has no window to close, so it needs an end of its own.
const HEADLESS_TIME: Duration = Duration::from_secs(3);
/// The text summary has a table for a scene that was watched for this long.
const GOOD_WHILE: Duration = Duration::from_secs(10);

pub fn run(options: &RunOptions) -> Result<()> {
    let mesh = options.model.load()?;
    save::check(
        &[(&options.log, save::LOG), (&options.screenshot, save::SCREENSHOT)],
        options.replay.iter().chain(mesh.iter().flat_map(|mesh| &mesh.files)),
    )?;
    let timer = timer(options)?;

    let RunOptions { headless, size, fullscreen, msaa: samples, json, .. } = *options;
    let surface = platform::open(&SurfaceOptions { headless, size, fullscreen, samples })?;
    let granted = surface.info().samples;
    if let Some(samples) = samples.filter(|&samples| samples != granted) {
        console::warn(format_args!("this driver has no --msaa {samples}; using {granted}"));
    }
    let mut demo = Demo::open(surface, (options.model.clone(), mesh), settings(options), timer)?;

    let endless = options.headless && options.frames.is_none() && options.replay.is_none();
    let time_limit = options.seconds.or(endless.then_some(HEADLESS_TIME));
    let lanes = demo.settings.lanes.clone();
    let (lanes_were_asked_for, range_was_asked_for) =
        (options.lanes.is_some(), options.scene == SceneKind::Range);
    let recording = Recording {
        log: options.log.clone(),
        screenshot: options.screenshot.clone(),
        // A headless replay is not in real time.
        time_limit: time_limit.filter(|_| !(headless && options.replay.is_some())),
        keeps_frames: false,
        report: Box::new(move |journal, status| {
            let (whole, stretches) = journal.stretches.all();
            let mut report = RunReport::new(whole, stretches, status);
            report.modes = journal.modes.tried();
            let is_wanted = |asked_for: bool, watched: Option<Duration>| {
                watched.is_some_and(|time| json || asked_for || time >= GOOD_WHILE)
            };
            if is_wanted(lanes_were_asked_for, report.status.time_in_lanes) {
                report.strategies = journal.scores.scores(&lanes);
            }
            if !is_wanted(range_was_asked_for, report.status.time_in_range) {
                report.status.range = None;
            }
            if report.figures.frames == 0 && json {
                console::warn("no frame was timed, so the figures mean nothing");
            }
            report::print(&report, json)
        }),
    };
    demo.run(recording, |demo| play(demo, options, time_limit))
}

fn play(demo: &mut Demo, options: &RunOptions, time_limit: Option<Duration>) -> Result<()> {
    for _ in 0..options.frames.unwrap_or(u64::MAX) {
        let time_is_up = time_limit.is_some_and(|limit| demo.meters.elapsed >= limit);
        if time_is_up || demo.frame()?.is_break() {
            break;
        }
    }
    Ok(())
}

fn timer(options: &RunOptions) -> Result<Timer> {
    let clock = options.clock();
    let Some(path) = &options.replay else { return Ok(Timer::new(clock, None)) };
    let trace = logs::open(path, &options.reading)?;
    ensure!(!trace.source.sampled, "{} cannot be replayed: {SAMPLED_ADVICE}", path.display());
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
        own_cap: options.cap.and_then(|pacing| pacing.cap),
        clock: options.clock(),
        scene: options.scene,
        speed: options.speed,
        strategy: options.strategy,
        names_strategy: options.strategy != Strategy::default(),
        average: options.alpha.clone(),
        lanes,
        show_lanes: options.lanes.is_some(),
        hud: !options.no_hud,
        trouble: options.trouble,
        replaying: options.replay.is_some(),
        help: false,
        purpose: Purpose::Play,
    }
}

/// The options' own defaults, so that they are written once.
impl Default for Settings {
    fn default() -> Self {
        settings(&Cli::parse_from(["judder"]).run)
    }
}

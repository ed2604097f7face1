//! `judder compare`: each way of pacing frames in turn, in one window, and a verdict on vsync.

use super::demo::{Demo, SharedDemo};
use super::frame_loop::{FrameLoop, TimeSource};
use super::inputs;
use super::outputs;
use crate::cli::CompareOptions;
use crate::platform::{ScreenOptions, stop};
use crate::report::compare::{CompareReport, ModeReport, mode_label};
use crate::report::{self, console};
use crate::trace::vsync::{self, Evidence, PROBE_FRAMES, Pacing, Sample};
use crate::world::{Settings, TroubleSettings};
use anyhow::Result;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Long enough for the swap queue to fill or drain, and for the processor to change its clock.
const WARM_UP: Duration = Duration::from_millis(400);
/// A probe lasts the shorter time, or up to the longer if it still lacks frames.
const PROBE_TIME: [Duration; 2] = [Duration::from_millis(1400), Duration::from_secs(5)];
/// Beyond its plan by this much, a comparison must be stuck behind a hidden window.
const STUCK_AFTER: Duration = Duration::from_secs(20);
const OVERRIDES: [&str; 2] = ["vblank_mode", "__GL_SYNC_TO_VBLANK"];

/// What has been measured so far. The watchdog may read it while the frame loop is stuck.
#[derive(Default)]
struct Results {
    runs: Vec<ModeReport>,
    vsync_on: Vec<Sample>,
    vsync_off: Vec<Sample>,
    accepted: bool,
}

pub fn run(options: &CompareOptions) -> Result<()> {
    let mesh = inputs::model(&options.model)?;
    outputs::check(&[&options.plot], &mesh.files)?;
    let mut modes = vec![Pacing { vsync: true, cap: None }, Pacing { vsync: false, cap: None }];
    modes.extend(options.cap.iter().map(|&cap| Pacing { vsync: false, cap: Some(cap) }));
    let trouble = TroubleSettings { load: options.load, ..TroubleSettings::default() };
    let settings = Settings { pacing: modes[0], trouble, scripted: true, ..Settings::default() };
    let demo = SharedDemo::new(settings, options.model.clone())?;

    let mut frames = FrameLoop::open(
        &ScreenOptions { size: options.size, ..Default::default() },
        mesh,
        TimeSource::default(),
        &demo,
    )?;

    stop::catch_signals()?;

    let results = Mutex::default();
    let planned = |mode: &Pacing| {
        let frame = options.load + Duration::from_secs_f64(mode.cap.map_or(0.0, f64::recip));
        WARM_UP + options.seconds + 4 * frame
    };
    let time_limit = modes.iter().map(planned).sum::<Duration>() + STUCK_AFTER;
    let last_words =
        || console::exit_status(finish(&demo.lock_for_good(), &lock(&results), options));
    let measured = stop::with_watchdog(Some(time_limit), last_words, || {
        for (number, &mode) in (1..).zip(&modes) {
            let progress = format!("Measuring {} ({number} of {})", mode_label(mode), modes.len());
            console::progress(&progress);
            demo.lock().world.notice = Some((progress, Duration::MAX));
            if !measure(&mut frames, &demo, mode, options.seconds, &results)? {
                break;
            }
        }
        Ok(())
    });
    let finished = finish(&demo.lock(), &lock(&results), options);
    measured.and(finished)
}

fn lock(results: &Mutex<Results>) -> MutexGuard<'_, Results> {
    results.lock().unwrap_or_else(PoisonError::into_inner)
}

/// False if the user stopped it.
fn measure(
    frames: &mut FrameLoop,
    demo: &SharedDemo,
    mode: Pacing,
    length: Duration,
    results: &Mutex<Results>,
) -> Result<bool> {
    demo.lock().world.set_pacing(mode);
    if play(frames, WARM_UP)?.is_none() {
        return Ok(false);
    }
    demo.lock().start_recording(None)?;
    let Some(times) = play(frames, length)? else { return Ok(false) };
    let run = demo.lock().report();
    let usual = Duration::from_secs_f64(run.summary.frame_ms.p50 / 1e3);
    lock(results).runs.push(ModeReport::new(mode, run, times));
    if mode.cap.is_some() {
        return Ok(true);
    }
    let Some(samples) = probe(frames, usual)? else { return Ok(false) };
    let mut results = lock(results);
    if mode.vsync {
        (results.vsync_on, results.accepted) = (samples, frames.vsync_accepted);
    } else {
        results.vsync_off = samples;
    }
    Ok(true)
}

/// The times of `length`'s worth of frames, unless the user stops it.
fn play(frames: &mut FrameLoop, length: Duration) -> Result<Option<Vec<Duration>>> {
    let (mut times, mut total) = (Vec::new(), Duration::ZERO);
    while total < length {
        let Some(time) = frames.frame()? else { return Ok(None) };
        times.push(time);
        total += time;
    }
    Ok(Some(times))
}

fn probe(frames: &mut FrameLoop, usual: Duration) -> Result<Option<Vec<Sample>>> {
    let (mut samples, mut total) = (Vec::new(), Duration::ZERO);

    while total < PROBE_TIME[usize::from(samples.len() < PROBE_FRAMES)] {
        // A frame's load shows in the interval that the next frame measures.
        let load = vsync::probe_load(samples.len(), usual);
        frames.probe_load = Some(vsync::probe_load(samples.len() + 1, usual));
        let Some(interval) = frames.frame()? else { return Ok(None) };
        samples.push(Sample { load, interval });
        total += interval;
    }
    frames.probe_load = None;
    Ok(Some(samples))
}

fn finish(demo: &Demo, results: &Results, options: &CompareOptions) -> Result<()> {
    let refresh_hz = demo.world.meters.vsync.refresh_hz();
    let Results { runs, vsync_on, vsync_off, accepted } = results;
    let finding = vsync::judge(&Evidence { vsync_on, vsync_off, refresh_hz, accepted: *accepted });
    let setting =
        |name: &&str| Some(console::printable(&format!("{name}={}", std::env::var(name).ok()?)));
    let report = CompareReport {
        verdict: finding.verdict,
        reason: finding.reason,
        refresh_hz: refresh_hz.or(finding.synced_hz),
        renderer: demo.renderer_name.clone(),
        warm_up_s: WARM_UP.as_secs_f64(),
        environment: OVERRIDES.iter().filter_map(setting).collect(),
        runs: runs.clone(),
    };
    let printed = report::print(&report, options.json);
    options.plot.iter().try_for_each(|path| outputs::write(path, report.plot()?)).and(printed)
}

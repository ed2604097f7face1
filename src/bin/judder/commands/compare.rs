//! `judder compare`: each way of pacing frames in turn, in one window, and a verdict on vsync.

use crate::cli::CompareOptions;
use crate::console;
use crate::demo::Demo;
use crate::files::{open, save};
use crate::measure::vsync::{self, PROBE_FRAMES};
use crate::platform::{self, ScreenOptions, stop};
use crate::recorder::Recorder;
use crate::recorder::compare::{CompareJournal, WARM_UP};
use crate::report::compare::mode_label;
use crate::settings::Settings;
use crate::timing::{Pacing, Purpose, Timer, TroubleSettings};
use crate::view::Notice;
use anyhow::Result;
use std::time::Duration;

const PROBE_TIME: Duration = Duration::from_millis(1400);
/// A probe that still lacks frames goes on for up to this long.
const LONGEST_PROBE: Duration = Duration::from_secs(5);
/// Beyond its plan by this much, a comparison must be stuck behind a hidden window.
const STUCK_AFTER: Duration = Duration::from_secs(20);

pub fn run(options: &CompareOptions) -> Result<()> {
    let source = options.model.source();
    let mesh = open::model(&source)?;
    save::check(&[&options.plot], &mesh.files)?;
    let mut modes = vec![Pacing::VSYNC, Pacing::UNCAPPED];
    modes.extend(options.cap.iter().map(|&cap| Pacing { cap: Some(cap), ..Pacing::UNCAPPED }));

    let screen = platform::open(&ScreenOptions { size: options.size, ..Default::default() })?;
    let trouble = TroubleSettings { load: options.load, ..TroubleSettings::default() };
    let settings = Settings { trouble, purpose: Purpose::WarmUp, ..Settings::default() };
    let mut demo = Demo::open(screen, (source, mesh), settings, Timer::default())?;
    stop::catch_signals()?;

    let journal = CompareJournal {
        stages: Vec::new(),
        mode_length: options.seconds,
        load: options.load,
        renderer: demo.renderer.name(),
        plot: options.plot.clone(),
        json: options.json,
    };
    let planned = |mode: &Pacing| {
        let frame = options.load + Duration::from_secs_f64(mode.cap.map_or(0.0, f64::recip));
        WARM_UP + options.seconds + 4 * frame
    };
    let time_limit = modes.iter().map(planned).sum::<Duration>() + STUCK_AFTER;
    demo.recorded(Recorder::start(journal, Some(time_limit)), |demo| {
        for (number, &mode) in (1..).zip(&modes) {
            if demo.should_stop() {
                break;
            }
            let progress = format!("Measuring {} ({number} of {})", mode_label(mode), modes.len());
            console::progress(&progress);
            demo.notice = Some(Notice::progress(progress));
            measure(demo, mode, options.seconds)?;
        }
        Ok(())
    })
}

fn measure(demo: &mut Demo, mode: Pacing, length: Duration) -> Result<()> {
    demo.set_pacing(mode);
    play(demo, Purpose::WarmUp, WARM_UP)?;
    let usual_frame = play(demo, Purpose::Measure, length)?;
    if mode.cap.is_none() {
        probe(demo, usual_frame)?;
    }
    Ok(())
}

/// Returns the mean frame time.
fn play(demo: &mut Demo, purpose: Purpose, length: Duration) -> Result<Duration> {
    demo.settings.purpose = purpose;
    let (start, mut frames) = (demo.meters.elapsed, 0);
    while demo.meters.elapsed - start < length && demo.frame()?.is_continue() {
        frames += 1;
    }
    Ok((demo.meters.elapsed - start) / frames.max(1))
}

fn probe(demo: &mut Demo, usual_frame: Duration) -> Result<()> {
    demo.settings.purpose = Purpose::ProbeVsync;
    let start = demo.meters.elapsed;
    for frame in 0.. {
        let limit = if frame < PROBE_FRAMES { LONGEST_PROBE } else { PROBE_TIME };
        if demo.meters.elapsed - start >= limit {
            break;
        }
        // A frame's load shows in the interval that the next frame measures.
        demo.trouble.work_once(vsync::probe_load(frame + 1, usual_frame));
        if demo.frame()?.is_break() {
            break;
        }
    }
    Ok(())
}

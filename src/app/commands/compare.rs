//! `judder compare`: each way of pacing frames in turn, in one window, and a verdict on vsync.

use crate::analysis::measure::vsync::{self, PROBE_FRAMES, VariableRefresh};
use crate::analysis::report::compare::{CompareReport, WARM_UP};
use crate::cli::CompareOptions;
use crate::demo::platform::{self, SurfaceOptions};
use crate::demo::timing::{Timer, TroubleSettings};
use crate::demo::{Demo, Notice, Recording, Settings};
use crate::frames::{Pacing, Purpose, USUAL_HZ};
use crate::{analysis::report, console, save};
use anyhow::Result;
use std::time::Duration;

/// The usual advice under variable refresh is a cap this far under the top rate: 57 on 60 Hz.
const JUST_UNDER: f64 = 0.95;
/// The modes that depend on the refresh rate.
const LATER_MODES: usize = 2;
/// The pacer watches 16 frames, and then narrows its margin for half a second until a frame misses.
const FINDING_THE_DEADLINE: Duration = Duration::from_millis(1500);
const PROBE_TIME: Duration = Duration::from_millis(1400);
/// A probe that still lacks frames goes on for up to this long.
const LONGEST_PROBE: Duration = Duration::from_secs(5);
/// Beyond its plan by this much, a comparison must be stuck behind a hidden window.
const STUCK_AFTER: Duration = Duration::from_secs(20);

pub fn run(options: &CompareOptions) -> Result<()> {
    let mesh = options.model.load()?;
    save::check(&[(&options.plot, save::PLOT)], mesh.iter().flat_map(|mesh| &mesh.files))?;
    let mut modes = vec![Pacing::VSYNC, Pacing::UNCAPPED];
    modes.extend(options.cap.iter().map(|&cap| Pacing { cap: Some(cap), ..Pacing::UNCAPPED }));

    let CompareOptions { size, fullscreen, json, seconds, load, .. } = *options;
    let mut surface = platform::open(&SurfaceOptions { size, fullscreen, ..Default::default() })?;
    surface.set_title("judder | comparing FPS with vsync on, off and capped");
    let trouble = TroubleSettings { load: options.load, ..TroubleSettings::default() };
    let settings = Settings { trouble, purpose: Purpose::WarmUp, ..Settings::default() };
    let mut demo = Demo::open(surface, (options.model.clone(), mesh), settings, Timer::default())?;

    let planned = |mode: &Pacing| {
        let frame = options.load + Duration::from_secs_f64(mode.cap.map_or(0.0, f64::recip));
        WARM_UP + options.seconds + 4 * frame
    };
    let time_limit = modes.iter().map(planned).sum::<Duration>()
        + LATER_MODES as u32 * planned(&Pacing::VSYNC)
        + STUCK_AFTER;
    let plot = options.plot.clone();
    let recording = Recording {
        log: None,
        screenshot: None,
        time_limit: Some(time_limit),
        keeps_frames: true,
        report: Box::new(move |journal, status| {
            let (_, stretches) = journal.stretches.all();
            let report =
                CompareReport::new(&stretches, &journal.frames, &status, seconds, load, fullscreen);
            let printed = report::print(&report, json);
            plot.iter().try_for_each(|path| save::write(path, report.plot()?)).and(printed)
        }),
    };
    demo.run(recording, |demo| {
        let count = modes.len() + LATER_MODES;
        let mut numbers = 1..;
        let mut measure = |demo: &mut Demo, mode: Pacing| {
            let number = numbers.next().unwrap_or(count);
            announce(demo, format!("Measuring {mode} ({number} of {count})"));
            measure(demo, mode, options.seconds)
        };
        let synced = measure(demo, Pacing::VSYNC)?;
        modes[1..].iter().try_for_each(|&mode| measure(demo, mode).map(drop))?;
        // A window learns its display's rate only once it is shown, and across two monitors it may
        // learn the wrong one. It is at least the rate at which frames were shown.
        let shown_hz = synced.filter(|_| demo.display.claim.is_some_and(|it| it.period.is_none()));
        let reported_hz = demo.display.refresh_hz().unwrap_or(USUAL_HZ);
        let refresh_hz = shown_hz.filter(|&hertz| hertz > 1.1 * reported_hz).unwrap_or(reported_hz);
        measure(demo, Pacing { cap: Some((JUST_UNDER * refresh_hz).round()), ..Pacing::VSYNC })?;
        measure(demo, Pacing::DISPLAY)?;
        if demo.display.claim.is_some() {
            announce(demo, "Testing for variable refresh".into());
            let cap = Some(VariableRefresh::test_rate(refresh_hz));
            demo.set_pacing(Pacing { cap, ..Pacing::VSYNC });
            play(demo, Purpose::WarmUp, WARM_UP)?;
            play(demo, Purpose::ProbeVariableRefresh, PROBE_TIME)?;
        }
        Ok(())
    })
}

fn announce(demo: &mut Demo, progress: String) {
    if !demo.should_stop() {
        console::progress(&progress);
        demo.notice = Some(Notice::progress(progress));
    }
}

/// Returns the rate at which frames were shown, if that is known.
fn measure(demo: &mut Demo, mode: Pacing, length: Duration) -> Result<Option<f64>> {
    demo.set_pacing(mode);
    let finds_deadline = mode.to_display && demo.display.claim.is_some();
    play(demo, Purpose::WarmUp, if finds_deadline { FINDING_THE_DEADLINE } else { WARM_UP })?;
    let usual_frame = play(demo, Purpose::Measure, length)?;
    if mode.cap.is_none() && demo.display.claim.is_none() {
        probe(demo, usual_frame)?;
    }
    // The next mode's first frame could replace this one's last before it is shown.
    play(demo, Purpose::WarmUp, WARM_UP / 8)?;
    Ok(demo.meters.modes.current.shown_fps())
}

/// Returns the mean frame time.
fn play(demo: &mut Demo, purpose: Purpose, length: Duration) -> Result<Duration> {
    demo.settings.purpose = purpose;
    let (mut played, mut frames) = (Duration::ZERO, 0);
    // One stall, such as a desktop's as the window appears, must not use up a mode.
    let mut stall = Duration::ZERO;
    while played - stall < length {
        let before = demo.meters.elapsed;
        if demo.frame()?.is_break() {
            break;
        }
        let frame = demo.meters.elapsed - before;
        (played, frames) = (played + frame, frames + 1);
        if frame >= judder::MAX_STEP && purpose == Purpose::Measure {
            stall = stall.max(frame);
        }
    }
    Ok((played - stall) / frames.max(1))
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

//! `judder compare`: each way of pacing frames in turn, in one window, and a verdict on vsync.

use super::Host;
use crate::analysis::measure::vsync::{
    self, Comparison, Conditions, Finding, PROBE_FRAMES, Plan, VariableRefresh,
};
use crate::analysis::report::compare::{CompareReport, Setup, WARM_UP};
use crate::analysis::report::{self, run::Status};
use crate::cli::CompareOptions;
use crate::console::printable;
use crate::demo::platform::SurfaceOptions;
use crate::demo::timing::{Timer, TroubleSettings};
use crate::demo::{Demo, Journal, Notice, Recording, Settings};
use crate::frames::{FrameRecord, Pacing, Purpose};
use crate::save::{self, OutputKind};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The pacer watches 16 frames, and then narrows its margin for half a second until a frame misses.
const FINDING_THE_DEADLINE: Duration = Duration::from_millis(1500);
/// The probe of a fast loop takes this long. A slower one goes on until it has its frames, or for the longest time.
const SHORTEST_PROBE: Duration = Duration::from_millis(500);
const LONGEST_PROBE: Duration = Duration::from_secs(2);
/// At 60 Hz, this is long enough for a fixed refresh to repeat ten frames.
const VARIABLE_REFRESH_TEST: Duration = Duration::from_millis(1300);
/// judder's own time for a frame is taken from this many, each with about this much work added.
const TIMED_FRAMES: u32 = 16;
const WORK_WHILE_TIMING: Duration = Duration::from_millis(16);
/// Noise makes the median of those frames a little longer than the least. Anything more was a wait.
const NOISE: f64 = 1.5;
/// No cap or `--load` makes a frame this long, so the loop must be stuck behind a hidden window.
const STUCK_AFTER: Duration = Duration::from_secs(25);
/// The variables by which Mesa and NVIDIA's driver override vsync.
const OVERRIDES: [&str; 2] = ["vblank_mode", "__GL_SYNC_TO_VBLANK"];

pub fn run(options: &CompareOptions, host: Arc<dyn Host>) -> Result<()> {
    let mesh = options.model.load()?;
    let inputs = mesh.iter().flat_map(|mesh| &mesh.files);
    save::check(&[(&options.plot, OutputKind::Plot)], inputs)?;

    let mut surface = host.open(&SurfaceOptions {
        size: options.size,
        fullscreen: options.fullscreen,
        monitor: options.monitor,
        ..SurfaceOptions::default()
    })?;
    surface.set_title("judder | comparing FPS with vsync on, off and capped");
    let trouble = TroubleSettings { load: options.load, ..TroubleSettings::default() };
    let settings = Settings { trouble, purpose: Purpose::WarmUp, ..Settings::default() };
    let mut demo = Demo::open(surface, options.model.clone(), mesh, settings, Timer::default())?;

    let conditions = Conditions {
        display: demo.display,
        load: options.load,
        os: host.os(),
        ..Conditions::default()
    };
    let setup = Setup {
        caps: options.cap.clone(),
        fullscreen: options.fullscreen,
        environment: overriding_variables(&*host),
        game_fps: options.game_fps,
        has_other_gpus: host.gpus_to_choose_from() > 1,
        conditions,
    };
    let journal = CompareJournal {
        state: Arc::new(Mutex::new(Progress { comparison: Comparison::new(), setup })),
        plot: options.plot.clone(),
        json: options.json,
        host: host.clone(),
    };
    let recording = Recording {
        log: None,
        screenshot: None,
        time_limit: None,
        longest_silence: host.runs_in_real_time().then_some(STUCK_AFTER),
        journal: Box::new(journal.clone()),
    };
    demo.run(recording, |demo| {
        if let Some(fps) = options.game_fps {
            let load = Duration::from_secs_f64(fps.recip()).saturating_sub(own_frame_time(demo)?);
            demo.set_load(load);
            journal.lock().setup.conditions.load = load;
        }
        measure_every_mode(demo, &journal, options.seconds)?;
        test_variable_refresh(demo, &journal)
    })
}

fn overriding_variables(host: &dyn Host) -> Vec<String> {
    let setting = |name| Some(format!("{name}={}", printable(&host.variable(name)?)));
    OVERRIDES.into_iter().filter_map(setting).collect()
}

/// The recorder adds the frames, and the loop reads from them what to measure next.
#[derive(Clone)]
struct CompareJournal {
    state: Arc<Mutex<Progress>>,
    plot: Option<PathBuf>,
    json: bool,
    host: Arc<dyn Host>,
}

struct Progress {
    comparison: Comparison,
    setup: Setup,
}

impl CompareJournal {
    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Journal for CompareJournal {
    fn add(&mut self, frame: &FrameRecord) {
        self.lock().comparison.add(frame);
    }

    fn report(&self, status: Status) -> Result<()> {
        let mut progress = self.lock();
        progress.setup.conditions.finished = status.ran_to_its_end;
        progress.setup.conditions.is_hidden = status.is_hidden;
        let report = CompareReport::new(&progress.comparison, &progress.setup, &status);
        let printed = self.host.print(&report::written(&report, self.json)?);
        if let Some(path) = &self.plot {
            save::write(path, report.plot()?)?;
        }
        printed
    }
}

impl Progress {
    /// The first mode that is still to be measured, and the words to announce it with.
    fn next_mode(&self) -> Option<(Pacing, String)> {
        let Setup { caps, conditions, .. } = &self.setup;
        let modes = Plan::new(caps, &Finding::of(&self.comparison, *conditions)).modes;
        let (number, mode) = (1..).zip(modes).find(|&(_, mode)| self.comparison.lacks(mode))?;
        let most = caps.len() + Plan::MOST_BESIDE_CAPS;
        let again = if self.comparison.measurement(mode).is_some() { " again" } else { "" };
        Some((mode, format!("Measuring {mode}{again} ({number} of at most {most})")))
    }
}

fn measure_every_mode(demo: &mut Demo, journal: &CompareJournal, length: Duration) -> Result<()> {
    while !demo.should_stop() {
        let Some((mode, announcement)) = journal.lock().next_mode() else { break };
        announce(demo, journal, announcement);
        measure(demo, mode, length)?;
        demo.settings.purpose = Purpose::WarmUp;
        demo.await_journal()?;
        // The caps follow from the two uncapped modes and from the display as it was then. If they
        // followed every later word of the display's, the comparison might never end.
        if mode.cap.is_none() && !mode.to_display {
            journal.lock().setup.conditions.display = demo.display;
        }
    }
    Ok(())
}

fn test_variable_refresh(demo: &mut Demo, journal: &CompareJournal) -> Result<()> {
    if !demo.display.has_display_times() || demo.should_stop() {
        return Ok(());
    }
    let refresh_hz = {
        let progress = journal.lock();
        Finding::of(&progress.comparison, progress.setup.conditions).tested_hz()
    };
    announce(demo, journal, "Testing for variable refresh".into());
    let cap = VariableRefresh::test_rate(refresh_hz);
    demo.set_pacing(Pacing::VSYNC.with_cap(cap));
    // The question is about the screen, and a heavy game would not reach the test's rate.
    demo.set_load(Duration::ZERO);
    play(demo, Purpose::WarmUp, WARM_UP / 2)?;
    play(demo, Purpose::ProbeVariableRefresh, VARIABLE_REFRESH_TEST)?;
    Ok(())
}

fn announce(demo: &mut Demo, journal: &CompareJournal, progress: String) {
    journal.host.progress(&progress);
    demo.notice = Some(Notice::progress(progress));
}

fn measure(demo: &mut Demo, mode: Pacing, length: Duration) -> Result<()> {
    demo.set_pacing(mode);
    play(demo, Purpose::WarmUp, if mode.to_display { FINDING_THE_DEADLINE } else { WARM_UP })?;
    let usual_frame = play(demo, Purpose::Measure, length)?;
    if mode == Pacing::UNCAPPED {
        probe(demo, usual_frame)?;
    }
    Ok(())
}

/// Returns the mean frame time.
fn play(demo: &mut Demo, purpose: Purpose, length: Duration) -> Result<Duration> {
    demo.settings.purpose = purpose;
    let mut stopwatch = Stopwatch::default();
    while stopwatch.time() < length && stopwatch.run_frame(demo)? {}
    Ok(stopwatch.time() / stopwatch.frames.max(1))
}

fn probe(demo: &mut Demo, usual_frame: Duration) -> Result<()> {
    demo.settings.purpose = Purpose::ProbeVsync;
    let mut stopwatch = Stopwatch::default();
    loop {
        let frame = stopwatch.frames as usize;
        let length = if frame < PROBE_FRAMES { LONGEST_PROBE } else { SHORTEST_PROBE };
        if stopwatch.time() >= length {
            return Ok(());
        }
        // A frame's load shows in the interval that the next frame measures.
        demo.trouble.work_once(vsync::probe_work(
            frame + 1,
            usual_frame,
            demo.settings.trouble.load,
        ));
        if !stopwatch.run_frame(demo)? {
            return Ok(());
        }
    }
}

/// What a frame takes beside any added work. Vsync or a limit may be in force, so the frames are
/// slowed by differing amounts, and those that had least to wait for are believed.
fn own_frame_time(demo: &mut Demo) -> Result<Duration> {
    demo.set_pacing(Pacing::UNCAPPED);
    let mut own_times = Vec::new();
    for frame in 0..=TIMED_FRAMES {
        let last_work = demo.trouble.latest;
        let before = demo.meters.elapsed;
        demo.trouble.work_once(WORK_WHILE_TIMING + WORK_WHILE_TIMING * frame / TIMED_FRAMES);
        if demo.frame()?.is_break() {
            break;
        }
        if demo.meters.elapsed > before {
            own_times.push((demo.meters.elapsed - before).saturating_sub(last_work));
        }
    }
    own_times.sort();
    let least_and_median = own_times.first().zip(own_times.get(own_times.len() / 2));
    Ok(least_and_median.map_or(Duration::ZERO, |(least, &median)| median.min(least.mul_f64(NOISE))))
}

/// Times some frames, but for their longest freeze. One freeze, such as a desktop's as the window
/// appears, must not use up their time.
#[derive(Default)]
struct Stopwatch {
    frames: u32,
    elapsed: Duration,
    longest_freeze: Duration,
}

impl Stopwatch {
    /// Returns false if it is time to stop.
    fn run_frame(&mut self, demo: &mut Demo) -> Result<bool> {
        let before = demo.meters.elapsed;
        if demo.frame()?.is_break() {
            return Ok(false);
        }
        let frame = demo.meters.elapsed - before;
        self.frames += 1;
        self.elapsed += frame;
        if frame >= judder::MAX_STEP {
            self.longest_freeze = self.longest_freeze.max(frame);
        }
        Ok(true)
    }

    fn time(&self) -> Duration {
        self.elapsed - self.longest_freeze
    }
}

//! The frame function. Every run goes through it: in a window, headless or replayed.

use super::demo::{Demo, SharedDemo};
use super::inputs;
use crate::cli::ModelOptions;
use crate::mesh::Mesh;
use crate::platform::clock::{self, ChosenClock};
use crate::platform::sleeper::{self, Sleeper};
use crate::platform::{self, Screen, ScreenOptions, stop};
use crate::render::{self, Renderer};
use crate::report::console;
use crate::trace::replay::Replay;
use crate::trace::vsync::{Observed, Observer, Pacing};
use crate::world::{FrameTime, Input, Title};
use anyhow::Result;
use judder::{FrameTimer, Limiter};
use std::path::Path;
use std::time::Duration;

/// The most frames that drivers queue by default.
const QUEUED_FRAMES: u32 = 3;

/// Long enough to read an error.
const NOTICE_TIME: Duration = Duration::from_secs(10);

/// Where a run's time comes from, if not from SDL's counter alone.
#[derive(Default)]
pub struct TimeSource {
    pub clock: ChosenClock,
    pub replay: Option<Replay>,
}

pub struct FrameLoop<'a> {
    // Fields drop in this order: the renderer needs the screen's context.
    pub renderer: Renderer,
    pub screen: Box<dyn Screen>,
    pub vsync_accepted: bool,
    /// While `compare` probes vsync, the work to add to the next frame.
    pub probe_load: Option<Duration>,
    demo: &'a SharedDemo,
    /// The pacing that the screen and the limiter are set to.
    pacing: Option<Pacing>,
    limiter: Option<Limiter>,
    sleeper: Sleeper,
    replay: Option<Replay>,
    timers: Timers,
    title: Title,
    inputs: Vec<Input>,
    extra_work: Duration,
}

impl<'a> FrameLoop<'a> {
    pub fn open(
        options: &ScreenOptions,
        mesh: Mesh,
        time: TimeSource,
        demo: &'a SharedDemo,
    ) -> Result<Self> {
        let screen = platform::open(options)?;
        if screen.samples() != options.samples {
            let (asked, granted) = (options.samples, screen.samples());
            console::warn(format_args!("this driver has no --msaa {asked}; using {granted}"));
        }
        let mut state = demo.lock();
        let renderer = Renderer::new(screen.gl(), &mesh)?;
        state.triangles = mesh.triangles();
        drop(mesh);
        state.renderer_name = renderer.name();
        if time.replay.is_some() {
            state.world.meters.vsync = Observer::stuck_at(Observed::Replay);
        } else if options.headless {
            state.world.meters.vsync = Observer::stuck_at(Observed::NoDisplay);
        }
        let mut frames = Self {
            renderer,
            screen,
            vsync_accepted: false,
            probe_load: None,
            demo,
            pacing: None,
            limiter: None,
            sleeper: Sleeper::new(),
            replay: time.replay,
            timers: Timers { clock: time.clock, ..Timers::default() },
            title: Title::new(),
            inputs: Vec::new(),
            extra_work: Duration::ZERO,
        };
        frames.take_input(&mut state)?;
        if options.headless {
            frames.draw_untimed(&mut state);
        } else {
            // Something is on screen sooner without the HUD's shaders, which `fill_queue` warms up.
            frames.compose(&mut state);
            frames.renderer.draw_models(&state.picture);
            frames.screen.present()?;
        }
        Ok(frames)
    }

    /// The first swaps return at once, until the driver's queue is full. Timing them would start
    /// every average far too low.
    pub fn fill_queue(&mut self) -> Result<()> {
        for _ in 0..QUEUED_FRAMES {
            self.draw(&mut self.demo.lock());
            self.screen.present()?;
        }
        Ok(())
    }

    /// Runs one frame. Returns the time since the last, or `None` if it is time to stop instead.
    pub fn frame(&mut self) -> Result<Option<Duration>> {
        // Sleep first and take input after, so that the input is as fresh as it can be.
        let mut demo = loop {
            let nearly_due = self.sleeper.nap(self.deadline());
            let mut demo = self.demo.lock();
            self.take_input(&mut demo)?;
            if demo.world.quit
                || stop::signalled()
                || self.replay.as_ref().is_some_and(Replay::is_over)
            {
                return Ok(None);
            }
            if nearly_due {
                break demo;
            }
        };
        let capped = self.sleeper.spin_until(self.deadline());

        // The frame's one reading: everything below agrees on what time it is.
        let now = clock::now();
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
        let mut elapsed = Duration::ZERO;
        let mut advance = |reading| {
            let Some((raw, by_chosen_clock)) = self.timers.tick(reading) else { return Ok(()) };
            elapsed += raw;
            demo.advance(FrameTime { raw, by_chosen_clock, capped, extra_work: self.extra_work })
        };
        match &mut self.replay {
            Some(replay) => replay.readings(now).try_for_each(advance)?,
            None => advance(now)?,
        }
        if let Some(title) = self.title.update(now, &demo.world) {
            self.screen.set_title(title);
        }

        self.draw(&mut demo);
        self.extra_work = demo.world.trouble.extra_work(elapsed);
        drop(demo);
        if let Some(load) = self.probe_load {
            // Work done while the GPU is still busy would be absorbed, just as vsync absorbs it.
            render::finish(self.screen.gl());
            sleeper::work_for(load);
        }
        sleeper::work_for(self.extra_work);
        self.screen.present()?;
        Ok(Some(elapsed))
    }

    fn deadline(&self) -> Duration {
        let deadlines = [
            self.limiter.as_ref().map(Limiter::deadline),
            self.replay.as_ref().map(Replay::deadline),
        ];
        deadlines.into_iter().flatten().max().unwrap_or_default()
    }

    fn take_input(&mut self, demo: &mut Demo) -> Result<()> {
        self.screen.poll(&mut self.inputs)?;
        for input in self.inputs.drain(..) {
            demo.world.apply(input);
        }
        if let Some(path) = demo.world.file_to_open.take() {
            self.open_model(&path, demo);
        }
        demo.world.meters.vsync.set_refresh_hz(self.screen.refresh_hz());
        let pacing = demo.world.settings.pacing;
        if self.pacing.replace(pacing) != Some(pacing) {
            self.vsync_accepted = self.screen.set_vsync(pacing.vsync);
            self.limiter = pacing.cap.and_then(Limiter::new);
        }
        Ok(())
    }

    fn open_model(&mut self, path: &Path, demo: &mut Demo) {
        let model = ModelOptions { file: Some(path.into()), ..demo.model };
        let opened = inputs::model(&model).and_then(|mesh| {
            self.renderer.set_mesh(&mesh)?;
            (demo.model, demo.triangles) = (model, mesh.triangles());
            Ok(())
        });
        demo.world.notice = opened.err().map(|error| {
            console::warn(format_args!("{error:#}"));
            // The whole path could crowd the cause off the HUD.
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let message = format!("{error:#}").replacen(&*path.to_string_lossy(), &name, 1);
            (console::printable(&message), NOTICE_TIME)
        });
        self.draw_untimed(demo);
        // A replay's frame times come from its log, so loading is in none of them anyway.
        if self.replay.is_none() {
            self.timers = Timers { clock: self.timers.clock, ..Timers::default() };
            self.limiter = demo.world.settings.pacing.cap.and_then(Limiter::new);
        }
    }

    /// Drivers compile shaders and copy buffers at their first use. No timer should see that.
    fn draw_untimed(&mut self, demo: &mut Demo) {
        self.draw(demo);
        render::finish(self.screen.gl());
    }

    fn draw(&mut self, demo: &mut Demo) {
        self.compose(demo);
        self.renderer.draw(&demo.picture);
    }

    fn compose(&self, demo: &mut Demo) {
        demo.picture.compose(&demo.world, self.screen.size(), self.screen.scale());
    }
}

/// Times each frame twice: by SDL's counter, which judges, and by the clock that drives the motion.
#[derive(Default)]
struct Timers {
    counter: FrameTimer,
    chosen: FrameTimer,
    clock: ChosenClock,
}

impl Timers {
    fn tick(&mut self, reading: Duration) -> Option<(Duration, Duration)> {
        self.counter.tick(reading).zip(self.chosen.tick(self.clock.read(reading)))
    }
}

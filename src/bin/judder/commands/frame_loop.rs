//! The frame function. Every run, in a window or headless, goes through it.

use super::demo::{Demo, SharedDemo};
use crate::platform::clock::{self, ChosenClock};
use crate::platform::sleeper::{self, Sleeper};
use crate::platform::{self, Screen, ScreenOptions, stop};
use crate::render::{self, Renderer};
use crate::report::console;
use crate::trace::vsync::Observer;
use crate::world::{FrameTime, Input, Pacing, Title};
use anyhow::Result;
use judder::{FrameTimer, Limiter};
use std::time::Duration;

/// The most frames that drivers queue by default.
const QUEUED_FRAMES: u32 = 3;

pub struct FrameLoop<'a> {
    // Fields drop in this order: the renderer needs the screen's context.
    pub renderer: Renderer,
    pub screen: Box<dyn Screen>,
    pub chosen_clock: ChosenClock,
    pub vsync_accepted: bool,
    /// While `compare` probes vsync, the work to add to the next frame.
    pub probe_load: Option<Duration>,
    demo: &'a SharedDemo,
    /// The pacing that the screen and the limiter are set to.
    pacing: Option<Pacing>,
    limiter: Option<Limiter>,
    sleeper: Sleeper,
    timer: FrameTimer,
    chosen_timer: FrameTimer,
    title: Title,
    inputs: Vec<Input>,
    extra_work: Duration,
}

impl<'a> FrameLoop<'a> {
    pub fn open(options: &ScreenOptions, demo: &'a SharedDemo) -> Result<Self> {
        let screen = platform::open(options)?;
        if screen.samples() != options.samples {
            let (asked, granted) = (options.samples, screen.samples());
            console::warn(format_args!("this driver has no --msaa {asked}; using {granted}"));
        }
        let mut state = demo.lock();
        let renderer = Renderer::new(screen.gl(), &state.mesh)?;
        state.renderer_name = renderer.name();
        if options.headless {
            state.world.meters.vsync = Observer::without_display();
        }
        let mut frames = Self {
            renderer,
            screen,
            chosen_clock: ChosenClock::default(),
            vsync_accepted: false,
            probe_load: None,
            demo,
            pacing: None,
            limiter: None,
            sleeper: Sleeper::new(),
            timer: FrameTimer::new(),
            chosen_timer: FrameTimer::new(),
            title: Title::new(),
            inputs: Vec::new(),
            extra_work: Duration::ZERO,
        };
        // Drivers compile shaders at their first use. That must not be the timer's first sample.
        frames.take_input(&mut state)?;
        frames.draw(&mut state);
        render::finish(frames.screen.gl());
        frames.screen.present()?;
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

    /// Runs one frame. Returns the time since the last, or `None` if the user has asked to stop.
    pub fn frame(&mut self) -> Result<Option<Duration>> {
        let mut demo = loop {
            let nearly_due = self.sleeper.nap(self.deadline());
            let mut demo = self.demo.lock();
            self.take_input(&mut demo)?;
            if demo.world.quit || stop::signalled() {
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
        let measured = self.timer.tick(now);
        let chosen = self.chosen_timer.tick(self.chosen_clock.read(now));
        if let Some((raw, by_chosen_clock)) = measured.zip(chosen) {
            let Demo { world, recorder, .. } = &mut *demo;
            let step = world.advance(FrameTime {
                raw,
                by_chosen_clock,
                capped,
                extra_work: self.extra_work,
            });
            recorder.record(raw, step, world)?;
        }
        if let Some(title) = self.title.update(now, &demo.world) {
            self.screen.set_title(title);
        }

        self.draw(&mut demo);
        let raw = measured.unwrap_or_default();
        self.extra_work = demo.world.trouble.extra_work(raw);
        drop(demo);
        if let Some(load) = self.probe_load {
            // Work done while the GPU is still busy would be absorbed, just as vsync absorbs it.
            render::finish(self.screen.gl());
            sleeper::work_for(load);
        }
        sleeper::work_for(self.extra_work);
        self.screen.present()?;
        Ok(Some(raw))
    }

    fn deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline)
    }

    fn take_input(&mut self, demo: &mut Demo) -> Result<()> {
        self.screen.poll(&mut self.inputs)?;
        for input in self.inputs.drain(..) {
            demo.world.apply(input);
        }
        demo.world.meters.vsync.set_refresh_hz(self.screen.refresh_hz());
        let pacing = demo.world.settings.pacing;
        if self.pacing.replace(pacing) != Some(pacing) {
            self.vsync_accepted = self.screen.set_vsync(pacing.vsync);
            self.limiter = pacing.cap.and_then(Limiter::new);
        }
        Ok(())
    }

    fn draw(&mut self, demo: &mut Demo) {
        demo.picture.compose(&demo.world, self.screen.size(), self.screen.scale());
        self.renderer.draw(&demo.picture);
    }
}

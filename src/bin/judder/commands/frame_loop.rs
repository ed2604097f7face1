//! The frame function. Every run, in a window or headless, goes through it.

use super::demo::{Demo, SharedDemo};
use crate::platform::{self, Screen, ScreenOptions, clock, sleeper::Sleeper, stop};
use crate::render::{self, Renderer};
use crate::report::console;
use crate::world::{Input, Pacing, Title};
use anyhow::Result;
use judder::{FrameTimer, Limiter};
use std::time::Duration;

/// The most frames that drivers queue by default.
const QUEUED_FRAMES: u32 = 3;

pub struct FrameLoop<'a> {
    // Fields drop in this order: the renderer needs the screen's context.
    pub renderer: Renderer,
    pub screen: Box<dyn Screen>,
    demo: &'a SharedDemo,
    /// The pacing that the screen and the limiter are set to.
    pacing: Option<Pacing>,
    limiter: Option<Limiter>,
    sleeper: Sleeper,
    timer: FrameTimer,
    title: Title,
    inputs: Vec<Input>,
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
        let mut frames = Self {
            renderer,
            screen,
            demo,
            pacing: None,
            limiter: None,
            sleeper: Sleeper::new(),
            timer: FrameTimer::new(),
            title: Title::new(),
            inputs: Vec::new(),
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

    /// Runs one frame. False if the user has asked to stop instead.
    pub fn frame(&mut self) -> Result<bool> {
        let mut demo = loop {
            let nearly_due = self.sleeper.nap(self.deadline());
            let mut demo = self.demo.lock();
            self.take_input(&mut demo)?;
            if demo.world.quit || stop::signalled() {
                return Ok(false);
            }
            if nearly_due {
                break demo;
            }
        };
        self.sleeper.spin_until(self.deadline());

        // The frame's one reading: everything below agrees on what time it is.
        let now = clock::now();
        if let Some(limiter) = &mut self.limiter {
            limiter.start_frame(now);
        }
        if let Some(measured) = self.timer.tick(now) {
            let Demo { world, recorder, .. } = &mut *demo;
            let step = world.advance(measured);
            recorder.record(measured, step, world)?;
        }
        if let Some(title) = self.title.update(now, &demo.world) {
            self.screen.set_title(title);
        }

        self.draw(&mut demo);
        drop(demo);
        self.screen.present()?;
        Ok(true)
    }

    fn deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline)
    }

    fn take_input(&mut self, demo: &mut Demo) -> Result<()> {
        self.screen.poll(&mut self.inputs)?;
        for input in self.inputs.drain(..) {
            demo.world.apply(input);
        }
        let pacing = demo.world.settings.pacing;
        if self.pacing.replace(pacing) != Some(pacing) {
            self.screen.set_vsync(pacing.vsync);
            self.limiter = pacing.cap.and_then(Limiter::new);
        }
        Ok(())
    }

    fn draw(&mut self, demo: &mut Demo) {
        demo.size = self.screen.size();
        self.renderer.draw(demo.size, &demo.world);
    }
}

//! A run's state, apart from its window and GL objects.

use super::recorder::Recorder;
use crate::cli::ModelOptions;
use crate::hud::Picture;
use crate::render::{Gl, Renderer, Target};
use crate::report::{image, run::RunReport};
use crate::world::{FrameTime, Settings, World};
use anyhow::Result;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Demo {
    pub world: World,
    /// Where the mesh on the GPU came from. No copy of it is kept: it can be large.
    pub model: ModelOptions,
    pub triangles: usize,
    pub picture: Picture,
    pub recorder: Recorder,
    pub renderer_name: String,
}

/// The frame loop lets go of the demo during each swap, so that the watchdog can still report.
pub struct SharedDemo(Mutex<Demo>);

impl SharedDemo {
    pub fn new(settings: Settings, model: ModelOptions) -> Result<Self> {
        let world = World::new(settings);
        let recorder = Recorder::start(&world, None)?;
        let (picture, renderer_name) = (Picture::new(), String::new());
        Ok(Self(Mutex::new(Demo { world, model, triangles: 0, picture, recorder, renderer_name })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Demo> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the watchdog: should the frame loop wake, it must not add to what has been reported.
    pub fn lock_for_good(&self) -> ManuallyDrop<MutexGuard<'_, Demo>> {
        ManuallyDrop::new(self.lock())
    }
}

impl Demo {
    /// Starts the summary afresh, and the log if there is one.
    pub fn start_recording(&mut self, log: Option<&Path>) -> Result<()> {
        self.recorder = Recorder::start(&self.world, log)?;
        Ok(())
    }

    pub fn advance(&mut self, time: FrameTime) -> Result<()> {
        let step = self.world.advance(time);
        self.recorder.record(time.raw, step, &self.world)
    }

    pub fn report(&self) -> RunReport {
        self.recorder.report(&self.world, self.triangles, &self.renderer_name)
    }

    /// The last frame as a PNG. It is drawn again off screen: a window's own pixels are undefined
    /// after a swap, and wherever it is covered.
    pub fn screenshot(&self, gl: &Gl, renderer: &mut Renderer, samples: u8) -> Result<Vec<u8>> {
        let size = self.picture.size;
        let target = Target::new(gl, size, samples)?;
        renderer.draw(&self.picture);
        image::png(size.width, size.height, &target.into_pixels()?)
    }
}

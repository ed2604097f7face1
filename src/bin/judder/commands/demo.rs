//! A run's state, apart from its window and GL objects.

use super::recorder::Recorder;
use crate::mesh::Mesh;
use crate::render::{Gl, Renderer, Target};
use crate::report::{image, run::RunReport};
use crate::world::{Settings, Size, World};
use anyhow::Result;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Demo {
    pub world: World,
    pub mesh: Mesh,
    pub recorder: Recorder,
    pub size: Size,
    pub renderer_name: String,
}

/// The frame loop lets go of the demo during each swap, so that the watchdog can still report.
pub struct SharedDemo(Mutex<Demo>);

impl SharedDemo {
    pub fn new(settings: Settings, mesh: Mesh) -> Result<Self> {
        let world = World::new(settings);
        let recorder = Recorder::start(&world, None)?;
        let (size, renderer_name) = (Size::DEFAULT, String::new());
        Ok(Self(Mutex::new(Demo { world, mesh, recorder, size, renderer_name })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Demo> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Demo {
    pub fn report(&self) -> RunReport {
        self.recorder.report(&self.world, self.mesh.triangles(), &self.renderer_name)
    }

    /// The last frame as a PNG. It is drawn again off screen: a window's own pixels are undefined
    /// after a swap, and wherever it is covered.
    pub fn screenshot(&self, gl: &Gl, renderer: &mut Renderer, samples: u8) -> Result<Vec<u8>> {
        let target = Target::new(gl, self.size, samples)?;
        renderer.draw(self.size, &self.world);
        image::png(self.size.width, self.size.height, &target.into_pixels()?)
    }
}

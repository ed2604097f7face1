//! Draws a frame with OpenGL 3.3.

mod model;
mod objects;
mod overlay;
mod target;

pub use objects::Gl;
#[cfg(test)]
pub use objects::program;
pub use target::Target;

use crate::hud::{BACKGROUND, Picture};
use crate::mesh::Mesh;
use anyhow::Result;
use glow::HasContext;
use model::ModelPass;
use overlay::OverlayPass;

pub struct Renderer {
    gl: Gl,
    model: ModelPass,
    overlay: OverlayPass,
}

impl Renderer {
    pub fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            model: ModelPass::new(gl, mesh)?,
            overlay: OverlayPass::new(gl)?,
        })
    }

    /// On failure the old mesh stays.
    pub fn set_mesh(&mut self, mesh: &Mesh) -> Result<()> {
        self.model = ModelPass::new(&self.gl, mesh)?;
        Ok(())
    }

    /// The driver's name for the GPU.
    pub fn name(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.gl.get_parameter_string(glow::RENDERER) }
    }

    pub fn draw(&mut self, picture: &Picture) {
        self.draw_models(picture);
        self.overlay.draw(picture);
    }

    pub fn draw_models(&mut self, picture: &Picture) {
        let size = picture.size;
        let [red, green, blue, _] = BACKGROUND.map(|part| f32::from(part) / 255.0);
        // SAFETY: the context is current, and these calls take plain values.
        unsafe {
            self.gl.viewport(0, 0, size.width as i32, size.height as i32);
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(self.model.buffers());
        }
        self.model.draw(size, &picture.models);
    }
}

/// Waits until the GPU has done all that it was asked to.
pub fn finish(gl: &Gl) {
    // SAFETY: the context is current.
    unsafe { gl.finish() }
}

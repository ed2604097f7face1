//! Draws a frame with OpenGL 3.3.

mod model;
mod objects;
mod target;

pub use objects::Gl;
#[cfg(test)]
pub use objects::program;
pub use target::Target;

use crate::mesh::Mesh;
use crate::world::{Size, World};
use anyhow::Result;
use glow::HasContext;
use model::{ModelPass, Placement};

const BACKGROUND: [f32; 3] = [0.063, 0.075, 0.106];

pub struct Renderer {
    gl: Gl,
    model: ModelPass,
}

impl Renderer {
    pub fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        Ok(Self { gl: gl.clone(), model: ModelPass::new(gl, mesh)? })
    }

    /// The driver's name for the GPU.
    pub fn name(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.gl.get_parameter_string(glow::RENDERER) }
    }

    pub fn draw(&mut self, size: Size, world: &World) {
        let [red, green, blue] = BACKGROUND;
        // SAFETY: the context is current, and these calls take plain values.
        unsafe {
            self.gl.viewport(0, 0, size.width as i32, size.height as i32);
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
        let placement = Placement {
            centre: [size.width as f32 / 2.0, size.height as f32 / 2.0],
            radius: size.width.min(size.height) as f32 * 0.35 * world.camera.zoom,
            orientation: world.camera.orientation(world.spin.angle, world.spin.roll),
        };
        self.model.draw(size, &[placement]);
    }
}

/// Waits until the GPU has done all that it was asked to.
pub fn finish(gl: &Gl) {
    // SAFETY: the context is current.
    unsafe { gl.finish() }
}

//! Draws a frame with OpenGL 3.3 or OpenGL ES 3.0.

mod model;
mod objects;
mod overlay;
mod picture;
mod target;

pub use objects::Gl;
#[cfg(test)]
pub use objects::program;
pub use picture::{Atlas, BACKGROUND, OverlayVertex, Picture, Placement, Size};
pub use target::Target;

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

    /// The OpenGL version, and usually the driver's.
    pub fn version(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.gl.get_parameter_string(glow::VERSION) }
    }

    pub fn triangles(&self) -> usize {
        self.model.triangles
    }

    /// `picture` as a PNG. It is drawn off screen: a window's own pixels are undefined after a
    /// swap, and wherever it is covered.
    pub fn screenshot(&mut self, picture: &Picture, samples: u8) -> Result<Vec<u8>> {
        let target = Target::new(&self.gl, picture.size, samples)?;
        self.draw(picture);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, picture.size.width, picture.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&target.into_pixels()?)?;
        writer.finish()?;
        Ok(bytes)
    }

    pub fn draw(&mut self, picture: &Picture) {
        self.draw_models(picture);
        self.overlay.draw(picture, &picture.overlay[picture.backdrop..]);
    }

    pub fn draw_models(&mut self, picture: &Picture) {
        let size = picture.size;
        let [red, green, blue, _] = BACKGROUND.map(|part| f32::from(part) / 255.0);
        // SAFETY: the context is current, and these calls take plain values.
        unsafe {
            self.gl.viewport(0, 0, size.width as i32, size.height as i32);
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
        self.overlay.draw(picture, &picture.overlay[..picture.backdrop]);
        self.model.draw(size, &picture.models);
    }
}

/// Waits until the GPU has done all that it was asked to.
pub fn finish(gl: &Gl) {
    // SAFETY: the context is current.
    unsafe { gl.finish() }
}

//! All that the renderer needs to draw a frame.

use bytemuck::{Pod, Zeroable};
use nalgebra::Rotation3;
use std::sync::Arc;

pub const BACKGROUND: [f32; 3] = [16.0 / 255.0, 19.0 / 255.0, 27.0 / 255.0];

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 800, height: 600 }
    }
}

#[derive(Clone, Default)]
pub struct Picture {
    pub size: Size,
    pub models: Vec<Placement>,
    /// Flat shapes and text, as triangles.
    pub overlay: Vec<OverlayVertex>,
    /// So many of those vertices are behind the models, and the rest are in front.
    pub behind_models: usize,
    pub atlas: Arc<Atlas>,
    /// Changes whenever the overlay does.
    pub version: u64,
}

impl Picture {
    /// Unlike `clone`, this reuses the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.models.clone_from(&other.models);
        if self.version != other.version {
            self.size = other.size;
            self.version = other.version;
            self.behind_models = other.behind_models;
            self.overlay.clone_from(&other.overlay);
            self.atlas = other.atlas.clone();
        }
    }
}

/// Where and how one copy of the model is drawn.
#[derive(Clone, Copy)]
pub struct Placement {
    /// In pixels from the top left.
    pub centre: [f32; 2],
    /// The pixels from the centre that the model may reach, at any angle.
    pub radius: f32,
    pub orientation: Rotation3<f32>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct OverlayVertex {
    pub position: [f32; 2],
    pub texel: [f32; 2],
    /// The distances in pixels to two opposite edges. The shape fades out over the last pixel.
    pub edges: [f32; 2],
    pub colour: [u8; 4],
}

/// The overlay's texture: coverage, a byte a pixel. The first pixel is solid, for plain shapes.
#[derive(Clone, Default)]
pub struct Atlas {
    pub width: usize,
    pub pixels: Vec<u8>,
    /// Changes whenever the pixels do.
    pub version: u64,
}

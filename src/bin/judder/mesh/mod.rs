//! Models as triangles that fit the unit sphere, with Y up.

mod knot;

pub use knot::knot;

use bytemuck::{Pod, Zeroable};
use nalgebra::Vector3;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [i8; 4],
    /// sRGB.
    pub colour: [u8; 4],
}

impl Vertex {
    fn new(position: Vector3<f64>, unit_normal: Vector3<f64>, [r, g, b]: [u8; 3]) -> Self {
        let [x, y, z] = unit_normal.map(|part| (part * 127.0) as i8).into();
        Self { position: position.cast().into(), normal: [x, y, z, 0], colour: [r, g, b, 255] }
    }
}

pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Without indices, every three vertices are a triangle.
    pub indices: Option<Vec<u16>>,
    /// Known to be closed and wound anticlockwise, so its back faces need not be drawn.
    pub solid: bool,
}

impl Mesh {
    pub fn triangles(&self) -> usize {
        self.indices.as_ref().map_or(self.vertices.len(), Vec::len) / 3
    }
}

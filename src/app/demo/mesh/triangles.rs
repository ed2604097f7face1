//! A model as the renderer takes it.

use bytemuck::{Pod, Zeroable};
use nalgebra::Vector3;
use std::path::PathBuf;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [i8; 4],
    /// sRGB.
    pub colour: [u8; 4],
}

impl Vertex {
    pub(super) fn new(
        position: Vector3<f64>,
        unit_normal: Vector3<f64>,
        [r, g, b]: [u8; 3],
    ) -> Self {
        let [x, y, z] = unit_normal.map(|part| (part * 127.0) as i8).into();
        Self { position: position.cast().into(), normal: [x, y, z, 0], colour: [r, g, b, 255] }
    }
}

pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// So many triangles, from the first, show only from the side on which they wind anticlockwise.
    pub one_sided: usize,
    /// The knot's normals all point outwards, and its outline can be softened.
    pub is_knot: bool,
    /// The files that it was read from, which no output may overwrite.
    pub files: Vec<PathBuf>,
}

impl Mesh {
    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }
}

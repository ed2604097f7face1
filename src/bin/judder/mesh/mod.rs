//! Models as triangles that fit the unit sphere, with Y up.

mod gltf;
mod knot;
mod load;
mod obj;
mod soup;
mod stl;
#[cfg(test)]
mod tests;

pub use knot::knot;
pub use load::{Up, load};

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
    /// With no pieces, every three vertices are a triangle.
    pub pieces: Vec<Piece>,
    /// The files that it was read from, which no output may overwrite.
    pub files: Vec<std::path::PathBuf>,
}

/// A small convex part of a closed model, wound anticlockwise.
///
/// A model made of these needs neither back faces nor a depth buffer: it is right when its pieces
/// are drawn from far to near. On a software renderer that saves a fifth of the frame.
#[derive(Clone)]
pub struct Piece {
    pub centre: Vector3<f32>,
    pub indices: Vec<u16>,
}

impl Mesh {
    pub fn triangles(&self) -> usize {
        let indices: usize = self.pieces.iter().map(|piece| piece.indices.len()).sum();
        (if self.pieces.is_empty() { self.vertices.len() } else { indices }) / 3
    }
}

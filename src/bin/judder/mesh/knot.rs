//! The built-in model: a trefoil knot in coloured bands, so that no two angles look alike.

use super::{Mesh, Vertex};
use nalgebra::Vector3;
use std::f64::consts::TAU;

/// Warm to cool and back, light next to dark, so that the bands differ without colour vision too.
const BANDS: [[u8; 3]; 12] = [
    [255, 196, 61],
    [244, 120, 32],
    [255, 236, 200],
    [226, 66, 74],
    [240, 140, 180],
    [132, 78, 200],
    [150, 170, 255],
    [30, 104, 220],
    [110, 210, 250],
    [0, 150, 140],
    [170, 232, 170],
    [70, 160, 70],
];
/// The segments in a band, and the sides of the tube.
const COARSE: (usize, usize) = (8, 10);
const FINE: (usize, usize) = (24, 24);
const TUBE_RADIUS: f64 = 0.115;

pub fn knot() -> Mesh {
    knot_for(0)
}

/// Facets show in a large picture. In a small one, more triangles would only cost time.
pub fn needs_fine_knot(picture_side: u32) -> bool {
    picture_side > 750
}

pub fn knot_for(picture_side: u32) -> Mesh {
    let (segments, sides) = if needs_fine_knot(picture_side) { FINE } else { COARSE };
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    let segment_length = TAU / (BANDS.len() * segments) as f64;
    for (band, colour) in BANDS.into_iter().enumerate() {
        // Each band has its own end rings, which keeps the edge between two colours sharp.
        for segment in 0..=segments {
            let t = (band * segments + segment) as f64 * segment_length;
            if segment > 0 {
                indices.extend(join_to_previous_ring(vertices.len(), sides));
            }
            vertices.extend(ring(t, sides, colour));
        }
    }
    Mesh { vertices, indices, solid: true, files: Vec::new() }
}

/// The tube's centre line.
fn path(t: f64) -> Vector3<f64> {
    let (x, y) = (t.sin() + 2.0 * (2.0 * t).sin(), 2.0 * (2.0 * t).cos() - t.cos());
    Vector3::new(x, -y, 1.15 * (3.0 * t).sin()) * (1.0 - TUBE_RADIUS) / 3.0
}

fn ring(t: f64, sides: usize, colour: [u8; 3]) -> impl Iterator<Item = Vertex> {
    let tangent = (path(t + 1e-4) - path(t - 1e-4)).normalize();
    // The path never runs along Z, so this frame is defined everywhere and does not twist.
    let across = tangent.cross(&Vector3::z()).normalize();
    let up = tangent.cross(&across);
    (0..sides).map(move |side| {
        let (sin, cos) = (side as f64 / sides as f64 * TAU).sin_cos();
        let normal = across * cos + up * sin;
        Vertex::new(path(t) + normal * TUBE_RADIUS, normal, colour)
    })
}

fn join_to_previous_ring(ring_start: usize, sides: usize) -> impl Iterator<Item = u32> {
    (0..sides).flat_map(move |side| {
        let (here, next) = (ring_start + side, ring_start + (side + 1) % sides);
        [here - sides, next - sides, next, here - sides, next, here].map(|index| index as u32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_knot_fills_the_unit_sphere_and_faces_outwards() {
        let mesh = knot();
        assert!(mesh.triangles() >= 1000);
        let position = |index: u32| Vector3::from(mesh.vertices[index as usize].position);
        let reach = (0..mesh.vertices.len() as u32).map(|i| position(i).norm()).fold(0.0, f32::max);
        assert!((0.98..=1.0001).contains(&reach), "{reach}");
        for corners in mesh.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| position(corners[corner]));
            let [x, y, z, _] = mesh.vertices[corners[0] as usize].normal.map(f32::from);
            assert!((b - a).cross(&(c - a)).dot(&Vector3::new(x, y, z)) > 0.0);
        }
    }
}

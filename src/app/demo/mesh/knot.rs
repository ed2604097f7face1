//! The built-in model: a trefoil knot whose colour changes along it, so that its angle shows.

use super::triangles::{Mesh, Vertex};
use nalgebra::Vector3;
use std::f64::consts::TAU;

/// A sunset and back. It runs from light to dark, so the angle shows without colour vision too.
const COLOURS: [[f64; 3]; 6] = [
    [255.0, 208.0, 96.0],
    [255.0, 140.0, 72.0],
    [240.0, 76.0, 116.0],
    [142.0, 80.0, 226.0],
    [214.0, 78.0, 160.0],
    [255.0, 134.0, 88.0],
];
const FINE: Detail = Detail { rings: 480, sides: 32 };
/// In software every triangle costs, and the soft outline hides the flat sides.
const COARSE: Detail = Detail { rings: 108, sides: 12 };
pub const TUBE_RADIUS: f64 = 0.135;

/// The rings along the tube, and the vertices in each.
struct Detail {
    rings: usize,
    sides: usize,
}

pub fn knot(fine: bool) -> Mesh {
    let Detail { rings, sides } = if fine { FINE } else { COARSE };
    let vertices = (0..rings).flat_map(|index| ring(index as f64 / rings as f64, sides)).collect();
    let index = |ring: usize, side: usize| (ring % rings * sides + side % sides) as u32;
    let mut indices = Vec::new();
    for ring in 0..rings {
        for side in 0..sides {
            let corners = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)];
            indices.extend(corners.map(|(along, around)| index(ring + along, side + around)));
        }
    }
    Mesh { one_sided: indices.len() / 3, vertices, indices, is_knot: true, files: Vec::new() }
}

/// The tube's centre line.
fn path(t: f64) -> Vector3<f64> {
    let x = t.sin() + 2.0 * (2.0 * t).sin();
    let y = t.cos() - 2.0 * (2.0 * t).cos();
    let z = 1.25 * (3.0 * t).sin();
    // That reaches 3 from the centre, and the tube must end at 1.
    Vector3::new(x, y, z) * (1.0 - TUBE_RADIUS) / 3.0
}

/// `along` is the share of the way round the knot.
fn ring(along: f64, sides: usize) -> impl Iterator<Item = Vertex> {
    let place = along * COLOURS.len() as f64;
    let stop = |index: usize| Vector3::from(COLOURS[index % COLOURS.len()]);
    let colour = stop(place as usize).lerp(&stop(place as usize + 1), place.fract());
    let t = along * TAU;
    let tangent = (path(t + 1e-4) - path(t - 1e-4)).normalize();
    // The path never runs along Z, so this frame is defined everywhere and does not twist.
    let across = tangent.cross(&Vector3::z()).normalize();
    let up = tangent.cross(&across);
    (0..sides).map(move |side| {
        let (sin, cos) = (side as f64 / sides as f64 * TAU).sin_cos();
        let normal = across * cos + up * sin;
        Vertex::new(path(t) + normal * TUBE_RADIUS, normal, colour.map(|part| part as u8).into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_knot_fills_the_unit_sphere_and_faces_outwards() {
        let mesh = knot(false);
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

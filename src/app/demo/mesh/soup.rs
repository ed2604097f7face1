//! Collects a file's triangles as they are, then centres and scales them into a mesh.

use super::triangles::{Mesh, Vertex};
use anyhow::{Result, ensure};
use nalgebra::Vector3;

/// Such a model takes a few gigabytes of memory to load.
pub const MAX_TRIANGLES: u64 = 10_000_000;
/// Ear clipping can take time that grows with the square of this.
const MAX_POLYGON_CORNERS: usize = 50_000;
/// For a model with no colours of its own: warm, like plaster.
const PLAIN: [f32; 3] = [0.86, 0.78, 0.66];
/// Black is lifted to this, or it would vanish into the background.
const DARKEST: f32 = 0.2;
const NOT_FINITE: &str = "a coordinate is not a finite number";

/// The file's axis that points up.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Up {
    Y,
    Z,
}

#[derive(Clone, Copy)]
pub struct Corner {
    /// `f64`, so that a model far from the origin keeps its detail.
    pub position: Vector3<f64>,
    /// Of any length.
    pub normal: Option<Vector3<f64>>,
    /// sRGB, from 0 to 1.
    pub colour: Option<[f32; 3]>,
}

#[derive(Default)]
pub struct Soup {
    /// Their positions are from the first corner, in units of the first distance from it. So `f32`
    /// holds a model of any size and place, and no second copy is needed.
    vertices: Vec<Vertex>,
    one_sided: usize,
    origin: Option<Vector3<f64>>,
    per_unit: Option<f64>,
    pub files: Vec<std::path::PathBuf>,
}

pub fn check_count(triangles: u64) -> Result<()> {
    let millions = MAX_TRIANGLES / 1_000_000;
    ensure!(
        triangles <= MAX_TRIANGLES,
        "the model is over the limit of {millions} million triangles, instances included"
    );
    Ok(())
}

impl Soup {
    pub fn add_triangle(&mut self, corners: [Corner; 3]) -> Result<()> {
        check_count(self.vertices.len() as u64 / 3 + 1)?;
        let [a, b, c] = corners.map(|corner| corner.position);
        ensure!([a, b, c].iter().flatten().all(|part| part.is_finite()), NOT_FINITE);
        let flat = direction(shrunk(b - a).cross(&shrunk(c - a))).unwrap_or(Vector3::z());
        for Corner { position, normal, colour } in corners {
            let lift = |part: f32| (255.0 * (DARKEST + (1.0 - DARKEST) * part)) as u8;
            let normal = normal.and_then(direction).unwrap_or(flat);
            let position = self.relative(position)?;
            self.vertices.push(Vertex::new(position, normal, colour.unwrap_or(PLAIN).map(lift)));
        }
        Ok(())
    }

    pub fn make_all_so_far_one_sided(&mut self) {
        self.one_sided = self.vertices.len() / 3;
    }

    /// From the first corner, in units of the first distance from it.
    fn relative(&mut self, position: Vector3<f64>) -> Result<Vector3<f64>> {
        let origin = *self.origin.get_or_insert(position);
        let offset = position - origin;
        if self.per_unit.is_none() {
            self.per_unit = Some(offset.amax().recip()).filter(|scale| scale.is_finite());
        }
        let relative = offset * self.per_unit.unwrap_or(0.0);
        ensure!(
            relative.amax() <= f32::MAX.into(),
            "the model's coordinates differ too much in size to draw"
        );
        Ok(relative)
    }

    /// A polygon of n corners, concave or not, makes n - 2 triangles.
    pub fn add_polygon(&mut self, corners: &[Corner]) -> Result<()> {
        match *corners {
            [] | [_] | [_, _] => return Ok(()),
            [a, b, c] => return self.add_triangle([a, b, c]),
            _ => ensure!(
                corners.len() <= MAX_POLYGON_CORNERS,
                "a face is over the limit of {MAX_POLYGON_CORNERS} corners"
            ),
        }
        let offsets = || corners.iter().map(|corner| corner.position - corners[0].position);
        let size = offsets().map(|offset| offset.amax()).fold(0.0, f64::max);
        let points: Vec<[f64; 3]> = offsets().map(|offset| (offset / size).into()).collect();
        ensure!(size == 0.0 || points.iter().flatten().all(|part| part.is_finite()), NOT_FINITE);
        let mut flat = Vec::new();
        let mut indices = Vec::<u32>::new();
        if size > 0.0 && earcut::utils3d::project3d_to_2d(&points, points.len(), &mut flat) {
            earcut::Earcut::new().earcut(flat, &[], &mut indices);
        }
        // Ear clipping leaves out triangles with no area. They are put back, empty, so that the
        // count agrees with other tools'.
        indices.resize(indices.len().max(3 * (corners.len() - 2)), 0);
        indices.as_chunks().0.iter().try_for_each(|triangle| {
            self.add_triangle(triangle.map(|index| corners[index as usize]))
        })
    }

    pub fn into_mesh(self, up: Up) -> Result<Mesh> {
        let mut vertices = self.vertices;
        ensure!(!vertices.is_empty(), "the model has no triangles; points and lines are not drawn");
        ensure!(
            self.per_unit.is_some(),
            "the model has no size: all its triangles are at one point"
        );
        let position = |vertex: &Vertex| Vector3::from(vertex.position).cast::<f64>();
        let positions = || vertices.iter().map(position);
        // The first corner is at zero.
        let mut least = Vector3::zeros();
        let mut most = Vector3::zeros();
        for position in positions() {
            least = least.inf(&position);
            most = most.sup(&position);
        }
        let centre = (least + most) / 2.0;
        let radius = positions().map(|it| (it - centre).norm_squared()).fold(0.0, f64::max).sqrt();
        for vertex in &mut vertices {
            vertex.position = ((position(vertex) - centre) / radius).cast().into();
            if up == Up::Z {
                let [x, y, z] = vertex.position;
                vertex.position = [x, z, -y];
                let [x, y, z, _] = vertex.normal;
                vertex.normal = [x, z, -y, 0];
            }
        }
        // Flat shading gives each triangle normals of its own, so corners are not shared.
        let indices = (0..vertices.len() as u32).collect();
        Ok(Mesh { vertices, indices, one_sided: self.one_sided, is_knot: false, files: self.files })
    }
}

/// Scaled so that products of its parts neither overflow nor vanish.
fn shrunk(vector: Vector3<f64>) -> Vector3<f64> {
    vector * vector.amax().recip()
}

fn direction(vector: Vector3<f64>) -> Option<Vector3<f64>> {
    let vector = shrunk(vector);
    let length = vector.norm();
    length.is_finite().then(|| vector * length.recip())
}

//! Models as triangles that fit the unit sphere, with Y up. `docs/models.md` says what is read.

mod file;
mod gltf;
mod knot;
mod obj;
mod soup;
mod stl;
#[cfg(test)]
mod tests;

use crate::demo::platform::panics;
use anyhow::{Context, Result, bail, ensure};
pub use knot::{TUBE_RADIUS, knot};

use bytemuck::{Pod, Zeroable};
use nalgebra::Vector3;
use std::path::{Path, PathBuf};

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
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Whether it is closed and wound anticlockwise, so that its back faces never show.
    pub solid: bool,
    /// The files that it was read from, which no output may overwrite.
    pub files: Vec<PathBuf>,
}

impl Mesh {
    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }
}

/// Where a mesh comes from: a file, or with none the built-in knot.
#[derive(Clone, Default, clap::Args)]
pub struct Source {
    /// Spin an OBJ, STL, glTF or GLB file instead of the knot
    #[arg(id = "model", long, value_name = "FILE", help_heading = "Picture")]
    pub file: Option<PathBuf>,
    /// The model's upward axis [default: z for STL, otherwise y]
    #[arg(long, value_name = "AXIS", ignore_case = true, help_heading = "Picture")]
    #[arg(hide_short_help = true)]
    pub up: Option<Up>,
}

impl Source {
    /// `None` for the knot, whose detail depends on the renderer.
    pub fn load(&self) -> Result<Option<Mesh>> {
        let Some(path) = &self.file else { return Ok(None) };
        let loaded = panics::caught(|| load(path, self.up)).context("the file is damaged");
        loaded.flatten().map(Some).with_context(|| path.display().to_string())
    }
}

fn load(path: &Path, up: Option<Up>) -> Result<Mesh> {
    let bytes = file::read_file(path, file::MAX_BYTES)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut mesh = parse(bytes, &extension, path.parent().unwrap_or(path), up)?;
    mesh.files.push(path.into());
    Ok(mesh)
}

fn parse(bytes: Vec<u8>, extension: &str, folder: &Path, up: Option<Up>) -> Result<Mesh> {
    ensure!(!bytes.is_empty(), "the file is empty");
    let mut soup = soup::Soup::default();
    match extension {
        "obj" => obj::read(&file::text(&bytes), &mut soup)?,
        "stl" => stl::read(&bytes, &mut soup)?,
        "gltf" | "glb" => gltf::read(&bytes, folder, &mut soup)?,
        _ => bail!("judder reads models whose names end in .obj, .stl, .gltf or .glb"),
    }
    drop(bytes);
    // STL comes from CAD and printing, where Z is height.
    soup.into_mesh(up.unwrap_or(if extension == "stl" { Up::Z } else { Up::Y }))
}

/// The file's axis that points up.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Up {
    Y,
    Z,
}

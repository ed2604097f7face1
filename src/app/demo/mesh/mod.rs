//! Models as triangles that fit the unit sphere, with Y up. `docs/models.md` says what is read.

mod file;
mod gltf;
mod knot;
mod obj;
mod soup;
mod stl;
#[cfg(test)]
mod tests;
mod triangles;

pub use knot::{TUBE_RADIUS, knot};
pub use triangles::{Mesh, Vertex};

use crate::demo::platform::panics;
use anyhow::{Context, Result, bail, ensure};
use soup::Up;
use std::path::{Path, PathBuf};

/// Where a mesh comes from: a file, or with none the built-in knot.
#[derive(Clone, Default, clap::Args)]
pub struct ModelSource {
    /// Spin an OBJ, STL, glTF or GLB file instead of the knot
    #[arg(id = "model", long, value_name = "FILE", help_heading = "Picture")]
    pub file: Option<PathBuf>,
    /// The model's upward axis [default: z for STL, otherwise y]
    #[arg(long, value_name = "AXIS", ignore_case = true, help_heading = "Picture")]
    #[arg(hide_short_help = true)]
    pub up: Option<Up>,
}

impl ModelSource {
    /// `None` for the knot, whose detail depends on the renderer.
    pub fn load(&self) -> Result<Option<Mesh>> {
        let Some(path) = &self.file else { return Ok(None) };
        let loaded = panics::caught(|| load(path, self.up)).context("the file is damaged");
        let mesh = loaded.flatten().with_context(|| path.display().to_string())?;
        Ok(Some(mesh))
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

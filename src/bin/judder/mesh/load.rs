//! From a model file to a mesh. `docs/models.md` says what is read.

use super::file::{MAX_BYTES, read_file, text};
use super::soup::Soup;
use super::{Mesh, Up, gltf, obj, stl};
use anyhow::{Result, bail, ensure};
use std::path::Path;

pub fn load(path: &Path, up: Option<Up>) -> Result<Mesh> {
    let bytes = read_file(path, MAX_BYTES)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut mesh = parse(bytes, &extension, path.parent().unwrap_or(path), up)?;
    mesh.files.push(path.into());
    Ok(mesh)
}

pub fn parse(bytes: Vec<u8>, extension: &str, folder: &Path, up: Option<Up>) -> Result<Mesh> {
    ensure!(!bytes.is_empty(), "the file is empty");
    let mut soup = Soup::default();
    match extension {
        "obj" => obj::read(&text(&bytes), &mut soup)?,
        "stl" => stl::read(&bytes, &mut soup)?,
        "gltf" | "glb" => gltf::read(&bytes, folder, &mut soup)?,
        _ => bail!("judder reads models whose names end in .obj, .stl, .gltf or .glb"),
    }
    drop(bytes);
    // STL comes from CAD and printing, where Z is height.
    soup.into_mesh(up.unwrap_or(if extension == "stl" { Up::Z } else { Up::Y }))
}

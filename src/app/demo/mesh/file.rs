//! From a model file to a mesh. `docs/models.md` says what is read.

use super::soup::Soup;
use super::{Mesh, Up, gltf, obj, stl};
use anyhow::{Result, bail, ensure};
use std::borrow::Cow;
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

/// Of a model and its buffer files together.
pub const MAX_BYTES: u64 = 1 << 30;

pub fn read_file(path: &Path, bytes_allowed: u64) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // A pipe or a device could block, or never end.
    ensure!(metadata.is_file(), "this is a folder or a device, not a file");
    ensure!(
        metadata.len() <= bytes_allowed,
        "the model is over the limit of {} GiB",
        MAX_BYTES >> 30
    );
    Ok(std::fs::read(path)?)
}

/// Names in other encodings are garbled, which does no harm: only numbers and keywords are read.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Each line with its number, whether lines end in LF, CRLF or CR alone.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, u64)> {
    text.split(if text.contains('\n') { '\n' } else { '\r' }).zip(1..)
}

//! Wavefront OBJ, through tobj.

use super::file::numbered_lines;
use super::soup::{Corner, Soup, check_count};
use anyhow::{Result, anyhow, ensure};
use nalgebra::Vector3;
use tobj::{LoadError, LoadOptions};

/// The words of `v x y z` or `vn x y z`, and of `v x y z red green blue`.
const VECTOR_WORDS: usize = 4;
const COLOURED_VERTEX_WORDS: usize = 7;
/// Colours run from 0 to 1, or in some files to 255. A part over this shows the latter.
const PAST_FULL_COLOUR: f64 = 1.5;

pub fn read(text: &str, soup: &mut Soup) -> Result<()> {
    let geometry = geometry_only(text, every_vertex_has_a_colour(text))?;
    let mut unread = geometry.as_bytes();
    let options = LoadOptions { single_index: true, ..LoadOptions::default() };
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| {
        // tobj's errors name no line, but it stops reading at the bad one.
        let line = geometry[..geometry.len() - unread.len()].lines().count();
        match error {
            LoadError::FaceVertexOutOfBounds | LoadError::FaceNormalOutOfBounds => {
                anyhow!("a face has an index out of range; is the file cut short?")
            }
            _ => anyhow!("line {line} is malformed or cut short: {error}"),
        }
    })?;
    models.iter().try_for_each(|model| add(&model.mesh, soup))
}

/// If only some vertices have colours, tobj gives them to the wrong ones, so none is passed to it.
fn every_vertex_has_a_colour(text: &str) -> bool {
    numbered_lines(text).all(|(line, _)| {
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        words.next() != Some("v") || 1 + words.count() >= COLOURED_VERTEX_WORDS
    })
}

/// The same lines, with all but positions, normals and faces blanked. tobj would draw polylines as
/// faces, and refuses trailing comments, continued lines, alpha and short texture coordinates.
fn geometry_only(text: &str, coloured: bool) -> Result<String> {
    let mut kept = KeptLines { text: String::with_capacity(text.len()), coloured, triangles: 0 };
    let mut statement = String::new();
    for (line, number) in numbered_lines(text) {
        let code = line.split('#').next().unwrap_or_default().trim();
        // A backslash at the end of any other line may be the end of a Windows path.
        let can_go_on = !statement.is_empty() || code.starts_with(['v', 'f', 'l']);
        if let Some(start) = code.strip_suffix('\\').filter(|_| can_go_on) {
            statement.extend([start, " "]);
        } else {
            statement.push_str(code);
            let ends_the_file =
                line.as_bytes().as_ptr_range().end == text.as_bytes().as_ptr_range().end;
            ensure!(
                !(ends_the_file && is_short_face(&statement)),
                "line {number}: a face has fewer than three corners; is the file cut short?"
            );
            kept.add(&statement)?;
            statement.clear();
        }
        kept.text.push('\n');
    }
    Ok(kept.text)
}

/// Such a face is a line or a point, unless the file ends in the middle of it.
fn is_short_face(statement: &str) -> bool {
    let mut words = statement.split_whitespace();
    words.next() == Some("f") && words.count() < 3
}

struct KeptLines {
    text: String,
    coloured: bool,
    triangles: u64,
}

impl KeptLines {
    fn add(&mut self, statement: &str) -> Result<()> {
        let words = || statement.split_whitespace();
        match words().next() {
            Some("v") if self.coloured => self.push(words().take(COLOURED_VERTEX_WORDS)),
            Some("v") => self.push(words().take(VECTOR_WORDS)),
            Some("vn") => {
                let parts = words().take(VECTOR_WORDS).skip(1);
                if parts.filter(|part| part.parse::<f64>().is_ok()).count() == 3 {
                    self.push(words().take(VECTOR_WORDS));
                } else {
                    // A normal with no length is worked out afresh.
                    self.text.push_str("vn 0 0 0");
                }
            }
            Some("f") => {
                let corners = words().count() as u64 - 1;
                if corners >= 3 {
                    self.triangles += corners - 2;
                    check_count(self.triangles)?;
                    self.push(words());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn push<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        for word in words {
            // C libraries spell NaN in many ways, such as `-nan(ind)`.
            self.text.push_str(if word.ends_with(')') { "nan" } else { word });
            self.text.push(' ');
        }
    }
}

fn add(mesh: &tobj::Mesh, soup: &mut Soup) -> Result<()> {
    // Normals or colours that only some vertices have cannot be matched up with them.
    let for_all = |values: &[f64], index: usize| {
        (values.len() == mesh.positions.len())
            .then(|| Vector3::from_column_slice(&values[3 * index..][..3]))
    };
    let has_byte_colours = mesh.vertex_color.iter().any(|&part| part > PAST_FULL_COLOUR);
    let full_colour = if has_byte_colours { 255.0 } else { 1.0 };
    let mut corners = mesh.indices.iter().map(|&index| index as usize).map(|index| Corner {
        position: Vector3::from_column_slice(&mesh.positions[3 * index..][..3]),
        normal: for_all(&mesh.normals, index),
        colour: for_all(&mesh.vertex_color, index)
            .map(|colour| (colour / full_colour).cast().into()),
    });
    // With only triangles, tobj lists no sizes.
    let mut sizes = mesh.face_arities.iter().map(|&size| size as usize);
    let mut face = Vec::new();
    while corners.len() > 0 {
        face.clear();
        face.extend(corners.by_ref().take(sizes.next().unwrap_or(3)));
        soup.add_polygon(&face)?;
    }
    Ok(())
}

//! Wavefront OBJ, through tobj.

use super::file::numbered_lines;
use super::soup::{Corner, Soup, check_count};
use anyhow::{Result, anyhow, ensure};
use nalgebra::Vector3;
use tobj::{LoadError, LoadOptions};

pub fn read(text: &str, soup: &mut Soup) -> Result<()> {
    // tobj can match colours to vertices only if every vertex has one.
    let mut vertices = numbered_lines(text)
        .map(|(line, _)| line.split_whitespace())
        .filter(|words| words.clone().next() == Some("v"));
    let coloured =
        vertices.all(|words| words.take_while(|word| !word.starts_with('#')).count() >= 7);
    let geometry = geometry_only(text, coloured)?;
    let mut unread = geometry.as_bytes();
    let options = LoadOptions { single_index: true, ..LoadOptions::default() };
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| {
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

/// The same lines, with all but positions, normals and faces blanked. tobj would draw polylines as
/// faces, and refuses trailing comments, continued lines, alpha and short texture coordinates.
fn geometry_only(text: &str, coloured: bool) -> Result<String> {
    let (mut kept, mut statement, mut triangles) =
        (String::with_capacity(text.len()), String::new(), 0);
    for (line, number) in numbered_lines(text) {
        let code = line.split('#').next().unwrap_or_default().trim();
        let continued = code
            .strip_suffix('\\')
            .filter(|_| !statement.is_empty() || code.starts_with(['v', 'f', 'l']));
        statement.extend([continued.unwrap_or(code), " "]);
        if continued.is_none() {
            let words = statement.split_whitespace();
            let keyword = words.clone().next();
            let mut count = match keyword {
                Some("v") if coloured => 7,
                Some("v" | "vn") => 4,
                Some("f") => words.clone().count(),
                _ => 0,
            };
            if keyword == Some("f") && count > 3 {
                triangles += count as u64 - 3;
                check_count(triangles)?;
            } else if keyword == Some("f") {
                // Such a face is a line or a point, unless the file ends in the middle of it.
                let is_cut =
                    line.as_bytes().as_ptr_range().end == text.as_bytes().as_ptr_range().end;
                ensure!(
                    !is_cut,
                    "line {number}: a face has fewer than three corners; is the file cut short?"
                );
                count = 0;
            }
            // A normal that is no number is worked out afresh. C libraries spell NaN in many ways.
            let is_number = |word: &str| word.parse::<f64>().is_ok();
            if keyword == Some("vn")
                && words.clone().skip(1).take(3).filter(|it| is_number(it)).count() < 3
            {
                kept.push_str("vn 0 0 0");
            } else {
                for word in words.take(count) {
                    kept.extend([if word.ends_with(')') { "nan" } else { word }, " "]);
                }
            }
            statement.clear();
        }
        kept.push('\n');
    }
    Ok(kept)
}

fn add(mesh: &tobj::Mesh, soup: &mut Soup) -> Result<()> {
    // Normals or colours that only some vertices have cannot be matched up with them.
    let for_all = |values: &[f64], index: usize| {
        (values.len() == mesh.positions.len())
            .then(|| Vector3::from_column_slice(&values[3 * index..][..3]))
    };
    let full_colour = if mesh.vertex_color.iter().any(|&part| part > 1.5) { 255.0 } else { 1.0 };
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

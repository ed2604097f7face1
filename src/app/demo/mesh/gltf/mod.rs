//! glTF and GLB: the triangles of the default scene.

mod data;
mod nodes;
mod prune;

use super::file::text;
use super::soup::{Corner, Soup, check_count};
use anyhow::{Context, Result, anyhow, bail, ensure};
use data::Data;
use gltf::json::validation::Validate;
use gltf::mesh::{Mode, Primitive};
use gltf::{Document, Glb, Semantic, json};
use nalgebra::{Matrix3, Matrix4, Point3, Vector3};
use std::path::Path;

const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

pub fn read(bytes: &[u8], folder: &Path, soup: &mut Soup) -> Result<()> {
    let (document, blob) = parse(bytes)?;
    let mut data = Data::load(&document, blob, folder, &mut soup.files)?;
    let instances = nodes::instances(&document, &mut data)?;
    let drawn = || document.meshes().zip(&instances).filter(|(_, places)| !places.is_empty());
    let primitives =
        || drawn().flat_map(|(mesh, places)| mesh.primitives().map(move |it| (it, places)));
    let counts = primitives()
        .map(|(primitive, places)| triangle_count(&primitive).saturating_mul(places.len() as u64));
    check_count(counts.fold(0, u64::saturating_add))?;
    let mut with_triangles = primitives().filter(|(primitive, _)| triangle_count(primitive) > 0);
    with_triangles.try_for_each(|(primitive, places)| add(&primitive, places, &mut data, soup))
}

fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>)> {
    let not_gltf =
        |cause: &dyn std::fmt::Display| anyhow!("this is not glTF 2, or is cut short: {cause}");
    let (json, blob) = if let Some(rest) = bytes.strip_prefix(b"glTF") {
        let claimed =
            rest.get(4..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
        ensure!(
            claimed.is_some_and(|length| (12..=bytes.len()).contains(&(length as usize))),
            "the file is cut short"
        );
        let glb = Glb::from_slice(bytes).map_err(|cause| not_gltf(&cause))?;
        (glb.json, glb.bin.map(Vec::from))
    } else {
        (bytes.into(), None)
    };
    let mut root = serde_json::from_str(text(&json).trim_end_matches('\0'))
        .map_err(|cause| not_gltf(&cause))?;
    prune::prune(&mut root);
    let root: json::Root = serde_json::from_value(root).map_err(|cause| not_gltf(&cause))?;
    for (extension, name) in COMPRESSIONS {
        if root.extensions_required.iter().any(|required| required == extension) {
            bail!("the model needs {name} ({extension}); export it without compression");
        }
    }
    let positions = json::validation::Checked::Valid(Semantic::Positions);
    for mesh in &root.meshes {
        // The validator follows this one index without checking it.
        let in_range = |primitive: &json::mesh::Primitive| {
            primitive.attributes[&positions].value() < root.accessors.len()
        };
        ensure!(mesh.primitives.iter().all(in_range), "a mesh has an accessor index out of range");
    }
    let mut fault = None;
    root.validate(&root, json::Path::new, &mut |path, error| {
        let path = path().to_string();
        // Bounds are not needed, an accessor with no view is zeros, and other extensions are ignored.
        let harmless = [".min", ".max", ".bufferView"].iter().any(|it| path.ends_with(it))
            && error == json::validation::Error::Missing;
        let matters =
            !harmless && !path.starts_with("extensions") && !path.ends_with(".primitives");
        if matters && fault.is_none() {
            fault = Some(anyhow!("{path}: {error}"));
        }
    });
    fault.map_or(Ok((Document::from_json_without_validation(root), blob)), Err)
}

/// As the file claims.
fn triangle_count(primitive: &Primitive) -> u64 {
    let corners = primitive
        .indices()
        .or(primitive.get(&Semantic::Positions))
        .map_or(0, |it| it.count() as u64);
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    }
}

fn add(
    primitive: &Primitive,
    places: &[Matrix4<f64>],
    data: &mut Data,
    soup: &mut Soup,
) -> Result<()> {
    let mut attribute = |semantic| primitive.get(&semantic).map(|it| data.vectors(&it)).transpose();
    let positions = attribute(Semantic::Positions)?.context("a mesh has no positions")?;
    // The shape can be drawn without these.
    let (normals, colours) = (
        attribute(Semantic::Normals).unwrap_or(None),
        attribute(Semantic::Colors(0)).unwrap_or(None),
    );
    let indices = primitive.indices().map(|it| data.indices(&it)).transpose()?;
    let base = primitive
        .material()
        .index()
        .map(|_| primitive.material().pbr_metallic_roughness().base_color_factor());
    let vector = |[x, y, z, _]: [f32; 4]| Vector3::new(x, y, z).cast::<f64>();

    for place in places {
        // Normals go through the inverse transpose. Its sign does not matter: both sides are lit.
        let axis = |index| place.fixed_view::<3, 1>(0, index);
        let for_normals =
            Matrix3::from_columns(&[1, 2, 0].map(|next| axis(next).cross(&axis((next + 1) % 3))));
        let corner = |nth: usize| {
            let index =
                indices.as_ref().map_or(Some(nth), |indices| Some(*indices.get(nth)? as usize))?;
            let own = colours.as_ref().and_then(|colours| colours.get(index)).copied();
            let linear = |part: usize| {
                own.map_or(1.0, |own| own[part]) * base.map_or(1.0, |base| base[part])
            };
            Some(Corner {
                position: place
                    .transform_point(&Point3::from(vector(*positions.get(index)?)))
                    .coords,
                normal: normals
                    .as_ref()
                    .and_then(|normals| Some(for_normals * vector(*normals.get(index)?))),
                // The square root stands in for the sRGB curve, as in the shader.
                colour: own.or(base).map(|_| [0, 1, 2].map(|part| linear(part).sqrt())),
            })
        };
        for triangle in 0..triangle_count(primitive) as usize {
            let corners = match primitive.mode() {
                Mode::TriangleStrip => [triangle, triangle + 1, triangle + 2],
                Mode::TriangleFan => [0, triangle + 1, triangle + 2],
                _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            };
            let [Some(a), Some(b), Some(c)] = corners.map(corner) else {
                bail!("a triangle has an index out of range")
            };
            soup.add_triangle([a, b, c])?;
        }
    }
    Ok(())
}

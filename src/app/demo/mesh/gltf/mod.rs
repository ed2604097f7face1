//! glTF and GLB: the triangles of the default scene.
//!
//! A part of the JSON is read only when the scene reaches it, so that no fault in the rest can be a
//! reason to refuse a file. The gltf crate's `Document` demands that all of it is valid.

mod data;
mod nodes;

use super::file::text;
use super::soup::{Corner, Soup, check_count};
use anyhow::{Context, Result, bail, ensure};
use data::Data;
use gltf::json::mesh::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use nalgebra::{Matrix3, Matrix4, Point3, Vector3};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::Path;

const NOT_GLTF: &str = "this is not glTF 2, or is cut short";
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

pub fn read(bytes: &[u8], folder: &Path, soup: &mut Soup) -> Result<()> {
    let (root, blob) = parse(bytes)?;
    let mut data = Data::new(&root, blob, folder);
    let instances = nodes::instances(&mut data)?;
    let (mut drawn, mut total) = (Vec::new(), 0u64);
    for (mesh, places) in list(&root["meshes"]).iter().zip(&instances) {
        for primitive in list(&mesh["primitives"]).iter().filter(|_| !places.is_empty()) {
            let triangles = triangle_count(&root, primitive)?;
            total = total.saturating_add(triangles.saturating_mul(places.len() as u64));
            drawn.extend((triangles > 0).then_some((primitive, places)));
        }
    }
    check_count(total)?;
    drawn.iter().try_for_each(|(primitive, places)| add(primitive, places, &mut data, soup))?;
    soup.files = data.files;
    Ok(())
}

/// The JSON, and a GLB's binary chunk.
fn parse(bytes: &[u8]) -> Result<(Value, Vec<u8>)> {
    let (json, blob) = if bytes.starts_with(b"glTF") {
        // The crate takes the header's own 12 bytes from this length unchecked.
        let length = bytes.get(8..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        ensure!(length >= Some(12), NOT_GLTF);
        let glb = gltf::Glb::from_slice(bytes).context(NOT_GLTF)?;
        (glb.json, glb.bin.unwrap_or_default().into_owned())
    } else {
        (bytes.into(), Vec::new())
    };
    let root: Value = serde_json::from_str(text(&json).trim_end_matches('\0')).context(NOT_GLTF)?;
    ensure!(root["asset"]["version"].as_str().is_some_and(|it| it.starts_with('2')), NOT_GLTF);
    for (extension, name) in COMPRESSIONS {
        if list(&root["extensionsRequired"]).iter().any(|required| required == extension) {
            bail!("the model needs {name} ({extension}); export it without compression");
        }
    }
    Ok((root, blob))
}

/// Empty if it is absent.
fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// From one of the document's lists, such as `nodes`.
fn item<'a>(root: &'a Value, list: &str, index: usize) -> Result<&'a Value> {
    root[list].get(index).with_context(|| format!("the index of {list}[{index}] is out of range"))
}

fn required<T: DeserializeOwned>(object: &Value, key: &str) -> Result<T> {
    T::deserialize(&object[key]).with_context(|| format!("a \"{key}\" is missing or malformed"))
}

fn optional<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>> {
    required(object, key)
}

fn triangles_in_mesh(root: &Value, mesh: &Value) -> Result<u64> {
    let mut total = 0u64;
    for primitive in list(&mesh["primitives"]) {
        total = total.saturating_add(triangle_count(root, primitive)?);
    }
    Ok(total)
}

/// As the file claims.
fn triangle_count(root: &Value, primitive: &Value) -> Result<u64> {
    let mode = optional(primitive, "mode")?.unwrap_or(TRIANGLES);
    let positions = optional(&primitive["attributes"], "POSITION")?;
    // The modes before `TRIANGLES` are points and lines.
    let Some(positions) = positions.filter(|_| mode >= TRIANGLES) else { return Ok(0) };
    let accessor = optional(primitive, "indices")?.unwrap_or(positions);
    let corners: u64 = required(item(root, "accessors", accessor)?, "count")?;
    Ok(if mode == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
}

fn add(primitive: &Value, places: &[Matrix4<f64>], data: &mut Data, soup: &mut Soup) -> Result<()> {
    let mut attribute = |name: &str| data.vectors(required(&primitive["attributes"], name)?);
    let positions = attribute("POSITION")?;
    // The shape can be drawn without these.
    let (normals, colours) = (attribute("NORMAL").ok(), attribute("COLOR_0").ok());
    let indices = optional(primitive, "indices")?.map(|it| data.indices(it)).transpose()?;
    let material = required(primitive, "material").and_then(|it| item(data.root, "materials", it));
    let paint = material.ok().map(|it| &it["pbrMetallicRoughness"]);
    let base = paint.map(|it| required(it, "baseColorFactor").unwrap_or([1.0f32; 4]));
    let (mode, triangles) = (optional(primitive, "mode")?, triangle_count(data.root, primitive)?);
    let vector = |[x, y, z, _]: [f32; 4]| Vector3::new(x, y, z).cast::<f64>();

    for place in places {
        // Normals go through the inverse transpose. Its sign does not matter: both sides are lit.
        let axis = |index| place.fixed_view::<3, 1>(0, index);
        let for_normals =
            Matrix3::from_columns(&[1, 2, 0].map(|next| axis(next).cross(&axis((next + 1) % 3))));
        let corner = |nth: usize| {
            let index =
                indices.as_ref().map_or(Some(nth), |indices| Some(indices.get(nth)? as usize))?;
            let own = colours.as_ref().and_then(|colours| colours.get(index));
            let linear = |part: usize| {
                own.map_or(1.0, |own| own[part]) * base.map_or(1.0, |base| base[part])
            };
            Some(Corner {
                position: place
                    .transform_point(&Point3::from(vector(positions.get(index)?)))
                    .coords,
                normal: normals
                    .as_ref()
                    .and_then(|normals| Some(for_normals * vector(normals.get(index)?))),
                // The square root stands in for the sRGB curve, as in the shader.
                colour: own.or(base).map(|_| [0, 1, 2].map(|part| linear(part).sqrt())),
            })
        };
        for triangle in 0..triangles as usize {
            let corners = match mode {
                Some(TRIANGLE_STRIP) => [triangle, triangle + 1, triangle + 2],
                Some(TRIANGLE_FAN) => [0, triangle + 1, triangle + 2],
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

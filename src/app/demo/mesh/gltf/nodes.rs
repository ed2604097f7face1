//! Walks a glTF's tree of nodes to find every place where each mesh is drawn.

use super::{Data, item, list, optional, triangles_in_mesh};
use crate::demo::mesh::soup::check_count;
use anyhow::{Context, Result, ensure};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3, Vector4};
use serde_json::Value;
use std::collections::HashSet;

/// For each mesh, the transform of each of its instances.
pub fn instances(data: &mut Data) -> Result<Vec<Vec<Matrix4<f64>>>> {
    let (root, identity) = (data.root, Matrix4::<f64>::identity());
    let meshes = list(&root["meshes"]).len();
    if list(&root["nodes"]).is_empty() {
        return Ok(vec![vec![identity]; meshes]);
    }
    let mut instances = vec![Vec::new(); meshes];
    let mut triangles_in = vec![None; meshes];
    let mut triangles = 0u64;
    let mut seen = HashSet::new();
    let mut pending: Vec<_> = roots(root)?.into_iter().map(|node| (node, identity)).collect();
    while let Some((index, parent)) = pending.pop() {
        ensure!(seen.insert(index), "node {index} is in a cycle, or has two parents");
        let node = item(root, "nodes", index)?;
        let place = parent * transform(node)?;
        if let Some(mesh) = optional::<usize>(node, "mesh")? {
            let out_of_range = || format!("nodes[{index}].mesh is out of range");
            let places = instances.get_mut(mesh).with_context(out_of_range)?;
            let copies = copies(node, data)?;
            let in_mesh = match triangles_in[mesh] {
                Some(known) => known,
                None => *triangles_in[mesh].insert(triangles_in_mesh(root, &root["meshes"][mesh])?),
            };
            // A few bytes can claim millions of copies, so they are counted before they are made.
            triangles = triangles.saturating_add(in_mesh.saturating_mul(copies.len() as u64));
            check_count(triangles)?;
            // The format says that a skinned mesh's own node does not move it.
            let place = if node["skin"].is_null() { place } else { identity };
            if in_mesh > 0 {
                places.extend(copies.map(|copy| place * copy));
            }
        }
        let children: Vec<usize> = optional(node, "children")?.unwrap_or_default();
        pending.extend(children.into_iter().map(|child| (child, place)));
    }
    Ok(instances)
}

/// The default scene's nodes. With no scene, the nodes that have no parent.
fn roots(root: &Value) -> Result<Vec<usize>> {
    if !list(&root["scenes"]).is_empty() {
        let scene = item(root, "scenes", optional(root, "scene")?.unwrap_or(0))?;
        return Ok(optional(scene, "nodes")?.unwrap_or_default());
    }
    let nodes = list(&root["nodes"]);
    let children: HashSet<_> = nodes.iter().flat_map(|node| list(&node["children"])).collect();
    Ok((0..nodes.len()).filter(|&node| !children.contains(&Value::from(node))).collect())
}

/// The one copy of a plain node, or the many of EXT_mesh_gpu_instancing.
fn copies(
    node: &Value,
    data: &mut Data,
) -> Result<impl ExactSizeIterator<Item = Matrix4<f64>> + use<>> {
    let attributes = &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    let mut attribute =
        |name: &str| optional(attributes, name)?.map(|index| data.vectors(index)).transpose();
    let parts = [attribute("TRANSLATION")?, attribute("ROTATION")?, attribute("SCALE")?];
    let count = parts.iter().flatten().map(|values| values.count).min().unwrap_or(1);
    Ok((0..count).map(move |copy| {
        let [translation, rotation, scale] = parts.each_ref().map(|it| it.as_ref()?.get(copy));
        let xyz = |[x, y, z, _]: [f32; 4]| [x, y, z];
        compose(translation.map(xyz), rotation, scale.map(xyz))
    }))
}

fn transform(node: &Value) -> Result<Matrix4<f64>> {
    if let Some(columns) = optional::<[f64; 16]>(node, "matrix")? {
        return Ok(Matrix4::from_column_slice(&columns));
    }
    let (translation, rotation) = (optional(node, "translation")?, optional(node, "rotation")?);
    Ok(compose(translation, rotation, optional(node, "scale")?))
}

fn compose(by: Option<[f32; 3]>, turn: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Matrix4<f64> {
    let turn = Vector4::from(turn.unwrap_or([0.0, 0.0, 0.0, 1.0])).cast::<f64>();
    Matrix4::new_translation(&Vector3::from(by.unwrap_or([0.0; 3])).cast::<f64>())
        * UnitQuaternion::from_quaternion(Quaternion::from(turn)).to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&Vector3::from(scale.unwrap_or([1.0; 3])).cast::<f64>())
}

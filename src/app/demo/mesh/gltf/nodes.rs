//! Walks a glTF's tree of nodes to find every place where each mesh is drawn.

use super::data::Data;
use crate::demo::mesh::soup::check_count;
use anyhow::{Context, Result, ensure};
use gltf::scene::Transform;
use gltf::{Document, Node};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3, Vector4};

/// For each mesh, the transform of each of its instances.
pub fn instances(document: &Document, data: &mut Data) -> Result<Vec<Vec<Matrix4<f64>>>> {
    if document.nodes().len() == 0 {
        return Ok(vec![vec![Matrix4::identity()]; document.meshes().len()]);
    }
    let roots = roots(document)?;
    let scene = document.default_scene().or(document.scenes().next());
    let roots = scene.map_or(roots, |scene| scene.nodes().collect());

    let (mut instances, mut count) = (vec![Vec::new(); document.meshes().len()], 0);
    let mut seen = vec![false; document.nodes().len()];
    let mut pending: Vec<_> =
        roots.into_iter().map(|node| (node, Matrix4::<f64>::identity())).collect();
    while let Some((node, parent)) = pending.pop() {
        ensure!(!seen[node.index()], "the scene reaches node {} twice", node.index());
        seen[node.index()] = true;
        let place = parent * matrix(node.transform());
        if let Some(mesh) = node.mesh() {
            let copies = copies(document, &node, data)?;
            count += copies.len() as u64;
            check_count(count)?;
            // The format says that a skinned mesh's own node does not move it.
            let skinned = node.extension_value(super::prune::SKINNED).is_some();
            let place = if skinned { Matrix4::identity() } else { place };
            instances[mesh.index()].extend(copies.map(|copy| place * copy));
        }
        pending.extend(node.children().map(|child| (child, place)));
    }
    Ok(instances)
}

/// The nodes with no parent. Fails unless the nodes make trees, as the format demands.
fn roots(document: &Document) -> Result<Vec<Node<'_>>> {
    let mut has_parent = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()).map(|child| child.index()) {
        ensure!(!has_parent[child], "node {child} is in a cycle, or has two parents");
        has_parent[child] = true;
    }
    let roots: Vec<_> = document.nodes().filter(|node| !has_parent[node.index()]).collect();
    let (mut pending, mut reached) = (roots.clone(), 0);
    while let Some(node) = pending.pop() {
        reached += 1;
        pending.extend(node.children());
    }
    ensure!(reached == has_parent.len(), "the nodes form a cycle");
    Ok(roots)
}

/// The one copy of a plain node, or the many of EXT_mesh_gpu_instancing.
fn copies(
    document: &Document,
    node: &Node,
    data: &mut Data,
) -> Result<impl ExactSizeIterator<Item = Matrix4<f64>> + use<>> {
    let extension = node.extension_value("EXT_mesh_gpu_instancing");
    let mut attribute = |name: &str| {
        let index = extension.and_then(|it| it["attributes"][name].as_u64());
        let accessor = |index| {
            document
                .accessors()
                .nth(index as usize)
                .context("an instance has an accessor index out of range")
        };
        index.map(|index| data.vectors(&accessor(index)?)).transpose()
    };
    let parts = [attribute("TRANSLATION")?, attribute("ROTATION")?, attribute("SCALE")?];
    let count = parts.iter().flatten().map(|values| values.len()).min().unwrap_or(1);
    Ok((0..count).map(move |copy| {
        let part =
            |which: usize, default| parts[which].as_ref().map_or(default, |values| values[copy]);
        let ([tx, ty, tz, _], [sx, sy, sz, _]) = (part(0, [0.0; 4]), part(2, [1.0; 4]));
        let rotation = part(1, [0.0, 0.0, 0.0, 1.0]);
        matrix(Transform::Decomposed { translation: [tx, ty, tz], rotation, scale: [sx, sy, sz] })
    }))
}

fn matrix(transform: Transform) -> Matrix4<f64> {
    match transform {
        Transform::Matrix { matrix } => Matrix4::from(matrix).cast(),
        Transform::Decomposed { translation, rotation, scale } => {
            let rotation = UnitQuaternion::from_quaternion(Quaternion::from(
                Vector4::from(rotation).cast::<f64>(),
            ));
            Matrix4::new_translation(&Vector3::from(translation).cast::<f64>())
                * rotation.to_homogeneous()
                * Matrix4::new_nonuniform_scaling(&Vector3::from(scale).cast::<f64>())
        }
    }
}

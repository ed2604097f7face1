//! Cuts a glTF down to what is drawn, so that no fault in the rest can be a reason to refuse it.

use serde_json::{Value, json};
use std::collections::HashSet;

/// The name of a mark that pruning leaves among a skinned node's extensions.
pub const SKINNED: &str = "skinned";

pub fn prune(root: &mut Value) {
    keep(
        root,
        "asset scene scenes nodes meshes materials accessors bufferViews buffers extensionsRequired",
    );
    let default_scene = root["scene"].as_u64().unwrap_or(0) as usize;
    for (index, scene) in items(root, "scenes").enumerate() {
        let nodes = scene.get("nodes").filter(|_| index == default_scene).cloned();
        *scene = json!({"nodes": nodes.unwrap_or(json!([]))});
    }
    for material in items(root, "materials") {
        let colour = material["pbrMetallicRoughness"]["baseColorFactor"].clone();
        let colour = serde_json::from_value::<[f32; 4]>(colour).unwrap_or([1.0; 4]);
        *material = json!({"pbrMetallicRoughness": {"baseColorFactor": colour}});
    }

    let (mut meshes, mut accessors) = (HashSet::new(), HashSet::new());
    let has_nodes = items(root, "nodes").next().is_some();
    for node in items(root, "nodes") {
        let skinned = node.get("skin").is_some();
        keep(node, "children mesh matrix translation rotation scale extensions");
        if let Some(node) = node.as_object_mut().filter(|_| skinned) {
            // The skin itself is not needed, only that there is one.
            let extensions = node.entry("extensions").or_insert(json!({}));
            extensions
                .as_object_mut()
                .into_iter()
                .for_each(|it| _ = it.insert(SKINNED.into(), json!(true)));
        }
        meshes.extend(node["mesh"].as_u64());
        accessors.extend(indices_in(&node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]));
    }
    let materials = items(root, "materials").count() as u64;
    for (index, mesh) in (0..).zip(items(root, "meshes")) {
        let mut drawn = Vec::new();
        for primitive in items(mesh, "primitives").filter(|_| meshes.contains(&index) || !has_nodes)
        {
            let has_material = primitive["material"].as_u64().is_some_and(|it| it < materials);
            keep(
                primitive,
                if has_material {
                    "attributes indices mode material"
                } else {
                    "attributes indices mode"
                },
            );
            let is_triangles = primitive["mode"].as_u64().is_none_or(|mode| mode > 3);
            if let Some(attributes) = primitive
                .get_mut("attributes")
                .filter(|it| is_triangles && it.get("POSITION").is_some())
            {
                keep(attributes, "POSITION NORMAL COLOR_0");
                accessors.extend(indices_in(attributes));
                accessors.extend(primitive["indices"].as_u64());
                drawn.push(primitive.take());
            }
        }
        *mesh = json!({"primitives": drawn});
    }

    // What is not used is replaced by a valid dummy, so that indices still point to the right place.
    let (mut views, mut buffers) = (HashSet::new(), HashSet::new());
    for (index, accessor) in (0..).zip(items(root, "accessors")) {
        if !accessors.contains(&index) {
            *accessor = json!({"componentType": 5126, "count": 1, "type": "SCALAR"});
        }
        keep(accessor, "bufferView byteOffset componentType normalized count type sparse");
        let parts = [&*accessor, &accessor["sparse"]["indices"], &accessor["sparse"]["values"]];
        views.extend(parts.iter().filter_map(|part| part["bufferView"].as_u64()));
    }
    for (index, view) in (0..).zip(items(root, "bufferViews")) {
        keep(view, "buffer byteOffset byteLength byteStride");
        if views.contains(&index) {
            buffers.extend(view["buffer"].as_u64());
        } else {
            *view = json!({"buffer": 0, "byteLength": 1});
        }
    }
    for (_, buffer) in
        (0..).zip(items(root, "buffers")).filter(|(index, _)| !buffers.contains(index))
    {
        *buffer = json!({"byteLength": 1, "uri": "data:,"});
    }
}

fn keep(value: &mut Value, keys: &str) {
    if let Some(object) = value.as_object_mut() {
        object.retain(|key, _| keys.split(' ').any(|kept| kept == key));
    }
}

fn items<'a>(value: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn indices_in(object: &Value) -> impl Iterator<Item = u64> {
    object.as_object().into_iter().flat_map(|it| it.values()).filter_map(Value::as_u64)
}

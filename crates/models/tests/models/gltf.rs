//! What a glTF file means.

use crate::*;
use base64::Engine;
use serde_json::{Value, json};

/// The corners of a unit square in the plane z = 0, as a strip; and its triangles' indices.
fn buffer() -> Vec<u8> {
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0].map(f32::to_le_bytes);
    [corners.as_flattened(), &[0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 0]].concat()
}

pub fn document(nodes: Value) -> Value {
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    let indices = |offset, count| json!({"bufferView": 1, "byteOffset": offset, "componentType": 5121, "count": count, "type": "SCALAR"});
    let mesh = |mode, indices: Value| json!({"primitives": [{"attributes": {"POSITION": 0, "_HEAT": 0}, "mode": mode, "indices": indices}]});
    json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "extensionsRequired": ["KHR_texture_transform"],
        "buffers": [{"uri": uri, "byteLength": 60}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
                      indices(0, 6), indices(6, 4)],
        "meshes": [mesh(4, json!(1)), mesh(5, json!(null)), mesh(6, json!(2)), mesh(1, json!(null))]})
}

pub fn glb(mut document: Value) -> Vec<u8> {
    document["buffers"][0]["uri"] = json!(null);
    let text = document.to_string();
    let text = format!("{text:0$}", text.len().next_multiple_of(4));
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let chunks = [chunk(b"JSON", text.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF", &2u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]].concat()
}

#[test]
fn triangles_strips_and_fans_come_from_any_kind_of_buffer() {
    for mesh in 0..3 {
        let (folder, mut document) = (Folder::new(), document(json!([{"mesh": mesh, "translation": [0, 0, 2]}])));
        let mut files =
            vec![folder.write("a.gltf", format!("\u{feff}{document}")), folder.write("a.glb", glb(document.clone()))];
        document["buffers"][0]["uri"] = json!("my%20data.bin");
        folder.write("my data.bin", buffer());
        files.push(folder.write("b.GLTF", document.to_string()));
        for lab in files.iter().map(|file| Lab::of(&Model::load(file).unwrap())) {
            near(
                &[[0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]].map(|[x, y]| lab.top(x, y).unwrap()),
                &[2.0; 4],
                1e-4,
            );
            near(lab.it.model().gravity().as_slice(), &[0.0, -G, 0.0], 0.0);
        }
    }
}

#[test]
fn nodes_nest_mirror_and_shear_and_share_their_mesh() {
    let eighth = [0.0, 0.0, 0.382_683_43, 0.923_879_5];
    let nodes = json!([
        {"children": [1, 2, 3, 4, 5], "scale": [2, 1, 1]},
        {"name": "tile", "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1]},
        {"name": "tile", "mesh": 0, "translation": [5, 0, 2]},
        {"mesh": 0, "translation": [0, 10, 3], "rotation": eighth},
        {"mesh": 0, "scale": [0, 0, 0]},
        {"mesh": 3},
    ]);
    let lab = Lab::of(&load("a.gltf", document(nodes).to_string(), &Options::new()).unwrap());
    assert!(lab.it.model().body_names().eq(["tile", "tile.2", "node3"]));
    let tops =
        [[-1.9, 2.9], [11.9, 0.9], [1.3, 10.7], [0.1, 0.1], [1.0, 10.3]].map(|[x, y]| lab.top(x, y).map(f32::round));
    assert_eq!(tops, [Some(1.0), Some(2.0), Some(3.0), None, None]);
    let shared = |name| {
        let shape = lab.world.shape(lab.body(name).shapes().next().unwrap()).unwrap();
        shape.geometry().as_scaled().unwrap().0.shared_address()
    };
    assert_eq!(shared("tile"), shared("tile.2"));
}

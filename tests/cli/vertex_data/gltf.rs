//! glTF files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::probe::{Probe, draw_file, floats};
use crate::support::Said;

/// The specification's codes for `componentType`.
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// An attribute of three vertices.
struct Attribute {
    name: &'static str,
    component_type: u32,
    /// Such as `VEC3`.
    shape: &'static str,
    bytes: Vec<u8>,
}

fn float_attribute(name: &'static str, shape: &'static str, numbers: &[f32]) -> Attribute {
    Attribute {
        name,
        component_type: FLOAT,
        shape,
        bytes: floats(numbers),
    }
}

/// A right triangle at the origin. With a side of 40 it covers the frame.
fn positions(side: f32) -> Attribute {
    let corners = [[0.0, 0.0, 0.0], [side, 0.0, 0.0], [0.0, side, 0.0]];
    float_attribute("POSITION", "VEC3", corners.as_flattened())
}

/// One primitive. Each attribute has a buffer, a view and an accessor, numbered as it is.
fn gltf(attributes: &[Attribute]) -> Value {
    let mut buffers = Vec::new();
    let mut views = Vec::new();
    let mut accessors = Vec::new();
    let mut places = json!({});

    for (place, attribute) in attributes.iter().enumerate() {
        let length = attribute.bytes.len();
        let data = STANDARD.encode(&attribute.bytes);
        let uri = format!("data:application/gltf-buffer;base64,{data}");

        buffers.push(json!({ "byteLength": length, "uri": uri }));
        views.push(json!({ "buffer": place, "byteLength": length }));
        accessors.push(json!({
            "componentType": attribute.component_type,
            "type": attribute.shape,
            "bufferView": place,
            "count": 3,
        }));
        places[attribute.name] = json!(place);
    }

    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": places }] }],
        "buffers": buffers,
        "bufferViews": views,
        "accessors": accessors,
    })
}

/// The case passes if the file covers the frame in white.
fn draw(file: &Value) -> Said {
    let expect = "expect = [{ kind = 'fill', color = 'white', tolerance = 1 }]";
    draw_file("m.gltf", &file.to_string(), expect)
}

#[test]
fn vertex_colours_are_linear() {
    let gray = float_attribute("COLOR_0", "VEC3", &[0.5; 9]);
    let file = gltf(&[positions(40.0), gray]);

    // Linear 0.5 is stored as 188.
    let keys = "
        format = 'rgba8unorm-srgb'
        expect = [{ kind = 'fill', color = [188, 188, 188], tolerance = 1 }]";
    draw_file("m.gltf", &file.to_string(), keys).exits(0);
}

#[test]
fn quantized_positions_are_read_and_extensions_that_move_no_vertex_are_ignored() {
    let mut file = gltf(&[Attribute {
        name: "POSITION",
        component_type: UNSIGNED_BYTE,
        shape: "VEC3",
        bytes: vec![0, 0, 0, 4, 0, 0, 0, 4, 0],
    }]);
    file["nodes"][0]["scale"] = json!([10, 10, 10]);
    file["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    file["textures"] = json!([{ "extensions": { "ACME_pictures": {} } }]);
    file["extensionsRequired"] = json!([
        "KHR_mesh_quantization",
        "KHR_lights_punctual",
        "KHR_materials_unlit",
        "ACME_pictures",
    ]);

    draw(&file).exits(0);
}

#[test]
fn a_morph_target_counts_by_its_weight() {
    let change = Attribute {
        name: "_CHANGE",
        ..positions(76.0)
    };
    let mut file = gltf(&[positions(2.0), change]);
    file["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 1 }]);
    draw(&file).exits(1);

    // 2 + 76 / 2 is 40.
    file["meshes"][0]["weights"] = json!([0.5]);
    draw(&file).exits(0);
}

#[test]
fn a_sparse_accessor_needs_no_view() {
    let places = Attribute {
        name: "_PLACES",
        component_type: UNSIGNED_BYTE,
        shape: "SCALAR",
        bytes: vec![0, 1, 2],
    };
    let mut file = gltf(&[positions(40.0), places]);

    let accessor = &mut file["accessors"][0];
    accessor.as_object_mut().unwrap().remove("bufferView");
    accessor["sparse"] = json!({
        "count": 3,
        "indices": { "bufferView": 1, "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": 0 },
    });

    draw(&file).exits(0);
}

#[test]
fn a_compressed_mesh_and_an_accessor_past_its_view_are_refused() {
    let mut packed = gltf(&[positions(40.0)]);
    let primitive = &mut packed["meshes"][0]["primitives"][0];
    primitive["extensions"] = json!({ "KHR_draco_mesh_compression": {} });
    packed["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    draw(&packed)
        .exits(2)
        .says("needs the extension KHR_draco_mesh_compression");

    let mut short = gltf(&[positions(40.0)]);
    short["accessors"][0]["count"] = json!(4);
    draw(&short).exits(2).says("does not fit");
}

#[test]
fn every_attribute_of_a_gltf_file_can_feed_a_shader() {
    // A float does not hold this integer.
    let ids = Attribute {
        name: "_ID",
        component_type: UNSIGNED_INT,
        shape: "SCALAR",
        bytes: 16_777_217_u32.to_le_bytes().repeat(3),
    };
    let normals = float_attribute("NORMAL", "VEC3", &[2.0; 9]);
    let third_uvs = float_attribute("TEXCOORD_2", "VEC2", &[3.0; 6]);
    let file = gltf(&[positions(40.0), ids, normals, third_uvs]).to_string();

    let listed = Probe::new("file = 'm.gltf'\ninputs = ['_ID']").with_file("m.gltf", &file);
    listed.run("id: u32", "id == 16777217u").exits(0);

    let by_name = Probe::new("file = 'm.gltf'").with_file("m.gltf", &file);
    by_name.run("normal: vec3f", "normal.x == 2.0").exits(0);
    by_name.run("uv2: vec2f", "uv2.y == 3.0").exits(0);
}

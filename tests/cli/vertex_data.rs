//! The user's vertex data reaches the user's shader as it is.

use base64::Engine;
use serde_json::{Value, json};

use crate::project::{Project, Said, case};

/// A triangle over the whole of a 16 × 16 frame.
const CORNERS: [[f32; 2]; 3] = [[0.0, 0.0], [40.0, 0.0], [0.0, 40.0]];

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Runs a draw whose shader is green if `holds` of its one `input`.
fn probe(project: &Project, top: &str, draw: &str, input: &str, holds: &str) -> Said {
    let shader = format!(
        "@fragment fn f(@location(0) @interpolate(flat) {input}) -> @location(0) vec4f {{ return vec4f(0.0, f32({holds}), 0.0, 1.0); }}"
    );
    project.write("cases/s.wgsl", shader);
    let rest = format!(
        "{top}\ndraw = [{{ kind = 'mesh', shader = 's.wgsl', {draw} }}]\nexpect = [{{ kind = 'fill', color = 'lime' }}]"
    );
    project.write("cases/a.toml", case([16, 16], &rest));
    project.run("run")
}

fn probe_buffer(top: &str, (name, format): (&str, &str), value: &[u8], input: &str, holds: &str) -> Said {
    let project = Project::new();
    project.write("cases/v.bin", CORNERS.map(|corner| [floats(&corner), value.to_vec()].concat()).concat());
    let layout = format!("{{ name = 'position', format = 'float32x2' }}, {{ name = '{name}', format = '{format}' }}");
    probe(&project, top, &format!("file = 'v.bin', layout.attributes = [{layout}]"), input, holds)
}

#[test]
fn a_raw_buffer_is_neither_decoded_nor_rounded_nor_cut() {
    let srgb = "format = 'rgba8unorm-srgb'";
    probe_buffer(srgb, ("color", "unorm8x4"), &[51, 0, 0, 255], "color: vec4f", "abs(color.r - 0.2) < 1e-6").exits(0);
    probe_buffer(srgb, ("color", "uint32"), &0xff99_6633_u32.to_le_bytes(), "color: u32", "color == 0xff996633u")
        .exits(0);
    probe_buffer("", ("uv", "sint32"), &(-16_777_217_i32).to_le_bytes(), "uv: i32", "uv == -16777217").exits(0);
    for name in ["uv", "normal"] {
        let holds = format!("all({name} == vec4f(1, 2, 3, 4))");
        probe_buffer("", (name, "float32x4"), &floats(&[1.0, 2.0, 3.0, 4.0]), &format!("{name}: vec4f"), &holds)
            .exits(0);
    }
    let packed: u32 = 1023 | (341 << 20) | (2 << 30);
    let holds = "distance(color, vec4f(1.0, 0.0, 1.0 / 3.0, 2.0 / 3.0)) < 1e-6";
    probe_buffer("", ("color", "unorm10-10-10-2"), &packed.to_le_bytes(), "color: vec4f", holds).exits(0);
    probe_buffer("", ("id", "float32"), &floats(&[1.5]), "id: u32", "id == 1u").exits(2).says("cannot hold 1.5");
}

#[test]
fn an_input_is_known_by_whole_words_or_asked_about() {
    let project = Project::new();
    let mesh = format!("positions = {CORNERS:?}, color = 'red'");
    probe(&project, "", &mesh, "vertexColor: vec4f", "vertexColor.r == 1.0").exits(0);
    probe(&project, "", &mesh, "vertex_id: f32", "true")
        .exits(2)
        .says("list an attribute for each location in `inputs`");
    let two = "world_pos: vec4f, @location(1) local_pos: vec4f";
    probe(&project, "", &mesh, two, "true").exits(2).says("cannot tell what feeds @location(1)");
}

fn draw_file(name: &str, contents: &str, top: &str, expect: &str) -> Said {
    let rest = format!("{top}\ndraw = [{{ kind = 'mesh', file = '{name}' }}]\nexpect = [{expect}]");
    Project::with(&[(&format!("cases/{name}"), contents), ("cases/a.toml", &case([16, 16], &rest))]).run("run")
}

#[test]
fn obj_files_are_read_as_the_specification_says() {
    let white = "{ kind = 'fill', color = 'white' }";
    let whole = [
        "v 0 0 0\nv 40 0 0\nv 0 40 0\nf 1 2 3 # the face",
        "v 0 0 0 1.0\nv 40 0 \\\n  0\nv 0 40 0\nvt 0.5\nf -3/1 -2/1 \\\n -1/1\n",
        "mtllib gone.mtl\nf 1 2 3\ns off\nv 0 0 0\nv 4e1 0 0\nv 0 +40 0\n",
    ];
    for text in whole {
        draw_file("m.obj", text, "", white).exits(0);
    }
    // A face of 4 × 2, an open polyline that is not filled, and a point.
    let mixed = "v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nv 2.5 6.5 0\nv 12.5 6.5 0\nv 12.5 14.5 0\nv 8.5 1.5 0\nf 1 2 3 4\nl 5 6 7\np 8";
    let pixels = [([3, 1], "white"), ([7, 6], "white"), ([12, 10], "white"), ([10, 8], "black"), ([8, 1], "white")];
    let pixels = pixels.map(|(at, color)| format!("{{ kind = 'pixel', at = {at:?}, color = '{color}' }}"));
    draw_file("m.obj", mixed, "", &pixels.join(", ")).exits(0);

    draw_file("m.obj", "v 0 0 0\n\nf 1 1 9", "", white).exits(2).says("m.obj:3").says("no `v` number 9");
    draw_file("m.obj", "v 0 0,5 0", "", white).exits(2).says("`0,5` is not a finite number");
    draw_file("m.obj", "v 0 0 0\ncurv 0 1 1 1", "", white).exits(2).says("free-form");

    let project =
        Project::with(&[("cases/m.obj", "v 0 0 0\nv 40 0 0\nv 0 40 0\nvt 0.75 0.25\nf 1 1 1\nf 1/1 2/1 3/1")]);
    probe(&project, "", "file = 'm.obj'", "uv: vec2f", "all(uv == vec2f(0.75))").exits(0);
}

/// One primitive. Each attribute has its name, its accessor's further keys, and its bytes.
fn gltf(attributes: &[(&str, Value, Vec<u8>)]) -> Value {
    let mut file = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": {} }] }], "buffers": [], "bufferViews": [], "accessors": [] });
    for (place, (name, accessor, bytes)) in attributes.iter().enumerate() {
        let uri =
            format!("data:application/gltf-buffer;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
        let mut accessor = accessor.clone();
        accessor["bufferView"] = place.into();
        accessor["count"] = 3.into();
        file["buffers"].as_array_mut().unwrap().push(json!({ "byteLength": bytes.len(), "uri": uri }));
        file["bufferViews"].as_array_mut().unwrap().push(json!({ "buffer": place, "byteLength": bytes.len() }));
        file["accessors"].as_array_mut().unwrap().push(accessor);
        file["meshes"][0]["primitives"][0]["attributes"][name] = place.into();
    }
    file
}

fn float_accessor(name: &'static str, kind: &str, numbers: &[f32]) -> (&'static str, Value, Vec<u8>) {
    (name, json!({ "componentType": 5126, "type": kind }), floats(numbers))
}

fn positions(side: f32) -> (&'static str, Value, Vec<u8>) {
    float_accessor("POSITION", "VEC3", &[0.0, 0.0, 0.0, side, 0.0, 0.0, 0.0, side, 0.0])
}

#[test]
fn gltf_files_are_read_as_the_specification_says() {
    let draw = |file: &Value, top: &str, color: &str| {
        draw_file("m.gltf", &file.to_string(), top, &format!("{{ kind = 'fill', color = {color}, tolerance = 1 }}"))
    };
    // Linear 0.5 is stored as 188.
    let gray = gltf(&[positions(40.0), float_accessor("COLOR_0", "VEC3", &[0.5; 9])]);
    draw(&gray, "format = 'rgba8unorm-srgb'", "[188, 188, 188]").exits(0);

    let mut quantized =
        gltf(&[("POSITION", json!({ "componentType": 5121, "type": "VEC3" }), vec![0, 0, 0, 4, 0, 0, 0, 4, 0])]);
    quantized["nodes"][0]["scale"] = json!([10, 10, 10]);
    quantized["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    quantized["textures"] = json!([{ "extensions": { "ACME_pictures": {} } }]);
    quantized["extensionsRequired"] =
        json!(["KHR_mesh_quantization", "KHR_lights_punctual", "KHR_materials_unlit", "ACME_pictures"]);
    draw(&quantized, "", "'white'").exits(0);

    let mut morphed = gltf(&[positions(2.0), ("_CHANGE", positions(76.0).1, positions(76.0).2)]);
    morphed["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 1 }]);
    draw(&morphed, "", "'white'").exits(1);
    morphed["meshes"][0]["weights"] = json!([0.5]);
    draw(&morphed, "", "'white'").exits(0);

    let mut sparse =
        gltf(&[positions(40.0), ("_PLACES", json!({ "componentType": 5121, "type": "SCALAR" }), vec![0, 1, 2])]);
    sparse["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    sparse["accessors"][0]["sparse"] =
        json!({ "count": 3, "indices": { "bufferView": 1, "componentType": 5121 }, "values": { "bufferView": 0 } });
    draw(&sparse, "", "'white'").exits(0);

    let mut packed = gltf(&[positions(40.0)]);
    packed["meshes"][0]["primitives"][0]["extensions"] = json!({ "KHR_draco_mesh_compression": {} });
    packed["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    draw(&packed, "", "'white'").exits(2).says("needs the extension KHR_draco_mesh_compression");

    let mut short = gltf(&[positions(40.0)]);
    short["accessors"][0]["count"] = 4.into();
    draw(&short, "", "'white'").exits(2).says("does not fit");
}

#[test]
fn every_attribute_of_a_gltf_file_can_feed_a_shader() {
    let ids = ("_ID", json!({ "componentType": 5125, "type": "SCALAR" }), 16_777_217_u32.to_le_bytes().repeat(3));
    let file = gltf(&[
        positions(40.0),
        ids,
        float_accessor("NORMAL", "VEC3", &[2.0; 9]),
        float_accessor("TEXCOORD_2", "VEC2", &[3.0; 6]),
    ]);
    let project = Project::with(&[("cases/m.gltf", &file.to_string())]);
    probe(&project, "", "file = 'm.gltf', inputs = ['_ID']", "id: u32", "id == 16777217u").exits(0);
    probe(&project, "", "file = 'm.gltf'", "normal: vec3f", "normal.x == 2.0").exits(0);
    probe(&project, "", "file = 'm.gltf'", "uv2: vec2f", "uv2.y == 3.0").exits(0);
}

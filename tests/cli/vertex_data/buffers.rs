//! Raw vertex buffers, and how a shader's inputs are matched with attributes.

use super::probe::{Probe, floats};
use crate::support::{Project, case};

/// A triangle over the whole of a 16 × 16 frame.
const CORNERS: [[f32; 2]; 3] = [[0.0, 0.0], [40.0, 0.0], [0.0, 40.0]];

/// A raw buffer in which every corner has one more attribute, with the bytes `value`.
fn with_attribute(name: &str, format: &str, value: &[u8]) -> Probe {
    let mut buffer = Vec::new();
    for corner in CORNERS {
        buffer.extend(floats(&corner));
        buffer.extend(value);
    }

    let keys = format!(
        "file = 'v.bin'
        layout.attributes = [
            {{ name = 'position', format = 'float32x2' }},
            {{ name = '{name}', format = '{format}' }},
        ]"
    );
    Probe::new(&keys).with_file("v.bin", buffer)
}

#[test]
fn a_raw_buffer_is_neither_decoded_nor_rounded_nor_cut() {
    with_attribute("color", "unorm8x4", &[51, 0, 0, 255])
        .on_srgb_target()
        .run("color: vec4f", "abs(color.r - 0.2) < 1e-6")
        .exits(0);

    // A float holds neither of these integers.
    with_attribute("color", "uint32", &0xff99_6633_u32.to_le_bytes())
        .on_srgb_target()
        .run("color: u32", "color == 0xff996633u")
        .exits(0);
    with_attribute("uv", "sint32", &(-16_777_217_i32).to_le_bytes())
        .run("uv: i32", "uv == -16777217")
        .exits(0);

    for name in ["uv", "normal"] {
        let input = format!("{name}: vec4f");
        let holds = format!("all({name} == vec4f(1, 2, 3, 4))");
        with_attribute(name, "float32x4", &floats(&[1.0, 2.0, 3.0, 4.0]))
            .run(&input, &holds)
            .exits(0);
    }

    let packed: u32 = 1023 | (341 << 20) | (2 << 30);
    let holds = "distance(color, vec4f(1.0, 0.0, 1.0 / 3.0, 2.0 / 3.0)) < 1e-6";
    with_attribute("color", "unorm10-10-10-2", &packed.to_le_bytes())
        .run("color: vec4f", holds)
        .exits(0);

    with_attribute("id", "float32", &floats(&[1.5]))
        .run("id: u32", "id == 1u")
        .exits(2)
        .says("cannot hold 1.5");
}

#[test]
fn an_input_is_known_by_whole_words_or_asked_about() {
    let probe = Probe::new(&format!("positions = {CORNERS:?}\ncolor = 'red'"));

    probe
        .run("vertexColor: vec4f", "vertexColor.r == 1.0")
        .exits(0);
    probe
        .run("vertex_id: f32", "true")
        .exits(2)
        .says("list an attribute for each location in `inputs`");
    probe
        .run("world_pos: vec4f, @location(1) local_pos: vec4f", "true")
        .exits(2)
        .says("cannot tell what feeds @location(1)");
}

const RAW_QUAD: &str = "
    file = 'dump.bin'
    index_file = 'order.bin'
    index_format = 'uint16'
    layout.stride = 28
    layout.attributes = [
        { name = 'position', format = 'float32x3' },
        { name = 'color', format = 'float32x4' },
    ]";

/// The same buffer as a strip, 2 to the right.
const GLTF_QUAD: &str = r#"{
    "asset": { "version": "2.0" },
    "scenes": [{ "nodes": [0] }],
    "nodes": [{ "mesh": 0, "translation": [2, 0, 0] }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1 }, "mode": 5 }] }],
    "buffers": [{ "uri": "dump.bin", "byteLength": 112 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 112, "byteStride": 28 }],
    "accessors": [
        {
            "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
            "min": [1, 2, 0], "max": [5, 5, 0]
        },
        { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC4" }
    ]
}"#;

const STEP_RIGHT: &str = "
@group(0) @binding(0) var<uniform> m: mat4x4f;
@vertex fn v(@location(0) position: vec2f, @location(3) step: u32) -> @builtin(position) vec4f {
    return m * vec4f(position.x + f32(step), position.y, 0.0, 1.0);
}
@fragment fn f() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }";

fn red_mesh(draw_keys: &str, bounds: [u32; 4], most_layers: u32) -> String {
    let rest = format!(
        "expect = [
            {{ kind = 'bounds', color = 'red', equals = {bounds:?} }},
            {{ kind = 'overdraw', max = {most_layers} }},
        ]
        [[draw]]
        kind = 'mesh'
        {draw_keys}"
    );
    case([8, 8], &rest)
}

#[test]
fn meshes_come_from_raw_buffers_and_gltf_and_can_be_instanced() {
    let mut vertices = Vec::new();
    for [x, y] in [[1.0, 2.0], [1.0, 5.0], [5.0, 2.0], [5.0, 5.0]] {
        vertices.extend(floats(&[x, y, 0.0]));
        vertices.extend(floats(&[1.0, 0.0, 0.0, 1.0]));
    }
    let indices = [0_u16, 1, 2, 2, 1, 3];

    let project = Project::new();
    project.write("cases/dump.bin", vertices);
    project.write("cases/order.bin", indices.map(u16::to_le_bytes).concat());
    project.write("cases/quad.gltf", GLTF_QUAD);
    project.write("shaders/a.wgsl", STEP_RIGHT);

    let instanced = format!(
        "{RAW_QUAD}
        shader = 'a.wgsl'
        uniforms.m = '@view-projection'
        instance_attributes.step = [0, 3]"
    );
    let from_gltf = "file = 'quad.gltf'";
    project.write("cases/gltf.toml", red_mesh(from_gltf, [3, 2, 4, 3], 1));
    project.write(
        "cases/instanced.toml",
        red_mesh(&instanced, [1, 2, 7, 3], 2),
    );
    project.write("cases/raw.toml", red_mesh(RAW_QUAD, [1, 2, 4, 3], 1));

    // The two instances share a column.
    let results = project.run_json("run").exits(0).json();
    let overdraw_of_instances = &results["cases"][1]["checks"][1];
    assert_eq!(overdraw_of_instances["measured"], 2);
}

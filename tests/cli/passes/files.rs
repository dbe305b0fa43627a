//! KTX2, OpenEXR and Radiance HDR, and goldens of floats.

use super::{passes_on_every_adapter, with_shader};
use crate::support::Project;

const VK_FORMAT_R8_UINT: u32 = 13;
const VK_FORMAT_BC1_RGB: u32 = 131;

/// An array of two layers of 2 × 2 with two mip levels, whose texels count up from 1.
fn ktx(format: u32) -> Vec<u8> {
    const DESCRIPTOR_AT: u32 = 80 + 2 * 24;
    const DESCRIPTOR_BYTES: u32 = 28;
    const TEXELS_AT: u64 = (DESCRIPTOR_AT + DESCRIPTOR_BYTES) as u64;

    let mut bytes = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    let header = [
        format,
        1,
        2,
        2,
        0,
        2,
        1,
        2,
        0,
        DESCRIPTOR_AT,
        DESCRIPTOR_BYTES,
        0,
        0,
    ];
    bytes.extend(header.map(u32::to_le_bytes).as_flattened());
    let index = [0, 0, TEXELS_AT, 8, 8, TEXELS_AT + 8, 2, 2];
    bytes.extend(index.map(u64::to_le_bytes).as_flattened());
    let descriptor = [DESCRIPTOR_BYTES, 0, 2 | 24 << 16, 0, 0, 1, 0];
    bytes.extend(descriptor.map(u32::to_le_bytes).as_flattened());
    bytes.extend(1..=10);
    bytes.extend([0; 4]);
    bytes
}

#[test]
fn ktx2_brings_its_format_layers_and_mips() {
    let project = with_shader(
        "",
        "texture.t.file = 't.ktx2'
        expect = [
            { kind = 'value', target = 't', layer = 1, at = [0, 1], equals = 7 },
            { kind = 'value', target = 't', layer = 1, mip = 1, equals = 10 },
        ]",
    );
    project.write("cases/t.ktx2", ktx(VK_FORMAT_R8_UINT));
    passes_on_every_adapter(&project);

    project.write("cases/t.ktx2", ktx(VK_FORMAT_BC1_RGB));
    project
        .run("run")
        .exits(2)
        .says("t.ktx2")
        .says("compressed");
    project.write("cases/t.ktx2", &ktx(VK_FORMAT_R8_UINT)[..150]);
    project.run("run").exits(2).says("t.ktx2");
}

#[test]
fn exr_and_hdr_textures_keep_their_range() {
    for file in ["t.exr", "t.hdr"] {
        let project = with_shader(
            "@group(0) @binding(0) var t: texture_2d<f32>;
            @fragment fn main() -> @location(0) vec4f { return vec4f(textureLoad(t, vec2i(), 0).rgb / 40.0, 1.0); }",
            &format!(
                "texture.t.file = '{file}'
                draw = [{{ kind = 'fullscreen', shader = 's.wgsl', texture = 't' }}]
                expect = [{{ kind = 'fill', color = [204, 102, 51] }}]"
            ),
        );
        project.write(&format!("cases/{file}"), encoded(file));
        passes_on_every_adapter(&project);
    }
}

/// One pixel of [32, 16, 8].
fn encoded(file: &str) -> Vec<u8> {
    if file.ends_with("hdr") {
        return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x86".to_vec();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    exr::prelude::write_rgb_file(&path, 1, 1, |_, _| (32.0_f32, 16.0_f32, 8.0_f32)).unwrap();
    std::fs::read(path).unwrap()
}

#[test]
fn a_golden_of_floats_sees_a_change_above_one() {
    let project = Project::with_case(
        "size = [8, 8]
        format = 'rgba16float'
        params.glow = 4
        draw = [{ kind = 'rect', rect = [2, 2, 4, 4], shader = 's.wgsl', uniforms.glow = 'glow' }]",
    );
    project.write(
        "cases/s.wgsl",
        "@group(0) @binding(0) var<uniform> glow: f32;
        @fragment fn main() -> @location(0) vec4f { return vec4f(vec3f(glow), 1.0); }",
    );
    project.run("bless").exits(0);
    project.run("run").exits(0);
    project
        .run("run --set glow=5")
        .exits(1)
        .says("16 pixels")
        .says("tone mapped");
    project
        .run("run --set glow=4000")
        .exits(1)
        .says("multiplied by [1000.0, 1000.0, 1000.0]");

    project
        .run("run --set glow=0.0009765625")
        .exits(1)
        .says("multiplied by [0.000244, ");

    project.run("render cases/a.toml -o same.exr").exits(0);
    project
        .run("render cases/a.toml --set glow=5 -o other.exr")
        .exits(0);
    project.run("compare same.exr golden/a.png").exits(0);
    for mode in ["exact", "structural", "perceptual"] {
        project
            .run(&format!("compare same.exr other.exr --mode {mode}"))
            .exits(1);
    }
}

//! Scenes in which the three software adapters really differ.

use super::forging::portable;
use crate::support::Project;

const FLOOR_AND_WIRES: &str = "
    size = [96, 64]
    msaa = 4
    camera = { kind = 'perspective', eye = [-1.3, 0.7, 1.9] }
    texture.t = { pattern = 'checker', cell = 4, size = [32, 32], mipmaps = true }

    [[draw]]
    kind = 'mesh'
    positions = [[-20, 0, -20], [20, 0, -20], [-20, 0, 20], [20, 0, 20]]
    uvs = [[0, 0], [8, 0], [0, 8], [8, 8]]
    indices = [0, 2, 1, 1, 2, 3]
    texture = 't'
    wrap = 'repeat'
    depth = true

    [[draw]]
    kind = 'box'
    min = [-2.5, -1, -2.5]
    max = [2.5, 1.2, 2.5]
    color = 'red'
    depth = true";

const POINTS_ON_THE_VIEWPORT: &str = "
    size = [32, 32]
    camera.kind = 'clip'

    [[draw]]
    kind = 'mesh'
    topology = 'point-list'
    viewport = [8, 8, 16, 16]
    positions = [[-1, 0.3], [1, -0.3], [0.2, 1], [-0.2, -1], [-1, -1], [1, 1], [1.02, 0.6]]

    [[draw]]
    kind = 'rect'
    rect = [-0.9, -0.9, 0.3, 0.3]
    rotate = 17
    color = [0.3, 0.5, 0.7, 0.5]";

const GLSL_AND_SPIRV: &str = "
    size = [64, 64]
    msaa = 4

    [[draw]]
    kind = 'mesh'
    topology = 'line-list'
    positions = [[2.2, 3.6], [60.3, 11.1]]
    centroid = true

    [[draw]]
    kind = 'rect'
    rect = [10.3, 12.6, 40, 30]
    rotate = 23
    shader = 'waves.frag'

    [[draw]]
    kind = 'rect'
    rect = [30.2, 30.7, 25, 25]
    rotate = 51
    shader = 'tint.spv'
    uniforms.tint = [0.3, 0.5, 0.7, 0.5]";

const WAVES: &str = "#version 330
in vec2 uv;
out vec4 result;
void main() { result = vec4(0.5 + 0.5 * sin(uv * 20.0), 0.3, 1.0); }";

const CHAIN: &str = "
    size = [64, 64]
    texture.scene = { size = [64, 64] }

    [[draw]]
    kind = 'mesh'
    target = 'scene'
    positions = [[-0.8, -0.7], [0.9, -0.4], [0.1, 0.85]]
    shader = 'sway.wgsl'

    [[draw]]
    kind = 'fullscreen'
    texture = 'scene'
    filter = 'linear'
    shader = 'blur.wgsl'";

const SWAY: &str = "
struct Out { @builtin(position) clip: vec4f, @location(0) place: vec2f }
@vertex fn v(@location(0) position: vec3f) -> Out {
    return Out(vec4f(position.x + 0.1 * sin(position.y * 5.0), position.y, 0.5, 1.0), position.xy);
}
@fragment fn f(in: Out) -> @location(0) vec4f {
    return vec4f(fract(in.place * 3.0), 1.0, 1.0);
}";

const BLUR: &str = "
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;
@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f {
    return (textureSample(image, image_sampler, uv - 0.013) + textureSample(image, image_sampler, uv + 0.013)) / 2.0;
}";

/// SwiftShader snaps its far corners, which moves the near part of its texture by several pixels.
const VAST_FLOOR: &str = "
    size = [192, 144]
    camera = { kind = 'perspective', eye = [0, 2, 5], look_at = [0, 0.5, 0] }
    texture.t = { pattern = 'checker', cell = 8, size = [32, 32], mipmaps = true }

    [[draw]]
    kind = 'mesh'
    positions = [[-1000, 0, -1000], [1000, 0, -1000], [1000, 0, 1000], [-1000, 0, 1000]]
    uvs = [[0, 0], [500, 0], [500, 500], [0, 500]]
    indices = [0, 2, 1, 0, 3, 2]
    texture = 't'
    filter = 'linear'
    wrap = 'repeat'
    shader = 'floor.wgsl'
    uniforms.camera = '@view-projection'";

const TEXTURED_FLOOR: &str = "
@group(0) @binding(0) var<uniform> camera: mat4x4f;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var image_sampler: sampler;
struct Out { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
@vertex fn v(@location(0) position: vec3f, @location(1) uv: vec2f) -> Out {
    return Out(camera * vec4f(position, 1.0), uv);
}
@fragment fn f(in: Out) -> @location(0) vec4f {
    return textureSample(image, image_sampler, in.uv);
}";

/// The slope of a texture, of which SwiftShader takes one for each four pixels.
const BUMPS: &str = "
    let height = textureSample(image, image_sampler, in.uv).g;
    return vec4f(normalize(vec3f(dpdx(height), dpdy(height), 0.25)) * 0.5 + 0.5, 1.0);";

/// Each texel is 0 or one level, and is enlarged.
const NEARLY_BLACK: &str = "
    size = [64, 64]
    texture.t = { pattern = 'checker', colors = ['#000000', '#010101'], cell = 1, size = [7, 7] }
    draw = [{ kind = 'fullscreen', texture = 't', filter = 'linear', shader = 'tone.wgsl' }]";

const TONE_CURVE: &str = "
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;
@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(sqrt(4.0 * textureSample(image, image_sampler, uv).rgb), 1.0);
}";

/// Blesses on each adapter and runs on the others, of which some must have something to forgive.
#[track_caller]
fn assert_one_golden_serves_all(project: &Project) {
    let adapters = project.adapters();
    assert_eq!(adapters.len(), 3);
    for blessed_on in &adapters {
        project
            .run(&format!("bless --adapter {blessed_on}"))
            .exits(0);
        let mut forgiving = 0;
        for run_on in adapters.iter().filter(|&adapter| adapter != blessed_on) {
            let results = project
                .run_json(&format!("run --adapter {run_on}"))
                .exits(0)
                .json();
            forgiving += usize::from(results.to_string().contains("forgiven"));
        }
        assert!(forgiving > 0, "all draw what {blessed_on} does");
        project.remove("golden/a.png");
        project.remove("golden/a.toml");
    }
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn a_floor_and_lines_that_reach_behind_the_eye() {
    assert_one_golden_serves_all(&portable(FLOOR_AND_WIRES));
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn points_on_the_edge_of_a_viewport() {
    assert_one_golden_serves_all(&portable(POINTS_ON_THE_VIEWPORT));
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn shaders_in_glsl_and_spirv() {
    let project = portable(GLSL_AND_SPIRV);
    project.write("shaders/waves.frag", WAVES);
    project.write("shaders/tint.spv", include_bytes!("../shaders/tint.spv"));
    assert_one_golden_serves_all(&project);
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn a_vertex_shader_and_a_pass_after_it() {
    let project = portable(CHAIN);
    project.write("shaders/sway.wgsl", SWAY);
    project.write("shaders/blur.wgsl", BLUR);
    assert_one_golden_serves_all(&project);
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn a_vast_floor_with_its_own_shader() {
    let project = portable(VAST_FLOOR);
    project.write("shaders/floor.wgsl", TEXTURED_FLOOR);
    assert_one_golden_serves_all(&project);
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn bumps_from_the_derivatives_of_a_texture() {
    let project = portable(&VAST_FLOOR.replace("1000", "50").replace("500", "5"));
    project.edit("cases/a.toml", "'checker', cell = 8", "'noise'");
    let plain_read = "return textureSample(image, image_sampler, in.uv);";
    project.write(
        "shaders/floor.wgsl",
        TEXTURED_FLOOR.replace(plain_read, BUMPS),
    );
    assert_one_golden_serves_all(&project);
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn a_tone_curve_over_a_filtered_trace_of_light() {
    let project = portable(NEARLY_BLACK);
    project.write("shaders/tone.wgsl", TONE_CURVE);
    assert_one_golden_serves_all(&project);
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn a_failure_that_is_the_adapters_alone_is_offered_a_variant() {
    let project = Project::with_case(FLOOR_AND_WIRES);
    project.run("bless --adapter lavapipe").exits(0);
    let to_a_variant = "bless cases/a.toml --adapter swiftshader --variant swiftshader";
    project
        .run("run --adapter swiftshader")
        .exits(1)
        .says(to_a_variant)
        .never_says("if the frame is right");

    project.edit("cases/a.toml", "'red'", "'blue'");
    project
        .run("run --adapter swiftshader")
        .exits(1)
        .says("if the frame is right")
        .never_says("--variant swiftshader");

    project.edit("cases/a.toml", "'blue'", "'red'");
    project.run(to_a_variant).exits(0);
    project
        .run("run --adapter swiftshader --variant swiftshader")
        .exits(0);
    project.run("run --adapter lavapipe").exits(0);
}

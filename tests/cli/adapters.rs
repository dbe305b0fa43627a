//! Every adapter draws what the case asks for, whatever it drew before.

use fastrand::Rng;

use crate::support::{Project, case};

const FLAT: &str = "
@fragment fn f(@location(0) @interpolate(flat) color: vec4f) -> @location(0) vec4f {
    return color;
}";

const OWN_STAGES: &str = "
struct Out {
    @location(0) @interpolate(flat, first) color: vec4f,
    @builtin(position) clip: vec4f,
}
@group(0) @binding(0) var<uniform> camera: mat4x4f;
@vertex fn v(@location(0) position: vec4f, @location(1) color: vec4f) -> Out {
    return Out(color, camera * position);
}
@fragment fn f(in: Out) -> @location(0) vec4f {
    return in.color;
}";

const FLAT_GLSL: &str = "\
#version 330
flat in vec4 color;
out vec4 result;
void main() { result = color + 0.0 * gl_FragCoord; }";

/// The keys of a draw that uses each of the shaders above.
const USE_FLAT: &str = "shader = 'flat.wgsl'";
const USE_OWN_STAGES: &str = "shader = 'own.wgsl'\nuniforms.camera = '@view-projection'";
const USE_FLAT_GLSL: &str = "shader = 's.frag'";

fn with_shaders() -> Project {
    Project::with(&[
        ("shaders/flat.wgsl", FLAT),
        ("shaders/own.wgsl", OWN_STAGES),
        ("shaders/s.frag", FLAT_GLSL),
    ])
}

#[track_caller]
fn assert_every_adapter_passes(project: &Project, count: usize) {
    for adapter in project.adapters() {
        project
            .run(&format!("run --adapter {adapter}"))
            .exits(0)
            .says(&format!("{count} passed"));
    }
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn one_in(random: &mut Rng, count: u8) -> bool {
    random.u8(..count) == 0
}

/// An area whose sides are shorter than `limit`.
fn random_area(random: &mut Rng, limit: u32) -> [u32; 4] {
    let x = random.u32(..8);
    let y = random.u32(..8);
    let width = random.u32(1..limit);
    let height = random.u32(1..limit);
    [x, y, width, height]
}

/// One key for each piece of a draw's state.
fn random_states(random: &mut Rng, scissor: [u32; 4], viewport: [u32; 4]) -> [String; 7] {
    let viewport = viewport.map(|whole| f64::from(whole) + 0.25 * f64::from(random.u8(..2)));
    let channels = pick(random, &["r", "gb", "a", ""]);
    let depth = pick(
        random,
        &["true", "'greater'", "{ write = false }", "{ bias = 4 }"],
    );
    let compare = pick(random, &["always", "equal", "not-equal"]);
    let constant_blend = "{ src = 'constant', dst = 'one', constant = 'gray' }";
    let blend = pick(random, &["'add'", "'replace'", constant_blend]);
    let cull = pick(random, &["front", "back"]);

    [
        format!("scissor = {scissor:?}"),
        format!("viewport = {viewport:?}"),
        format!("color_write = '{channels}'"),
        format!("depth = {depth}"),
        format!(
            "stencil = {{ reference = 1, write_mask = 1, pass = 'replace', compare = '{compare}' }}"
        ),
        format!("blend = {blend}"),
        format!("cull = '{cull}'"),
    ]
}

/// A `[[draw]]` table, to which more keys can be added.
fn random_draw(random: &mut Rng) -> String {
    let rect = random_area(random, 16);
    let scissor = random_area(random, 8);
    let viewport = random_area(random, 12);
    let degrees = random.u32(..90);
    let color = random.u32(..);

    let mut lines = vec![format!(
        "[[draw]]
        kind = 'rect'
        rect = {rect:?}
        rotate = {degrees}
        color = '#{color:08x}'"
    )];
    for state in random_states(random, scissor, viewport) {
        if one_in(random, 3) {
            lines.push(state);
        }
    }
    if one_in(random, 12) {
        lines.push(USE_FLAT.to_owned());
    }
    lines.join("\n")
}

fn random_scene(random: &mut Rng) -> String {
    let mut draws = Vec::new();
    for _ in 0..random.usize(..4) {
        draws.push(random_draw(random));
    }
    if one_in(random, 3) {
        let show_layer = "
            [[draw]]
            kind = 'sprite'
            texture = 'layer'
            at = [2, 2]";
        draws.push(random_draw(random) + "\ntarget = 'layer'");
        draws.push(show_layer.to_owned());
        draws.push(random_draw(random));
    }
    let draws = draws.join("\n");

    let formats = ["rgba8unorm", "rgba8unorm", "bgra8unorm", "rgba8unorm-srgb"];
    let format = pick(random, &formats);
    let msaa = pick(random, &["1", "4"]);
    let layer_msaa = pick(random, &["1", "4"]);
    let clear = random.u32(..);
    format!(
        "size = [16, 16]
        format = '{format}'
        msaa = {msaa}
        clear = '#{clear:08x}'
        texture.layer = {{ size = [12, 12], msaa = {layer_msaa}, clear = '#00ff0080' }}
        {draws}"
    )
}

/// A case, and the PNG that a process gives if it draws nothing else.
struct DrawnAlone {
    text: String,
    png: Vec<u8>,
}

fn draw_alone(text: String, adapter: &str) -> DrawnAlone {
    let project = with_shaders();
    project.write("cases/a.toml", &text);
    project
        .run(&format!("render cases/a.toml -o a.png --adapter {adapter}"))
        .exits(0);

    let png = project.read("a.png");
    DrawnAlone { text, png }
}

fn assert_order_changes_nothing(adapter: &str) {
    let mut random = Rng::with_seed(7);
    let mut scenes = Vec::new();
    for _ in 0..24 {
        scenes.push(draw_alone(random_scene(&mut random), adapter));
    }

    for jobs in [1, 1, 3] {
        random.shuffle(&mut scenes);

        let together = with_shaders();
        for (place, scene) in scenes.iter().enumerate() {
            together.write(&format!("cases/{place:02}.toml"), &scene.text);
            together.write(&format!("golden/{place:02}.png"), &scene.png);
        }
        together
            .run(&format!("run -j{jobs} --repeat 2 --adapter {adapter}"))
            .exits(0)
            .says("24 passed");
    }
}

#[test]
fn a_scene_gives_one_frame_alone_in_any_order_and_in_a_batch() {
    for adapter in Project::new().adapters() {
        assert_order_changes_nothing(&adapter);
    }
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn the_tests_of_every_adapter_see_all_three() {
    let adapters = Project::new().adapters();
    assert_eq!(adapters, ["lavapipe", "llvmpipe", "swiftshader"]);
}

const SCISSOR_AND_CLEAR: &str = "
    msaa = 4
    clear = 'red'
    expect = [{ kind = 'fill', color = 'red' }]
    [[draw]]
    kind = 'rect'
    rect = [0, 0, 1, 1]
    color = 'red'
    scissor = [0, 0, 4, 4]";

/// From 4.75 to 8.75 lie the centres of columns 5 to 8.
const FRACTIONAL_ORIGIN: &str = "
    expect = [{ kind = 'bounds', color = 'white', equals = [5, 3, 4, 4] }]
    [[draw]]
    kind = 'rect'
    rect = [0, 0, 4, 4]
    viewport = [4.75, 2.75, 8, 8]";

const FRACTIONAL_SIZE: &str = "
    expect = [{ kind = 'bounds', color = 'white', equals = [1, 2, 7, 4] }]
    [[draw]]
    kind = 'rect'
    rect = [0, 0, 6.75, 3.75]
    viewport = [1, 2, 6.75, 3.75]";

const TRIANGLE: &str = "
    expect = [{ kind = 'fill', color = 'red' }]
    [[draw]]
    kind = 'mesh'
    positions = [[0, 0], [40, 0], [0, 40]]
    colors = ['red', 'lime', 'blue']";

const STRIP: &str = "
    expect = [
        { kind = 'pixel', at = [1, 1], color = 'red' },
        { kind = 'pixel', at = [14, 14], color = 'lime' },
    ]
    [[draw]]
    kind = 'mesh'
    topology = 'triangle-strip'
    positions = [[0, 0], [0, 16], [16, 0], [16, 16]]
    colors = ['red', 'lime', 'blue', 'blue']
    cull = 'back'";

const LINE: &str = "
    expect = [{ kind = 'pixel', at = [12, 4], color = 'red' }]
    [[draw]]
    kind = 'mesh'
    topology = 'line-list'
    positions = [[0, 4.5], [16, 4.5]]
    colors = ['red', 'lime']";

#[test]
fn scissors_fractional_viewports_and_flat_values_are_as_in_webgpu() {
    let scenes_and_shaders = [
        (SCISSOR_AND_CLEAR, ""),
        (FRACTIONAL_ORIGIN, ""),
        (FRACTIONAL_ORIGIN, USE_OWN_STAGES),
        (FRACTIONAL_ORIGIN, USE_FLAT),
        (FRACTIONAL_SIZE, ""),
        (TRIANGLE, USE_FLAT),
        (TRIANGLE, USE_OWN_STAGES),
        (STRIP, USE_FLAT),
        (LINE, USE_FLAT),
    ];

    let project = with_shaders();
    for (number, (scene, shader)) in scenes_and_shaders.iter().enumerate() {
        let text = case([16, 16], &format!("{scene}\n{shader}"));
        project.write(&format!("cases/{number}.toml"), text);
    }
    assert_every_adapter_passes(&project, 9);
}

const EXACTLY_8_BY_8: &str = "
    { kind = 'count', color = 'white', equals = 64 },
    { kind = 'count', color = 'black', equals = 192 },";

/// The samples lie 1/8, 3/8, 5/8 and 7/8 into a pixel either way, so each covered one adds 64.
const PARTLY_COVERED_EDGES: &str = "
    { kind = 'pixel', at = [2, 3], color = [191, 191, 191], tolerance = 1 },
    { kind = 'pixel', at = [9, 3], color = [64, 64, 64], tolerance = 1 },
    { kind = 'pixel', at = [5, 1], color = [64, 64, 64], tolerance = 1 },
    { kind = 'pixel', at = [5, 5], color = [191, 191, 191], tolerance = 1 },
    { kind = 'pixel', at = [1, 3], color = [0, 0, 0], tolerance = 1 },
    { kind = 'pixel', at = [10, 3], color = [0, 0, 0], tolerance = 1 },";

#[test]
fn msaa_keeps_to_the_scissor_and_the_viewport() {
    let shaders = ["", USE_FLAT, USE_OWN_STAGES, USE_FLAT_GLSL];
    let areas = [
        ("scissor = [4, 4, 8, 8]", EXACTLY_8_BY_8),
        ("viewport = [4, 4, 8, 8]", EXACTLY_8_BY_8),
        ("viewport = [2.25, 1.75, 7, 4]", PARTLY_COVERED_EDGES),
    ];

    let project = with_shaders();
    for (row, shader) in shaders.iter().enumerate() {
        for (column, (area, expect)) in areas.iter().enumerate() {
            let rest = format!(
                "msaa = 4
                expect = [{expect}]
                [[draw]]
                kind = 'rect'
                rect = [-4, -4, 24, 24]
                {shader}
                {area}"
            );
            project.write(&format!("cases/{row}-{column}.toml"), case([16, 16], &rest));
        }
    }

    let halves = "
        msaa = 4
        draw = [
            { kind = 'fullscreen', scissor = [0, 0, 8, 16] },
            { kind = 'fullscreen', scissor = [8, 0, 8, 16] },
        ]
        expect = [{ kind = 'overdraw', max = 1 }]";
    project.write("cases/halves.toml", case([16, 16], halves));

    assert_every_adapter_passes(&project, 13);
}

//! Every adapter draws what the case asks for, whatever it drew before.

use fastrand::Rng;

use crate::project::{Project, case};

const FLAT: &str =
    "@fragment fn f(@location(0) @interpolate(flat) color: vec4f) -> @location(0) vec4f { return color; }";

const OWN_STAGES: &str = "
struct Out { @location(0) @interpolate(flat, first) color: vec4f, @builtin(position) clip: vec4f }
@group(0) @binding(0) var<uniform> camera: mat4x4f;
@vertex fn v(@location(0) position: vec4f, @location(1) color: vec4f) -> Out { return Out(color, camera * position); }
@fragment fn f(in: Out) -> @location(0) vec4f { return in.color; }";

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn random_draw(random: &mut Rng, target: &str) -> String {
    let mut area = |most: u32| [random.u32(..8), random.u32(..8), random.u32(1..most), random.u32(1..most)];
    let [rect, scissor, viewport] = [area(16), area(8), area(12)];
    let mut keys = vec![format!("kind = 'rect', rect = {rect:?}, rotate = {}", random.u32(..90))];
    keys.push(format!("color = '#{:08x}'", random.u32(..)));
    let states = [
        format!("scissor = {scissor:?}"),
        format!("viewport = {:?}", viewport.map(|number| f64::from(number) + 0.25 * f64::from(random.u8(..2)))),
        format!("color_write = '{}'", pick(random, &["r", "gb", "a", ""])),
        format!("depth = {}", pick(random, &["true", "'greater'", "{ write = false }", "{ bias = 4 }"])),
        format!(
            "stencil = {{ reference = 1, write_mask = 1, pass = 'replace', compare = '{}' }}",
            pick(random, &["always", "equal", "not-equal"])
        ),
        format!(
            "blend = {}",
            pick(random, &["'add'", "'replace'", "{ src = 'constant', dst = 'one', constant = 'gray' }"])
        ),
        format!("cull = '{}'", pick(random, &["front", "back"])),
    ];
    keys.extend(states.into_iter().filter(|_| random.u8(..3) == 0));
    if random.u8(..12) == 0 {
        keys.push("shader = 'flat.wgsl'".to_owned());
    }
    format!("{{ {}{target} }}", keys.join(", "))
}

fn random_scene(random: &mut Rng) -> String {
    let mut draws: Vec<String> = (0..random.usize(..4)).map(|_| random_draw(random, "")).collect();
    if random.u8(..3) == 0 {
        draws.push(random_draw(random, ", target = 'layer'"));
        draws.push("{ kind = 'sprite', texture = 'layer', at = [2, 2] }".to_owned());
        draws.push(random_draw(random, ""));
    }
    let format = pick(random, &["rgba8unorm", "rgba8unorm", "bgra8unorm", "rgba8unorm-srgb"]);
    let [msaa, layer_msaa] = [0; 2].map(|_| pick(random, &["1", "4"]));
    format!(
        "size = [16, 16]\nformat = '{format}'\nmsaa = {msaa}\nclear = '#{:08x}'\n\
         texture.layer = {{ size = [12, 12], msaa = {layer_msaa}, clear = '#00ff0080' }}\ndraw = [{}]",
        random.u32(..),
        draws.join(",\n")
    )
}

fn check_order_changes_nothing(adapter: &str) {
    const SCENES: usize = 24;
    let mut random = Rng::with_seed(7);
    let mut scenes: Vec<(usize, String)> = (0..SCENES).map(|number| (number, random_scene(&mut random))).collect();
    let alone = Project::with(&[("shaders/flat.wgsl", FLAT)]);
    for (number, scene) in &scenes {
        alone.write("cases/a.toml", scene);
        alone.run(&format!("render cases/a.toml -o {number}.png --adapter {adapter}")).exits(0);
    }
    for jobs in [1, 1, 3] {
        random.shuffle(&mut scenes);
        let together = Project::with(&[("shaders/flat.wgsl", FLAT)]);
        for (place, (number, scene)) in scenes.iter().enumerate() {
            together.write(&format!("cases/{place:02}.toml"), scene);
            together.write(&format!("golden/{place:02}.png"), alone.read(&format!("{number}.png")));
        }
        together.run(&format!("run -j{jobs} --repeat 2 --adapter {adapter}")).exits(0).says("24 passed");
    }
}

#[test]
fn a_scene_gives_one_frame_alone_in_any_order_and_in_a_batch() {
    for adapter in Project::new().adapters() {
        check_order_changes_nothing(&adapter);
    }
}

#[test]
#[ignore = "needs all three; .ci/run includes it"]
fn the_tests_of_every_adapter_see_all_three() {
    assert_eq!(Project::new().adapters(), ["lavapipe", "llvmpipe", "swiftshader"]);
}

#[test]
fn scissors_fractional_viewports_and_flat_values_are_as_in_webgpu() {
    let own = "shader = 'own.wgsl', uniforms.camera = '@view-projection'";
    let triangle = "kind = 'mesh', positions = [[0, 0], [40, 0], [0, 40]], colors = ['red', 'lime', 'blue']";
    let strip = "kind = 'mesh', topology = 'triangle-strip', positions = [[0, 0], [0, 16], [16, 0], [16, 16]], \
        colors = ['red', 'lime', 'blue', 'blue'], cull = 'back', shader = 'flat.wgsl'";
    let line = "kind = 'mesh', topology = 'line-list', positions = [[0, 4.5], [16, 4.5]], colors = ['red', 'lime'], shader = 'flat.wgsl'";
    let bounds = |rect: &str| format!("{{ kind = 'bounds', color = 'white', equals = {rect} }}");
    let red = "{ kind = 'fill', color = 'red' }".to_owned();
    let small = "kind = 'rect', rect = [0, 0, 4, 4], viewport = [4.75, 2.75, 8, 8]";
    let cases = [
        (
            "msaa = 4\nclear = 'red'",
            "kind = 'rect', rect = [0, 0, 1, 1], color = 'red', scissor = [0, 0, 4, 4]".to_owned(),
            red.clone(),
        ),
        // From 4.75 to 8.75 lie the centres of columns 5 to 8.
        ("", small.to_owned(), bounds("[5, 3, 4, 4]")),
        ("", format!("{small}, {own}"), bounds("[5, 3, 4, 4]")),
        ("", format!("{small}, shader = 'flat.wgsl'"), bounds("[5, 3, 4, 4]")),
        (
            "",
            "kind = 'rect', rect = [0, 0, 6.75, 3.75], viewport = [1, 2, 6.75, 3.75]".to_owned(),
            bounds("[1, 2, 7, 4]"),
        ),
        ("", format!("{triangle}, shader = 'flat.wgsl'"), red.clone()),
        ("", format!("{triangle}, {own}"), red),
        (
            "",
            strip.to_owned(),
            "{ kind = 'pixel', at = [1, 1], color = 'red' }, { kind = 'pixel', at = [14, 14], color = 'lime' }"
                .to_owned(),
        ),
        ("", line.to_owned(), "{ kind = 'pixel', at = [12, 4], color = 'red' }".to_owned()),
    ];
    let project = Project::with(&[("shaders/flat.wgsl", FLAT), ("shaders/own.wgsl", OWN_STAGES)]);
    for (number, (top, draw, expect)) in cases.iter().enumerate() {
        project.write(
            &format!("cases/{number}.toml"),
            case([16, 16], &format!("{top}\ndraw = [{{ {draw} }}]\nexpect = [{expect}]")),
        );
    }
    for adapter in project.adapters() {
        project.run(&format!("run --adapter {adapter}")).exits(0).says("9 passed");
    }
}

#[test]
fn msaa_keeps_to_the_scissor_and_the_viewport() {
    let glsl =
        "#version 330\nflat in vec4 color;\nout vec4 result;\nvoid main() { result = color + 0.0 * gl_FragCoord; }";
    let project =
        Project::with(&[("shaders/flat.wgsl", FLAT), ("shaders/own.wgsl", OWN_STAGES), ("shaders/s.frag", glsl)]);
    let shaders = [
        "",
        "shader = 'flat.wgsl',",
        "shader = 'own.wgsl', uniforms.camera = '@view-projection',",
        "shader = 's.frag',",
    ];
    // The samples lie 1/8, 3/8, 5/8 and 7/8 into a pixel either way, so each sample that is covered adds 64.
    let edges = [([2, 3], 191), ([9, 3], 64), ([5, 1], 64), ([5, 5], 191), ([1, 3], 0), ([10, 3], 0)];
    let edges = edges.map(|(at, level)| {
        format!("{{ kind = 'pixel', at = {at:?}, color = [{level}, {level}, {level}], tolerance = 1 }}")
    });
    let exactly = "{ kind = 'count', color = 'white', equals = 64 }, { kind = 'count', color = 'black', equals = 192 }";
    let areas = [
        ("scissor = [4, 4, 8, 8]", exactly.to_owned()),
        ("viewport = [4, 4, 8, 8]", exactly.to_owned()),
        ("viewport = [2.25, 1.75, 7, 4]", edges.join(", ")),
    ];
    for (row, shader) in shaders.iter().enumerate() {
        for (column, (area, expect)) in areas.iter().enumerate() {
            let rest = format!(
                "msaa = 4\ndraw = [{{ kind = 'rect', rect = [-4, -4, 24, 24], {shader} {area} }}]\nexpect = [{expect}]"
            );
            project.write(&format!("cases/{row}-{column}.toml"), case([16, 16], &rest));
        }
    }
    let halves = "msaa = 4\ndraw = [{ kind = 'fullscreen', scissor = [0, 0, 8, 16] }, { kind = 'fullscreen', scissor = [8, 0, 8, 16] }]";
    project
        .write("cases/halves.toml", case([16, 16], &format!("{halves}\nexpect = [{{ kind = 'overdraw', max = 1 }}]")));
    for adapter in project.adapters() {
        project.run(&format!("run --adapter {adapter}")).exits(0).says("13 passed");
    }
}

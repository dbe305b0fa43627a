//! Scenes with shaders of their own.

use fastrand::Rng;

use super::chance::{FILTERS, Grid, between, pick, random_color};
use super::perspective::{self, NO_DEPTH_TEST, SLID_TEXTURE};
use super::targets::{self, TEXEL_OFF};
use super::{Family, frame, lines};
use crate::portable::faults::{Fault, NO_MIPMAPS};

pub(super) const FRAGMENT_SHADERS: Family = Family {
    name: "fragment-shaders",
    scenes: 200,
    scene: painted_scene,
    faults: &[NO_MIPMAPS, TOO_DARK],
};

pub(super) const VERTEX_SHADERS: Family = Family {
    name: "vertex-shaders",
    scenes: 100,
    scene: lit_scene,
    faults: &[NO_MIPMAPS, NO_DEPTH_TEST, SLID_TEXTURE, TOO_DARK],
};

pub(super) const CHAINS: Family = Family {
    name: "shader-chains",
    scenes: 100,
    scene: chained_scene,
    faults: &[NO_MIPMAPS, NO_DEPTH_TEST, SLID_TEXTURE, TEXEL_OFF, TOO_DARK],
};

const TOO_DARK: Fault = Fault::new("A shader a tenth too dark", "dark", "0.1");

/// SwiftShader loses an own shader's line that ends behind the eye. That is a true alarm, so none does.
const WIRE_REACH: f64 = 1.8;
const NEAREST_EYE_FOR_WIRES: f64 = 3.5;

/// The entry points of `paint.wgsl`.
const PAINTS: [&str; 8] = [
    "rings",
    "rounded_box",
    "cut_out",
    "bump",
    "blurred",
    "stripes",
    "textured",
    "at_centroid",
];

/// The entry points of `pass.wgsl`.
const PASSES: [&str; 6] = ["blur", "bright", "outline", "tone_map", "warp", "copy"];

fn paint(entry: &str) -> String {
    format!("shader = 'paint.wgsl', fragment_entry = '{entry}', uniforms.gain = '1 - dark'")
}

fn painted_rect(random: &mut Rng) -> String {
    let grid = Grid::random(random);
    let [x, y] = [(); 2].map(|()| grid.number(random, -8.0, 90.0));
    let [width, height] = [(); 2].map(|()| grid.number(random, 16.0, 70.0));
    let on_centres = pick(random, &[0.0, 0.0, 0.5]);
    let turn = grid.number(random, 0.0, 360.0);
    let angle = pick(random, &[0.0, turn, turn]);

    let shader = paint(pick(random, &PAINTS));
    let texture = pick(random, &["t", "m"]);
    let filter = pick(random, &FILTERS);
    let color = random_color(random);
    let blend = pick(random, &["alpha", "alpha", "add", "premultiplied"]);
    format!(
        "{{ kind = 'sprite', dst = [{x}, {y}, {width}, {height}], offset = [{on_centres}, {on_centres}], \
         rotate = {angle}, {shader}, texture = '{texture}', filter = '{filter}', color = {color}, \
         blend = '{blend}' }}"
    )
}

fn painted_scene(random: &mut Rng) -> String {
    let mut draws = Vec::new();
    for _ in 0..random.usize(2..6) {
        draws.push(painted_rect(random));
    }
    let plain = paint("plain");
    if random.bool() {
        let color = random_color(random);
        let lines = lines::line_keys(random);
        let points = lines::point_keys(random);
        draws.push(format!("{{ {lines}, {plain}, color = {color} }}"));
        draws.push(format!("{{ {points}, {plain} }}"));
    }
    draws.extend(frame::neighbours(random, &plain));

    let keys = [frame::surface(random), frame::textures(random)];
    frame::case(&FRAGMENT_SHADERS, &keys.join("\n"), &draws)
}

/// The keys that have `solid.wgsl` draw so many copies, each further from the origin.
fn solid_shader(random: &mut Rng, entry: &str, instances: u32) -> String {
    let time = between(random, 0.0, 20.0);
    let sway = pick(random, &[0.0, 0.1]);
    format!(
        "shader = 'solid.wgsl', fragment_entry = '{entry}', instances = {instances}, \
         uniforms.world = {{ camera = '@view-projection', time = {time}, sway = {sway}, gain = '1 - dark' }}"
    )
}

fn lit_scene(random: &mut Rng) -> String {
    let entry = pick(random, &["textured", "textured", "tiled"]);
    let floor = perspective::floor(random);
    let mut world = vec![format!("{floor}, {}", solid_shader(random, entry, 1))];
    for _ in 0..random.usize(1..3) {
        let entry = pick(random, &["shiny", "faceted", "toon"]);
        let instances = random.u32(1..4);
        let solid = perspective::solid(random);
        let keys = format!("{solid}, {}", solid_shader(random, entry, instances));
        world.extend(perspective::with_and_without_depth(&keys));
    }
    let eye = perspective::eye(random);
    if eye.length() > NEAREST_EYE_FOR_WIRES {
        let wires = perspective::wire_box(random, WIRE_REACH);
        world.push(format!("{wires}, {}", solid_shader(random, "plain", 1)));
    }

    let camera = perspective::camera(random, eye);
    let with_camera = |keys: &String| format!("{{ {keys}, {camera} }}");
    let mut draws: Vec<String> = world.iter().map(with_camera).collect();
    draws.extend(frame::neighbours(random, &paint("plain")));

    let keys = [
        frame::surface(random),
        perspective::depth_format(random),
        frame::textures(random),
    ];
    frame::case(&VERTEX_SHADERS, &keys.join("\n"), &draws)
}

/// The keys of a pass over the whole of its target. `effect` is its uniform.
fn pass(random: &mut Rng, source: &str, effect: &str) -> String {
    let entry = pick(random, &PASSES);
    let filter = pick(random, &FILTERS);
    format!(
        "kind = 'fullscreen', texture = '{source}', filter = '{filter}', shader = 'pass.wgsl', \
         fragment_entry = '{entry}', uniforms.effect = {effect}"
    )
}

fn chained_scene(random: &mut Rng) -> String {
    let (mut draws, keys) = targets::first_pass(random);
    let down = pass(random, "first", "{ offset = 'texel', gain = 1 }");
    draws.push(format!(
        "{{ {down}, target = 'second', blend = 'replace' }}"
    ));

    let effect = "{ offset = 0, gain = '1 - dark' }";
    let base = pass(random, "first", effect);
    draws.push(format!("{{ {base}, blend = 'replace' }}"));
    let glow = pass(random, "second", effect);
    let blend = pick(random, &["add", "alpha"]);
    draws.push(format!("{{ {glow}, blend = '{blend}' }}"));

    draws.extend(frame::neighbours(random, &paint("plain")));
    frame::case(&CHAINS, &keys, &draws)
}

//! Polygons, sprites, lines, blending and depth passes in two dimensions.

use std::array;

use fastrand::Rng;

use super::Family;
use super::chance::{FILTERS, Grid, between, pick, random_color};
use super::frame::{self, BUILT_IN};
use crate::portable::faults::{Fault, NO_MIPMAPS};

pub(super) const FAMILY: Family = Family {
    name: "flat",
    scenes: 600,
    scene,
    faults: &[
        Fault::new("`less` after a depth pre-pass", "strict", "1"),
        Fault::new("A depth bias of the wrong sign", "flip", "1"),
        Fault::new("Additive layers a level brighter", "glow", "1"),
        NO_MIPMAPS,
        Fault::new("The next mipmap", "shrink", "1"),
    ],
};

#[derive(Clone, Copy)]
enum Shape {
    Rect,
    Strip,
    Sprite,
    StretchedSprite,
    Lines,
}

impl Shape {
    const ALL: [Self; 5] = [
        Self::Rect,
        Self::Strip,
        Self::Sprite,
        Self::StretchedSprite,
        Self::Lines,
    ];

    fn random(random: &mut Rng) -> Self {
        let index = random.u8(..Self::ALL.len() as u8);
        Self::ALL[usize::from(index)]
    }
}

pub(super) fn random_draw(random: &mut Rng) -> String {
    let grid = Grid::random(random);
    let x = grid.number(random, -8.0, 100.0);
    let y = grid.number(random, -8.0, 100.0);
    let width = grid.number(random, 12.0, 60.0);
    let height = grid.number(random, 12.0, 60.0);
    let turn = grid.number(random, 0.0, 360.0);
    let corners: [[f64; 2]; 4] = array::from_fn(|_| grid.corner(random));

    let tint = random_color(random);
    let colors: [String; 4] = array::from_fn(|_| random_color(random));
    let filter = pick(random, &FILTERS);
    let is_upright = random.u8(..3) == 0;
    let blend = pick(random, &["alpha", "alpha", "alpha", "add", "premultiplied"]);

    let angle = if is_upright { 0.0 } else { turn };
    let rect = format!("[{x}, {y}, {width}, {height}]");
    let colors = colors.join(", ");
    let keys = match Shape::random(random) {
        Shape::Rect => format!("kind = 'rect', rect = {rect}, rotate = {angle}, color = {tint}"),
        Shape::Strip => format!(
            "kind = 'mesh', topology = 'triangle-strip', positions = {corners:?}, \
             colors = [{colors}]"
        ),
        Shape::Sprite => format!(
            "kind = 'sprite', texture = 't', at = [{x}, {y}], rotate = {angle}, filter = '{filter}'"
        ),
        Shape::StretchedSprite => format!(
            "kind = 'sprite', texture = 't', dst = {rect}, rotate = {angle}, filter = '{filter}', \
             color = {tint}"
        ),
        Shape::Lines => format!(
            "kind = 'mesh', topology = 'line-list', positions = {corners:?}, color = {tint}"
        ),
    };
    format!("{{ {keys}, blend = '{blend}' }}")
}

/// A slanted triangle, for `strict` and `flip`: its depth alone, then its colour, then a biased
/// decal in its plane.
fn depth_passes(random: &mut Rng) -> [String; 4] {
    let x = between(random, 4.0, 90.0);
    let y = between(random, 4.0, 90.0);
    let corners = [
        [x, y, between(random, 0.1, 0.9)],
        [x + 30.0, y + 4.0, between(random, 0.1, 0.9)],
        [x + 8.0, y + 30.0, between(random, 0.1, 0.9)],
    ];
    let mesh = format!("kind = 'mesh', positions = {corners:?}");

    let bias = pick(random, &[2, 16, 200]);
    let slope_bias = pick(random, &[0.0, 0.0, 1.5]);
    let sign = "(2 * flip - 1)";
    let biases = format!("bias = '{bias} * {sign}', slope_bias = '{slope_bias} * {sign}'");

    [
        format!("{{ {mesh}, depth = true, color_write = '' }}"),
        format!("{{ {mesh}, depth = 'less-equal', color = 'orange', when = '!strict' }}"),
        format!("{{ {mesh}, depth = 'less', color = 'orange', when = 'strict' }}"),
        format!("{{ {mesh}, depth = {{ {biases} }}, color = 'blue', color_write = 'b' }}"),
    ]
}

/// A stack of faint rects, for `glow`.
fn additive_layers(random: &mut Rng) -> String {
    let x = random.u32(..116);
    let y = random.u32(..116);
    let layers = random.usize(8..40);
    let level = random.u8(1..4);

    let instances = vec!["{}"; layers].join(", ");
    let brightness = format!("'({level} + glow) / 255'");
    format!(
        "{{ kind = 'rect', rect = [{x}, {y}, 12, 12], blend = 'add', \
         color = [{brightness}, 0, {brightness}], instances = [{instances}] }}"
    )
}

/// A sprite far smaller than its texture, for `nomips` and `shrink`.
fn minified_sprite(random: &mut Rng) -> String {
    let x = between(random, 0.0, 100.0);
    let y = between(random, 0.0, 100.0);
    let side = between(random, 10.0, 28.0);
    let filter = pick(random, &FILTERS);

    let texels = "'64 * (1 + shrink)'";
    format!(
        "{{ kind = 'sprite', texture = 'm', src = [0, 0, {texels}, {texels}], wrap = 'repeat', \
         dst = [{x}, {y}, {side}, {side}], filter = '{filter}' }}"
    )
}

fn scene(random: &mut Rng) -> String {
    let mut draws = Vec::new();
    for _ in 0..random.usize(2..7) {
        draws.push(random_draw(random));
    }
    draws.push(minified_sprite(random));
    draws.extend(depth_passes(random));
    draws.push(additive_layers(random));
    draws.extend(frame::neighbours(random, BUILT_IN));

    let msaa = pick(random, &[1, 1, 4]);
    let depth_format = pick(random, &["depth32float", "depth24plus", "depth16unorm"]);
    let seed = random.u32(..);
    let keys = format!(
        "msaa = {msaa}\n\
         depth_format = '{depth_format}'\n\
         texture.t = {{ pattern = 'noise', size = [32, 32], seed = {seed} }}\n\
         texture.m = {{ pattern = 'noise', size = [64, 64], seed = {seed}, mipmaps = '!nomips' }}"
    );
    frame::case(&FAMILY, &keys, &draws)
}

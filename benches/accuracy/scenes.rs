//! Seeded random scenes, as the text of cases, with a parameter for each fault.
//!
//! The figures in the docs hold for this order of draws on the seed, and for these integer types.

use std::array;

use fastrand::Rng;

/// Every parameter is 0 in a sound scene.
const PARAMETERS: [&str; 9] = [
    "shift", "short", "gap", "tie", "strict", "flip", "glow", "nomips", "shrink",
];

const FILTERS: [&str; 2] = ["nearest", "linear"];

/// These bits are set in every colour, which keeps it clear of the dark background.
const LEAST_COLOR: u32 = 0x40_4000;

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

/// Which numbers the coordinates of a draw may be.
#[derive(Clone, Copy)]
enum Grid {
    Whole,
    Free,
}

impl Grid {
    /// Half of all coordinates are whole, as in 2D games.
    fn random(random: &mut Rng) -> Self {
        if random.bool() {
            Self::Whole
        } else {
            Self::Free
        }
    }

    fn number(self, random: &mut Rng, least: f64, most: f64) -> f64 {
        let value = between(random, least, most);
        match self {
            Self::Whole => value.round(),
            Self::Free => value,
        }
    }

    fn corner(self, random: &mut Rng) -> [f64; 2] {
        let x = self.number(random, -10.0, 138.0);
        let y = self.number(random, -10.0, 138.0);
        [x, y]
    }
}

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + random.f64() * (most - least)
}

/// A choice that is listed twice is twice as likely.
fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn random_color(random: &mut Rng) -> String {
    let rgb = random.u32(..1 << 24) | LEAST_COLOR;
    let alpha = pick(random, &["", "", "80", "c3"]);
    format!("'#{rgb:06x}{alpha}'")
}

fn random_draw(random: &mut Rng) -> String {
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

/// Two rects that meet, for `gap` and `tie`.
fn neighbours(random: &mut Rng) -> [String; 2] {
    let x = random.u32(20..100);
    let y = random.u32(..100);
    let left = x - 16;

    [
        format!("{{ kind = 'rect', rect = [{left}, {y}, '16 - gap', 20], color = 'teal' }}"),
        format!("{{ kind = 'rect', rect = ['{x} + tie', {y}, 16, 20], color = 'teal' }}"),
    ]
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

pub(crate) fn random_scene(random: &mut Rng) -> String {
    let mut draws = Vec::new();
    for _ in 0..random.usize(2..7) {
        draws.push(random_draw(random));
    }
    draws.push(minified_sprite(random));
    draws.extend(depth_passes(random));
    draws.push(additive_layers(random));
    draws.extend(neighbours(random));

    let msaa = pick(random, &[1, 1, 4]);
    let depth_format = pick(random, &["depth32float", "depth24plus", "depth16unorm"]);
    let seed = random.u32(..);

    let parameters = PARAMETERS.map(|name| format!("{name} = 0")).join(", ");
    let range = "{ right = '128 - short', bottom = '128 - short' }";
    let draws = draws.join(",\n");
    format!(
        "size = [128, 128]\n\
         clear = '#0d0d1f'\n\
         msaa = {msaa}\n\
         depth_format = '{depth_format}'\n\
         params = {{ {parameters} }}\n\
         camera = {{ position = ['-shift', '-shift'], range = {range} }}\n\
         texture.t = {{ pattern = 'noise', size = [32, 32], seed = {seed} }}\n\
         texture.m = {{ pattern = 'noise', size = [64, 64], seed = {seed}, mipmaps = '!nomips' }}\n\
         draw = [{draws}]"
    )
}

/// The scene with one of its parameters set.
pub(crate) fn with_parameter(scene: &str, name: &str, value: &str) -> String {
    scene.replace(&format!(" {name} = 0"), &format!(" {name} = {value}"))
}

//! What the scenes of every family have, and through which the common faults get in.

use fastrand::Rng;

use super::Family;
use super::chance::pick;
use crate::portable::faults;

/// The further keys of a draw that has no shader of its own.
pub(super) const BUILT_IN: &str = "blend = 'alpha'";

/// `keys` are further lines at the top level.
pub(super) fn case(family: &Family, keys: &str, draws: &[String]) -> String {
    let parameters = faults::parameters(family.faults);
    let range = "{ right = '128 - short', bottom = '128 - short' }";
    let draws = draws.join(",\n");
    format!(
        "size = [128, 128]\n\
         clear = '#0d0d1f'\n\
         {parameters}\n\
         camera = {{ position = ['-shift', '-shift'], range = {range} }}\n\
         {keys}\n\
         draw = [{draws}]"
    )
}

/// The lines for the frame's samples and format.
pub(super) fn surface(random: &mut Rng) -> String {
    let msaa = pick(random, &[1, 1, 4]);
    let format = pick(random, &["rgba8unorm", "rgba8unorm", "rgba8unorm-srgb"]);
    format!("msaa = {msaa}\nformat = '{format}'")
}

/// The lines for `t`, which has no mipmaps, and `m`, which has.
pub(super) fn textures(random: &mut Rng) -> String {
    let [plain, mipmapped] = [(); 2].map(|()| pattern(random));
    format!(
        "texture.t = {{ {plain}, size = [32, 32] }}\n\
         texture.m = {{ {mipmapped}, size = [64, 64], mipmaps = '!nomips' }}"
    )
}

fn pattern(random: &mut Rng) -> String {
    let format = pick(random, &["rgba8unorm", "rgba8unorm", "rgba8unorm-srgb"]);
    if random.bool() {
        let cell = pick(random, &[2, 4, 16]);
        return format!("pattern = 'checker', cell = {cell}, format = '{format}'");
    }
    let seed = random.u32(..);
    format!("pattern = 'noise', seed = {seed}, format = '{format}'")
}

/// Two rects that meet, for `gap` and `tie`. Both have the further keys `shading`.
pub(super) fn neighbours(random: &mut Rng, shading: &str) -> [String; 2] {
    let x = random.u32(20..100);
    let y = random.u32(..100);
    let left = x - 16;

    let keys = format!("kind = 'rect', color = 'teal', {shading}");
    [
        format!("{{ {keys}, rect = [{left}, {y}, '16 - gap', 20] }}"),
        format!("{{ {keys}, rect = ['{x} + tie', {y}, 16, 20] }}"),
    ]
}

//! A flat or a deep scene in a render target, which reaches the frame through a second one.

use fastrand::Rng;

use super::chance::{FILTERS, between, pick};
use super::frame::{self, BUILT_IN};
use super::perspective::{self, NO_DEPTH_TEST, SLID_TEXTURE};
use super::{Family, flat};
use crate::portable::faults::{Fault, NO_MIPMAPS};

pub(super) const FAMILY: Family = Family {
    name: "targets",
    scenes: 200,
    scene,
    faults: &[NO_MIPMAPS, NO_DEPTH_TEST, SLID_TEXTURE, TEXEL_OFF],
};

pub(super) const TEXEL_OFF: Fault = Fault::new("A pass that reads a texel off", "texel", "1");

/// The draws into `first`, and the lines for it, for `second` and for the textures.
pub(super) fn first_pass(random: &mut Rng) -> (Vec<String>, String) {
    let mut draws = Vec::new();
    if random.bool() {
        for keys in perspective::world(random) {
            draws.push(format!("{{ {keys}, target = 'first' }}"));
        }
    }
    for _ in 0..random.usize(2..5) {
        let draw = flat::random_draw(random);
        draws.push(draw.replacen('{', "{ target = 'first',", 1));
    }

    let msaa = pick(random, &[1, 1, 4]);
    let format = pick(random, &["rgba8unorm", "rgba8unorm-srgb"]);
    let side = pick(random, &[64, 100, 128]);
    let keys = format!(
        "{}\n{}\n\
         texture.first = {{ size = [128, 128], clear = '#30405080', msaa = {msaa}, format = '{format}' }}\n\
         texture.second = {{ size = [{side}, {side}] }}",
        frame::surface(random),
        frame::textures(random),
    );
    (draws, keys)
}

fn scene(random: &mut Rng) -> String {
    let (mut draws, keys) = first_pass(random);
    let [down, up] = [(); 2].map(|()| pick(random, &FILTERS));
    draws.push(format!(
        "{{ kind = 'sprite', texture = 'first', target = 'second', filter = '{down}', \
         src = ['texel', 0, 128, 128], wrap = 'repeat', dst = [0, 0, 128, 128], blend = 'replace' }}"
    ));

    let turn = between(random, 0.0, 360.0);
    let angle = pick(random, &[0.0, turn]);
    draws.push(format!(
        "{{ kind = 'sprite', texture = 'second', dst = [0, 0, 128, 128], rotate = {angle}, filter = '{up}' }}"
    ));
    draws.extend(frame::neighbours(random, BUILT_IN));
    frame::case(&FAMILY, &keys, &draws)
}

//! Seeded random scenes, as the text of cases.
//!
//! The figures in the docs hold for this order of draws on the seed, and for these integer types.

mod chance;
mod flat;
mod frame;
mod lines;
mod perspective;
mod shaded;
mod targets;

use fastrand::Rng;

use super::faults::Fault;

/// Scenes of one kind.
pub(super) struct Family {
    pub name: &'static str,
    pub scenes: usize,
    pub scene: fn(&mut Rng) -> String,
    /// Besides the common ones.
    pub faults: &'static [Fault],
}

pub(super) const FAMILIES: [Family; 7] = [
    flat::FAMILY,
    lines::FAMILY,
    perspective::FAMILY,
    targets::FAMILY,
    shaded::FRAGMENT_SHADERS,
    shaded::VERTEX_SHADERS,
    shaded::CHAINS,
];

/// The files that the scenes name, and their text.
pub(super) const SHADERS: [(&str, &str); 3] = [
    ("paint.wgsl", include_str!("../shaders/paint.wgsl")),
    ("solid.wgsl", include_str!("../shaders/solid.wgsl")),
    ("pass.wgsl", include_str!("../shaders/pass.wgsl")),
];

//! A fault, and the two scenes that it stands between.

use fastrand::Rng;
use image::RgbaImage;
use serde_json::Value;

use super::scene::Scene;

pub(super) struct Fault {
    pub name: &'static str,
    /// Gives the fields that the first finding must have.
    pub put_in: fn(&mut Regression, &mut Rng) -> Value,
}

impl Fault {
    pub(super) const fn new(
        name: &'static str,
        put_in: fn(&mut Regression, &mut Rng) -> Value,
    ) -> Self {
        Self { name, put_in }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rasteriser {
    Ours,
    TinySkia,
}

impl Rasteriser {
    pub(super) const BOTH: [Self; 2] = [Self::Ours, Self::TinySkia];

    pub(super) fn other(self) -> Self {
        match self {
            Self::Ours => Self::TinySkia,
            Self::TinySkia => Self::Ours,
        }
    }
}

pub(super) struct Regression {
    pub good: Scene,
    pub bad: Scene,
    /// Of the good scene, and of the bad one.
    pub rasterisers: [Rasteriser; 2],
    /// What happens to the bad frame after it is drawn.
    pub read_back: Option<fn(&RgbaImage) -> RgbaImage>,
    /// For `--atlas`.
    pub atlas: Option<RgbaImage>,
}

impl Regression {
    pub(super) fn without_fault(rasteriser: Rasteriser, random: &mut Rng) -> Self {
        let good = Scene::random(random);
        Self {
            bad: good.clone(),
            good,
            rasterisers: [rasteriser; 2],
            read_back: None,
            atlas: None,
        }
    }

    /// Gives both scenes what a fault needs in order to show.
    pub(super) fn prepare(&mut self, change: impl FnOnce(&mut Scene)) {
        change(&mut self.good);
        self.bad = self.good.clone();
    }
}

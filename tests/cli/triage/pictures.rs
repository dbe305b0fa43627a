//! The pictures that faults are edited into.

use fastrand::Rng;
use image::{Rgba, RgbaImage};

use crate::support::Project;

pub(super) const WIDTH: u32 = 160;
pub(super) const HEIGHT: u32 = 120;
pub(super) const WHITE: Rgba<u8> = Rgba([255; 4]);

const BACKGROUND: Rgba<u8> = Rgba([60, 70, 90, 255]);

struct Disc {
    x: u32,
    y: u32,
    radius: u32,
    color: Rgba<u8>,
}

impl Disc {
    fn random(random: &mut Rng) -> Self {
        let x = random.u32(..WIDTH);
        let y = random.u32(..HEIGHT);
        let radius = 3 + random.u32(..20);
        let red = random.u32(..200) as u8;
        let green = random.u32(..200) as u8;
        let blue = random.u32(..200) as u8;
        let color = Rgba([red, green, blue, 255]);
        Self {
            x,
            y,
            radius,
            color,
        }
    }

    fn covers(&self, x: u32, y: u32) -> bool {
        x.abs_diff(self.x).pow(2) + y.abs_diff(self.y).pow(2) < self.radius.pow(2)
    }
}

/// Overlapping discs, so that there are edges in every direction.
pub(super) fn picture() -> RgbaImage {
    let mut random = Rng::with_seed(4);
    let discs: Vec<Disc> = (0..60).map(|_| Disc::random(&mut random)).collect();

    RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let top = discs.iter().find(|disc| disc.covers(x, y));
        top.map_or(BACKGROUND, |disc| disc.color)
    })
}

/// [`picture`] with column 47 white.
pub(super) fn with_seam() -> RgbaImage {
    let mut image = picture();
    for y in 0..HEIGHT {
        image[(47, y)] = WHITE;
    }
    image
}

/// A folder with [`picture`] as `good.png` and [`with_seam`] as `seam.png`.
pub(super) fn with_pictures() -> Project {
    let project = Project::new();
    project.save("good.png", picture());
    project.save("seam.png", with_seam());
    project
}

//! A folder of frames as a suite.

mod auditing;
#[cfg(unix)]
mod filling;
mod suite;
mod tolerances;
mod variants;

use image::{Rgb, RgbImage};

use crate::support::Project;

const FOLDERS: &str = "--images out --goldens snaps";
const DECLARED: &str = "[[images]]\nfolder = 'out'\ngoldens = 'snaps'\n";

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const GREY: [u8; 3] = [128; 3];

/// One frame that is as it was, one that has changed, one that is new, and one that has vanished.
fn one_of_each() -> Project {
    let project = Project::new();
    for name in ["same", "ui/changed", "gone"] {
        project.paint(&format!("snaps/{name}.png"), RED);
    }
    project.paint("out/same.png", RED);
    project.paint("out/ui/changed.png", BLUE);
    project.paint("out/new.png", GREY);
    project
}

/// 100 × 40 of level 100, with the first pixels, row by row, brighter by these levels.
fn brighter_by(levels: &[u8]) -> RgbImage {
    let mut picture = RgbImage::from_pixel(100, 40, Rgb([100; 3]));
    for (pixel, level) in picture.pixels_mut().zip(levels) {
        *pixel = Rgb([100 + level; 3]);
    }
    picture
}

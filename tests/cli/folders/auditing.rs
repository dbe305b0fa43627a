//! `audit` of a folder.

use image::{Rgb, RgbImage};

use super::FOLDERS;
use crate::support::Project;

/// `a` equals its golden, and `b` has five pixels that are far off.
fn two_frames() -> Project {
    let project = Project::new();
    let mut picture = RgbImage::from_fn(64, 64, |x, y| {
        Rgb([60 + (x * 37 % 190) as u8, 60 + (y * 53 % 190) as u8, 90])
    });
    for name in ["snaps/a", "snaps/b", "out/a"] {
        project.save(&format!("{name}.png"), picture.clone());
    }
    for x in 0..5 {
        picture[(x, 0)] = Rgb([0; 3]);
    }
    project.save("out/b.png", picture);
    project
}

#[test]
fn a_tolerance_that_one_frame_needs_is_not_too_large_for_the_others() {
    let project = two_frames();
    project.run(&format!("audit {FOLDERS} --pixels 5")).exits(0);
    project
        .run(&format!("audit {FOLDERS} --pixels 9"))
        .exits(1)
        .says_times(
            "that 2 audited cases share is larger than needed: pixels = 9 where 5 would do",
            1,
        );
}

#[test]
fn a_short_seam_is_planted_and_the_advice_fits_a_folder() {
    // 1% of 4,096 is 40: a seam of 64 pixels is noticed, and one of 16 is not.
    two_frames()
        .run(&format!("audit {FOLDERS} --pixels 1%"))
        .exits(1)
        .says_times("went unnoticed", 2)
        .says("a short seam went unnoticed")
        .says("in 16 pixels, and the tolerance allows 40")
        .never_says("[[expect]]")
        .never_says("portable");
}

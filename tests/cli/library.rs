//! The Rust API, on frames that need no adapter.

use rendercheck::{Case, PixelFormat};

use crate::project::Project;

#[test]
fn images_and_padded_bytes_are_held_against_the_case_and_its_golden() {
    let project = Project::with(&[
        ("cases/a.toml", "params.x = 0\nexpect = [{ kind = 'pixel', at = ['x', 1], color = 'red' }]"),
        ("golden/a.png", ""),
    ]);
    let frame = image::RgbaImage::from_fn(2, 2, |x, _| [255, 0, x as u8 * 99, 255].into());
    frame.save(project.path("golden/a.png")).unwrap();
    let case = Case::open(project.path("cases/a.toml")).unwrap();
    case.check_image(&frame).unwrap();
    case.check_bytes(&[0, 0, 255, 99, 0, 255, 7, 7, 0, 0, 255, 99, 0, 255], 2, 2, 8, PixelFormat::Bgr).unwrap();

    let wrong = case.check_image(&image::RgbaImage::from_pixel(2, 2, [255, 0, 0, 255].into())).unwrap_err();
    assert!(wrong.is_failure() && wrong.to_string().contains("2 pixels in column 1"), "{wrong}");
    assert!(case.clone().set("x", 1).check_image(&frame).unwrap_err().is_failure());
    assert!(!case.clone().set("y", 1).check_image(&frame).unwrap_err().is_failure());
    assert!(!case.check_bytes(&[0; 4], 2, 2, 8, PixelFormat::Rgba).unwrap_err().is_failure());
}

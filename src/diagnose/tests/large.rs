//! Pictures too large to be aligned pixel by pixel.

use crate::diagnose::{Hints, evidence};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};

const SIZE: Size = Size::new(1600, 900);

/// Tiles of 23 by 17 pixels in random colours, which come round again after so many across.
fn mosaic(period: u32) -> Frame {
    Frame::from_fn(SIZE, |pixel| {
        let tile = (pixel.x / 23 % period) * 1000 + pixel.y / 17;
        let mut random = fastrand::Rng::with_seed(tile.into());
        [random.u8(..), random.u8(..), random.u8(..), 255]
    })
}

fn assert_found_where_it_was_cut(reference: &Frame, part: Rect) {
    let diagnosis = evidence(&reference.crop(part), reference, &Hints::default());
    assert_eq!(diagnosis.alignment.unwrap().rect, part);
    assert!(diagnosis.findings.is_empty());
}

#[test]
fn a_crop_is_found_to_the_pixel() {
    let reference = mosaic(u32::MAX);
    for part in [
        [37, 11, 1500, 800],
        [901, 502, 640, 360],
        [1203, 77, 200, 120],
    ] {
        assert_found_where_it_was_cut(&reference, part.into());
    }
}

#[test]
fn a_picture_that_repeats_is_placed_where_most_of_it_overlaps() {
    assert_found_where_it_was_cut(&mosaic(20), Rect::new(41, 29, 1500, 820));
}

#[test]
fn a_small_part_that_was_enlarged_is_found() {
    let reference = mosaic(u32::MAX);
    let part = Rect::new(700, 301, 210, 150);
    let image = Frame::from_fn(Size::new(630, 450), |pixel| {
        reference[Pixel::new(part.x + pixel.x / 3, part.y + pixel.y / 3)]
    });

    let alignment = evidence(&image, &reference, &Hints::default())
        .alignment
        .unwrap();
    assert_eq!((alignment.rect, alignment.scale), (part, [3.0; 2]));
}

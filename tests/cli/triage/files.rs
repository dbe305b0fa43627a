//! What a picture's file says besides its pixels.

use std::fs::File;

use image::codecs::gif::GifEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, Frame, ImageEncoder, imageops};

use super::pictures::{HEIGHT, WIDTH, picture, with_pictures, with_seam};

/// A TIFF header and one tag: orientation 6, which is shown after a quarter turn clockwise.
const EXIF_OF_A_QUARTER_TURN: &[u8] =
    b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

#[test]
fn a_picture_is_turned_as_its_exif_says() {
    let project = with_pictures();
    let mut encoder = PngEncoder::new(File::create(project.path("turned.png")).unwrap());
    encoder
        .set_exif_metadata(EXIF_OF_A_QUARTER_TURN.to_vec())
        .unwrap();
    let stored = imageops::rotate270(&with_seam());
    encoder
        .write_image(&stored, HEIGHT, WIDTH, ExtendedColorType::Rgba8)
        .unwrap();

    project
        .run("triage turned.png --reference good.png")
        .exits(1)
        .says("seam at column 47")
        .says("EXIF");
}

#[test]
fn every_frame_of_a_gif_is_looked_at() {
    let project = with_pictures();
    let frames = [picture(), picture(), with_seam()].map(Frame::new);
    GifEncoder::new(File::create(project.path("bad.gif")).unwrap())
        .encode_frames(frames)
        .unwrap();

    for arguments in ["triage bad.gif", "triage bad.gif --reference good.png"] {
        project
            .run(arguments)
            .exits(1)
            .says("seam at column 47, in frame 2");
    }
}

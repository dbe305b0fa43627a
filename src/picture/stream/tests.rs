//! The pictures are written by the `png` crate, and their difference is known without decoding them.

use std::path::PathBuf;

use png::{ColorType, DeflateCompression, Filter};
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::base::testing::seeded;
use crate::picture::Frame;

const FILTERS: [Filter; 6] = [
    Filter::NoFilter,
    Filter::Sub,
    Filter::Up,
    Filter::Avg,
    Filter::Paeth,
    Filter::Adaptive,
];

/// Few levels, so that the Paeth filter meets its ties and deflate its repeats.
fn noise(size: Size, seed: u64, is_opaque: bool) -> Frame {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut level = || [0, 1, 2, 3, 100, 254, 255, random.u8(..)][random.usize(..8)];
    Frame::from_fn(size, |_| {
        [
            level(),
            level(),
            level(),
            if is_opaque { OPAQUE } else { level() },
        ]
    })
}

fn encoded(frame: &Frame, filter: Filter) -> Vec<u8> {
    let channels = if frame.is_opaque() { 3 } else { 4 };
    let data: Vec<u8> = frame
        .pixels()
        .iter()
        .flat_map(|pixel| &pixel[..channels])
        .copied()
        .collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, frame.size().width, frame.size().height);
    encoder.set_color(if channels == 3 {
        ColorType::Rgb
    } else {
        ColorType::Rgba
    });
    encoder.set_deflate_compression(DeflateCompression::Level(6));
    encoder.set_filter(filter);
    let mut writer = encoder.write_header().unwrap();
    // In many small chunks.
    let mut stream = writer.stream_writer_with_size(1000).unwrap();
    std::io::Write::write_all(&mut stream, &data).unwrap();
    stream.finish().unwrap();
    writer.finish().unwrap();
    bytes
}

fn streamed(files: [&[u8]; 2]) -> Option<Difference> {
    let folder = TempDir::new().unwrap();
    let paths: [PathBuf; 2] = ["a.png", "b.png"].map(|name| folder.path().join(name));
    for (path, bytes) in paths.iter().zip(files) {
        std::fs::write(path, bytes).unwrap();
    }
    let pictures = [
        FilteredRows::open(&paths[0])?,
        FilteredRows::open(&paths[1])?,
    ];
    Some(compare_rows(pictures, OnDifference::Count)?.difference)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_two_filters_and_layouts_give_the_true_difference(
        (width, height) in (1..400u32, 1..60u32),
        filters in [0..FILTERS.len(), 0..FILTERS.len()],
        seeds in [0..2u64, 0..2u64],
        is_opaque in any::<[bool; 2]>(),
    ) {
        let frames = [0, 1].map(|side| noise(Size::new(width, height), seeds[side], is_opaque[side]));
        let files = [0, 1].map(|side| encoded(&frames[side], FILTERS[filters[side]]));
        let found = streamed([&files[0], &files[1]]).unwrap();
        let expected = Difference::between(&frames[0], &frames[1]);
        prop_assert_eq!(format!("{found:?}"), format!("{expected:?}"));
    }
}

#[test]
fn a_file_that_is_cut_or_damaged_anywhere_is_left_to_the_decoder() {
    let sound = encoded(&noise(Size::new(9, 20), 1, false), Filter::Paeth);
    assert_eq!(streamed([&sound, &sound]).unwrap().differing(), 0);

    for place in 0..sound.len() {
        let mut damaged = sound.clone();
        damaged[place] ^= 0x10;
        assert!(streamed([&sound, &damaged]).is_none(), "damaged at {place}");
        assert!(
            streamed([&sound, &sound[..place]]).is_none(),
            "cut at {place}"
        );
    }
}

//! OpenEXR files.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{
    AnyChannel, FlatSamples, Image, ReadChannels, ReadLayers, SpecificChannels, Vec2,
    WritableImage, read,
};

use super::Frame;
use super::decode::corrupt;
use super::geometry::{Pixel, Size};
use crate::base::problem::{Result, problem};
use crate::base::words::some_of;

pub(crate) const MAGIC: &[u8] = b"\x76\x2f\x31\x01";

const COLOR_NAMES: [&str; 3] = ["R", "G", "B"];
const ALPHA_NAME: &str = "A";

/// A message lists no more channels than this.
const MOST_LISTED: usize = 12;

type Channel = AnyChannel<FlatSamples>;

/// Of its display window. Its data may cover more of the plane, or less.
pub(super) fn size(bytes: &[u8]) -> Result<Size> {
    let meta = MetaData::read_from_buffered(bytes, false).map_err(corrupt)?;
    let [header] = &meta.headers[..] else {
        return Err(problem!("it has several parts")
            .help("save the one that is meant as a file of its own"));
    };
    checked(header.layer_size)?;
    checked(header.shared_attributes.display_window.size)
}

fn checked(Vec2(width, height): Vec2<usize>) -> Result<Size> {
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    Size::new(side(width), side(height)).checked()
}

pub(super) fn decode(bytes: &[u8]) -> Result<Frame> {
    let size = size(bytes)?;
    let reader = read()
        .no_deep_data()
        .largest_resolution_level()
        .all_channels()
        .first_valid_layer();
    let image = reader
        .all_attributes()
        .from_buffered(Cursor::new(bytes))
        .map_err(corrupt)?;

    let layer = &image.layer_data;
    let sources = sources(&layer.channel_data.list)?;
    let data_corner = layer.attributes.layer_position;
    let display_corner = image.attributes.display_window.position;
    let place_in_data = |pixel: Pixel| {
        let x = i64::from(pixel.x) + i64::from(display_corner.0) - i64::from(data_corner.0);
        let y = i64::from(pixel.y) + i64::from(display_corner.1) - i64::from(data_corner.1);
        let x = usize::try_from(x).ok().filter(|&x| x < layer.size.0)?;
        let y = usize::try_from(y).ok().filter(|&y| y < layer.size.1)?;
        Some(y * layer.size.0 + x)
    };

    let mut floats = Vec::with_capacity(size.area());
    for pixel in size.rect().pixels() {
        let mut values = [0.0, 0.0, 0.0, 1.0];
        for (value, source) in values.iter_mut().zip(sources) {
            if let Some(channel) = source {
                let sample = place_in_data(pixel)
                    .map(|place| channel.sample_data.value_by_flat_index(place));
                *value = sample.map_or(0.0, |sample| sample.to_f32());
            }
        }
        floats.push(values);
    }
    Ok(Frame::from_floats(size, floats))
}

/// For red, green, blue and alpha. A lone channel besides alpha is grey. Any other would go unchecked, and is refused.
fn sources(channels: &[Channel]) -> Result<[Option<&Channel>; 4]> {
    let named = |wanted: &str| {
        let mut all = channels.iter();
        all.find(|channel| channel.name.to_string().rsplit('.').next() == Some(wanted))
    };
    let [red, green, blue] = COLOR_NAMES.map(named);
    let alpha = named(ALPHA_NAME);

    let sources = [red, green, blue, alpha];
    if sources.iter().flatten().count() == channels.len() {
        return Ok(sources);
    }
    if channels.len() == 1 + usize::from(alpha.is_some()) {
        let grey = channels
            .iter()
            .find(|channel| alpha.is_none_or(|alpha| alpha.name != channel.name));
        return Ok([grey, grey, grey, alpha]);
    }

    let names = some_of(
        channels.iter().map(|channel| channel.name.to_string()),
        MOST_LISTED,
    );
    Err(
        problem!("its channels are {names}, which is more than one picture")
            .help("save R, G, B and A alone"),
    )
}

pub(crate) fn encode(frame: &Frame) -> Vec<u8> {
    let Size { width, height } = frame.size();
    let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
        let [red, green, blue, alpha] = frame.float_pixel(Pixel::new(x as u32, y as u32));
        (red, green, blue, alpha)
    });

    let mut bytes = Vec::new();
    let image = Image::from_channels((width as usize, height as usize), channels);
    image
        .write()
        .to_buffered(Cursor::new(&mut bytes))
        .expect("a frame is never empty, and memory takes every write");
    bytes
}

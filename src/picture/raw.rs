//! Dumps of pixel memory, read with a layout that the user declares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Frame;
use super::color::{Color, Rgba};
use super::geometry::{Pixel, Size, Stride};
use crate::base::problem::{Result, problem};

/// How the bytes of one pixel are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PixelFormat {
    /// Red, green, blue and alpha bytes.
    #[default]
    #[serde(alias = "rgba8", alias = "rgba8unorm", alias = "RGBA")]
    Rgba,
    /// Blue, green, red and alpha bytes.
    #[serde(alias = "bgra8", alias = "bgra8unorm", alias = "BGRA")]
    Bgra,
    /// Red, green and blue bytes, then one that is ignored.
    Rgbx,
    /// Blue, green and red bytes, then one that is ignored.
    Bgrx,
    /// Red, green and blue bytes.
    #[serde(alias = "rgb8", alias = "RGB")]
    Rgb,
    /// Blue, green and red bytes.
    #[serde(alias = "bgr8", alias = "BGR")]
    Bgr,
    /// A little-endian 16-bit word with red in its top five bits.
    #[serde(alias = "565", alias = "RGB565")]
    Rgb565,
    /// One grey byte.
    #[serde(alias = "grey")]
    Gray,
    /// One byte that indexes a palette.
    Indexed,
}

impl PixelFormat {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Rgba | Self::Bgra | Self::Rgbx | Self::Bgrx => 4,
            Self::Rgb | Self::Bgr => 3,
            Self::Rgb565 => 2,
            Self::Gray | Self::Indexed => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RowOrder {
    #[default]
    TopDown,
    /// As `glReadPixels` returns them.
    BottomUp,
}

/// The layout of a raw dump.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct RawLayout {
    /// Width and height in pixels. For a frame it defaults to the case's `size`.
    pub size: Option<Size>,
    /// The bytes of one pixel.
    #[serde(default)]
    pub format: PixelFormat,
    /// Bytes from one row to the next. Rows are tightly packed by default.
    pub pitch: Option<u32>,
    /// Bytes to skip before the first row.
    #[serde(default)]
    pub offset: u64,
    /// Which row comes first.
    #[serde(default)]
    pub row_order: RowOrder,
    /// The colours of an `indexed` dump.
    #[serde(default)]
    pub palette: Vec<Color>,
}

impl RawLayout {
    pub(crate) fn decode(&self, bytes: &[u8], default_size: Option<Size>) -> Result<Frame> {
        let size = self
            .size
            .or(default_size)
            .ok_or_else(|| problem!("a raw dump needs a `size`"))?;
        let size = size.checked()?;
        let row_bytes = size.width as usize * self.format.bytes();
        let stride = Stride(self.pitch.map_or(row_bytes, |pitch| pitch as usize));
        if stride.0 < row_bytes {
            return Err(problem!(
                "a pitch of {} is less than the {row_bytes} bytes of one row",
                stride.0
            )
            .help("pitch counts bytes, not pixels"));
        }
        let needed = self.offset + stride.0 as u64 * u64::from(size.height - 1) + row_bytes as u64;
        // Without a pitch, bytes to spare mean that the rows are not as long as declared.
        if (bytes.len() as u64) < needed || (self.pitch.is_none() && bytes.len() as u64 > needed) {
            return Err(problem!(
                "the dump holds {} bytes, but {size} pixels in this layout need {needed}",
                bytes.len()
            )
            .help("check its size, format and offset; give a `pitch` if rows are padded or only a part is wanted"));
        }
        let palette: Vec<Rgba> = self.palette.iter().map(|color| color.to_rgba()).collect();
        let mut unlisted = None;
        let frame = Frame::from_fn(size, |pixel| {
            let row = if self.row_order == RowOrder::BottomUp {
                size.height - 1 - pixel.y
            } else {
                pixel.y
            };
            let p = &bytes[self.offset as usize
                + row as usize * stride.0
                + pixel.x as usize * self.format.bytes()..];
            match self.format {
                PixelFormat::Rgba => [p[0], p[1], p[2], p[3]],
                PixelFormat::Bgra => [p[2], p[1], p[0], p[3]],
                PixelFormat::Rgb | PixelFormat::Rgbx => [p[0], p[1], p[2], 255],
                PixelFormat::Bgr | PixelFormat::Bgrx => [p[2], p[1], p[0], 255],
                PixelFormat::Rgb565 => from_565(u16::from_le_bytes([p[0], p[1]])),
                PixelFormat::Gray => [p[0], p[0], p[0], 255],
                PixelFormat::Indexed => {
                    palette.get(usize::from(p[0])).copied().unwrap_or_else(|| {
                        unlisted.get_or_insert((pixel, p[0]));
                        [0; 4]
                    })
                }
            }
        });
        unlisted.map_or(Ok(frame), |(pixel, index): (Pixel, u8)| {
            Err(problem!(
                "pixel {pixel} has the index {index}, but `palette` lists {} colours",
                palette.len()
            ))
        })
    }
}

fn from_565(word: u16) -> Rgba {
    let widen = |value: u16, top: u16| ((value & top) * 255 + top / 2) / top;
    [
        widen(word >> 11, 31) as u8,
        widen(word >> 5, 63) as u8,
        widen(word, 31) as u8,
        255,
    ]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_padded_bottom_up_565() {
        let layout = RawLayout {
            format: PixelFormat::Rgb565,
            pitch: Some(3),
            offset: 1,
            row_order: RowOrder::BottomUp,
            ..Default::default()
        };
        let frame = layout
            .decode(&[9, 0x00, 0xf8, 9, 0x10, 0x04], Some(Size::new(1, 2)))
            .unwrap();
        // 32/63 and 16/31 of 255 are 129.5 and 131.6.
        assert_eq!(frame.pixels(), [[0, 130, 132, 255], [255, 0, 0, 255]]);
    }

    #[test]
    fn a_larger_frame_is_not_read_as_a_smaller_one() {
        let problem = RawLayout::default()
            .decode(&[0; 4 * 4 * 4], Some(Size::new(2, 2)))
            .err()
            .unwrap();
        assert!(problem.message.contains("holds 64 bytes") && problem.message.contains("need 16"));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(1024))]

        #[test]
        fn a_dump_is_read_exactly_when_it_is_long_enough(
            length in 0usize..200, width in 1u32..6, height in 1u32..6, pitch in 0u32..30, offset in 0u64..40,
            format in prop::sample::select(vec![PixelFormat::Bgra, PixelFormat::Rgb, PixelFormat::Rgb565, PixelFormat::Gray]),
        ) {
            let layout = RawLayout { size: Some(Size::new(width, height)), format, pitch: Some(pitch), offset, ..Default::default() };
            let row = width as usize * format.bytes();
            let fits = pitch as usize >= row && offset as usize + ((height - 1) * pitch) as usize + row <= length;
            prop_assert_eq!(layout.decode(&vec![7; length], None).is_ok(), fits);
        }
    }
}

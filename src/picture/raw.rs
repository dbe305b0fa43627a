//! Dumps of pixel memory, read with a layout that the user declares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Frame;
use super::color::{Color, OPAQUE, Rgba};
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

    /// The colour of the pixel that `bytes` starts with. `None` for an index that `palette` lacks.
    #[inline]
    fn color(self, bytes: &[u8], palette: &[Rgba]) -> Option<Rgba> {
        let color = match self {
            Self::Rgba => [bytes[0], bytes[1], bytes[2], bytes[3]],
            Self::Bgra => [bytes[2], bytes[1], bytes[0], bytes[3]],
            Self::Rgb | Self::Rgbx => [bytes[0], bytes[1], bytes[2], OPAQUE],
            Self::Bgr | Self::Bgrx => [bytes[2], bytes[1], bytes[0], OPAQUE],
            Self::Rgb565 => from_565(u16::from_le_bytes([bytes[0], bytes[1]])),
            Self::Gray => [bytes[0], bytes[0], bytes[0], OPAQUE],
            Self::Indexed => *palette.get(usize::from(bytes[0]))?,
        };
        Some(color)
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
        let Some(size) = self.size.or(default_size) else {
            return Err(problem!("a raw dump needs a `size`"));
        };
        let size = size.checked()?;

        let stride = self.stride(size)?;
        self.check_length(bytes.len() as u64, size, stride)?;
        self.read_pixels(bytes, size, stride)
    }

    /// Without padding.
    fn row_bytes(&self, size: Size) -> usize {
        size.width as usize * self.format.bytes()
    }

    fn stride(&self, size: Size) -> Result<Stride> {
        let row_bytes = self.row_bytes(size);
        let Some(pitch) = self.pitch else {
            return Ok(Stride(row_bytes));
        };

        if (pitch as usize) < row_bytes {
            let problem =
                problem!("a pitch of {pitch} is less than the {row_bytes} bytes of one row");
            return Err(problem.help("pitch counts bytes, not pixels"));
        }
        Ok(Stride(pitch as usize))
    }

    fn check_length(&self, length: u64, size: Size, stride: Stride) -> Result<()> {
        // The last row needs no padding.
        let last_row_start = self.offset + stride.0 as u64 * u64::from(size.height - 1);
        let needed = last_row_start + self.row_bytes(size) as u64;

        // Without a pitch, bytes to spare mean that the rows are not as long as declared.
        let fits = match self.pitch {
            Some(_) => length >= needed,
            None => length == needed,
        };
        if fits {
            return Ok(());
        }

        let problem = problem!(
            "the dump holds {length} bytes, but {size} pixels in this layout need {needed}"
        );
        let help = "check its size, format and offset; \
            give a `pitch` if rows are padded or only a part is wanted";
        Err(problem.help(help))
    }

    fn read_pixels(&self, bytes: &[u8], size: Size, stride: Stride) -> Result<Frame> {
        let palette: Vec<Rgba> = self.palette.iter().map(|color| color.to_rgba()).collect();

        let mut first_unlisted = None;
        let frame = Frame::from_fn(size, |pixel| {
            let start = self.start_of(pixel, size, stride);
            let Some(color) = self.format.color(&bytes[start..], &palette) else {
                first_unlisted.get_or_insert(pixel);
                return [0; 4];
            };
            color
        });

        if let Some(pixel) = first_unlisted {
            let index = bytes[self.start_of(pixel, size, stride)];
            return Err(problem!(
                "pixel {pixel} has the index {index}, but `palette` lists {} colours",
                palette.len()
            ));
        }
        Ok(frame)
    }

    /// Where the bytes of a pixel start in the dump.
    #[inline]
    fn start_of(&self, pixel: Pixel, size: Size, stride: Stride) -> usize {
        let row = match self.row_order {
            RowOrder::TopDown => pixel.y,
            RowOrder::BottomUp => size.height - 1 - pixel.y,
        };
        let row_start = self.offset as usize + row as usize * stride.0;
        row_start + pixel.x as usize * self.format.bytes()
    }
}

fn from_565(word: u16) -> Rgba {
    let red = widened(word >> 11, 5);
    let green = widened(word >> 5, 6);
    let blue = widened(word, 5);
    [red, green, blue, OPAQUE]
}

/// The level of 255 that is nearest to the lowest `bits` of `word`.
#[inline]
fn widened(word: u16, bits: u32) -> u8 {
    let top = (1 << bits) - 1;
    let value = word & top;
    ((value * 255 + top / 2) / top) as u8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::seeded;

    #[test]
    fn reads_padded_bottom_up_565() {
        let layout = RawLayout {
            format: PixelFormat::Rgb565,
            pitch: Some(3),
            offset: 1,
            row_order: RowOrder::BottomUp,
            ..Default::default()
        };
        let dump = [9, 0x00, 0xf8, 9, 0x10, 0x04];

        let frame = layout.decode(&dump, Some(Size::new(1, 2))).unwrap();

        // 32/63 and 16/31 of 255 are 129.5 and 131.6.
        assert_eq!(frame.pixels(), [[0, 130, 132, 255], [255, 0, 0, 255]]);
    }

    #[test]
    fn a_larger_frame_is_not_read_as_a_smaller_one() {
        let four_by_four = [0; 4 * 4 * 4];

        let decoded = RawLayout::default().decode(&four_by_four, Some(Size::new(2, 2)));

        let message = decoded.unwrap_err().message;
        assert!(message.contains("holds 64 bytes"));
        assert!(message.contains("need 16"));
    }

    fn formats_of_each_width() -> impl Strategy<Value = PixelFormat> {
        prop::sample::select(vec![
            PixelFormat::Bgra,
            PixelFormat::Rgb,
            PixelFormat::Rgb565,
            PixelFormat::Gray,
        ])
    }

    proptest! {
        #![proptest_config(seeded(1024))]

        #[test]
        fn a_dump_is_read_exactly_when_it_is_long_enough(
            length in 0usize..200,
            width in 1u32..6,
            height in 1u32..6,
            pitch in 0u32..30,
            offset in 0u64..40,
            format in formats_of_each_width(),
        ) {
            let layout = RawLayout {
                size: Some(Size::new(width, height)),
                format,
                pitch: Some(pitch),
                offset,
                ..Default::default()
            };

            let row_bytes = width as usize * format.bytes();
            let last_row_start = offset as usize + ((height - 1) * pitch) as usize;
            let fits = pitch as usize >= row_bytes && last_row_start + row_bytes <= length;

            let dump = vec![7; length];
            prop_assert_eq!(layout.decode(&dump, None).is_ok(), fits);
        }
    }
}

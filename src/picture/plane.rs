//! One layer of one mip level of a texture, in its own format.

use super::Frame;
use super::format::{Format, Numbers};
use super::geometry::{Pixel, Size, Stride};
use super::texel::Texel;

/// An integer counts as a level of this many, where a picture is wanted.
const TOP_LEVEL: f64 = 255.0;

#[derive(Clone, Debug)]
pub(crate) struct Plane {
    pub size: Size,
    pub format: Format,
    /// Rows from the top, with no padding.
    pub bytes: Vec<u8>,
}

impl Plane {
    pub(crate) fn of_texels(
        size: Size,
        format: Format,
        texels: impl Iterator<Item = Texel>,
    ) -> Self {
        let codec = format.codec();
        let mut bytes = Vec::with_capacity(size.area() * format.texel_bytes());
        for texel in texels {
            codec.write(texel, &mut bytes);
        }
        Self {
            size,
            format,
            bytes,
        }
    }

    /// In the format that holds just what the picture does.
    pub(crate) fn of_picture(picture: &Frame) -> Self {
        let format = match (picture.floats(), picture.deep()) {
            (Some(_), _) => Format::FLOATS,
            (_, Some(_)) => Format::DEEP,
            _ => Format::RGBA,
        };
        Self::of_texels(picture.size(), format, texels_of(picture, format))
    }

    pub(crate) fn texel(&self, pixel: Pixel) -> Texel {
        let start = self.size.index(pixel) * self.format.texel_bytes();
        self.format.codec().read(&self.bytes[start..])
    }

    /// Row by row.
    pub(crate) fn texels(&self) -> impl Iterator<Item = Texel> {
        let codec = self.format.codec();
        let texels = self.bytes.chunks_exact(self.format.texel_bytes());
        texels.map(move |bytes| codec.read(bytes))
    }

    /// Depth is grey, and integers are levels.
    pub(crate) fn to_frame(&self) -> Frame {
        let format = self.format;
        if format.is_plain() {
            let stride = Stride(self.size.width as usize * format.texel_bytes());
            return Frame::from_padded_rows(self.size, stride, &self.bytes, format.is_bgra());
        }

        let numbers = format.numbers();
        let channels = format.channels();
        let floats = self.texels().map(|mut texel| {
            match numbers {
                Numbers::Depth => texel = [texel[0], texel[0], texel[0], 1.0],
                Numbers::Uint | Numbers::Sint => {
                    for number in &mut texel[..channels] {
                        *number /= TOP_LEVEL;
                    }
                }
                _ => {}
            }
            texel.map(|number| number as f32)
        });
        Frame::from_floats(self.size, floats.collect())
    }
}

/// A picture's values as they would be stored in `format`, where a level is an integer.
pub(crate) fn texels_of(picture: &Frame, format: Format) -> impl Iterator<Item = Texel> {
    let has_levels = format.is_integer() && picture.floats().is_none();
    let top = if picture.deep().is_some() {
        u16::MAX.into()
    } else {
        TOP_LEVEL
    };
    picture.rect().pixels().map(move |pixel| {
        let texel = picture.float_pixel(pixel).map(f64::from);
        if has_levels {
            texel.map(|number| (number * top).round())
        } else {
            texel
        }
    })
}

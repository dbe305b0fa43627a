//! The frame itself.

use super::color::Rgba;
use super::geometry::{Pixel, Rect, Size, Stride};

/// RGBA rows from the top, with no padding.
#[derive(Clone, PartialEq)]
pub(crate) struct Frame {
    size: Size,
    pixels: Vec<Rgba>,
    /// The stored values of a 16-bit image, of which `pixels` is the rounding.
    deep: Option<Vec<[u16; 4]>>,
}

impl Frame {
    pub(crate) fn new(size: Size, pixels: Vec<Rgba>) -> Self {
        assert_eq!(pixels.len(), size.area(), "pixels must fill the frame");
        Self {
            size,
            pixels,
            deep: None,
        }
    }

    pub(crate) fn from_deep(size: Size, deep: Vec<[u16; 4]>) -> Self {
        let rounded = deep
            .iter()
            .map(|pixel| pixel.map(|value| ((u32::from(value) + 128) / 257) as u8))
            .collect();
        Self {
            deep: Some(deep),
            ..Self::new(size, rounded)
        }
    }

    pub(crate) fn from_fn(size: Size, pixel: impl FnMut(Pixel) -> Rgba) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        let mut pixel = pixel;
        for y in 0..size.height {
            pixels.extend((0..size.width).map(|x| pixel(Pixel::new(x, y))));
        }
        Self::new(size, pixels)
    }

    pub(crate) fn filled(size: Size, color: Rgba) -> Self {
        Self::new(size, vec![color; size.area()])
    }

    /// Row padding ends here.
    pub(crate) fn from_padded_rows(size: Size, stride: Stride, bytes: &[u8], bgra: bool) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        for row in bytes.chunks(stride.0).take(size.height as usize) {
            pixels.extend_from_slice(row[..size.width as usize * 4].as_chunks().0);
        }
        if bgra {
            pixels.iter_mut().for_each(|pixel| pixel.swap(0, 2));
        }
        Self::new(size, pixels)
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn rect(&self) -> Rect {
        self.size.rect()
    }

    pub(crate) fn pixels(&self) -> &[Rgba] {
        &self.pixels
    }

    pub(crate) fn deep(&self) -> Option<&[[u16; 4]]> {
        self.deep.as_deref()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub(crate) fn row(&self, y: u32) -> &[Rgba] {
        &self.pixels[self.size.index(Pixel::new(0, y))..][..self.size.width as usize]
    }

    /// The nearest pixel inside the frame.
    pub(crate) fn clamped(&self, x: i64, y: i64) -> Rgba {
        self[Pixel::new(
            x.clamp(0, i64::from(self.size.width) - 1) as u32,
            y.clamp(0, i64::from(self.size.height) - 1) as u32,
        )]
    }

    pub(crate) fn crop(&self, rect: Rect) -> Self {
        let mut pixels = Vec::with_capacity(rect.area());
        for y in rect.y..rect.bottom() {
            pixels.extend_from_slice(&self.row(y)[rect.x as usize..rect.right() as usize]);
        }
        Self::new(rect.size(), pixels)
    }

    /// A copy in which `rect` shows `patch`, whose own top left lies at `corner`. It has 16 bits if the patch has.
    pub(crate) fn patched(&self, rect: Rect, patch: &Self, corner: Pixel) -> Self {
        let source = |pixel: Pixel| {
            if rect.contains(pixel) {
                (patch, Pixel::new(pixel.x - corner.x, pixel.y - corner.y))
            } else {
                (self, pixel)
            }
        };
        let sources = self.rect().pixels().map(source);
        if patch.deep.is_some() {
            Self::from_deep(
                self.size,
                sources
                    .map(|(frame, pixel)| frame.deep_pixel(pixel))
                    .collect(),
            )
        } else {
            Self::new(
                self.size,
                sources.map(|(frame, pixel)| frame[pixel]).collect(),
            )
        }
    }

    fn deep_pixel(&self, pixel: Pixel) -> [u16; 4] {
        match &self.deep {
            Some(deep) => deep[self.size.index(pixel)],
            None => self[pixel].map(|level| u16::from_le_bytes([level; 2])),
        }
    }

    pub(crate) fn map(&self, change: impl Fn(Rgba) -> Rgba) -> Self {
        Self::new(
            self.size,
            self.pixels.iter().map(|&pixel| change(pixel)).collect(),
        )
    }

    pub(crate) fn flipped(&self, mirrored: bool, upside_down: bool) -> Self {
        let Size { width, height } = self.size;
        Self::from_fn(self.size, |Pixel { x, y }| {
            self[Pixel::new(
                if mirrored { width - 1 - x } else { x },
                if upside_down { height - 1 - y } else { y },
            )]
        })
    }

    /// Identifies the size and every stored value.
    pub(crate) fn digest(&self) -> String {
        let bytes = self.deep().map_or(self.bytes(), bytemuck::cast_slice);
        format!(
            "{}x{}-{}",
            self.size.width,
            self.size.height,
            crate::base::paths::digest(bytes)
        )
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.pixels.iter().all(|pixel| *pixel == self.pixels[0])
    }
}

impl std::ops::Index<Pixel> for Frame {
    type Output = Rgba;

    fn index(&self, pixel: Pixel) -> &Rgba {
        debug_assert!(pixel.x < self.size.width);
        &self.pixels[self.size.index(pixel)]
    }
}

impl std::ops::IndexMut<Pixel> for Frame {
    fn index_mut(&mut self, pixel: Pixel) -> &mut Rgba {
        debug_assert!(pixel.x < self.size.width && self.deep.is_none());
        &mut self.pixels[self.size.index(pixel)]
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Frame({})", self.digest())
    }
}

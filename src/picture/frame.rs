//! A picture in memory.

use std::fmt;
use std::ops::{Index, IndexMut};

use glam::Vec4;

use super::color::{self, Hex, Rgba};
use super::floats::{self, Floats};
use super::geometry::{Pixel, Rect, Size, Stride};
use crate::base::paths;

/// One level of 8 bits in levels of 16: 65,535 is 255 times this.
pub(super) const DEEP_STEPS_PER_LEVEL: u16 = 257;

/// RGBA rows from the top, with no padding.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Frame {
    size: Size,
    pixels: Vec<Rgba>,
    /// The stored values of a 16-bit image, of which `pixels` is the rounding.
    deep: Option<Vec<[u16; 4]>>,
    /// The bits of a float picture's values, of which `pixels` is the part from 0 to 1. All NaNs have the same.
    float_bits: Option<Vec<[u32; 4]>>,
}

impl Frame {
    pub(crate) fn new(size: Size, pixels: Vec<Rgba>) -> Self {
        assert_eq!(pixels.len(), size.area(), "pixels must fill the frame");
        Self {
            size,
            pixels,
            deep: None,
            float_bits: None,
        }
    }

    pub(crate) fn from_deep(size: Size, deep: Vec<[u16; 4]>) -> Self {
        let rounded = deep.iter().map(|pixel| pixel.map(nearest_level)).collect();
        Self {
            deep: Some(deep),
            ..Self::new(size, rounded)
        }
    }

    pub(crate) fn from_floats(size: Size, floats: Vec<Floats>) -> Self {
        let clamped = floats
            .iter()
            .map(|&pixel| color::from_levels(Vec4::from(pixel) * 255.0));
        // Adding zero makes −0 and 0 one number.
        let bits_of = |number: f32| {
            if number.is_nan() {
                f32::NAN
            } else {
                number + 0.0
            }
            .to_bits()
        };
        Self {
            float_bits: Some(floats.iter().map(|pixel| pixel.map(bits_of)).collect()),
            ..Self::new(size, clamped.collect())
        }
    }

    /// Asks for the pixels row by row, from the top left.
    pub(crate) fn from_fn(size: Size, mut color_at: impl FnMut(Pixel) -> Rgba) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            let row = (0..size.width).map(|x| color_at(Pixel::new(x, y)));
            pixels.extend(row);
        }
        Self::new(size, pixels)
    }

    pub(crate) fn filled(size: Size, color: Rgba) -> Self {
        Self::new(size, vec![color; size.area()])
    }

    /// Row padding ends here.
    pub(crate) fn from_padded_rows(size: Size, stride: Stride, bytes: &[u8], bgra: bool) -> Self {
        let row_bytes = size.width as usize * size_of::<Rgba>();

        let mut pixels: Vec<Rgba> = Vec::with_capacity(size.area());
        for padded_row in bytes.chunks(stride.0).take(size.height as usize) {
            let (row, _) = padded_row[..row_bytes].as_chunks();
            pixels.extend_from_slice(row);
        }

        if bgra {
            for pixel in &mut pixels {
                pixel.swap(0, 2);
            }
        }
        Self::new(size, pixels)
    }

    #[inline]
    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn rect(&self) -> Rect {
        self.size.rect()
    }

    #[inline]
    pub(crate) fn pixels(&self) -> &[Rgba] {
        &self.pixels
    }

    /// `None` unless the frame has 16 bits a channel.
    pub(crate) fn deep(&self) -> Option<&[[u16; 4]]> {
        self.deep.as_deref()
    }

    /// `None` unless the frame holds floats.
    pub(crate) fn floats(&self) -> Option<&[Floats]> {
        self.float_bits.as_deref().map(bytemuck::cast_slice)
    }

    /// At the frame's own depth, with 1 for full strength.
    pub(crate) fn float_pixel(&self, pixel: Pixel) -> Floats {
        match self.floats() {
            Some(floats) => floats[self.size.index(pixel)],
            None => self
                .deep_pixel(pixel)
                .map(|level| f32::from(level) / f32::from(u16::MAX)),
        }
    }

    /// Whether the pixel holds a float that its colour cannot stand for.
    #[inline]
    pub(crate) fn is_beyond_colors(&self, pixel: Pixel) -> bool {
        self.floats()
            .is_some_and(|floats| !floats::is_color(floats[self.size.index(pixel)]))
    }

    /// Whether any pixel does.
    pub(crate) fn has_high_range(&self) -> bool {
        self.floats()
            .is_some_and(|floats| !floats.iter().all(|&pixel| floats::is_color(pixel)))
    }

    /// In 8 bits, with all that is above 1 still to be seen.
    pub(crate) fn tone_mapped(&self) -> Self {
        Self::from_fn(self.size, |pixel| {
            floats::tone_mapped(self.float_pixel(pixel))
        })
    }

    /// A pixel as a message gives it: as a case would spell its colour, or else as floats.
    pub(crate) fn spelt(&self, pixel: Pixel) -> String {
        let is_between_levels = |number: &f32| (number * 255.0).fract() != 0.0;
        let is_finer =
            self.floats().is_some() && self.float_pixel(pixel).iter().any(is_between_levels);
        if is_finer || self.is_beyond_colors(pixel) {
            return format!("{:?}", self.float_pixel(pixel));
        }
        Hex(self[pixel]).to_string()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub(crate) fn row(&self, y: u32) -> &[Rgba] {
        let start = self.size.index(Pixel::new(0, y));
        let end = start + self.size.width as usize;
        &self.pixels[start..end]
    }

    /// Of a frame with 8 bits a channel.
    pub(crate) fn pixels_mut(&mut self) -> &mut [Rgba] {
        debug_assert!(self.deep.is_none() && self.float_bits.is_none());
        &mut self.pixels
    }

    pub(crate) fn is_opaque(&self) -> bool {
        let mut rows = self.pixels.chunks(self.size.width.max(1) as usize);
        // Without a branch for each pixel, a row is checked several at a time.
        rows.all(|row| {
            row.iter()
                .fold(true, |all, pixel| all & (pixel[3] == color::OPAQUE))
        })
    }

    /// The nearest pixel inside the frame.
    #[inline] // A diagnosis calls it many times for each pixel.
    pub(crate) fn clamped(&self, x: i64, y: i64) -> Rgba {
        // Not `clamp`, which checks its bounds each time.
        let x = x.min(i64::from(self.size.width) - 1).max(0);
        let y = y.min(i64::from(self.size.height) - 1).max(0);
        self[Pixel::new(x as u32, y as u32)]
    }

    /// A copy of the part in `rect`, with 8 bits a channel.
    pub(crate) fn crop(&self, rect: Rect) -> Self {
        let left = rect.x as usize;
        let right = rect.right() as usize;

        let mut pixels = Vec::with_capacity(rect.area());
        for y in rect.y..rect.bottom() {
            pixels.extend_from_slice(&self.row(y)[left..right]);
        }
        Self::new(rect.size(), pixels)
    }

    /// The top left part of that size, at the frame's own depth.
    pub(crate) fn corner(&self, size: Size) -> Self {
        if self.float_bits.is_some() {
            let floats = size.rect().pixels().map(|pixel| self.float_pixel(pixel));
            return Self::from_floats(size, floats.collect());
        }
        if self.deep.is_none() {
            return self.crop(size.rect());
        }
        let deep = size.rect().pixels().map(|pixel| self.deep_pixel(pixel));
        Self::from_deep(size, deep.collect())
    }

    /// A copy in which `rect` shows `patch`, whose own top left lies at `corner`. It has the patch's depth.
    pub(crate) fn patched(&self, rect: Rect, patch: &Self, corner: Pixel) -> Self {
        let sources = self.rect().pixels().map(|pixel| {
            if rect.contains(pixel) {
                (patch, Pixel::new(pixel.x - corner.x, pixel.y - corner.y))
            } else {
                (self, pixel)
            }
        });

        if patch.float_bits.is_some() {
            let floats = sources.map(|(frame, pixel)| frame.float_pixel(pixel));
            return Self::from_floats(self.size, floats.collect());
        }
        if patch.deep.is_some() {
            let deep = sources.map(|(frame, pixel)| frame.deep_pixel(pixel));
            return Self::from_deep(self.size, deep.collect());
        }

        let mut patched = self.crop(self.rect());
        patched.paste(rect, patch, corner);
        patched
    }

    /// As [`Self::patched`], in place and with 8 bits a channel.
    pub(crate) fn paste(&mut self, rect: Rect, patch: &Self, corner: Pixel) {
        let rect = rect.intersection(self.rect());
        if rect.area() == 0 {
            return;
        }
        let width = rect.width as usize;
        for y in rect.y..rect.bottom() {
            let source = &patch.row(y - corner.y)[(rect.x - corner.x) as usize..][..width];
            let start = self.size.index(Pixel::new(rect.x, y));
            self.pixels_mut()[start..][..width].copy_from_slice(source);
        }
    }

    fn deep_pixel(&self, pixel: Pixel) -> [u16; 4] {
        match &self.deep {
            Some(deep) => deep[self.size.index(pixel)],
            None => self[pixel].map(|level| u16::from(level) * DEEP_STEPS_PER_LEVEL),
        }
    }

    pub(crate) fn map(&self, change: impl Fn(Rgba) -> Rgba) -> Self {
        let pixels = self.pixels.iter().map(|&pixel| change(pixel)).collect();
        Self::new(self.size, pixels)
    }

    pub(crate) fn flipped(&self, mirrored: bool, upside_down: bool) -> Self {
        let Size { width, height } = self.size;
        Self::from_fn(self.size, |Pixel { x, y }| {
            let source_x = if mirrored { width - 1 - x } else { x };
            let source_y = if upside_down { height - 1 - y } else { y };
            self[Pixel::new(source_x, source_y)]
        })
    }

    /// Identifies the size and every stored value.
    pub(crate) fn digest(&self) -> String {
        let stored = match (self.deep(), self.floats()) {
            (Some(deep), _) => bytemuck::cast_slice(deep),
            (_, Some(floats)) => bytemuck::cast_slice(floats),
            _ => self.bytes(),
        };
        let Size { width, height } = self.size;
        format!("{width}x{height}-{}", paths::digest(stored))
    }

    /// Whether it is all one colour.
    pub(crate) fn is_blank(&self) -> bool {
        if let Some(bits) = &self.float_bits {
            return bits.iter().all(|pixel| *pixel == bits[0]);
        }
        self.pixels.iter().all(|pixel| *pixel == self.pixels[0])
    }
}

/// The 8-bit level that is closest to a 16-bit one.
fn nearest_level(deep: u16) -> u8 {
    let step = u32::from(DEEP_STEPS_PER_LEVEL);
    ((u32::from(deep) + step / 2) / step) as u8
}

impl Index<Pixel> for Frame {
    type Output = Rgba;

    #[inline]
    fn index(&self, pixel: Pixel) -> &Rgba {
        debug_assert!(pixel.x < self.size.width);
        &self.pixels[self.size.index(pixel)]
    }
}

impl IndexMut<Pixel> for Frame {
    #[inline]
    fn index_mut(&mut self, pixel: Pixel) -> &mut Rgba {
        debug_assert!(pixel.x < self.size.width);
        // The finer values would not follow the change.
        debug_assert!(self.deep.is_none() && self.float_bits.is_none());
        &mut self.pixels[self.size.index(pixel)]
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({})", self.digest())
    }
}

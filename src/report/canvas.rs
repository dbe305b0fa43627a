//! Draws rectangles, lines and text into a picture.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{
    DrawTarget, Drawable, OriginDimensions, Point, Primitive, RgbColor,
};
use embedded_graphics::primitives::{Line, PrimitiveStyle};
use embedded_graphics::text::{Baseline, Text};
use unifont::Glyph;

use super::lettering;
use crate::picture::Frame;
use crate::picture::color::{OPAQUE, Rgba};
use crate::picture::geometry::{Pixel, Rect, Size};

pub(super) const PAPER: Rgba = [24, 26, 31, 255];
/// Around a picture, and beyond its edge.
pub(super) const WELL: Rgba = [40, 43, 51, 255];
pub(super) const INK: Rgba = [235, 237, 240, 255];
pub(super) const FAINT: Rgba = [160, 166, 178, 255];
pub(super) const RED: Rgba = [255, 112, 102, 255];
pub(super) const GREEN: Rgba = [96, 214, 130, 255];
pub(super) const CYAN: Rgba = [64, 224, 255, 255];
pub(super) const YELLOW: Rgba = [255, 209, 77, 255];

pub(super) const SMALL: &MonoFont<'_> = &iso_8859_1::FONT_6X10;
pub(super) const BODY: &MonoFont<'_> = &iso_8859_1::FONT_8X13;
pub(super) const LARGE: &MonoFont<'_> = &iso_8859_1::FONT_10X20;

/// The side of a square of the checkerboard, in pixels.
const SQUARE: u32 = 6;
const LIGHT_SQUARE: u32 = 204;
const DARK_SQUARE: u32 = 140;

/// A stored pixel as it looks over a checkerboard; `at` is its place on the page.
#[inline]
pub(super) fn over_checkerboard(pixel: Rgba, at: Pixel) -> Rgba {
    if pixel[3] == OPAQUE {
        return pixel;
    }
    let is_light = (at.x / SQUARE + at.y / SQUARE).is_multiple_of(2);
    let square = if is_light { LIGHT_SQUARE } else { DARK_SQUARE };

    let [red, green, blue, alpha] = pixel.map(u32::from);
    // Half of the divisor makes the division round to the nearest level.
    let behind = square * (255 - alpha) + 127;
    [
        ((red * alpha + behind) / 255) as u8,
        ((green * alpha + behind) / 255) as u8,
        ((blue * alpha + behind) / 255) as u8,
        255,
    ]
}

/// Whatever is drawn beyond its edges is left out.
pub(super) struct Canvas(pub Frame);

impl Canvas {
    pub(super) fn new(size: Size) -> Self {
        Self(Frame::filled(size, PAPER))
    }

    /// Changes each pixel of `rect`, given its place and its colour so far.
    pub(super) fn repaint(&mut self, rect: Rect, color: impl Fn(Pixel, Rgba) -> Rgba) {
        let visible = rect.intersection(self.0.rect());
        for y in visible.y..visible.bottom() {
            for (x, pixel) in (visible.x..).zip(self.row_of(visible, y)) {
                *pixel = color(Pixel::new(x, y), *pixel);
            }
        }
    }

    pub(super) fn fill(&mut self, rect: Rect, color: Rgba) {
        self.repaint(rect, |_, _| color);
    }

    /// Each of its pixels as a square with this side, over a checkerboard.
    pub(super) fn picture(&mut self, corner: Pixel, picture: &Frame, side: u32) {
        let Size { width, height } = picture.size();
        let rect =
            Rect::new(corner.x, corner.y, width * side, height * side).intersection(self.0.rect());
        let mut enlarged = vec![PAPER; (width * side) as usize];
        for y in rect.y..rect.bottom() {
            let down = y - corner.y;
            if down.is_multiple_of(side) {
                for (square, &pixel) in enlarged
                    .chunks_mut(side as usize)
                    .zip(picture.row(down / side))
                {
                    square.fill(pixel);
                }
            }
            self.row_of(rect, y)
                .copy_from_slice(&enlarged[..rect.width as usize]);
        }
        if !picture.is_opaque() {
            self.repaint(rect, |at, pixel| over_checkerboard(pixel, at));
        }
    }

    /// `rect` lies on the page.
    fn row_of(&mut self, rect: Rect, y: u32) -> &mut [Rgba] {
        if rect.width == 0 {
            return &mut [];
        }
        let start = self.0.size().index(Pixel::new(rect.x, y));
        &mut self.0.pixels_mut()[start..][..rect.width as usize]
    }

    /// Just outside `rect`.
    pub(super) fn outline(&mut self, rect: Rect, color: Rgba) {
        let outer = rect.grown(1, self.0.size());
        let last_column = outer.right().saturating_sub(1);
        let last_row = outer.bottom().saturating_sub(1);

        self.fill(Rect::new(outer.x, outer.y, outer.width, 1), color);
        self.fill(Rect::new(outer.x, last_row, outer.width, 1), color);
        self.fill(Rect::new(outer.x, outer.y, 1, outer.height), color);
        self.fill(Rect::new(last_column, outer.y, 1, outer.height), color);
    }

    pub(super) fn line(&mut self, from: [i32; 2], to: [i32; 2], color: Rgba) {
        let style = PrimitiveStyle::with_stroke(without_alpha(color), 1);
        let line = Line::new(from.into(), to.into()).into_styled(style);
        let Ok(()) = line.draw(self);
    }

    /// One line, in any script.
    pub(super) fn text(&mut self, x: u32, y: u32, text: &str, font: &MonoFont<'_>, color: Rgba) {
        let style = MonoTextStyle::new(font, without_alpha(color));
        let cell = font.character_size;
        let mut corner = Point::new(x as i32, y as i32);
        let mut next_x = corner.x;
        for character in lettering::from_left_to_right(text).chars() {
            // An accent has no columns, and goes over the letter before it.
            let width = lettering::columns_of(character) as u32 * cell.width;
            if width > 0 {
                corner.x = next_x;
                next_x += width as i32;
            }

            if let Some(glyph) = lettering::glyph_beyond_latin(character) {
                // Its glyphs are of one height, whatever the font. They share its baseline.
                let rise = lettering::GLYPH_BASELINE - font.baseline as i32;
                self.glyph(corner - Point::new(0, rise), glyph, color);
            } else {
                let mut bytes = [0; 4];
                let letter = character.encode_utf8(&mut bytes);
                let Ok(_) = Text::with_baseline(letter, corner, style, Baseline::Top).draw(self);
            }
        }
    }

    fn glyph(&mut self, corner: Point, glyph: &Glyph, color: Rgba) {
        let places = Size::new(glyph.get_width() as u32, lettering::GLYPH_HEIGHT)
            .rect()
            .pixels();
        let inked = places.filter(|at| glyph.get_pixel(at.x as usize, at.y as usize));
        let points = inked.map(|at| corner + Point::new(at.x as i32, at.y as i32));
        let Ok(()) = self
            .draw_iter(points.map(|point| embedded_graphics::Pixel(point, without_alpha(color))));
    }
}

fn without_alpha([red, green, blue, _]: Rgba) -> Rgb888 {
    Rgb888::new(red, green, blue)
}

impl OriginDimensions for Canvas {
    fn size(&self) -> embedded_graphics::geometry::Size {
        let size = self.0.size();
        embedded_graphics::geometry::Size::new(size.width, size.height)
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = embedded_graphics::Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for embedded_graphics::Pixel(at, color) in pixels {
            // A negative coordinate wraps round to one far beyond the page.
            let pixel = Pixel::new(at.x as u32, at.y as u32);
            if self.0.rect().contains(pixel) {
                self.0[pixel] = [color.r(), color.g(), color.b(), 255];
            }
        }
        Ok(())
    }
}

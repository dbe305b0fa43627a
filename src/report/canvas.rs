//! Draws rectangles, lines and text into a picture.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{
    DrawTarget, Drawable, OriginDimensions, Point, Primitive, RgbColor,
};
use embedded_graphics::primitives::{Line, PrimitiveStyle};
use embedded_graphics::text::{Baseline, Text};

use crate::picture::Frame;
use crate::picture::color::Rgba;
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

/// The font has no `…`.
const ELLIPSIS: &str = "...";

/// A stored pixel as it looks over a checkerboard; `at` is its place on the page.
pub(super) fn over_checkerboard(pixel: Rgba, at: Pixel) -> Rgba {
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

pub(super) fn text_width(text: &str, font: &MonoFont<'_>) -> u32 {
    text.chars().count() as u32 * font.character_size.width
}

/// How many characters fit into `width` pixels.
pub(super) fn columns_in(width: u32, font: &MonoFont<'_>) -> usize {
    (width / font.character_size.width) as usize
}

/// Breaks text at spaces, and inside words that are too long, into between one and `most` lines.
pub(super) fn wrapped(text: &str, columns: usize, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_whitespace() {
        let characters: Vec<char> = word.chars().collect();
        for piece in characters.chunks(columns) {
            if line.chars().count() + piece.len() >= columns && !line.is_empty() {
                lines.push(line);
                line = String::new();
            }
            if !line.is_empty() {
                line.push(' ');
            }
            line.extend(piece);
        }
    }
    lines.push(line);

    if lines.len() > most {
        lines.truncate(most);
        let last = &mut lines[most - 1];
        *last = last.chars().take(columns - ELLIPSIS.len()).collect();
        last.push_str(ELLIPSIS);
    }
    lines
}

/// Whatever is drawn beyond its edges is left out.
pub(super) struct Canvas(pub Frame);

impl Canvas {
    pub(super) fn new(size: Size) -> Self {
        Self(Frame::filled(size, PAPER))
    }

    pub(super) fn paint(&mut self, rect: Rect, mut color: impl FnMut(Pixel) -> Rgba) {
        let visible = rect.intersection(self.0.rect());
        for y in visible.y..visible.bottom() {
            for x in visible.x..visible.right() {
                let pixel = Pixel::new(x, y);
                self.0[pixel] = color(pixel);
            }
        }
    }

    pub(super) fn fill(&mut self, rect: Rect, color: Rgba) {
        self.paint(rect, |_| color);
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

    /// The font is Latin-1; anything else shows as `?`.
    pub(super) fn text(&mut self, x: u32, y: u32, text: &str, font: &MonoFont<'_>, color: Rgba) {
        let text = text
            .replace('−', "-")
            .replace('→', "->")
            .replace('…', ELLIPSIS)
            .replace(char::is_control, " ");
        let corner = Point::new(x as i32, y as i32);
        let style = MonoTextStyle::new(font, without_alpha(color));
        let Ok(_) = Text::with_baseline(&text, corner, style, Baseline::Top).draw(self);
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

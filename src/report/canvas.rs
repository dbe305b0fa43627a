//! Draws rectangles, lines, text and enlarged frames into a picture.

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
pub(super) const WELL: Rgba = [40, 43, 51, 255];
pub(super) const INK: Rgba = [235, 237, 240, 255];
pub(super) const FAINT: Rgba = [160, 166, 178, 255];
pub(super) const RED: Rgba = [255, 112, 102, 255];
pub(super) const GREEN: Rgba = [96, 214, 130, 255];
pub(super) const YELLOW: Rgba = [255, 209, 77, 255];

pub(super) const SMALL: &MonoFont<'_> = &iso_8859_1::FONT_6X10;
pub(super) const BODY: &MonoFont<'_> = &iso_8859_1::FONT_8X13;
pub(super) const LARGE: &MonoFont<'_> = &iso_8859_1::FONT_10X20;

pub(super) struct Canvas(pub Frame);

/// A stored pixel as it looks over a checkerboard; `at` is its place on the page.
pub(super) fn over_checkerboard(pixel: Rgba, at: Pixel) -> Rgba {
    let (alpha, square) = (
        u32::from(pixel[3]),
        if (at.x / 6 + at.y / 6).is_multiple_of(2) {
            204
        } else {
            140
        },
    );
    let [r, g, b, _] =
        pixel.map(|value| ((u32::from(value) * alpha + square * (255 - alpha) + 127) / 255) as u8);
    [r, g, b, 255]
}

/// Breaks text at spaces, and inside words that are too long, into at most `most` lines.
pub(super) fn wrapped(text: &str, columns: usize, most: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(columns) {
            match lines
                .last_mut()
                .filter(|line| line.is_empty() || line.chars().count() + piece.len() < columns)
            {
                Some(line) => {
                    line.extend((!line.is_empty()).then_some(&' ').into_iter().chain(piece))
                }
                None => lines.push(piece.iter().collect()),
            }
        }
    }
    if lines.len() > most {
        lines.truncate(most);
        lines[most - 1] = lines[most - 1]
            .chars()
            .take(columns - 3)
            .chain("...".chars())
            .collect();
    }
    lines
}

impl Canvas {
    pub(super) fn new(size: Size) -> Self {
        Self(Frame::filled(size, PAPER))
    }

    pub(super) fn paint(&mut self, rect: Rect, mut color: impl FnMut(Pixel) -> Rgba) {
        rect.intersection(self.0.rect())
            .pixels()
            .for_each(|pixel| self.0[pixel] = color(pixel));
    }

    pub(super) fn fill(&mut self, rect: Rect, color: Rgba) {
        self.paint(rect, |_| color);
    }

    /// Just outside `rect`.
    pub(super) fn outline(&mut self, rect: Rect, color: Rgba) {
        let Rect {
            x,
            y,
            width,
            height,
        } = rect.grown(1, self.0.size());
        let sides = [
            [x, y, width, 1],
            [x, (y + height).saturating_sub(1), width, 1],
            [x, y, 1, height],
            [(x + width).saturating_sub(1), y, 1, height],
        ];
        sides
            .into_iter()
            .for_each(|side| self.fill(side.into(), color));
    }

    pub(super) fn line(&mut self, from: [i32; 2], to: [i32; 2], [r, g, b, _]: Rgba) {
        let Ok(()) = Line::new(from.into(), to.into())
            .into_styled(PrimitiveStyle::with_stroke(Rgb888::new(r, g, b), 1))
            .draw(self);
    }

    /// The font is Latin-1; anything else shows as `?`.
    pub(super) fn text(
        &mut self,
        x: u32,
        y: u32,
        text: &str,
        font: &MonoFont<'_>,
        [r, g, b, _]: Rgba,
    ) {
        let text = text
            .replace('−', "-")
            .replace('→', "->")
            .replace('…', "...")
            .replace(char::is_control, " ");
        let Ok(_) = Text::with_baseline(
            &text,
            Point::new(x as i32, y as i32),
            MonoTextStyle::new(font, Rgb888::new(r, g, b)),
            Baseline::Top,
        )
        .draw(self);
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> embedded_graphics::geometry::Size {
        <[u32; 2]>::from(self.0.size()).into()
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
            let pixel = Pixel::new(at.x as u32, at.y as u32);
            if self.0.rect().contains(pixel) {
                self.0[pixel] = [color.r(), color.g(), color.b(), 255];
            }
        }
        Ok(())
    }
}

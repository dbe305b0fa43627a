//! Pixels against a picture in text.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::case::values::Literal;
use crate::picture::Frame;
use crate::picture::color::Color;
use crate::picture::geometry::{Pixel, Rect, Tally};
use crate::resolve::texture::Legend;
use crate::results::Verdict;

const WILDCARD: char = '?';
/// The first of these that the legend lacks stands for a colour that it lacks.
const STRANGERS: &str = "!*@%&";
const LAST_STRANGER: char = '¿';

/// The pixels match the text; `?` matches anything.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Mask {
    /// The pixel of the first character. `[0, 0]` by default.
    #[serde(default)]
    at: [i32; 2],
    /// One character a pixel.
    rows: Vec<Literal>,
    legend: Legend,
}

/// A mask, laid over the frame.
struct PlacedMask<'a> {
    mask: &'a Mask,
    frame: &'a Frame,
    tolerance: u8,
    rect: Rect,
    /// Row by row; `None` under a wildcard.
    colors: Vec<Option<Color>>,
}

impl Assertion for Mask {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (size, colors) = self.legend.read(&self.rows, Some(WILDCARD))?;
        require!(
            colors.iter().any(Option::is_some),
            "rows",
            "every character is `?`, so this checks nothing"
        );
        let [x, y] = self.at;
        let rect = subject.area(
            Some(Area([x, y, size.width as i32, size.height as i32])),
            "at",
        )?;
        let placed = PlacedMask {
            mask: &self,
            frame: subject.frame,
            tolerance: subject.tolerance,
            rect,
            colors,
        };

        let Some(wrong) = Tally::of(rect.pixels().filter(|&pixel| placed.is_wrong(pixel))) else {
            return Ok(Verdict::pass(format!("{rect} matches the mask"), rect));
        };
        let first = wrong.first;
        let wanted = placed
            .wanted(first)
            .map(|color| color.to_string())
            .unwrap_or_default();
        let found = subject.frame.spelt(first);
        let message = format!("expected {wanted} at {first}, found {found}; wrong: {wrong}");
        Ok(Verdict::fail(message, wrong.bounds)
            .with_detail(placed.text_diff())
            .measured(wrong.count))
    }
}

impl PlacedMask<'_> {
    fn wanted(&self, pixel: Pixel) -> Option<Color> {
        let inside = Pixel::new(pixel.x - self.rect.x, pixel.y - self.rect.y);
        self.colors[self.rect.size().index(inside)]
    }

    fn has_color(&self, pixel: Pixel, color: Color) -> bool {
        let matcher = color.matcher(self.tolerance);
        matcher.matches_at(self.frame, pixel)
    }

    fn is_wrong(&self, pixel: Pixel) -> bool {
        self.wanted(pixel)
            .is_some_and(|color| !self.has_color(pixel, color))
    }

    fn stranger(&self) -> char {
        let legend = &self.mask.legend.0;
        let mut symbols = STRANGERS.chars();
        symbols
            .find(|symbol| !legend.contains_key(&symbol.to_string()))
            .unwrap_or(LAST_STRANGER)
    }

    /// What the legend calls the pixel's colour.
    fn symbol_at(&self, pixel: Pixel) -> Option<char> {
        let mut legend = self.mask.legend.0.iter();
        let (symbol, _) = legend.find(|(_, color)| self.has_color(pixel, **color))?;
        symbol.chars().next()
    }

    /// The mask's rows against the same rows with the wrong pixels as they are.
    fn text_diff(&self) -> String {
        let stranger = self.stranger();
        let mut expected = String::new();
        let mut found = String::new();
        for (y, Literal(row)) in (self.rect.y..).zip(&self.mask.rows) {
            let mut seen = String::new();
            for (x, given) in (self.rect.x..).zip(row.chars()) {
                let pixel = Pixel::new(x, y);
                if self.is_wrong(pixel) {
                    seen.push(self.symbol_at(pixel).unwrap_or(stranger));
                } else {
                    seen.push(given);
                }
            }
            expected += &format!("{y:>4} {row}\n");
            found += &format!("{y:>4} {seen}\n");
        }
        let mut text =
            format!("- expected, + found; `{stranger}` is a colour that the legend lacks\n");
        for change in similar::TextDiff::from_lines(&expected, &found).iter_all_changes() {
            text += &format!("{}{change}", change.tag());
        }
        text.trim_end().to_owned()
    }
}

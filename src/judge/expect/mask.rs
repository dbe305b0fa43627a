//! Pixels against a picture in text.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::case::values::Literal;
use crate::picture::color::Hex;
use crate::picture::geometry::{Pixel, Tally};
use crate::resolve::texture::Legend;
use crate::results::Verdict;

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

impl Assertion for Mask {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (size, colors) = self.legend.read(&self.rows, Some('?'))?;
        require!(
            colors.iter().any(Option::is_some),
            "rows",
            "every character is `?`, so this checks nothing"
        );
        let rect = subject.area(
            Some(Area([
                self.at[0],
                self.at[1],
                size.width as i32,
                size.height as i32,
            ])),
            "at",
        )?;
        let wanted =
            |pixel: Pixel| colors[size.index(Pixel::new(pixel.x - rect.x, pixel.y - rect.y))];
        let is_wrong = |pixel: &Pixel| {
            wanted(*pixel).is_some_and(|color| {
                !color
                    .matcher(subject.tolerance)
                    .matches(subject.frame[*pixel])
            })
        };
        let Some(wrong) = Tally::of(rect.pixels().filter(is_wrong)) else {
            return Ok(Verdict::pass(format!("{rect} matches the mask"), rect));
        };

        let stranger = "!*@%&"
            .chars()
            .find(|symbol| !self.legend.0.contains_key(&symbol.to_string()))
            .unwrap_or('¿');
        let symbol = |pixel: Pixel| {
            let known = self.legend.0.iter().find(|(_, color)| {
                color
                    .matcher(subject.tolerance)
                    .matches(subject.frame[pixel])
            });
            known
                .and_then(|(key, _)| key.chars().next())
                .unwrap_or(stranger)
        };
        let (mut expected, mut found) = (String::new(), String::new());
        for (y, Literal(row)) in (rect.y..).zip(&self.rows) {
            let seen: String = (rect.x..)
                .map(|x| Pixel::new(x, y))
                .zip(row.chars())
                .map(|(pixel, given)| {
                    if is_wrong(&pixel) {
                        symbol(pixel)
                    } else {
                        given
                    }
                })
                .collect();
            expected += &format!("{y:>4} {row}\n");
            found += &format!("{y:>4} {seen}\n");
        }
        let diff = similar::TextDiff::from_lines(&expected, &found);
        let lines: String = diff
            .iter_all_changes()
            .map(|change| format!("{}{change}", change.tag()))
            .collect();
        let (color, first) = (
            wanted(wrong.first)
                .map(|color| color.to_string())
                .unwrap_or_default(),
            wrong.first,
        );
        Ok(Verdict {
            detail: Some(format!(
                "- expected, + found; `{stranger}` is a colour that the legend lacks\n{}",
                lines.trim_end()
            )),
            ..Verdict::fail(
                format!(
                    "expected {color} at {first}, found {}; wrong: {wrong}",
                    Hex(subject.frame[first])
                ),
                wrong.bounds,
            )
            .measured(wrong.count)
        })
    }
}

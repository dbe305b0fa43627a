//! Pictures written as rows of characters.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Result, require};
use crate::case::values::Literal;
use crate::picture::color::Color;
use crate::picture::geometry::Size;

/// Colours by character.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Legend(pub BTreeMap<String, Color>);

impl Legend {
    /// The size of `rows` and their colours, with `None` for the `wildcard`.
    pub(crate) fn read(
        &self,
        rows: &[Literal],
        wildcard: Option<char>,
    ) -> Result<(Size, Vec<Option<Color>>)> {
        self.check_keys(wildcard)?;

        let width = rows.first().map_or(0, |row| row.0.chars().count());
        let size = Size::new(width as u32, rows.len() as u32);
        let size = size.checked().map_err(|problem| problem.key("rows"))?;

        let mut colors = Vec::new();
        for (y, Literal(row)) in rows.iter().enumerate() {
            let found = row.chars().count();
            require!(
                found == width,
                "rows",
                "row {y} has {found} characters, but the first has {width}"
            );

            for symbol in row.chars() {
                let color = self.color_of(symbol);
                require!(
                    color.is_some() || Some(symbol) == wildcard,
                    "rows",
                    "row {y} has `{symbol}`, which is not in the legend"
                );
                colors.push(color);
            }
        }
        Ok((size, colors))
    }

    fn check_keys(&self, wildcard: Option<char>) -> Result<()> {
        for key in self.0.keys() {
            require!(
                key.chars().count() == 1,
                "legend",
                "the legend's key `{key}` is not a single character"
            );
            require!(
                key.chars().next() != wildcard,
                "legend",
                "`{key}` matches anything, so it cannot be in the legend"
            );
        }
        Ok(())
    }

    fn color_of(&self, symbol: char) -> Option<Color> {
        // On the stack, since this is asked for every texel.
        let mut bytes = [0; 4];
        let key: &str = symbol.encode_utf8(&mut bytes);
        self.0.get(key).copied()
    }
}

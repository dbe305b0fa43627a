//! Lays out the text in a picture. Beyond Latin-1, its letters are those of GNU Unifont.

use std::collections::BTreeSet;

use embedded_graphics::mono_font::MonoFont;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_script::{Script, UnicodeScript};
use unicode_width::UnicodeWidthChar;
use unifont::Glyph;

use crate::base::words::some_of;

pub(super) const GLYPH_HEIGHT: u32 = 16;
/// The lowest row of a capital letter.
pub(super) const GLYPH_BASELINE: i32 = 13;

const LAST_OF_LATIN_1: char = 'ÿ';

/// The Latin font has no `…`.
const ELLIPSIS: &str = "...";

/// Further characters that cannot be drawn are only counted.
const MOST_NAMED: usize = 4;

/// Their letters join or change places by rules that only a font's own tables hold.
const UNSHAPED_SCRIPTS: [Script; 17] = [
    Script::Balinese,
    Script::Bengali,
    Script::Devanagari,
    Script::Gujarati,
    Script::Gurmukhi,
    Script::Javanese,
    Script::Kannada,
    Script::Khmer,
    Script::Malayalam,
    Script::Mongolian,
    Script::Myanmar,
    Script::Nko,
    Script::Oriya,
    Script::Sinhala,
    Script::Syriac,
    Script::Tamil,
    Script::Telugu,
];

pub(super) fn glyph_beyond_latin(character: char) -> Option<&'static Glyph> {
    if character <= LAST_OF_LATIN_1 {
        return None;
    }
    unifont::get_glyph(character)
}

/// Joiners, selectors and marks of direction, which could turn our own words round.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

fn lacks_glyph(character: char) -> bool {
    character > LAST_OF_LATIN_1 && glyph_beyond_latin(character).is_none()
}

fn code_of(character: char) -> String {
    format!("<U+{:04X}>", u32::from(character))
}

/// With only characters that can be drawn. Any other is spelt as its code.
fn drawable(text: &str) -> String {
    let mut spelt = String::new();
    for character in text.chars() {
        match character {
            '−' => spelt.push('-'),
            '→' => spelt.push_str("->"),
            '…' => spelt.push_str(ELLIPSIS),
            _ if character.is_control() => spelt.push(' '),
            _ if is_invisible(character) => {}
            _ if lacks_glyph(character) => spelt.push_str(&code_of(character)),
            _ => spelt.push(character),
        }
    }
    spelt
}

/// The characters of one line as they are drawn, with Arabic's letters joined.
pub(super) fn from_left_to_right(text: &str) -> String {
    let text = drawable(text);
    if text.is_ascii() {
        return text;
    }
    let joined = ar_reshaper::reshape_line(&text);
    let directions = ParagraphBidiInfo::new(&joined, Some(Level::ltr()));
    let (levels, runs) = directions.visual_runs(0..joined.len());
    let mut ordered = String::new();
    for run in runs {
        if levels[run.start].is_rtl() {
            ordered.extend(joined[run].chars().rev().map(mirrored));
        } else {
            ordered.push_str(&joined[run]);
        }
    }
    ordered
}

/// A bracket that opens faces the way that its text runs.
fn mirrored(character: char) -> char {
    const PAIRS: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];
    match PAIRS.iter().find(|pair| pair.contains(&character)) {
        Some(&[open, close]) if character == open => close,
        Some(&[open, _]) => open,
        None => character,
    }
}

/// What a picture should say of these texts, if it cannot draw them as they are written.
pub(super) fn shortcomings<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut missing = BTreeSet::new();
    let mut unshaped = BTreeSet::new();
    for character in texts
        .flat_map(str::chars)
        .filter(|character| !character.is_ascii())
    {
        if lacks_glyph(character) {
            missing.insert(code_of(character));
        } else if UNSHAPED_SCRIPTS.contains(&character.script()) {
            unshaped.insert(character.script().full_name());
        }
    }

    let mut parts = Vec::new();
    if !missing.is_empty() {
        parts.push(format!("has no glyph for {}", some_of(missing, MOST_NAMED)));
    }
    if !unshaped.is_empty() {
        parts.push(format!(
            "draws {} letter by letter, unjoined",
            some_of(unshaped, MOST_NAMED)
        ));
    }
    (!parts.is_empty()).then(|| format!("This picture's font {}.", parts.join(", and ")))
}

pub(super) fn columns_of(character: char) -> usize {
    match glyph_beyond_latin(character) {
        Some(_) if character.width() == Some(0) => 0,
        Some(glyph) if glyph.is_fullwidth() => 2,
        _ => 1,
    }
}

fn columns(text: &str) -> usize {
    text.chars().map(columns_of).sum()
}

pub(super) fn text_width(text: &str, font: &MonoFont<'_>) -> u32 {
    columns(&drawable(text)) as u32 * font.character_size.width
}

/// How many Latin letters fit into `width` pixels.
pub(super) fn columns_in(width: u32, font: &MonoFont<'_>) -> usize {
    (width / font.character_size.width) as usize
}

/// As much of the text as fits, and the rest. The first character always does.
fn split_to_fit(text: &str, room: usize) -> (&str, &str) {
    let mut used = 0;
    for (place, character) in text.char_indices() {
        used += columns_of(character);
        if used > room && place > 0 {
            return text.split_at(place);
        }
    }
    (text, "")
}

/// Breaks text at spaces, and inside words that are too long, into between one and `most` lines.
pub(super) fn wrapped(text: &str, room: usize, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for mut word in drawable(text).split_whitespace() {
        while !word.is_empty() {
            let (piece, rest) = split_to_fit(word, room);
            word = rest;
            if columns(&line) + columns(piece) >= room && !line.is_empty() {
                lines.push(std::mem::take(&mut line));
            }
            if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(piece);
        }
    }
    lines.push(line);

    if lines.len() > most {
        lines.truncate(most);
        let (start, _) = split_to_fit(&lines[most - 1], room - ELLIPSIS.len());
        lines[most - 1] = format!("{start}{ELLIPSIS}");
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::geometry::Size;
    use crate::report::canvas::{BODY, Canvas, INK};

    #[test]
    fn every_letter_has_a_picture_of_its_own() {
        let pictures = [
            "?", "水", "火", "ж", "λ", "한", "ש", "ก", "e", "e\u{301}", "🔥", "💧",
        ]
        .map(|text| {
            let mut page = Canvas::new(Size::new(100, 24));
            page.text(2, 4, text, BODY, INK);
            page.0.digest()
        });
        assert_eq!(BTreeSet::from_iter(&pictures).len(), pictures.len());
    }

    #[test]
    fn hebrew_and_arabic_run_from_the_right() {
        assert_eq!(from_left_to_right("ui/אב.png"), "ui/בא.png");
        assert_eq!(from_left_to_right("א(ב)ג"), "ג(ב)א");
        // Beh in its initial form, and left of it in its final one.
        assert_eq!(from_left_to_right("بب"), "\u{fe90}\u{fe91}");
        assert_eq!(from_left_to_right("a\u{202e}bc"), "abc");
    }

    #[test]
    fn wide_letters_take_two_columns() {
        assert_eq!(wrapped("水水水水水", 4, 3), ["水水", "水水", "水"]);
    }

    #[test]
    fn what_cannot_be_drawn_is_named() {
        assert_eq!(from_left_to_right("a🔥"), "a<U+1F525>");
        assert_eq!(shortcomings(["水 ж é"].into_iter()), None);
        assert_eq!(
            shortcomings(["🔥", "जल"].into_iter()).unwrap(),
            "This picture's font has no glyph for <U+1F525>, and draws Devanagari letter by letter, unjoined."
        );
    }
}

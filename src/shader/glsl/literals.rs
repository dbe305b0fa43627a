//! Cuts float literals down to the digits that a float has.
//!
//! glslang works constants out in double precision, where further digits would count as they do on no driver:
//! `int(degrees(3.1415926535))` would be 179.

use crate::input::params::in_identifier;

pub(super) fn in_single_precision(line: &str) -> String {
    let mut changed = String::with_capacity(line.len());
    let mut rest = line;
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        changed += shortened(word).as_deref().unwrap_or(word);
        rest = after;
    }
    changed
}

/// Of the name or the number that the text starts with, or else of its first character.
fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.');
    let mut previous = ' ';
    for (place, letter) in text.char_indices() {
        let signs_exponent = matches!((previous, letter), ('e' | 'E', '+' | '-'));
        if !(in_identifier(letter) || is_number && (letter == '.' || signs_exponent)) {
            return if place == 0 { letter.len_utf8() } else { place };
        }
        previous = letter;
    }
    text.len()
}

/// `None` unless it is a float with more digits than it needs.
fn shortened(word: &str) -> Option<String> {
    let digits = word.strip_suffix(['f', 'F']).unwrap_or(word);
    if !digits.contains('.') {
        return None;
    }
    let single: f32 = digits.parse().ok()?;
    let short = format!("{single:?}");
    (single.is_finite() && short.len() < digits.len()).then_some(short)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_beyond_single_precision_are_cut() {
        let line = "x1.yy = 3.1415926535 * .70000000001f - 1.00000000001e-3 + 0.1;";
        assert_eq!(
            in_single_precision(line),
            "x1.yy = 3.1415927 * 0.7 - 0.001 + 0.1;"
        );

        for kept in [
            "16777217",
            "3.1415926535lf",
            "0x1e+5",
            "1.00000000000e99",
            "a[1].e+2",
            "é 2.",
        ] {
            assert_eq!(in_single_precision(kept), kept);
        }
    }
}

//! Numbers and users' text, made fit for a sentence, a terminal or a shell.

use std::borrow::Cow;

/// A CI runner obeys these anywhere in a line.
const COMMAND_MARKS: [&str; 2] = ["##[", "##vso["];

/// The count and the noun, as in `1 pixel` and `2 pixels`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// The first few items, and how many more there are.
pub(crate) fn some_of<T: ToString>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown = Vec::new();
    for item in items.by_ref().take(most) {
        shown.push(item.to_string());
    }

    let list = shown.join(", ");
    match items.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// Rounded to `places`, and never negative zero.
pub(crate) fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    let rounded = (value * scale).round() / scale;

    // Adding zero changes nothing but the sign of a negative zero.
    rounded + 0.0
}

/// An offset such as `(−0.50, +0.25)`.
pub(crate) fn signed_pair(dx: f64, dy: f64) -> String {
    format!("({}, {})", signed(dx), signed(dy))
}

fn signed(value: f64) -> String {
    let value = rounded(value, 2);
    if value == 0.0 {
        return "0.00".to_owned();
    }
    format!("{value:+.2}").replace('-', "−")
}

/// In the largest binary unit of which there is at least one.
pub(crate) fn bytes(count: u64) -> String {
    const STEP: f64 = 1024.0;

    let mut amount = count as f64;
    let mut text = format!("{count} B");
    for unit in ["KiB", "MiB", "GiB", "TiB"] {
        if amount < STEP {
            break;
        }
        amount /= STEP;
        text = format!("{amount:.2} {unit}");
    }
    text
}

/// Spells out what a terminal or a CI log would obey instead of showing. Line breaks stay.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let may_hold_command = text.contains("::") || text.contains("##");
    if !may_hold_command && !text.contains(is_obeyed) {
        return Cow::Borrowed(text);
    }

    let spelt = without_control_characters(text);
    let lines = spelt.split_inclusive('\n');
    Cow::Owned(lines.map(without_commands).collect())
}

fn is_obeyed(character: char) -> bool {
    let is_control = character.is_control() && character != '\n';
    let changes_text_direction =
        matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_control || changes_text_direction
}

fn without_control_characters(text: &str) -> String {
    let mut spelt = String::with_capacity(text.len());
    for character in text.chars() {
        if character == '\t' {
            spelt.push(' ');
        } else if is_obeyed(character) {
            spelt.extend(character.escape_default());
        } else {
            spelt.push(character);
        }
    }
    spelt
}

fn without_commands(line: &str) -> String {
    // GitHub also obeys `::` at the start of a line, however far it is indented.
    let mut line = if line.trim_start().starts_with("::") {
        line.replacen("::", "\\::", 1)
    } else {
        line.to_owned()
    };

    for mark in COMMAND_MARKS {
        let escaped = mark.replace('[', "\\[");
        line = line.replace(mark, &escaped);
    }
    line
}

/// The same JSON, spelt so that a CI log finds no command in it. No line of JSON starts with a colon.
pub(crate) fn printable_json(mut json: String) -> String {
    for mark in COMMAND_MARKS {
        let escaped = mark.replace('[', "\\u005b");
        json = json.replace(mark, &escaped);
    }
    json
}

/// [`printable`], on one line.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// One word of a command that the user may paste into a shell.
pub(crate) fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(needs_no_quotes) {
        return word.to_owned();
    }

    // PowerShell doubles a quote. A POSIX shell must leave the quotes to write one.
    let escaped_quote = if cfg!(windows) { "''" } else { "'\\''" };
    format!("'{}'", word.replace('\'', escaped_quote))
}

fn needs_no_quotes(character: char) -> bool {
    // To PowerShell a comma makes a list, and `@` a variable.
    let plain_here = if cfg!(windows) { "\\" } else { ",@" };
    character.is_alphanumeric() || "_-./=:+".contains(character) || plain_here.contains(character)
}

/// A path as one word of a command, where it cannot be taken for a flag.
pub(crate) fn shell_path(path: &str) -> String {
    if path.starts_with('-') {
        shell_word(&format!("./{path}"))
    } else {
        shell_word(path)
    }
}

//! Numbers and users' text, made fit for a sentence, a terminal or a shell.

use std::borrow::Cow;

pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub(crate) fn some_of<T: ToString>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(most)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Rounded to `places`, and never negative zero.
pub(crate) fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (value * scale).round() / scale + 0.0
}

/// An offset such as `(−0.50, +0.25)`.
pub(crate) fn signed_pair(dx: f64, dy: f64) -> String {
    let signed = |value: f64| match rounded(value, 2) {
        0.0 => "0.00".to_owned(),
        value => format!("{value:+.2}").replace('-', "−"),
    };
    format!("({}, {})", signed(dx), signed(dy))
}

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
    if !text.contains(is_obeyed) && !text.contains("::") && !text.contains("##") {
        return text.into();
    }
    let spell = |c: char| match c {
        '\t' => " ".to_owned(),
        c if is_obeyed(c) => c.escape_default().to_string(),
        c => c.to_string(),
    };
    let spelt: String = text.chars().map(spell).collect();
    spelt
        .split_inclusive('\n')
        .map(without_commands)
        .collect::<String>()
        .into()
}

fn is_obeyed(c: char) -> bool {
    (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A runner obeys these anywhere in a line.
const COMMAND_MARKS: [&str; 2] = ["##[", "##vso["];

fn without_commands(line: &str) -> String {
    // GitHub also obeys `::` at the start of a line, however far it is indented.
    let mut line = if line.trim_start().starts_with("::") {
        line.replacen("::", "\\::", 1)
    } else {
        line.to_owned()
    };
    for mark in COMMAND_MARKS {
        line = line.replace(mark, &mark.replace('[', "\\["));
    }
    line
}

/// The same JSON, spelt so that a CI log finds no command in it. No line of JSON starts with a colon.
pub(crate) fn printable_json(mut json: String) -> String {
    for mark in COMMAND_MARKS {
        json = json.replace(mark, &mark.replace('[', "\\u005b"));
    }
    json
}

/// [`printable`], on one line.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// One word of a command that the user may paste into a shell.
pub(crate) fn shell_word(word: &str) -> String {
    let safe =
        |c: char| c.is_alphanumeric() || "_-./=:,+@".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(safe) {
        word.to_owned()
    } else {
        format!(
            "'{}'",
            word.replace('\'', if cfg!(windows) { "''" } else { "'\\''" })
        )
    }
}

/// A path as one word of a command, where it cannot be taken for a flag.
pub(crate) fn shell_path(path: &str) -> String {
    if path.starts_with('-') {
        shell_word(&format!("./{path}"))
    } else {
        shell_word(path)
    }
}

//! Users' text inside Markdown.

use crate::base::words::one_line;

/// Text that stays text in Markdown: no markup, links, mentions or line breaks.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '!' | '$' => {
                escaped.push('\\');
                escaped.push(character);
            }
            '<' | '>' | '&' => escaped += &format!("&#{};", u32::from(character)),
            // A zero-width space keeps the name that follows from being a mention.
            '@' => escaped += "@&#8203;",
            _ => escaped.push(character),
        }
    }
    // A bare address would become a link.
    escaped.replace("://", "\\://")
}

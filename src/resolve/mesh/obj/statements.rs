//! Splits an OBJ file's text into statements.

use std::str::SplitInclusive;

/// One statement, without its comment and with continued lines joined.
pub(super) struct ObjStatement<'a> {
    /// Where it starts in the text.
    pub start: usize,
    /// None on a blank line.
    pub words: Vec<&'a str>,
}

pub(super) struct ObjStatements<'a> {
    lines: SplitInclusive<'a, char>,
    /// Where the next line starts in the text.
    offset: usize,
}

impl<'a> ObjStatements<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            lines: text.split_inclusive('\n'),
            offset: 0,
        }
    }
}

impl<'a> Iterator for ObjStatements<'a> {
    type Item = ObjStatement<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.offset;
        let mut words = Vec::new();

        for line in &mut self.lines {
            self.offset += line.len();
            let code = without_comment(line).trim_end();
            words.extend(code.trim_end_matches('\\').split_whitespace());

            let is_continued = code.ends_with('\\');
            if !is_continued {
                break;
            }
        }

        if self.offset == start {
            return None;
        }
        Some(ObjStatement { start, words })
    }
}

fn without_comment(line: &str) -> &str {
    match line.split_once('#') {
        Some((code, _comment)) => code,
        None => line,
    }
}

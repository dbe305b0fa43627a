//! Takes the imports out of a file, whether WESL (`import …;`) or naga_oil (`#import`) writes them.

use std::mem;

use super::conditions::LEFT_OUT;
use crate::base::problem::{Result, problem};
use crate::shader::text::{self, SourceLine, Token, text_at};

#[derive(Clone)]
pub(super) struct Import {
    /// The name that it goes by here.
    pub alias: String,
    /// Of a module or of an item. The first part may be a file's name in quotes.
    pub path: Vec<String>,
    /// Other files may import it from this one.
    pub is_published: bool,
    pub line: SourceLine,
}

impl Import {
    /// A quoted file with no items named brings in all that it declares.
    pub(super) fn is_whole_file(&self) -> bool {
        self.alias.starts_with('"')
    }
}

/// Those that are switched off are taken out too, and not returned.
pub(super) fn take_from(lines: &mut [SourceLine]) -> Result<Vec<Import>> {
    let tokens = text::tokens(lines);
    let mut imports = Vec::new();
    let mut edits = Vec::new();

    let mut done = 0;
    while let Some(keyword) = (done..tokens.len()).find(|&at| tokens[at].text == "import") {
        let statement = Statement::at(&tokens[done..], keyword - done);
        let line = &lines[tokens[keyword].line];

        if !statement.is_left_out {
            for (alias, path) in flattened(statement.tree).map_err(|problem| line.blame(problem))? {
                imports.push(Import {
                    alias,
                    path,
                    is_published: statement.is_published,
                    line: line.clone(),
                });
            }
        }
        edits.push((
            &tokens[done + statement.start..done + statement.end],
            String::new(),
        ));
        done += statement.end;
    }
    text::edit(lines, edits);
    Ok(imports)
}

struct Statement<'a> {
    /// With its attributes and its semicolon.
    start: usize,
    end: usize,
    /// What follows the keyword.
    tree: &'a [Token],
    is_left_out: bool,
    is_published: bool,
}

impl<'a> Statement<'a> {
    fn at(tokens: &'a [Token], keyword: usize) -> Self {
        let mut start = keyword;
        let is_directive = step_back_over(tokens, &mut start, "#");
        let mut is_published = step_back_over(tokens, &mut start, "@publish");
        let is_left_out = step_back_over(tokens, &mut start, LEFT_OUT);
        is_published |= step_back_over(tokens, &mut start, "@publish");

        let tree_end = end_of_tree(tokens, keyword, is_directive);
        Self {
            start,
            end: tree_end + usize::from(text_at(tokens, tree_end) == ";"),
            tree: &tokens[keyword + 1..tree_end],
            is_left_out,
            is_published,
        }
    }
}

/// If `written` comes just before `start`.
pub(super) fn step_back_over(tokens: &[Token], start: &mut usize, written: &str) -> bool {
    let wanted: Vec<&str> = text::split_tokens(written)
        .map(|(_, token)| token)
        .collect();
    let Some(first) = start.checked_sub(wanted.len()) else {
        return false;
    };
    let is_there = tokens[first..*start]
        .iter()
        .map(|token| &token.text)
        .eq(wanted);
    if is_there {
        *start = first;
    }
    is_there
}

/// A directive also ends with its line, outside braces.
fn end_of_tree(tokens: &[Token], keyword: usize, is_directive: bool) -> usize {
    let mut depth = 0;
    for at in keyword + 1..tokens.len() {
        let starts_a_line = tokens[at].line != tokens[at - 1].line;
        match tokens[at].text.as_str() {
            _ if is_directive && starts_a_line && depth == 0 => return at,
            ";" => return at,
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

/// From `a::{b, c::d as e}` to names and the paths that they stand for.
fn flattened(tree: &[Token]) -> Result<Vec<(String, Vec<String>)>> {
    let mut flattener = Flattener::default();
    let mut previous = "::";
    for token in tree {
        let word = token.text.as_str();
        match word {
            "::" | "as" => {}
            "{" => flattener.open_group(),
            "," => flattener.end_path(),
            "}" => {
                flattener.end_path();
                flattener.close_group();
            }
            _ if previous == "as" && token.is_word() => flattener.alias = Some(word.to_owned()),
            "import" => return Err(problem!("this import has no `;` at its end")),
            _ if token.is_word() || word.starts_with('"') => {
                // The older `#import module a, b` lists items after a space.
                if !matches!(previous, "::" | "{" | ",") {
                    flattener.open_group();
                }
                flattener.add_part(word);
            }
            _ => {
                return Err(
                    problem!("`{word}` does not belong in an import").help("is its `;` missing?")
                );
            }
        }
        previous = word;
    }
    flattener.end_path();
    Ok(flattener.found)
}

#[derive(Default)]
struct Flattener {
    found: Vec<(String, Vec<String>)>,
    path: Vec<String>,
    /// For each open group, the parts of the path that its members share.
    groups: Vec<usize>,
    /// The path ends in a part that has been neither imported nor opened.
    is_pending: bool,
    alias: Option<String>,
}

impl Flattener {
    fn add_part(&mut self, part: &str) {
        self.path.push(part.to_owned());
        self.is_pending = true;
    }

    fn open_group(&mut self) {
        self.groups.push(self.path.len());
        self.is_pending = false;
    }

    fn close_group(&mut self) {
        self.groups.pop();
    }

    fn end_path(&mut self) {
        if mem::take(&mut self.is_pending)
            && let Some(last) = self.path.last()
        {
            let alias = self.alias.take().unwrap_or_else(|| last.clone());
            self.found.push((alias, self.path.clone()));
        }
        self.path.truncate(self.groups.last().copied().unwrap_or(0));
    }
}

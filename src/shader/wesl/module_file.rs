//! One file of a shader, with its conditions decided and its imports taken out.

use std::path::Path;

use wesl::syntax::{GlobalDeclaration, Ident, TranslationUnit};

use super::conditions::{self, LEFT_OUT};
use super::imports::{self, Import};
use super::includes;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;
use crate::shader::names;
use crate::shader::request::Defines;
use crate::shader::text::{self, SourceLine, Token, text_at};

/// A parse error lists no more of the tokens that could have stood there.
const MOST_EXPECTED: usize = 4;

const LANGUAGE_DIRECTIVES: [&str; 2] = ["enable", "requires"];

pub(super) struct ModuleFile {
    pub lines: Vec<SourceLine>,
    pub imports: Vec<Import>,
}

impl ModuleFile {
    /// What it defines is added to `defines`.
    pub(super) fn read(path: &Path, defines: &mut Defines, files: &Files) -> Result<Self> {
        let mut lines = includes::read(path, defines, files)?;
        conditions::decide(&mut lines, defines)?;
        let imports = imports::take_from(&mut lines)?;

        drop_left_out_directives(&mut lines);

        // They must come before any declaration, even when an included file has them.
        lines.sort_by_key(|line| !is_language_directive(line));
        Ok(Self { lines, imports })
    }

    /// Then naga can read it as it is.
    pub(super) fn is_plain_wgsl(&self) -> bool {
        let has_wesl = |line: &SourceLine| line.text.contains("::") || line.text.contains(LEFT_OUT);
        self.imports.is_empty() && !self.lines.iter().any(has_wesl)
    }

    pub(super) fn parse(&self) -> Result<TranslationUnit> {
        let parsed = text::joined(&self.lines).parse::<TranslationUnit>();
        parsed.map_err(|error| {
            let message = names::plain(&shortened(&error.error.to_string()));
            let problem = problem!("the shader does not compile: {message}");
            text::blame(&self.lines, error.span.range(), problem)
        })
    }
}

/// Or one that is moved would leave its mark to the declaration after it.
fn drop_left_out_directives(lines: &mut [SourceLine]) {
    let tokens = text::tokens(lines);
    let mut edits = Vec::new();
    let mut done = 0;
    for (keyword, token) in tokens.iter().enumerate() {
        let mut start = keyword;
        if LANGUAGE_DIRECTIVES.contains(&token.text.as_str())
            && imports::step_back_over(&tokens, &mut start, LEFT_OUT)
            && start >= done
            && let Some(length) = tokens[keyword..].iter().position(|token| token.text == ";")
        {
            done = keyword + length + 1;
            edits.push((&tokens[start..done], String::new()));
        }
    }
    text::edit(lines, edits);
}

fn is_language_directive(line: &SourceLine) -> bool {
    let first_word = line.text.split_whitespace().next();
    first_word.is_some_and(|word| LANGUAGE_DIRECTIVES.contains(&word))
}

/// wesl lists every token that it could have taken, which may be dozens.
fn shortened(message: &str) -> String {
    match message.split_once(", expected `") {
        Some((start, expected)) if expected.matches(", ").count() >= MOST_EXPECTED => {
            start.to_owned()
        }
        _ => message.to_owned(),
    }
}

/// Each run of tokens such as `a::b::c`.
pub(super) fn inline_paths(tokens: &[Token]) -> Vec<&[Token]> {
    let mut paths = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let mut last = start;
        while text_at(tokens, last + 1) == "::" && tokens.get(last + 2).is_some_and(Token::is_word)
        {
            last += 2;
        }
        if last > start {
            paths.push(&tokens[start..=last]);
        }
        start = last + 1;
    }
    paths
}

pub(super) fn name_of(declaration: &GlobalDeclaration) -> Option<String> {
    ident_of(declaration).map(Ident::to_string)
}

/// `None` for an assertion.
pub(super) fn ident_of(declaration: &GlobalDeclaration) -> Option<&Ident> {
    match declaration {
        GlobalDeclaration::Declaration(item) => Some(&item.ident),
        GlobalDeclaration::TypeAlias(item) => Some(&item.ident),
        GlobalDeclaration::Struct(item) => Some(&item.ident),
        GlobalDeclaration::Function(item) => Some(&item.ident),
        GlobalDeclaration::ConstAssert(_) | GlobalDeclaration::Void => None,
    }
}

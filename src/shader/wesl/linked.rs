//! The WGSL that wesl makes of a shader, with the way back from it to the user's files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use similar::{Algorithm, DiffTag};
use wesl::syntax::{GlobalDeclarationNode, TranslationUnit};

use super::linker::{Loaded, ROOT};
use super::module_file;
use crate::base::problem::Problem;
use crate::shader::{names, text};

pub(super) struct Linked {
    pub text: String,
    declarations: Vec<Printed>,
}

/// One declaration.
struct Printed {
    /// In the linked text.
    range: Range<usize>,
    file: Rc<Loaded>,
    /// In that file's joined lines.
    written: Range<usize>,
}

impl Linked {
    pub(super) fn new(unit: &TranslationUnit, files: &BTreeMap<usize, Rc<Loaded>>) -> Self {
        let mut text = String::new();
        for directive in &unit.global_directives {
            text += &format!("{directive}\n");
        }

        let mut declarations = Vec::new();
        for declaration in &unit.global_declarations {
            let start = text.len();
            text += &format!("{declaration}\n");
            if let Some(file) = file_of(declaration, files) {
                declarations.push(Printed {
                    range: start..text.len(),
                    file: file.clone(),
                    written: declaration.span().range(),
                });
            }
        }
        Self { text, declarations }
    }

    /// `range` is in the linked text.
    pub(super) fn blame(&self, range: Range<usize>, problem: Problem) -> Problem {
        let mut declarations = self.declarations.iter();
        let Some(printed) = declarations.find(|each| each.range.contains(&range.start)) else {
            return problem;
        };

        let file_text = text::joined(&printed.file.lines);
        let written = file_text.get(printed.written.clone()).unwrap_or_default();
        let inside = range.start - printed.range.start..range.end - printed.range.start;
        let found = same_place(&self.text[printed.range.clone()], inside, written);

        let start = printed.written.start;
        text::blame(
            &printed.file.lines,
            start + found.start..start + found.end,
            problem,
        )
    }
}

/// A name tells its file. An assertion has none, and is known by its place.
fn file_of<'a>(
    declaration: &GlobalDeclarationNode,
    files: &'a BTreeMap<usize, Rc<Loaded>>,
) -> Option<&'a Rc<Loaded>> {
    if let Some(name) = module_file::name_of(declaration) {
        return files.get(&names::file_of(&name).unwrap_or(ROOT));
    }
    files.values().find(|file| {
        let mut own = file.unit.global_declarations.iter();
        own.any(|each| each.is_const_assert() && each.span() == declaration.span())
    })
}

/// The part of `written` that became `range` of `printed`. wesl prints a declaration in a layout of its own,
/// but with nearly the same tokens.
fn same_place(printed: &str, range: Range<usize>, written: &str) -> Range<usize> {
    let printed: Vec<(usize, &str)> = text::split_tokens(printed).collect();
    let written: Vec<(usize, &str)> = text::split_tokens(written).collect();
    let plain = |tokens: &[(usize, &str)]| -> Vec<String> {
        tokens
            .iter()
            .map(|(_, token)| names::plain(token))
            .collect()
    };
    let changes =
        similar::capture_diff_slices(Algorithm::Myers, &plain(&printed), &plain(&written));

    let counterpart = |byte: usize| {
        let place = printed
            .partition_point(|(start, _)| *start <= byte)
            .checked_sub(1)?;
        let change = changes
            .iter()
            .find(|change| change.old_range().contains(&place))?;
        let further = match change.tag() {
            DiffTag::Equal => place - change.old_range().start,
            _ => 0,
        };
        written.get(change.new_range().start + further)
    };

    let start = counterpart(range.start).map_or(0, |(start, _)| *start);
    let end =
        counterpart(range.end.saturating_sub(1)).map_or(0, |(start, token)| start + token.len());
    start..end.max(start)
}

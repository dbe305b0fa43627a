//! `extends`: the files that a case starts from.
//!
//! All are merged into one tree. Each file's spans are moved past those of the one before, so a
//! span still tells which file it is in.

use std::path::Path;
use std::rc::Rc;

use super::files::Files;
use super::inherit::{inherit, take};
use crate::base::problem::{Location, Problem, Result, Span, problem};
use crate::base::{limits, paths};
use crate::input::node::{Node, Value};
use crate::input::source::Source;

pub(crate) const KEY: &str = "extends";

/// The nearest first.
#[derive(Default)]
pub(crate) struct Bases(Vec<Base>);

struct Base {
    source: Rc<Source>,
    /// What its spans were moved by.
    offset: usize,
}

/// The case in `source`, with all that it extends merged in.
pub(crate) fn read(source: &Source, files: &Files) -> Result<(Node, Bases)> {
    let mut root = Node::parse(source)?;
    let mut bases = Bases::default();
    while let Some(named) = take(&mut root, KEY) {
        let base = bases
            .add(&named, source, files)
            .map_err(|problem| bases.locate(source, problem.at(named.span)))?;
        root = inherit(base, root);
    }
    Ok((root, bases))
}

impl Bases {
    /// Reads the file that `named` names, and gives its tree.
    fn add(&mut self, named: &Node, case: &Source, files: &Files) -> Result<Node> {
        let Some(written) = named.text() else {
            return Err(
                problem!("`{KEY}` names one file, and is not {}", named.kind())
                    .help("that file may itself extend another"),
            );
        };
        let (previous, previous_offset) = match self.0.last() {
            Some(base) => (&*base.source, base.offset),
            None => (case, 0),
        };
        let path = files.find(written, &previous.path, &[])?;
        self.refuse_cycle(&path, case)?;
        limits::check(
            "files in a chain of `extends`",
            self.0.len() as u64 + 1,
            limits::INCLUDE_DEPTH as u64,
        )?;

        let source = files.text(&path)?;
        let offset = previous_offset + previous.text.len() + 1;
        let mut root = Node::parse(&source)?;
        move_spans(&mut root, offset);
        self.0.push(Base { source, offset });
        Ok(root)
    }

    fn refuse_cycle(&self, next: &Path, case: &Source) -> Result<()> {
        let mut chain = vec![case.path.as_path()];
        chain.extend(self.paths());
        if !chain.iter().any(|path| paths::is_same_file(path, next)) {
            return Ok(());
        }
        chain.push(next);
        let shown: Vec<String> = chain.into_iter().map(paths::shown).collect();
        Err(
            problem!("these files extend each other: {}", shown.join(" → "))
                .help("remove one `extends`"),
        )
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|base| base.source.path.as_path())
    }

    /// The file that a span is in, and its place there.
    pub(crate) fn place_of<'a>(&'a self, case: &'a Source, span: Span) -> (&'a Source, Span) {
        let Some(base) = self.0.iter().rfind(|base| base.offset <= span.start) else {
            return (case, span);
        };
        let start = span.start - base.offset;
        let end = span.end - base.offset;
        (&base.source, Span { start, end })
    }

    pub(super) fn location(&self, case: &Source, span: Span) -> Location {
        let (source, span) = self.place_of(case, span);
        source.location(span)
    }

    /// As [`Source::locate`].
    pub(super) fn locate(&self, case: &Source, mut problem: Problem) -> Problem {
        if let Some(span) = problem.span.take()
            && problem.location.is_none()
        {
            problem.location = Some(Box::new(self.location(case, span)));
        }
        problem
    }

    /// The files in which this very string is written. A path is relative to the file that has it.
    pub(super) fn files_that_say<'a>(
        &'a self,
        case: &'a Source,
        root: &Node,
        text: &str,
    ) -> Vec<&'a Path> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let mut spans = Vec::new();
        find_text(root, text, &mut spans);
        let places = spans.into_iter().map(|span| self.place_of(case, span));
        let mut files: Vec<&Path> = places.map(|(source, _)| source.path.as_path()).collect();
        files.sort();
        files.dedup();
        files
    }
}

fn find_text(node: &Node, text: &str, spans: &mut Vec<Span>) {
    match &node.value {
        Value::Text(found) if found == text => spans.push(node.span),
        Value::List(items) => {
            for item in items {
                find_text(item, text, spans);
            }
        }
        Value::Table(entries) => {
            for entry in entries {
                find_text(&entry.node, text, spans);
            }
        }
        _ => {}
    }
}

fn move_spans(root: &mut Node, offset: usize) {
    root.change_spans(&|span| Span {
        start: span.start + offset,
        end: span.end + offset,
    });
}

//! Takes a stage's inputs and outputs apart, into the scalars and vectors that WebGPU passes.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Decoration, Word};

use super::editor::{self, Editor, Global, Shape, Subject, ids_in};
use super::refusal::Refusal;
use crate::base::problem::problem;

/// Of one variable. No adapter passes as many.
const MOST_LEAVES: usize = 256;

/// What a leaf takes over from the variable and the members that it is in.
const INHERITED: [Decoration; 5] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Invariant,
];

/// A built-in value, or what fills one location.
#[derive(Clone)]
pub(super) struct Leaf {
    pub variable: Word,
    /// The indices that lead to it in the variable.
    pub path: Vec<u32>,
    pub ty: Word,
    /// As the text names it: the variable, or the member of a block.
    pub name: String,
    /// Its place in the arrays, matrices and structs below that name, such as `[1].color`.
    pub below: String,
    /// The type name of the block that it is in, if it is in one of the user's.
    pub block: Option<String>,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    /// Which of two blend sources it is.
    pub blend_source: Option<u32>,
    pub qualifiers: Vec<Decoration>,
    pub is_used: bool,
}

impl Leaf {
    /// Whether OpenGL declares it, and not the shader.
    pub(super) fn is_predefined(&self) -> bool {
        self.built_in.is_some() || self.name.starts_with("gl_")
    }

    pub(super) fn refuse(&self, why: &str) -> Refusal {
        Refusal::of_variable(&self.name, problem!("`{}` {why}", self.name))
    }
}

pub(super) fn of(editor: &Editor, global: Global) -> Result<Vec<Leaf>, Refusal> {
    let subject = Subject::Id(global.id);
    let whole = Leaf {
        variable: global.id,
        path: Vec::new(),
        ty: global.ty,
        name: editor.name(subject).unwrap_or_default(),
        below: String::new(),
        block: None,
        built_in: None,
        location: None,
        blend_source: None,
        qualifiers: Vec::new(),
        is_used: false,
    };

    let mut splitter = Splitter {
        editor,
        used_paths: used_paths(editor, global.id),
        next_location: None,
        leaves: Vec::new(),
    };
    let whole = splitter.decorated(whole, subject)?;
    splitter.split(whole)?;
    Ok(splitter.leaves)
}

/// For each use of the variable, the indices into it as far as they are constant.
fn used_paths(editor: &Editor, variable: Word) -> Vec<Vec<u32>> {
    let mut paths = Vec::new();
    for instruction in editor.instructions() {
        if !ids_in(instruction).any(|id| id == variable) {
            continue;
        }
        let mut path = Vec::new();
        if editor::is_access_chain(instruction) {
            path.extend(
                ids_in(instruction)
                    .skip(1)
                    .map_while(|index| editor.number(index)),
            );
        }
        paths.push(path);
    }
    paths
}

struct Splitter<'a> {
    editor: &'a Editor,
    used_paths: Vec<Vec<u32>>,
    /// Set by a declared location, and counted on from there.
    next_location: Option<u32>,
    leaves: Vec<Leaf>,
}

impl Splitter<'_> {
    fn decorated(&mut self, mut leaf: Leaf, subject: Subject) -> Result<Leaf, Refusal> {
        let editor = self.editor;
        if editor
            .decoration_number(subject, Decoration::Component)
            .unwrap_or(0)
            != 0
        {
            return Err(
                leaf.refuse("shares a location through `component`, which WebGPU cannot do")
            );
        }

        if let Some(&[Operand::BuiltIn(built_in)]) = editor.decoration(subject, Decoration::BuiltIn)
        {
            leaf.built_in = Some(built_in);
        }
        if let Some(location) = editor.decoration_number(subject, Decoration::Location) {
            self.next_location = Some(location);
        }
        leaf.blend_source = editor.decoration_number(subject, Decoration::Index);
        leaf.qualifiers.extend(
            INHERITED
                .into_iter()
                .filter(|&kind| editor.has(subject, kind)),
        );
        Ok(leaf)
    }

    fn split(&mut self, whole: Leaf) -> Result<(), Refusal> {
        let shape = self.editor.shape(whole.ty);
        let is_composite = matches!(
            shape,
            Shape::Struct(_) | Shape::Array(..) | Shape::Matrix(..)
        );
        if whole.built_in.is_some() || !is_composite {
            self.add(whole);
            return Ok(());
        }

        let length = match shape {
            Shape::Array(_, length) => length.map_or(usize::MAX, |length| length as usize),
            _ => 0,
        };
        if length.max(self.leaves.len()) > MOST_LEAVES {
            return Err(whole.refuse("takes more locations than any adapter has"));
        }

        for (index, ty) in (0..).zip(self.editor.parts(whole.ty)) {
            let mut part = Leaf {
                ty,
                ..whole.clone()
            };
            part.path.push(index);
            if matches!(shape, Shape::Struct(_)) {
                part = self.as_member(part, whole.ty, index)?;
            } else {
                part.below += &format!("[{index}]");
            }
            self.split(part)?;
        }
        Ok(())
    }

    fn as_member(&mut self, mut part: Leaf, owner: Word, index: u32) -> Result<Leaf, Refusal> {
        let subject = Subject::Member(owner, index);
        let name = self.editor.name(subject).unwrap_or_default();

        if self.editor.has(Subject::Id(owner), Decoration::Block) {
            part.name = name;
            if !part.is_predefined() {
                part.block = self.editor.name(Subject::Id(owner));
            }
        } else {
            part.below += &format!(".{name}");
        }
        self.decorated(part, subject)
    }

    fn add(&mut self, mut leaf: Leaf) {
        let mut paths = self.used_paths.iter();
        leaf.is_used =
            paths.any(|used| used.iter().zip(&leaf.path).all(|(one, other)| one == other));

        if leaf.built_in.is_none() {
            leaf.location = self.next_location;
            self.next_location = leaf.location.map(|location| location.saturating_add(1));
        }
        self.leaves.push(leaf);
    }
}

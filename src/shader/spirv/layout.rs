//! Lays out the types in buffers as WebGPU needs them, moving nothing that can stay.
//!
//! A case sets values by name, so a matrix can be stored by columns whatever the shader declares.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Decoration, StorageClass, Word};

use super::editor::{Editor, Shape, Subject, ids_in};
use super::refusal::Refusal;
use crate::base::limits;

/// In a uniform buffer, structs and the elements of arrays start on a multiple of this many bytes.
const UNIFORM_ALIGNMENT: u64 = 16;

/// In a storage buffer they need no more alignment than their parts have.
const STORAGE_ALIGNMENT: u64 = 1;

/// A `bool` is refused later, and needs some size until then.
const BOOL_BYTES: u64 = 4;

/// In bytes.
#[derive(Clone, Copy)]
struct Room {
    size: u64,
    alignment: u64,
}

/// For each type in a buffer, the alignment that the strictest of those buffers asks of it.
type LeastAlignments = HashMap<Word, u64>;

/// Gives the types in which a value is not where it was declared to be.
pub(super) fn lay_out(editor: &mut Editor) -> Result<HashSet<Word>, Refusal> {
    let least_alignments = types_in_buffers(editor);

    // A type is declared after its parts.
    let declared = editor.module.types_global_values.iter();
    let in_order: Vec<Word> = declared.filter_map(|each| each.result_id).collect();

    let mut layouter = Layouter {
        editor,
        rooms: HashMap::new(),
        moved: HashSet::new(),
    };
    for ty in in_order {
        if let Some(&least_alignment) = least_alignments.get(&ty) {
            let room = layouter.room(ty, least_alignment);
            limits::check("bytes in a buffer", room.size, limits::BUFFER_BYTES)
                .map_err(|problem| Refusal::at_line(None, problem))?;
            layouter.rooms.insert(ty, room);

            let parts: Vec<Word> = layouter
                .editor
                .definition(ty)
                .into_iter()
                .flat_map(ids_in)
                .collect();
            if parts.iter().any(|part| layouter.moved.contains(part)) {
                layouter.moved.insert(ty);
            }
        }
    }
    Ok(layouter.moved)
}

fn types_in_buffers(editor: &Editor) -> LeastAlignments {
    let mut found = LeastAlignments::new();
    for global in editor.globals() {
        let is_old_storage = editor.has(Subject::Id(global.ty), Decoration::BufferBlock);
        let alignment = match global.class {
            StorageClass::Uniform if is_old_storage => STORAGE_ALIGNMENT,
            StorageClass::StorageBuffer => STORAGE_ALIGNMENT,
            StorageClass::Uniform | StorageClass::PushConstant => UNIFORM_ALIGNMENT,
            _ => continue,
        };
        note(editor, global.ty, alignment, &mut found);
    }
    found
}

fn note(editor: &Editor, ty: Word, alignment: u64, found: &mut LeastAlignments) {
    if found.get(&ty).is_some_and(|&known| known >= alignment) {
        return;
    }
    found.insert(ty, alignment);
    for part in editor.definition(ty).into_iter().flat_map(ids_in) {
        note(editor, part, alignment, found);
    }
}

struct Layouter<'a> {
    editor: &'a mut Editor,
    rooms: HashMap<Word, Room>,
    moved: HashSet<Word>,
}

impl Layouter<'_> {
    fn room(&mut self, ty: Word, least_alignment: u64) -> Room {
        match self.editor.shape(ty) {
            Shape::Integer { bytes, .. } | Shape::Float { bytes } => scalar_room(bytes.into()),
            Shape::Vector(scalar, count) => {
                let scalar = self.known(scalar).size;
                Room {
                    size: scalar * u64::from(count),
                    // Three components are aligned like four.
                    alignment: scalar * u64::from(count).next_power_of_two(),
                }
            }
            Shape::Matrix(column, count) => {
                let alignment = self.known(column).alignment;
                let size = alignment * u64::from(count);
                Room { size, alignment }
            }
            Shape::Array(element, length) => self.array(ty, element, length, least_alignment),
            Shape::Struct(members) => self.structure(ty, &members, least_alignment),
            _ => scalar_room(BOOL_BYTES),
        }
    }

    fn known(&self, ty: Word) -> Room {
        self.rooms
            .get(&ty)
            .copied()
            .unwrap_or(scalar_room(BOOL_BYTES))
    }

    fn array(
        &mut self,
        ty: Word,
        element: Word,
        length: Option<u32>,
        least_alignment: u64,
    ) -> Room {
        let element = self.known(element);
        let alignment = element.alignment.max(least_alignment);
        let stride = self.settle(
            Subject::Id(ty),
            Decoration::ArrayStride,
            element.size,
            alignment,
        );
        let size = stride * u64::from(length.unwrap_or(1));
        Room { size, alignment }
    }

    fn structure(&mut self, ty: Word, members: &[Word], least_alignment: u64) -> Room {
        let mut end = 0;
        let mut alignment = least_alignment;
        for (index, &member) in (0..).zip(members) {
            let subject = Subject::Member(ty, index);
            if self.has_other_columns(subject, member, least_alignment) {
                self.moved.insert(ty);
            }
            self.editor.undecorate(subject, Decoration::RowMajor);
            self.editor.undecorate(subject, Decoration::MatrixStride);

            let room = self.known(member);
            end = self.settle(subject, Decoration::Offset, end, room.alignment) + room.size;
            alignment = alignment.max(room.alignment);
        }
        let size = end.next_multiple_of(alignment);
        Room { size, alignment }
    }

    /// Whether a member is declared to have its matrices stored in another way than they will be.
    fn has_other_columns(&self, member: Subject, mut ty: Word, least_alignment: u64) -> bool {
        while let Shape::Array(element, _) = self.editor.shape(ty) {
            ty = element;
        }
        let is_matrix = matches!(self.editor.shape(ty), Shape::Matrix(..));
        let stride = self
            .editor
            .decoration_number(member, Decoration::MatrixStride);
        let own_stride = self.known(ty).alignment;
        // With none stated, a driver lays a uniform block out as `std140`.
        let has_other_stride =
            stride.map_or(own_stride.max(least_alignment), u64::from) != own_stride;
        is_matrix && (has_other_stride || self.editor.has(member, Decoration::RowMajor))
    }

    /// Raises a declared offset or stride until it is at least `least`, and aligned.
    fn settle(&mut self, subject: Subject, kind: Decoration, least: u64, alignment: u64) -> u64 {
        let declared = self.editor.decoration_number(subject, kind).unwrap_or(0);
        let settled = least.max(declared.into()).next_multiple_of(alignment);
        if declared != 0 && settled != u64::from(declared) {
            let (Subject::Id(owner) | Subject::Member(owner, _)) = subject;
            self.moved.insert(owner);
        }
        // One that does not fit makes a size over the limit.
        self.editor.decorate_number(subject, kind, settled as u32);
        settled
    }
}

fn scalar_room(bytes: u64) -> Room {
    let size = bytes.max(1);
    Room {
        size,
        alignment: size,
    }
}

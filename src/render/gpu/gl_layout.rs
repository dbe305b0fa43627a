//! Lays a buffer's values out where OpenGL reads them.
//!
//! naga's GLSL drops a buffer's offsets, so OpenGL reads it by the std140 or std430 rules instead.
//! Those differ for two-row matrices, and wherever `@align`, `@size` or SPIR-V places a member.

use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Module, Type, TypeInner};

/// In std140, structs, array elements and matrix columns start on a multiple of this many bytes.
const STD140_ALIGNMENT: usize = 16;

const WORD_BYTES: u32 = 4;

/// In std430 they need no more alignment than their parts have.
const STD430_ALIGNMENT: usize = 1;

/// The bytes of `variable`, with every value moved to where OpenGL will look for it.
pub(super) fn repacked(bytes: &[u8], module: &Module, variable: &GlobalVariable) -> Vec<u8> {
    let least_alignment = match variable.space {
        AddressSpace::Uniform => STD140_ALIGNMENT,
        _ => STD430_ALIGNMENT,
    };
    let mut packer = GlPacker {
        module,
        source: bytes,
        packed: Vec::new(),
        least_alignment,
    };
    packer.append(variable.ty, 0);

    // wgpu still asks for the size that the shader declares.
    let declared = packer.declared_size(variable.ty);
    if packer.packed.len() < declared {
        packer.packed.resize(declared, 0);
    }
    packer.pad(wgpu::COPY_BUFFER_ALIGNMENT as usize);
    packer.packed
}

/// Whether OpenGL looks for every value of `variable` just where the shader declares it.
pub(super) fn stays_in_place(module: &Module, variable: &GlobalVariable) -> bool {
    // Long enough for two elements of an open-ended array. Each word tells its place, and none is 0 as padding is.
    let length = 2 * module.types[variable.ty].inner.size(module.to_ctx());
    let marked: Vec<u32> = (1..=length.div_ceil(WORD_BYTES)).collect();
    let marked: &[u8] = bytemuck::cast_slice(&marked);

    let packed = repacked(marked, module, variable);
    let mut words = packed
        .chunks(WORD_BYTES as usize)
        .zip(marked.chunks(WORD_BYTES as usize));
    words.all(|(packed, marked)| packed == marked || packed.iter().all(|&byte| byte == 0))
}

struct GlPacker<'a> {
    module: &'a Module,
    /// Laid out as the shader declares.
    source: &'a [u8],
    packed: Vec<u8>,
    /// Of structs, array elements and matrix columns.
    least_alignment: usize,
}

impl GlPacker<'_> {
    /// Appends the value that starts at `offset` in the source.
    fn append(&mut self, ty: Handle<Type>, offset: usize) {
        let types = &self.module.types;
        let inner = &types[ty].inner;
        let alignment = self.alignment(ty);
        let size = self.declared_size(ty);
        self.pad(alignment);

        match inner {
            TypeInner::Matrix { columns, .. } => {
                let column_size = size / *columns as usize;
                for column in self.source[offset..offset + size].chunks(column_size) {
                    self.packed.extend(column);
                    self.pad(alignment);
                }
            }
            TypeInner::Array {
                base,
                size: length,
                stride,
            } => {
                let stride = *stride as usize;
                let array_bytes = match length {
                    ArraySize::Dynamic => self.source.len() - offset,
                    _ => size,
                };
                for index in 0..array_bytes / stride {
                    self.append(*base, offset + index * stride);
                    self.pad(alignment);
                }
            }
            TypeInner::Struct { members, .. } => {
                for member in members {
                    self.append(member.ty, offset + member.offset as usize);
                }
                // Padding after an open-ended array would count as more elements.
                if !inner.is_dynamically_sized(types) {
                    self.pad(alignment);
                }
            }
            _ => self.packed.extend(&self.source[offset..offset + size]),
        }
    }

    /// By OpenGL's rules.
    fn alignment(&self, ty: Handle<Type>) -> usize {
        let of_parts = match &self.module.types[ty].inner {
            TypeInner::Matrix { rows, scalar, .. } => {
                // A column of three is aligned like one of four.
                (*rows as usize).next_power_of_two() * usize::from(scalar.width)
            }
            TypeInner::Array { base, .. } => self.alignment(*base),
            TypeInner::Struct { members, .. } => {
                let alignments = members.iter().map(|member| self.alignment(member.ty));
                alignments.max().unwrap_or(1)
            }
            _ => return self.declared_size(ty).next_power_of_two(),
        };
        of_parts.max(self.least_alignment)
    }

    fn declared_size(&self, ty: Handle<Type>) -> usize {
        self.module.types[ty].inner.size(self.module.to_ctx()) as usize
    }

    fn pad(&mut self, alignment: usize) {
        let padded_length = self.packed.len().next_multiple_of(alignment);
        self.packed.resize(padded_length, 0);
    }
}

//! naga's GLSL drops a buffer's offsets, so OpenGL reads it by the std140 or std430 rules instead.
//! Those differ for two-row matrices, and wherever `@align`, `@size` or SPIR-V places a member.

use naga::{AddressSpace, ArraySize, Handle, Type, TypeInner};

use crate::scene::program::{Binding, EntryPoint, Program};

/// In std140, structs, array elements and matrix columns start on a multiple of this many bytes.
const STD140_ALIGNMENT: usize = 16;

/// The bytes that `program` reads at `binding`, with every value moved to where OpenGL will look for it.
pub(super) fn repacked(bytes: &[u8], program: &Program, binding: &Binding) -> Option<Vec<u8>> {
    let (ir, global) = variable_at(&program.vertex, binding)
        .or_else(|| variable_at(&program.fragment, binding))?;
    let least_alignment = if global.space == AddressSpace::Uniform {
        STD140_ALIGNMENT
    } else {
        1
    };
    let mut packer = Packer {
        ir,
        from: bytes,
        to: Vec::new(),
        least_alignment,
    };
    packer.append(global.ty, 0);

    // wgpu still asks for the size that the shader declares.
    let declared = ir.types[global.ty].inner.size(ir.to_ctx()) as usize;
    packer.to.resize(packer.to.len().max(declared), 0);
    packer.pad(wgpu::COPY_BUFFER_ALIGNMENT as usize);
    Some(packer.to)
}

fn variable_at<'a>(
    stage: &'a EntryPoint,
    binding: &Binding,
) -> Option<(&'a naga::Module, &'a naga::GlobalVariable)> {
    let place = Some(naga::ResourceBinding {
        group: binding.group,
        binding: binding.binding,
    });
    let ir = &stage.module.ir;
    let mut variables = ir.global_variables.iter();
    let (_, global) = variables.find(|(id, global)| global.binding == place && stage.uses(*id))?;
    Some((ir, global))
}

struct Packer<'a> {
    ir: &'a naga::Module,
    from: &'a [u8],
    to: Vec<u8>,
    /// Of structs, array elements and matrix columns.
    least_alignment: usize,
}

impl Packer<'_> {
    fn alignment(&self, ty: Handle<Type>) -> usize {
        let inner = &self.ir.types[ty].inner;
        let of_parts = match *inner {
            TypeInner::Matrix { rows, scalar, .. } => {
                (rows as usize).next_power_of_two() * usize::from(scalar.width)
            }
            TypeInner::Array { base, .. } => self.alignment(base),
            TypeInner::Struct { ref members, .. } => members
                .iter()
                .map(|member| self.alignment(member.ty))
                .max()
                .unwrap_or(1),
            _ => return (inner.size(self.ir.to_ctx()) as usize).next_power_of_two(),
        };
        of_parts.max(self.least_alignment)
    }

    fn pad(&mut self, alignment: usize) {
        self.to.resize(self.to.len().next_multiple_of(alignment), 0);
    }

    fn append(&mut self, ty: Handle<Type>, at: usize) {
        let (inner, alignment) = (&self.ir.types[ty].inner, self.alignment(ty));
        let size = inner.size(self.ir.to_ctx()) as usize;
        self.pad(alignment);
        match *inner {
            TypeInner::Matrix { columns, .. } => {
                for column in self.from[at..at + size].chunks(size / columns as usize) {
                    self.to.extend(column);
                    self.pad(alignment);
                }
            }
            TypeInner::Array {
                base,
                size: length,
                stride,
            } => {
                let end = if matches!(length, ArraySize::Dynamic) {
                    self.from.len()
                } else {
                    at + size
                };
                for index in 0..(end - at) / stride as usize {
                    self.append(base, at + index * stride as usize);
                    self.pad(alignment);
                }
            }
            TypeInner::Struct { ref members, .. } => {
                members
                    .iter()
                    .for_each(|member| self.append(member.ty, at + member.offset as usize));
                // Padding after an open-ended array would count as more elements.
                if !inner.is_dynamically_sized(&self.ir.types) {
                    self.pad(alignment);
                }
            }
            _ => self.to.extend(&self.from[at..at + size]),
        }
    }
}

//! The values behind a glTF accessor, of whatever type, packed or sparse.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::document::{GltfDocument, ViewBytes, invalid};
use crate::base::limits;
use crate::base::problem::Result;
use crate::resolve::mesh::attribute::FILL;
use crate::resolve::mesh::scalar::ScalarType;

pub(super) fn read(document: &GltfDocument, index: Index<Accessor>) -> Result<Vec<[f64; 4]>> {
    let accessor = document.get(index, "accessor")?;
    limits::check("values in an accessor", accessor.count.0, limits::INDICES)?;
    let count = accessor.count.0 as usize;

    let Some(element) = ElementType::of(accessor) else {
        let number = index.value();
        return Err(invalid(format!(
            "accessor {number} is not of numbers or vectors"
        )));
    };

    let mut values = match accessor.buffer_view {
        Some(view) => {
            let offset = accessor.byte_offset.unwrap_or_default().0;
            element.read(document.view(view, offset)?, count)?
        }
        None => vec![element.zero(); count],
    };
    if let Some(sparse) = &accessor.sparse {
        apply_sparse(document, sparse, element, &mut values)?;
    }
    Ok(values)
}

/// Replaces the values that `sparse` lists.
fn apply_sparse(
    document: &GltfDocument,
    sparse: &Sparse,
    element: ElementType,
    values: &mut [[f64; 4]],
) -> Result<()> {
    let Valid(place_type) = sparse.indices.component_type else {
        return Err(invalid("a sparse index has an unknown type"));
    };
    let place_element = ElementType {
        scalar: plain_scalar(place_type.0),
        components: 1,
    };
    let count = sparse.count.0 as usize;

    let place_view = document.view(sparse.indices.buffer_view, sparse.indices.byte_offset.0)?;
    let places = place_element.read(place_view, count)?;

    let value_view = document.view(sparse.values.buffer_view, sparse.values.byte_offset.0)?;
    let replacements = element.read(value_view, count)?;

    for ([place, ..], replacement) in places.into_iter().zip(replacements) {
        let Some(value) = values.get_mut(place as usize) else {
            return Err(invalid("a sparse index is past the last value"));
        };
        *value = replacement;
    }
    Ok(())
}

/// How one value of an accessor is stored.
#[derive(Clone, Copy)]
struct ElementType {
    scalar: ScalarType,
    components: usize,
}

impl ElementType {
    /// `None` for matrices, and for types that glTF does not know.
    fn of(accessor: &Accessor) -> Option<Self> {
        let Valid(component_type) = accessor.component_type else {
            return None;
        };
        let Valid(shape @ (Type::Scalar | Type::Vec2 | Type::Vec3 | Type::Vec4)) = accessor.type_
        else {
            return None;
        };

        let scalar = if accessor.normalized {
            normalized_scalar(component_type.0)
        } else {
            plain_scalar(component_type.0)
        };
        Some(Self {
            scalar,
            components: shape.multiplicity(),
        })
    }

    /// The value throughout an accessor that has no buffer view.
    fn zero(self) -> [f64; 4] {
        let mut value = FILL;
        value[..self.components].fill(0.0);
        value
    }

    fn read(self, view: ViewBytes<'_>, count: usize) -> Result<Vec<[f64; 4]>> {
        let size = self.scalar.byte_count() * self.components;
        let stride = match view.stride {
            None | Some(0) => size,
            Some(stride) => stride,
        };

        // Nothing is reserved ahead, since `count` is only what the file claims.
        let mut values = Vec::new();
        for place in 0..count {
            let Some(bytes) = element_bytes(view.bytes, place, stride, size) else {
                return Err(invalid("an accessor does not fit its buffer view"));
            };
            values.push(self.scalar.read_vector(bytes, self.components));
        }
        Ok(values)
    }
}

fn element_bytes(bytes: &[u8], place: usize, stride: usize, size: usize) -> Option<&[u8]> {
    let start = place.checked_mul(stride)?;
    bytes.get(start..)?.get(..size)
}

fn plain_scalar(component_type: ComponentType) -> ScalarType {
    match component_type {
        ComponentType::F32 => ScalarType::Float32,
        ComponentType::U32 => ScalarType::Uint32,
        ComponentType::U16 => ScalarType::Uint16,
        ComponentType::I16 => ScalarType::Sint16,
        ComponentType::U8 => ScalarType::Uint8,
        ComponentType::I8 => ScalarType::Sint8,
    }
}

fn normalized_scalar(component_type: ComponentType) -> ScalarType {
    match component_type {
        ComponentType::U16 => ScalarType::Unorm16,
        ComponentType::I16 => ScalarType::Snorm16,
        ComponentType::U8 => ScalarType::Unorm8,
        ComponentType::I8 => ScalarType::Snorm8,
        // These have no normalized form.
        ComponentType::F32 | ComponentType::U32 => plain_scalar(component_type),
    }
}

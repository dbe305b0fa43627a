//! The values behind a glTF accessor, of whatever type, packed or sparse.

use gltf::json::accessor::{ComponentType, Type, sparse::Sparse};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::data::FILL;
use super::gltf_document::{Document, invalid};
use super::scalar::Scalar;
use crate::base::limits;
use crate::base::problem::Result;

/// How to read one value.
#[derive(Clone, Copy)]
struct Element {
    scalar: Scalar,
    components: usize,
}

impl Element {
    fn new(kind: ComponentType, normalized: bool, components: usize) -> Result<Self> {
        let name = match (kind, normalized) {
            (ComponentType::F32, _) => "float32",
            (ComponentType::U32, _) => "uint32",
            (ComponentType::U16, false) => "uint16",
            (ComponentType::U16, true) => "unorm16",
            (ComponentType::I16, false) => "sint16",
            (ComponentType::I16, true) => "snorm16",
            (ComponentType::U8, false) => "uint8",
            (ComponentType::U8, true) => "unorm8",
            (ComponentType::I8, false) => "sint8",
            (ComponentType::I8, true) => "snorm8",
        };
        Ok(Self {
            scalar: Scalar::named(name).ok_or_else(|| invalid("a type is unknown"))?,
            components,
        })
    }

    fn read(self, (bytes, stride): (&[u8], Option<usize>), count: usize) -> Result<Vec<[f64; 4]>> {
        let size = self.scalar.bytes * self.components;
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
        let value = |place: usize| {
            let bytes = place
                .checked_mul(stride)
                .and_then(|start| bytes.get(start..)?.get(..size));
            let bytes = bytes.ok_or_else(|| invalid("an accessor does not fit its buffer view"))?;
            Ok(self.scalar.vector(bytes, self.components))
        };
        (0..count).map(value).collect()
    }
}

pub(super) fn read(document: &Document, index: Index<Accessor>) -> Result<Vec<[f64; 4]>> {
    let accessor = document.get(index, "accessor")?;
    limits::check("values in an accessor", accessor.count.0, limits::INDICES)?;
    let (Valid(kind), Valid(shape @ (Type::Scalar | Type::Vec2 | Type::Vec3 | Type::Vec4))) =
        (accessor.component_type, accessor.type_)
    else {
        return Err(invalid(format!(
            "accessor {} is not of numbers or vectors",
            index.value()
        )));
    };
    let element = Element::new(kind.0, accessor.normalized, shape.multiplicity())?;
    let count = accessor.count.0 as usize;
    let mut values = match accessor.buffer_view {
        Some(view) => element.read(
            document.view(view, accessor.byte_offset.unwrap_or_default().0)?,
            count,
        )?,
        None => {
            vec![std::array::from_fn(|c| if c < element.components { 0.0 } else { FILL[c] }); count]
        }
    };
    if let Some(sparse) = &accessor.sparse {
        apply_sparse(document, sparse, element, &mut values)?;
    }
    Ok(values)
}

fn apply_sparse(
    document: &Document,
    sparse: &Sparse,
    element: Element,
    values: &mut [[f64; 4]],
) -> Result<()> {
    let Valid(kind) = sparse.indices.component_type else {
        return Err(invalid("a sparse index has an unknown type"));
    };
    let count = sparse.count.0 as usize;
    let places = document.view(sparse.indices.buffer_view, sparse.indices.byte_offset.0)?;
    let places = Element::new(kind.0, false, 1)?.read(places, count)?;
    let replacements = element.read(
        document.view(sparse.values.buffer_view, sparse.values.byte_offset.0)?,
        count,
    )?;
    for (place, replacement) in places.into_iter().zip(replacements) {
        let value = values
            .get_mut(place[0] as usize)
            .ok_or_else(|| invalid("a sparse index is past the last value"))?;
        *value = replacement;
    }
    Ok(())
}

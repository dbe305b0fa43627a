//! The ways to read a texture. WGSL wants their offsets and channels as constants, so each needs its own helpers.

use naga::{Arena, Expression, Literal, Module};

use crate::shader::new_stage::ExpressionId;

/// What `each_read.wgsl` has in the place of a way's name, its offset and its call.
const NAME_PLACEHOLDER: &str = "READ";
const OFFSET_PLACEHOLDER: &str = "TEXEL_OFFSET";
const CALL_PLACEHOLDER: &str = "TEXTURE_CALL";

const NO_OFFSET: [i32; 2] = [0, 0];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextureRead {
    kind: ReadKind,
    /// In texels.
    offset: [i32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReadKind {
    Filtered,
    Gathered { channel: u8 },
    ClampedToEdge,
}

impl TextureRead {
    /// `expression` is in `arena`. `None` if it is no read, or its offset is not of two dimensions.
    pub(super) fn of(
        expression: &Expression,
        arena: &Arena<Expression>,
        module: &Module,
    ) -> Option<Self> {
        let Expression::ImageSample {
            gather,
            offset,
            clamp_to_edge,
            ..
        } = *expression
        else {
            return None;
        };

        let kind = match gather {
            Some(channel) => ReadKind::Gathered {
                channel: channel as u8,
            },
            None if clamp_to_edge => ReadKind::ClampedToEdge,
            None => ReadKind::Filtered,
        };
        let offset = match offset {
            Some(offset) => whole_numbers(offset, arena, module)?.try_into().ok()?,
            None => NO_OFFSET,
        };
        Some(Self { kind, offset })
    }

    /// The end of its helpers' names.
    pub(super) fn name(self) -> String {
        let [x, y] = self.offset;
        let name = match self.kind {
            ReadKind::Filtered => format!("filtered_{x}_{y}"),
            ReadKind::Gathered { channel } => format!("gathered_{channel}_{x}_{y}"),
            ReadKind::ClampedToEdge => "clamped".to_owned(),
        };
        name.replace('-', "minus")
    }

    /// In WGSL.
    pub(super) fn helpers(self) -> String {
        let [x, y] = self.offset;
        include_str!("each_read.wgsl")
            .replace(NAME_PLACEHOLDER, &self.name())
            .replace(OFFSET_PLACEHOLDER, &format!("vec2i({x}, {y})"))
            .replace(CALL_PLACEHOLDER, &self.call())
    }

    fn call(self) -> String {
        // Even an offset of nothing may send a driver down another path.
        let offset = if self.offset == NO_OFFSET {
            ""
        } else {
            ", offset"
        };
        match self.kind {
            ReadKind::Filtered => format!("textureSampleLevel(image, way, at, level{offset})"),
            ReadKind::Gathered { channel } => {
                format!("textureGather({channel}, image, way, at{offset})")
            }
            ReadKind::ClampedToEdge => "textureSampleBaseClampToEdge(image, way, at)".to_owned(),
        }
    }
}

/// The components of a constant.
fn whole_numbers(
    value: ExpressionId,
    arena: &Arena<Expression>,
    module: &Module,
) -> Option<Vec<i32>> {
    match arena[value] {
        Expression::Literal(Literal::I32(number)) => Some(vec![number]),
        Expression::ZeroValue(ty) => {
            let (size, _) = module.types[ty].inner.vector_size_and_scalar()?;
            Some(vec![0; size.map_or(1, |size| size as usize)])
        }
        Expression::Splat { size, value } => {
            Some(whole_numbers(value, arena, module)?.repeat(size as usize))
        }
        Expression::Compose { ref components, .. } => {
            let mut numbers = Vec::new();
            for &component in components {
                numbers.extend(whole_numbers(component, arena, module)?);
            }
            Some(numbers)
        }
        Expression::Constant(constant) => {
            let value = module.constants[constant].init;
            whole_numbers(value, &module.global_expressions, module)
        }
        _ => None,
    }
}

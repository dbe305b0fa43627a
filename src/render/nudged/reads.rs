//! The ways to read a texture. WGSL wants their offsets and channels as constants, so each needs its own helpers.

use naga::{Arena, Expression, Literal, Module};

use crate::shader::new_stage::ExpressionId;

/// What `each_read.wgsl` has in the place of a way's name, and of its call.
const NAME_PLACEHOLDER: &str = "READ";
const CALL_PLACEHOLDER: &str = "TEXTURE_CALL";

/// An offset is in texels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TextureRead {
    Filtered { offset: [i32; 2] },
    Gathered { channel: u8, offset: [i32; 2] },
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
        if clamp_to_edge {
            return Some(Self::ClampedToEdge);
        }

        let offset = match offset {
            Some(offset) => whole_numbers(offset, arena, module)?.try_into().ok()?,
            None => [0, 0],
        };
        Some(match gather {
            Some(channel) => Self::Gathered {
                channel: channel as u8,
                offset,
            },
            None => Self::Filtered { offset },
        })
    }

    /// The end of its helpers' names.
    pub(super) fn name(self) -> String {
        let name = match self {
            Self::Filtered { offset: [x, y] } => format!("filtered_{x}_{y}"),
            Self::Gathered {
                channel,
                offset: [x, y],
            } => format!("gathered_{channel}_{x}_{y}"),
            Self::ClampedToEdge => "clamped".to_owned(),
        };
        name.replace('-', "minus")
    }

    /// In WGSL.
    pub(super) fn helpers(self) -> String {
        include_str!("each_read.wgsl")
            .replace(NAME_PLACEHOLDER, &self.name())
            .replace(CALL_PLACEHOLDER, &self.call())
    }

    fn call(self) -> String {
        match self {
            Self::Filtered { offset } => {
                let offset = last_argument(offset);
                format!("textureSampleLevel(image, way, at, level{offset})")
            }
            Self::Gathered { channel, offset } => {
                let offset = last_argument(offset);
                format!("textureGather({channel}, image, way, at{offset})")
            }
            Self::ClampedToEdge => "textureSampleBaseClampToEdge(image, way, at)".to_owned(),
        }
    }
}

fn last_argument(offset: [i32; 2]) -> String {
    match offset {
        [0, 0] => String::new(),
        [x, y] => format!(", vec2i({x}, {y})"),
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

//! Changes what a shader stage puts out.

use std::num::NonZeroU32;

use glam::Vec4;
use naga::{
    ArraySize, BinaryOperator, Binding, BuiltIn, Expression, Module, Scalar, ShaderStage, TypeInner,
};

use crate::picture::geometry::Pixel;
use crate::shader::new_stage::{ExpressionId, NewStage, StageValue};

/// A viewport has one clip distance for each side.
const SIDES: NonZeroU32 = NonZeroU32::new(4).unwrap();

/// The places of a position's components.
const X: u32 = 0;
const Y: u32 = 1;
const W: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(super) enum Rewrite {
    /// The vertex stage's position becomes itself times `scale`, plus its w times `shift`.
    MovePosition {
        scale: Vec4,
        shift: Vec4,
        cut: ViewportCut,
    },
    /// The fragment stage draws nothing above this pixel or to its left.
    DiscardBefore(Pixel),
}

/// How moved primitives are still cut where their old positions leave the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ViewportCut {
    ByClipDistances,
    /// The shader has no part in it.
    ByScissor,
}

impl Rewrite {
    /// A stage that is missing, or has no position to move, is left for wgpu to refuse.
    pub(super) fn apply(self, module: &mut Module, entry: &str) {
        let mut entry_points = module.entry_points.iter();
        let place =
            entry_points.position(|found| found.stage == self.stage() && found.name == entry);
        let Some(place) = place else {
            return;
        };

        let original = module.entry_points[place].function.clone();
        let mut stage = NewStage::like(module, &original);
        let mut outputs = stage.call(original);
        match self {
            Self::MovePosition { scale, shift, cut } => {
                let Some(position) = outputs.iter_mut().find(|output| output.is_position()) else {
                    return;
                };
                let old = position.value;
                position.value = moved(&mut stage, old, scale, shift);

                // A stage can have only one array of them.
                let clips_already = outputs.iter().any(StageValue::is_clip_distances);
                if cut == ViewportCut::ByClipDistances && !clips_already {
                    outputs.push(distances_from_sides(&mut stage, old));
                }
            }
            Self::DiscardBefore(corner) => discard_before(&mut stage, corner),
        }
        module.entry_points[place].function = stage.returning(outputs);
    }

    fn stage(self) -> ShaderStage {
        match self {
            Self::MovePosition { .. } => ShaderStage::Vertex,
            Self::DiscardBefore(_) => ShaderStage::Fragment,
        }
    }
}

fn moved(
    stage: &mut NewStage<'_>,
    position: ExpressionId,
    scale: Vec4,
    shift: Vec4,
) -> ExpressionId {
    let scale = stage.vector(scale);
    let shift = stage.vector(shift);
    let w = stage.component(position, W);
    let scaled = stage.binary(position, BinaryOperator::Multiply, scale);
    let shifted = stage.binary(shift, BinaryOperator::Multiply, w);
    stage.binary(scaled, BinaryOperator::Add, shifted)
}

/// How far a position in clip space is inside each side of the viewport, as clip distances.
fn distances_from_sides(stage: &mut NewStage<'_>, position: ExpressionId) -> StageValue {
    let x = stage.component(position, X);
    let y = stage.component(position, Y);
    let w = stage.component(position, W);
    let components = vec![
        stage.binary(w, BinaryOperator::Add, x),
        stage.binary(w, BinaryOperator::Subtract, x),
        stage.binary(w, BinaryOperator::Add, y),
        stage.binary(w, BinaryOperator::Subtract, y),
    ];

    let float = stage.add_type(TypeInner::Scalar(Scalar::F32));
    let ty = stage.add_type(TypeInner::Array {
        base: float,
        size: ArraySize::Constant(SIDES),
        stride: size_of::<f32>() as u32,
    });
    StageValue {
        value: stage.add(Expression::Compose { ty, components }),
        ty,
        binding: Some(Binding::BuiltIn(BuiltIn::ClipDistances)),
    }
}

fn discard_before(stage: &mut NewStage<'_>, corner: Pixel) {
    let position = stage.fragment_position();
    for (axis, edge) in [(X, corner.x), (Y, corner.y)] {
        let coordinate = stage.component(position, axis);
        let edge = stage.number(edge as f32);
        let is_before = stage.binary(coordinate, BinaryOperator::Less, edge);
        stage.discard_if(is_before);
    }
}

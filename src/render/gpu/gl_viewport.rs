//! wgpu cuts a viewport down to whole pixels on OpenGL. So it is given the whole pixels around the
//! viewport, and the vertex stage puts the picture back where it belongs.

use glam::{DVec2, Vec4};
use naga::{
    BinaryOperator, Binding, BuiltIn, Expression, Function, Handle, Literal, Module, Span, Statement, TypeInner,
};

use crate::geometry::{Rect, Size};
use crate::scene::state::Viewport;

#[derive(Clone, Copy, Debug)]
pub(super) struct WholeViewport {
    pub viewport: Viewport,
    asked: Viewport,
}

fn corners(viewport: Viewport) -> [DVec2; 2] {
    let min = DVec2::new(viewport.x.into(), viewport.y.into());
    [min, min + DVec2::new(viewport.width.into(), viewport.height.into())]
}

impl WholeViewport {
    /// `None` if the viewport has no fraction.
    pub(super) fn around(asked: Viewport) -> Option<Self> {
        let [min, max] = corners(asked);
        let corner = min.floor().as_vec2();
        let size = max.ceil().as_vec2() - corner;
        let viewport = Viewport { x: corner.x, y: corner.y, width: size.x, height: size.y };
        (viewport != asked).then_some(Self { viewport, asked })
    }

    /// The pixels whose centres lie in the viewport that was asked for.
    pub(super) fn pixels(&self, surface: Size) -> Rect {
        let [min, max] = corners(self.asked).map(|corner| (corner - 0.5).ceil().as_i64vec2());
        Rect::clamped(min.x, min.y, max.x, max.y, surface)
    }

    /// A position in clip space becomes itself times the first, plus its w times the second.
    pub(super) fn correction(&self) -> [Vec4; 2] {
        let [min, max] = corners(self.asked);
        let [whole_min, whole_max] = corners(self.viewport);
        let size = whole_max - whole_min;
        let scale = ((max - min) / size).as_vec2();
        let shift = (((min + max) - (whole_min + whole_max)) / size).as_vec2();
        [Vec4::new(scale.x, scale.y, 1.0, 1.0), Vec4::new(shift.x, -shift.y, 0.0, 0.0)]
    }
}

/// Makes the vertex stage an ordinary function, which a new stage calls and whose position it corrects.
pub(super) fn correct(module: &mut Module, entry: &str, correction: [Vec4; 2]) {
    let is_stage = |found: &naga::EntryPoint| found.stage == naga::ShaderStage::Vertex && found.name == entry;
    let Some(place) = module.entry_points.iter().position(is_stage) else { return };
    let original = &module.entry_points[place].function;
    let Some(result) = original.result.clone() else { return };
    let mut stage = Function {
        name: original.name.clone(),
        arguments: original.arguments.clone(),
        result: Some(result.clone()),
        ..Function::default()
    };
    let callee = module.functions.append(without_bindings(original.clone()), Span::UNDEFINED);

    let arguments =
        (0..stage.arguments.len() as u32).map(|index| add(&mut stage, Expression::FunctionArgument(index))).collect();
    let returned = add(&mut stage, Expression::CallResult(callee));
    stage.body.push(Statement::Call { function: callee, arguments, result: Some(returned) }, Span::UNDEFINED);

    let value = if let TypeInner::Struct { members, .. } = &module.types[result.ty].inner {
        let mut components = Vec::new();
        for (index, member) in (0..).zip(members) {
            let value = add(&mut stage, Expression::AccessIndex { base: returned, index });
            let is_position = matches!(member.binding, Some(Binding::BuiltIn(BuiltIn::Position { .. })));
            components.push(if is_position { corrected(&mut stage, value, member.ty, correction) } else { value });
        }
        add(&mut stage, Expression::Compose { ty: result.ty, components })
    } else {
        corrected(&mut stage, returned, result.ty, correction)
    };
    stage.body.push(Statement::Return { value: Some(value) }, Span::UNDEFINED);
    module.entry_points[place].function = stage;
}

fn without_bindings(mut function: Function) -> Function {
    function.name = Some("uncorrected".to_owned());
    for argument in &mut function.arguments {
        argument.binding = None;
    }
    if let Some(result) = &mut function.result {
        result.binding = None;
    }
    function
}

fn corrected(
    stage: &mut Function,
    position: Handle<Expression>,
    ty: Handle<naga::Type>,
    correction: [Vec4; 2],
) -> Handle<Expression> {
    let [scale, shift] = correction.map(|vector| {
        let components = vector.to_array().map(|number| add(stage, Expression::Literal(Literal::F32(number))));
        add(stage, Expression::Compose { ty, components: components.into() })
    });
    let w = add(stage, Expression::AccessIndex { base: position, index: 3 });
    let scaled = add(stage, Expression::Binary { op: BinaryOperator::Multiply, left: position, right: scale });
    let shifted = add(stage, Expression::Binary { op: BinaryOperator::Multiply, left: shift, right: w });
    add(stage, Expression::Binary { op: BinaryOperator::Add, left: scaled, right: shifted })
}

/// Adds an expression, and the statement that evaluates it if it needs one.
fn add(function: &mut Function, expression: Expression) -> Handle<Expression> {
    let is_computed = !expression.needs_pre_emit() && !matches!(expression, Expression::CallResult(_));
    let handle = function.expressions.append(expression, Span::UNDEFINED);
    if is_computed {
        function.body.push(Statement::Emit(naga::Range::new_from_bounds(handle, handle)), Span::UNDEFINED);
    }
    handle
}

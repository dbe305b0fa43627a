//! Whether a GLSL vertex stage draws points of more than a pixel.

use naga::{Expression, Literal, Statement, TypeInner};

use crate::shader::graft::each_block;

/// Whether it stores anything but a plain 1 in `gl_PointSize`.
pub(super) fn may_widen_points(ir: &naga::Module) -> bool {
    let mut is_widened = false;
    for (_, function) in ir.functions.iter() {
        each_block(&mut function.body.clone(), &mut |block| {
            for statement in block.iter() {
                if let Statement::Store { pointer, value } = *statement
                    && is_point_size(&function.expressions[pointer], function, ir)
                {
                    let value = &function.expressions[value];
                    is_widened |= !is_one(value, ir) && !is_passed_on(value, function, ir);
                }
            }
        });
    }
    is_widened
}

/// It is a variable of its own, or a member of `gl_PerVertex`.
fn is_point_size(pointer: &Expression, function: &naga::Function, ir: &naga::Module) -> bool {
    let variable = |pointer: &Expression| match *pointer {
        Expression::GlobalVariable(handle) => Some(&ir.global_variables[handle]),
        _ => None,
    };
    let name = match *pointer {
        Expression::AccessIndex { base, index } => {
            match variable(&function.expressions[base]).map(|block| &ir.types[block.ty].inner) {
                Some(TypeInner::Struct { members, .. }) => members[index as usize].name.as_deref(),
                _ => None,
            }
        }
        _ => variable(pointer).and_then(|variable| variable.name.as_deref()),
    };
    name == Some("gl_PointSize")
}

/// As the entry point does, from the shader's own variable to its output.
fn is_passed_on(value: &Expression, function: &naga::Function, ir: &naga::Module) -> bool {
    matches!(*value, Expression::Load { pointer } if is_point_size(&function.expressions[pointer], function, ir))
}

fn is_one(value: &Expression, ir: &naga::Module) -> bool {
    match *value {
        Expression::Constant(constant) => {
            is_one(&ir.global_expressions[ir.constants[constant].init], ir)
        }
        Expression::Literal(literal) => literal == Literal::F32(1.0),
        _ => false,
    }
}

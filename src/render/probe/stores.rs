//! Makes shaders store a plain number wherever they would store a NaN or an infinity into a texture.

use std::mem;
use std::sync::Arc;

use naga::valid::FunctionInfo;
use naga::{Function, Handle, Module, Statement, VectorSize};

use super::marks::NOT_FINITE;
use super::with_helpers;
use crate::base::problem::Result;
use crate::scene::program::EntryPoint;
use crate::scene::{Scene, View};
use crate::shader::alone::replaced;
use crate::shader::graft::each_block;
use crate::shader::insertion::Insertion;
use crate::shader::new_stage::floats;

/// Two such scenes with different numbers leave `view` different just where one was stored.
pub(crate) fn storing_instead(scene: &Scene, view: View, number: f32) -> Result<Scene> {
    let mut probe = scene.clone();
    for draw in probe.draws_mut().filter(|draw| draw.stores_into(view)) {
        if let Some(dispatch) = &mut draw.dispatch {
            let stage = &mut Arc::make_mut(dispatch).stage;
            *stage = storing_stage(stage, number)?;
        }
        if let Some(program) = &mut draw.program {
            let stage = &mut Arc::make_mut(program).fragment;
            *stage = storing_stage(stage, number)?;
        }
    }
    Ok(probe)
}

fn storing_stage(stage: &EntryPoint, number: f32) -> Result<EntryPoint> {
    let (mut module, helpers) = with_helpers(stage, NOT_FINITE);
    let stores = Stores {
        original: &stage.module.ir,
        finite_or: helpers.named("finite_or"),
        number,
    };

    let own_functions = module.functions.iter_mut().skip(helpers.count());
    for ((_, function), (handle, _)) in own_functions.zip(stage.module.ir.functions.iter()) {
        stores.change(function, &stage.module.info[handle]);
    }
    let mut function = module.entry_points[0].function.clone();
    stores.change(
        &mut function,
        stage.module.info.get_entry_point(stage.index()),
    );
    replaced(stage, module, function, &format!("storing {number}"))
}

struct Stores<'a> {
    original: &'a Module,
    finite_or: Handle<Function>,
    number: f32,
}

impl Stores<'_> {
    fn change(&self, function: &mut Function, info: &FunctionInfo) {
        let expressions = &mut function.expressions;
        each_block(&mut function.body, &mut |block| {
            let statements = mem::take(block);
            let mut end = Insertion { expressions, block };
            for (mut statement, _) in statements.span_into_iter() {
                if let Statement::ImageStore { value, .. } = &mut statement
                    && *info[*value].ty.inner_with(&self.original.types) == floats(VectorSize::Quad)
                {
                    let instead = end.number(self.number);
                    *value = end.result_of(self.finite_or, &[*value, instead]);
                }
                end.push(statement);
            }
        });
    }
}

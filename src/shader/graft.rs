//! Copies helper functions that were written here into a user's module, whatever its language.

use std::collections::HashMap;

use naga::{
    Block, Expression, Function, GlobalVariable, Handle, Module, Span, Statement, Type, TypeInner,
};

/// The helpers, as functions of the module that they were put into.
pub(crate) struct Helpers(HashMap<String, Handle<Function>>);

impl Helpers {
    /// `donor` may have no constants or overrides. Its entry points are left out.
    pub(crate) fn graft(donor: &Module, module: &mut Module) -> Self {
        let mut places = NewPlaces::default();
        for (_, ty) in donor.types.iter() {
            let ty = places.moved_type(ty);
            places.types.push(module.types.insert(ty, Span::UNDEFINED));
        }
        for (_, global) in donor.global_variables.iter() {
            let global = GlobalVariable {
                ty: places.types[global.ty.index()],
                ..global.clone()
            };
            let place = module.global_variables.append(global, Span::UNDEFINED);
            places.globals.push(place);
        }

        // A function must come before those that call it.
        let mut own_functions = module.functions.take();
        let mut by_name = HashMap::new();
        for (_, helper) in donor.functions.iter() {
            let moved = places.moved_function(helper);
            let place = module.functions.append(moved, Span::UNDEFINED);
            places.functions.push(place);
            by_name.insert(helper.name.clone().unwrap_or_default(), place);
        }

        let mut own_places = Vec::new();
        for (_, mut function, span) in own_functions.drain() {
            redirect_calls(&mut function, &own_places);
            own_places.push(module.functions.append(function, span));
        }
        for entry in &mut module.entry_points {
            redirect_calls(&mut entry.function, &own_places);
        }
        Self(by_name)
    }

    /// They are the module's first functions.
    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn named(&self, name: &str) -> Handle<Function> {
        self.0[name]
    }
}

/// Where the donor's parts are in the other module, by their old numbers.
#[derive(Default)]
struct NewPlaces {
    types: Vec<Handle<Type>>,
    globals: Vec<Handle<GlobalVariable>>,
    functions: Vec<Handle<Function>>,
}

impl NewPlaces {
    fn move_type(&self, ty: &mut Handle<Type>) {
        *ty = self.types[ty.index()];
    }

    fn moved_type(&self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        match &mut ty.inner {
            TypeInner::Struct { members, .. } => {
                for member in members {
                    self.move_type(&mut member.ty);
                }
            }
            TypeInner::Array { base, .. } => self.move_type(base),
            _ => {}
        }
        ty
    }

    fn moved_function(&self, function: &Function) -> Function {
        let mut function = function.clone();
        for argument in &mut function.arguments {
            self.move_type(&mut argument.ty);
        }
        if let Some(result) = &mut function.result {
            self.move_type(&mut result.ty);
        }
        for (_, local) in function.local_variables.iter_mut() {
            self.move_type(&mut local.ty);
        }

        for (_, expression) in function.expressions.iter_mut() {
            match expression {
                Expression::ZeroValue(ty)
                | Expression::Compose { ty, .. }
                | Expression::AtomicResult { ty, .. }
                | Expression::Bitcast { ty, .. } => self.move_type(ty),
                Expression::GlobalVariable(global) => *global = self.globals[global.index()],
                _ => {}
            }
        }
        redirect_calls(&mut function, &self.functions);
        function
    }
}

fn redirect_calls(caller: &mut Function, places: &[Handle<Function>]) {
    for (_, expression) in caller.expressions.iter_mut() {
        if let Expression::CallResult(function) = expression {
            *function = places[function.index()];
        }
    }
    each_block(&mut caller.body, &mut |block| {
        for statement in block.iter_mut() {
            if let Statement::Call { function, .. } = statement {
                *function = places[function.index()];
            }
        }
    });
}

/// Visits the blocks inside `block`, however deep, and then `block` itself.
pub(crate) fn each_block(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    for statement in block.iter_mut() {
        let inner: Vec<&mut Block> = match statement {
            Statement::Block(inner) => vec![inner],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop {
                body, continuing, ..
            } => vec![body, continuing],
            Statement::Switch { cases, .. } => {
                cases.iter_mut().map(|case| &mut case.body).collect()
            }
            _ => continue,
        };
        for block in inner {
            each_block(block, visit);
        }
    }
    visit(block);
}

//! Makes a stage report each read of a texture: where in the shader, at which coordinates, and what it gave.

use std::mem;

use naga::valid::FunctionInfo;
use naga::{
    Expression, Function, GlobalVariable, Handle, Module, SampleLevel, Span, Statement, Type,
    VectorSize,
};

use crate::scene::program::EntryPoint;
use crate::shader::graft::{Helpers, each_block};
use crate::shader::insertion::Insertion;
use crate::shader::new_stage::{ExpressionId, floats};

/// Reported for a level of detail that the driver works out.
pub(super) const UNKNOWN_LEVEL: f32 = -1.0;

/// One place in a shader that reads a texture.
pub(super) struct ReadSite {
    /// `None` if it is an argument, and its function is called with several textures.
    pub variable: Option<GlobalVariable>,
    /// Its coordinates count texels, where a sample's run from 0 to 1.
    pub is_load: bool,
    pub coordinates: usize,
    pub channels: usize,
}

/// `module` is `stage` with `helpers`. Each read calls `note_read` with its site's number, its layer and its level.
pub(super) fn note_reads(
    stage: &EntryPoint,
    module: &mut Module,
    helpers: &Helpers,
) -> Vec<ReadSite> {
    let four_floats = Type {
        name: None,
        inner: floats(VectorSize::Quad),
    };
    let mut noting = Noting {
        stage,
        note_read: helpers.named("note_read"),
        four_floats: module.types.insert(four_floats, Span::UNDEFINED),
        calls: calls_in(stage),
        sites: Vec::new(),
    };

    let own_functions = module.functions.iter_mut().skip(helpers.count());
    for ((_, function), (handle, _)) in own_functions.zip(stage.module.ir.functions.iter()) {
        noting.change(function, Some(handle));
    }
    noting.change(&mut module.entry_points[0].function, None);
    noting.sites
}

/// A function of the original module. `None` is the stage itself.
type Caller = Option<Handle<Function>>;

struct Call {
    caller: Caller,
    callee: Handle<Function>,
    arguments: Vec<ExpressionId>,
}

fn function_of(stage: &EntryPoint, caller: Caller) -> (&Function, &FunctionInfo) {
    let ir = &stage.module.ir;
    let info = &stage.module.info;
    match caller {
        Some(handle) => (&ir.functions[handle], &info[handle]),
        None => (
            &ir.entry_points[stage.index()].function,
            info.get_entry_point(stage.index()),
        ),
    }
}

fn calls_in(stage: &EntryPoint) -> Vec<Call> {
    let functions = stage
        .module
        .ir
        .functions
        .iter()
        .map(|(handle, _)| Some(handle));
    let mut calls = Vec::new();
    for caller in functions.chain([None]) {
        let mut body = function_of(stage, caller).0.body.clone();
        each_block(&mut body, &mut |block| {
            for statement in block.iter() {
                if let Statement::Call {
                    function,
                    arguments,
                    ..
                } = statement
                {
                    calls.push(Call {
                        caller,
                        callee: *function,
                        arguments: arguments.clone(),
                    });
                }
            }
        });
    }
    calls
}

/// The parts of an expression that reads a texture.
struct Read {
    image: ExpressionId,
    coordinate: ExpressionId,
    layer: Option<ExpressionId>,
    offset: Option<ExpressionId>,
    level: SampleLevel,
    is_load: bool,
}

impl Read {
    fn of(expression: &Expression) -> Option<Self> {
        match *expression {
            Expression::ImageSample {
                image,
                coordinate,
                array_index,
                offset,
                level,
                ..
            } => Some(Self {
                image,
                coordinate,
                layer: array_index,
                offset,
                level,
                is_load: false,
            }),
            Expression::ImageLoad {
                image,
                coordinate,
                array_index,
                level,
                ..
            } => Some(Self {
                image,
                coordinate,
                layer: array_index,
                offset: None,
                level: level.map_or(SampleLevel::Zero, SampleLevel::Exact),
                is_load: true,
            }),
            _ => None,
        }
    }
}

struct Noting<'a> {
    stage: &'a EntryPoint,
    note_read: Handle<Function>,
    four_floats: Handle<Type>,
    calls: Vec<Call>,
    sites: Vec<ReadSite>,
}

impl Noting<'_> {
    fn change(&mut self, function: &mut Function, caller: Caller) {
        let expressions = &mut function.expressions;
        each_block(&mut function.body, &mut |block| {
            let statements = mem::take(block);
            let mut end = Insertion { expressions, block };
            for (statement, _) in statements.span_into_iter() {
                let evaluated: Vec<ExpressionId> = match &statement {
                    Statement::Emit(range) => range.clone().collect(),
                    _ => Vec::new(),
                };
                end.push(statement);
                for value in evaluated {
                    if let Some(read) = Read::of(&end.expressions[value]) {
                        self.note(&mut end, caller, &read, value);
                    }
                }
            }
        });
    }

    fn note(&mut self, end: &mut Insertion<'_>, caller: Caller, read: &Read, value: ExpressionId) {
        let (_, info) = function_of(self.stage, caller);
        let types = &self.stage.module.ir.types;
        let floats_of = |end: &mut Insertion<'_>, value: ExpressionId| {
            end.floats_of(value, info[value].ty.inner_with(types))
        };

        let number = end.number(self.sites.len() as f32);
        let layer = match read.layer {
            Some(layer) => floats_of(end, layer)[0],
            None => end.number(0.0),
        };
        let level = match read.level {
            SampleLevel::Zero => end.number(0.0),
            SampleLevel::Exact(level) => floats_of(end, level)[0],
            _ => end.number(UNKNOWN_LEVEL),
        };
        let mut coordinates = floats_of(end, read.coordinate);
        let channels = floats_of(end, value);

        let variable = self.texture_of(caller, read.image);
        self.sites.push(ReadSite {
            variable: variable.map(|handle| self.stage.module.ir.global_variables[handle].clone()),
            is_load: read.is_load,
            coordinates: coordinates.len(),
            channels: channels.len(),
        });
        // Two coordinates leave room in their row for the offset.
        if let (2, Some(offset)) = (coordinates.len(), read.offset) {
            coordinates.extend(floats_of(end, offset));
        }
        let rows = [vec![number, layer, level], coordinates, channels]
            .map(|row| end.four_floats(row, self.four_floats));
        end.call(self.note_read, &rows);
    }

    fn texture_of(&self, caller: Caller, image: ExpressionId) -> Option<Handle<GlobalVariable>> {
        match function_of(self.stage, caller).0.expressions[image] {
            Expression::GlobalVariable(variable) => Some(variable),
            Expression::FunctionArgument(place) => {
                let calls = self.calls.iter().filter(|call| Some(call.callee) == caller);
                let mut passed =
                    calls.map(|call| self.texture_of(call.caller, call.arguments[place as usize]));
                let first = passed.next()??;
                passed.all(|other| other == Some(first)).then_some(first)
            }
            _ => None,
        }
    }
}

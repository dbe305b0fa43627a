//! Finds the value of a shader's buffer among the draw's `uniforms`.

use naga::{Handle, Type, TypeInner};

use super::bound_names::BoundNames;
use super::type_names::{self, member_name};
use super::variables::{BoundVariable, VariableKey};
use super::{LinkRequest, uniforms};
use crate::base::problem::{Result, Span, problem};
use crate::input::node::{Entry, Node, Value};
use crate::resolve::buffers::NUMBER_BYTES;
use crate::scene::{BufferId, Buffers};

/// One of the case's own if `bind` names one, and else a new one. `all` are the variables of all stages.
pub(super) fn buffer(
    variable: &BoundVariable<'_>,
    all: &[BoundVariable<'_>],
    bound_names: &BoundNames,
    request: &LinkRequest<'_>,
    store: &mut Buffers,
) -> Result<BufferId> {
    let names = variable.names_in_bind();
    match names.iter().find_map(|name| bound_names.get(name)) {
        Some(bound) => {
            shared(&bound.name, variable, request, store).map_err(|problem| problem.at(bound.span))
        }
        None => Ok(store.add(contents(variable, all, request)?)),
    }
}

fn shared(
    name: &str,
    variable: &BoundVariable<'_>,
    request: &LinkRequest<'_>,
    store: &Buffers,
) -> Result<BufferId> {
    let id = store.find(name)?.id;
    let given = request.node.table("uniforms")?;
    if let Some(key) = variable
        .keys()
        .iter()
        .find(|key| given.iter().any(|entry| entry.key == key.name))
    {
        return Err(problem!(
            "`{}` gets its value from the buffer `{name}`, so it cannot be in `uniforms` too",
            key.name
        ));
    }

    let ty = type_names::describe(variable.ir, variable.ty);
    if variable.stage.module.rearranged.contains(&variable.slot) {
        return Err(problem!(
            "WebGPU cannot read {ty} as it is declared, so it would misread `{name}`"
        )
        .help("it has a row-major matrix, one with two rows, or a scalar layout; set it through `uniforms`"));
    }
    let needed = variable.inner_type().size(variable.ir.to_ctx()) as usize;
    let length = store[id].len();
    if length < needed {
        return Err(problem!(
            "the shader reads {needed} bytes or more as {ty}, but `{name}` has {length}"
        )
        .help(format!(
            "the padding at the end of a struct counts too; `count = {}` adds zeros after `values`",
            needed.div_ceil(NUMBER_BYTES)
        )));
    }
    Ok(id)
}

fn contents(
    variable: &BoundVariable<'_>,
    all: &[BoundVariable<'_>],
    request: &LinkRequest<'_>,
) -> Result<Vec<u8>> {
    let value = if variable.is_nameless_block() {
        table_of_members(variable, request)?
    } else {
        let whole = value_of(&variable.name, variable.ty, variable, request)?;
        as_this_stage_sees_it(request.context.params.substitute(&whole)?, variable, all)
    };
    uniforms::lay_out(&value, variable, request)
}

/// Gathers the members of a nameless block, which stand among the other uniforms.
fn table_of_members(block: &BoundVariable<'_>, request: &LinkRequest<'_>) -> Result<Node> {
    let mut members = Vec::new();
    for VariableKey { name, ty } in block.keys() {
        members.push(Entry {
            node: value_of(&name, ty, block, request)?,
            key: name,
            key_span: Span::default(),
        });
    }
    Ok(Node::unplaced(Value::Table(members)))
}

fn value_of(
    name: &str,
    ty: Handle<Type>,
    variable: &BoundVariable<'_>,
    request: &LinkRequest<'_>,
) -> Result<Node> {
    let given = request.node.table("uniforms")?;
    if let Some(entry) = given.iter().find(|entry| entry.key == name) {
        return Ok(entry.node.clone());
    }
    if let Some(numbers) = variable.stage.module.initial_values.get(name) {
        return Ok(shaped(&mut numbers.iter().copied(), ty, variable.ir));
    }
    if request.fills_with_zeros() {
        return Ok(Node::unplaced(Value::Text(uniforms::ZERO.to_owned())));
    }

    let wanted = type_names::describe(variable.ir, ty);
    let is_storage = matches!(
        variable.ir.global_variables[variable.handle].space,
        naga::AddressSpace::Storage { .. }
    );
    let binding = if is_storage {
        format!("`bind.{name} = \"BUFFER\"`, ")
    } else {
        String::new()
    };
    Err(problem!("the shader's `{name}` has no value")
        .key("shader")
        .help(format!(
            "add {binding}`unset = \"zero\"`, or `uniforms.{name}`, which is {wanted}"
        )))
}

/// The next numbers, as a case would write a value of this type.
fn shaped(numbers: &mut impl Iterator<Item = f64>, ty: Handle<Type>, ir: &naga::Module) -> Node {
    let mut list_of = |count: usize| {
        let items = numbers
            .by_ref()
            .take(count)
            .map(|number| Node::unplaced(Value::Float(number)));
        Value::List(items.collect())
    };

    let inner = &ir.types[ty].inner;
    Node::unplaced(match *inner {
        TypeInner::Vector { size, .. } => list_of(size as usize),
        TypeInner::Matrix { columns, rows, .. } => list_of(columns as usize * rows as usize),
        TypeInner::Array { base, stride, .. } => {
            let count = inner.size(ir.to_ctx()) / stride;
            Value::List((0..count).map(|_| shaped(numbers, base, ir)).collect())
        }
        TypeInner::Struct { ref members, .. } => {
            let entries = members.iter().enumerate().map(|(index, member)| Entry {
                key: member_name(member, index),
                key_span: Span::default(),
                node: shaped(numbers, member.ty, ir),
            });
            Value::Table(entries.collect())
        }
        _ => Value::Float(numbers.next().unwrap_or_default()),
    })
}

/// Without the members that only another stage's struct of the same name has.
fn as_this_stage_sees_it(
    value: &Node,
    variable: &BoundVariable<'_>,
    all: &[BoundVariable<'_>],
) -> Node {
    let mut value = value.clone();
    if let Value::Table(entries) = &mut value.value {
        entries.retain(|entry| {
            let mut namesakes = all.iter().filter(|other| other.name == variable.name);
            has_member(variable, &entry.key)
                || !namesakes.any(|other| has_member(other, &entry.key))
        });
    }
    value
}

fn has_member(variable: &BoundVariable<'_>, name: &str) -> bool {
    let TypeInner::Struct { members, .. } = variable.inner_type() else {
        return false;
    };
    let mut numbered = members.iter().enumerate();
    numbered.any(|(index, member)| member_name(member, index) == name)
}

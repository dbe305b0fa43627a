//! Reads a draw's `bind`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::LinkRequest;
use crate::base::problem::{Result, Span};
use crate::input::deserialize;
use crate::input::node::{Node, Value};
use crate::input::params::Params;

/// By the shader's names, such as `data`, `maps[1]` and `material.diffuse`.
pub(super) type BoundNames = BTreeMap<String, BoundName>;

/// A texture or a buffer of the case, or a part of a texture.
#[derive(Deserialize)]
pub(super) struct BoundName {
    #[serde(rename = "texture")]
    pub name: String,
    pub layer: Option<u32>,
    pub mip: Option<u32>,
    #[serde(skip)]
    pub span: Span,
}

pub(super) fn read(request: &LinkRequest<'_>) -> Result<BoundNames> {
    let mut names = BoundNames::new();
    for entry in request.node.table("bind")? {
        add(
            entry.key.clone(),
            &entry.node,
            entry.key_span,
            request.context.params,
            &mut names,
        )?;
    }
    Ok(names)
}

/// Lists and tables stand for GLSL's arrays and structs of samplers.
fn add(
    variable: String,
    node: &Node,
    span: Span,
    params: &Params,
    names: &mut BoundNames,
) -> Result<()> {
    let node = params.substitute(node)?;
    let is_part =
        node.get("texture").is_some() && (node.get("layer").is_some() || node.get("mip").is_some());
    match &node.value {
        Value::List(elements) => {
            for (index, element) in elements.iter().enumerate() {
                add(format!("{variable}[{index}]"), element, span, params, names)?;
            }
        }
        Value::Table(_) if is_part => {
            let part = deserialize::read(node, params)?;
            names.insert(variable, BoundName { span, ..part });
        }
        Value::Table(members) => {
            for member in members {
                add(
                    format!("{variable}.{}", member.key),
                    &member.node,
                    member.key_span,
                    params,
                    names,
                )?;
            }
        }
        _ => {
            let name = deserialize::read(node, params)?;
            names.insert(
                variable,
                BoundName {
                    name,
                    layer: None,
                    mip: None,
                    span,
                },
            );
        }
    }
    Ok(())
}

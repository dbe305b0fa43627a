//! Lays a case's values out in a buffer, at the offsets that the shader's types dictate.

use glam::Mat4;
use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, Scalar, ScalarKind, StructMember, Type, TypeInner};

use super::Request;
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem};
use crate::input::node::{Node, Value};
use crate::input::{deserialize, expression};
use crate::picture::color::Color;
use crate::shader::imports;

const SPECIALS: [&str; 6] = [
    "@view-projection",
    "@view",
    "@projection",
    "@identity",
    "@size",
    "@zero",
];

pub(super) struct Writer<'a> {
    ir: &'a naga::Module,
    request: &'a Request<'a>,
    bytes: Vec<u8>,
}

pub(super) fn member_name(member: &StructMember, index: usize) -> String {
    member
        .name
        .clone()
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| format!("member{index}"))
}

impl<'a> Writer<'a> {
    pub(super) fn new(ir: &'a naga::Module, request: &'a Request<'a>) -> Self {
        Self {
            ir,
            request,
            bytes: Vec::new(),
        }
    }

    pub(super) fn finish(mut self, ty: Handle<Type>) -> Result<Vec<u8>> {
        self.reach(self.ir.types[ty].inner.size(self.ir.to_ctx()) as usize)?;
        Ok(self.bytes)
    }

    /// The type as WGSL writes it, with structs spelt out.
    pub(super) fn describe(&self, ty: Handle<Type>) -> String {
        match &self.ir.types[ty].inner {
            TypeInner::Struct { members, .. } => {
                let member = |(index, member): (usize, &StructMember)| {
                    format!(
                        "{}: {}",
                        member_name(member, index),
                        self.describe(member.ty)
                    )
                };
                format!(
                    "{{ {} }}",
                    members
                        .iter()
                        .enumerate()
                        .map(member)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            TypeInner::Array {
                base,
                size: ArraySize::Constant(count),
                ..
            } => {
                format!("array<{}, {count}>", self.describe(*base))
            }
            TypeInner::Array { base, .. } => format!("array<{}>", self.describe(*base)),
            _ => imports::plain(&self.ir.to_ctx().type_to_string(ty)),
        }
    }

    pub(super) fn write(
        &mut self,
        node: &Node,
        ty: Handle<Type>,
        at: usize,
        path: &str,
    ) -> Result<()> {
        let node = self.request.context.params.substitute(node)?;
        let written = if node.text() == Some("@zero") {
            Ok(())
        } else {
            self.write_value(node, ty, at, path)
        };
        written.map_err(|mut problem| {
            if problem.help.is_none() {
                problem = problem.help(format!(
                    "the shader wants `{path}` to be {}",
                    self.describe(ty)
                ));
            }
            problem.at(node.span)
        })
    }

    fn write_value(&mut self, node: &Node, ty: Handle<Type>, at: usize, path: &str) -> Result<()> {
        match self.ir.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.put(
                expression::number(node, self.request.context.params)?,
                scalar,
                at,
            ),
            TypeInner::Vector { size, scalar } => {
                self.put_columns(node, 1, size as usize, scalar, at)
            }
            TypeInner::Matrix {
                columns,
                rows,
                scalar,
            } => self.put_columns(node, columns as usize, rows as usize, scalar, at),
            TypeInner::Array { base, size, stride } => {
                let Value::List(items) = &node.value else {
                    return Err(problem!("expected an array, found {}", node.kind()));
                };
                if items.is_empty()
                    || matches!(size, ArraySize::Constant(count) if count.get() as usize != items.len())
                {
                    return Err(problem!("`{path}` has the wrong length, {}", items.len()));
                }
                self.reach(at + items.len() * stride as usize)?;
                items.iter().enumerate().try_for_each(|(index, item)| {
                    self.write(
                        item,
                        base,
                        at + index * stride as usize,
                        &format!("{path}[{index}]"),
                    )
                })
            }
            TypeInner::Struct { ref members, .. } => self.write_struct(node, members, at, path),
            _ => Err(problem!("`{path}` is of a type that a case cannot supply")),
        }
    }

    fn write_struct(
        &mut self,
        node: &Node,
        members: &[StructMember],
        at: usize,
        path: &str,
    ) -> Result<()> {
        let Value::Table(entries) = &node.value else {
            return Err(problem!("expected a table, found {}", node.kind()));
        };
        let names: Vec<String> = members
            .iter()
            .enumerate()
            .map(|(index, member)| member_name(member, index))
            .collect();
        if let Some(entry) = entries.iter().find(|entry| !names.contains(&entry.key)) {
            return Err(
                Problem::unknown(&format!("member of `{path}`:"), &entry.key, names)
                    .at(entry.key_span),
            );
        }
        for (member, name) in members.iter().zip(&names) {
            let value = node
                .get(name)
                .ok_or_else(|| problem!("`{path}` lacks its member `{name}`"))?;
            self.write(
                value,
                member.ty,
                at + member.offset as usize,
                format!("{path}.{name}").trim_start_matches('.'),
            )?;
        }
        Ok(())
    }

    /// A vector is one column.
    fn put_columns(
        &mut self,
        node: &Node,
        columns: usize,
        rows: usize,
        scalar: Scalar,
        at: usize,
    ) -> Result<()> {
        let params = self.request.context.params;
        let numbers: Vec<f64> = match &node.value {
            Value::Text(special) if special.starts_with('@') => {
                self.special(special, columns, rows)?
            }
            Value::Text(_) if columns == 1 && rows >= 3 && scalar.kind == ScalarKind::Float => {
                deserialize::read::<Color>(node, params)?
                    .to_vec4()
                    .as_dvec4()
                    .to_array()[..rows]
                    .to_vec()
            }
            Value::List(items) if columns > 1 && items.len() == columns => {
                let nested: Vec<Vec<f64>> = deserialize::read(node, params)?;
                nested
                    .into_iter()
                    .filter(|column| column.len() == rows)
                    .flatten()
                    .collect()
            }
            _ => deserialize::read(node, params)?,
        };
        if numbers.len() != columns * rows {
            return Err(problem!(
                "expected {} numbers, found {}",
                columns * rows,
                numbers.len()
            ));
        }
        // A column of three takes the room of four.
        let place = |index: usize| {
            at + (index / rows * rows.next_power_of_two() + index % rows)
                * usize::from(scalar.width)
        };
        numbers
            .iter()
            .enumerate()
            .try_for_each(|(index, &number)| self.put(number, scalar, place(index)))
    }

    fn special(&self, name: &str, columns: usize, rows: usize) -> Result<Vec<f64>> {
        let draw = self.request.draw;
        let matrix = |matrix: Mat4| matrix.as_dmat4().to_cols_array().to_vec();
        Ok(match name {
            "@view-projection" => matrix(draw.projection * draw.view),
            "@view" => matrix(draw.view),
            "@projection" => matrix(draw.projection),
            "@identity" => (0..columns * rows)
                .map(|index| f64::from(index / rows == index % rows))
                .collect(),
            "@size" => vec![
                draw.state.viewport.width.into(),
                draw.state.viewport.height.into(),
            ],
            _ => return Err(Problem::unknown("value", name, SPECIALS)),
        })
    }

    fn put(&mut self, number: f64, scalar: Scalar, at: usize) -> Result<()> {
        let whole = |least: f64, most: f64| match number.fract() == 0.0
            && (least..=most).contains(&number)
        {
            true => Ok(number as i64),
            false => Err(problem!(
                "expected a whole number from {least} to {most}, found {number}"
            )),
        };
        let bytes = match (scalar.kind, scalar.width) {
            (ScalarKind::Float, 2) => half::f16::from_f64(number).to_le_bytes().to_vec(),
            (ScalarKind::Float, 4) => (number as f32).to_le_bytes().to_vec(),
            (ScalarKind::Sint, 4) => (whole(i32::MIN.into(), i32::MAX.into())? as i32)
                .to_le_bytes()
                .to_vec(),
            (ScalarKind::Uint, 4) => (whole(0.0, u32::MAX.into())? as u32).to_le_bytes().to_vec(),
            _ => return Err(problem!("only f16, f32, i32 and u32 values can be set")),
        };
        self.reach(at + bytes.len())?;
        self.bytes[at..at + bytes.len()].copy_from_slice(&bytes);
        Ok(())
    }

    fn reach(&mut self, end: usize) -> Result<()> {
        limits::check("bytes in a buffer", end as u64, limits::BUFFER_BYTES)?;
        self.bytes
            .resize(self.bytes.len().max(end.next_multiple_of(4)), 0);
        Ok(())
    }
}

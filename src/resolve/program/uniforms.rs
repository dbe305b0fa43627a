//! Lays a case's values out in a buffer, at the offsets that the shader's types dictate.

use glam::Mat4;
use half::f16;
use naga::{ArraySize, Handle, Scalar, ScalarKind, StructMember, Type, TypeInner};

use super::type_names::{describe, member_name};
use super::variables::BoundVariable;
use super::{LinkRequest, conventions};
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem};
use crate::input::node::{Node, Value};
use crate::input::params::Params;
use crate::input::{deserialize, expression};
use crate::picture::color::Color;

/// Stands for a value of any type whose bytes are all zero.
pub(super) const ZERO: &str = "@zero";

/// The values that a case can name instead of writing them out.
const SPECIAL_VALUES: [&str; 6] = [
    "@view-projection",
    "@view",
    "@projection",
    "@identity",
    "@size",
    ZERO,
];

/// A buffer is a whole number of words of this many bytes.
const WORD_BYTES: usize = 4;

/// A vector needs room for red, green and blue to be written as a colour.
const LEAST_COLOR_CHANNELS: usize = 3;

pub(super) fn lay_out(
    value: &Node,
    variable: &BoundVariable<'_>,
    request: &LinkRequest<'_>,
) -> Result<Vec<u8>> {
    let mut writer = BufferWriter {
        ir: variable.ir,
        params: request.context.params,
        request,
        bytes: Vec::new(),
    };
    let start = BufferPlace {
        offset: 0,
        path: &variable.name,
    };
    writer.write(value, variable.ty, start)?;

    // Nothing is written for padding or zeros at the end.
    let size = variable.inner_type().size(variable.ir.to_ctx());
    writer.grow_to(size as usize)?;
    Ok(writer.bytes)
}

/// Where a value goes.
#[derive(Clone, Copy)]
struct BufferPlace<'a> {
    /// In bytes.
    offset: usize,
    /// As a message names it, such as `lights[2].color`.
    path: &'a str,
}

/// A matrix, or a vector as a matrix of one column.
#[derive(Clone, Copy)]
struct ColumnType {
    columns: usize,
    rows: usize,
    scalar: Scalar,
}

impl ColumnType {
    fn count(self) -> usize {
        self.columns * self.rows
    }

    fn can_be_a_color(self) -> bool {
        self.columns == 1
            && self.rows >= LEAST_COLOR_CHANNELS
            && self.scalar.kind == ScalarKind::Float
    }

    /// In bytes, for numbers that are counted column by column.
    fn offset_of(self, index: usize) -> usize {
        let column = index / self.rows;
        let row = index % self.rows;
        // A column of three takes the room of four.
        let column_stride = self.rows.next_power_of_two();
        (column * column_stride + row) * usize::from(self.scalar.width)
    }

    fn identity(self) -> Vec<f64> {
        let mut numbers = Vec::with_capacity(self.count());
        for column in 0..self.columns {
            for row in 0..self.rows {
                numbers.push(if column == row { 1.0 } else { 0.0 });
            }
        }
        numbers
    }
}

struct BufferWriter<'a> {
    ir: &'a naga::Module,
    params: &'a Params,
    request: &'a LinkRequest<'a>,
    bytes: Vec<u8>,
}

impl BufferWriter<'_> {
    fn write(&mut self, node: &Node, ty: Handle<Type>, place: BufferPlace<'_>) -> Result<()> {
        let node = self.params.substitute(node)?;
        if node.text() == Some(ZERO) {
            return Ok(());
        }

        let Err(mut problem) = self.write_by_type(node, ty, place) else {
            return Ok(());
        };
        // The innermost value that is wrong gives the help.
        if problem.help.is_none() {
            let wanted = describe(self.ir, ty);
            problem = problem.help(format!("the shader wants `{}` to be {wanted}", place.path));
        }
        Err(problem.at(node.span))
    }

    fn write_by_type(
        &mut self,
        node: &Node,
        ty: Handle<Type>,
        place: BufferPlace<'_>,
    ) -> Result<()> {
        match self.ir.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
                let number = expression::number(node, self.params)?;
                self.put_number(number, scalar, place.offset)
            }
            TypeInner::Vector { size, scalar } => {
                let vector = ColumnType {
                    columns: 1,
                    rows: size as usize,
                    scalar,
                };
                self.write_columns(node, vector, place.offset)
            }
            TypeInner::Matrix {
                columns,
                rows,
                scalar,
            } => {
                let matrix = ColumnType {
                    columns: columns as usize,
                    rows: rows as usize,
                    scalar,
                };
                self.write_columns(node, matrix, place.offset)
            }
            TypeInner::Array { base, size, stride } => {
                let items = array_items(node, size, place.path, self.request.fills_with_zeros())?;
                self.write_array(items, base, stride as usize, place)
            }
            TypeInner::Struct { ref members, .. } => self.write_struct(node, members, place),
            _ => {
                let path = place.path;
                Err(problem!("`{path}` is of a type that a case cannot supply"))
            }
        }
    }

    fn write_array(
        &mut self,
        items: &[Node],
        item_type: Handle<Type>,
        stride: usize,
        place: BufferPlace<'_>,
    ) -> Result<()> {
        // An array without a fixed length is as long as its items, even those that are zero.
        self.grow_to(place.offset + items.len() * stride)?;

        for (index, item) in items.iter().enumerate() {
            let item_place = BufferPlace {
                offset: place.offset + index * stride,
                path: &format!("{}[{index}]", place.path),
            };
            self.write(item, item_type, item_place)?;
        }
        Ok(())
    }

    fn write_struct(
        &mut self,
        node: &Node,
        members: &[StructMember],
        place: BufferPlace<'_>,
    ) -> Result<()> {
        let path = place.path;
        let Value::Table(entries) = &node.value else {
            return Err(problem!("expected a table, found {}", node.kind()));
        };

        let mut names = Vec::with_capacity(members.len());
        for (index, member) in members.iter().enumerate() {
            names.push(member_name(member, index));
        }
        if let Some(stranger) = entries.iter().find(|entry| !names.contains(&entry.key)) {
            let what = format!("member of `{path}`:");
            return Err(Problem::unknown(&what, &stranger.key, names).at(stranger.key_span));
        }

        for (member, name) in members.iter().zip(&names) {
            let Some(value) = node.get(name) else {
                if self.request.fills_with_zeros() {
                    continue;
                }
                return Err(problem!("`{path}` lacks its member `{name}`"));
            };
            let member_path = format!("{path}.{name}");
            let member_place = BufferPlace {
                offset: place.offset + member.offset as usize,
                // A nameless block has an empty path.
                path: member_path.trim_start_matches('.'),
            };
            self.write(value, member.ty, member_place)?;
        }
        Ok(())
    }

    fn write_columns(&mut self, node: &Node, ty: ColumnType, offset: usize) -> Result<()> {
        let numbers = self.numbers(node, ty)?;
        let expected = ty.count();
        let found = numbers.len();
        if found != expected {
            return Err(problem!("expected {expected} numbers, found {found}"));
        }

        for (index, &number) in numbers.iter().enumerate() {
            self.put_number(number, ty.scalar, offset + ty.offset_of(index))?;
        }
        Ok(())
    }

    /// Column by column, however the case writes them.
    fn numbers(&self, node: &Node, ty: ColumnType) -> Result<Vec<f64>> {
        match &node.value {
            Value::Text(name) if name.starts_with('@') => special_value(name, ty, self.request),
            Value::Text(_) if ty.can_be_a_color() => {
                let color: Color = deserialize::read(node, self.params)?;
                let channels = color.to_vec4().as_dvec4().to_array();
                Ok(channels[..ty.rows].to_vec())
            }
            Value::List(items) if ty.columns > 1 && items.len() == ty.columns => {
                let mut columns: Vec<Vec<f64>> = deserialize::read(node, self.params)?;
                // Dropping a column of the wrong length makes the count wrong, even where a long
                // one would make up for a short one.
                columns.retain(|column| column.len() == ty.rows);
                Ok(columns.concat())
            }
            // A vector of booleans is stored as one of integers.
            Value::List(items) if ty.scalar.kind == ScalarKind::Uint => items
                .iter()
                .map(|item| expression::number(item, self.params))
                .collect(),
            _ => deserialize::read(node, self.params),
        }
    }

    fn put_number(&mut self, number: f64, scalar: Scalar, offset: usize) -> Result<()> {
        match scalar {
            Scalar::F16 => self.put_bytes(&f16::from_f64(number).to_le_bytes(), offset),
            Scalar::F32 => self.put_bytes(&(number as f32).to_le_bytes(), offset),
            Scalar::I32 => {
                check_whole(number, i32::MIN.into(), i32::MAX.into())?;
                self.put_bytes(&(number as i32).to_le_bytes(), offset)
            }
            Scalar::U32 => {
                check_whole(number, 0.0, u32::MAX.into())?;
                self.put_bytes(&(number as u32).to_le_bytes(), offset)
            }
            _ => Err(problem!("only f16, f32, i32 and u32 values can be set")),
        }
    }

    fn put_bytes(&mut self, bytes: &[u8], offset: usize) -> Result<()> {
        let end = offset + bytes.len();
        self.grow_to(end)?;
        self.bytes[offset..end].copy_from_slice(bytes);
        Ok(())
    }

    /// Adds zeros, if the buffer is shorter than this.
    fn grow_to(&mut self, end: usize) -> Result<()> {
        limits::check("bytes in a buffer", end as u64, limits::BUFFER_BYTES)?;

        let length = end.next_multiple_of(WORD_BYTES);
        if length > self.bytes.len() {
            self.bytes.resize(length, 0);
        }
        Ok(())
    }
}

fn array_items<'a>(
    node: &'a Node,
    size: ArraySize,
    path: &str,
    may_be_short: bool,
) -> Result<&'a [Node]> {
    let Value::List(items) = &node.value else {
        return Err(problem!("expected an array, found {}", node.kind()));
    };

    let has_right_length = match size {
        ArraySize::Constant(count) if may_be_short => items.len() <= count.get() as usize,
        ArraySize::Constant(count) => items.len() == count.get() as usize,
        _ => !items.is_empty(),
    };
    if !has_right_length {
        return Err(problem!("`{path}` has the wrong length, {}", items.len()));
    }
    Ok(items)
}

fn special_value(name: &str, ty: ColumnType, request: &LinkRequest<'_>) -> Result<Vec<f64>> {
    let draw = request.draw;
    let projection = conventions::for_clip_space(request.conventions()).after(draw.projection);
    let viewport = draw.state.viewport;
    match name {
        "@view-projection" => Ok(numbers_of(projection * draw.view)),
        "@view" => Ok(numbers_of(draw.view)),
        "@projection" => Ok(numbers_of(projection)),
        "@identity" => Ok(ty.identity()),
        "@size" => Ok(vec![viewport.width.into(), viewport.height.into()]),
        _ => Err(Problem::unknown("value", name, SPECIAL_VALUES)),
    }
}

fn numbers_of(matrix: Mat4) -> Vec<f64> {
    matrix.as_dmat4().to_cols_array().to_vec()
}

fn check_whole(number: f64, least: f64, most: f64) -> Result<()> {
    if number.fract() == 0.0 && (least..=most).contains(&number) {
        return Ok(());
    }
    Err(problem!(
        "expected a whole number from {least} to {most}, found {number}"
    ))
}

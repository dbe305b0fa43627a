//! Makes a mesh of an OBJ file's statements.

use super::statements::{ObjStatement, ObjStatements};
use super::vertices::ObjVertices;
use crate::base::problem::{Problem, Result, Span, problem};
use crate::input::source::Source;
use crate::resolve::mesh::attribute::POSITION;
use crate::resolve::mesh::data::MeshData;
use crate::resolve::mesh::parts::MeshParts;
use crate::resolve::mesh::{polygon, strips};
use crate::scene::Primitive;

pub(crate) fn read(source: &Source) -> Result<MeshData> {
    let mut reader = ObjReader::default();
    for statement in ObjStatements::new(&source.text) {
        reader
            .read(&statement)
            .map_err(|problem| locate(source, statement.start, problem))?;
    }

    // An element may name a vertex that comes after it, so none is checked before the end.
    for element in &reader.elements {
        reader
            .vertices
            .check_written(&element.vertices)
            .map_err(|problem| locate(source, element.start, problem))?;
    }
    reader.finish()
}

/// Points a problem at the statement that begins at `start`.
fn locate(source: &Source, start: usize, problem: Problem) -> Problem {
    source.locate(problem.at(Span::from(start..start + 1)))
}

/// A face, a line or a list of points.
struct ObjElement {
    /// Where its statement starts in the text.
    start: usize,
    primitive: Primitive,
    vertices: Vec<u32>,
}

#[derive(Default)]
struct ObjReader {
    vertices: ObjVertices,
    elements: Vec<ObjElement>,
}

impl ObjReader {
    fn read(&mut self, statement: &ObjStatement<'_>) -> Result<()> {
        let Some((&keyword, words)) = statement.words.split_first() else {
            return Ok(());
        };

        match keyword {
            "v" => self.vertices.add_position(&parse_numbers(words)?)?,
            "vt" => self.vertices.add_uv(&parse_numbers(words)?)?,
            "vn" => self.vertices.add_normal(&parse_numbers(words)?)?,
            "f" | "fo" => self.add_element(statement.start, Primitive::Triangles, words)?,
            "l" => self.add_element(statement.start, Primitive::Lines, words)?,
            "p" => self.add_element(statement.start, Primitive::Points, words)?,
            "o" | "g" => self.vertices.begin_group(),
            "curv" | "curv2" | "surf" => {
                return Err(problem!("free-form curves and surfaces are not drawn")
                    .help("export them as polygons"));
            }
            // Materials, smoothing groups and the like.
            _ => {}
        }
        Ok(())
    }

    fn add_element(&mut self, start: usize, primitive: Primitive, words: &[&str]) -> Result<()> {
        let mut vertices = Vec::with_capacity(words.len());
        for word in words {
            vertices.push(self.vertices.number_of(word)?);
        }

        // Exporters leave faces that have collapsed, which cover nothing.
        if vertices.len() < primitive.corners() {
            return self.vertices.check_written(&vertices);
        }

        self.elements.push(ObjElement {
            start,
            primitive,
            vertices,
        });
        Ok(())
    }

    fn finish(self) -> Result<MeshData> {
        let attributes = self.vertices.attributes();

        let mut parts = MeshParts::default();
        for element in self.elements {
            let vertices = element.vertices;
            let indices = match element.primitive {
                Primitive::Triangles => polygon::triangles(&vertices, &attributes[POSITION]),
                Primitive::Lines => strips::lines_of_strips(&vertices),
                Primitive::Points => vertices,
            };
            parts.add_indices(element.primitive, indices)?;
        }

        parts.add_vertices(attributes)?;
        parts.finish()
    }
}

fn parse_numbers(words: &[&str]) -> Result<Vec<f64>> {
    let mut numbers = Vec::with_capacity(words.len());
    for word in words {
        match word.parse::<f32>() {
            Ok(number) if number.is_finite() => numbers.push(number.into()),
            _ => return Err(problem!("`{word}` is not a finite number")),
        }
    }
    Ok(numbers)
}

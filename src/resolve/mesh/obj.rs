//! Wavefront OBJ: faces, lines and points.

use std::collections::HashMap;

use super::data::{FILL, MeshData, Parts, default_value};
use super::polygon;
use crate::base::limits;
use crate::base::problem::{Result, problem};
use crate::input::source::Source;
use crate::resolve::shapes::Attributes;
use crate::scene::Primitive;

/// One statement, without its comment and with continued lines joined.
struct Statement<'a> {
    /// Where it starts in the text.
    start: usize,
    words: Vec<&'a str>,
}

fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text.split_inclusive('\n');
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut statement = Statement {
            start: end,
            words: Vec::new(),
        };
        for line in lines.by_ref() {
            end += line.len();
            let code = line.split('#').next().unwrap_or_default().trim_end();
            statement
                .words
                .extend(code.trim_end_matches('\\').split_whitespace());
            if !code.ends_with('\\') {
                break;
            }
        }
        (end > statement.start).then_some(statement)
    })
}

/// Places in the lists of positions, texture coordinates and normals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    position: usize,
    uv: Option<usize>,
    normal: Option<usize>,
}

#[derive(Default)]
struct Reader {
    positions: Vec<[f64; 4]>,
    /// One for each position.
    colors: Vec<Option<[f64; 4]>>,
    uvs: Vec<[f64; 4]>,
    normals: Vec<[f64; 4]>,
    /// The mesh's vertices, in the order of their first use.
    corners: Vec<Corner>,
    /// The numbers of those that the present object or group has used.
    numbers: HashMap<Corner, u32>,
    /// Each face, line or list of points, and where its statement starts.
    elements: Vec<(usize, Primitive, Vec<u32>)>,
}

pub(super) fn read(source: &Source) -> Result<MeshData> {
    let at = |start: usize, problem: crate::base::problem::Problem| {
        source.locate(problem.at((start..start + 1).into()))
    };
    let mut reader = Reader::default();
    for statement in statements(&source.text) {
        reader
            .read(&statement)
            .map_err(|problem| at(statement.start, problem))?;
    }
    // An element may name a vertex that comes after it.
    for (start, _, numbers) in &reader.elements {
        reader
            .check(numbers)
            .map_err(|problem| at(*start, problem))?;
    }
    reader.finish()
}

fn numbers(words: &[&str]) -> Result<Vec<f64>> {
    let parse = |word: &&str| match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number.into()),
        _ => Err(problem!("`{word}` is not a finite number")),
    };
    words.iter().map(parse).collect()
}

/// OBJ counts from 1, or back from the last so far.
fn place(word: &str, so_far: usize) -> Result<usize> {
    let place = match word.parse::<isize>() {
        Ok(number @ 1..) => Some(number as usize - 1),
        Ok(number @ ..=-1) => so_far.checked_add_signed(number),
        _ => None,
    };
    place.ok_or_else(|| {
        problem!("`{word}` is not the number of a vertex")
            .help("they count from 1, or back from -1")
    })
}

impl Reader {
    fn read(&mut self, statement: &Statement<'_>) -> Result<()> {
        let Some((&keyword, rest)) = statement.words.split_first() else {
            return Ok(());
        };
        match keyword {
            "v" => self.add_position(&numbers(rest)?)?,
            "vt" => self.add_uv(&numbers(rest)?)?,
            "vn" => match numbers(rest)?[..] {
                [x, y, z, ..] => self.normals.push([x, y, z, FILL[3]]),
                _ => return Err(problem!("a normal has three numbers")),
            },
            "f" | "fo" => self.add_element(statement.start, Primitive::Triangles, rest)?,
            "l" => self.add_element(statement.start, Primitive::Lines, rest)?,
            "p" => self.add_element(statement.start, Primitive::Points, rest)?,
            "o" | "g" => self.numbers.clear(),
            "curv" | "curv2" | "surf" => {
                return Err(problem!("free-form curves and surfaces are not drawn")
                    .help("export them as polygons"));
            }
            // Materials, smoothing groups and the like.
            _ => {}
        }
        Ok(())
    }

    /// A fourth number weighs a free-form curve. Three or four more are a colour, by common custom.
    fn add_position(&mut self, numbers: &[f64]) -> Result<()> {
        let [x, y, z, ref rest @ ..] = *numbers else {
            return Err(problem!("a vertex has at least three numbers"));
        };
        self.positions.push([x, y, z, 1.0]);
        self.colors.push(match *rest {
            [r, g, b] => Some([r, g, b, 1.0]),
            [r, g, b, a] => Some([r, g, b, a]),
            _ => None,
        });
        Ok(())
    }

    fn add_uv(&mut self, numbers: &[f64]) -> Result<()> {
        let u = *numbers
            .first()
            .ok_or_else(|| problem!("a texture coordinate has at least one number"))?;
        let [v, w] = [1, 2].map(|place| numbers.get(place).copied().unwrap_or(0.0));
        // OBJ counts v from the bottom.
        self.uvs.push([u, 1.0 - v, w, FILL[3]]);
        Ok(())
    }

    fn add_element(&mut self, start: usize, primitive: Primitive, words: &[&str]) -> Result<()> {
        let numbers = words
            .iter()
            .map(|word| self.vertex(word))
            .collect::<Result<Vec<u32>>>()?;
        // Exporters leave faces that have collapsed, which cover nothing.
        if numbers.len() >= primitive.corners() {
            self.elements.push((start, primitive, numbers));
        } else {
            self.check(&numbers)?;
        }
        Ok(())
    }

    /// The number of the vertex that `v`, `v/vt`, `v//vn` or `v/vt/vn` names.
    fn vertex(&mut self, word: &str) -> Result<u32> {
        let mut parts = word.split('/');
        let position = place(parts.next().unwrap_or_default(), self.positions.len())?;
        let mut optional = |so_far| {
            parts
                .next()
                .filter(|part| !part.is_empty())
                .map(|part| place(part, so_far))
        };
        let uv = optional(self.uvs.len()).transpose()?;
        let normal = optional(self.normals.len()).transpose()?;
        let corner = Corner {
            position,
            uv,
            normal,
        };
        limits::check("vertices", self.corners.len() as u64, limits::VERTICES)?;
        Ok(*self.numbers.entry(corner).or_insert_with(|| {
            self.corners.push(corner);
            self.corners.len() as u32 - 1
        }))
    }

    fn check(&self, numbers: &[u32]) -> Result<()> {
        for corner in numbers.iter().map(|&number| self.corners[number as usize]) {
            let uses = [
                ("v", Some(corner.position), &self.positions),
                ("vt", corner.uv, &self.uvs),
                ("vn", corner.normal, &self.normals),
            ];
            for (keyword, place, list) in uses {
                // Some exporters number coordinates and normals that they never write.
                let is_unwritten = list.is_empty() && keyword != "v";
                if let Some(place) = place.filter(|&place| place >= list.len() && !is_unwritten) {
                    return Err(problem!(
                        "there is no `{keyword}` number {}: the file has {}",
                        place + 1,
                        list.len()
                    ));
                }
            }
        }
        Ok(())
    }

    fn attributes(&self) -> Attributes {
        let mut attributes = Attributes::new();
        let mut add = |name: &str, value: &dyn Fn(&Corner) -> Option<[f64; 4]>| {
            if self.corners.iter().any(|corner| value(corner).is_some()) {
                let values = self
                    .corners
                    .iter()
                    .map(|corner| value(corner).unwrap_or(default_value(name)));
                attributes.insert(name.to_owned(), values.collect());
            }
        };
        add("position", &|corner| Some(self.positions[corner.position]));
        add("color", &|corner| self.colors[corner.position]);
        add("uv", &|corner| self.uvs.get(corner.uv?).copied());
        add("normal", &|corner| {
            self.normals.get(corner.normal?).copied()
        });
        attributes
    }

    fn finish(self) -> Result<MeshData> {
        let attributes = self.attributes();
        let mut parts = Parts::default();
        for (_, primitive, numbers) in self.elements {
            let indices = match primitive {
                Primitive::Triangles => polygon::triangles(&numbers, &attributes["position"]),
                Primitive::Lines => numbers.windows(2).flatten().copied().collect(),
                Primitive::Points => numbers,
            };
            parts.add_indices(primitive, indices)?;
        }
        parts.add_vertices(attributes)?;
        parts.finish()
    }
}

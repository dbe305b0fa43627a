//! OBJ numbers positions, texture coordinates and normals apart. Each combination that an element
//! uses becomes one vertex of the mesh.

use std::collections::HashMap;

use crate::base::limits;
use crate::base::problem::{Result, problem};
use crate::resolve::mesh::attribute::{COLOR, NORMAL, POSITION, UV, default_value, filled};
use crate::resolve::shapes::Attributes;

/// Places in the lists of positions, texture coordinates and normals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ObjCorner {
    position: usize,
    uv: Option<usize>,
    normal: Option<usize>,
}

#[derive(Default)]
pub(super) struct ObjVertices {
    positions: Vec<[f64; 4]>,
    /// One for each position.
    colors: Vec<Option<[f64; 4]>>,
    uvs: Vec<[f64; 4]>,
    normals: Vec<[f64; 4]>,
    /// The mesh's vertices, in the order of their first use.
    corners: Vec<ObjCorner>,
    /// The numbers of those that the present object or group has used.
    numbers_in_group: HashMap<ObjCorner, u32>,
}

impl ObjVertices {
    pub(super) fn add_position(&mut self, numbers: &[f64]) -> Result<()> {
        let Some((position, rest)) = numbers.split_first_chunk::<3>() else {
            return Err(problem!("a vertex has at least three numbers"));
        };
        // A fourth number weighs a free-form curve. Three or four more are a colour, by common
        // custom.
        let color = match rest.len() {
            3 | 4 => Some(filled(rest)),
            _ => None,
        };

        self.positions.push(filled(position));
        self.colors.push(color);
        Ok(())
    }

    pub(super) fn add_uv(&mut self, numbers: &[f64]) -> Result<()> {
        if numbers.is_empty() {
            return Err(problem!("a texture coordinate has at least one number"));
        }

        let [u, v, w, _] = filled(numbers);
        // OBJ counts v from the bottom.
        self.uvs.push(filled(&[u, 1.0 - v, w]));
        Ok(())
    }

    pub(super) fn add_normal(&mut self, numbers: &[f64]) -> Result<()> {
        let Some(normal) = numbers.first_chunk::<3>() else {
            return Err(problem!("a normal has three numbers"));
        };
        self.normals.push(filled(normal));
        Ok(())
    }

    /// Objects and groups share no vertices.
    pub(super) fn begin_group(&mut self) {
        self.numbers_in_group.clear();
    }

    /// The number of the vertex that `v`, `v/vt`, `v//vn` or `v/vt/vn` names.
    pub(super) fn number_of(&mut self, word: &str) -> Result<u32> {
        let mut parts = word.split('/');
        let position = parse_place(parts.next().unwrap_or_default(), self.positions.len())?;
        let uv = parse_optional_place(parts.next(), self.uvs.len())?;
        let normal = parse_optional_place(parts.next(), self.normals.len())?;
        let corner = ObjCorner {
            position,
            uv,
            normal,
        };

        let count = self.corners.len();
        limits::check("vertices", count as u64, limits::VERTICES)?;

        let unused_number = count as u32;
        let number = *self.numbers_in_group.entry(corner).or_insert(unused_number);
        if number == unused_number {
            self.corners.push(corner);
        }
        Ok(number)
    }

    /// Refuses vertices that use a position, texture coordinate or normal that has not been read.
    pub(super) fn check_written(&self, numbers: &[u32]) -> Result<()> {
        for &number in numbers {
            let corner = self.corners[number as usize];
            check_place("v", corner.position, self.positions.len())?;
            check_optional_place("vt", corner.uv, self.uvs.len())?;
            check_optional_place("vn", corner.normal, self.normals.len())?;
        }
        Ok(())
    }

    /// Every vertex must have passed [`Self::check_written`].
    pub(super) fn attributes(&self) -> Attributes {
        let mut attributes = Attributes::new();
        self.gather(&mut attributes, POSITION, |corner| {
            Some(self.positions[corner.position])
        });
        self.gather(&mut attributes, COLOR, |corner| {
            self.colors[corner.position]
        });
        self.gather(&mut attributes, UV, |corner| {
            self.uvs.get(corner.uv?).copied()
        });
        self.gather(&mut attributes, NORMAL, |corner| {
            self.normals.get(corner.normal?).copied()
        });
        attributes
    }

    /// Adds the attribute if any vertex has a value for it.
    fn gather(
        &self,
        attributes: &mut Attributes,
        name: &str,
        value_of: impl Fn(&ObjCorner) -> Option<[f64; 4]>,
    ) {
        if self.corners.iter().all(|corner| value_of(corner).is_none()) {
            return;
        }

        let default = default_value(name);
        let values = self
            .corners
            .iter()
            .map(|corner| value_of(corner).unwrap_or(default))
            .collect();
        attributes.insert(name.to_owned(), values);
    }
}

/// OBJ counts from 1, or back from the last so far.
fn parse_place(word: &str, count_so_far: usize) -> Result<usize> {
    let place = match word.parse::<isize>() {
        Ok(number) if number > 0 => Some(number as usize - 1),
        Ok(number) if number < 0 => count_so_far.checked_add_signed(number),
        _ => None,
    };
    place.ok_or_else(|| {
        problem!("`{word}` is not the number of a vertex")
            .help("they count from 1, or back from -1")
    })
}

fn parse_optional_place(word: Option<&str>, count_so_far: usize) -> Result<Option<usize>> {
    match word {
        None | Some("") => Ok(None),
        Some(word) => Ok(Some(parse_place(word, count_so_far)?)),
    }
}

fn check_place(keyword: &str, place: usize, count: usize) -> Result<()> {
    if place >= count {
        let number = place + 1;
        return Err(problem!(
            "there is no `{keyword}` number {number}: the file has {count}"
        ));
    }
    Ok(())
}

fn check_optional_place(keyword: &str, place: Option<usize>, count: usize) -> Result<()> {
    // Some exporters number coordinates and normals that they never write.
    if count == 0 {
        return Ok(());
    }
    match place {
        Some(place) => check_place(keyword, place, count),
        None => Ok(()),
    }
}

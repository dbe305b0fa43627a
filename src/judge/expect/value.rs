//! The numbers that a pixel or an area holds, whatever its format.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::numbers::{Nearness, listed};
use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::plural;
use crate::case::values::OneOrMore;
use crate::picture::geometry::{Pixel, Rect, Tally};
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::results::Verdict;

/// The stored numbers are these, as floats, integers or depth.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Value {
    /// `[x, y]`
    at: Option<[i32; 2]>,
    /// Every pixel of this area. Everywhere, with neither this nor `at`.
    rect: Option<Area>,
    /// A number for each channel, from red on. Channels after the last are not checked.
    equals: OneOrMore<f64>,
    /// How far each may be off, beyond what the format rounds. 0 by default.
    within: Option<f64>,
}

impl Value {
    fn area(&self, subject: &Subject<'_>) -> Result<Rect> {
        match (self.at, self.rect) {
            (Some(_), Some(_)) => Err(problem!("give `at` or `rect`, not both").key("rect")),
            (Some([x, y]), None) => subject.area(Some(Area([x, y, 1, 1])), "at"),
            (None, area) => subject.area(area, "rect"),
        }
    }
}

fn stored_numbers(subject: &mut Subject<'_>) -> Result<Arc<Plane>> {
    if subject.drawn {
        subject.world.stored(Stored::Plane(subject.judged()))
    } else {
        Ok(Arc::new(Plane::of_picture(subject.frame)))
    }
}

impl Assertion for Value {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = self.area(subject)?;
        let plane = stored_numbers(subject)?;
        let format = plane.format;
        let wanted = self.equals.as_slice();
        let nearness = Nearness::new(format, self.within, wanted, subject.tolerance)?;
        require!(
            wanted.len() <= format.channels(),
            "equals",
            "{format} has {}, but `equals` has {} numbers",
            plural(format.channels(), "channel"),
            wanted.len()
        );

        let is_wrong = |&pixel: &Pixel| {
            let mut channels = wanted.iter().zip(plane.texel(pixel)).enumerate();
            !channels.all(|(channel, (&wanted, found))| nearness.holds(channel, wanted, found))
        };
        let numbers_at = |pixel| plane.texel(pixel)[..wanted.len()].to_vec();
        let expected = listed(wanted) + &nearness.in_words();
        let place = match self.at {
            Some(_) => format!("at {}", rect.corner()),
            None => format!("throughout {rect}"),
        };

        let Some(wrong) = Tally::of(rect.pixels().filter(is_wrong)) else {
            let verdict = Verdict::pass(format!("{expected} {place}"), rect);
            return Ok(verdict.measured(numbers_at(rect.corner())));
        };
        let numbers = numbers_at(wrong.first);
        let found = listed(numbers.iter().map(|&number| nearness.spelt(number)));
        let mut message = format!("expected {expected} {place}, found {found}");
        if self.at.is_none() {
            message += &format!(" at {}; wrong: {wrong}", wrong.first);
        }
        Ok(Verdict::fail(message, wrong.bounds).measured(numbers))
    }
}

//! The numbers that a buffer holds after the last pass.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::numbers::Nearness;
use super::{Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::{plural, some_of};
use crate::case::values::OneOrMore;
use crate::render::Stored;
use crate::results::Verdict;

/// So many keep a message to a line, and its details to a screen.
const MOST_IN_MESSAGE: usize = 8;
const MOST_IN_DETAIL: usize = 16;

/// The buffer holds these numbers.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Buffer {
    /// The name of a `[buffer]`.
    buffer: String,
    /// The index of the first number. 0 by default.
    #[serde(default)]
    at: usize,
    equals: OneOrMore<f64>,
    /// How far each may be off. 0 by default.
    within: Option<f64>,
}

struct Mismatch {
    index: usize,
    wanted: f64,
    found: f64,
}

impl Assertion for Buffer {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let name = &self.buffer;
        let buffers = &subject.drawn_scene()?.resources.buffers;
        let named = buffers
            .find(name)
            .map_err(|problem| problem.key("buffer"))?;
        let Some(number_type) = named.number_type else {
            return Err(
                problem!("it is not known what kind of numbers `{name}` holds")
                    .key("buffer")
                    .help("give the buffer a `type`: \"f32\", \"u32\" or \"i32\""),
            );
        };
        let wanted = self.equals.as_slice();
        let nearness = Nearness::new(number_type.format(), self.within, wanted, subject.tolerance)?;

        let stored = subject.world.stored(Stored::Buffer(named.id))?;
        let count = stored.size.area();
        let end = self.at.saturating_add(wanted.len());
        require!(
            end <= count,
            "equals",
            "`{name}` holds {}, but this reaches index {}",
            plural(count, "number"),
            end - 1
        );

        let mut mismatches = Vec::new();
        for ((index, [found, ..]), &wanted) in stored.texels().enumerate().skip(self.at).zip(wanted)
        {
            if !nearness.holds(0, wanted, found) {
                mismatches.push(Mismatch {
                    index,
                    wanted,
                    found,
                });
            }
        }
        if !mismatches.is_empty() {
            return Ok(self.failure(&mismatches, nearness));
        }
        let shown = some_of(wanted, MOST_IN_MESSAGE);
        let message = format!(
            "from index {}, `{name}` holds {shown}{}",
            self.at,
            nearness.in_words()
        );
        Ok(Verdict::pass_overall(message))
    }
}

impl Buffer {
    fn failure(&self, mismatches: &[Mismatch], nearness: Nearness) -> Verdict {
        let Mismatch {
            index,
            wanted,
            found,
        } = mismatches[0];
        let mut message = format!(
            "expected {wanted}{} at index {index} of `{}`, found {}",
            nearness.in_words(),
            self.buffer,
            nearness.spelt(found)
        );
        if mismatches.len() == 1 {
            return Verdict::fail_overall(message).measured(figures(mismatches));
        }

        let indices = some_of(
            mismatches.iter().map(|mismatch| mismatch.index),
            MOST_IN_MESSAGE,
        );
        let checked = self.equals.as_slice().len();
        message += &format!(
            "; wrong: {} of {checked} numbers, at {indices}",
            mismatches.len()
        );
        let mut verdict = Verdict::fail_overall(message).measured(figures(mismatches));
        for Mismatch {
            index,
            wanted,
            found,
        } in mismatches.iter().take(MOST_IN_DETAIL)
        {
            verdict = verdict.with_detail(format!(
                "[{index}] expected {wanted}, found {}",
                nearness.spelt(*found)
            ));
        }
        verdict
    }
}

fn figures(mismatches: &[Mismatch]) -> serde_json::Value {
    let first = mismatches.iter().take(MOST_IN_DETAIL);
    let first = first.map(
        |Mismatch {
             index,
             wanted,
             found,
         }| json!({ "index": index, "expected": wanted, "found": found }),
    );
    json!({ "wrong": mismatches.len(), "first": first.collect::<Vec<_>>() })
}

//! The frame against another: an image, a case, a renderer, an adapter, or its own first frame.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Other, Subject};
use crate::base::problem::{Result, problem, require};
use crate::case::adapter::AdapterChoice;
use crate::input::node::Node;
use crate::picture::Frame;
use crate::picture::color::Hex;
use crate::picture::difference::{Difference, ROUNDED_NOTE, exceeds};
use crate::picture::raw::RawLayout;
use crate::results::Verdict;

/// The two frames are equal (`same-as`), or are not (`differs-from`).
#[derive(Deserialize, JsonSchema)]
pub(super) struct Compared<const SAME: bool> {
    /// An image file, the size of the frame or of `rect`.
    image: Option<String>,
    /// The layout of `image`, if it is a raw dump.
    raw: Option<RawLayout>,
    /// Another case, by its name or its path.
    case: Option<String>,
    /// A command of `rendercheck.toml` that draws this same case.
    renderer: Option<String>,
    /// Another adapter that draws this same case.
    adapter: Option<AdapterChoice>,
    /// The whole frame by default.
    rect: Option<Area>,
}

impl<const SAME: bool> Assertion for Compared<SAME> {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (case, itself) = (
            subject.case,
            subject.drawn && self.adapter == Some(AdapterChoice::Auto),
        );
        require!(
            !itself,
            "adapter",
            "`auto` is the adapter that drew this frame, so this checks nothing; name another"
        );
        let mut ask = |other: Other, key| {
            subject
                .world
                .other(&other)
                .map_err(|problem| problem.key(key))
        };
        let (name, other) = match (self.image, self.case, self.renderer, self.adapter) {
            (Some(image), None, None, None) => {
                let read = case.find(&image).and_then(|path| {
                    case.files
                        .image(&path, self.raw.as_ref(), Some(subject.frame.size()))
                });
                (image, read.map_err(|problem| problem.key("image"))?)
            }
            (None, Some(name), None, None) => {
                (format!("the case {name}"), ask(Other::Case(name), "case")?)
            }
            (None, None, Some(name), None) => (
                format!("the renderer {name}"),
                ask(Other::Renderer(name), "renderer")?,
            ),
            (None, None, None, Some(adapter)) => (
                format!("the {} adapter", adapter.name()),
                ask(Other::Adapter(adapter), "adapter")?,
            ),
            _ => {
                return Err(problem!(
                    "give exactly one of `image`, `case`, `renderer` and `adapter`"
                ));
            }
        };
        compare(subject, self.rect, name, other, SAME)
    }
}

/// The case that an `[[expect]]` names, if it is a `same-as`. Parameters are not looked up.
pub(crate) fn case_to_equal(expect: &Node) -> Option<&str> {
    if expect.get("kind")?.text()? != super::SAME_AS {
        return None;
    }
    expect.get("case")?.text()
}

/// Nothing changes over a sweep or between frames.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Stable {
    /// The whole frame by default.
    rect: Option<Area>,
}

impl Assertion for Stable {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        require!(
            subject.world.varies(None),
            "kind",
            "`stable` needs a [sweep] or several [frames]; with one frame it checks nothing"
        );
        require!(
            subject.world.varies(subject.only_frame),
            "frame",
            "`stable` compares with frame 0, so on that frame alone it checks nothing; remove `frame`"
        );
        let first = subject.world.other(&Other::Baseline)?;
        compare(
            subject,
            self.rect,
            "the first frame".to_owned(),
            first,
            true,
        )
    }
}

fn compare(
    subject: &Subject<'_>,
    area: Option<Area>,
    name: String,
    mut other: Arc<Frame>,
    same: bool,
) -> Result<Verdict> {
    let (frame, rect) = (subject.frame, subject.area(area, "rect")?);
    if other.size() != frame.size() {
        let corner = match area {
            Some(_) if other.size() == rect.size() => rect.corner(),
            Some(_) if rect.intersection(other.rect()) == rect => other.rect().corner(),
            // A wrong size must not satisfy `differs-from`.
            _ if !same => {
                return Err(problem!(
                    "{name} is {} and this frame {}, so they cannot be compared",
                    other.size(),
                    frame.size()
                ));
            }
            _ => {
                return Ok(Verdict::fail(
                    format!(
                        "expected the size of {name}, {}, found {}",
                        other.size(),
                        frame.size()
                    ),
                    rect,
                ));
            }
        };
        other = Arc::new(frame.patched(rect, &other, corner));
    }
    let difference = Difference::within(frame, &other, rect, |pixel| {
        exceeds(frame, &other, pixel, subject.tolerance)
    });
    let verdict = match (difference.tally, same) {
        (None, true) => Verdict::pass(format!("{rect} equals {name}"), rect),
        (None, false) => Verdict::fail(
            format!("expected {rect} to differ from {name}, found it equal"),
            rect,
        ),
        (Some(tally), false) => Verdict::pass(
            format!("differs from {name}: {}", difference.summary()),
            tally.bounds,
        ),
        (Some(tally), true) => {
            let (first, wanted, found) = (
                tally.first,
                Hex(other[tally.first]),
                Hex(frame[tally.first]),
            );
            let message = format!(
                "expected {wanted} at {first}, as in {name}, found {found}; wrong: {}",
                difference.summary()
            );
            let expected = Frame::from_fn(frame.size(), |pixel| {
                if rect.contains(pixel) {
                    other[pixel]
                } else {
                    frame[pixel]
                }
            });
            Verdict {
                expected: Some((name, Arc::new(expected))),
                ..Verdict::fail(message, tally.bounds)
            }
        }
    };
    Ok(Verdict {
        detail: difference.rounded.then(|| ROUNDED_NOTE.to_owned()),
        ..verdict.measured(difference.differing())
    })
}

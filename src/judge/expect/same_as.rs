//! The frame against another: an image, a case, a renderer, an adapter, or its own first frame.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Other, Subject};
use crate::base::problem::{Result, problem, require};
use crate::case::adapter::AdapterChoice;
use crate::input::node::Node;
use crate::picture::Frame;
use crate::picture::difference::{Difference, ROUNDED_NOTE, exceeds};
use crate::picture::geometry::{Rect, Tally};
use crate::picture::raw::RawLayout;
use crate::results::Verdict;

/// The two frames are equal (`same-as`), or are not (`differs-from`).
#[derive(Deserialize, JsonSchema)]
pub(super) struct AgainstOther<const SAME: bool> {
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

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Same,
    Different,
}

struct OtherFrame {
    /// What messages call it.
    name: String,
    frame: Arc<Frame>,
}

impl<const SAME: bool> Assertion for AgainstOther<SAME> {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let is_own_adapter = subject.drawn && self.adapter == Some(AdapterChoice::Auto);
        require!(
            !is_own_adapter,
            "adapter",
            "`auto` is the adapter that drew this frame, so this checks nothing; name another"
        );
        let other = self.other_frame(subject)?;
        let wanted = if SAME {
            Wanted::Same
        } else {
            Wanted::Different
        };
        compare(subject, self.rect, other, wanted)
    }
}

impl<const SAME: bool> AgainstOther<SAME> {
    fn other_frame(&self, subject: &mut Subject<'_>) -> Result<OtherFrame> {
        let (name, source, key) = match (&self.image, &self.case, &self.renderer, self.adapter) {
            (Some(image), None, None, None) => {
                return self
                    .read_image(image, subject)
                    .map_err(|problem| problem.key("image"));
            }
            (None, Some(name), None, None) => (
                format!("the case {name}"),
                Other::Case(name.clone()),
                "case",
            ),
            (None, None, Some(name), None) => (
                format!("the renderer {name}"),
                Other::Renderer(name.clone()),
                "renderer",
            ),
            (None, None, None, Some(adapter)) => (
                format!("the {} adapter", adapter.name()),
                Other::Adapter(adapter),
                "adapter",
            ),
            _ => {
                return Err(problem!(
                    "give exactly one of `image`, `case`, `renderer` and `adapter`"
                ));
            }
        };
        let frame = subject
            .world
            .other(&source, subject.view)
            .map_err(|problem| problem.key(key))?;
        Ok(OtherFrame { name, frame })
    }

    fn read_image(&self, written: &str, subject: &Subject<'_>) -> Result<OtherFrame> {
        let path = subject.case.find(written)?;
        let size = subject.frame.size();
        let frame = subject
            .case
            .files
            .image(&path, self.raw.as_ref(), Some(size))?;
        Ok(OtherFrame {
            name: written.to_owned(),
            frame,
        })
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
        let first = OtherFrame {
            name: "the first frame".to_owned(),
            frame: subject.world.other(&Other::Baseline, subject.view)?,
        };
        compare(subject, self.rect, first, Wanted::Same)
    }
}

fn compare(
    subject: &Subject<'_>,
    area: Option<Area>,
    other: OtherFrame,
    wanted: Wanted,
) -> Result<Verdict> {
    let frame = subject.frame;
    let rect = subject.area(area, "rect")?;
    let name = other.name;
    let Some(other) = laid_over(frame, &other.frame, area.and(Some(rect))) else {
        return size_mismatch(frame, &other.frame, &name, rect, wanted);
    };
    let difference = Difference::within(frame, &other, rect, |pixel| {
        exceeds(frame, &other, pixel, subject.tolerance)
    });
    let mut verdict = match (difference.tally, wanted) {
        (None, Wanted::Same) => Verdict::pass(format!("{rect} equals {name}"), rect),
        (None, Wanted::Different) => Verdict::fail(
            format!("expected {rect} to differ from {name}, found it equal"),
            rect,
        ),
        (Some(tally), Wanted::Different) => Verdict::pass(
            format!("differs from {name}: {}", difference.summary()),
            tally.bounds,
        ),
        (Some(Tally { first, bounds, .. }), Wanted::Same) => {
            let message = format!(
                "expected {} at {first}, as in {name}, found {}; wrong: {}",
                other.spelt(first),
                frame.spelt(first),
                difference.summary()
            );
            let expected = with_area_from(frame, &other, rect);
            Verdict {
                expected: Some((name, Arc::new(expected))),
                ..Verdict::fail(message, bounds)
            }
        }
    };
    if difference.rounded {
        verdict = verdict.with_detail(ROUNDED_NOTE);
    }
    Ok(verdict.measured(difference.differing()))
}

/// `other` at the size of `frame`. Where only `part` is compared, it may be that part alone, or any picture that holds it.
fn laid_over(frame: &Frame, other: &Arc<Frame>, part: Option<Rect>) -> Option<Arc<Frame>> {
    if other.size() == frame.size() {
        return Some(other.clone());
    }
    let part = part?;
    let corner = if other.size() == part.size() {
        part.corner()
    } else if part.intersection(other.rect()) == part {
        other.rect().corner()
    } else {
        return None;
    };
    Some(Arc::new(frame.patched(part, other, corner)))
}

fn size_mismatch(
    frame: &Frame,
    other: &Frame,
    name: &str,
    rect: Rect,
    wanted: Wanted,
) -> Result<Verdict> {
    let found = frame.size();
    let expected = other.size();
    // A wrong size must not satisfy `differs-from`.
    if wanted == Wanted::Different {
        return Err(problem!(
            "{name} is {expected} and this frame {found}, so they cannot be compared"
        ));
    }
    Ok(Verdict::fail(
        format!("expected the size of {name}, {expected}, found {found}"),
        rect,
    ))
}

/// What the frame would be if it passed. The diagnosis then says nothing of what was not compared.
fn with_area_from(frame: &Frame, other: &Frame, rect: Rect) -> Frame {
    if other.floats().is_some() {
        return frame.patched(rect, other, frame.rect().corner());
    }
    Frame::from_fn(frame.size(), |pixel| {
        if rect.contains(pixel) {
            other[pixel]
        } else {
            frame[pixel]
        }
    })
}

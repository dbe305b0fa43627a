//! Checks that ask less of a frame than they seem to.

use crate::base::problem::Result;
use crate::case::Case;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::judge::expect::{self, ExpectKeys};
use crate::judge::{CaseFrame, FrameSource, Judge};
use crate::picture::Frame;
use crate::picture::color::Hex;
use crate::picture::difference::Difference;
use crate::picture::geometry::Rect;
use crate::results::{Weakness, WeaknessKind};
use crate::scene::{Scene, TargetId};

/// Another driver may need this many levels of tolerance more than this one.
const LEVELS_FOR_OTHER_DRIVERS: u8 = 2;
/// A backdrop is among the first draws, and each try draws the scene again.
const MOST_BACKDROPS: usize = 4;
/// Where black and white backgrounds differ by more than this, nothing at all was drawn.
const ALMOST_BARE: usize = 254;

pub(super) fn blank_golden(case: &Case, picture: &Frame) -> Option<Weakness> {
    if !picture.is_blank() || !case.expects().is_empty() {
        return None;
    }
    let remedy = if case.is_picture() {
        "check that the program draws before it saves this frame"
    } else if case.is_drawn_elsewhere() {
        "check that the program draws this frame, or assert that it is blank on purpose with `fill`"
    } else {
        "check the camera and the draws, or assert that it is blank on purpose with `fill`"
    };
    let color = Hex(picture.pixels()[0]);
    Some(Weakness {
        kind: WeaknessKind::BlankGolden,
        message: format!("the golden is all {color}, so a renderer that draws nothing may pass"),
        remedy: remedy.to_owned(),
        location: None,
    })
}

pub(super) fn loose_assertion(
    judge: &mut Judge<'_>,
    shown: &CaseFrame,
    node: &Node,
) -> Result<Option<Weakness>> {
    let case = judge.case;
    let keys: ExpectKeys = deserialize::read_part(node, &case.params(&shown.spec))?;
    let given = keys.tolerance;
    for needed in 0..given.saturating_sub(LEVELS_FOR_OTHER_DRIVERS) {
        let checked = judge
            .checker
            .check_one(&mut judge.frames, shown, node, Some(needed))?;
        if let Some(check) = checked
            && !check.failed()
        {
            return Ok(Some(Weakness {
                kind: WeaknessKind::Tolerance,
                message: format!(
                    "`{}` has tolerance = {given} where {needed} would do",
                    check.kind
                ),
                remedy: format!("lower it to at most {}", needed + LEVELS_FOR_OTHER_DRIVERS),
                location: Some(case.location(node.span)),
            }));
        }
    }
    Ok(None)
}

/// A draw that covers the area all by itself, beneath others that the assertion was surely meant for.
pub(super) fn backdrop(
    judge: &mut Judge<'_>,
    shown: &CaseFrame,
    node: &Node,
) -> Result<Option<Weakness>> {
    let Some(scene) = shown.drawn_scene() else {
        return Ok(None);
    };
    let Some(rect) = area_covered_by_any(judge, shown, node)? else {
        return Ok(None);
    };
    for (number, draw) in scene.frame_draws().take(MOST_BACKDROPS) {
        if is_backdrop(&mut judge.frames, scene, number, rect)? {
            let message = format!(
                "`covered` is satisfied by draw {} ({}) alone, so it cannot see a gap in what is drawn over it",
                number + 1,
                draw.label()
            );
            return Ok(Some(Weakness {
                kind: WeaknessKind::Backdrop,
                message,
                remedy: "name the draws that must cover it in `by`".to_owned(),
                location: Some(judge.case.location(node.span)),
            }));
        }
    }
    Ok(None)
}

/// The assertion's area, if it is a `covered` that names no draws.
fn area_covered_by_any(
    judge: &mut Judge<'_>,
    shown: &CaseFrame,
    node: &Node,
) -> Result<Option<Rect>> {
    if node.get("by").is_some() {
        return Ok(None);
    }
    match judge
        .checker
        .check_one(&mut judge.frames, shown, node, None)?
    {
        Some(check) if check.kind.name() == expect::COVERED => Ok(check.verdict.rect),
        _ => Ok(None),
    }
}

fn is_backdrop(
    frames: &mut FrameSource<'_>,
    scene: &Scene,
    number: usize,
    rect: Rect,
) -> Result<bool> {
    let gaps_in_it = gaps_in_frame_draws(frames, scene, rect, |other| other == number)?;
    if gaps_in_it.tally.is_some() {
        return Ok(false);
    }
    let gaps_in_later = gaps_in_frame_draws(frames, scene, rect, |other| other > number)?;
    Ok(gaps_in_later.over(ALMOST_BARE) < rect.area())
}

fn gaps_in_frame_draws(
    frames: &mut FrameSource<'_>,
    scene: &Scene,
    rect: Rect,
    counts: impl Fn(usize) -> bool,
) -> Result<Difference> {
    expect::gaps_in(
        scene,
        &|number, target, _| target == TargetId::Frame && counts(number),
        rect,
        &mut |probe| frames.draw(probe),
    )
}

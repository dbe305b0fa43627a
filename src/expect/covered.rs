//! Nothing shows through. The scene is drawn over black and over white; what differs is a gap.

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;

use super::assertion::is_named;
use super::{Area, Assertion, Subject, Verdict};
use crate::case::values::OneOrMore;
use crate::diagnose;
use crate::frame::Frame;
use crate::frame::difference::Difference;
use crate::geometry::Rect;
use crate::problem::{Result, require};
use crate::scene::{Draw, Scene};

/// Nothing behind the draws named in `by` shows through; without `by`, nothing of the clear colour.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Covered {
    /// The whole frame by default.
    rect: Option<Area>,
    /// The names of the draws that must cover it.
    by: Option<OneOrMore<String>>,
}

/// Where the background shows through the draws that `counts`, and the two frames that show it.
pub(crate) fn leaks(
    scene: &Scene,
    counts: &dyn Fn(usize, &Draw) -> bool,
    rect: Rect,
    tolerance: u8,
    render: &mut dyn FnMut(&Scene) -> Result<Frame>,
) -> Result<(Difference, [Frame; 2])> {
    let mut probe = scene.clone();
    // The others may still shape the stencil, but they neither cover nor hide anything.
    for (_, draw) in
        probe.draws.iter_mut().enumerate().filter(|(index, draw)| draw.target.is_none() && !counts(*index, draw))
    {
        draw.state.color_write = [false; 4];
        draw.state.depth.iter_mut().for_each(|depth| depth.write = false);
    }
    let mut over = |clear: Vec4| {
        probe.frame.clear = clear;
        render(&probe)
    };
    let (black, white) = (over(Vec4::W)?, over(Vec4::ONE)?);
    let difference = Difference::within(&black, &white, rect, |pixel| {
        crate::color::distance(black[pixel], white[pixel]) > tolerance
    });
    Ok((difference, [black, white]))
}

impl Assertion for Covered {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (scene, rect) = (subject.drawn_scene()?, subject.area(self.rect, "rect")?);
        let names = self.by.as_ref().map(OneOrMore::as_slice);
        require!(names.is_none_or(|names| !names.is_empty()), "by", "`by` names no draw");
        names.into_iter().flatten().try_for_each(|name| subject.check_draw_name(name, "by"))?;
        let counts = |_, draw: &Draw| names.is_none_or(|names| names.iter().any(|name| is_named(draw, name)));
        let (gaps, [black, white]) =
            leaks(scene, &counts, rect, subject.tolerance, &mut |scene| subject.world.draw(scene))?;
        let by = names.map(|names| format!(" by {}", names.join(", "))).unwrap_or_default();
        let Some(tally) = gaps.tally else { return Ok(Verdict::pass(format!("{rect} is covered{by}"), rect)) };
        let share = (gaps.max() * 100).div_ceil(255);
        let message = format!(
            "expected {rect} to be covered{by}, found up to {share}% of the background showing through {tally}"
        );
        Ok(Verdict {
            findings: diagnose::gaps(&black, &white, rect),
            ..Verdict::fail(message, tally.bounds).measured(tally.count)
        })
    }
}

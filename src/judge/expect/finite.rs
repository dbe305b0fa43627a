//! No shader wrote a NaN or an infinity.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::judge::not_finite::NotFinite;
use crate::picture::geometry::Rect;
use crate::results::Verdict;
use crate::scene::Written;

/// No shader wrote NaN or infinity there, also where the format would hide it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Finite {
    /// The whole frame by default.
    rect: Option<Area>,
}

impl Assertion for Finite {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = subject.area(self.rect, "rect")?;
        require!(
            subject.tolerance == 0,
            "tolerance",
            "`finite` has no use for a `tolerance`"
        );
        let Some(found) = search(subject, rect)? else {
            return Ok(Verdict::pass(format!("no NaN or infinity in {rect}"), rect));
        };

        let message = format!(
            "expected no NaN or infinity in {rect}, found {}",
            found.in_words()
        );
        let mut verdict = Verdict::fail(message, found.tally.bounds).measured(found.tally.count);
        verdict.findings.push(found.finding());
        Ok(verdict)
    }
}

fn search(subject: &mut Subject<'_>, rect: Rect) -> Result<Option<NotFinite>> {
    if !subject.drawn {
        require!(
            subject.frame.floats().is_some(),
            "kind",
            "this frame was drawn elsewhere and holds no floats, so a NaN would have left no trace in it"
        );
        return Ok(NotFinite::in_picture(subject.frame, rect));
    }

    let view = subject.judged();
    let format = subject.scene.resources.surface_of(view).format;
    require!(
        !format.is_integer(),
        "target",
        "{format} holds integers, which are always finite, so this checks nothing"
    );
    if let Some(id) = view.target.texture() {
        let texture = subject.scene.resources.texture(id);
        let is_written = subject.scene.written().contains(&Written::Texture(id));
        require!(
            is_written || !texture.content.is_render_target(),
            "target",
            "nothing draws into `{}`, so this checks nothing",
            texture.name
        );
    }
    NotFinite::find(subject.scene, view, rect, &mut |scene, stored| {
        subject.world.read(scene, stored)
    })
}

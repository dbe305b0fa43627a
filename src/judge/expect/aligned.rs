//! A texture's position in the frame, measured to a fraction of a pixel.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::pattern_fit::{PatternFit, REACH};
use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::{rounded, signed_pair};
use crate::diagnose::Finding;
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::{Frame, color};
use crate::resolve::{Context, texture};
use crate::results::Verdict;
use crate::scene::Content;

const DEFAULT_WITHIN: f64 = 0.05;
/// A best fit that is more levels off than this, on average, is of some other picture.
const MOST_FIT_ERROR: f32 = 3.0;
/// A texel that lies exactly on its pixel may be this many levels off, by rounding.
const TEXEL_NOISE: f64 = 4.0;

/// The texture's position, measured from the pixels, is `at`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Aligned {
    /// The name of the texture.
    texture: String,
    /// The texels to look for. All of them by default.
    src: Option<Area>,
    /// Where their top left corner should be, drawn 1:1.
    at: [f64; 2],
    /// Pixels it may be off by. 0.05 by default.
    within: Option<f64>,
}

impl Aligned {
    /// Not from the scene's textures, which a [bug] may have changed.
    fn whole_texture(&self, subject: &Subject<'_>) -> Result<Arc<Frame>> {
        let textures = texture::resolve_alone(subject.case, subject.params)?;
        let context = Context {
            case: subject.case,
            params: subject.params,
            textures: &textures,
        };
        let name = &self.texture;
        let (_, texture) = context
            .texture(name)
            .map_err(|problem| problem.key("texture"))?;
        match &texture.content {
            Content::Texels(texels) => Ok(texels.levels[0].clone()),
            Content::Target(_) => Err(problem!(
                "`{name}` is a render target; name the texture that was drawn into it"
            )
            .key("texture")),
            Content::General(_) => {
                Err(problem!("`{name}` is not a flat picture with 8 bits a channel").key("texture"))
            }
        }
    }

    /// The texels to look for.
    fn pattern(&self, subject: &Subject<'_>) -> Result<Frame> {
        let whole = self.whole_texture(subject)?;
        let part = match self.src {
            Some(src) => src.inside(whole.rect(), "texture", "src")?,
            None => whole.rect(),
        };
        Ok(whole.crop(part))
    }

    /// The pixels that the pattern should be on.
    fn place(&self, pattern: &Frame, subject: &Subject<'_>) -> Result<Rect> {
        let [x, y] = self.at.map(|at| at.floor() as i32);
        let size = pattern.size();
        subject.area(
            Some(Area([x, y, size.width as i32, size.height as i32])),
            "at",
        )
    }
}

impl Assertion for Aligned {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let pattern = self.pattern(subject)?;
        let within = self.within.unwrap_or(DEFAULT_WITHIN);
        require!(within >= 0.0, "within", "`within` cannot be negative");
        let rect = self.place(&pattern, subject)?;
        let home = DVec2::from(self.at);
        let fit = PatternFit::new(subject.frame, &pattern, home)?;
        let best = fit.best_corner();

        let name = &self.texture;
        let place = format!("({}, {})", home.x, home.y);
        let expected = format!("expected `{name}` at {place}");
        let error = fit.error_in_levels(best);
        if error > MOST_FIT_ERROR + f32::from(subject.tolerance) {
            let message = format!(
                "{expected}, but it is not within {REACH} px of there: the best fit is {error:.0} levels off on average"
            );
            return Ok(Verdict::fail(message, rect)
                .with_detail("it must be drawn 1:1, unrotated and untinted"));
        }

        let [dx, dy] = (best - home).to_array().map(|offset| rounded(offset, 3));
        if dx.abs().max(dy.abs()) > within {
            let message = format!("{expected}, found it moved by {} px", signed_pair(dx, dy));
            let mut verdict = Verdict::fail(message, rect).measured([dx, dy]);
            verdict
                .findings
                .push(Finding::measured_offset(dx, dy, rect));
            return Ok(verdict);
        }
        // Off the pixel grid, a texel is mixed with its neighbours by this share.
        let mixed = dx.abs() + dy.abs() + 2.0 * home.fract().element_sum();
        let slack = ((TEXEL_NOISE + 255.0 * mixed) as u8).saturating_add(subject.tolerance);
        if let Some(texel) = absent_on_rim(&pattern, subject.frame, rect.corner(), slack) {
            let message = format!(
                "{expected}, found its pattern there but not its texel {texel}: it is a whole period off, or hidden"
            );
            return Ok(Verdict::fail(message, rect));
        }
        let message = format!("`{name}` is at {place}, to within {within} px");
        Ok(Verdict::pass(message, rect).measured([dx, dy]))
    }
}

/// A pattern that is a whole period off fits everywhere but along its first row or column.
fn absent_on_rim(pattern: &Frame, frame: &Frame, corner: Pixel, slack: u8) -> Option<Pixel> {
    let size = pattern.size();
    let first_row = Rect::new(0, 0, size.width, 1);
    let first_column = Rect::new(0, 0, 1, size.height);
    first_row
        .pixels()
        .chain(first_column.pixels())
        .find(|&texel| {
            let wanted = pattern[texel];
            let found = frame[Pixel::new(corner.x + texel.x, corner.y + texel.y)];
            wanted[3] == u8::MAX && color::distance(wanted, found) > slack
        })
}

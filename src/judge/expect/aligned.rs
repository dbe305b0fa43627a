//! A texture's position in the frame, measured to a fraction of a pixel.

use glam::{DVec2, Vec4};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::{rounded, signed_pair};
use crate::diagnose::Finding;
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::{Frame, color};
use crate::resolve::Context;
use crate::results::Verdict;
use crate::scene::Content;

/// How many whole pixels around `at` are searched.
const REACH: i32 = 8;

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

struct Search<'a> {
    frame: &'a Frame,
    image: Frame,
    /// Texels to compare: opaque, with opaque neighbours, so that what lies behind plays no part.
    probes: Vec<Pixel>,
}

impl Search<'_> {
    /// The mean squared error if the image's corner were at `corner`, drawn with a linear filter.
    fn misfit(&self, corner: DVec2) -> f32 {
        let (whole, fraction) = (
            corner.floor().as_i64vec2(),
            (corner - corner.floor()).as_vec2(),
        );
        let error = |texel: &Pixel| {
            let (x, y) = (i64::from(texel.x), i64::from(texel.y));
            let row = |y| {
                color::levels(self.image.clamped(x, y))
                    .lerp(color::levels(self.image.clamped(x - 1, y)), fraction.x)
            };
            let drawn: Vec4 = row(y).lerp(row(y - 1), fraction.y);
            (drawn - color::levels(self.frame.clamped(x + whole.x, y + whole.y)))
                .truncate()
                .length_squared()
        };
        self.probes.iter().map(error).sum::<f32>() / self.probes.len() as f32
    }

    /// Of equally good places the nearest wins, since a repeating pattern fits in many.
    fn best_near(&self, center: DVec2, step: f64, reach: i32, home: DVec2) -> DVec2 {
        let places = (-reach..=reach).flat_map(|y| {
            (-reach..=reach).map(move |x| center + DVec2::new(x.into(), y.into()) * step)
        });
        let cost = |place: DVec2| f64::from(self.misfit(place)) + place.distance(home) * 1e-3;
        places
            .map(|place| (cost(place), place))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(center, |(_, place)| place)
    }

    fn refined(&self, start: DVec2, home: DVec2) -> DVec2 {
        (2..=8).fold(start, |best, power| {
            self.best_near(best, 0.5f64.powi(power), 2, home)
        })
    }
}

impl Assertion for Aligned {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        // Not the scene's textures, which a [bug] may have changed.
        let textures = crate::resolve::texture::resolve_all(subject.case, subject.params)?;
        let context = Context {
            case: subject.case,
            params: subject.params,
            textures: &textures,
        };
        let Content::Texels(texels) = &context
            .texture(&self.texture)
            .map_err(|problem| problem.key("texture"))?
            .1
            .content
        else {
            return Err(problem!(
                "`{}` is a render target; name the texture that was drawn into it",
                self.texture
            )
            .key("texture"));
        };
        let whole = texels.levels[0].rect();
        let image = texels.levels[0].crop(
            self.src
                .map_or(Ok(whole), |src| src.inside(whole, "texture", "src"))?,
        );
        let (home, within, size) = (
            DVec2::from(self.at),
            self.within.unwrap_or(0.05),
            image.size(),
        );
        require!(within >= 0.0, "within", "`within` cannot be negative");
        let rect = subject.area(
            Some(Area([
                home.x.floor() as i32,
                home.y.floor() as i32,
                size.width as i32,
                size.height as i32,
            ])),
            "at",
        )?;
        let search = Search {
            frame: subject.frame,
            probes: probes(&image)?,
            image,
        };

        // A fine pattern blurs into something that no whole offset fits, so two starts are refined.
        let near = search.refined(search.best_near(home, 0.5, 2, home), home);
        let far = (search.misfit(near) > 3.0)
            .then(|| search.refined(search.best_near(home, 0.5, REACH * 2, home), home));
        let best = far
            .filter(|&far| search.misfit(far) * 1.5 < search.misfit(near))
            .unwrap_or(near);
        let [dx, dy] = (best - home).to_array().map(|offset| rounded(offset, 3));
        let (name, place, error) = (
            &self.texture,
            format!("({}, {})", home.x, home.y),
            (search.misfit(best) / 3.0).sqrt(),
        );
        if error > 3.0 + f32::from(subject.tolerance) {
            let message = format!(
                "expected `{name}` at {place}, but it is not within {REACH} px of there: the best fit is {error:.0} levels off on average"
            );
            return Ok(Verdict {
                detail: Some("it must be drawn 1:1, unrotated and untinted".to_owned()),
                ..Verdict::fail(message, rect)
            });
        }
        // A pattern that is a whole period off fits everywhere but along its first row or column.
        let slack = (4.0 + 255.0 * (dx.abs() + dy.abs() + 2.0 * home.fract().element_sum())) as u8;
        let absent = |texel: &Pixel| {
            let (wanted, found) = (
                search.image[*texel],
                subject.frame[texel.rect().moved(rect.corner()).corner()],
            );
            wanted[3] == 255
                && color::distance(wanted, found) > slack.saturating_add(subject.tolerance)
        };
        let mut rim = Rect::new(0, 0, size.width, 1)
            .pixels()
            .chain(Rect::new(0, 0, 1, size.height).pixels());
        if dx.abs().max(dy.abs()) <= within
            && let Some(texel) = rim.find(absent)
        {
            let message = format!(
                "expected `{name}` at {place}, found its pattern there but not its texel {texel}: it is a whole period off, or hidden"
            );
            return Ok(Verdict::fail(message, rect));
        }
        Ok(match dx.abs().max(dy.abs()) <= within {
            true => Verdict::pass(
                format!("`{name}` is at {place}, to within {within} px"),
                rect,
            ),
            false => Verdict {
                findings: vec![Finding::measured_offset(dx, dy, rect)],
                ..Verdict::fail(
                    format!(
                        "expected `{name}` at {place}, found it moved by {} px",
                        signed_pair(dx, dy)
                    ),
                    rect,
                )
            },
        }
        .measured([dx, dy]))
    }
}

fn probes(image: &Frame) -> Result<Vec<Pixel>> {
    const MOST: usize = 2048;
    let size = image.size();
    let around = |texel: Pixel| {
        Rect::new(texel.x - 1, texel.y - 1, 2, 2)
            .pixels()
            .map(|near| image[near])
    };
    let inner = Rect::new(1, 1, size.width - 1, size.height - 1);
    let solid: Vec<Pixel> = inner
        .pixels()
        .filter(|&texel| around(texel).all(|near| near[3] == 255))
        .collect();
    let changes = |dx: u32, dy: u32| {
        solid.iter().copied().filter(move |texel| {
            color::distance(image[*texel], image[Pixel::new(texel.x - dx, texel.y - dy)]) >= 4
        })
    };
    let (across, down): (Vec<Pixel>, Vec<Pixel>) =
        (changes(1, 0).collect(), changes(0, 1).collect());
    if across.is_empty() || down.is_empty() {
        return Err(problem!(
            "these texels have too little opaque detail {} to measure a position from",
            if across.is_empty() { "across" } else { "down" }
        )
        .key("texture")
        .help(
            "use a texture with steps of 4 levels or more both ways, such as a checker; `bounds` and `subpixel-edge` place a plain one",
        ));
    }
    let thinned = |texels: &[Pixel]| {
        texels
            .iter()
            .copied()
            .step_by(texels.len().div_ceil(MOST) | 1)
            .collect::<Vec<_>>()
    };
    Ok(if solid.len() <= MOST * 3 {
        solid
    } else {
        [thinned(&across), thinned(&down), thinned(&solid)].concat()
    })
}

//! A draw's edges lie on pixel boundaries, whether or not any pixel shows it.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::assertion::is_named;
use super::{Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::base::words::{rounded, signed_pair};
use crate::picture::geometry::Rect;
use crate::results::Verdict;
use crate::scene::{Draw, Primitive};

/// The draw's transformed edges lie on pixel boundaries, even where no pixel shows it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct OnGrid {
    /// The name of the draw.
    draw: String,
    /// Pixels an edge may be off by. By default 1/512, which snapping to 8 bits removes.
    within: Option<f64>,
}

/// The edges that no two triangles share.
fn outline(draw: &Draw, corners: &[DVec2]) -> Vec<[DVec2; 2]> {
    let mut edges = BTreeMap::new();
    for indices in draw
        .primitives()
        .filter(|_| draw.primitive != Primitive::Points)
    {
        for side in 0..if draw.primitive == Primitive::Lines {
            1
        } else {
            3
        } {
            let ends =
                [side, (side + 1) % indices.len()].map(|corner| corners[indices[corner] as usize]);
            let mut key = ends.map(|end| (end * 256.0).round().as_i64vec2().to_array());
            key.sort_unstable();
            edges.entry(key).or_insert((ends, 0)).1 += 1;
        }
    }
    edges
        .into_values()
        .filter(|(_, uses)| *uses == 1)
        .map(|(ends, _)| ends)
        .collect()
}

impl Assertion for OnGrid {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (scene, name, within) = (
            subject.drawn_scene()?,
            &self.draw,
            self.within.unwrap_or(1.0 / 512.0),
        );
        subject.check_draw_name(name, "draw")?;
        require!(
            (0.0..0.5).contains(&within),
            "within",
            "`within` must be at least 0 and less than 0.5"
        );
        let size = scene.size();
        let around = |at: DVec2| {
            Rect::clamped(
                at.x as i64 - 1,
                at.y as i64 - 1,
                (at.x as i64).saturating_add(2),
                (at.y as i64).saturating_add(2),
                size,
            )
        };
        let (mut corners, mut slanted) = (Vec::new(), None);
        for draw in scene.draws().filter(|draw| is_named(draw, name)) {
            require!(
                !draw.has_own_vertex_stage(),
                "draw",
                "only its own vertex shader knows where `{name}` lands"
            );
            let placed: Option<Vec<DVec2>> = draw
                .vertices
                .iter()
                .map(|vertex| draw.on_screen(vertex))
                .collect();
            let Some(placed) = placed else {
                return Ok(Verdict::fail(
                    format!("`{name}` reaches behind the camera"),
                    size.rect(),
                ));
            };
            slanted = slanted.or(outline(draw, &placed)
                .into_iter()
                .find(|[a, b]| (*a - *b).abs().min_element() > 2.0 * within));
            corners.extend(
                draw.indices.iter().map(|&index| {
                    placed[index as usize].clamp(DVec2::splat(-1e9), DVec2::splat(1e9))
                }),
            );
        }
        let off = |at: &DVec2| *at - at.round();
        let Some(worst) = corners.iter().copied().max_by(|a, b| {
            off(a)
                .abs()
                .max_element()
                .total_cmp(&off(b).abs().max_element())
        }) else {
            return Ok(Verdict::fail(
                format!("expected `{name}` on the pixel grid, found it not drawn"),
                size.rect(),
            ));
        };
        let ([dx, dy], [x, y]) = (
            off(&worst).to_array().map(|part| rounded(part, 4)),
            worst.to_array().map(|part| rounded(part, 4)),
        );
        Ok(match slanted {
            _ if dx.abs().max(dy.abs()) > within => Verdict::fail(
                format!(
                    "expected `{name}` on the pixel grid, found a corner at ({x}, {y}), {} px off it",
                    signed_pair(dx, dy)
                ),
                around(worst),
            ),
            Some([a, b]) => Verdict::fail(
                format!(
                    "expected `{name}` on the pixel grid, found a slanted edge from {} to {}",
                    a.round(),
                    b.round()
                ),
                size.rect(),
            ),
            None => Verdict::pass(format!("`{name}` lies on the pixel grid"), size.rect()),
        }
        .measured([dx, dy]))
    }
}

//! A draw's edges lie on pixel boundaries, whether or not any pixel shows it.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::assertion::is_named;
use super::{Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::base::words::{rounded, signed_pair};
use crate::picture::geometry::{Rect, Size};
use crate::results::Verdict;
use crate::scene::{Draw, Primitive};

/// Drivers snap vertices to this many steps a pixel, so corners that fall on one step are one corner.
const SUBPIXEL_STEPS: f64 = 256.0;
/// Half a step, which snapping removes.
const DEFAULT_WITHIN: f64 = 0.5 / SUBPIXEL_STEPS;
/// A corner further off the screen than this is reported as if it were here.
const FURTHEST: f64 = 1e9;
/// Positions are given to this many decimal places, which shows the default.
const PLACES: i32 = 4;

/// The draw's transformed edges lie on pixel boundaries, even where no pixel shows it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct OnGrid {
    /// The name of the draw.
    draw: String,
    /// Pixels an edge may be off by. By default 1/512, which snapping to 8 bits removes.
    within: Option<f64>,
}

/// What matters of the draws that have the name, in pixels.
#[derive(Default)]
struct Silhouette {
    corners: Vec<DVec2>,
    /// The edges that no two triangles of a draw share.
    outline: Vec<[DVec2; 2]>,
}

impl Silhouette {
    /// `placed` says where each of the draw's vertices lands.
    fn add(&mut self, draw: &Draw, placed: &[DVec2]) {
        self.outline.extend(unshared_edges(draw, placed));
        let limit = DVec2::splat(FURTHEST);
        for &index in &draw.indices {
            self.corners
                .push(placed[index as usize].clamp(-limit, limit));
        }
    }

    fn worst_corner(&self) -> Option<DVec2> {
        let corners = self.corners.iter().copied();
        corners.max_by(|&one, &other| distance_to_grid(one).total_cmp(&distance_to_grid(other)))
    }

    /// Both of its ends may be off by `within`, in opposite ways.
    fn slanted_edge(&self, within: f64) -> Option<[DVec2; 2]> {
        let mut edges = self.outline.iter().copied();
        edges.find(|&[from, to]| (from - to).abs().min_element() > 2.0 * within)
    }
}

fn unshared_edges(draw: &Draw, placed: &[DVec2]) -> Vec<[DVec2; 2]> {
    let sides: &[[usize; 2]] = match draw.primitive {
        Primitive::Points => &[],
        Primitive::Lines => &[[0, 1]],
        Primitive::Triangles => &[[0, 1], [1, 2], [2, 0]],
    };
    let mut edges = BTreeMap::new();
    for indices in draw.primitives() {
        for side in sides {
            let ends = side.map(|corner| placed[indices[corner] as usize]);
            let mut key = ends.map(|end| (end * SUBPIXEL_STEPS).round().as_i64vec2().to_array());
            key.sort_unstable();
            let (_, uses) = edges.entry(key).or_insert((ends, 0));
            *uses += 1;
        }
    }
    let unshared = edges.into_values().filter(|&(_, uses)| uses == 1);
    unshared.map(|(ends, _)| ends).collect()
}

fn offset_from_grid(at: DVec2) -> DVec2 {
    at - at.round()
}

fn distance_to_grid(at: DVec2) -> f64 {
    offset_from_grid(at).abs().max_element()
}

/// The pixel that a point is in, and its neighbours.
fn pixels_around(at: DVec2, size: Size) -> Rect {
    let pixel = at.as_i64vec2();
    Rect::clamped(pixel.x - 1, pixel.y - 1, pixel.x + 2, pixel.y + 2, size)
}

impl Assertion for OnGrid {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let scene = subject.drawn_scene()?;
        let name = &self.draw;
        subject.check_draw_name(name, "draw")?;
        let within = self.within.unwrap_or(DEFAULT_WITHIN);
        require!(
            (0.0..0.5).contains(&within),
            "within",
            "`within` must be at least 0 and less than 0.5"
        );

        let mut silhouette = Silhouette::default();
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
                let message = format!("`{name}` reaches behind the camera");
                return Ok(Verdict::fail(message, subject.frame.rect()));
            };
            silhouette.add(draw, &placed);
        }
        Ok(verdict(name, &silhouette, within, subject.frame.size()))
    }
}

fn verdict(name: &str, silhouette: &Silhouette, within: f64, size: Size) -> Verdict {
    let expected = format!("expected `{name}` on the pixel grid");
    let Some(worst) = silhouette.worst_corner() else {
        return Verdict::fail(format!("{expected}, found it not drawn"), size.rect());
    };
    let [dx, dy] = offset_from_grid(worst)
        .to_array()
        .map(|part| rounded(part, PLACES));
    let verdict = if dx.abs().max(dy.abs()) > within {
        let [x, y] = worst.to_array().map(|part| rounded(part, PLACES));
        let offset = signed_pair(dx, dy);
        let message = format!("{expected}, found a corner at ({x}, {y}), {offset} px off it");
        Verdict::fail(message, pixels_around(worst, size))
    } else if let Some(ends) = silhouette.slanted_edge(within) {
        let [from, to] = ends.map(DVec2::round);
        Verdict::fail(
            format!("{expected}, found a slanted edge from {from} to {to}"),
            size.rect(),
        )
    } else {
        Verdict::pass(format!("`{name}` lies on the pixel grid"), size.rect())
    };
    verdict.measured([dx, dy])
}

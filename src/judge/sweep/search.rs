//! Finds the values of a parameter at which an edge or a texel border lies on a pixel centre.

use std::collections::BTreeMap;

use crate::base::problem::{Result, problem};
use crate::case::FrameSpec;
use crate::judge::FrameSource;
use crate::results::Setting;
use crate::scene::{Primitive, Scene};

/// The geometry is measured at this many steps, and followed between them.
const STEPS: usize = 64;
const MOST_CROSSINGS: usize = 1024;
const BORDERS_AN_EDGE: i64 = 8;

/// Pixels to either side of a tie. Within 1/512 a vertex snaps onto the centre while its UV does not.
const NEAR_MISSES: [f64; 3] = [0.0004, 0.0015, 0.02];

/// A draw, a place in its indices, an axis, and a texel border on the edge from there (or none).
type Feature = (usize, usize, usize, Option<i64>);

/// Each feature's coordinate on screen, if it is in or near the frame.
fn features(scene: &Scene) -> BTreeMap<Feature, f64> {
    let mut found = BTreeMap::new();
    for (number, (target, draw)) in scene
        .targeted_draws()
        .enumerate()
        .filter(|(_, (_, draw))| !draw.has_own_vertex_stage())
    {
        let texels = draw
            .texture
            .map(|id| scene.resources.texture(id).size().as_vec2().as_dvec2());
        let (corners, size) = (
            draw.primitive.corners(),
            scene.resources.surface(target).size.as_vec2().as_dvec2(),
        );
        for (place, &index) in draw.indices.iter().enumerate() {
            let (from, to) = (
                &draw.vertices[index as usize],
                &draw.vertices
                    [draw.indices[place - place % corners + (place + 1) % corners] as usize],
            );
            let Some((a, b)) = draw.on_screen(from).zip(draw.on_screen(to)) else {
                continue;
            };
            if a.max(b).cmplt(-size).any() || a.min(b).cmpgt(size * 2.0).any() {
                continue;
            }
            // A line's or point's edges lie half a pixel from its ends.
            let shift = if draw.primitive == Primitive::Triangles {
                0.0
            } else {
                0.5
            };
            for axis in 0..2 {
                found.insert((number, place, axis, None), a[axis] + shift);
                let Some(texels) = texels.filter(|_| (a[1 - axis] - b[1 - axis]).abs() < 0.01)
                else {
                    continue;
                };
                let (start, end) = (from.uv.as_dvec2() * texels, to.uv.as_dvec2() * texels);
                let along = usize::from((end - start).y.abs() > (end - start).x.abs());
                let (first, last) = (
                    start[along].min(end[along]).floor() as i64,
                    start[along].max(end[along]).ceil() as i64,
                );
                for border in (first.saturating_add(1)..last)
                    .step_by((last.saturating_sub(first) / BORDERS_AN_EDGE).max(1) as usize)
                {
                    let t = (border as f64 - start[along]) / (end[along] - start[along]);
                    found.insert(
                        (number, place, axis, Some(border)),
                        a[axis] + (b[axis] - a[axis]) * t,
                    );
                }
            }
        }
    }
    found
}

struct Crossing {
    feature: Feature,
    center: f64,
    /// Values on both sides of it, with the feature's coordinate at each.
    bracket: [(f64, f64); 2],
}

impl Crossing {
    fn slope(&self) -> f64 {
        let [(a, at_a), (b, at_b)] = self.bracket;
        (at_b - at_a) / (b - a)
    }

    fn estimate(&self) -> f64 {
        self.bracket[0].0 + (self.center - self.bracket[0].1) / self.slope()
    }

    /// The straight-line guess is checked, and bisected where the motion curves or jumps.
    fn locate(mut self, measure: &dyn Fn(f64) -> Result<BTreeMap<Feature, f64>>) -> Result<f64> {
        let mut guess = self.estimate();
        for _ in 0..32 {
            let Some(at) = measure(guess)?
                .get(&self.feature)
                .copied()
                .filter(|at| (at - self.center).abs() > 1e-4)
            else {
                break;
            };
            let side = usize::from((at < self.center) != (self.bracket[0].1 < self.center));
            self.bracket[side] = (guess, at);
            guess = (self.bracket[0].0 + self.bracket[1].0) / 2.0;
        }
        Ok(guess)
    }
}

/// In rising order, with both ends and a value between each two crossings.
pub(super) fn critical_values(
    frames: &FrameSource<'_>,
    spec: &FrameSpec,
    name: &str,
    from: f64,
    to: f64,
    warnings: &mut Vec<String>,
) -> Result<Vec<f64>> {
    let measure = |value: f64| {
        frames.report_alive();
        let mut spec = spec.clone();
        spec.settings.push(Setting {
            name: name.to_owned(),
            value: value.to_string(),
        });
        frames.plan(&spec).map(|plan| features(&plan.scene))
    };
    let mut previous = (from, measure(from)?);
    if previous.1.is_empty() {
        return Err(
            problem!("a search needs geometry that rendercheck can place on screen")
                .help("use `step` or `samples`"),
        );
    }
    let (mut crossings, mut thinned) = (Vec::new(), false);
    for value in (1..=STEPS).map(|step| from + (to - from) * step as f64 / STEPS as f64) {
        let next = (value, measure(value)?);
        let mut here = BTreeMap::new();
        for (feature, a, b) in previous
            .1
            .iter()
            .filter_map(|(feature, a)| Some((*feature, *a, *next.1.get(feature)?)))
            .filter(|(_, a, b)| (a - b).abs() > 1e-6)
        {
            for pixel in ((a.min(b) - 0.5).ceil() as i64..=(a.max(b) - 0.5).floor() as i64)
                .take(MOST_CROSSINGS)
            {
                let crossing = Crossing {
                    feature,
                    center: pixel as f64 + 0.5,
                    bracket: [(previous.0, a), (value, b)],
                };
                // Edges that move together cross together.
                let key = ((crossing.estimate() - previous.0) * crossing.slope().abs() * 2048.0)
                    .round() as i64;
                here.entry((key, (crossing.slope().abs().log2() * 16.0).round() as i64))
                    .or_insert(crossing);
            }
        }
        let every = here.len().div_ceil(MOST_CROSSINGS / STEPS * 4).max(1);
        thinned |= every > 1;
        crossings.extend(here.into_values().step_by(every));
        previous = next;
    }
    if thinned {
        warnings.push(format!(
            "the search of `{name}` tried {} crossings, evenly picked from more; narrow the range to try them all",
            crossings.len()
        ));
    }
    let (mut ties, mut values) = (vec![from, to], Vec::new());
    for crossing in crossings {
        let per_pixel = 1.0 / crossing.slope().abs();
        let tie = crossing.locate(&measure)?;
        // The same tie with fewer digits, if there is one.
        let tie = (0..9)
            .map(|places| crate::base::words::rounded(tie, places))
            .find(|short| (short - tie).abs() < per_pixel * 5e-5)
            .unwrap_or(tie);
        let single = tie as f32;
        values.extend([single.next_down(), single.next_up()].map(f64::from));
        values.extend(
            NEAR_MISSES
                .iter()
                .flat_map(|pixels| [tie - pixels * per_pixel, tie + pixels * per_pixel]),
        );
        ties.push(tie);
    }
    ties.sort_by(f64::total_cmp);
    values.extend(
        ties.windows(2)
            .map(|pair| (pair[0] + pair[1]) / 2.0)
            .chain(ties.iter().copied()),
    );
    values.retain(|value| (from..=to).contains(value));
    values.sort_by(f64::total_cmp);
    values.dedup();
    Ok(values)
}

//! Finds the values of a parameter at which an edge or a texel border lies on a pixel centre.

use std::collections::BTreeMap;

use super::features::{self, Feature, Features};
use crate::base::problem::{Result, problem};
use crate::base::words::rounded;
use crate::case::FrameSpec;
use crate::judge::FrameSource;
use crate::results::Setting;

/// The geometry is measured at this many steps, and followed between them.
const STEPS: usize = 64;
/// A feature that crosses more pixel centres within one step is followed over the first of them.
const MOST_CENTERS_A_FEATURE: usize = 1024;
/// More crossings within one step are thinned out, with a warning.
const MOST_CROSSINGS_A_STEP: usize = 64;
/// A feature that moves fewer pixels than this within a step stands still.
const LEAST_MOTION: f64 = 1e-6;
/// Crossings are one where they are within this fraction of a pixel of each other,
const TOGETHER_STEPS_A_PIXEL: f64 = 2048.0;
/// and their speeds within this fraction of an octave.
const TOGETHER_STEPS_AN_OCTAVE: f64 = 16.0;
/// A feature is on a centre when it is this near, in pixels.
const ON_CENTER: f64 = 1e-4;
/// A feature that jumps over the centre is never on it, so the bisection must end.
const MOST_BISECTIONS: usize = 32;
/// A tie is written with fewer digits if that moves it by less than this, in pixels.
const SHORTENING_ERROR: f64 = 5e-5;
const MOST_SHORT_PLACES: i32 = 8;
/// Pixels to either side of a tie. Within 1/512 a vertex snaps onto the centre while its UV does not.
const NEAR_MISSES: [f64; 3] = [0.0004, 0.0015, 0.02];

/// A parameter of one frame, to be tried at any value.
struct Dial<'s, 'a> {
    frames: &'s FrameSource<'a>,
    spec: &'s FrameSpec,
    name: &'s str,
}

/// Every feature, at one value of the parameter.
struct Survey {
    value: f64,
    features: Features,
}

impl Dial<'_, '_> {
    fn survey(&self, value: f64) -> Result<Survey> {
        self.frames.report_alive();
        let mut spec = self.spec.clone();
        spec.settings.push(Setting {
            name: self.name.to_owned(),
            value: value.to_string(),
        });
        let plan = self.frames.plan(&spec)?;
        Ok(Survey {
            value,
            features: features::of_scene(&plan.scene),
        })
    }
}

/// Where one feature is, in pixels, at one value of the parameter.
#[derive(Clone, Copy)]
struct Sighting {
    value: f64,
    at: f64,
}

/// A feature that passes a pixel centre between two sightings.
struct Crossing {
    feature: Feature,
    center: f64,
    before: Sighting,
    after: Sighting,
}

impl Crossing {
    /// Pixels for each unit of the parameter.
    fn slope(&self) -> f64 {
        (self.after.at - self.before.at) / (self.after.value - self.before.value)
    }

    /// The value at the centre, if the motion is straight.
    fn estimate(&self) -> f64 {
        self.before.value + (self.center - self.before.at) / self.slope()
    }

    /// The same for edges that move together, and so cross together.
    fn company(&self) -> [i64; 2] {
        let speed = self.slope().abs();
        let travelled = (self.estimate() - self.before.value) * speed;
        let keys = [
            travelled * TOGETHER_STEPS_A_PIXEL,
            speed.log2() * TOGETHER_STEPS_AN_OCTAVE,
        ];
        keys.map(|key| key.round() as i64)
    }

    /// The straight-line guess is checked, and bisected where the motion curves or jumps.
    fn locate(mut self, dial: &Dial<'_, '_>) -> Result<f64> {
        let mut value = self.estimate();
        for _ in 0..MOST_BISECTIONS {
            let at = match dial.survey(value)?.features.get(&self.feature) {
                Some(&at) if (at - self.center).abs() > ON_CENTER => at,
                _ => break,
            };
            if (at < self.center) == (self.before.at < self.center) {
                self.before = Sighting { value, at };
            } else {
                self.after = Sighting { value, at };
            }
            value = (self.before.value + self.after.value) / 2.0;
        }
        Ok(value)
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
    let dial = Dial { frames, spec, name };
    let mut ties = vec![from, to];
    let mut values = Vec::new();
    for crossing in crossings_in_range(&dial, from, to, warnings)? {
        let per_pixel = 1.0 / crossing.slope().abs();
        let tie = shortened(crossing.locate(&dial)?, per_pixel);
        values.extend(near_misses(tie, per_pixel));
        ties.push(tie);
    }
    ties.sort_by(f64::total_cmp);
    for pair in ties.windows(2) {
        values.push((pair[0] + pair[1]) / 2.0);
    }
    values.extend(ties);
    values.retain(|value| (from..=to).contains(value));
    values.sort_by(f64::total_cmp);
    values.dedup();
    Ok(values)
}

fn crossings_in_range(
    dial: &Dial<'_, '_>,
    from: f64,
    to: f64,
    warnings: &mut Vec<String>,
) -> Result<Vec<Crossing>> {
    let mut previous = dial.survey(from)?;
    if previous.features.is_empty() {
        return Err(
            problem!("a search needs geometry that rendercheck can place on screen")
                .help("use `step` or `samples`"),
        );
    }
    let mut crossings = Vec::new();
    let mut is_thinned = false;
    for step in 1..=STEPS {
        let next = dial.survey(from + (to - from) * step as f64 / STEPS as f64)?;
        let found = crossings_between(&previous, &next);
        let stride = found.len().div_ceil(MOST_CROSSINGS_A_STEP).max(1);
        is_thinned |= stride > 1;
        crossings.extend(found.into_iter().step_by(stride));
        previous = next;
    }
    if is_thinned {
        warnings.push(format!(
            "the search of `{}` tried {} crossings, evenly picked from more; narrow the range to try them all",
            dial.name,
            crossings.len()
        ));
    }
    Ok(crossings)
}

fn crossings_between(previous: &Survey, next: &Survey) -> Vec<Crossing> {
    let mut distinct = BTreeMap::new();
    for (&feature, &start) in &previous.features {
        let end = match next.features.get(&feature) {
            Some(&end) if (start - end).abs() > LEAST_MOTION => end,
            _ => continue,
        };
        let first_pixel = (start.min(end) - 0.5).ceil() as i64;
        let last_pixel = (start.max(end) - 0.5).floor() as i64;
        for pixel in (first_pixel..=last_pixel).take(MOST_CENTERS_A_FEATURE) {
            let crossing = Crossing {
                feature,
                center: pixel as f64 + 0.5,
                before: Sighting {
                    value: previous.value,
                    at: start,
                },
                after: Sighting {
                    value: next.value,
                    at: end,
                },
            };
            distinct.entry(crossing.company()).or_insert(crossing);
        }
    }
    distinct.into_values().collect()
}

/// The same tie with fewer digits, if there is one.
fn shortened(tie: f64, per_pixel: f64) -> f64 {
    let mut shorter = (0..=MOST_SHORT_PLACES).map(|places| rounded(tie, places));
    shorter
        .find(|short| (short - tie).abs() < per_pixel * SHORTENING_ERROR)
        .unwrap_or(tie)
}

fn near_misses(tie: f64, per_pixel: f64) -> Vec<f64> {
    // A vertex is an f32, so these are the nearest that it can miss by.
    let single = tie as f32;
    let mut values = vec![f64::from(single.next_down()), f64::from(single.next_up())];
    for pixels in NEAR_MISSES {
        values.push(tie - pixels * per_pixel);
        values.push(tie + pixels * per_pixel);
    }
    values
}

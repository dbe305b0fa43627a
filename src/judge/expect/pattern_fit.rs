//! Finds where a pattern lies in a frame, to a fraction of a pixel.

use glam::{DVec2, Vec4};

use crate::base::problem::{Result, problem};
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::{Frame, color};

/// How many whole pixels around the expected place are searched.
pub(super) const REACH: i32 = 8;
/// The first search goes in steps of this many pixels, and each later one in half the last's.
const COARSE_STEP: f64 = 0.5;
/// That ends at 1/256 of a pixel, as fine as drivers place a vertex.
const REFINEMENTS: i32 = 7;
/// Steps to each side, which reach the neighbours of the last search.
const LOCAL_STEPS: i32 = 2;
/// A misfit below this is rounding, a level in each channel, and no place further off can do better.
const GOOD_MISFIT: f32 = 3.0;
/// A far place must fit this many times better than a near one to be believed.
const FAR_ADVANTAGE: f32 = 1.5;
/// The cost of each pixel away from home. It only breaks ties, since a repeating pattern fits in many places.
const DISTANCE_COST: f64 = 1e-3;
/// Neighbouring texels that differ by less say too little about a position.
const LEAST_STEP: u8 = 4;
/// Of each of the three sorts: texels with a step across, with a step down, and any.
const MOST_PROBES: usize = 2048;

pub(super) struct PatternFit<'a> {
    frame: &'a Frame,
    pattern: &'a Frame,
    /// Where the pattern's corner is expected.
    home: DVec2,
    /// Texels to compare: opaque, with opaque neighbours, so that what lies behind plays no part.
    probes: Vec<Pixel>,
}

impl<'a> PatternFit<'a> {
    pub(super) fn new(frame: &'a Frame, pattern: &'a Frame, home: DVec2) -> Result<Self> {
        Ok(Self {
            frame,
            pattern,
            home,
            probes: probes(pattern)?,
        })
    }

    pub(super) fn best_corner(&self) -> DVec2 {
        // A fine pattern blurs into something that no whole offset fits, so two starts are refined.
        let near = self.search(LOCAL_STEPS);
        let near_misfit = self.misfit(near);
        if near_misfit <= GOOD_MISFIT {
            return near;
        }
        let far = self.search((f64::from(REACH) / COARSE_STEP) as i32);
        if self.misfit(far) * FAR_ADVANTAGE < near_misfit {
            far
        } else {
            near
        }
    }

    /// The root mean square over red, green and blue.
    pub(super) fn error_in_levels(&self, corner: DVec2) -> f32 {
        (self.misfit(corner) / 3.0).sqrt()
    }

    /// From so many coarse steps to each side of home, down to the finest.
    fn search(&self, coarse_steps: i32) -> DVec2 {
        let mut step = COARSE_STEP;
        let mut best = self.best_near(self.home, step, coarse_steps);
        for _ in 0..REFINEMENTS {
            step /= 2.0;
            best = self.best_near(best, step, LOCAL_STEPS);
        }
        best
    }

    fn best_near(&self, center: DVec2, step: f64, steps: i32) -> DVec2 {
        let mut best = center;
        let mut least_cost = f64::INFINITY;
        for y in -steps..=steps {
            for x in -steps..=steps {
                let place = center + DVec2::new(x.into(), y.into()) * step;
                let cost =
                    f64::from(self.misfit(place)) + place.distance(self.home) * DISTANCE_COST;
                if cost < least_cost {
                    best = place;
                    least_cost = cost;
                }
            }
        }
        best
    }

    /// The mean squared error if the pattern's corner were at `corner`, drawn with a linear filter.
    fn misfit(&self, corner: DVec2) -> f32 {
        let whole = corner.floor().as_i64vec2();
        let fraction = (corner - corner.floor()).as_vec2();
        let mut sum = 0.0;
        for texel in &self.probes {
            let x = i64::from(texel.x);
            let y = i64::from(texel.y);
            let own_row = self.mixed_with_left(x, y, fraction.x);
            let row_above = self.mixed_with_left(x, y - 1, fraction.x);
            let drawn = own_row.lerp(row_above, fraction.y);
            let found = color::levels(self.frame.clamped(x + whole.x, y + whole.y));
            sum += (drawn - found).truncate().length_squared();
        }
        sum / self.probes.len() as f32
    }

    fn mixed_with_left(&self, x: i64, y: i64, share: f32) -> Vec4 {
        let own = color::levels(self.pattern.clamped(x, y));
        let left = color::levels(self.pattern.clamped(x - 1, y));
        own.lerp(left, share)
    }
}

fn probes(pattern: &Frame) -> Result<Vec<Pixel>> {
    let size = pattern.size();
    let inner = Rect::new(1, 1, size.width - 1, size.height - 1);
    let solid: Vec<Pixel> = inner
        .pixels()
        .filter(|&texel| is_solid(pattern, texel))
        .collect();
    let across = with_step(pattern, &solid, 1, 0);
    let down = with_step(pattern, &solid, 0, 1);
    if across.is_empty() || down.is_empty() {
        let way = if across.is_empty() { "across" } else { "down" };
        let help = format!(
            "use a texture with steps of {LEAST_STEP} levels or more both ways, such as a checker; \
             `bounds` and `subpixel-edge` place a plain one"
        );
        return Err(problem!(
            "these texels have too little opaque detail {way} to measure a position from"
        )
        .key("texture")
        .help(help));
    }
    if solid.len() <= MOST_PROBES * 3 {
        return Ok(solid);
    }
    Ok([thinned(&across), thinned(&down), thinned(&solid)].concat())
}

/// Whether it is opaque, and so is each texel that a filter may mix into it.
fn is_solid(pattern: &Frame, texel: Pixel) -> bool {
    let mixed = Rect::new(texel.x - 1, texel.y - 1, 2, 2);
    mixed.pixels().all(|near| pattern[near][3] == u8::MAX)
}

/// Those that differ from their neighbour so far to the left and above.
fn with_step(pattern: &Frame, texels: &[Pixel], left: u32, up: u32) -> Vec<Pixel> {
    let stepped = texels.iter().copied().filter(|&texel| {
        let neighbour = Pixel::new(texel.x - left, texel.y - up);
        color::distance(pattern[texel], pattern[neighbour]) >= LEAST_STEP
    });
    stepped.collect()
}

fn thinned(texels: &[Pixel]) -> Vec<Pixel> {
    // An even stride could fall in step with a checker.
    let stride = texels.len().div_ceil(MOST_PROBES) | 1;
    texels.iter().copied().step_by(stride).collect()
}

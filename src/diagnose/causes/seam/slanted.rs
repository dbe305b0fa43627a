//! Thin straight lines that follow neither columns nor rows: a quad's diagonal, or isometric tiles.

use std::f32::consts::PI;

use glam::Vec2;

use super::line::{ADVICE, period_of};
use super::veil::{Showing, Veil};
use super::{Seams, ridge};
use crate::base::words::{plural, rounded, some_of};
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, HexColor, Seam, SlantedAxis};
use crate::diagnose::causes::Explanation;
use crate::diagnose::measure::{FramePair, Point, Region, around, spread};

/// A shorter line, in pixels, could be the stroke of a letter or part of a curve.
const SHORTEST: f32 = 16.0;

/// At least one line must be this long.
const LEAST_LONGEST: f32 = 28.0;

/// A line shows on at least this share of its length, with no gap longer than this.
const LEAST_DENSITY: f32 = 0.6;
const LONGEST_GAP: f32 = 12.0;

/// Its pixels lie within this distance of it.
const HALF_WIDTH: f32 = 0.9;

/// Lines are looked for in this many directions, among this many pixels at most.
const DIRECTIONS: usize = 180;
const MOST_VOTERS: usize = 20_000;

const MOST_LINES: usize = 200;

/// The search ends after so many likely lines in a row were none.
const MOST_FAILURES: usize = 4;

/// Curves and letters have straight stretches too. Seams hold this share of all the pixels that stand out.
const LEAST_ON_LINES: f32 = 0.8;

/// A line that is no gap onto the backdrop lets less than this much of a pixel's width show through. More is a stroke.
const MOST_LEAK: f32 = 0.65;

/// Lines whose directions differ by less than this many radians are parallel.
const PARALLEL: f32 = 0.04;

const LEAST_REMOVED: f32 = 0.5;

struct Line {
    center: Vec2,
    /// Of length 1, and not to the left.
    way: Vec2,
    /// In order along it.
    points: Vec<Point>,
}

pub(super) fn find(pair: &FramePair<'_>, region: &Region) -> Option<Seams> {
    if region.narrowest() <= 1 {
        return None;
    }
    let is_ridge = |point: Point| {
        [Point::X, Point::Y].into_iter().any(|across| {
            ridge::is_thin(pair, point, across) && ridge::stands_out(pair, point, across)
        })
    };
    let estimate = region.share(is_ridge) * region.points.len() as f32;
    if estimate > (MOST_VOTERS * 5) as f32 || estimate < SHORTEST {
        return None;
    }
    let ridges = region.only(pair, is_ridge);

    let mut lines = lines_among(&ridges);
    // Those along columns and rows have been judged already, and were no seams.
    lines.retain(|line| line.way.abs().min_element() * line.length() > 1.0);
    let points: Vec<Point> = lines.iter().flat_map(|line| line.points.clone()).collect();
    let longest = lines.iter().map(Line::length).fold(0.0, f32::max);
    let weight = |points: &[Point]| {
        points
            .iter()
            .map(|&point| pair.distance(point))
            .sum::<f32>()
    };
    if longest < LEAST_LONGEST || weight(&points) < LEAST_ON_LINES * weight(&ridges.points) {
        return None;
    }

    let showing = Veil::fit(pair, &points).likely_showing(pair)?;
    let steps: f32 = lines
        .iter()
        .map(|line| line.length() * line.way.abs().max_element())
        .sum();
    let leak = showing.amount * points.len() as f32 / steps;
    if !showing.is_backdrop && leak > MOST_LEAK {
        return None;
    }

    let removed = Veil::removed_along(pair, &points);
    let on_lines = pair.region(points);
    let taken = region.only(pair, |point| {
        around(point, 1).any(|near| on_lines.has(near))
    });
    let explanation =
        Explanation::if_at_least(LEAST_REMOVED, removed, finding(&lines, &taken, showing))?;
    Some(Seams {
        explanation,
        region: taken,
    })
}

/// By a Hough transform: each pixel votes for every line through it.
fn lines_among(ridges: &Region) -> Vec<Line> {
    let mut votes = Votes::new(ridges);
    let mut voters = spread(&ridges.points, MOST_VOTERS);
    for &point in &voters {
        votes.cast(point, 1);
    }

    let mut open = ridges.points.clone();
    let mut lines = Vec::new();
    let mut failures = 0;
    while failures < MOST_FAILURES && lines.len() < MOST_LINES && !voters.is_empty() {
        let line = votes.likeliest().fitted(&open);
        for point in voters.extract_if(.., |point| line.is_near(*point)) {
            votes.cast(point, -1);
        }

        let found = line.stretches();
        failures = if found.is_empty() { failures + 1 } else { 0 };
        open.retain(|point| !line.is_near(*point));
        lines.extend(found);
    }
    lines
}

struct Votes {
    center: Vec2,
    /// No line is further from the centre.
    reach: usize,
    normals: Vec<Vec2>,
    /// For each direction, for each distance.
    counts: Vec<i32>,
}

impl Votes {
    fn new(region: &Region) -> Self {
        let size = region.bounds.size().as_vec2();
        let reach = (size.length() / 2.0) as usize + 2;
        let normals =
            (0..DIRECTIONS).map(|step| Vec2::from_angle(step as f32 * PI / DIRECTIONS as f32));
        Self {
            center: Vec2::new(region.bounds.x as f32, region.bounds.y as f32) + size / 2.0,
            reach,
            normals: normals.collect(),
            counts: vec![0; DIRECTIONS * 2 * reach],
        }
    }

    fn cast(&mut self, point: Point, vote: i32) {
        let arm = point.as_vec2() - self.center;
        for (counts, normal) in self.counts.chunks_mut(2 * self.reach).zip(&self.normals) {
            counts[(arm.dot(*normal) + self.reach as f32) as usize] += vote;
        }
    }

    fn likeliest(&self) -> Line {
        let cells = self.counts.iter().enumerate();
        let index = cells
            .max_by_key(|(_, count)| **count)
            .map_or(0, |(index, _)| index);
        let normal = self.normals[index / (2 * self.reach)];
        let distance = (index % (2 * self.reach)) as f32 + 0.5 - self.reach as f32;
        Line {
            center: self.center + normal * distance,
            way: normal.perp(),
            points: Vec::new(),
        }
    }
}

impl Line {
    fn is_near(&self, point: Point) -> bool {
        (point.as_vec2() - self.center).perp_dot(self.way).abs() <= HALF_WIDTH
    }

    fn place_of(&self, point: Point) -> f32 {
        (point.as_vec2() - self.center).dot(self.way)
    }

    fn length(&self) -> f32 {
        match self.points[..] {
            [first, .., last] => self.place_of(last) - self.place_of(first) + 1.0,
            _ => 0.0,
        }
    }

    /// By least squares on the points near it, a few times over, since each fit gathers more of a long line.
    fn fitted(mut self, open: &[Point]) -> Self {
        const ROUNDS: usize = 4;

        for _ in 0..ROUNDS {
            let near: Vec<Vec2> = open
                .iter()
                .filter(|&&point| self.is_near(point))
                .map(|point| point.as_vec2())
                .collect();
            if near.len() <= 1 {
                break;
            }
            self.center = near.iter().sum::<Vec2>() / near.len() as f32;
            // Squaring as complex numbers doubles each angle, so that opposite arms agree.
            let arms = near.iter().map(|point| *point - self.center);
            let doubled: Vec2 = arms.map(|arm| arm.rotate(arm)).sum();
            self.way = Vec2::from_angle(doubled.to_angle() / 2.0);
        }
        self.points = open
            .iter()
            .copied()
            .filter(|&point| self.is_near(point))
            .collect();
        self
    }

    /// Its unbroken parts that are long enough.
    fn stretches(&self) -> Vec<Self> {
        let mut points = self.points.clone();
        points.sort_by(|a, b| self.place_of(*a).total_cmp(&self.place_of(*b)));
        let runs = points.chunk_by(|a, b| self.place_of(*b) - self.place_of(*a) <= LONGEST_GAP);
        let mut stretches: Vec<Self> = runs
            .map(|run| Self {
                points: run.to_vec(),
                ..*self
            })
            .collect();
        stretches.retain(|line| {
            let steps = line.length() * line.way.abs().max_element();
            line.length() >= SHORTEST && line.points.len() as f32 >= LEAST_DENSITY * steps
        });
        stretches
    }

    fn slope(&self) -> f32 {
        self.way.y / self.way.x
    }
}

/// Sets of parallel lines, each led by its longest.
fn families(lines: &[Line]) -> Vec<Vec<&Line>> {
    let mut by_length: Vec<&Line> = lines.iter().collect();
    by_length.sort_by(|a, b| b.length().total_cmp(&a.length()));

    let mut families: Vec<Vec<&Line>> = Vec::new();
    for line in by_length {
        let is_parallel =
            |family: &&mut Vec<&Line>| family[0].way.perp_dot(line.way).abs() < PARALLEL;
        match families.iter_mut().find(is_parallel) {
            Some(family) => family.push(line),
            None => families.push(vec![line]),
        }
    }
    families
}

/// How many rows apart they are, if they are evenly spaced.
fn rows_apart(family: &[&Line]) -> Option<f64> {
    let slope = family[0].slope();
    let mut rows: Vec<f64> = family
        .iter()
        .map(|line| f64::from(line.center.y - slope * line.center.x))
        .collect();
    rows.sort_by(f64::total_cmp);
    rows.dedup_by(|a, b| *a - *b < f64::from(2.0 * HALF_WIDTH));
    period_of(&rows).map(|period| rounded(period, 1))
}

fn finding(lines: &[Line], region: &Region, showing: Showing) -> Finding {
    /// A summary lists so many slopes.
    const MOST_LISTED: usize = 3;

    let families = families(lines);
    let mut slopes: Vec<f64> = families
        .iter()
        .map(|family| rounded(family[0].slope().into(), 2))
        .collect();
    slopes.sort_by(|a, b| b.total_cmp(a));
    let period = families.iter().find_map(|family| rows_apart(family));

    let listed = some_of(
        slopes
            .iter()
            .map(|slope| format!("{slope:+}").replace('-', "−")),
        MOST_LISTED,
    );
    let mut summary = match lines {
        [_] => format!("a slanted seam of slope {listed}"),
        _ => format!("slanted seams of slope {listed}"),
    };
    if let Some(period) = period {
        summary += &format!(", {period} rows apart");
    }

    let pixels = region.points.len();
    let seam = Seam::Slanted {
        axis: SlantedAxis::Slanted,
        slopes,
        period,
        pixels,
        shows_through: Some(HexColor(showing.color)),
    };
    Finding::new(Cause::Seam(seam), summary)
        .advising(ADVICE)
        .because(format!(
            "{} lie on {}",
            plural(pixels, "pixel"),
            plural(lines.len(), "straight line")
        ))
        .because(showing.to_string())
        .at(region.bounds)
}

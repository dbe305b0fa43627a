//! Rows or columns were put in or taken out, and the rest moved along.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hasher};

use crate::base::words::plural;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::measure::{Point, Visible, length, pixel_at, point_of};
use crate::picture::Frame;

/// A line is judged on at most this many of its pixels.
const SAMPLES_PER_LINE: usize = 512;

/// A pixel counts once it is off by this many levels, and for no more however far off it is.
const DIFFERENT: f32 = 12.0;

/// Moving the rest along must remove this share of the pixels that differ from there on.
const LEAST_REMOVED: f32 = 0.8;

/// In a frame of the same size, so many different lines must be found again at one distance, of at least this many pixels.
const LEAST_LINES_FOUND: usize = 8;
const LEAST_COUNT: i32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Insertion {
    axis: LineAxis,
    at: i32,
    /// Negative if they were taken out.
    count: i32,
}

impl Insertion {
    /// For frames that differ in one side. `None` if lines only came or went at the end.
    pub(crate) fn that_resized(image: &Frame, reference: &Frame) -> Option<Self> {
        let growth = (image.size().as_vec2() - reference.size().as_vec2()).as_ivec2();
        let axis = match growth.to_array() {
            [_, 0] => LineAxis::Column,
            [0, _] => LineAxis::Row,
            _ => return None,
        };
        let frames = Frames {
            image,
            reference,
            axis,
        };
        frames.best_place(axis.line_of(growth))
    }

    /// For frames of one size, where what was pushed along fell off the end. Unless the lines hold
    /// something new, that is only a part that moved.
    pub(crate) fn within(image: &Frame, reference: &Frame) -> Option<Self> {
        [LineAxis::Row, LineAxis::Column]
            .into_iter()
            .find_map(|axis| Self::along(image, reference, axis))
    }

    fn along(image: &Frame, reference: &Frame, axis: LineAxis) -> Option<Self> {
        let frames = Frames {
            image,
            reference,
            axis,
        };
        let count = frames.likeliest_count()?;
        let insertion = frames.best_place(count)?;
        let holder = if count > 0 { image } else { reference };
        let is_like_the_last = |line: i32| {
            let mut places = axis.places(image.rect());
            places.all(|along| {
                !differ(
                    holder,
                    axis.point(line, along),
                    holder,
                    axis.point(insertion.at - 1, along),
                )
            })
        };
        if insertion.at == 0 || (insertion.at..insertion.at + count.abs()).all(is_like_the_last) {
            return None;
        }
        Some(insertion)
    }

    /// The reference with this done to it. What it cannot say is taken from the image.
    pub(crate) fn apply(self, image: &Frame, reference: &Frame) -> Frame {
        let lines = self.axis.lines(reference.rect());
        Frame::from_fn(image.size(), |pixel| {
            let point = point_of(pixel);
            let line = self.axis.line_of(point);
            let moved = if line < self.at { 0 } else { self.count };
            if (self.at..self.at + self.count).contains(&line) || !lines.contains(&(line - moved)) {
                return image[pixel];
            }
            let source = point - self.axis.across() * moved;
            pixel_at(reference, source)
        })
    }

    pub(crate) fn finding(self, image: &Frame) -> Finding {
        let Self { axis, at, count } = self;
        let lines = plural(count.unsigned_abs() as usize, axis.name());
        let verb = if count.abs() == 1 { "was" } else { "were" };
        let done = if count > 0 { "put in" } else { "taken out" };
        let way = match (axis, count > 0) {
            (LineAxis::Row, true) => "down",
            (LineAxis::Row, false) => "up",
            (LineAxis::Column, true) => "right",
            (LineAxis::Column, false) => "left",
        };
        let cause = Cause::Inserted {
            axis,
            at: at as u32,
            count: count.into(),
        };

        let rect = axis.rect(at..at + count.max(1), axis.places(image.rect()));
        Finding::new(
            cause,
            format!("{lines} {verb} {done} at {} {at}", axis.name()),
        )
        .because(format!(
            "what follows is the same, {} px further {way}",
            count.abs()
        ))
        .at(rect.intersection(image.rect()))
    }
}

fn differ(a: &Frame, in_a: Point, b: &Frame, in_b: Point) -> bool {
    length(a.seen(in_a) - b.seen(in_b)) > DIFFERENT
}

/// With its number. The other lines of a plain band would be found at every distance.
fn first_of_each_run(digests: &[u64]) -> impl Iterator<Item = (i32, u64)> {
    let numbered = (1..).zip(digests.windows(2));
    numbered
        .filter(|(_, pair)| pair[0] != pair[1])
        .map(|(line, pair)| (line, pair[1]))
}

struct Frames<'a> {
    image: &'a Frame,
    reference: &'a Frame,
    axis: LineAxis,
}

impl Frames<'_> {
    /// How many of the sampled pixels differ between a line of each.
    fn cost(&self, in_image: i32, in_reference: i32) -> usize {
        let places = self.axis.places(self.image.rect());
        let step = places.len().div_ceil(SAMPLES_PER_LINE);
        let differs = |along: &i32| {
            let [own, other] = [in_image, in_reference].map(|line| self.axis.point(line, *along));
            differ(self.image, own, self.reference, other)
        };
        places.step_by(step).filter(differs).count()
    }

    /// Each line of a frame, as a number that only equal lines share.
    fn digests(&self, frame: &Frame) -> Vec<u64> {
        let places = self.axis.places(frame.rect());
        let step = places.len().div_ceil(SAMPLES_PER_LINE);
        let digest = |line: i32| {
            let mut hasher = DefaultHasher::new();
            for along in places.clone().step_by(step) {
                let point = self.axis.point(line, along);
                hasher.write(&pixel_at(frame, point));
            }
            hasher.finish()
        };
        self.axis.lines(frame.rect()).map(digest).collect()
    }

    /// The distance at which most of the reference's lines turn up again in the image.
    fn likeliest_count(&self) -> Option<i32> {
        let before = self.digests(self.reference);
        let after = self.digests(self.image);
        let mut places: HashMap<u64, Vec<i32>> = HashMap::new();
        for (line, digest) in first_of_each_run(&before) {
            places.entry(digest).or_default().push(line);
        }

        let mut votes: BTreeMap<i32, usize> = BTreeMap::new();
        for (line, digest) in first_of_each_run(&after) {
            if digest == before[line as usize] {
                continue;
            }
            for from in places
                .get(&digest)
                .into_iter()
                .flatten()
                .take(LEAST_LINES_FOUND)
            {
                *votes.entry(line - from).or_default() += 1;
            }
        }
        let (count, found) = votes.into_iter().max_by_key(|(_, found)| *found)?;
        if found < LEAST_LINES_FOUND || count.abs() < LEAST_COUNT {
            return None;
        }
        Some(count)
    }

    /// Of places that fit equally, as in a blank gap, the last is named: the pictures agree up to there.
    fn best_place(&self, count: i32) -> Option<Insertion> {
        let shared = (self.axis.lines(self.image.rect()).end - count.max(0))
            .min(self.axis.lines(self.reference.rect()).end + count.min(0));
        let staying: Vec<usize> = (0..shared).map(|line| self.cost(line, line)).collect();
        let moving: Vec<usize> = (0..shared)
            .map(|line| self.cost(line + count.max(0), line - count.min(0)))
            .collect();

        let mut cost: usize = moving.iter().sum();
        let mut best = (cost, 0);
        for (line, (stays, moves)) in staying.iter().zip(&moving).enumerate() {
            cost = cost + stays - moves;
            if cost <= best.0 {
                best = (cost, line + 1);
            }
        }

        let (_, at) = best;
        let at_first: usize = staying[at..].iter().sum();
        let left: usize = moving[at..].iter().sum();
        if at_first == 0 || left as f32 > (1.0 - LEAST_REMOVED) * at_first as f32 {
            return None;
        }
        Some(Insertion {
            axis: self.axis,
            at: at as i32,
            count,
        })
    }
}

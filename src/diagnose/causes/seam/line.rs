//! A seam along a column or a row, and what is said of it.

use std::ops::Range;

use crate::base::words::{rounded, some_of};
use crate::diagnose::Finding;
use crate::diagnose::align::BlockGrid;
use crate::diagnose::cause::{Cause, HexColor, LineAxis, Seam};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{Point, most_common, pixel_at};
use crate::picture::Frame;
use crate::picture::color::Hex;
use crate::picture::geometry::{Pixel, Rect};

/// The first line with this share of the strongest one's strength stands for them all.
const NEARLY_STRONGEST: f32 = 0.9;

/// It takes this many lines to show a period, and their gaps may be this many pixels off it.
const LEAST_FOR_PERIOD: usize = 3;
const PERIOD_SLACK: f64 = 1.0;

/// A summary lists so many lines.
const MOST_LISTED: usize = 4;

pub(super) const ADVICE: Advice<'_> = Advice {
    usually: "two quads that do not share an edge exactly (positions and sizes rounded apart, or f32 far from the origin), or filtering that reaches texels outside a sprite",
    experiment: "clear to magenta: if the line turns magenta it is a gap; if it goes with nearest filtering, pad the atlas",
};

#[derive(Clone)]
pub(crate) struct SeamLine {
    pub at: i32,
    pub width: i32,
    pub along: Range<i32>,
    pub strength: f32,
}

impl SeamLine {
    pub(super) fn rect(&self, axis: LineAxis) -> Rect {
        axis.rect(self.at..self.at + self.width, self.along.clone())
    }

    pub(super) fn points(&self, axis: LineAxis) -> impl Iterator<Item = Point> {
        self.along
            .clone()
            .map(move |along| axis.point(self.at, along))
    }
}

pub(super) struct Parallels {
    pub axis: LineAxis,
    /// The one that stands for them all.
    pub leader: SeamLine,
    pub all: Vec<u32>,
    pub bounds: Rect,
}

impl Parallels {
    pub(super) fn of(axis: LineAxis, lines: &[SeamLine]) -> Option<Self> {
        let strongest = lines.iter().map(|line| line.strength).fold(0.0, f32::max);
        let leader = lines
            .iter()
            .find(|line| line.strength >= NEARLY_STRONGEST * strongest)?;
        let mut all: Vec<u32> = lines.iter().map(|line| line.at as u32).collect();
        all.dedup();
        Some(Self {
            axis,
            leader: leader.clone(),
            all,
            bounds: lines
                .iter()
                .map(|line| line.rect(axis))
                .reduce(Rect::union)?,
        })
    }

    pub(super) fn period(&self) -> Option<f64> {
        let places: Vec<f64> = self.all.iter().map(|&at| at.into()).collect();
        period_of(&places)
    }

    /// `what` is "seam" or "step".
    pub(super) fn summary(&self, what: &str) -> String {
        let name = self.axis.name();
        match self.period() {
            Some(period) => format!("{what} every {period} px from {name} {}", self.all[0]),
            None if self.all.len() > 1 => {
                format!("{what} at {name}s {}", some_of(&self.all, MOST_LISTED))
            }
            None => format!("{what} at {name} {}", self.leader.at),
        }
    }

    /// The first and the last place of the leader.
    pub(super) fn ends(&self) -> [u32; 2] {
        [
            self.leader.along.start as u32,
            self.leader.along.end as u32 - 1,
        ]
    }

    pub(super) fn place(&self, finding: Finding) -> Finding {
        let mut finding = finding.at(self.bounds);
        finding.area = Some(self.leader.rect(self.axis));
        finding
    }
}

/// The distance between sorted places, if they are evenly spaced.
pub(super) fn period_of(places: &[f64]) -> Option<f64> {
    if places.len() < LEAST_FOR_PERIOD {
        return None;
    }
    let period = (places[places.len() - 1] - places[0]) / (places.len() - 1) as f64;
    let mut gaps = places.windows(2).map(|pair| pair[1] - pair[0]);
    if gaps.any(|gap| (gap - period).abs() > PERIOD_SLACK) {
        return None;
    }
    Some(rounded(period, 2))
}

/// One finding for all the parallel lines.
pub(crate) fn finding(image: &Frame, axis: LineAxis, lines: &[SeamLine]) -> Option<Finding> {
    let parallels = Parallels::of(axis, lines)?;
    let leader = &parallels.leader;
    let colors = leader.points(axis).map(|point| pixel_at(image, point));
    let (color, _) = most_common(colors)?;

    let [from, to] = parallels.ends();
    let width = leader.width as u32;
    let seam = Seam::Measured {
        axis,
        at: leader.at as u32,
        from,
        to,
        width,
        all: parallels.all.clone(),
        period: parallels.period(),
        color: Some(HexColor(color)),
        shows_through: None,
    };
    let finding = Finding::new(Cause::Seam(seam), parallels.summary("seam"))
        .advising(ADVICE)
        .because(format!(
            "it is {width} px wide, runs from {from} to {to}, and is mostly {}",
            Hex(color)
        ));
    Some(parallels.place(finding))
}

/// Restates a seam found in a shrunken picture in the pixels of the enlarged one.
pub(crate) fn enlarge(finding: &mut Finding, grid: BlockGrid) {
    let Some(small) = finding.area else { return };
    let Cause::Seam(Seam::Measured { axis, color, .. }) = finding.cause else {
        return;
    };
    let phase = Pixel::new(grid.phase.x as u32, grid.phase.y as u32);
    let area = Rect::from(<[u32; 4]>::from(small).map(|value| value * grid.block)).moved(phase);
    let at = axis.lines(area).start as u32;
    let places = axis.places(area);

    finding.cause = Cause::Seam(Seam::Enlarged {
        axis,
        color,
        at,
        from: places.start as u32,
        to: places.end as u32 - 1,
        width: grid.block,
    });
    finding.summary = format!("seam at {} {at}", axis.name());
    "a line one enlarged pixel wide crosses the picture".clone_into(&mut finding.evidence);
    finding.rect = Some(area);
    finding.area = Some(area);
}

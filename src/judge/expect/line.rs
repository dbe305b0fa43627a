//! One whole row or column of the frame, for the assertions that look along it.

use std::fmt;

use super::{Area, Subject};
use crate::base::problem::{Result, problem};
use crate::picture::geometry::{Pixel, Rect};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineKind {
    Row,
    Column,
}

#[derive(Clone, Copy)]
pub(super) struct ScanLine {
    pub kind: LineKind,
    pub rect: Rect,
}

impl ScanLine {
    /// From the keys `row` and `column`, of which exactly one must be given.
    pub(super) fn read(
        subject: &Subject<'_>,
        row: Option<i32>,
        column: Option<i32>,
    ) -> Result<Self> {
        let size = subject.frame.size();
        match (row, column) {
            (Some(row), None) => {
                let rect = subject.area(Some(Area([0, row, size.width as i32, 1])), "row")?;
                Ok(Self {
                    kind: LineKind::Row,
                    rect,
                })
            }
            (None, Some(column)) => {
                let rect =
                    subject.area(Some(Area([column, 0, 1, size.height as i32])), "column")?;
                Ok(Self {
                    kind: LineKind::Column,
                    rect,
                })
            }
            _ => Err(problem!("give either `row` or `column`")),
        }
    }

    pub(super) fn length(self) -> u32 {
        self.rect.area() as u32
    }

    /// How far along the line one of its pixels is.
    pub(super) fn place_of(self, pixel: Pixel) -> u32 {
        match self.kind {
            LineKind::Row => pixel.x,
            LineKind::Column => pixel.y,
        }
    }

    pub(super) fn pixel_at(self, place: u32) -> Pixel {
        match self.kind {
            LineKind::Row => Pixel::new(place, self.rect.y),
            LineKind::Column => Pixel::new(self.rect.x, place),
        }
    }

    /// A part of the line as the user gave it, which may lie outside the frame.
    pub(super) fn part(self, first: i32, length: i32) -> Area {
        match self.kind {
            LineKind::Row => Area([first, self.rect.y as i32, length, 1]),
            LineKind::Column => Area([self.rect.x as i32, first, 1, length]),
        }
    }
}

impl fmt::Display for ScanLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            LineKind::Row => write!(f, "row {}", self.rect.y),
            LineKind::Column => write!(f, "column {}", self.rect.x),
        }
    }
}

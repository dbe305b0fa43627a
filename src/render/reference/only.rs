//! Narrows a drawing to some of the frame's pixels.

use crate::picture::geometry::{Pixel, Rect, Size};

/// The only pixels of the frame that need to be right.
pub(crate) struct Only {
    /// The columns of each row, in order.
    rows: Vec<Vec<u32>>,
}

impl Only {
    /// `pixels` come row by row.
    pub(crate) fn new(size: Size, pixels: impl Iterator<Item = Pixel>) -> Self {
        let mut rows = vec![Vec::new(); size.height as usize];
        for pixel in pixels {
            rows[pixel.y as usize].push(pixel.x);
        }
        Self { rows }
    }

    /// The columns of row `y` that lie between the sides of `area`.
    pub(super) fn columns(&self, y: u32, area: Rect) -> impl Iterator<Item = u32> {
        let row = &self.rows[y as usize];
        let first = row.partition_point(|&x| x < area.x);
        let from_left_side = row[first..].iter().copied();
        from_left_side.take_while(move |&x| x < area.right())
    }
}

//! An area of a frame that was drawn again.

use std::ops::Index;

use super::question::Redraw;
use crate::base::problem::Result;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::scene::{Scene, Surface};

/// Its pixels keep the places that they have in the frame.
pub(super) struct Patch {
    area: Rect,
    picture: Frame,
}

impl Patch {
    /// Nothing is drawn into the rest of the frame.
    pub(super) fn draw(mut scene: Scene, area: Rect, redraw: Redraw<'_>) -> Result<Self> {
        for draw in scene.frame_draws_mut() {
            draw.state.scissor = draw.state.scissor.intersection(area);
        }

        // Clearing a large frame takes longer than drawing a small area of it.
        scene.resources.set_frame(Surface {
            size: Size::new(area.right(), area.bottom()),
            ..scene.resources.frame
        });
        let picture = redraw(&scene, area)?;
        Ok(Self { area, picture })
    }

    pub(super) fn area(&self) -> Rect {
        self.area
    }

    /// Row by row.
    pub(super) fn colors(&self) -> impl Iterator<Item = Rgba> {
        self.picture.pixels().iter().copied()
    }
}

impl Index<Pixel> for Patch {
    type Output = Rgba;

    fn index(&self, pixel: Pixel) -> &Rgba {
        &self.picture[Pixel::new(pixel.x - self.area.x, pixel.y - self.area.y)]
    }
}

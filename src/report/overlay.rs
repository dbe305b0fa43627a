//! A frame with each draw's wireframe, bounds and normals drawn over it.

use glam::DVec2;

use super::canvas::{BODY, Canvas, INK, PAPER, YELLOW};
use crate::judge::inspect;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Rect, Size};
use crate::scene::{Draw, Scene, Vertex};

/// The draws take these in turn.
const COLORS: [Rgba; 5] = [
    [0, 229, 255, 255],
    [255, 94, 234, 255],
    [140, 255, 90, 255],
    [255, 150, 60, 255],
    [170, 150, 255, 255],
];
/// A small frame is enlarged by a whole factor, up to this many pixels a side.
const LARGEST_PICTURE: u32 = 900;
/// The caption needs this much room.
const LEAST_WIDTH: u32 = 600;
const MARGIN: u32 = 20;
const CAPTION_GAP: u32 = 14;
/// Bounds are drawn this far outside the draw, so that they hide none of its wireframe.
const BOUNDS_GAP: f64 = 2.0;
/// A label stands this far inside the corner of the bounds.
const LABEL_INSET: f64 = 4.0;
/// Every normal is drawn this long on the page.
const NORMAL_LENGTH: f64 = 24.0;
/// A step along the normal, short enough that perspective hardly bends it, shows its direction.
const NORMAL_STEP: f32 = 0.01;
/// A normal whose step is shorter than this on the page points at the eye, or is zero.
const LEAST_NORMAL_STEP: f64 = 1e-3;
/// Stands in for a line's extent of 0, so that dividing by it gives a far number and not NaN.
const ALMOST_ZERO: f64 = 1e-9;

struct Overlay {
    page: Canvas,
    scale: u32,
}

pub(crate) fn draw(scene: &Scene, frame: &Frame) -> Frame {
    let Size { width, height } = frame.size();
    let scale = (LARGEST_PICTURE / width.max(height)).max(1);
    let picture = Rect::new(MARGIN, MARGIN, width * scale, height * scale);
    let size = Size::new(
        picture.right().max(LEAST_WIDTH) + MARGIN,
        picture.bottom() + 2 * MARGIN,
    );
    let mut page = Canvas::new(size);
    page.picture(picture.corner(), frame, scale);
    page.repaint(picture, |_, shown| dimmed(shown));

    let mut overlay = Overlay { page, scale };
    for (number, draw) in scene.frame_draws() {
        overlay.mark_draw(number, draw);
    }
    let mut page = overlay.page;
    let caption = format!("{scale}×. Wireframes in colour, bounds in white, normals in yellow.");
    page.text(MARGIN, picture.bottom() + CAPTION_GAP, &caption, BODY, INK);
    page.0
}

/// So that the lines stand out on any frame.
fn dimmed(color: Rgba) -> Rgba {
    let [r, g, b, _] = color.map(|level| level / 3 * 2);
    [r, g, b, 255]
}

impl Overlay {
    fn mark_draw(&mut self, number: usize, draw: &Draw) {
        let Some([x, y, width, height]) = inspect::bounds(draw) else {
            return;
        };
        let color = COLORS[number % COLORS.len()];
        for indices in draw.primitives() {
            let corners: Vec<Option<DVec2>> = indices
                .iter()
                .map(|&index| self.place(draw, &draw.vertices[index as usize]))
                .collect();
            self.polygon(&corners, color);
        }

        let min = self.on_page(DVec2::new(x, y)) - BOUNDS_GAP;
        let max = self.on_page(DVec2::new(x + width, y + height)) + BOUNDS_GAP;
        self.polygon(
            &[min, min.with_x(max.x), max, min.with_y(max.y)].map(Some),
            INK,
        );

        for vertex in &draw.vertices {
            self.normal(draw, vertex);
        }
        self.label(
            &format!("{} {}", number + 1, draw.label()),
            min + LABEL_INSET,
            color,
        );
    }

    fn on_page(&self, in_frame: DVec2) -> DVec2 {
        in_frame * f64::from(self.scale) + f64::from(MARGIN)
    }

    fn place(&self, draw: &Draw, vertex: &Vertex) -> Option<DVec2> {
        draw.on_screen(vertex).map(|at| self.on_page(at))
    }

    fn extent(&self) -> DVec2 {
        self.page.0.size().as_vec2().as_dvec2()
    }

    /// The sides at a corner that is behind the eye are left out.
    fn polygon(&mut self, corners: &[Option<DVec2>], color: Rgba) {
        for (place, &corner) in corners.iter().enumerate() {
            if let Some(from) = corner
                && let Some(to) = corners[(place + 1) % corners.len()]
            {
                self.line(from, to, color);
            }
        }
    }

    fn normal(&mut self, draw: &Draw, vertex: &Vertex) {
        let step = (vertex.normal * NORMAL_STEP).extend(0.0);
        let tip = Vertex {
            position: vertex.position + step,
            ..*vertex
        };
        if let Some(from) = self.place(draw, vertex)
            && let Some(towards) = self.place(draw, &tip)
            && from.distance(towards) > LEAST_NORMAL_STEP
        {
            self.line(
                from,
                from + (towards - from).normalize() * NORMAL_LENGTH,
                YELLOW,
            );
        }
    }

    fn line(&mut self, from: DVec2, to: DVec2, color: Rgba) {
        // A far vertex would otherwise have its line walked for millions of pixels.
        if let Some(ends) = clipped(from, to, self.extent()) {
            let [from, to] = ends.map(|end| end.round().as_ivec2().to_array());
            self.page.line(from, to, color);
        }
    }

    fn label(&mut self, text: &str, at: DVec2, color: Rgba) {
        let at = at.clamp(DVec2::ZERO, self.extent()).as_uvec2();
        let width = text.chars().count() as u32 * BODY.character_size.width;
        let backing = Rect::new(at.x, at.y, width + 4, BODY.character_size.height + 2);
        self.page.fill(backing, PAPER);
        self.page.text(at.x + 2, at.y + 1, text, BODY, color);
    }
}

/// The part of a line that lies on the page.
fn clipped(from: DVec2, to: DVec2, extent: DVec2) -> Option<[DVec2; 2]> {
    let along = (to - from).map(|part| if part == 0.0 { ALMOST_ZERO } else { part });
    // How far along the line each of the page's sides is.
    let near_sides = -from / along;
    let far_sides = (extent - from) / along;
    let enter = near_sides.min(far_sides).max_element().max(0.0);
    let leave = near_sides.max(far_sides).min_element().min(1.0);
    if enter <= leave {
        Some([from.lerp(to, enter), from.lerp(to, leave)])
    } else {
        None
    }
}

//! A frame with each draw's wireframe, bounds and normals drawn over it.

use glam::DVec2;

use super::canvas::{self, BODY, Canvas, INK, PAPER, YELLOW};
use crate::judge::inspect;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::scene::{Scene, Vertex};

const COLORS: [Rgba; 5] = [
    [0, 229, 255, 255],
    [255, 94, 234, 255],
    [140, 255, 90, 255],
    [255, 150, 60, 255],
    [170, 150, 255, 255],
];
const MARGIN: u32 = 20;
const NORMAL_LENGTH: f64 = 24.0;

pub(crate) fn draw(scene: &Scene, frame: &Frame) -> Frame {
    let scale = (900 / frame.size().width.max(frame.size().height)).max(1);
    let picture = Rect::new(
        MARGIN,
        MARGIN,
        frame.size().width * scale,
        frame.size().height * scale,
    );
    let mut page = Canvas::new(Size::new(
        picture.right().max(600) + MARGIN,
        picture.bottom() + 2 * MARGIN,
    ));
    page.paint(picture, |at| {
        let [r, g, b, _] = canvas::over_checkerboard(
            frame[Pixel::new((at.x - MARGIN) / scale, (at.y - MARGIN) / scale)],
            at,
        )
        .map(|value| value / 3 * 2);
        [r, g, b, 255]
    });
    let on_page = |at: DVec2| at * f64::from(scale) + f64::from(MARGIN);
    let reach = page.0.size().as_vec2().as_dvec2();
    let line = |page: &mut Canvas, from: DVec2, to: DVec2, color| {
        let ends =
            clipped(from, to, reach).map(|ends| ends.map(|end| end.round().as_ivec2().to_array()));
        ends.into_iter()
            .for_each(|[from, to]| page.line(from, to, color));
    };
    for (number, draw) in scene.frame_draws() {
        let Some([x, y, width, height]) = inspect::bounds(draw) else {
            continue;
        };
        let (color, place) = (COLORS[number % COLORS.len()], |vertex: &Vertex| {
            draw.on_screen(vertex).map(on_page)
        });
        for indices in draw.primitives() {
            let corners: Vec<_> = indices
                .iter()
                .map(|&index| place(&draw.vertices[index as usize]))
                .collect();
            (0..corners.len())
                .filter_map(|i| corners[i].zip(corners[(i + 1) % corners.len()]))
                .for_each(|(from, to)| line(&mut page, from, to, color));
        }
        let (min, max) = (
            on_page(DVec2::new(x, y)) - 2.0,
            on_page(DVec2::new(x + width, y + height)) + 2.0,
        );
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        (0..4).for_each(|i| line(&mut page, corners[i], corners[(i + 1) % 4], INK));
        for vertex in &draw.vertices {
            let tip = Vertex {
                position: vertex.position + (vertex.normal * 0.01).extend(0.0),
                ..*vertex
            };
            if let Some((from, to)) = place(vertex)
                .zip(place(&tip))
                .filter(|(from, to)| from.distance(*to) > 1e-3)
            {
                line(
                    &mut page,
                    from,
                    from + (to - from).normalize() * NORMAL_LENGTH,
                    YELLOW,
                );
            }
        }
        let (label, at) = (
            format!(
                "{} {}",
                number + 1,
                draw.name.as_deref().unwrap_or(draw.kind)
            ),
            (min + 4.0).clamp(DVec2::ZERO, reach).as_uvec2(),
        );
        page.fill(
            Rect::new(at.x, at.y, label.chars().count() as u32 * 8 + 4, 15),
            PAPER,
        );
        page.text(at.x + 2, at.y + 1, &label, BODY, color);
    }
    page.text(
        MARGIN,
        picture.bottom() + 14,
        &format!("{scale}×. Wireframes in colour, bounds in white, normals in yellow."),
        BODY,
        INK,
    );
    page.0
}

/// The part of a line that lies on the page.
fn clipped(from: DVec2, to: DVec2, reach: DVec2) -> Option<[DVec2; 2]> {
    let along = (to - from).map(|part| if part == 0.0 { 1e-9 } else { part });
    let (a, b) = (-from / along, (reach - from) / along);
    let (enter, leave) = (
        a.min(b).max_element().max(0.0),
        a.max(b).min_element().min(1.0),
    );
    (enter <= leave).then(|| [from.lerp(to, enter), from.lerp(to, leave)])
}

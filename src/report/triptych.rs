//! Before, After and Reference in one picture that explains itself.

use super::canvas::{self, BODY, Canvas, FAINT, GREEN, INK, LARGE, RED, SMALL, WELL, YELLOW};
use super::marks;
use crate::base::words::plural;
use crate::judge::panels::{self, Panel, Panels, ROLES, Ranking, Trend};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect, Size};

const MARGIN: u32 = 16;
const COLUMN: u32 = 384;
const PICTURE_HEIGHT: u32 = 256;
const LINE: u32 = 17;
const ZOOM: Size = Size::new(16, 10);
const CELL: u32 = 22;
const RULER: u32 = 32;

/// Whole multiples up, or whole fractions down.
#[derive(Clone, Copy)]
struct Scale {
    up: u32,
    down: u32,
}

impl Scale {
    fn fitting(size: Size) -> Self {
        let down = size
            .width
            .div_ceil(COLUMN)
            .max(size.height.div_ceil(PICTURE_HEIGHT));
        Self {
            up: (COLUMN / size.width)
                .min(PICTURE_HEIGHT / size.height)
                .max(1),
            down,
        }
    }

    fn rect(self, rect: Rect) -> Rect {
        let [x, y] = [rect.x, rect.y].map(|start| start * self.up / self.down);
        Rect::new(
            x,
            y,
            (rect.width * self.up).div_ceil(self.down),
            (rect.height * self.up).div_ceil(self.down),
        )
    }

    /// The frame's pixels behind one pixel of the page.
    fn source(self, at: Pixel, corner: Pixel, frame: &Frame) -> Rect {
        Rect::new(
            (at.x - corner.x) / self.up * self.down,
            (at.y - corner.y) / self.up * self.down,
            self.down,
            self.down,
        )
        .intersection(frame.rect())
    }
}

pub(crate) fn draw(panels: &Panels, title: &str, remarks: &[String]) -> Frame {
    draw_with_verdict(panels, title, remarks, &panels.verdict())
}

pub(crate) fn draw_with_verdict(
    panels: &Panels,
    title: &str,
    remarks: &[String],
    verdict: &Ranking,
) -> Frame {
    let (all, width) = (panels.all(), 3 * COLUMN + 4 * MARGIN);
    let columns = ((width - 2 * MARGIN) / BODY.character_size.width) as usize;
    let verdict_color = match verdict.change {
        Trend::Fixed => GREEN,
        Trend::Worse => RED,
        _ => YELLOW,
    };
    let texts = remarks
        .iter()
        .map(|remark| (remark, INK))
        .chain([(&verdict.text, verdict_color)]);
    let lines: Vec<(String, Rgba)> = texts
        .flat_map(|(text, color)| {
            canvas::wrapped(text, columns, 2)
                .into_iter()
                .map(move |line| (line, color))
        })
        .collect();
    let extent = all
        .iter()
        .flatten()
        .fold(Rect::default(), |extent, panel| {
            extent.union(panel.frame.rect())
        })
        .size();
    let (scale, zoom) = (Scale::fitting(extent), worst_area(panels));
    let picture = scale.rect(extent.rect()).height.max(2 * LINE);
    let labels_y = MARGIN + 28 + lines.len() as u32 * LINE + 12;
    let pictures_y = labels_y + 26 + 2 * LINE + 4;
    let zoom_y = pictures_y + picture + 14;
    let differences_y = zoom_y + LINE + 16 + zoom.height * CELL + 14;
    let legend_y = differences_y + LINE + 2 + picture + 10;

    let mut page = Canvas::new(Size::new(width, legend_y + LINE + 8));
    page.text(
        MARGIN,
        MARGIN,
        &canvas::wrapped(title, columns * 4 / 5, 1)[0],
        LARGE,
        INK,
    );
    (0..).zip(&lines).for_each(|(row, (line, color))| {
        page.text(MARGIN, MARGIN + 28 + row * LINE, line, BODY, *color)
    });
    let caption = format!(
        "Zoom of the yellow box: x {} to {}, y {} to {}",
        zoom.x,
        zoom.right() - 1,
        zoom.y,
        zoom.bottom() - 1
    );
    page.text(MARGIN, zoom_y, &caption, BODY, FAINT);
    for (column, (first, second)) in [(0, 2), (1, 2), (0, 1)].into_iter().enumerate() {
        let x = MARGIN + column as u32 * (COLUMN + MARGIN);
        label(&mut page, Pixel::new(x, labels_y), panels, column);
        let well = |y: u32| Rect::new(x, y, COLUMN, picture);
        if let Some(panel) = all[column] {
            show(&mut page, well(pictures_y).corner(), &panel.frame, scale);
            page.outline(scale.rect(zoom).moved(well(pictures_y).corner()), YELLOW);
            magnify(
                &mut page,
                Pixel::new(x, zoom_y + LINE + 16),
                &panel.frame,
                zoom,
            );
        } else {
            page.fill(well(pictures_y), WELL);
            page.text(
                x + 10,
                pictures_y + 10,
                ["No golden, [bug] or --before.", "", "No reference image."][column],
                BODY,
                FAINT,
            );
        }
        let found = panels::difference(all[first], all[second]);
        let count = found
            .as_ref()
            .map_or("cannot be compared".to_owned(), |found| {
                format!("{} px differ", found.differing())
            });
        page.text(
            x,
            differences_y,
            &format!("{} against {}: {count}", ROLES[first], ROLES[second]),
            BODY,
            FAINT,
        );
        match all[first].zip(all[second]).filter(|_| found.is_some()) {
            Some((a, b)) => show_difference(
                &mut page,
                well(differences_y + LINE + 2).corner(),
                &a.frame,
                &b.frame,
                scale,
            ),
            None => page.fill(well(differences_y + LINE + 2), WELL),
        }
    }
    let shown = if scale.down > 1 {
        format!("1/{}", scale.down)
    } else {
        format!("{}×", scale.up)
    };
    let legend = format!(
        "{extent} px, shown at {shown}. Differences: blue is 1 or 2 levels, yellow to red is more. Transparency shows a checkerboard."
    );
    page.text(MARGIN, legend_y, &legend, BODY, FAINT);
    page.0
}

fn label(page: &mut Canvas, at: Pixel, panels: &Panels, column: usize) {
    let (panel, reference) = (panels.all()[column], panels.reference.as_ref());
    page.text(at.x, at.y, &ROLES[column].to_uppercase(), LARGE, INK);
    let origin = panel.map_or("no source", |panel| &panel.origin);
    let lines = canvas::wrapped(origin, (COLUMN / BODY.character_size.width) as usize, 2);
    (0..)
        .zip(lines)
        .for_each(|(row, line)| page.text(at.x, at.y + 26 + row * LINE, &line, BODY, FAINT));
    // A reference that merely redraws After must not colour anything right or wrong.
    let Some(found) = panels::difference(
        panel,
        reference.filter(|reference| column < 2 && !reference.same_scene),
    ) else {
        return;
    };
    let (badge, color) = match (found.differing(), found.max()) {
        (0, _) => ("matches the Reference".to_owned(), GREEN),
        (_, levels @ ..=2) => (
            format!("within {} of the Reference", plural(levels, "level")),
            YELLOW,
        ),
        (count, _) => (format!("{count} px off the Reference"), RED),
    };
    let width = badge.chars().count() as u32 * BODY.character_size.width + 12;
    page.fill(Rect::new(at.x + 76, at.y, width, 20), color);
    page.text(at.x + 82, at.y + 4, &badge, BODY, canvas::PAPER);
}

fn show(page: &mut Canvas, corner: Pixel, frame: &Frame, scale: Scale) {
    let rect = scale.rect(frame.rect()).moved(corner);
    page.outline(rect, WELL);
    page.paint(rect, |at| {
        let source = scale.source(at, corner, frame);
        let mean = || {
            color::from_levels(
                source
                    .pixels()
                    .map(|pixel| color::levels(frame[pixel]))
                    .sum::<glam::Vec4>()
                    / source.area() as f32,
            )
        };
        canvas::over_checkerboard(
            if scale.down == 1 {
                frame[source.corner()]
            } else {
                mean()
            },
            at,
        )
    });
}

/// Shrinking keeps the worst pixel of each block, so a thin seam stays in sight.
fn show_difference(page: &mut Canvas, corner: Pixel, a: &Frame, b: &Frame, scale: Scale) {
    let rect = scale.rect(a.rect()).moved(corner);
    page.outline(rect, WELL);
    page.paint(rect, |at| {
        let source = scale.source(at, corner, a);
        marks::mark(
            b[source.corner()],
            source
                .pixels()
                .map(|pixel| color::distance(a[pixel], b[pixel]))
                .max()
                .unwrap_or(0),
        )
    });
}

fn magnify(page: &mut Canvas, corner: Pixel, frame: &Frame, zoom: Rect) {
    let cells = Rect::new(
        corner.x + RULER,
        corner.y,
        zoom.width * CELL,
        zoom.height * CELL,
    );
    page.paint(cells, |at| {
        let (x, y) = (at.x - cells.x, at.y - cells.y);
        let pixel = Pixel::new(zoom.x + x / CELL, zoom.y + y / CELL);
        let shown = if frame.rect().contains(pixel) {
            canvas::over_checkerboard(frame[pixel], at)
        } else {
            WELL
        };
        if x % CELL == 0 || y % CELL == 0 {
            color::from_levels(color::levels(shown).lerp(color::levels([110, 110, 110, 255]), 0.55))
        } else {
            shown
        }
    });
    page.outline(cells, YELLOW);
    let every = if zoom.right() > 1000 { 2 } else { 1 };
    (0..zoom.width).step_by(every).for_each(|x| {
        page.text(
            cells.x + x * CELL + 3,
            cells.y - 13,
            &(zoom.x + x).to_string(),
            SMALL,
            FAINT,
        )
    });
    (0..zoom.height).for_each(|y| {
        page.text(
            corner.x,
            cells.y + y * CELL + 6,
            &format!("{:>4}", zoom.y + y),
            SMALL,
            FAINT,
        )
    });
}

/// Centred on the strongest difference inside the focus, or on the focus if nothing differs there.
fn worst_area(panels: &Panels) -> Rect {
    let frame = &panels.after.frame;
    let area = panels
        .focus
        .map(|focus| focus.intersection(frame.rect()))
        .filter(|focus| focus.area() > 0)
        .unwrap_or(frame.rect());
    let worst_against = |other: &Panel| {
        let weight = |rect: Rect| {
            rect.pixels()
                .map(|pixel| u32::from(color::distance(frame[pixel], other.frame[pixel])))
                .sum::<u32>()
        };
        let blocks = (area.y..area.bottom()).step_by(6).flat_map(|y| {
            (area.x..area.right())
                .step_by(6)
                .map(move |x| Rect::new(x, y, 6, 6).intersection(area))
        });
        let central = |rect: Rect| {
            std::cmp::Reverse(
                rect.x.abs_diff(area.x + area.width / 2)
                    + rect.y.abs_diff(area.y + area.height / 2),
            )
        };
        let block = blocks
            .max_by_key(|&block| (weight(block), central(block)))
            .filter(|&block| weight(block) > 0)?;
        block
            .pixels()
            .max_by_key(|pixel| (weight(pixel.rect()), central(pixel.rect())))
    };
    let others = [
        panels.reference.as_ref().filter(|panel| !panel.same_scene),
        panels.before.as_ref(),
        panels.reference.as_ref(),
    ];
    let worst = others
        .into_iter()
        .flatten()
        .filter(|other| other.frame.size() == frame.size())
        .find_map(worst_against);
    let center = worst.unwrap_or(Pixel::new(
        area.x + area.width / 2,
        area.y + area.height / 2,
    ));
    let (width, height) = (
        ZOOM.width.min(frame.size().width),
        ZOOM.height.min(frame.size().height),
    );
    Rect::new(
        center
            .x
            .saturating_sub(width / 2)
            .min(frame.size().width - width),
        center
            .y
            .saturating_sub(height / 2)
            .min(frame.size().height - height),
        width,
        height,
    )
}

//! Puts a triptych together: its words, and a column for each panel.

use super::layout::{
    COLUMN_WIDTH, Differences, LINE, MARGIN, NAME_HEIGHT, ORIGIN_LINES, PAGE_WIDTH, REMARKS_Y,
    SheetLayout, column_x,
};
use super::{regions, zoom};
use crate::base::words::plural;
use crate::diagnose::Diagnosis;
use crate::judge::panels::{Panel, Panels, Ranking, Role, Trend};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Rect};
use crate::report::canvas::{BODY, Canvas, FAINT, GREEN, INK, LARGE, PAPER, RED, YELLOW};
use crate::report::lettering;
use crate::report::marks::{self, MOST_FAINT_LEVELS};
use crate::report::scaled;

const TEXT_WIDTH: u32 = PAGE_WIDTH - 2 * MARGIN;
const MOST_LINES_OF_REMARK: usize = 2;
/// For each picture, as many as leave the top of a triptych short enough to read.
const MOST_CAUSES: usize = 5;

/// A badge starts this far into its column, which clears the names of Before and After.
const BADGE_INDENT: u32 = 76;
const BADGE_HEIGHT: u32 = 20;
const BADGE_SIDE_PADDING: u32 = 6;
const BADGE_TOP_PADDING: u32 = 4;

struct ColoredText {
    text: String,
    color: Rgba,
}

/// The remarks that name a diagnosis's first causes, each after `label` and with its regions' number.
pub(crate) fn causes(label: &str, diagnosis: &Diagnosis) -> Vec<String> {
    let findings = &diagnosis.findings;
    if let [only] = &findings[..] {
        return vec![format!("{label}: {}", only.summary)];
    }

    let mut remarks = Vec::new();
    for (number, finding) in (1..).zip(findings.iter().take(MOST_CAUSES)) {
        remarks.push(format!("{label} {number}: {}", finding.summary));
    }
    if findings.len() > MOST_CAUSES {
        remarks.push(format!("and {} more", findings.len() - MOST_CAUSES));
    }
    remarks
}

pub(crate) fn draw(panels: &Panels, title: &str, remarks: &[String]) -> Frame {
    draw_with_ranking(panels, title, remarks, &panels.ranking())
}

pub(crate) fn draw_with_ranking(
    panels: &Panels,
    title: &str,
    remarks: &[String],
    ranking: &Ranking,
) -> Frame {
    let mut lines = Vec::new();
    for remark in remarks {
        lines.extend(wrapped_remark(remark, INK));
    }
    if panels.all().iter().all(Option::is_some) {
        lines.extend(wrapped_remark(&ranking.text, color_of(ranking.change)));
    }

    let origins = panels.origins();
    let texts = remarks.iter().chain(&origins).map(String::as_str);
    if let Some(shortcomings) = lettering::shortcomings(texts.chain([title])) {
        lines.extend(wrapped_remark(&shortcomings, FAINT));
    }

    let panels = &panels.in_colors();
    let layout = SheetLayout::new(panels, lines.len());
    let mut sheet = Sheet {
        page: Canvas::new(layout.page_size()),
        layout,
        panels,
    };
    sheet.draw_heading(title, &lines);
    sheet.draw_zoom_caption();
    for (column, role) in sheet.layout.roles.clone().into_iter().enumerate() {
        sheet.draw_panel(column_x(column), role);
    }
    sheet.draw_differences();
    sheet.draw_legend();
    sheet.page.0
}

fn wrapped_remark(remark: &str, color: Rgba) -> impl Iterator<Item = ColoredText> {
    let columns = lettering::columns_in(TEXT_WIDTH, BODY);
    let lines = lettering::wrapped(remark, columns, MOST_LINES_OF_REMARK);
    lines
        .into_iter()
        .map(move |text| ColoredText { text, color })
}

fn color_of(trend: Trend) -> Rgba {
    match trend {
        Trend::Fixed => GREEN,
        Trend::Worse => RED,
        Trend::PartlyFixed | Trend::Unchanged | Trend::Unknown => YELLOW,
    }
}

struct Sheet<'a> {
    page: Canvas,
    layout: SheetLayout,
    panels: &'a Panels,
}

impl Sheet<'_> {
    fn caption(&mut self, x: u32, y: u32, text: &str) {
        self.page.text(x, y, text, BODY, FAINT);
    }

    fn draw_heading(&mut self, title: &str, lines: &[ColoredText]) {
        let columns = lettering::columns_in(TEXT_WIDTH, LARGE);
        for line in lettering::wrapped(title, columns, 1) {
            self.page.text(MARGIN, MARGIN, &line, LARGE, INK);
        }
        for (row, line) in (0..).zip(lines) {
            let y = REMARKS_Y + row * LINE;
            self.page.text(MARGIN, y, &line.text, BODY, line.color);
        }
    }

    fn draw_zoom_caption(&mut self) {
        let zoom = self.layout.zoom;
        let caption = format!(
            "Zoom of the yellow box: x {} to {}, y {} to {}",
            zoom.x,
            zoom.right() - 1,
            zoom.y,
            zoom.bottom() - 1
        );
        self.caption(MARGIN, self.layout.zoom_caption_y, &caption);
    }

    /// A column's name, and what it shows.
    fn draw_label(&mut self, x: u32, name: &str, origin: &str) {
        let y = self.layout.labels_y;
        self.page.text(x, y, &name.to_uppercase(), LARGE, INK);

        let columns = lettering::columns_in(COLUMN_WIDTH, BODY);
        let lines = lettering::wrapped(origin, columns, ORIGIN_LINES as usize);
        for (row, line) in (0..).zip(lines) {
            self.caption(x, y + NAME_HEIGHT + row * LINE, &line);
        }
    }

    /// How near the panel is to the Reference, where that can be said.
    fn draw_badge(&mut self, column_x: u32, role: Role) {
        let Some(difference) = difference_from_reference(self.panels, role) else {
            return;
        };
        let badge = badge_for(&difference);

        let x = column_x + BADGE_INDENT;
        let y = self.layout.labels_y;
        let width = lettering::text_width(&badge.text, BODY) + 2 * BADGE_SIDE_PADDING;
        let rect = Rect::new(x, y, width, BADGE_HEIGHT);
        self.page.fill(rect, badge.color);

        let text_x = x + BADGE_SIDE_PADDING;
        let text_y = y + BADGE_TOP_PADDING;
        self.page.text(text_x, text_y, &badge.text, BODY, PAPER);
    }

    /// The whole picture, and its zoom.
    fn draw_panel(&mut self, x: u32, role: Role) {
        let Some(panel) = self.panels.get(role) else {
            return;
        };
        self.draw_label(x, role.name(), &panel.origin);
        self.draw_badge(x, role);

        let corner = Pixel::new(x, self.layout.pictures_y);
        scaled::draw_frame(&mut self.page, corner, &panel.frame, self.layout.scale);
        if role == Role::After {
            self.draw_regions(corner);
        }
        self.draw_zoom(corner, |pixel| {
            let is_inside = panel.frame.rect().contains(pixel);
            is_inside.then(|| panel.frame[pixel])
        });
    }

    fn draw_regions(&mut self, corner: Pixel) {
        regions::draw(
            &mut self.page,
            corner,
            &self.panels.regions,
            self.layout.scale,
        );
    }

    /// Below the picture that is shown from `corner`.
    fn draw_zoom(&mut self, corner: Pixel, color_at: impl Fn(Pixel) -> Option<Rgba>) {
        let yellow_box = self.layout.scale.rect(self.layout.zoom).moved(corner);
        self.page.outline(yellow_box, YELLOW);

        let corner = Pixel::new(corner.x, self.layout.zoom_y);
        zoom::draw(&mut self.page, corner, self.layout.zoom, color_at);
    }

    fn draw_differences(&mut self) {
        match self.layout.differences {
            Differences::Nowhere => {}
            Differences::InLastColumn(roles) => self.draw_difference_column(roles),
            Differences::InLastRow => {
                for (column, role) in Role::ALL.into_iter().enumerate() {
                    self.draw_difference_below(column_x(column), compared_under(role));
                }
            }
        }
    }

    fn draw_difference_column(&mut self, roles: [Role; 2]) {
        let Some([first, second]) = comparable(self.panels, roles) else {
            return;
        };
        let x = column_x(roles.len());
        self.draw_label(x, "Difference", &difference_caption(self.panels, roles));

        let corner = Pixel::new(x, self.layout.pictures_y);
        let scale = self.layout.scale;
        scaled::draw_difference(&mut self.page, corner, &first.frame, &second.frame, scale);
        self.draw_regions(corner);
        self.draw_zoom(corner, |pixel| {
            let levels = color::distance(first.frame[pixel], second.frame[pixel]);
            Some(marks::mark(second.frame[pixel], levels))
        });
    }

    fn draw_difference_below(&mut self, x: u32, roles: [Role; 2]) {
        let caption = difference_caption(self.panels, roles);
        self.caption(x, self.layout.difference_captions_y, &caption);

        if let Some([first, second]) = comparable(self.panels, roles) {
            let corner = Pixel::new(x, self.layout.differences_y);
            let scale = self.layout.scale;
            scaled::draw_difference(&mut self.page, corner, &first.frame, &second.frame, scale);
        }
    }

    fn draw_legend(&mut self) {
        let extent = self.layout.extent;
        let scale = self.layout.scale;
        let mut legend = format!("{extent} px, shown at {scale}. ");
        if self.layout.differences != Differences::Nowhere {
            legend += "Differences: blue is 1 or 2 levels, yellow to red is more. ";
        }
        if !self.panels.regions.is_empty() {
            legend += "Cyan: where a cause is. ";
        }
        legend += "Checkerboard: transparency.";
        self.caption(MARGIN, self.layout.legend_y, &legend);
    }
}

/// `None` unless both are there, in one size.
fn comparable(panels: &Panels, [first, second]: [Role; 2]) -> Option<[&Panel; 2]> {
    let first = panels.get(first)?;
    let second = panels.get(second)?;
    (first.frame.size() == second.frame.size()).then_some([first, second])
}

fn difference_caption(panels: &Panels, roles: [Role; 2]) -> String {
    let count = match comparable(panels, roles) {
        Some([first, second]) => {
            let difference = Difference::between(&first.frame, &second.frame);
            format!("{} px differ", difference.differing())
        }
        None => "they differ in size".to_owned(),
    };
    let [first, second] = roles.map(Role::name);
    format!("{first} against {second}: {count}")
}

fn difference_from_reference(panels: &Panels, role: Role) -> Option<Difference> {
    if role == Role::Reference {
        return None;
    }
    // A reference that merely redraws After must not colour anything right or wrong.
    let reference = panels.independent_reference()?;
    panels.get(role)?.difference_from(reference)
}

fn badge_for(difference: &Difference) -> ColoredText {
    let count = difference.differing();
    let levels = difference.max();
    if count == 0 {
        ColoredText {
            text: "matches the Reference".to_owned(),
            color: GREEN,
        }
    } else if levels <= usize::from(MOST_FAINT_LEVELS) {
        ColoredText {
            text: format!("within {} of the Reference", plural(levels, "level")),
            color: YELLOW,
        }
    } else {
        ColoredText {
            text: format!("{count} px off the Reference"),
            color: RED,
        }
    }
}

/// The two panels whose difference is shown at the foot of this role's column.
fn compared_under(column: Role) -> [Role; 2] {
    match column {
        Role::Before => [Role::Before, Role::Reference],
        Role::After => [Role::After, Role::Reference],
        Role::Reference => [Role::Before, Role::After],
    }
}

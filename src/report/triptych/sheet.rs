//! Puts a triptych together: its words, and a column for each panel.

use super::layout::{
    COLUMN_WIDTH, LINE, MARGIN, NAME_HEIGHT, ORIGIN_LINES, PAGE_WIDTH, REMARKS_Y, SheetLayout,
    column_x,
};
use super::{scaled, zoom};
use crate::base::words::plural;
use crate::diagnose::Diagnosis;
use crate::judge::panels::{Panels, Ranking, Role, Trend};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Rect};
use crate::report::canvas::{
    self, BODY, Canvas, FAINT, GREEN, INK, LARGE, PAPER, RED, WELL, YELLOW,
};
use crate::report::marks::MOST_FAINT_LEVELS;

const TEXT_WIDTH: u32 = PAGE_WIDTH - 2 * MARGIN;
const MOST_LINES_OF_REMARK: usize = 2;
/// For each picture, as many as leave the top of a triptych short enough to read.
const MOST_CAUSES: usize = 3;

/// From a well's corner to the words that say why it is empty.
const WELL_PADDING: u32 = 10;

/// A badge starts this far into its column, which clears the names of Before and After.
const BADGE_INDENT: u32 = 76;
const BADGE_HEIGHT: u32 = 20;
const BADGE_SIDE_PADDING: u32 = 6;
const BADGE_TOP_PADDING: u32 = 4;

struct ColoredText {
    text: String,
    color: Rgba,
}

/// The remarks that name a diagnosis's first causes, each after `label`.
pub(crate) fn causes(label: &str, diagnosis: &Diagnosis) -> Vec<String> {
    let first = diagnosis.findings.iter().take(MOST_CAUSES);
    first
        .map(|finding| format!("{label}: {}", finding.summary))
        .collect()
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
    lines.extend(wrapped_remark(&ranking.text, color_of(ranking.change)));

    let layout = SheetLayout::new(panels, lines.len());
    let mut sheet = Sheet {
        page: Canvas::new(layout.page_size()),
        layout,
        panels,
    };
    sheet.draw_heading(title, &lines);
    sheet.draw_zoom_caption();
    for role in Role::ALL {
        sheet.draw_label(role);
        sheet.draw_badge(role);
        sheet.draw_panel(role);
        sheet.draw_difference(role);
    }
    sheet.draw_legend();
    sheet.page.0
}

fn wrapped_remark(remark: &str, color: Rgba) -> impl Iterator<Item = ColoredText> {
    let columns = canvas::columns_in(TEXT_WIDTH, BODY);
    let lines = canvas::wrapped(remark, columns, MOST_LINES_OF_REMARK);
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
        let columns = canvas::columns_in(TEXT_WIDTH, LARGE);
        for line in canvas::wrapped(title, columns, 1) {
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

    /// The panel's name, and where it came from.
    fn draw_label(&mut self, role: Role) {
        let x = column_x(role);
        let y = self.layout.labels_y;
        self.page
            .text(x, y, &role.name().to_uppercase(), LARGE, INK);

        let origin = match self.panels.get(role) {
            Some(panel) => &panel.origin,
            None => "no source",
        };
        let columns = canvas::columns_in(COLUMN_WIDTH, BODY);
        let lines = canvas::wrapped(origin, columns, ORIGIN_LINES as usize);
        for (row, line) in (0..).zip(lines) {
            self.caption(x, y + NAME_HEIGHT + row * LINE, &line);
        }
    }

    /// How near the panel is to the Reference, where that can be said.
    fn draw_badge(&mut self, role: Role) {
        let Some(difference) = difference_from_reference(self.panels, role) else {
            return;
        };
        let badge = badge_for(&difference);

        let x = column_x(role) + BADGE_INDENT;
        let y = self.layout.labels_y;
        let width = canvas::text_width(&badge.text, BODY) + 2 * BADGE_SIDE_PADDING;
        let rect = Rect::new(x, y, width, BADGE_HEIGHT);
        self.page.fill(rect, badge.color);

        let text_x = x + BADGE_SIDE_PADDING;
        let text_y = y + BADGE_TOP_PADDING;
        self.page.text(text_x, text_y, &badge.text, BODY, PAPER);
    }

    /// The whole picture, and its zoom.
    fn draw_panel(&mut self, role: Role) {
        let well = self.layout.picture_well(role);
        let Some(panel) = self.panels.get(role) else {
            self.page.fill(well, WELL);
            let why = why_missing(role);
            self.caption(well.x + WELL_PADDING, well.y + WELL_PADDING, why);
            return;
        };

        let scale = self.layout.scale;
        scaled::draw_frame(&mut self.page, well.corner(), &panel.frame, scale);
        let yellow_box = scale.rect(self.layout.zoom).moved(well.corner());
        self.page.outline(yellow_box, YELLOW);

        let corner = Pixel::new(well.x, self.layout.zoom_y);
        zoom::draw(&mut self.page, corner, &panel.frame, self.layout.zoom);
    }

    fn draw_difference(&mut self, column: Role) {
        let [first_role, second_role] = compared_under(column);
        let well = self.layout.difference_well(column);

        let count;
        if let Some(first) = self.panels.get(first_role)
            && let Some(second) = self.panels.get(second_role)
            && let Some(difference) = first.difference_from(second)
        {
            count = format!("{} px differ", difference.differing());
            scaled::draw_difference(
                &mut self.page,
                well.corner(),
                &first.frame,
                &second.frame,
                self.layout.scale,
            );
        } else {
            count = "cannot be compared".to_owned();
            self.page.fill(well, WELL);
        }

        let caption = format!(
            "{} against {}: {count}",
            first_role.name(),
            second_role.name()
        );
        self.caption(well.x, self.layout.difference_captions_y, &caption);
    }

    fn draw_legend(&mut self) {
        let extent = self.layout.extent;
        let scale = self.layout.scale;
        let legend = format!(
            "{extent} px, shown at {scale}. Differences: blue is 1 or 2 levels, yellow to red is more. Transparency shows a checkerboard."
        );
        self.caption(MARGIN, self.layout.legend_y, &legend);
    }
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

fn why_missing(role: Role) -> &'static str {
    match role {
        Role::Before => "No golden, [bug] or --before.",
        // It is always there.
        Role::After => "",
        Role::Reference => "No reference image.",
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

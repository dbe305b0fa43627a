//! Where each part of a triptych lies.

use super::zoom;
use crate::judge::panels::{Panels, Role};
use crate::picture::geometry::{Rect, Size};
use crate::report::scaled::ViewScale;

pub(super) const MARGIN: u32 = 16;
pub(super) const COLUMN_WIDTH: u32 = 384;
pub(super) const PAGE_WIDTH: u32 = 3 * COLUMN_WIDTH + 4 * MARGIN;
/// From one line of text to the next.
pub(super) const LINE: u32 = 17;
/// The room for a panel's name, above the lines that say where it came from.
pub(super) const NAME_HEIGHT: u32 = 26;
pub(super) const ORIGIN_LINES: u32 = 2;
/// The top of the first line under the title.
pub(super) const REMARKS_Y: u32 = MARGIN + 28;

/// The room for one panel's picture.
const MOST_SHOWN: Size = Size::new(COLUMN_WIDTH, 256);

// The space under each row of the page.
const UNDER_REMARKS: u32 = 12;
/// It holds the number of a region at the top of a picture.
const UNDER_LABELS: u32 = 12;
const UNDER_PICTURES: u32 = 14;
/// It holds the numbers of the zoom's columns.
const UNDER_ZOOM_CAPTION: u32 = 16;
const UNDER_ZOOM: u32 = 14;
const UNDER_DIFFERENCE_CAPTIONS: u32 = 2;
const UNDER_DIFFERENCES: u32 = 10;
const UNDER_LEGEND: u32 = 8;

/// Where the differences between the panels are shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Differences {
    /// No two panels have one size.
    Nowhere,
    /// There are two panels, which leaves room beside them.
    InLastColumn([Role; 2]),
    InLastRow,
}

impl Differences {
    fn of(panels: &Panels, roles: &[Role]) -> Self {
        let size_of = |role: &Role| panels.get(*role).map(|panel| panel.frame.size());
        let sizes: Vec<_> = roles.iter().map(size_of).collect();
        match (roles, &sizes[..]) {
            (&[first, second], [a, b]) if a == b => Self::InLastColumn([first, second]),
            (_, [a, b, c]) if a == b || b == c || a == c => Self::InLastRow,
            _ => Self::Nowhere,
        }
    }
}

/// Each `_y` is the top of a row of the page.
pub(super) struct SheetLayout {
    /// The panels that there are, from left to right.
    pub roles: Vec<Role>,
    pub differences: Differences,
    /// The size that holds each of the panels.
    pub extent: Size,
    pub scale: ViewScale,
    /// The pixels that are magnified.
    pub zoom: Rect,
    pub labels_y: u32,
    pub pictures_y: u32,
    pub zoom_caption_y: u32,
    pub zoom_y: u32,
    pub difference_captions_y: u32,
    pub differences_y: u32,
    pub legend_y: u32,
}

impl SheetLayout {
    pub(super) fn new(panels: &Panels, remark_lines: usize) -> Self {
        let mut roles = Role::ALL.to_vec();
        roles.retain(|&role| panels.get(role).is_some());
        let differences = Differences::of(panels, &roles);
        let extent = extent_of(panels);
        let scale = ViewScale::fitting(extent, MOST_SHOWN);
        let picture_height = scale.rect(extent.rect()).height;
        let zoom = zoom::worst_area(panels);

        let labels_y = REMARKS_Y + remark_lines as u32 * LINE + UNDER_REMARKS;
        let pictures_y = labels_y + NAME_HEIGHT + ORIGIN_LINES * LINE + UNDER_LABELS;
        let zoom_caption_y = pictures_y + picture_height + UNDER_PICTURES;
        let zoom_y = zoom_caption_y + LINE + UNDER_ZOOM_CAPTION;
        let difference_captions_y = zoom_y + zoom.height * zoom::CELL + UNDER_ZOOM;
        let differences_y = difference_captions_y + LINE + UNDER_DIFFERENCE_CAPTIONS;
        let legend_y = match differences {
            Differences::InLastRow => differences_y + picture_height + UNDER_DIFFERENCES,
            Differences::InLastColumn(_) | Differences::Nowhere => difference_captions_y,
        };

        Self {
            roles,
            differences,
            extent,
            scale,
            zoom,
            labels_y,
            pictures_y,
            zoom_caption_y,
            zoom_y,
            difference_captions_y,
            differences_y,
            legend_y,
        }
    }

    pub(super) fn page_size(&self) -> Size {
        Size::new(PAGE_WIDTH, self.legend_y + LINE + UNDER_LEGEND)
    }
}

/// `column` counts from 0.
pub(super) fn column_x(column: usize) -> u32 {
    MARGIN + column as u32 * (COLUMN_WIDTH + MARGIN)
}

fn extent_of(panels: &Panels) -> Size {
    let mut extent = Rect::default();
    for role in Role::ALL {
        if let Some(panel) = panels.get(role) {
            extent = extent.union(panel.frame.rect());
        }
    }
    extent.size()
}

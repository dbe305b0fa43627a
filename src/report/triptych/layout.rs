//! Where each part of a triptych lies.

use super::scaled::ViewScale;
use super::zoom;
use crate::judge::panels::{Panels, Role};
use crate::picture::geometry::{Rect, Size};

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
/// However flat the pictures are, a missing one has room to say so.
const LEAST_WELL_HEIGHT: u32 = 2 * LINE;

// The space under each row of the page.
const UNDER_REMARKS: u32 = 12;
const UNDER_LABELS: u32 = 4;
const UNDER_PICTURES: u32 = 14;
/// It holds the numbers of the zoom's columns.
const UNDER_ZOOM_CAPTION: u32 = 16;
const UNDER_ZOOM: u32 = 14;
const UNDER_DIFFERENCE_CAPTIONS: u32 = 2;
const UNDER_DIFFERENCES: u32 = 10;
const UNDER_LEGEND: u32 = 8;

/// Each `_y` is the top of a row of the page.
pub(super) struct SheetLayout {
    /// The size that holds each of the panels.
    pub extent: Size,
    pub scale: ViewScale,
    /// The pixels that are magnified.
    pub zoom: Rect,
    pub labels_y: u32,
    pictures_y: u32,
    pub zoom_caption_y: u32,
    pub zoom_y: u32,
    pub difference_captions_y: u32,
    differences_y: u32,
    pub legend_y: u32,
    well_height: u32,
}

impl SheetLayout {
    pub(super) fn new(panels: &Panels, remark_lines: usize) -> Self {
        let extent = extent_of(panels);
        let scale = ViewScale::fitting(extent, MOST_SHOWN);
        let well_height = scale.rect(extent.rect()).height.max(LEAST_WELL_HEIGHT);
        let zoom = zoom::worst_area(panels);

        let labels_y = REMARKS_Y + remark_lines as u32 * LINE + UNDER_REMARKS;
        let pictures_y = labels_y + NAME_HEIGHT + ORIGIN_LINES * LINE + UNDER_LABELS;
        let zoom_caption_y = pictures_y + well_height + UNDER_PICTURES;
        let zoom_y = zoom_caption_y + LINE + UNDER_ZOOM_CAPTION;
        let difference_captions_y = zoom_y + zoom.height * zoom::CELL + UNDER_ZOOM;
        let differences_y = difference_captions_y + LINE + UNDER_DIFFERENCE_CAPTIONS;
        let legend_y = differences_y + well_height + UNDER_DIFFERENCES;

        Self {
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
            well_height,
        }
    }

    pub(super) fn page_size(&self) -> Size {
        Size::new(PAGE_WIDTH, self.legend_y + LINE + UNDER_LEGEND)
    }

    /// The room for the picture of this role.
    pub(super) fn picture_well(&self, role: Role) -> Rect {
        self.well(role, self.pictures_y)
    }

    /// The room for the difference in this role's column.
    pub(super) fn difference_well(&self, role: Role) -> Rect {
        self.well(role, self.differences_y)
    }

    fn well(&self, role: Role, y: u32) -> Rect {
        Rect::new(column_x(role), y, COLUMN_WIDTH, self.well_height)
    }
}

pub(super) fn column_x(role: Role) -> u32 {
    let columns_to_the_left = match role {
        Role::Before => 0,
        Role::After => 1,
        Role::Reference => 2,
    };
    MARGIN + columns_to_the_left * (COLUMN_WIDTH + MARGIN)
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

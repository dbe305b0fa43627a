//! A texture that reads another's memory, from some start and at some pitch.

use super::TextureKeys;
use crate::base::problem::{Result, require};
use crate::picture::Frame;
use crate::picture::geometry::Size;

pub(super) fn read(memory: &Frame, size: Size, keys: &TextureKeys) -> Result<Frame> {
    // Widened, so that no start or pitch can overflow.
    let start = i128::from(keys.start.unwrap_or(0));
    let pitch = i128::from(keys.pitch.unwrap_or(memory.size().width.into()));

    // Under a negative pitch, the last row is the first in memory.
    let last_row = start + pitch * i128::from(size.height - 1);
    let first = start.min(last_row);
    let last = start.max(last_row) + i128::from(size.width - 1);
    let count = memory.size().area();
    require!(
        first >= 0 && last < count as i128,
        "start",
        "the view reads texels {first} to {last}, outside the {count} that its texture has"
    );

    Ok(Frame::from_fn(size, |texel| {
        let row_start = start + i128::from(texel.y) * pitch;
        memory.pixels()[row_start as usize + texel.x as usize]
    }))
}

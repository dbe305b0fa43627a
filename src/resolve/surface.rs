//! The keys that the frame and a render target share.

use crate::base::limits;
use crate::base::problem::{Result, require};
use crate::picture::color::Color;
use crate::picture::geometry::Size;
use crate::scene::{ColorFormat, Surface};

pub(super) fn resolve(
    size: Size,
    format: ColorFormat,
    clear: Option<Color>,
    msaa: Option<u32>,
) -> Result<Surface> {
    let samples = msaa.unwrap_or(1);
    require!(
        matches!(samples, 1 | 4),
        "msaa",
        "`msaa` must be 1 or 4, not {samples}"
    );

    let size = size.checked().map_err(|problem| problem.key("size"))?;
    let all_samples = size.area() as u64 * u64::from(samples);
    limits::check("samples", all_samples, limits::PIXELS).map_err(|problem| problem.key("size"))?;

    let clear = clear.unwrap_or(Color::BLACK);
    Ok(Surface {
        size,
        format,
        clear: format.decode(clear.to_vec4()),
        samples,
    })
}

//! The keys that the frame and a render target share.

use glam::Vec4;

use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::base::words::plural;
use crate::case::values::OneOrMore;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;
use crate::picture::color::Color;
use crate::picture::geometry::Size;
use crate::picture::texel::MISSING_CHANNELS;
use crate::scene::{Format, Surface};

/// `clear` is the value of that key.
pub(super) fn resolve(
    size: Size,
    format: Format,
    clear: Option<&Node>,
    msaa: Option<u32>,
    context: ClearContext<'_>,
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

    let clear = match clear {
        Some(node) => stated_clear(node, format, context.params)?,
        None if format.is_depth() => Vec4::splat(context.farthest_depth),
        None if format.is_integer() => Vec4::ZERO,
        None => Vec4::W,
    };
    Ok(Surface {
        size,
        format,
        clear,
        samples,
    })
}

#[derive(Clone, Copy)]
pub(super) struct ClearContext<'a> {
    pub params: &'a Params,
    /// What depth starts as, unless its texture says.
    pub farthest_depth: f32,
}

/// A colour, or else the very numbers that the format stores.
fn stated_clear(node: &Node, format: Format, params: &Params) -> Result<Vec4> {
    let has_colors = !format.is_depth() && !format.is_integer();
    let is_text = params.substitute(node)?.text().is_some();
    let is_color = is_text && deserialize::read::<OneOrMore<f64>>(node, params).is_err();
    if format.is_plain() || (has_colors && is_color) {
        let color: Color = deserialize::read(node, params)?;
        return Ok(format.decode(color.to_vec4()));
    }

    let numbers: OneOrMore<f64> = deserialize::read(node, params)?;
    let numbers = numbers.as_slice();
    let channels = format.channels();
    let only_lacks_alpha = has_colors && channels == 4 && numbers.len() == 3;
    require!(
        numbers.len() == channels || only_lacks_alpha,
        "clear",
        "{format} has {}, so `clear` needs as many numbers",
        plural(channels, "channel")
    );

    let mut texel = MISSING_CHANNELS;
    texel[..numbers.len()].copy_from_slice(numbers);
    if let Some(number) = format.codec().misfit(texel) {
        return Err(problem!("{format} cannot hold {number}").key("clear"));
    }
    for number in texel {
        // A clear value passes through a float, from which the largest integers come back whole.
        let survives = f64::from(number as f32) == number
            || [i32::MAX.into(), u32::MAX.into()].contains(&number);
        require!(
            survives || !format.is_integer(),
            "clear",
            "a target cannot be cleared to {number}, which a 32-bit float cannot hold"
        );
    }
    Ok(Vec4::from(texel.map(|number| number as f32)))
}

//! Undoes PNG's filters, on a row of each of two pictures.

use wide::{i16x8, u8x16};

type Bytes = [u8; 4];

/// What each byte was predicted from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filter {
    Nothing,
    Left,
    Above,
    Average,
    Paeth,
}

impl Filter {
    pub(super) fn numbered(number: u8) -> Option<Self> {
        let all = [
            Self::Nothing,
            Self::Left,
            Self::Above,
            Self::Average,
            Self::Paeth,
        ];
        all.get(usize::from(number)).copied()
    }
}

pub(super) struct Row<'a> {
    pub filter: Filter,
    pub pixels: &'a mut [Bytes],
    /// It is unfiltered already.
    pub above: &'a [Bytes],
}

pub(super) fn both(one: Row<'_>, other: Row<'_>) {
    if one.filter == Filter::Paeth && other.filter == Filter::Paeth {
        paeth([one.pixels, other.pixels], [one.above, other.above]);
    } else {
        alone(one);
        alone(other);
    }
}

fn alone(row: Row<'_>) {
    match row.filter {
        Filter::Nothing => {}
        Filter::Left => predicted_by(row, |left, _| left),
        Filter::Above => predicted_by(row, |_, above| above),
        Filter::Average => predicted_by(row, u8::midpoint),
        Filter::Paeth => {
            let mut stand_in = row.pixels.to_vec();
            paeth([row.pixels, &mut stand_in], [row.above; 2]);
        }
    }
}

fn predicted_by(row: Row<'_>, predict: impl Fn(u8, u8) -> u8) {
    let mut left = [0; 4];
    for (pixel, above) in row.pixels.iter_mut().zip(row.above) {
        left = std::array::from_fn(|channel| {
            pixel[channel].wrapping_add(predict(left[channel], above[channel]))
        });
        *pixel = left;
    }
}

fn paeth([one, other]: [&mut [Bytes]; 2], [above_one, above_other]: [&[Bytes]; 2]) {
    let mut left = i16x8::ZERO;
    let mut corner = i16x8::ZERO;
    let pixels = one.iter_mut().zip(other);
    for ((one, other), (&above_one, &above_other)) in pixels.zip(above_one.iter().zip(above_other))
    {
        let above = side_by_side(above_one, above_other);
        left = (nearest_to_gradient(left, above, corner) + side_by_side(*one, *other))
            & i16x8::splat(0xff);
        corner = above;
        [*one, *other, _, _] = bytemuck::cast(u8x16::narrow_i16x8(left, left).to_array());
    }
}

#[inline]
fn side_by_side(one: Bytes, other: Bytes) -> i16x8 {
    i16x8::from_u8x16_low(u8x16::from_array(bytemuck::cast([
        one, other, [0; 4], [0; 4],
    ])))
}

/// Whichever of the three is nearest to left + above − corner. Solved for the corner, that takes two comparisons.
#[inline]
fn nearest_to_gradient(left: i16x8, above: i16x8, corner: i16x8) -> i16x8 {
    let low = left.min(above);
    let high = left.max(above);
    let threshold = corner + corner + corner - above - left;
    let unless_high = high.simd_gt(threshold).select(corner, low);
    threshold.simd_gt(low).select(unless_high, high)
}

//! What is measured on two pictures, before anything is named.

mod axis;
mod coarse_color;
mod colors;
mod correlation;
mod detail;
mod grid;
mod low_pass;
mod pair;
mod region;
mod sample;
mod tolerance;
mod visible;

pub(super) use colors::most_common;
pub(super) use correlation::{EdgeMap, edge_strength};
pub(super) use detail::detail_of;
pub(super) use grid::{
    Grid, Point, bounds_of, contains, floored, nearest, pixel_at, point_of, points_across,
    points_in,
};
pub(super) use low_pass::{EDGE_SHARE, LowPass, SparseBlur};
pub(super) use pair::{Fidelity, Foreignness, FramePair};
pub(super) use region::{Gap, Region};
pub(super) use sample::{Vote, Weighted, anywhere, correlation, median, spread, spread_over};
pub(super) use visible::{LUMA, SIDES, Visible, around, length, stored, visible};

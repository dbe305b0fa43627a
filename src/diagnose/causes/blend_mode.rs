//! A draw blends the other kind of alpha than it did. This takes the scene, which is drawn again to tell.

use super::tone::Tone;
use super::{Explanation, fringe};
use crate::diagnose::Alpha;
use crate::diagnose::measure::{FramePair, Region, spread, visible};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Pixel;

/// The scene is traced at this many pixels, and every one must fit.
const PROBES: usize = 64;

pub(super) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    let scene = pair.hints.scene.as_ref()?;
    let probes: Vec<Pixel> = spread(&region.points, PROBES)
        .iter()
        .map(|point| Pixel::new(point.x as u32, point.y as u32))
        .collect();
    let are_those_of = |frame: &Frame, colors: &[Rgba]| {
        let mut probed = probes.iter().zip(colors);
        probed.all(|(&pixel, &color)| pair.matches(visible(color), visible(frame[pixel])))
    };
    if !are_those_of(pair.image, &scene.colors_at(&probes)?) {
        return None;
    }
    let exchange = scene.blend_exchange(&probes, &|colors| are_those_of(pair.reference, colors))?;

    let finding = if let Some(fringe) = fringe::by_its_looks(pair, region) {
        fringe
    } else {
        let tone = match exchange.blends {
            Alpha::Straight => Tone::Premultiplied,
            Alpha::Premultiplied => Tone::Unpremultiplied,
        };
        tone.finding(Some(region.bounds))
    };
    let evidence = format!(
        "{} gives the reference with the other blend mode",
        exchange.draw
    );
    Some(Explanation::new(1.0, finding.because(evidence)))
}

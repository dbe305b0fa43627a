//! The changes that a colour can go through by mistake.

use std::sync::LazyLock;

use rayon::prelude::*;

use crate::diagnose::Hints;
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::color_space::{ColorSpace, Conversion};

pub(super) const BGRA: [usize; 4] = [2, 1, 0, 3];

const RARER_ORDERS: [[usize; 4]; 8] = [
    [1, 0, 2, 3],
    [0, 2, 1, 3],
    [1, 2, 0, 3],
    [2, 0, 1, 3],
    [3, 0, 1, 2],
    [3, 2, 1, 0],
    [1, 2, 3, 0],
    [0, 3, 2, 1],
];

const GAMMAS: [f32; 4] = [2.2, 2.0, 2.4, 1.8];

/// A frame is converted in pieces of this many pixels, on several threads.
const PIECE: usize = 1 << 16;

/// To and from the wide spaces that screens and photo editors use.
static USUAL_CONVERSIONS: LazyLock<Vec<Tone>> = LazyLock::new(|| {
    let srgb = ColorSpace::srgb();
    let mut tones = Vec::new();
    for wide in [
        ColorSpace::display_p3(),
        ColorSpace::adobe_rgb(),
        ColorSpace::bt2020(),
    ] {
        tones.extend(Tone::converting(&srgb, &wide, Source::Guessed));
        tones.extend(Tone::converting(&wide, &srgb, Source::Guessed));
    }
    tones
});

#[derive(Clone)]
pub(crate) enum Tone {
    /// For each channel of the image, the reference's channel that it shows.
    Order([usize; 4]),
    EncodedTwice,
    NotEncoded,
    /// A plain power, which many engines use in place of the sRGB curve. Below 1 it encodes.
    Power(f32),
    Premultiplied,
    Unpremultiplied,
    Converted {
        from: String,
        to: String,
        conversion: Conversion,
        source: Source,
    },
}

/// Why a conversion is thought of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The files name these spaces.
    Tagged,
    Guessed,
}

impl Tone {
    /// The likeliest first.
    pub(super) fn all(hints: &Hints) -> Vec<Self> {
        let mut tones = Vec::new();
        if hints.color_tags.iter().any(Option::is_some) {
            let [from, to] = hints.color_tags.each_ref().map(|tag| match tag {
                Some(tag) => tag.space.clone(),
                None => ColorSpace::srgb(),
            });
            tones.extend(Self::converting(&from, &to, Source::Tagged));
        }

        tones.extend([
            Self::Order(BGRA),
            Self::EncodedTwice,
            Self::NotEncoded,
            Self::Premultiplied,
            Self::Unpremultiplied,
        ]);
        tones.extend(RARER_ORDERS.map(Self::Order));
        for gamma in GAMMAS {
            tones.extend([Self::Power(gamma), Self::Power(gamma.recip())]);
        }
        // Nothing that is drawn here converts its colours.
        if hints.scene.is_none() {
            tones.extend(USUAL_CONVERSIONS.iter().cloned());
        }
        tones
    }

    fn converting(from: &ColorSpace, to: &ColorSpace, source: Source) -> Option<Self> {
        Some(Self::Converted {
            from: from.name.clone(),
            to: to.name.clone(),
            conversion: from.conversion_to(to)?,
            source,
        })
    }

    pub(super) fn apply(&self, pixels: &[Rgba]) -> Vec<Rgba> {
        match self {
            Self::Order(order) => each(pixels, |pixel| order.map(|channel| pixel[channel])),
            Self::EncodedTwice => through_curve(pixels, color::linear_to_srgb),
            Self::NotEncoded => through_curve(pixels, color::srgb_to_linear),
            Self::Power(power) => through_curve(pixels, |level| level.powf(*power)),
            Self::Premultiplied => each(pixels, color::premultiplied),
            Self::Unpremultiplied => each(pixels, unpremultiplied),
            Self::Converted { conversion, .. } => conversion.apply(pixels),
        }
    }

    pub(crate) fn apply_to_frame(&self, frame: &Frame) -> Frame {
        let pieces = frame.pixels().par_chunks(PIECE);
        let pieces: Vec<Vec<Rgba>> = pieces.map(|piece| self.apply(piece)).collect();
        Frame::new(frame.size(), pieces.concat())
    }
}

fn each(pixels: &[Rgba], change: impl Fn(Rgba) -> Rgba) -> Vec<Rgba> {
    pixels.iter().map(|&pixel| change(pixel)).collect()
}

fn through_curve(pixels: &[Rgba], curve: impl Fn(f32) -> f32) -> Vec<Rgba> {
    let table: [u8; 256] =
        std::array::from_fn(|level| (curve(level as f32 / 255.0) * 255.0).round() as u8);
    each(pixels, |[red, green, blue, alpha]| {
        let [red, green, blue] = [red, green, blue].map(|level| table[usize::from(level)]);
        [red, green, blue, alpha]
    })
}

fn unpremultiplied(pixel: Rgba) -> Rgba {
    let factor = 255.0 / f32::from(pixel[3].max(1));
    color::from_levels(color::map_rgb(color::levels(pixel), |level| level * factor))
}

//! Every colour went through the same change: swapped channels, an sRGB curve, or premultiplication.

use std::collections::BTreeSet;

use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::{AlphaFault, Cause, SrgbFault};
use crate::diagnose::pair::{FramePair, Proposal, spread};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::Rect;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    /// For each channel of the image, the reference's channel that it shows.
    Order([usize; 4]),
    EncodedTwice,
    NotEncoded,
    /// A plain power, which many engines use in place of the sRGB curve. Below 1 it encodes.
    Power(f32),
    Premultiplied,
    Unpremultiplied,
}

const ORDERS: [[usize; 4]; 9] = [
    [2, 1, 0, 3],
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

impl Tone {
    fn candidates(pair: &FramePair<'_>) -> impl Iterator<Item = Self> {
        // Some power fits any one or two levels; only many make a curve.
        let changed = spread(&pair.differing, 500)
            .into_iter()
            .flat_map(|pixel| pair.reference[pixel]);
        let gammas = if changed.collect::<BTreeSet<u8>>().len() >= 8 {
            &GAMMAS[..]
        } else {
            &[]
        };
        [
            Self::Order(ORDERS[0]),
            Self::EncodedTwice,
            Self::NotEncoded,
            Self::Premultiplied,
            Self::Unpremultiplied,
        ]
        .into_iter()
        .chain(ORDERS[1..].iter().map(|&order| Self::Order(order)))
        .chain(
            gammas
                .iter()
                .flat_map(|&gamma| [gamma, gamma.recip()].map(Self::Power)),
        )
    }

    /// Of so many powers one may fit noise a little better than the true curve does.
    fn handicapped(self, left: u64) -> u64 {
        if matches!(self, Self::Power(_)) {
            left + left / 8
        } else {
            left
        }
    }

    fn mapping(self) -> impl Fn(Rgba) -> Rgba {
        let curve = |level: f32| match self {
            Self::Power(power) => level.powf(power),
            Self::EncodedTwice => color::linear_to_srgb(level),
            _ => color::srgb_to_linear(level),
        };
        let table: [u8; 256] =
            std::array::from_fn(|level| (curve(level as f32 / 255.0) * 255.0).round() as u8);
        move |pixel| match self {
            Self::Order(order) => order.map(|channel| pixel[channel]),
            Self::EncodedTwice | Self::NotEncoded | Self::Power(_) => [
                table[usize::from(pixel[0])],
                table[usize::from(pixel[1])],
                table[usize::from(pixel[2])],
                pixel[3],
            ],
            _ if pixel[3] == 255 => pixel,
            Self::Premultiplied => color::premultiplied(pixel),
            Self::Unpremultiplied => {
                color::from_levels(color::map_rgb(color::levels(pixel), |level| {
                    level * 255.0 / f32::from(pixel[3].max(1))
                }))
            }
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::Order(order) => Self::Order(std::array::from_fn(|channel| {
                order.iter().take_while(|&&from| from != channel).count()
            })),
            Self::EncodedTwice => Self::NotEncoded,
            Self::NotEncoded => Self::EncodedTwice,
            Self::Power(power) => Self::Power(power.recip()),
            Self::Premultiplied => Self::Unpremultiplied,
            Self::Unpremultiplied => Self::Premultiplied,
        }
    }

    pub(crate) fn apply(self, frame: &Frame) -> Frame {
        frame.map(self.mapping())
    }

    pub(crate) fn undo(self, frame: &Frame) -> Frame {
        self.inverse().apply(frame)
    }

    pub(crate) fn finding(self, part: Option<Rect>) -> Finding {
        let mut finding = match self {
            Self::Order(order) => {
                let order: String = order
                    .iter()
                    .map(|&channel| ['r', 'g', 'b', 'a'][channel])
                    .collect();
                let advice = [
                    "a surface, texture or packed colour whose byte order differs from the code's, often BGRA against RGBA",
                    "draw pure red and see which channel it lands in",
                ];
                let summary = format!("channels in the order {}", order.to_uppercase());
                Finding::new(Cause::ChannelSwap { order, rect: part }, summary, advice)
            }
            Self::EncodedTwice => Finding::new(
                Cause::Srgb {
                    kind: SrgbFault::EncodedTwice,
                    gamma: None,
                    rect: part,
                },
                "sRGB encoded twice (washed out)".to_owned(),
                [
                    "colours that are already sRGB written to an sRGB target, or a texture that lacks its sRGB format",
                    "draw grey 100: it comes out as 168. Make the target linear or decode the colours",
                ],
            ),
            Self::NotEncoded => Finding::new(
                Cause::Srgb {
                    kind: SrgbFault::NotEncoded,
                    gamma: None,
                    rect: part,
                },
                "sRGB never encoded (dark)".to_owned(),
                [
                    "an sRGB texture or linear lighting drawn to a target that does not encode",
                    "draw grey 128: it comes out as 55. Give the target an sRGB format",
                ],
            ),
            Self::Power(power) => {
                let gamma = rounded(power.max(power.recip()).into(), 1);
                let (curve, kind) = if power < 1.0 {
                    (Self::EncodedTwice, SrgbFault::EncodedTwice)
                } else {
                    (Self::NotEncoded, SrgbFault::NotEncoded)
                };
                let mut finding = curve.finding(None);
                finding.summary += &format!(", by a plain gamma of {gamma}");
                let grey = self.mapping()([128; 4])[0];
                finding.experiment = format!(
                    "draw grey 128: it comes out as {grey}. Look for a `pow` with {gamma} or its inverse"
                );
                finding.cause = Cause::Srgb {
                    kind,
                    gamma: Some(gamma),
                    rect: part,
                };
                finding
            }
            Self::Premultiplied => Finding::new(
                Cause::Alpha {
                    kind: AlphaFault::Premultiplied,
                    rect: part,
                },
                "colour multiplied by alpha once too often".to_owned(),
                [
                    "premultiplied colour, such as a transparent render target's, blended or saved as straight alpha",
                    "blend it with (one, one-minus-src-alpha), or divide by alpha before saving",
                ],
            ),
            Self::Unpremultiplied => Finding::new(
                Cause::Alpha {
                    kind: AlphaFault::Unpremultiplied,
                    rect: part,
                },
                "colour not multiplied by alpha".to_owned(),
                [
                    "straight-alpha colour given to a blend or a consumer that expects it premultiplied",
                    "premultiply on load, or blend it with (src-alpha, one-minus-src-alpha)",
                ],
            ),
        };
        if let Some(rect) = part {
            finding.summary += &format!(" in {rect}");
        }
        finding.with(String::new(), part)
    }
}

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let (metric, probes) = (pair.metric, spread(&pair.differing, 2000));
    let left = |tone: &Tone| {
        let (forth, back) = (tone.mapping(), tone.inverse().mapping());
        // Either direction may have lost precision that the other cannot bring back.
        let cost = |seen, old| {
            metric
                .cost(seen, forth(old))
                .min(if *tone == Tone::Unpremultiplied {
                    metric.cost(back(seen), old)
                } else {
                    u32::MAX
                })
        };
        probes
            .iter()
            .map(|&pixel| cost(pair.image[pixel], pair.reference[pixel]))
            .sum::<u32>()
    };
    let before: u32 = probes
        .iter()
        .map(|&pixel| metric.cost(pair.image[pixel], pair.reference[pixel]))
        .sum();
    let tone = Tone::candidates(pair)
        .min_by_key(|tone| tone.handicapped(left(tone).into()))
        .filter(|tone| left(tone) * 2 < before)?;
    let (forth, back) = (tone.mapping(), tone.inverse().mapping());
    let fits = |pixel| {
        metric.cost(pair.image[pixel], forth(pair.reference[pixel])) == 0
            || (tone == Tone::Unpremultiplied
                && metric.cost(back(pair.image[pixel]), pair.reference[pixel]) == 0)
    };
    let whole = Frame::from_fn(pair.image.size(), |pixel| {
        if tone == Tone::Unpremultiplied && fits(pixel) {
            pair.image[pixel]
        } else {
            forth(pair.reference[pixel])
        }
    });
    let example = probes
        .iter()
        .copied()
        .filter(|&pixel| fits(pixel))
        .max_by_key(|&pixel| color::distance(pair.image[pixel], pair.reference[pixel]));
    let evidence = example
        .map(|pixel| {
            format!(
                "{} became {}",
                color::Hex(pair.reference[pixel]),
                color::Hex(pair.image[pixel])
            )
        })
        .unwrap_or_default();
    // One draw alone may have the fault; then it must fit exactly, and fill an area.
    let is_part = !metric.noisy
        && metric.total(pair.image, &whole) > 0.1 * metric.total(pair.image, pair.reference)
        && pair.share(fits) > 0.95
        && !pair.is_thin();
    let finding = Finding {
        evidence,
        ..tone.finding(is_part.then(|| pair.area()))
    };
    Some(Proposal {
        finding,
        predicted: if is_part { pair.conceding(fits) } else { whole },
    })
}

/// The change that the two pictures' colours suggest, wherever in the frame they lie.
pub(crate) fn by_histogram(pair: &FramePair<'_>) -> Option<Tone> {
    let histogram = |frame: &Frame, mapping: &dyn Fn(Rgba) -> Rgba| {
        let mut counts = [[0i64; 256]; 4];
        let step = (frame.size().area() / 100_000) | 1;
        for &pixel in frame.pixels().iter().step_by(step) {
            for (channel, level) in mapping(pixel).into_iter().enumerate() {
                counts[channel][usize::from(level)] += 1;
            }
        }
        counts
    };
    let seen = histogram(pair.image, &|pixel| pixel);
    let distance = |mapping: &dyn Fn(Rgba) -> Rgba| {
        let moved = |(a, b): (&[i64; 256], [i64; 256])| {
            a.iter()
                .zip(b)
                .scan(0, |carried, (a, b)| {
                    Some({
                        *carried += a - b;
                        i64::abs(*carried)
                    })
                })
                .sum::<i64>()
        };
        seen.iter()
            .zip(histogram(pair.reference, mapping))
            .map(moved)
            .sum::<i64>()
    };
    let (left, tone) = Tone::candidates(pair)
        .map(|tone| (distance(&tone.mapping()), tone))
        .min_by_key(|(left, tone)| tone.handicapped(left.unsigned_abs()))?;
    (left * 10 < distance(&|pixel| pixel) * 9).then_some(tone)
}

//! The descriptions, and what is said of each.

use super::clipped::Cut;
use super::recolored::Recoloring;
use crate::base::words::{plural, rounded};
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, HexColor, SharpnessChange, Side};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Region};
use crate::picture::color::Hex;
use crate::picture::geometry::{Rect, Size};

pub(crate) enum Description {
    Added,
    Removed,
    Recolored(Option<Recoloring>),
    Resized(Growth),
    Clipped(Vec<Cut>),
    Sharpness(SharpnessChange),
    Order,
    AntiAliasing,
    Rounding,
    /// Noise too strong to be rounding.
    Grain,
    /// A small figure, such as a letter, has other edges.
    Redrawn,
    /// Joined pixels that no mechanism accounts for.
    Line,
    /// Slanted edges have lost their anti-aliasing.
    Jagged,
    Unexplained,
}

pub(crate) enum Growth {
    Grew,
    Shrank,
    /// Whole rows or columns.
    Gained(Vec<Cut>),
    /// The same figure, with this factor of its ink.
    Ink(f32),
}

impl Description {
    pub(crate) fn is_noise(&self) -> bool {
        matches!(self, Self::AntiAliasing | Self::Rounding)
    }

    pub(crate) fn finding(&self, pair: &FramePair<'_>, region: &Region) -> Finding {
        let rect = region.bounds;
        let pixels = region.points.len();
        let distances = region.points.iter().map(|&point| pair.distance(point));
        let max_difference = distances.fold(0.0, f32::max) as usize;
        let amount = format!(
            "{} by up to {}",
            plural(pixels, "pixel") + if pixels == 1 { " differs" } else { " differ" },
            plural(max_difference, "level")
        );
        let unexplained = Cause::Unexplained {
            pixels: Some(pixels),
        };

        let finding = match self {
            Self::Added => Finding::new(Cause::Added {}, format!("something was added in {rect}")),
            Self::Removed => Finding::new(
                Cause::Removed {},
                format!("something was removed from {rect}"),
            ),
            Self::Recolored(formula) => recolored(*formula, rect),
            Self::Resized(growth) => resized(growth, rect),
            Self::Clipped(cuts) => clipped(cuts),
            Self::Sharpness(kind) => sharpness(*kind, rect),
            Self::Order => Finding::new(
                Cause::Order {},
                format!("two things changed places, front to back, in {rect}"),
            ),
            Self::AntiAliasing => Finding::new(
                Cause::AntiAliasing {
                    max_difference,
                    pixels,
                },
                "only the coverage of edges differs",
            ),
            Self::Rounding => Finding::new(
                Cause::Rounding {
                    max_difference,
                    pixels,
                },
                "rounding noise",
            ),
            Self::Redrawn => Finding::new(
                unexplained,
                format!("something small, such as lettering, is drawn otherwise in {rect}"),
            ),
            Self::Line => Finding::new(unexplained, format!("a line of pixels differs in {rect}")),
            Self::Jagged => jagged(rect),
            Self::Grain => Finding::new(unexplained, format!("grain in {rect}")),
            Self::Unexplained => {
                Finding::new(unexplained, format!("an unexplained difference in {rect}"))
            }
        };
        finding.because(amount).because(self.grounds()).at(rect)
    }

    fn grounds(&self) -> &'static str {
        match self {
            Self::Added => "the reference has nothing of it",
            Self::Removed => "nothing of it is left",
            Self::Recolored(_) => "its outline has stayed",
            Self::Resized(Growth::Ink(_)) => "stretched to one size, it is the same figure",
            Self::Resized(_) => "they lie between its old edge and its new one",
            Self::Clipped(_) => "it ends at a straight cut, and the rest has not moved",
            Self::Sharpness(_) => "they follow a blur of the sharper picture",
            Self::Order => "where two outlines cross, the other one is now on top",
            Self::AntiAliasing => "each lies on an edge, and no edge has moved",
            Self::Rounding => "they have no structure",
            Self::Grain => {
                "they have no structure, but are too large for rounding and bear no sign of compression"
            }
            Self::Redrawn => {
                "each lies on an edge, but another rasteriser would have changed edges elsewhere too"
            }
            Self::Line => "they are joined, where noise is scattered",
            Self::Jagged => "it has stairs where the reference has blends",
            Self::Unexplained => "no description or mechanism fits them",
        }
    }
}

fn recolored(formula: Option<Recoloring>, rect: Rect) -> Finding {
    let mut cause = Cause::RECOLORED;
    let mut how = String::new();
    if let Cause::Recolored {
        from,
        to,
        multiply,
        opacity,
    } = &mut cause
    {
        match formula {
            Some(Recoloring::Replaced { from: old, to: new }) => {
                *from = Some(HexColor(old));
                *to = Some(HexColor(new));
                how = format!(" from {} to {}", Hex(old), Hex(new));
            }
            Some(Recoloring::Opacity { factor, .. }) => {
                *opacity = Some(rounded(factor.into(), 2));
                how = format!(", to {:.0}% of its opacity", factor * 100.0);
            }
            Some(Recoloring::Multiplied(factors)) => {
                let [red, green, blue] = factors
                    .as_dvec3()
                    .to_array()
                    .map(|factor| rounded(factor, 2));
                *multiply = Some([red, green, blue]);
                how = format!(", multiplied by ({red}, {green}, {blue})");
            }
            None => {}
        }
    }
    Finding::new(cause, format!("the part {rect} was recoloured{how}"))
}

fn resized(growth: &Growth, rect: Rect) -> Finding {
    let summary = match growth {
        Growth::Grew => format!("a part grew in {rect}"),
        Growth::Shrank => format!("a part shrank in {rect}"),
        Growth::Gained(cuts) => format!("a part gained {}", lines_of(cuts)),
        Growth::Ink(factor) if *factor > 1.0 => {
            format!(
                "the part {rect} is larger or heavier, with {:.0}% more ink",
                (factor - 1.0) * 100.0
            )
        }
        Growth::Ink(factor) => {
            format!(
                "the part {rect} is smaller or lighter, with {:.0}% less ink",
                (1.0 - factor) * 100.0
            )
        }
    };
    Finding::new(Cause::Resized {}, summary)
}

fn clipped(cuts: &[Cut]) -> Finding {
    let sides: Vec<Side> = cuts.iter().map(|cut| cut.side).collect();
    Finding::new(
        Cause::Clipped { sides },
        format!("a part lost {}", lines_of(cuts)),
    )
}

/// Such as "column 46 and rows 30 to 33".
fn lines_of(cuts: &[Cut]) -> String {
    let spans = cuts.iter().map(|Cut { side, lines }| {
        let name = side.axis().name();
        if lines.len() == 1 {
            format!("{name} {}", lines.start)
        } else {
            format!("{name}s {} to {}", lines.start, lines.end - 1)
        }
    });
    spans.collect::<Vec<_>>().join(" and ")
}

fn sharpness(kind: SharpnessChange, rect: Rect) -> Finding {
    let word = match kind {
        SharpnessChange::Blurrier => "blurrier",
        SharpnessChange::Sharper => "sharper",
    };
    Finding::new(
        Cause::Sharpness { kind },
        format!("the part {rect} is {word}"),
    )
}

fn jagged(rect: Rect) -> Finding {
    let kind = SharpnessChange::Sharper;
    Finding::new(
        Cause::Sharpness { kind },
        format!("edges in {rect} are no longer smoothed"),
    )
    .advising(Advice {
        usually: "anti-aliasing that was turned off, or a sample count that fell back to 1",
        experiment: "log the sample count that the renderer really got",
    })
}

pub(crate) fn size_finding(from: Size, to: Size) -> Finding {
    Finding::new(
        Cause::Size { from, to },
        format!("the frame is {to}, not {from}"),
    )
}

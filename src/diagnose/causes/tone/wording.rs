//! What is said of each tone.

use super::curve::Tone;
use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::{AlphaFault, Cause, SrgbFault};
use crate::diagnose::finding::Advice;
use crate::picture::geometry::Rect;

const MIDDLE_GREY: [u8; 4] = [128; 4];

impl Tone {
    pub(crate) fn finding(&self, part: Option<Rect>) -> Finding {
        let mut finding = match self {
            Self::Order(order) => swapped(order),
            Self::EncodedTwice => curved(SrgbFault::EncodedTwice, None),
            Self::NotEncoded => curved(SrgbFault::NotEncoded, None),
            Self::Power(power) => self.plain_gamma(*power),
            Self::Premultiplied => premultiplied(),
            Self::Unpremultiplied => unpremultiplied(),
            Self::Converted { from, to, .. } => converted(from, to),
        };
        if let Some(rect) = part {
            finding.summary += &format!(" in {rect}");
        }
        finding.at(part)
    }

    fn plain_gamma(&self, power: f32) -> Finding {
        let gamma = rounded(power.max(power.recip()).into(), 1);
        let kind = if power < 1.0 {
            SrgbFault::EncodedTwice
        } else {
            SrgbFault::NotEncoded
        };
        let [grey, ..] = self.apply(&[MIDDLE_GREY])[0];

        let mut finding = curved(kind, Some(gamma));
        finding.summary += &format!(", by a plain gamma of {gamma}");
        finding.experiment = format!(
            "draw grey 128: it comes out as {grey}. Look for a `pow` with {gamma} or its inverse"
        );
        finding
    }
}

fn swapped(order: &[usize; 4]) -> Finding {
    let order: String = order
        .iter()
        .map(|&channel| ['r', 'g', 'b', 'a'][channel])
        .collect();
    let summary = format!("channels in the order {}", order.to_uppercase());
    Finding::new(Cause::ChannelSwap { order }, summary).advising(Advice {
        usually: "a surface, texture or packed colour whose byte order differs from the code's, often BGRA against RGBA",
        experiment: "draw pure red and see which channel it lands in",
    })
}

fn curved(kind: SrgbFault, gamma: Option<f64>) -> Finding {
    let cause = Cause::Srgb { kind, gamma };
    match kind {
        SrgbFault::EncodedTwice => Finding::new(cause, "sRGB encoded twice (washed out)").advising(Advice {
            usually: "colours that are already sRGB written to an sRGB target, or a texture that lacks its sRGB format",
            experiment: "draw grey 100: it comes out as 168. Make the target linear or decode the colours",
        }),
        SrgbFault::NotEncoded => Finding::new(cause, "sRGB never encoded (dark)").advising(Advice {
            usually: "an sRGB texture or linear lighting drawn to a target that does not encode",
            experiment: "draw grey 128: it comes out as 55. Give the target an sRGB format",
        }),
    }
}

fn premultiplied() -> Finding {
    let kind = AlphaFault::Premultiplied;
    Finding::new(Cause::Alpha { kind }, "colour multiplied by alpha once too often").advising(Advice {
        usually: "premultiplied colour, such as a transparent render target's, blended or saved as straight alpha",
        experiment: "blend it with (one, one-minus-src-alpha), or divide by alpha before saving",
    })
}

fn unpremultiplied() -> Finding {
    let kind = AlphaFault::Unpremultiplied;
    Finding::new(Cause::Alpha { kind }, "colour not multiplied by alpha").advising(Advice {
        usually: "straight-alpha colour given to a blend or a consumer that expects it premultiplied",
        experiment: "premultiply on load, or blend it with (src-alpha, one-minus-src-alpha)",
    })
}

fn converted(from: &str, to: &str) -> Finding {
    let summary = format!("the same colours, stored in {to} instead of {from}");
    let cause = Cause::ColorSpace {
        from: from.to_owned(),
        to: to.to_owned(),
    };
    Finding::new(cause, summary).advising(Advice {
        usually: "a screenshot of a wide-gamut screen, such as a Mac's, or a surface that is tagged with another colour space",
        experiment: "read the frame back in the program, or convert the picture to the reference's space; the difference should vanish",
    })
}

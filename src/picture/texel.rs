//! From the bytes of a texel to its numbers, and back. Depth is kept as one 32-bit float, whatever its format.

use half::f16;
use wgpu::TextureFormat;

use super::format::{Format, Numbers};

/// Red, green, blue and alpha, as they are stored: an sRGB format's are not decoded.
pub(crate) type Texel = [f64; 4];

/// What a shader reads of the channels that a format lacks.
pub(crate) const MISSING_CHANNELS: Texel = [0.0, 0.0, 0.0, 1.0];

/// The bits of each channel of `rgb9e5ufloat`, which share an exponent above them.
const SHARED_MANTISSA_BITS: u32 = 9;
/// What is taken from its exponent, to multiply a whole mantissa.
const SHARED_BIAS: i32 = 24;

/// The small floats of `rg11b10ufloat` are halves without their sign and their last bits.
const HALF_BITS_WITHOUT_SIGN: u32 = 15;
const EXPONENT_BITS: u32 = 5;

/// The smallest normal half is 2 to this power.
const LEAST_HALF_EXPONENT: f64 = -14.0;

impl Format {
    pub(crate) fn texel_bytes(self) -> usize {
        match self.to_wgpu().block_copy_size(None) {
            Some(bytes) if !self.is_depth() => bytes as usize,
            _ => size_of::<f32>(),
        }
    }

    /// The bits of each channel, from the lowest up.
    fn widths(self) -> [u32; 4] {
        match self.to_wgpu() {
            TextureFormat::Rgb10a2Unorm | TextureFormat::Rgb10a2Uint => [10, 10, 10, 2],
            TextureFormat::Rg11b10Ufloat => [11, 11, 10, 0],
            TextureFormat::Rgb9e5Ufloat => [SHARED_MANTISSA_BITS; 4],
            _ => [(self.texel_bytes() / self.channels()) as u32 * u8::BITS; 4],
        }
    }

    pub(crate) fn codec(self) -> Codec {
        Codec {
            numbers: self.numbers(),
            widths: self.widths(),
            channels: self.channels(),
            bytes: self.texel_bytes(),
            is_bgra: self.is_bgra(),
            shares_exponent: self.to_wgpu() == TextureFormat::Rgb9e5Ufloat,
        }
    }

    /// How far a driver may move `number` by storing it in this channel.
    pub(crate) fn rounding(self, channel: usize, number: f64) -> f64 {
        let width = self.widths()[channel];
        let step_of_float = |mantissa_bits: u32| {
            let exponent = number.abs().log2().floor().max(LEAST_HALF_EXPONENT);
            (exponent - f64::from(mantissa_bits)).exp2()
        };
        let to_single = (f64::from(number as f32) - number).abs();

        match (self.numbers(), self.to_wgpu()) {
            (Numbers::Uint | Numbers::Sint, _) => 0.0,
            (Numbers::Unorm, _) => 0.5 / largest(width) + to_single,
            (Numbers::Snorm, _) => 0.5 / largest(width - 1) + to_single,
            (_, TextureFormat::Depth16Unorm) => 1.0 / largest(16),
            (_, TextureFormat::Depth24Plus | TextureFormat::Depth24PlusStencil8) => {
                2.0 / largest(24)
            }
            _ if width == u32::BITS => to_single,
            // Small floats may be rounded either way, so anything short of a whole step.
            _ if width == u16::BITS => step_of_float(f16::MANTISSA_DIGITS - 1).next_down(),
            _ => step_of_float(width - EXPONENT_BITS).next_down(),
        }
    }
}

/// All that reading and writing a format needs, looked up once.
#[derive(Clone, Copy)]
pub(crate) struct Codec {
    numbers: Numbers,
    widths: [u32; 4],
    channels: usize,
    bytes: usize,
    is_bgra: bool,
    shares_exponent: bool,
}

impl Codec {
    pub(crate) fn read(self, bytes: &[u8]) -> Texel {
        let mut padded = [0; size_of::<u128>()];
        padded[..self.bytes].copy_from_slice(&bytes[..self.bytes]);
        let mut bits = u128::from_le_bytes(padded);

        let mut fields = [0; 4];
        for (field, width) in fields.iter_mut().zip(self.widths) {
            *field = (bits & ((1 << width) - 1)) as u32;
            bits >>= width;
        }

        let mut texel = MISSING_CHANNELS;
        for channel in 0..self.channels {
            texel[channel] = if self.shares_exponent {
                f64::from(fields[channel]) * 2_f64.powi(fields[3].cast_signed() - SHARED_BIAS)
            } else {
                self.number(fields[channel], self.widths[channel])
            };
        }
        if self.is_bgra {
            texel.swap(0, 2);
        }
        texel
    }

    fn number(self, field: u32, width: u32) -> f64 {
        let unused = u32::BITS - width;
        let signed = (field << unused).cast_signed() >> unused;
        match self.numbers {
            Numbers::Unorm => f64::from(field) / largest(width),
            Numbers::Snorm => (f64::from(signed) / largest(width - 1)).max(-1.0),
            Numbers::Uint => field.into(),
            Numbers::Sint => signed.into(),
            _ if width == u32::BITS => f32::from_bits(field).into(),
            _ => f16::from_bits((field << HALF_BITS_WITHOUT_SIGN.saturating_sub(width)) as u16)
                .to_f64(),
        }
    }

    /// A number that it cannot hold becomes the nearest that it can.
    pub(crate) fn write(self, mut texel: Texel, bytes: &mut Vec<u8>) {
        if self.is_bgra {
            texel.swap(0, 2);
        }

        let mut fields = [0; 4];
        if self.shares_exponent {
            fields = with_shared_exponent(texel);
        } else {
            for channel in 0..self.channels {
                fields[channel] = self.field(texel[channel], self.widths[channel]);
            }
        }

        let mut bits: u128 = 0;
        for (field, width) in fields.into_iter().zip(self.widths).rev() {
            bits = (bits << width) | (u128::from(field) & ((1 << width) - 1));
        }
        bytes.extend_from_slice(&bits.to_le_bytes()[..self.bytes]);
    }

    fn field(self, number: f64, width: u32) -> u32 {
        let (least, most) = self.range(width);
        match self.numbers {
            Numbers::Unorm => (number.clamp(least, most) * largest(width)).round() as u32,
            Numbers::Snorm => {
                ((number.clamp(least, most) * largest(width - 1)).round() as i32).cast_unsigned()
            }
            Numbers::Uint => number.clamp(least, most) as u32,
            Numbers::Sint => (number.clamp(least, most) as i32).cast_unsigned(),
            _ if width == u32::BITS => (number as f32).to_bits(),
            _ if width == u16::BITS => f16::from_f64(number).to_bits().into(),
            _ => {
                u32::from(f16::from_f64(number.abs()).to_bits()) >> (HALF_BITS_WITHOUT_SIGN - width)
            }
        }
    }

    fn range(self, width: u32) -> (f64, f64) {
        match self.numbers {
            Numbers::Unorm | Numbers::Depth => (0.0, 1.0),
            Numbers::Snorm => (-1.0, 1.0),
            Numbers::Uint => (0.0, largest(width)),
            Numbers::Sint => (-largest(width - 1) - 1.0, largest(width - 1)),
            Numbers::Float if width == u32::BITS => (f32::MIN.into(), f32::MAX.into()),
            Numbers::Float if width == u16::BITS => (f16::MIN.into(), f16::MAX.into()),
            Numbers::Float => (0.0, f16::MAX.into()),
        }
    }

    /// The first number of a texel that would be stored as quite another.
    pub(crate) fn misfit(self, texel: Texel) -> Option<f64> {
        for (number, width) in texel.into_iter().zip(self.widths).take(self.channels) {
            let (least, most) = self.range(width);
            let fits = match self.numbers {
                Numbers::Float if !number.is_finite() => !self.shares_exponent,
                Numbers::Uint | Numbers::Sint if number.fract() != 0.0 => false,
                _ => (least..=most).contains(&number),
            };
            if !fits {
                return Some(number);
            }
        }
        None
    }
}

/// Of an unsigned integer of so many bits.
fn largest(bits: u32) -> f64 {
    ((1_u64 << bits) - 1) as f64
}

/// Three mantissas, and the least exponent that lets them all fit.
fn with_shared_exponent([red, green, blue, _]: Texel) -> [u32; 4] {
    let most_mantissa = largest(SHARED_MANTISSA_BITS);
    let mantissa = |number: f64, exponent: u32| {
        (number * 2_f64.powi(SHARED_BIAS - exponent.cast_signed())).round()
    };

    let brightest = red.max(green).max(blue);
    let most_exponent = largest(EXPONENT_BITS) as u32;
    let fitting =
        (0..most_exponent).find(|&exponent| mantissa(brightest, exponent) <= most_mantissa);
    let exponent = fitting.unwrap_or(most_exponent);

    let [red, green, blue] =
        [red, green, blue].map(|number| mantissa(number, exponent).min(most_mantissa) as u32);
    [red, green, blue, exponent]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_of(name: &str, texel: Texel) -> Vec<u8> {
        let mut bytes = Vec::new();
        Format::named(name)
            .unwrap()
            .codec()
            .write(texel, &mut bytes);
        bytes
    }

    #[test]
    fn texels_have_the_bits_that_the_formats_define() {
        assert_eq!(
            bytes_of("bgra8unorm", [1.0, 0.2, 0.0, 0.4]),
            [0, 51, 255, 102]
        );
        assert_eq!(bytes_of("rg8snorm", [-1.0, 1.0, 0.0, 0.0]), [0x81, 0x7f]);
        assert_eq!(bytes_of("r16sint", [-2.0, 0.0, 0.0, 0.0]), [0xfe, 0xff]);
        assert_eq!(bytes_of("r16float", [1.0, 0.0, 0.0, 0.0]), [0x00, 0x3c]);

        let word = |name, texel| u32::from_le_bytes(bytes_of(name, texel).try_into().unwrap());
        assert_eq!(
            word("rgb10a2uint", [1.0, 2.0, 3.0, 1.0]),
            1 | 2 << 10 | 3 << 20 | 1 << 30
        );
        // 1 has the exponent 15 and no mantissa.
        assert_eq!(
            word("rg11b10ufloat", [1.0, 0.0, 1.0, 0.0]),
            15 << 6 | 15 << 27
        );
        // 1 is 256 times 2 to the power of 16 - 24.
        assert_eq!(
            word("rgb9e5ufloat", [1.0, 0.5, 0.0, 0.0]),
            256 | 128 << 9 | 16 << 27
        );
    }

    #[test]
    fn every_format_gives_back_what_it_can_hold() {
        let texel = [1.0, 0.0, 1.0, 1.0];
        for format in Format::all() {
            let bytes = bytes_of(&format.to_string(), texel);
            let channels = format.channels();

            assert_eq!(bytes.len(), format.texel_bytes(), "{format}");
            assert_eq!(
                format.codec().read(&bytes)[..channels],
                texel[..channels],
                "{format}"
            );
        }
    }
}

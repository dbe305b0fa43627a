//! How many pixels a tolerance lets differ: so many, or a share of the frame.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// 0.7% of 1,000 is 7, though a float makes it a hair less.
const ROUNDING_ERROR: f64 = 1e-6;

// The deserializer picks a variant by its name and the shape of the value.
/// A number of pixels, or a share of them such as "0.1%".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub(crate) enum PixelAllowance {
    Scalar(u32),
    Percent(Percentage),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline)]
pub(crate) struct Percentage(f64);

impl PixelAllowance {
    /// How many of the `compared` pixels it is. A share is rounded down.
    pub(crate) fn of(self, compared: usize) -> usize {
        match self {
            Self::Scalar(count) => count as usize,
            Self::Percent(Percentage(percent)) => {
                (compared as f64 * percent / 100.0 + ROUNDING_ERROR) as usize
            }
        }
    }
}

impl Default for PixelAllowance {
    fn default() -> Self {
        Self::Scalar(0)
    }
}

impl fmt::Display for PixelAllowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Scalar(count) => write!(f, "{count}"),
            Self::Percent(share) => f.write_str(&String::from(share)),
        }
    }
}

impl FromStr for PixelAllowance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.ends_with('%') {
            return Percentage::try_from(text.to_owned()).map(Self::Percent);
        }
        match text.parse() {
            Ok(count) => Ok(Self::Scalar(count)),
            Err(_) => Err("give a whole number of pixels, or a share such as 0.1%".to_owned()),
        }
    }
}

impl TryFrom<String> for Percentage {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = text.trim().strip_suffix('%').unwrap_or_default();
        match number.trim().parse() {
            Ok(percent) if (0.0..100.0).contains(&percent) => Ok(Self(percent)),
            _ => Err(format!(
                "`{text}` is not a share of at least 0% and less than 100%, such as \"0.1%\""
            )),
        }
    }
}

impl From<Percentage> for String {
    fn from(Percentage(percent): Percentage) -> Self {
        format!("{percent}%")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(text: &str, compared: usize) -> usize {
        text.parse::<PixelAllowance>().unwrap().of(compared)
    }

    #[test]
    fn a_share_is_rounded_down_but_never_by_a_floats_error() {
        assert_eq!(allowed("12", 1000), 12);
        assert_eq!(allowed("0.1%", 1999), 1);
        assert_eq!(allowed(" 1 % ", 99), 0);
        for tenths in 0..1000 {
            let text = format!("{}.{}%", tenths / 10, tenths % 10);
            assert_eq!(allowed(&text, 1000), tenths, "{text}");
        }
    }

    #[test]
    fn what_is_no_count_and_no_share_is_refused() {
        for text in ["", "%", "-1", "0.5", "-1%", "100%", "0,1%", "nan%", "1%%"] {
            assert!(text.parse::<PixelAllowance>().is_err(), "{text}");
        }
    }
}

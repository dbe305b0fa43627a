//! Colours as cases spell them, and the sRGB transfer function.

use std::fmt;

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;

/// A stored pixel: red, green, blue, alpha.
pub(crate) type Rgba = [u8; 4];

/// `"#rgb"`, `"#rrggbb"`, `"#rrggbbaa"`, a CSS name, integers from 0 to 255, or floats from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Spelling")]
pub(crate) struct Color {
    /// From 0 to 255, with fractions.
    levels: [f64; 4],
}

#[derive(Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum Spelling {
    Scalar(String),
    List(Vec<Channel>),
}

#[derive(Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
enum Channel {
    Integer(i64),
    Scalar(f64),
}

impl Color {
    pub(crate) const BLACK: Self = Self::unit([0.0, 0.0, 0.0]);
    pub(crate) const WHITE: Self = Self::unit([1.0, 1.0, 1.0]);

    pub(crate) const fn unit([r, g, b]: [f64; 3]) -> Self {
        Self {
            levels: [r * 255.0, g * 255.0, b * 255.0, 255.0],
        }
    }

    pub(crate) fn to_vec4(self) -> Vec4 {
        Vec4::from(self.levels.map(|level| (level / 255.0) as f32))
    }

    pub(crate) fn to_rgba(self) -> Rgba {
        self.levels.map(|level| level.round() as u8)
    }

    /// The stored values that count as this colour. A level halfway between two matches either.
    pub(crate) fn matcher(self, tolerance: u8) -> Matcher {
        const HALFWAY: f64 = 0.5 + 1e-6;
        Matcher {
            low: self
                .levels
                .map(|level| ((level - HALFWAY).ceil() as u8).saturating_sub(tolerance)),
            high: self
                .levels
                .map(|level| ((level + HALFWAY).floor() as u8).saturating_add(tolerance)),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Matcher {
    low: Rgba,
    high: Rgba,
}

impl Matcher {
    pub(crate) fn matches(self, pixel: Rgba) -> bool {
        (0..4).fold(true, |all, c| {
            all & (self.low[c] <= pixel[c]) & (pixel[c] <= self.high[c])
        })
    }
}

impl TryFrom<Spelling> for Color {
    type Error = String;

    fn try_from(spelling: Spelling) -> Result<Self, String> {
        match spelling {
            Spelling::Scalar(text) => from_text(&text),
            Spelling::List(channels) => from_channels(&channels),
        }
    }
}

fn from_text(text: &str) -> Result<Color, String> {
    let text = text.trim();
    // The parser also takes bare hex digits, which would turn a word such as "bad" into a colour.
    let bare_hex = text.chars().all(|c| c.is_ascii_hexdigit());
    match csscolorparser::parse(text) {
        Ok(color) if !bare_hex => Ok(Color {
            levels: color.to_rgba8().map(f64::from),
        }),
        _ => {
            let names: Vec<String> = csscolorparser::NAMED_COLORS
                .keys()
                .map(ToString::to_string)
                .collect();
            let guess = crate::base::problem::nearest(text, &names)
                .map(|name| format!("did you mean \"{name}\"? "))
                .unwrap_or_default();
            Err(format!(
                "`{text}` is not a colour\n{guess}write \"#rgb\", \"#rrggbb\", \"#rrggbbaa\", a CSS name or an array"
            ))
        }
    }
}

fn from_channels(channels: &[Channel]) -> Result<Color, String> {
    if !(3..=4).contains(&channels.len()) {
        return Err(format!(
            "a colour has 3 or 4 channels, not {}",
            channels.len()
        ));
    }
    let integers = channels
        .iter()
        .all(|channel| matches!(channel, Channel::Integer(_)));
    let (top, scale) = if integers { (255.0, 1.0) } else { (1.0, 255.0) };
    let mut values = [top; 4];
    for (value, channel) in values.iter_mut().zip(channels) {
        *value = match *channel {
            Channel::Integer(level) => level as f64,
            Channel::Scalar(fraction) => fraction,
        };
        if !(0.0..=top).contains(value) {
            return Err(format!(
                "the channel {value} is outside 0 to {top}\nintegers run from 0 to 255; one float or expression makes every channel run from 0 to 1"
            ));
        }
    }
    let given = &values[..channels.len()];
    let looks_like_fractions = given.iter().all(|&value| value <= 1.0) && given.contains(&1.0);
    if integers && (looks_like_fractions || values[3] == 1.0) {
        let fraction = |(c, &value): (usize, &f64)| {
            if looks_like_fractions || c == 3 {
                value
            } else {
                (value / 0.255).round() / 1000.0
            }
        };
        let fractions: Vec<f64> = given.iter().enumerate().map(fraction).collect();
        let levels: Vec<u8> = given.iter().map(|&value| value as u8).collect();
        return Err(format!(
            "the colour {levels:?} is ambiguous: 1 could be full strength or one level of 255\nwrite {fractions:?} for full strength, or \"{}\" for levels",
            Hex(values.map(|value| value as u8))
        ));
    }
    Ok(Color {
        levels: values.map(|value| value * scale),
    })
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Hex(self.to_rgba()).fmt(f)
    }
}

/// Shows a pixel as a case would spell it.
pub(crate) struct Hex(pub Rgba);

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [r, g, b, 255] => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            [r, g, b, a] => write!(f, "#{r:02x}{g:02x}{b:02x}{a:02x}"),
        }
    }
}

/// The largest difference in any channel, alpha included.
pub(crate) fn distance(a: Rgba, b: Rgba) -> u8 {
    (0..4).fold(0, |most, c| most.max(a[c].abs_diff(b[c])))
}

pub(crate) fn levels(pixel: Rgba) -> Vec4 {
    Vec4::from(pixel.map(f32::from))
}

/// The nearest stored pixel to four levels.
pub(crate) fn from_levels(levels: Vec4) -> Rgba {
    (levels + 0.5).to_array().map(|level| level as u8)
}

pub(crate) fn premultiplied(pixel: Rgba) -> Rgba {
    from_levels(map_rgb(levels(pixel), |level| {
        level * f32::from(pixel[3]) / 255.0
    }))
}

pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

pub(crate) fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 {
        value * 12.92
    } else {
        1.055 * value.powf(1.0 / 2.4) - 0.055
    }
}

/// Applies `curve` to red, green and blue. Alpha is always linear.
pub(crate) fn map_rgb(color: Vec4, curve: impl Fn(f32) -> f32) -> Vec4 {
    color.truncate().map(curve).extend(color.w)
}

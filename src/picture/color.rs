//! Colours as cases spell them, and the sRGB transfer function.

use std::fmt;

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Frame;
use super::geometry::{Pixel, Rect};
use crate::base::problem::nearest;

/// A stored pixel: red, green, blue, alpha.
pub(crate) type Rgba = [u8; 4];

/// The alpha of a pixel that hides what is behind it.
pub(crate) const OPAQUE: u8 = 255;

/// Alpha's place among the channels.
const ALPHA: usize = 3;

/// A level this close to a stored value matches it: half a step, and a little for rounding errors.
const HALF_A_LEVEL: f64 = 0.5 + 1e-6;

/// `"#rgb"`, `"#rrggbb"`, `"#rrggbbaa"`, a CSS name, integers from 0 to 255, or floats from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Spelling")]
pub(crate) struct Color {
    /// From 0 to 255, with fractions.
    levels: [f64; 4],
}

// The variants here and in `Channel` are chosen by the shape of the value, and are named for it.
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

impl Channel {
    fn is_integer(&self) -> bool {
        matches!(self, Self::Integer(_))
    }

    fn value(&self) -> f64 {
        match *self {
            Self::Integer(level) => level as f64,
            Self::Scalar(fraction) => fraction,
        }
    }
}

impl Color {
    pub(crate) const BLACK: Self = Self::unit([0.0, 0.0, 0.0]);
    pub(crate) const WHITE: Self = Self::unit([1.0, 1.0, 1.0]);

    /// An opaque colour from channels that run from 0 to 1.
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
        let low = self.levels.map(|level| (level - HALF_A_LEVEL).ceil() as u8);
        let high = self
            .levels
            .map(|level| (level + HALF_A_LEVEL).floor() as u8);
        Matcher {
            low: low.map(|level| level.saturating_sub(tolerance)),
            high: high.map(|level| level.saturating_add(tolerance)),
        }
    }
}

/// A range of levels for each channel, ends included.
#[derive(Clone, Copy)]
pub(crate) struct Matcher {
    low: Rgba,
    high: Rgba,
}

impl Matcher {
    /// A float above 1 or below 0 is no colour, and matches none.
    #[inline]
    pub(crate) fn matches_at(self, frame: &Frame, pixel: Pixel) -> bool {
        self.matches(frame[pixel]) && !frame.is_beyond_colors(pixel)
    }

    /// The rows of `rect` that may hold another colour. The rest are passed over many pixels at a time.
    pub(crate) fn doubtful_rows(self, frame: &Frame, rect: Rect) -> impl Iterator<Item = Rect> {
        let rows = (rect.y..rect.bottom()).map(move |y| Rect::new(rect.x, y, rect.width, 1));
        rows.filter(move |row| {
            let pixels = &frame.row(row.y)[row.x as usize..row.right() as usize];
            let all_match = pixels
                .iter()
                .fold(true, |all, &pixel| all & self.matches(pixel));
            !all_match || frame.floats().is_some()
        })
    }

    #[inline]
    pub(crate) fn matches(self, pixel: Rgba) -> bool {
        // This runs for every pixel, and `&` needs no branch.
        (0..4).fold(true, |all_match, channel| {
            let level = pixel[channel];
            all_match & (self.low[channel] <= level) & (level <= self.high[channel])
        })
    }
}

impl TryFrom<Spelling> for Color {
    /// A message, with its help on a second line.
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
    let is_bare_hex = text.chars().all(|character| character.is_ascii_hexdigit());
    if is_bare_hex {
        return Err(not_a_color(text));
    }

    let parsed = csscolorparser::parse(text).map_err(|_| not_a_color(text))?;
    Ok(Color {
        levels: parsed.to_rgba8().map(f64::from),
    })
}

fn not_a_color(text: &str) -> String {
    let names: Vec<String> = csscolorparser::NAMED_COLORS
        .keys()
        .map(ToString::to_string)
        .collect();
    let guess = match nearest(text, &names) {
        Some(name) => format!("did you mean \"{name}\"? "),
        None => String::new(),
    };
    format!(
        "`{text}` is not a colour\n\
        {guess}write \"#rgb\", \"#rrggbb\", \"#rrggbbaa\", a CSS name or an array"
    )
}

fn from_channels(channels: &[Channel]) -> Result<Color, String> {
    let count = channels.len();
    if !(3..=4).contains(&count) {
        return Err(format!("a colour has 3 or 4 channels, not {count}"));
    }

    if channels.iter().all(Channel::is_integer) {
        let levels = checked_values(channels, 255.0)?;
        refuse_ambiguous(levels, count)?;
        return Ok(Color { levels });
    }

    let fractions = checked_values(channels, 1.0)?;
    Ok(Color {
        levels: fractions.map(|fraction| fraction * 255.0),
    })
}

/// Four values from 0 to `top`. An alpha that is left out is `top`.
fn checked_values(channels: &[Channel], top: f64) -> Result<[f64; 4], String> {
    let mut values = [top; 4];
    for (value, channel) in values.iter_mut().zip(channels) {
        *value = channel.value();
        if !(0.0..=top).contains(value) {
            return Err(format!(
                "the channel {value} is outside 0 to {top}\n\
                integers run from 0 to 255; \
                one float or expression makes every channel run from 0 to 1"
            ));
        }
    }
    Ok(values)
}

/// Refuses integers such as `[1, 0, 0]` and `[255, 0, 0, 1]`, where 1 probably stands for full strength.
fn refuse_ambiguous(levels: [f64; 4], given_count: usize) -> Result<(), String> {
    let given = &levels[..given_count];
    let looks_like_fractions = given.iter().all(|&level| level <= 1.0) && given.contains(&1.0);
    if !looks_like_fractions && levels[ALPHA] != 1.0 {
        return Ok(());
    }

    let mut fractions = given.to_vec();
    if !looks_like_fractions {
        for level in &mut fractions[..ALPHA] {
            *level = fraction_to_three_places(*level);
        }
    }

    let written: Vec<u8> = given.iter().map(|&level| level as u8).collect();
    let hex = Hex(levels.map(|level| level as u8));
    Err(format!(
        "the colour {written:?} is ambiguous: 1 could be full strength or one level of 255\n\
        write {fractions:?} for full strength, or \"{hex}\" for levels"
    ))
}

fn fraction_to_three_places(level: f64) -> f64 {
    let thousandths = level / 0.255;
    thousandths.round() / 1000.0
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
            [r, g, b, OPAQUE] => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            [r, g, b, a] => write!(f, "#{r:02x}{g:02x}{b:02x}{a:02x}"),
        }
    }
}

/// The largest difference in any channel, alpha included.
#[inline]
pub(crate) fn distance(a: Rgba, b: Rgba) -> u8 {
    (0..4).fold(0, |largest, channel| {
        largest.max(a[channel].abs_diff(b[channel]))
    })
}

/// A pixel's channels as floats from 0 to 255.
#[inline]
pub(crate) fn levels(pixel: Rgba) -> Vec4 {
    // Through whole numbers of 32 bits, all four are converted at once.
    glam::U8Vec4::from(pixel).as_ivec4().as_vec4()
}

/// The nearest stored pixel to four levels.
#[inline]
pub(crate) fn from_levels(levels: Vec4) -> Rgba {
    (levels + 0.5).to_array().map(|level| level as u8)
}

pub(crate) fn premultiplied(pixel: Rgba) -> Rgba {
    let alpha = f32::from(pixel[ALPHA]);
    let scaled = map_rgb(levels(pixel), |level| level * alpha / 255.0);
    from_levels(scaled)
}

/// The sRGB curve is a straight line up to this encoded value, and a power above it.
const END_OF_LINE_ENCODED: f32 = 0.04045;

/// The same point as a linear value.
const END_OF_LINE_LINEAR: f32 = 0.003_130_8;

pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= END_OF_LINE_ENCODED {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

pub(crate) fn linear_to_srgb(value: f32) -> f32 {
    if value <= END_OF_LINE_LINEAR {
        value * 12.92
    } else {
        1.055 * value.powf(1.0 / 2.4) - 0.055
    }
}

/// Applies `curve` to red, green and blue. Alpha is always linear.
pub(crate) fn map_rgb(color: Vec4, curve: impl Fn(f32) -> f32) -> Vec4 {
    color.truncate().map(curve).extend(color.w)
}

//! A golden's mode and tolerance as flags, for `compare` and for a folder of frames.

use clap::{Args, ValueEnum};

use crate::base::problem::{Result, problem};
use crate::case::{GoldenMode, PixelAllowance, ToleranceKeys};

#[derive(Args)]
pub(crate) struct ToleranceArgs {
    /// How two pictures are compared [default: exact]
    #[arg(long, ignore_case = true)]
    pub mode: Option<GoldenMode>,
    /// Levels of 255 that any pixel may differ by
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..255))]
    channel: Option<u32>,
    /// How many pixels may exceed that, or a share such as 0.1%
    #[arg(long, value_name = "N|P%")]
    pixels: Option<PixelAllowance>,
    /// An area that is not compared; may be repeated
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_area)]
    ignore: Vec<[u32; 4]>,
    /// Rows and columns that a picture may have more or fewer of, at its right and bottom
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// With --mode perceptual, the largest FLIP error that a pixel may have [default: 0.1]
    #[arg(long, value_name = "ERROR")]
    flip: Option<f32>,
}

impl ToleranceArgs {
    pub(crate) fn is_given(&self) -> bool {
        !self.spelt().is_empty()
    }

    pub(crate) fn keys(&self) -> Result<ToleranceKeys> {
        if self.flip.is_some() && self.mode != Some(GoldenMode::Perceptual) {
            return Err(problem!("--flip needs --mode perceptual"));
        }
        let mut keys = ToleranceKeys {
            channel: self.channel,
            pixels: self.pixels,
            ignore: None,
            size: self.size,
            flip: self.flip,
        };
        if !self.ignore.is_empty() {
            keys.ignore = Some(self.ignore.clone());
        }
        keys.validate(self.mode.unwrap_or_default())?;
        Ok(keys)
    }

    /// As they would be typed again, each after a space.
    pub(crate) fn spelt(&self) -> String {
        let mode = self.mode.and_then(|mode| mode.to_possible_value());
        let mut flags = vec![
            ("--mode", mode.map(|mode| mode.get_name().to_owned())),
            ("--channel", self.channel.map(|levels| levels.to_string())),
            ("--pixels", self.pixels.map(|pixels| pixels.to_string())),
            ("--size", self.size.map(|size| size.to_string())),
            ("--flip", self.flip.map(|error| error.to_string())),
        ];
        for [x, y, width, height] in &self.ignore {
            flags.push(("--ignore", Some(format!("{x},{y},{width},{height}"))));
        }

        let mut words = String::new();
        for (flag, value) in flags {
            if let Some(value) = value {
                words += &format!(" {flag} {value}");
            }
        }
        words
    }
}

fn parse_area(text: &str) -> Result<[u32; 4], &'static str> {
    super::options::whole_numbers(text)
        .ok_or("write it as X,Y,WIDTH,HEIGHT, in whole pixels from 0")
}

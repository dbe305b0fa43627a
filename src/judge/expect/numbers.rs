//! Stored numbers against those that an assertion states.

use crate::base::problem::{Result, require};
use crate::picture::format::Format;

/// How near a stored number must be.
#[derive(Clone, Copy)]
pub(super) struct Nearness {
    pub format: Format,
    within: f64,
}

impl Nearness {
    pub(super) fn new(
        format: Format,
        within: Option<f64>,
        equals: &[f64],
        tolerance: u8,
    ) -> Result<Self> {
        require!(
            tolerance == 0,
            "tolerance",
            "`tolerance` counts levels of a colour; give `within` for numbers"
        );
        require!(
            !equals.is_empty(),
            "equals",
            "`equals` is empty, so this checks nothing"
        );
        let within = within.unwrap_or(0.0);
        require!(
            within >= 0.0 && within.is_finite(),
            "within",
            "`within` must be a number from 0 up"
        );
        Ok(Self { format, within })
    }

    /// What storing the wanted number would do to it is always allowed.
    pub(super) fn holds(self, channel: usize, wanted: f64, found: f64) -> bool {
        let allowed = self.within + self.format.rounding(channel, wanted);
        found == wanted || (found - wanted).abs() <= allowed
    }

    /// Empty for none.
    pub(super) fn in_words(self) -> String {
        if self.within > 0.0 {
            format!(" within {}", self.within)
        } else {
            String::new()
        }
    }

    /// With no more digits than it has. A subnormal float is mostly an integer, in a buffer of the wrong `type`.
    pub(super) fn spelt(self, stored: f64) -> String {
        let single = stored as f32;
        if self.format.is_integer() {
            stored.to_string()
        } else if single.is_subnormal() {
            format!("{single:e} (the bits of the integer {})", single.to_bits())
        } else {
            single.to_string()
        }
    }
}

/// As a case would write one number or several.
pub(super) fn listed<T: ToString>(numbers: impl IntoIterator<Item = T>) -> String {
    let texts: Vec<String> = numbers
        .into_iter()
        .map(|number| number.to_string())
        .collect();
    match texts.as_slice() {
        [one] => one.clone(),
        _ => format!("[{}]", texts.join(", ")),
    }
}

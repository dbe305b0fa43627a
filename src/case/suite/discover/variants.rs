//! Tells the golden of a variant, `a@webgpu`, from that of a frame which has vanished, `icon@2x`.
//!
//! A folder's goldens have no sidecars, so only their names can tell.

use std::collections::HashSet;

use crate::case::suite::{Suite, Variant};

#[derive(Debug, PartialEq)]
pub(super) enum GoldenOwner<'a> {
    /// A frame that is there, or a variant that the configuration or the command line names.
    Known,
    /// It looks like a variant's golden of a frame that is there, and nothing says that it is.
    PresumedVariant,
    /// The case of this name has no frame.
    Vanished(&'a str),
}

pub(super) struct VariantRule<'a> {
    asked: Option<&'a Variant>,
    declared: Option<&'a [Variant]>,
    frames: HashSet<&'a str>,
    goldens: HashSet<&'a str>,
    /// What follows the last `@` in the frames' own names.
    frame_suffixes: HashSet<&'a str>,
    /// In lower case, the frames that have no golden of their very name.
    without_golden: HashSet<String>,
}

impl<'a> VariantRule<'a> {
    pub(super) fn new(
        suite: &'a Suite,
        frames: impl Iterator<Item = &'a str>,
        goldens: impl Iterator<Item = &'a str>,
    ) -> Self {
        let frames: HashSet<&str> = frames.collect();
        let goldens: HashSet<&str> = goldens.collect();
        Self {
            asked: suite.flags.variant.as_ref(),
            declared: suite.config.variants.as_deref(),
            frame_suffixes: frames
                .iter()
                .filter_map(|name| Some(name.rsplit_once('@')?.1))
                .collect(),
            without_golden: frames
                .difference(&goldens)
                .map(|name| name.to_lowercase())
                .collect(),
            frames,
            goldens,
        }
    }

    pub(super) fn owner_of(&self, golden: &'a str) -> GoldenOwner<'a> {
        // Where letter case is ignored it is that frame's golden, and elsewhere that frame's failure names it.
        if self.frames.contains(golden) || self.without_golden.contains(&golden.to_lowercase()) {
            return GoldenOwner::Known;
        }
        let Some((case, suffix)) = golden.rsplit_once('@') else {
            return GoldenOwner::Vanished(golden);
        };

        let is_asked = self.asked.is_some_and(|asked| asked.as_str() == suffix);
        let is_named = is_asked || self.is_declared(suffix);
        if !is_named && !self.looks_like_variant(suffix) {
            return GoldenOwner::Vanished(golden);
        }

        if self.frames.contains(case) {
            return if is_named {
                GoldenOwner::Known
            } else {
                GoldenOwner::PresumedVariant
            };
        }
        if is_asked || self.goldens.contains(case) {
            return GoldenOwner::Vanished(case);
        }
        // With no plain golden, it is of a frame that only that variant draws.
        if is_named {
            GoldenOwner::Known
        } else {
            GoldenOwner::Vanished(golden)
        }
    }

    fn is_declared(&self, suffix: &str) -> bool {
        let mut declared = self.declared.unwrap_or_default().iter();
        declared.any(|variant| variant.as_str() == suffix)
    }

    fn looks_like_variant(&self, suffix: &str) -> bool {
        self.declared.is_none() && reads_as_variant(suffix) && !self.frame_suffixes.contains(suffix)
    }
}

/// `2x` and its like mark a frame's resolution far more often.
pub(super) fn reads_as_variant(suffix: &str) -> bool {
    suffix.starts_with(char::is_alphabetic) && suffix.parse::<Variant>().is_ok()
}

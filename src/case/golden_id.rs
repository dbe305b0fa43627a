//! The name of a golden: `CASE`, then `@frame-N` and `@VARIANT` where they apply.

use std::fmt;
use std::path::{Path, PathBuf};

use super::suite::Suite;
use crate::base::paths;

const FRAME_PREFIX: &str = "@frame-";
const PICTURE_EXTENSION: &str = "png";
const SIDECAR_EXTENSION: &str = "toml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GoldenId {
    pub case: String,
    /// `None` for the case's last frame.
    pub frame: Option<u32>,
    /// The adapter under `per_adapter`, the name that `--variant` gives, or both with an `@` between.
    pub variant: Option<String>,
}

impl GoldenId {
    /// `None` unless `name` is that of a golden of this case. A case's own name may hold an `@`.
    pub(crate) fn parse(case: &str, name: &str) -> Option<Self> {
        let suffix = name.strip_prefix(case)?;
        if suffix.contains('/') {
            return None;
        }
        let (frame, rest) = match split_frame(suffix) {
            Some((frame, rest)) => (Some(frame), rest),
            None => (None, suffix),
        };
        let variant = match rest {
            "" => None,
            _ => Some(rest.strip_prefix('@')?.to_owned()),
        };
        Some(Self {
            case: case.to_owned(),
            frame,
            variant,
        })
    }

    /// The cases that a golden of this name could belong to.
    pub(crate) fn possible_cases(name: &str) -> impl Iterator<Item = &str> {
        let shorter = name.match_indices('@').map(|(at, _)| &name[..at]);
        shorter.chain([name])
    }

    /// What follows the case's name.
    pub(crate) fn suffix(&self) -> String {
        let mut suffix = String::new();
        if let Some(frame) = self.frame {
            suffix += &format!("{FRAME_PREFIX}{frame}");
        }
        if let Some(variant) = &self.variant {
            suffix += &format!("@{variant}");
        }
        suffix
    }

    pub(crate) fn picture_path(&self, suite: &Suite) -> PathBuf {
        self.path_with(suite, PICTURE_EXTENSION)
    }

    /// In a folder of frames, a golden has the format of its frame.
    pub(crate) fn path_with(&self, suite: &Suite, extension: &str) -> PathBuf {
        let name = self.to_string();
        let name = name.strip_prefix(suite.prefix()).unwrap_or(&name);
        suite.golden.join(format!("{name}.{extension}"))
    }

    /// The same golden, for one back end or platform alone.
    pub(crate) fn for_variant(&self, name: &str) -> Self {
        let variant = match &self.variant {
            Some(adapter) => format!("{adapter}@{name}"),
            None => name.to_owned(),
        };
        Self {
            variant: Some(variant),
            ..self.clone()
        }
    }

    pub(crate) fn sidecar_path(&self, suite: &Suite) -> PathBuf {
        self.path_with(suite, SIDECAR_EXTENSION)
    }
}

/// From a file in the golden folder back to its golden, where no case is known to make an id from.
/// These work on the path itself, since a file that was found need not have a name in UTF-8.
impl GoldenId {
    /// The name of the golden that this picture or sidecar would be part of.
    pub(crate) fn name_of_file(file: &Path, golden_folder: &Path) -> String {
        paths::relative(&file.with_extension(""), golden_folder)
    }

    pub(crate) fn is_picture_path(file: &Path) -> bool {
        paths::has_extension(file, PICTURE_EXTENSION)
    }

    pub(crate) fn is_sidecar_path(file: &Path) -> bool {
        paths::has_extension(file, SIDECAR_EXTENSION)
    }

    pub(crate) fn picture_beside(sidecar: &Path) -> PathBuf {
        sidecar.with_extension(PICTURE_EXTENSION)
    }

    pub(crate) fn sidecar_beside(picture: &Path) -> PathBuf {
        picture.with_extension(SIDECAR_EXTENSION)
    }
}

/// The frame that a suffix starts with, and the rest of the suffix.
fn split_frame(suffix: &str) -> Option<(u32, &str)> {
    let after_prefix = suffix.strip_prefix(FRAME_PREFIX)?;
    let end = after_prefix.find('@').unwrap_or(after_prefix.len());
    let (digits, rest) = after_prefix.split_at(end);
    let frame: u32 = digits.parse().ok()?;
    // `07` is not how frame 7 is written, so it names another file.
    if frame.to_string() != digits {
        return None;
    }
    Some((frame, rest))
}

impl fmt::Display for GoldenId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.case, self.suffix())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_splits_into_its_parts_and_is_spelt_the_same_again() {
        for (name, frame, variant) in [
            ("ui/a@2x", None, None),
            ("ui/a@2x@frame-7", Some(7), None),
            ("ui/a@2x@warp", None, Some("warp")),
            ("ui/a@2x@frame-0@warp", Some(0), Some("warp")),
            ("ui/a@2x@frame-07", None, Some("frame-07")),
        ] {
            let id = GoldenId::parse("ui/a@2x", name).unwrap();
            assert_eq!(id.frame, frame, "{name}");
            assert_eq!(id.variant.as_deref(), variant, "{name}");
            assert_eq!(id.to_string(), name);
        }
    }

    #[test]
    fn either_file_of_a_golden_leads_to_its_name_and_to_the_other() {
        let folder = tempfile::tempdir().unwrap();
        let suite = Suite::open(folder.path()).unwrap();
        let name = "ui/v1.5@frame-7@warp";
        let id = GoldenId::parse("ui/v1.5", name).unwrap();
        let picture = id.picture_path(&suite);
        let sidecar = id.sidecar_path(&suite);

        assert!(GoldenId::is_picture_path(&picture));
        assert!(GoldenId::is_sidecar_path(&sidecar));
        assert_eq!(GoldenId::name_of_file(&picture, &suite.golden), name);
        assert_eq!(GoldenId::name_of_file(&sidecar, &suite.golden), name);
        assert_eq!(GoldenId::picture_beside(&sidecar), picture);
        assert_eq!(GoldenId::sidecar_beside(&picture), sidecar);
    }

    #[test]
    fn the_golden_of_another_case_is_not_this_ones() {
        for name in ["b", "ab", "a/b", "a@x/../../b"] {
            assert_eq!(GoldenId::parse("a", name), None, "{name}");
        }
    }
}

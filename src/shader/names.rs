//! What is added to the user's names on the way to a module, and taken off again to show them.

/// Names the sampler half of a combined `sampler2D`.
pub(super) const SAMPLER_SUFFIX: &str = "_rcsampler";

/// The number of its file follows it.
const IMPORT_SUFFIX: &str = "_rcmod";

/// Keeps apart what different files declare.
pub(super) fn imported(name: &str, file: usize) -> String {
    format!("{name}{IMPORT_SUFFIX}{file}")
}

/// The number of the file that an imported name came from.
pub(super) fn file_of(name: &str) -> Option<usize> {
    name.rsplit_once(IMPORT_SUFFIX)?.1.parse().ok()
}

/// Text with its names as the user wrote them.
pub(crate) fn plain(text: &str) -> String {
    let mut parts = text.split(IMPORT_SUFFIX);
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += part.trim_start_matches(|letter: char| letter.is_ascii_digit());
    }
    plain.replace(SAMPLER_SUFFIX, "")
}

//! The cases that many tests start from.

use std::path::{Path, PathBuf};

/// A red 4 × 3 rect at (x, 2) on black, with a golden and no assertion.
pub(crate) const RECT: &str = "\
size = [16, 8]
[params]
x = 2
[[draw]]
kind = 'rect'
rect = ['x', 2, 4, 3]
color = 'red'
";

/// [`RECT`] with another `x`.
pub(crate) fn rect_at(x: u32) -> String {
    RECT.replace("x = 2", &format!("x = {x}"))
}

/// A case with no golden. `rest` starts on line 3.
pub(crate) fn case(size: [u32; 2], rest: &str) -> String {
    format!("golden = 'off'\nsize = {size:?}\n{rest}\n")
}

/// A file or a folder of this repository.
pub(crate) fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

//! The kinds of file that rendercheck writes, and how each is known again by its contents.

use std::cell::LazyCell;
use std::path::Path;

use crate::base::{limits, paths};
use crate::picture::{decode, encode, exr};

pub(crate) const SIDECAR_HEADER: &str = "# Written by `rendercheck bless`.";

/// Starts the name of the file that a write leaves if it is killed.
pub(super) const TEMPORARY_PREFIX: &str = ".rendercheck-tmp";

const TICKET_PICTURE: &str = "![Before, After and Reference](triptych.png)";
const TICKET_SEAL: &str = "\n<!-- rendercheck ";

const ZIP_MAGIC: &[u8] = b"PK";
const CONFLICT_MARKER: &str = "<<<<<<<";

/// Every mark of ours lies within this many bytes of a file's start.
const HEAD_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileKind {
    /// The user's from the moment it is written, such as a starter case. It never replaces anything.
    Gift,
    /// A picture whose name rendercheck chose.
    Picture,
    /// A picture at the very path that the user gave, where it may replace any PNG or EXR.
    NamedPicture,
    /// Its case's name makes a picture a golden, whoever put it there.
    Golden,
    /// The TOML file beside a golden.
    Sidecar,
    /// The results of a run, as JSON.
    Results,
    /// The HTML report.
    Page,
    /// The script from which the HTML report loads one case.
    PageData,
    /// Timings in the Trace Event format.
    Trace,
    /// The archive from which a failure is replayed.
    Bundle,
    /// The reports folder's list of its files.
    List,
    /// A bug report in Markdown.
    Ticket,
    /// The file given to `--junit`.
    Junit,
    /// The file given to `--summary`.
    Summary,
    /// What a killed write has left.
    Temporary,
}

impl FileKind {
    /// The user named the file itself, so a link, a pipe or a device there is meant.
    pub(super) fn is_named_by_user(self) -> bool {
        matches!(self, Self::NamedPicture | Self::Junit | Self::Summary)
    }

    /// Whether the existing file at `path` is one of this kind.
    pub(crate) fn recognises(self, path: &Path) -> bool {
        match self {
            Self::Temporary => has_temporary_name(path),
            Self::Golden | Self::List => !path.is_dir(),
            Self::Gift => false,
            _ => self.recognises_contents(path),
        }
    }

    fn recognises_contents(self, path: &Path) -> bool {
        let Some(head) = paths::read_head(path, HEAD_BYTES) else {
            return false;
        };

        // Nothing can be lost in an empty file, and scripts make them with `mktemp`.
        head.is_empty() || self.is_marked(&head, path)
    }

    fn is_marked(self, head: &[u8], path: &Path) -> bool {
        // A picture is no text, and slow to take for one.
        let text = LazyCell::new(|| encoding_rs::UTF_8.decode(head).0);
        match self {
            Self::Temporary | Self::Golden | Self::List | Self::Gift => false,
            Self::Picture => is_own_picture(head, path),
            Self::NamedPicture => {
                head.starts_with(decode::PNG_MAGIC) || head.starts_with(exr::MAGIC)
            }
            Self::Sidecar => is_sidecar(&text),
            Self::Results => has_all(&text, &["\"version\"", "\"adapter\"", "\"fallback\""]),
            Self::Page => has_all(&text, &["<title>rendercheck: ", " passed; "]),
            Self::PageData => text.contains("CustomEvent(\"rendercheck-data\""),
            Self::Trace => has_all(
                &text,
                &["{\"traceEvents\":[{\"name\":", "\"ph\":\"X\",\"pid\":"],
            ),
            Self::Bundle => head.starts_with(ZIP_MAGIC) && text.contains("bundle.json"),
            Self::Ticket => is_unedited_ticket(&text),
            Self::Junit => text.contains("<testsuites name=\"rendercheck\""),
            Self::Summary => text.contains("## rendercheck: ") || takes_markdown(path),
        }
    }
}

fn has_temporary_name(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY_PREFIX))
}

fn has_all(text: &str, marks: &[&str]) -> bool {
    marks.iter().all(|mark| text.contains(mark))
}

fn has_line(text: &str, start: &str) -> bool {
    text.lines().any(|line| line.starts_with(start))
}

fn is_own_picture(head: &[u8], path: &Path) -> bool {
    if encode::is_signed(head) {
        return true;
    }
    match paths::read(path, limits::FILE_BYTES) {
        Ok(bytes) => encode::is_encoded_here(&bytes, path),
        Err(_) => false,
    }
}

fn is_sidecar(text: &str) -> bool {
    if has_line(text, SIDECAR_HEADER) {
        return true;
    }

    // A merge or a formatter may have taken its first line.
    let has_own_keys = has_line(text, "driver = ") && has_line(text, "pixels = ");
    let is_in_conflict = text.starts_with(CONFLICT_MARKER);
    has_line(text, "version = 1") && (has_own_keys || is_in_conflict)
}

/// A summary is added to the end of a file, which harms no prose and would break anything else.
fn takes_markdown(path: &Path) -> bool {
    path.extension().is_none() || paths::has_any_extension(path, &["md", "markdown", "txt", "log"])
}

/// Ends a ticket with its digest, which tells later whether someone has edited it.
pub(crate) fn seal_ticket(text: &str) -> String {
    let digest = paths::digest(text.as_bytes());
    format!("{text}{TICKET_SEAL}{digest} -->\n")
}

fn is_unedited_ticket(text: &str) -> bool {
    match text.rsplit_once(TICKET_SEAL) {
        Some((body, _)) => seal_ticket(body) == text,
        // Earlier releases put no seal on it.
        None => text.starts_with("## ") && text.contains(TICKET_PICTURE),
    }
}

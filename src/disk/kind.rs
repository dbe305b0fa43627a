//! The kinds of file that rendercheck writes, and how each is known again by its contents.

use std::path::Path;

use crate::base::{limits, paths};
use crate::picture::encode;

pub(crate) const SIDECAR_HEADER: &str = "# Written by `rendercheck bless`.";

/// Starts the name of the file that a write leaves if it is killed.
pub(super) const TEMPORARY_PREFIX: &str = ".rendercheck-tmp";

const TICKET_PICTURE: &str = "![Before, After and Reference](triptych.png)";
const TICKET_SEAL: &str = "\n<!-- rendercheck ";

/// Every mark of ours lies within this many bytes of a file's start.
const HEAD_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileKind {
    /// The user's from the moment it is written, such as a starter case. It never replaces anything.
    Gift,
    /// A picture whose name rendercheck chose.
    Picture,
    /// A picture at the very path that the user gave, where it may replace any PNG.
    NamedPicture,
    /// Its case's name makes a picture a golden, whoever put it there.
    Golden,
    Sidecar,
    Results,
    Page,
    PageData,
    Trace,
    Bundle,
    /// The reports folder's list of its files.
    List,
    Ticket,
    Junit,
    Summary,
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
            Self::Temporary => path
                .file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY_PREFIX)),
            Self::Golden | Self::List => !path.is_dir(),
            Self::Gift => false,
            // Nothing can be lost in an empty file, and scripts make them with `mktemp`.
            _ => paths::read_head(path, HEAD_BYTES)
                .is_some_and(|head| head.is_empty() || self.is_marked(&head, path)),
        }
    }

    fn is_marked(self, head: &[u8], path: &Path) -> bool {
        let (text, ..) = encoding_rs::UTF_8.decode(head);
        let has_all = |marks: &[&str]| marks.iter().all(|mark| text.contains(mark));
        match self {
            Self::Temporary | Self::Golden | Self::List | Self::Gift => false,
            Self::Picture => {
                encode::is_signed(head)
                    || paths::read(path, limits::FILE_BYTES)
                        .is_ok_and(|bytes| encode::is_encoded_here(&bytes, path))
            }
            Self::NamedPicture => head.starts_with(b"\x89PNG"),
            Self::Sidecar => is_sidecar(&text),
            Self::Results => has_all(&["\"version\"", "\"adapter\"", "\"fallback\""]),
            Self::Page => has_all(&["<title>rendercheck: ", " passed; "]),
            Self::PageData => has_all(&["CustomEvent(\"rendercheck-data\""]),
            Self::Trace => has_all(&["{\"traceEvents\":[{\"name\":", "\"ph\":\"X\",\"pid\":"]),
            Self::Bundle => head.starts_with(b"PK") && has_all(&["bundle.json"]),
            Self::Ticket => is_unedited_ticket(&text),
            Self::Junit => has_all(&["<testsuites name=\"rendercheck\""]),
            Self::Summary => has_all(&["## rendercheck: "]) || takes_markdown(path),
        }
    }
}

/// A merge or a formatter may have taken its first line.
fn is_sidecar(text: &str) -> bool {
    let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
    has_line(SIDECAR_HEADER)
        || (has_line("version = 1")
            && (has_line("driver = ") && has_line("pixels = ") || text.starts_with("<<<<<<<")))
}

/// A summary is added to the end of a file, which harms no prose and would break anything else.
fn takes_markdown(path: &Path) -> bool {
    path.extension().is_none() || paths::has_any_extension(path, &["md", "markdown", "txt", "log"])
}

/// Ends a ticket with its digest, which tells later whether someone has edited it.
pub(crate) fn seal_ticket(text: &str) -> String {
    format!(
        "{text}{TICKET_SEAL}{} -->\n",
        paths::digest(text.as_bytes())
    )
}

fn is_unedited_ticket(text: &str) -> bool {
    match text.rsplit_once(TICKET_SEAL) {
        Some((body, _)) => seal_ticket(body) == text,
        // Earlier releases put no seal on it.
        None => text.starts_with("## ") && text.contains(TICKET_PICTURE),
    }
}

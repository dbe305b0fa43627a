//! Frames, and a suite in a temporary folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::base::problem::Problem;
use crate::case::files::Files;
use crate::case::suite::discover::CaseFile;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::case::{Case, GoldenId, GoldenMode, Tolerance};
use crate::golden::accept::{self, Accepted, GoldenChange, Offer, Refusal, Terms};
use crate::golden::compare::{Comparison, Rules};
use crate::golden::store::Golden;
use crate::input::source::Source;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Rect, Size};
use crate::picture::{Frame, encode};
use crate::results::{AdapterInfo, CaseResult, GoldenFigures, Measured, Sidecar};

/// Not square, so that a width cannot pass for a height.
pub(super) const SIZE: Size = Size::new(16, 8);

/// The one case of a [`ScratchSuite`].
pub(super) const CASE_NAME: &str = "a";
pub(super) const CASE_FILE: &str = "cases/a.toml";
pub(super) const CASE_TEXT: &str = "size = [16, 8]\n";

pub(super) fn grey(level: u8) -> Rgba {
    [level, level, level, 255]
}

pub(super) fn plain(level: u8) -> Frame {
    Frame::filled(SIZE, grey(level))
}

pub(super) fn painted(mut frame: Frame, area: Rect, color: Rgba) -> Frame {
    for pixel in area.pixels() {
        frame[pixel] = color;
    }
    frame
}

/// For a frame that was drawn elsewhere.
pub(super) fn rules(mode: GoldenMode, tolerance: &Tolerance) -> Rules<'_> {
    Rules {
        mode,
        tolerance,
        scene: None,
        redraw: None,
    }
}

pub(super) fn figures(comparison: &Comparison) -> &GoldenFigures {
    match &comparison.verdict.measured {
        Some(Measured::Golden(figures)) => figures,
        other => panic!("a golden's figures were expected, not {other:?}"),
    }
}

/// The last line of a failure's detail.
pub(super) fn advice(comparison: &Comparison) -> &str {
    let detail = comparison.verdict.detail.as_ref().unwrap();
    detail.lines().last().unwrap()
}

pub(super) fn forced() -> Terms {
    Terms {
        force: true,
        ..Terms::default()
    }
}

pub(super) fn changed() -> GoldenChange {
    GoldenChange::Changed("changed".to_owned())
}

/// The result of a case against which nothing speaks.
pub(super) fn sound_result() -> CaseResult {
    CaseResult::unjudged(CASE_NAME, Path::new(CASE_FILE))
}

#[track_caller]
pub(super) fn expect_accepted(outcome: Result<Accepted, Refusal>) -> Accepted {
    match outcome {
        Ok(accepted) => accepted,
        Err(refusal) => panic!("refused: {}", Problem::from(refusal)),
    }
}

#[track_caller]
pub(super) fn expect_error(outcome: Result<Accepted, Refusal>, words: &str) {
    match outcome {
        Ok(_) => panic!("accepted, not refused with `{words}`"),
        Err(Refusal::Error(problem)) => assert!(problem.message.contains(words), "{problem}"),
        Err(other) => panic!("refused for its case: {}", Problem::from(other)),
    }
}

pub(super) struct ScratchSuite {
    pub suite: Rc<Suite>,
    _folder: TempDir,
}

impl ScratchSuite {
    pub(super) fn new() -> Self {
        Self::with_config("")
    }

    pub(super) fn with_config(config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        std::fs::write(root.join(CONFIG_FILE), config).unwrap();
        let scratch = Self {
            suite: Rc::new(Suite::open(&root).unwrap()),
            _folder: folder,
        };
        scratch.write(CASE_FILE, CASE_TEXT);
        scratch
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.suite.root.join(name)
    }

    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub(super) fn write_picture(&self, name: &str, frame: &Frame) {
        self.write(name, encode::quick_png(frame));
    }

    /// Every file and folder, with its contents.
    pub(super) fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let mut entries = BTreeMap::new();
        for entry in WalkDir::new(&self.suite.root) {
            let path = entry.unwrap().into_path();
            let contents = std::fs::read(&path).ok();
            entries.insert(path, contents);
        }
        entries
    }

    pub(super) fn case(&self) -> Case {
        let source = Source::read(&self.path(CASE_FILE)).unwrap();
        let file = CaseFile::written(CASE_NAME.to_owned(), source.path.clone());
        Case::parse(Files::new(self.suite.clone()), &file, source, &[]).unwrap()
    }

    pub(super) fn golden(&self, name: &str) -> Golden<'_> {
        Golden::new(&self.suite, GoldenId::parse(CASE_NAME, name).unwrap())
    }

    pub(super) fn picture(&self, name: &str) -> Option<Frame> {
        self.golden(name).read().unwrap()
    }

    /// The sidecar of a frame that was drawn on lavapipe.
    pub(super) fn sidecar(&self, frame: &Frame) -> Sidecar {
        let adapter = AdapterInfo {
            name: "lavapipe".to_owned(),
            description: "a driver".to_owned(),
            fallback: false,
        };
        Sidecar::new(&self.case(), frame, None, Some(&adapter), &[])
    }

    pub(super) fn offer(&self, name: &str, frame: Frame, change: GoldenChange) -> Offer<'_> {
        Offer {
            golden: self.golden(name),
            sidecar: self.sidecar(&frame),
            frame: frame.into(),
            change,
        }
    }

    /// For a case against which nothing speaks.
    pub(super) fn accept(&self, offers: &[Offer<'_>], terms: &Terms) -> Result<Accepted, Refusal> {
        accept::accept(&self.suite, &sound_result(), offers, terms)
    }

    pub(super) fn bless(&self, name: &str, frame: Frame) {
        let offer = self.offer(name, frame, GoldenChange::New);
        expect_accepted(self.accept(&[offer], &forced()));
    }
}

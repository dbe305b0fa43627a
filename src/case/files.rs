//! The one door through which a case reads other files. It keeps a case inside its repository and
//! remembers what was read, for sidecars, bundles and `--watch`.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::decoded_images;
use super::shared_files::{self, Contents};
use super::suite::{self, RendererFile, Suite};
use crate::base::problem::{Problem, Result, problem};
use crate::base::{letter_case, paths, words};
use crate::input::source::Source;
use crate::picture::geometry::Size;
use crate::picture::raw::RawLayout;
use crate::picture::{Frame, decode};

/// With this many values kept, [`Files::once`] starts afresh. Keys can depend on swept parameters,
/// and a sweep's memory must stay flat.
const MOST_KEPT_VALUES: usize = 1024;

/// A message names up to this many of the places where a file was looked for.
const MOST_PLACES_SHOWN: usize = 6;

pub(crate) struct Files {
    pub suite: Rc<Suite>,
    readable_folders: OnceCell<Vec<PathBuf>>,
    /// Every path asked for, with the digest of those that could be read.
    inputs: RefCell<BTreeMap<PathBuf, Option<String>>>,
    /// Files of a renderer that count for `--watch` alone.
    watched: RefCell<BTreeSet<PathBuf>>,
    /// Files that could be read, and perhaps not as they were meant.
    doubts: RefCell<BTreeSet<String>>,
    /// What [`Files::once`] has made, by key.
    kept: RefCell<HashMap<String, Box<dyn Any>>>,
}

impl Files {
    pub(crate) fn new(suite: Rc<Suite>) -> Self {
        Self {
            suite,
            readable_folders: OnceCell::new(),
            inputs: RefCell::default(),
            watched: RefCell::default(),
            doubts: RefCell::default(),
            kept: RefCell::default(),
        }
    }

    /// Finds a path written in the file `from`: beside it, else in the suite root, else in `also`.
    pub(crate) fn find(&self, written: &str, from: &Path, also: &[PathBuf]) -> Result<PathBuf> {
        if written.contains(char::is_control) {
            return Err(problem!("the path {written:?} holds a control character").help(
                "a backslash in double quotes starts an escape; write paths with / or in single quotes",
            ));
        }

        let beside = from.parent().unwrap_or(from);
        let mut places = vec![
            suite::resolve(beside, written),
            suite::resolve(&self.suite.root, written),
        ];
        for folder in also {
            places.push(suite::resolve(folder, written));
        }
        places.dedup();

        if let Some(found) = places.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Ok(found.clone());
        }

        // `--watch` runs the case again when one of them appears.
        for path in &places {
            self.note_input(path, None);
        }
        Err(not_found(written, &places))
    }

    /// `--watch` runs the case again when a file that was not there appears.
    pub(crate) fn exists(&self, path: &Path) -> bool {
        let exists = path.is_file();
        if !exists {
            self.note_input(path, None);
        }
        exists
    }

    pub(crate) fn note_doubt(&self, doubt: String) {
        self.doubts.borrow_mut().insert(doubt);
    }

    pub(super) fn doubts(&self) -> Vec<String> {
        self.doubts.borrow().iter().cloned().collect()
    }

    /// Refuses a path that, with its links resolved, is outside the folders that a case may read.
    pub(crate) fn check_readable(&self, path: &Path) -> Result<()> {
        let real = dunce::canonicalize(path).map_err(|error| Problem::io("read", path, &error))?;
        let readable = self
            .readable_folders
            .get_or_init(|| self.suite.readable_folders());
        if readable.iter().any(|folder| real.starts_with(folder)) {
            return Ok(());
        }

        let shown = paths::shown(&real);
        if self.suite.sealed.is_some() {
            return Err(problem!("{shown} is outside the bundle"));
        }
        Err(problem!("{shown} is outside the suite's repository")
            .help("if cases should read it, add its folder to `read_paths` in rendercheck.toml"))
    }

    pub(crate) fn bytes(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        Ok(self.contents(path, Contents::read)?.bytes)
    }

    /// Reads a file that many cases are likely to name, such as an atlas, and gives its digest.
    pub(crate) fn read_shared(&self, path: &Path) -> Result<String> {
        Ok(self.contents(path, shared_files::read)?.digest)
    }

    fn contents(&self, path: &Path, read: fn(&Path) -> Result<Contents>) -> Result<Contents> {
        self.once(format!("bytes {}", path.display()), || {
            self.check_readable(path)?;
            let contents = read(path)?;
            self.note_input(path, Some(contents.digest.clone()));
            Ok(contents)
        })
    }

    /// The digest is of the decoded text, so a checkout with other line ends changes nothing.
    pub(crate) fn text(&self, path: &Path) -> Result<Rc<Source>> {
        self.once(format!("text {}", path.display()), || {
            self.check_readable(path)?;
            // It is an input even if reading it fails.
            self.note_input(path, None);

            let source = Source::read(path)?;
            self.note_input(path, Some(source.digest()));
            Ok(Rc::new(source))
        })
    }

    /// From its header, without decoding it.
    pub(crate) fn image_size(&self, path: &Path) -> Result<Size> {
        self.once(format!("size {}", path.display()), || {
            let bytes = self.bytes(path)?;
            decode::size(&bytes, path)
        })
    }

    /// `size` only matters to a raw dump.
    pub(crate) fn image(
        &self,
        path: &Path,
        raw: Option<&RawLayout>,
        size: Option<Size>,
    ) -> Result<Arc<Frame>> {
        let bytes = self.bytes(path)?;
        if let Some(raw) = raw {
            let frame = raw
                .decode(&bytes, size)
                .map_err(|problem| problem.context(paths::shown(path)))?;
            return Ok(Arc::new(frame));
        }

        self.once(format!("image {}", path.display()), || {
            let digest = self.digest_of(path).unwrap_or_default();
            decoded_images::decode(&bytes, digest, path)
        })
    }

    /// Makes a value the first time its key is asked for, so that a sweep reads each file once.
    pub(crate) fn once<T: Clone + 'static>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.kept_value(&key) {
            return Ok(value);
        }

        // `make` may call this again, so nothing is borrowed while it runs.
        let value = make()?;

        let mut kept = self.kept.borrow_mut();
        if kept.len() >= MOST_KEPT_VALUES {
            kept.clear();
        }
        kept.insert(key, Box::new(value.clone()));
        Ok(value)
    }

    fn kept_value<T: Clone + 'static>(&self, key: &str) -> Option<T> {
        let kept = self.kept.borrow();
        kept.get(key)?.downcast_ref::<T>().cloned()
    }

    /// Counts a renderer's file as read, if it is one that the case could read itself.
    pub(crate) fn note_renderer_file(&self, file: &RendererFile) {
        let is_input = match file {
            RendererFile::Source(path) => self.text(path).is_ok() || self.bytes(path).is_ok(),
            RendererFile::Watched(_) => false,
        };
        if !is_input {
            self.watched.borrow_mut().insert(file.path().to_owned());
        }
    }

    pub(crate) fn watched(&self) -> BTreeSet<PathBuf> {
        self.watched.borrow().clone()
    }

    /// Counts another case, and all that it read, as read by this one.
    pub(crate) fn adopt_inputs(&self, other: &Self, case: &Source) {
        for (path, digest) in other.inputs() {
            self.note_input(&path, digest);
        }
        self.watched.borrow_mut().extend(other.watched());
        self.note_input(&case.path, Some(paths::digest(case.text.as_bytes())));
    }

    pub(crate) fn inputs(&self) -> BTreeMap<PathBuf, Option<String>> {
        self.inputs.borrow().clone()
    }

    fn note_input(&self, path: &Path, digest: Option<String>) {
        self.inputs.borrow_mut().insert(path.to_owned(), digest);
    }

    fn digest_of(&self, path: &Path) -> Option<String> {
        self.inputs.borrow().get(path)?.clone()
    }
}

fn not_found(written: &str, places: &[PathBuf]) -> Problem {
    let problem = problem!("cannot find {written}");

    // Such a path works on Windows and macOS, and fails on Linux.
    if let Some(other) = places
        .iter()
        .find_map(|path| letter_case::other_spelling(path))
    {
        let other = paths::shown(&other);
        return problem.help(format!("{other} differs only by letter case"));
    }

    let shown = places.iter().map(|path| paths::shown(path));
    let shown = words::some_of(shown, MOST_PLACES_SHOWN);
    problem.help(format!("looked for {shown}"))
}

//! The one door through which a case reads other files. It keeps a case inside its repository and
//! remembers what was read, for sidecars, bundles and `--watch`.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::suite::Suite;
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::input::source::Source;
use crate::picture::geometry::Size;
use crate::picture::raw::RawLayout;
use crate::picture::{Frame, decode};

thread_local! {
    /// Cases that share an atlas decode it once. Keyed by the file's digest, so never stale.
    static DECODED: RefCell<Vec<(String, Arc<Frame>)>> = RefCell::default();
}

const DECODED_PIXELS: usize = 1 << 23;

pub(crate) struct Files {
    pub suite: Rc<Suite>,
    readable: OnceCell<Vec<PathBuf>>,
    /// Every path asked for, with the digest of those that could be read.
    inputs: RefCell<BTreeMap<PathBuf, Option<String>>>,
    made: RefCell<HashMap<String, Box<dyn Any>>>,
}

impl Files {
    pub(crate) fn new(suite: Rc<Suite>) -> Self {
        Self {
            suite,
            readable: OnceCell::new(),
            inputs: RefCell::default(),
            made: RefCell::default(),
        }
    }

    /// Finds a path written in the file `from`: beside it, else in the suite root, else in `also`.
    pub(crate) fn find(&self, written: &str, from: &Path, also: &[PathBuf]) -> Result<PathBuf> {
        if written.contains(char::is_control) {
            return Err(problem!("the path {written:?} holds a control character")
                .help("a backslash in double quotes starts an escape; write paths with / or in single quotes"));
        }
        let bases = [from.parent().unwrap_or(from), &self.suite.root]
            .into_iter()
            .chain(also.iter().map(PathBuf::as_path));
        let mut tried: Vec<PathBuf> = bases
            .map(|base| super::suite::resolve(base, written))
            .collect();
        tried.dedup();
        if let Some(found) = tried.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Ok(found.clone());
        }
        self.inputs
            .borrow_mut()
            .extend(tried.iter().map(|path| (path.clone(), None)));
        let help = match tried.iter().find_map(|path| paths::other_letter_case(path)) {
            Some(other) => format!("{} differs only by letter case", paths::shown(&other)),
            None => format!(
                "looked for {}",
                crate::base::words::some_of(tried.iter().map(|path| paths::shown(path)), 6)
            ),
        };
        Err(problem!("cannot find {written}").help(help))
    }

    pub(crate) fn check_readable(&self, path: &Path) -> Result<()> {
        let real = dunce::canonicalize(path).map_err(|error| Problem::io("read", path, &error))?;
        if self
            .readable
            .get_or_init(|| self.suite.readable_folders())
            .iter()
            .any(|folder| real.starts_with(folder))
        {
            return Ok(());
        }
        Err(match self.suite.sealed.is_some() {
            true => problem!("{} is outside the bundle", paths::shown(&real)),
            false => problem!("{} is outside the suite's repository", paths::shown(&real)).help(
                "if cases should read it, add its folder to `read_paths` in rendercheck.toml",
            ),
        })
    }

    pub(crate) fn bytes(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        self.once(format!("bytes {}", path.display()), || {
            self.check_readable(path)?;
            let bytes = paths::read(path, limits::FILE_BYTES)?;
            self.inputs
                .borrow_mut()
                .insert(path.to_owned(), Some(paths::digest(&bytes)));
            Ok(Arc::new(bytes))
        })
    }

    /// The digest is of the decoded text, so a checkout with other line ends changes nothing.
    pub(crate) fn text(&self, path: &Path) -> Result<Rc<Source>> {
        self.once(format!("text {}", path.display()), || {
            self.check_readable(path)?;
            self.inputs.borrow_mut().insert(path.to_owned(), None);
            let source = Source::read(path)?;
            self.inputs
                .borrow_mut()
                .insert(path.to_owned(), Some(source.digest()));
            Ok(Rc::new(source))
        })
    }

    /// From its header, without decoding it.
    pub(crate) fn image_size(&self, path: &Path) -> Result<Size> {
        self.once(format!("size {}", path.display()), || {
            decode::size(&self.bytes(path)?, path)
        })
    }

    pub(crate) fn image(
        &self,
        path: &Path,
        raw: Option<&RawLayout>,
        size: Option<Size>,
    ) -> Result<Arc<Frame>> {
        let bytes = self.bytes(path)?;
        if let Some(raw) = raw {
            return raw
                .decode(&bytes, size)
                .map(Arc::new)
                .map_err(|problem| problem.context(paths::shown(path)));
        }
        self.once(format!("image {}", path.display()), || {
            let digest = self
                .inputs
                .borrow()
                .get(path)
                .cloned()
                .flatten()
                .unwrap_or_default();
            DECODED.with_borrow_mut(|decoded| {
                if let Some((_, frame)) = decoded.iter().find(|(known, _)| *known == digest) {
                    return Ok(frame.clone());
                }
                let frame = Arc::new(decode::decode(&bytes, path)?);
                decoded.push((digest, frame.clone()));
                while decoded.len() > 64
                    || decoded
                        .iter()
                        .map(|(_, frame)| frame.size().area())
                        .sum::<usize>()
                        > DECODED_PIXELS
                {
                    decoded.remove(0);
                }
                Ok(frame)
            })
        })
    }

    /// Makes a value the first time its key is asked for, so that a sweep reads each file once.
    pub(crate) fn once<T: Clone + 'static>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(made) = self
            .made
            .borrow()
            .get(&key)
            .and_then(|made| made.downcast_ref::<T>())
        {
            return Ok(made.clone());
        }
        let value = make()?;
        let mut made = self.made.borrow_mut();
        // Keys can depend on swept parameters, and a sweep's memory must stay flat.
        if made.len() >= 1024 {
            made.clear();
        }
        made.insert(key, Box::new(value.clone()));
        Ok(value)
    }

    /// Counts another case, and all that it read, as read by this one.
    pub(crate) fn adopt_inputs(&self, other: &Self, case: &Source) {
        let own = (case.path.clone(), Some(paths::digest(case.text.as_bytes())));
        self.inputs
            .borrow_mut()
            .extend(other.inputs().into_iter().chain([own]));
    }

    pub(crate) fn inputs(&self) -> BTreeMap<PathBuf, Option<String>> {
        self.inputs.borrow().clone()
    }
}

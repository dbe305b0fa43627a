//! Keeps the files that many cases may name, so that each is read and hashed once for as long as it stays the same.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::problem::Result;
use crate::base::recent::Recent;
use crate::base::stamp::FileStamp;
use crate::base::{limits, paths};

const MOST_BYTES: usize = 128 << 20;

#[derive(Clone)]
pub(super) struct Contents {
    pub bytes: Arc<Vec<u8>>,
    pub digest: String,
}

impl Contents {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = paths::read(path, limits::FILE_BYTES)?;
        Ok(Self {
            digest: paths::digest(&bytes),
            bytes: Arc::new(bytes),
        })
    }
}

thread_local! {
    static KEPT: RefCell<Recent<PathBuf, (FileStamp, Contents)>> = RefCell::new(Recent::new(MOST_BYTES));
}

pub(super) fn read(path: &Path) -> Result<Contents> {
    // Before the read, so that a write during it shows the next time.
    let Some(stamp) = FileStamp::settled(path) else {
        return Contents::read(path);
    };

    let path = path.to_owned();
    if let Some((known, contents)) = KEPT.with_borrow_mut(|kept| kept.get(&path))
        && known == stamp
    {
        return Ok(contents);
    }

    let contents = Contents::read(&path)?;
    let bytes = contents.bytes.len();
    KEPT.with_borrow_mut(|kept| kept.keep(path, (stamp, contents.clone()), bytes));
    Ok(contents)
}

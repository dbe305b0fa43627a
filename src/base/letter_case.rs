//! Finds a file whose path differs from another only by letter case.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::recent::Recent;
use super::stamp::FileStamp;

const MOST_LISTED_BYTES: usize = 64 << 20;

/// About what one name takes in a listing.
const BYTES_PER_NAME: usize = 128;

struct Listing {
    stamp: Option<FileStamp>,
    by_lower_case: HashMap<String, OsString>,
}

thread_local! {
    /// Thousands of files may be missing from one folder, which must not be read again for each.
    static LISTINGS: RefCell<Recent<PathBuf, Rc<Listing>>> = RefCell::new(Recent::new(MOST_LISTED_BYTES));
}

/// An existing file whose path is `path` but for letter case.
pub(crate) fn other_spelling(path: &Path) -> Option<PathBuf> {
    let parent = path.parent()?;
    let name = lower_case(path.file_name()?);
    let folder = if parent.is_dir() {
        parent.to_owned()
    } else {
        other_spelling(parent)?
    };

    let listing = listing_of(&folder)?;
    Some(folder.join(listing.by_lower_case.get(&name)?))
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

fn listing_of(folder: &PathBuf) -> Option<Rc<Listing>> {
    let stamp = FileStamp::settled(folder);
    if let Some(known) = LISTINGS.with_borrow_mut(|listings| listings.get(folder))
        && stamp.is_some()
        && known.stamp == stamp
    {
        return Some(known);
    }

    let mut by_lower_case = HashMap::new();
    for entry in folder.read_dir().ok()?.flatten() {
        by_lower_case.insert(lower_case(&entry.file_name()), entry.file_name());
    }
    let bytes = by_lower_case.len() * BYTES_PER_NAME;
    let listing = Rc::new(Listing {
        stamp,
        by_lower_case,
    });
    LISTINGS.with_borrow_mut(|listings| listings.keep(folder.clone(), listing.clone(), bytes));
    Some(listing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_is_found_although_its_folder_was_listed_before() {
        let folder = tempfile::tempdir().unwrap();
        let asked = folder.path().join("menu.png");
        assert_eq!(other_spelling(&asked), None);

        let mut named = tempfile::Builder::new();
        let made = named
            .prefix("Menu.PNG")
            .rand_bytes(0)
            .tempfile_in(&folder)
            .unwrap();
        assert_eq!(other_spelling(&asked).as_deref(), Some(made.path()));
    }
}

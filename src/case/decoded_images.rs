//! Keeps the images that were decoded last, so that cases that share one decode it once.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use crate::base::problem::Result;
use crate::base::recent::Recent;
use crate::picture::{Frame, decode};

const MOST_BYTES: usize = 32 << 20;

thread_local! {
    /// By the digest of the file's bytes, so an image is never stale.
    static DECODED: RefCell<Recent<String, Arc<Frame>>> = RefCell::new(Recent::new(MOST_BYTES));
}

/// `digest` is that of `bytes`, which were read from `path`.
pub(super) fn decode(bytes: &[u8], digest: String, path: &Path) -> Result<Arc<Frame>> {
    DECODED.with_borrow_mut(|images| {
        if let Some(known) = images.get(&digest) {
            return Ok(known);
        }

        let frame = Arc::new(decode::decode(bytes, path)?);
        images.keep(digest, frame.clone(), frame.bytes().len());
        Ok(frame)
    })
}

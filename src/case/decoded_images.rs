//! Keeps the images that were decoded last, so that cases that share an atlas decode it once.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use crate::base::problem::Result;
use crate::picture::{Frame, decode};

/// With more images than this, the oldest are dropped.
const MOST_IMAGES: usize = 64;

/// With more pixels than this in all, the oldest images are dropped.
const MOST_PIXELS: usize = 1 << 23;

struct DecodedImage {
    /// Of the file's bytes, so an image is never stale.
    digest: String,
    frame: Arc<Frame>,
}

thread_local! {
    /// Oldest first.
    static DECODED: RefCell<Vec<DecodedImage>> = RefCell::default();
}

/// `digest` is that of `bytes`, which were read from `path`.
pub(super) fn decode(bytes: &[u8], digest: String, path: &Path) -> Result<Arc<Frame>> {
    DECODED.with_borrow_mut(|images| {
        if let Some(known) = images.iter().find(|image| image.digest == digest) {
            return Ok(known.frame.clone());
        }

        let frame = Arc::new(decode::decode(bytes, path)?);
        images.push(DecodedImage {
            digest,
            frame: frame.clone(),
        });
        while is_too_much(images) {
            images.remove(0);
        }
        Ok(frame)
    })
}

fn is_too_much(images: &[DecodedImage]) -> bool {
    let pixels: usize = images.iter().map(|image| image.frame.size().area()).sum();
    images.len() > MOST_IMAGES || pixels > MOST_PIXELS
}

//! A frame that is kept for later, compressed if there are many.

use std::path::Path;
use std::sync::Arc;

use super::{Frame, decode, encode};

#[derive(Clone)]
pub(crate) enum HeldFrame {
    Whole(Arc<Frame>),
    Png(Arc<Vec<u8>>),
}

impl HeldFrame {
    pub(crate) fn get(&self) -> Arc<Frame> {
        match self {
            Self::Whole(frame) => frame.clone(),
            Self::Png(bytes) => {
                let frame = decode::decode(bytes, Path::new("a held frame"));
                Arc::new(frame.expect("our own PNG decodes"))
            }
        }
    }

    pub(crate) fn compress(&mut self) {
        if let Self::Whole(frame) = self {
            *self = Self::Png(Arc::new(encode::quick_png(frame)));
        }
    }
}

impl From<Frame> for HeldFrame {
    fn from(frame: Frame) -> Self {
        Self::Whole(Arc::new(frame))
    }
}

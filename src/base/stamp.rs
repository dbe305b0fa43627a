//! Tells whether a file or a folder has changed, without reading it.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A file system's clock moves in ticks, of which no stamp can tell the parts.
const LONGEST_FINE_TICK: Duration = Duration::from_millis(50);
/// That of one which keeps no fractions of a second, as FAT does.
const LONGEST_COARSE_TICK: Duration = Duration::from_secs(2);

/// It changes whenever a file is written again, even with the same contents.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FileStamp {
    bytes: u64,
    modified: SystemTime,
    /// Unlike `modified`, a copy cannot carry this over from its original.
    changed: SystemTime,
}

impl FileStamp {
    /// `None` if there is no such file.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            bytes: metadata.len(),
            modified: metadata.modified().ok()?,
            changed: changed(&metadata)?,
        })
    }

    /// `None` too if it was written so lately that another write could leave the same stamp.
    pub(crate) fn settled(path: &Path) -> Option<Self> {
        let stamp = Self::of(path)?;
        let has_fractions = stamp
            .changed
            .duration_since(UNIX_EPOCH)
            .ok()?
            .subsec_nanos()
            != 0;
        let tick = if has_fractions {
            LONGEST_FINE_TICK
        } else {
            LONGEST_COARSE_TICK
        };
        (stamp.changed.elapsed().ok()? > tick).then_some(stamp)
    }
}

#[cfg(unix)]
fn changed(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    Some(UNIX_EPOCH + Duration::new(seconds, nanoseconds))
}

/// The nearest that the standard library offers: a copy under a new name is created anew.
#[cfg(not(unix))]
fn changed(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    metadata.created().ok().max(metadata.modified().ok())
}

//! What may be asked of a judgement, beyond what the case itself says.

use crate::case::sweep::SweepFlags;

#[derive(Clone, Debug)]
pub(crate) struct JudgeOptions {
    pub purpose: Purpose,
    /// Draw with `[bug]` put back.
    pub bug: bool,
    pub sweeps: SweepFlags,
    /// Further times to draw the case, to see whether it varies.
    pub repeats: u32,
    /// Keep the digest of every frame, as a replay bundle needs.
    pub keeps_digests: bool,
    /// A failure gets its pictures, and no cause.
    pub skips_diagnosis: bool,
}

/// What will be done with the judgement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// It is the verdict of a run, which also warns of a sidecar that is out of date.
    Check,
    /// Its frames may become goldens, so their scenes are kept.
    Bless,
    /// It is where a triage or an audit starts.
    Study,
}

impl JudgeOptions {
    /// The case as it is written.
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            bug: false,
            sweeps: SweepFlags::default(),
            repeats: 0,
            keeps_digests: false,
            skips_diagnosis: false,
        }
    }
}

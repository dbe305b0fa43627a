//! Reads the pictures that are given for the triage of an image, and diagnoses them.

use std::path::Path;
use std::sync::Arc;

use super::TriageArgs;
use crate::base::problem::Result;
use crate::base::{limits, paths};
use crate::diagnose::{self, Diagnosis, Hints};
use crate::judge::panels::{Panel, Panels, Ranking};
use crate::picture::{Frame, decode};

/// Only pictures with nothing at all to explain match the reference.
const SEVERITY_OF_A_MATCH: f64 = 0.0;

pub(super) struct GivenPictures {
    before: Option<GivenPicture>,
    after: GivenPicture,
    reference: Option<GivenPicture>,
    /// By name.
    atlases: Vec<(String, Arc<Frame>)>,
}

struct GivenPicture {
    panel: Panel,
    /// Its format lost detail.
    is_lossy: bool,
}

/// All that is found out about an image.
pub(super) struct ImageTriage {
    pub panels: Panels,
    pub diagnosis: Diagnosis,
    /// That of Before, if there is a Reference to hold it against.
    pub earlier: Option<Diagnosis>,
    pub verdict: Ranking,
}

impl GivenPicture {
    fn read(path: &Path) -> Result<Self> {
        let bytes = paths::read(path, limits::FILE_BYTES)?;
        let frame = decode::decode(&bytes, path)?;
        Ok(Self {
            panel: Panel::new(paths::shown(path), Arc::new(frame)),
            is_lossy: decode::is_lossy(&bytes),
        })
    }

    /// `given` is a file, or a git revision of `subject`.
    fn read_before(given: &str, subject: &Path) -> Result<Self> {
        Ok(Self {
            panel: Panel::from_file_or_revision(given, subject)?,
            is_lossy: std::fs::read(given).is_ok_and(|bytes| decode::is_lossy(&bytes)),
        })
    }
}

impl GivenPictures {
    pub(super) fn read(args: &TriageArgs) -> Result<Self> {
        let (after, reference) = rayon::join(
            || GivenPicture::read(&args.subject),
            || args.reference.as_deref().map(GivenPicture::read),
        );
        let after = after?;
        let reference = reference.transpose()?;

        let before = match &args.before {
            Some(given) => Some(GivenPicture::read_before(given, &args.subject)?),
            None => None,
        };

        let mut atlases = Vec::new();
        for path in &args.atlas {
            let atlas = decode::read(path)?;
            atlases.push((paths::shown(path), Arc::new(atlas)));
        }

        Ok(Self {
            before,
            after,
            reference,
            atlases,
        })
    }

    pub(super) fn triage(self) -> ImageTriage {
        let diagnosis = match self.reference.as_ref().or(self.before.as_ref()) {
            Some(other) => self.diagnose_pair(&self.after, other),
            None => self.diagnose_alone(&self.after),
        };
        let earlier = match (&self.before, &self.reference) {
            (Some(before), Some(reference)) => Some(self.diagnose_pair(before, reference)),
            _ => None,
        };

        let mut panels = Panels {
            before: self.before.map(|picture| picture.panel),
            after: self.after.panel,
            reference: self.reference.map(|picture| picture.panel),
            focus: diagnosis.focus(),
        };
        align(&mut panels.after, &diagnosis);
        if let Some(before) = &mut panels.before
            && let Some(earlier) = &earlier
        {
            align(before, earlier);
        }

        let verdict = match &earlier {
            Some(earlier) => rank(earlier, &diagnosis),
            None => panels.ranking(),
        };
        ImageTriage {
            panels,
            diagnosis,
            earlier,
            verdict,
        }
    }

    fn diagnose_pair(&self, image: &GivenPicture, other: &GivenPicture) -> Diagnosis {
        let hints = Hints {
            lossy: image.is_lossy || other.is_lossy,
            atlases: self.atlases.clone(),
            ..Hints::default()
        };
        diagnose::pair(&image.panel.frame, &other.panel.frame, &hints)
    }

    fn diagnose_alone(&self, image: &GivenPicture) -> Diagnosis {
        let hints = Hints {
            lossy: image.is_lossy,
            atlases: self.atlases.clone(),
            ..Hints::default()
        };
        diagnose::lone(&image.panel.frame, &hints)
    }
}

/// A picture of another size is shown on the reference's grid, so that the zoom means one place.
fn align(panel: &mut Panel, diagnosis: &Diagnosis) {
    if let Some(aligned) = &diagnosis.aligned {
        *panel = Panel::new(format!("{}, aligned", panel.origin), aligned.clone());
    }
}

fn rank(before: &Diagnosis, after: &Diagnosis) -> Ranking {
    let caveat = if after.noise.is_some() {
        " (a faint fault could hide in After's noise)"
    } else {
        ""
    };
    Ranking::weigh(before.severity, after.severity, SEVERITY_OF_A_MATCH, caveat)
}

//! The rasteriser as the adapter `reference`.

use super::raster::render;
use crate::base::problem::Result;
use crate::case::adapter::AdapterChoice;
use crate::render::{Capture, Job, Renderer};
use crate::results::AdapterInfo;

pub(crate) struct ReferenceRenderer {
    info: AdapterInfo,
}

impl ReferenceRenderer {
    /// It is a fallback where `auto` found nothing else.
    pub(crate) fn new(is_fallback: bool) -> Self {
        let info = AdapterInfo {
            name: AdapterChoice::Reference.name().to_owned(),
            description: "the built-in CPU rasteriser".to_owned(),
            fallback: is_fallback,
        };
        Self { info }
    }
}

impl Renderer for ReferenceRenderer {
    fn finish(&mut self, jobs: &[Job<'_>]) -> Vec<Result<Capture>> {
        jobs.iter().map(capture).collect()
    }

    fn adapter(&self) -> &AdapterInfo {
        &self.info
    }
}

fn capture(job: &Job<'_>) -> Result<Capture> {
    let mut frame = render(job.scene)?;
    if job.area != frame.rect() {
        frame = frame.crop(job.area);
    }
    Ok(frame.into())
}

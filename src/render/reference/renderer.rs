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
        jobs.iter()
            .map(|job| render(job.scene).map(Capture::from))
            .collect()
    }

    fn adapter(&self) -> &AdapterInfo {
        &self.info
    }
}

//! The rasteriser as the adapter `reference`.

use super::raster::render;
use crate::base::problem::{Result, problem};
use crate::case::adapter::AdapterChoice;
use crate::picture::plane::{self, Plane};
use crate::render::{Capture, Job, Renderer, Stored};
use crate::results::AdapterInfo;
use crate::scene::Scene;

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

    let stored = job.reads.iter().map(|&read| stored(job.scene, read));
    Ok(Capture {
        frame,
        stored: stored.collect::<Result<_>>()?,
    })
}

fn stored(scene: &Scene, read: Stored) -> Result<Plane> {
    let (size, format) = read.shape(&scene.resources);
    let view = match read {
        Stored::Plane(view) => view,
        // Only a shader could have changed it.
        Stored::Buffer(id) => {
            let bytes = scene.resources.buffers[id].to_vec();
            return Ok(Plane {
                size,
                format,
                bytes,
            });
        }
    };

    let picture = match view.target.texture() {
        Some(id) => render(&scene.showing(id))?,
        None => render(scene)?,
    };
    if picture.size() != size {
        return Err(problem!(
            "the reference rasteriser cannot read a mip level back"
        ));
    }
    Ok(Plane::of_texels(
        size,
        format,
        plane::texels_of(&picture, format),
    ))
}

//! What the passes of a scene leave besides the frame.

use super::FrameSource;
use crate::base::paths;
use crate::base::problem::Result;
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::results::TargetRecord;
use crate::scene::{Resources, Scene, Written};

/// Each state that a later pass writes over costs a drawing of the scene up to there.
const MOST_PASSING_STATES: usize = 32;

/// One layer of one mip level of a texture that was written.
pub(crate) struct TargetPlane {
    pub label: String,
    pub plane: Plane,
}

/// Of every texture that the scene writes.
pub(crate) fn planes(frames: &mut FrameSource<'_>, scene: &Scene) -> Result<Vec<TargetPlane>> {
    let views = scene.written_views();
    if views.is_empty() {
        return Ok(Vec::new());
    }
    let reads: Vec<Stored> = views.iter().map(|&view| Stored::Plane(view)).collect();
    let read = views.into_iter().zip(frames.read(scene, &reads)?);
    let labelled = read.map(|(view, plane)| TargetPlane {
        label: scene.resources.describe(view).replace('`', ""),
        plane,
    });
    Ok(labelled.collect())
}

/// A state of a target or a buffer that a later pass reads, or that the last one leaves.
pub(super) struct Checkpoint {
    pub written: Written,
    /// The numbers of the draws that wrote it since its last checkpoint.
    pub writers: Vec<usize>,
    pub is_final: bool,
}

impl Checkpoint {
    pub(super) fn draw_count(&self) -> usize {
        self.writers.last().map_or(0, |last| last + 1)
    }

    fn parts(&self, resources: &Resources) -> Vec<Stored> {
        match self.written {
            Written::Texture(id) => resources.views_of(id).map(Stored::Plane).collect(),
            Written::Buffer(id) => vec![Stored::Buffer(id)],
        }
    }

    fn record(&self, planes: &[Plane], resources: &Resources) -> TargetRecord {
        let name = match self.written {
            Written::Texture(id) => &resources.texture(id).name,
            Written::Buffer(id) => resources.buffers.name_of(id).unwrap_or_default(),
        };
        let digests: String = planes
            .iter()
            .map(|plane| paths::digest(&plane.bytes))
            .collect();
        TargetRecord {
            name: name.to_owned(),
            buffer: self.written.texture().is_none(),
            digest: paths::digest(digests.as_bytes()),
        }
    }
}

/// In the order in which they are reached. Passes that take turns between two targets give each several.
pub(super) fn checkpoints(scene: &Scene) -> Vec<Checkpoint> {
    let mut all: Vec<Checkpoint> = Vec::new();
    let mut has_been_read: Vec<Written> = Vec::new();
    let mut passing = 0;

    for (number, (target, draw)) in scene.targeted_draws().enumerate() {
        has_been_read.extend(draw.bound(&scene.resources));
        for written in draw.writes(target, &scene.resources) {
            let begins_anew = has_been_read.contains(&written) && passing < MOST_PASSING_STATES;
            has_been_read.retain(|&other| other != written);

            match all.iter_mut().rfind(|earlier| earlier.written == written) {
                Some(open) if !begins_anew => {
                    open.writers.push(number);
                    continue;
                }
                Some(open) => {
                    open.is_final = false;
                    passing += 1;
                }
                None => {}
            }
            all.push(Checkpoint {
                written,
                writers: vec![number],
                is_final: true,
            });
        }
    }
    all.sort_by_key(Checkpoint::draw_count);
    all
}

/// One for each checkpoint.
pub(super) fn records(frames: &mut FrameSource<'_>, scene: &Scene) -> Result<Vec<TargetRecord>> {
    let resources = &scene.resources;
    let checkpoints = checkpoints(scene);
    if checkpoints.is_empty() {
        return Ok(Vec::new());
    }
    let finals = checkpoints.iter().filter(|checkpoint| checkpoint.is_final);
    let reads: Vec<Stored> = finals
        .flat_map(|checkpoint| checkpoint.parts(resources))
        .collect();
    let mut final_planes = frames.read(scene, &reads)?.into_iter();

    let mut records = Vec::new();
    for checkpoint in &checkpoints {
        let parts = checkpoint.parts(resources);
        let planes = if checkpoint.is_final {
            final_planes.by_ref().take(parts.len()).collect()
        } else {
            frames.read(&scene.up_to(checkpoint.draw_count()), &parts)?
        };
        records.push(checkpoint.record(&planes, resources));
    }
    Ok(records)
}

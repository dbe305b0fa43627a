//! What the passes of a scene leave besides the frame, and which of it differs from what it was.

use super::FrameSource;
use super::scene_changes::name_of;
use crate::base::paths;
use crate::base::problem::Result;
use crate::base::words::some_of;
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::results::TargetRecord;
use crate::scene::{Scene, Written};

/// So many names keep a note to a line.
const MOST_NAMED: usize = 6;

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

/// In the order of [`Scene::written`].
pub(super) fn records(frames: &mut FrameSource<'_>, scene: &Scene) -> Result<Vec<TargetRecord>> {
    let resources = &scene.resources;
    let mut records = Vec::new();
    let mut reads = Vec::new();
    for written in scene.written() {
        let (name, parts): (&str, Vec<Stored>) = match written {
            Written::Texture(id) => (
                &resources.texture(id).name,
                resources.views_of(id).map(Stored::Plane).collect(),
            ),
            Written::Buffer(id) => (
                resources.buffers.name_of(id).unwrap_or_default(),
                vec![Stored::Buffer(id)],
            ),
        };
        records.push((name, written, reads.len()..reads.len() + parts.len()));
        reads.extend(parts);
    }
    if reads.is_empty() {
        return Ok(Vec::new());
    }

    let planes = frames.read(scene, &reads)?;
    let record = |(name, written, parts): (&str, Written, std::ops::Range<usize>)| {
        let digests: String = planes[parts]
            .iter()
            .map(|plane| paths::digest(&plane.bytes))
            .collect();
        TargetRecord {
            name: name.to_owned(),
            buffer: written.texture().is_none(),
            digest: paths::digest(digests.as_bytes()),
        }
    };
    Ok(records.into_iter().map(record).collect())
}

/// How the targets of a scene stand to earlier ones.
pub(super) struct TargetChanges {
    /// The name of the first that differs.
    pub first: Option<String>,
    pub note: String,
}

/// `now` is of `scene`, and `then` says what `earlier` is of.
pub(super) fn changes(
    scene: &Scene,
    now: &[TargetRecord],
    earlier: &[TargetRecord],
    then: &str,
) -> TargetChanges {
    let is_unchanged = |record: &TargetRecord| earlier.contains(record);
    let Some(place) = now.iter().position(|record| !is_unchanged(record)) else {
        return TargetChanges {
            first: None,
            note: format!("every target is as it was {then}, so no pass into one went wrong"),
        };
    };

    let first = &now[place];
    let kind = if first.buffer { "buffer" } else { "target" };
    let writers = some_of(writers(scene, scene.written()[place]), MOST_NAMED);
    let mut note = format!(
        "the first {kind} that differs from what it was {then} is `{}`, written by {writers}",
        first.name
    );
    let (same, changed): (Vec<_>, Vec<_>) = now.iter().partition(|record| is_unchanged(record));
    for (records, words) in [
        (&changed[1..], "later ones that differ"),
        (&same[..], "unchanged"),
    ] {
        if !records.is_empty() {
            let names = records.iter().map(|record| format!("`{}`", record.name));
            note += &format!("; {words}: {}", some_of(names, MOST_NAMED));
        }
    }
    TargetChanges {
        first: Some(first.name.clone()),
        note,
    }
}

fn writers(scene: &Scene, written: Written) -> impl Iterator<Item = String> {
    let numbered = scene.targeted_draws().enumerate();
    let writers = numbered.filter(move |(_, (target, draw))| {
        draw.writes(*target, &scene.resources).contains(&written)
    });
    writers.map(|(number, (_, draw))| format!("`{}`", name_of(draw, number)))
}

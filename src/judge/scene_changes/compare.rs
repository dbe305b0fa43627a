//! Pairs the draws of two scenes, and lists what has changed.

use std::path::Path;

use similar::{Algorithm, DiffOp};

use super::draw::{DrawPair, spelt};
use super::reach::{footprint, name_of};
use crate::base::paths;
use crate::diagnose::{ChangeKind, SceneChange};
use crate::picture::color::Hex;
use crate::picture::decode;
use crate::picture::geometry::Rect;
use crate::scene::{Draw, Scene, TargetId};

/// `changed_files` are inputs that are not as they were, and of which `before` holds the present contents.
pub(crate) fn between(before: &Scene, after: &Scene, changed_files: &[String]) -> Vec<SceneChange> {
    let mut changes = of_frame(before, after);
    let old = Placed::all(before);
    let new = Placed::all(after);
    let pairing = Pairing::of(&old, &new);

    for &(from, to) in pairing.in_order.iter().chain(&pairing.reordered) {
        let reach = joined(old[from].reach(), new[to].reach());
        for (kind, text) in DrawPair::new(&old[from], &new[to]).differences() {
            changes.push(new[to].change(kind, text, reach));
        }
    }
    for &(from, to) in &pairing.reordered {
        changes.extend(overtaken(&pairing, &new, (from, to)));
    }
    for &to in &pairing.added {
        changes.push(new[to].change(
            ChangeKind::Added,
            "the draw is new".to_owned(),
            new[to].reach(),
        ));
    }
    for &from in &pairing.removed {
        changes.push(old[from].change(
            ChangeKind::Removed,
            "the draw is gone".to_owned(),
            old[from].reach(),
        ));
    }
    for file in changed_files {
        for placed in readers_of(file, &new) {
            let anywhere = placed.scene.size().rect();
            let reach = if is_picture(file) {
                placed.reach()
            } else {
                anywhere
            };
            changes.push(placed.change(ChangeKind::Other, format!("{file} has changed"), reach));
        }
    }
    changes
}

fn of_frame(before: &Scene, after: &Scene) -> Vec<SceneChange> {
    let old = before.resources.frame;
    let new = after.resources.frame;
    let mut differences = Vec::new();
    if old.format != new.format {
        let [old, new] = [old, new].map(|frame| spelt(&frame.format));
        differences.push((
            ChangeKind::Other,
            format!("the format went from {old} to {new}"),
        ));
    } else if before.clear_color() != after.clear_color() {
        let [old, new] = [before, after].map(|scene| Hex(scene.clear_color()));
        differences.push((
            ChangeKind::Color,
            format!("`clear` went from {old} to {new}"),
        ));
    }
    if old.samples != new.samples {
        let text = format!(
            "the samples a pixel went from {} to {}",
            old.samples, new.samples
        );
        differences.push((ChangeKind::Other, text));
    }
    let [old_depth, new_depth] = [before, after].map(|scene| scene.resources.frame_depth());
    if (old_depth.format, old_depth.clear) != (new_depth.format, new_depth.clear) {
        differences.push((ChangeKind::Other, "the depth buffer has changed".to_owned()));
    }

    let changes = differences.into_iter().map(|(kind, text)| SceneChange {
        draw: None,
        target: None,
        is_of_dispatch: false,
        kind,
        text,
        reach: after.size().rect(),
    });
    changes.collect()
}

/// An empty rectangle has no place, and must not stretch the other.
fn joined(a: Rect, b: Rect) -> Rect {
    match (a.area(), b.area()) {
        (0, _) => b,
        (_, 0) => a,
        _ => a.union(b),
    }
}

/// A draw in its scene.
pub(super) struct Placed<'a> {
    pub scene: &'a Scene,
    pub target: TargetId,
    pub draw: &'a Draw,
    index: usize,
}

impl<'a> Placed<'a> {
    fn all(scene: &'a Scene) -> Vec<Self> {
        let draws = scene.targeted_draws().enumerate();
        let placed = draws.map(|(index, (target, draw))| Self {
            scene,
            target,
            draw,
            index,
        });
        placed.collect()
    }

    fn reach(&self) -> Rect {
        footprint(self.scene, self.target, self.draw)
    }

    pub(super) fn target_name(&self) -> Option<String> {
        let texture = self.scene.resources.texture(self.target.texture()?);
        Some(texture.name.clone())
    }

    fn change(&self, kind: ChangeKind, text: String, reach: Rect) -> SceneChange {
        // Through a render target, any change can have any effect on the frame.
        let kind = if self.target == TargetId::Frame
            && self
                .draw
                .writes(self.target, &self.scene.resources)
                .is_empty()
        {
            kind
        } else {
            ChangeKind::Other
        };
        SceneChange {
            draw: Some(name_of(self.draw, self.index)),
            target: self.target_name(),
            is_of_dispatch: self.draw.dispatch.is_some(),
            kind,
            text,
            reach,
        }
    }

    /// What a draw is known by: its name, or else all that it draws.
    fn identity(&self) -> String {
        let Draw {
            name,
            kind,
            vertices,
            indices,
            ..
        } = self.draw;
        if let Some(name) = name {
            return format!("named {name}");
        }
        let numbers = vertices
            .iter()
            .flat_map(|vertex| [vertex.position, vertex.color]);
        let numbers: Vec<f32> = numbers.flat_map(|four| four.to_array()).collect();
        format!(
            "{kind} {} {}",
            indices.len(),
            paths::digest(bytemuck::cast_slice(&numbers))
        )
    }
}

/// Places in the old scene's draws, and in the new one's.
#[derive(Default)]
struct Pairing {
    in_order: Vec<(usize, usize)>,
    reordered: Vec<(usize, usize)>,
    added: Vec<usize>,
    removed: Vec<usize>,
}

impl Pairing {
    fn of(old: &[Placed<'_>], new: &[Placed<'_>]) -> Self {
        let [old_keys, new_keys] =
            [old, new].map(|draws| draws.iter().map(Placed::identity).collect::<Vec<_>>());
        let mut pairing = Self::default();
        let mut stretches = Vec::new();
        for step in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
            if let DiffOp::Equal { .. } = step {
                pairing
                    .in_order
                    .extend(step.old_range().zip(step.new_range()));
            } else {
                pairing.removed.extend(step.old_range());
                pairing.added.extend(step.new_range());
                stretches.push((step.old_range(), step.new_range()));
            }
        }

        pairing.reordered = pairing.take_pairs(|from, to| old_keys[from] == new_keys[to]);
        // One that was edited, or given a name, stands where it stood.
        let edited = pairing.take_pairs(|from, to| {
            let is_in_place = stretches
                .iter()
                .any(|(old, new)| old.contains(&from) && new.contains(&to));
            let [before, after] = [old[from].draw, new[to].draw];
            let is_renamed = before.name.is_some() && after.name.is_some();
            is_in_place
                && before.kind == after.kind
                && (!is_renamed || old[from].reach() == new[to].reach())
        });
        pairing.in_order.extend(edited);
        pairing
    }

    /// Takes each removed draw that is the same as an added one, with that one.
    fn take_pairs(&mut self, is_same: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for from in std::mem::take(&mut self.removed) {
            match self.added.iter().position(|&to| is_same(from, to)) {
                Some(place) => pairs.push((from, self.added.remove(place))),
                None => self.removed.push(from),
            }
        }
        pairs
    }
}

/// For each draw that this one has changed places with and overlaps, a change of the one that is now on top.
fn overtaken(
    pairing: &Pairing,
    new: &[Placed<'_>],
    (from, to): (usize, usize),
) -> Vec<SceneChange> {
    let mut changes = Vec::new();
    for &(other_from, other_to) in pairing.in_order.iter().chain(&pairing.reordered) {
        let overlap = new[to].reach().intersection(new[other_to].reach());
        if (other_from < from) == (other_to < to) || overlap.area() == 0 {
            continue;
        }
        let under = &new[to.min(other_to)];
        let text = format!(
            "it is now drawn after `{}`",
            name_of(under.draw, under.index)
        );
        changes.push(new[to.max(other_to)].change(ChangeKind::Order, text, overlap));
    }
    changes
}

fn is_picture(file: &str) -> bool {
    let mut extensions = decode::EXTENSIONS.iter();
    extensions.any(|extension| paths::has_extension(Path::new(file), extension))
}

/// A scene does not say which file each value came from, so this is every draw that could have read it.
fn readers_of<'a, 's>(file: &str, draws: &'a [Placed<'s>]) -> Vec<&'a Placed<'s>> {
    let those = |holds: &dyn Fn(&Draw) -> bool| -> Vec<&Placed<'_>> {
        draws.iter().filter(|placed| holds(placed.draw)).collect()
    };
    if is_picture(file) {
        return those(&|draw| draw.sampled_textures().next().is_some());
    }

    let name = Path::new(file).file_name();
    let is_its_shader = |draw: &Draw| {
        draw.stages()
            .any(|stage| Path::new(&stage.module.file).file_name() == name)
    };
    let candidates = [
        those(&is_its_shader),
        those(&|draw| draw.shader_file().is_some() || draw.kind == "mesh"),
    ];
    let found = candidates.into_iter().find(|readers| !readers.is_empty());
    found.unwrap_or_else(|| those(&|_| true))
}

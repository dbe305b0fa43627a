//! Follows a pixel back through the passes, by having the adapter run each shader there.

use std::collections::VecDeque;

use super::FrameSource;
use super::scene_changes::footprint;
use crate::base::problem::Result;
use crate::picture::geometry::Pixel;
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::render::probe::{FragmentProbe, SeenFragment, SeenRead};
use crate::results::{Fragment, Number, TextureRead, Trace, TraceStep};
use crate::scene::{Dimension, Scene, TargetId, View};

/// A chain of blurs would otherwise branch without end.
const MOST_TRACES: usize = 32;

/// A texel to be followed.
#[derive(Clone, Copy, PartialEq)]
struct Lead {
    view: View,
    at: Pixel,
    read_by: Option<usize>,
}

/// Of each target that a draw read, the first texel is followed.
pub(super) fn follow(frames: &mut FrameSource<'_>, scene: &Scene, at: Pixel) -> Result<Vec<Trace>> {
    let start = Lead {
        view: TargetId::Frame.into(),
        at,
        read_by: None,
    };
    let mut tracer = Tracer {
        frames,
        scene,
        leads: VecDeque::from([start]),
        followed: Vec::new(),
    };

    let mut traces = Vec::new();
    while traces.len() < MOST_TRACES
        && let Some(lead) = tracer.leads.pop_front()
    {
        traces.push(tracer.trace(lead)?);
    }
    Ok(traces)
}

struct Tracer<'s, 'a> {
    frames: &'s mut FrameSource<'a>,
    scene: &'s Scene,
    leads: VecDeque<Lead>,
    /// Each view, with the last draw that had written it.
    followed: Vec<(View, usize)>,
}

impl Tracer<'_, '_> {
    fn trace(&mut self, lead: Lead) -> Result<Trace> {
        let scene = self.scene;
        let Lead { view, at, read_by } = lead;
        let first = self.frames.read_one(&scene.up_to(0), Stored::Plane(view))?;
        let mut trace = Trace {
            target: view
                .target
                .texture()
                .map(|id| scene.resources.texture(id).name.clone()),
            layer: view.layer,
            mip: view.mip,
            at,
            read_by,
            first: numbers_at(&first, at),
            steps: Vec::new(),
        };

        let is_earlier = |number: usize| read_by.is_none_or(|reader| number < reader);
        for (number, draw) in scene
            .writers_of(view)
            .filter(|(number, _)| is_earlier(*number))
        {
            let is_elsewhere =
                view.target == TargetId::Frame && !footprint(scene, view.target, draw).contains(at);
            if is_elsewhere {
                continue;
            }
            let step = self.step(number, lead)?;
            let before = trace.steps.last().map_or(&trace.first, |step| &step.stored);
            let has_changed = before
                .iter()
                .zip(&step.stored)
                .any(|(one, other)| one.0.to_bits() != other.0.to_bits());
            if has_changed || !step.fragments.is_empty() {
                trace.steps.push(step);
            }
        }
        Ok(trace)
    }

    fn step(&mut self, number: usize, lead: Lead) -> Result<TraceStep> {
        let after = self
            .frames
            .read_one(&self.scene.up_to(number + 1), Stored::Plane(lead.view))?;
        let mut step = TraceStep {
            draw: number,
            reached: true,
            fragments: Vec::new(),
            stored: numbers_at(&after, lead.at),
        };
        let Some(probe) = FragmentProbe::new(self.scene, number, lead.view, lead.at)? else {
            return Ok(step);
        };

        let planes = self.frames.read(&probe.scene, &probe.reads())?;
        let record = &planes[0];
        let marks = &planes[1];
        step.reached = probe.has_reached(marks);
        let mut seen = probe.fragments(record, marks);
        seen.sort_by_key(|fragment| fragment.is_last);
        if step.reached {
            for read in seen.iter().rev().flat_map(|fragment| &fragment.reads) {
                self.note_lead(read, number);
            }
        }
        step.fragments = seen.iter().map(|fragment| self.told(fragment)).collect();
        Ok(step)
    }

    fn note_lead(&mut self, read: &SeenRead, reader: usize) {
        let Some((view, at)) = place_of(read, self.scene) else {
            return;
        };
        let writers = self.scene.writers_of(view).map(|(number, _)| number);
        let Some(last_writer) = writers.take_while(|&number| number < reader).last() else {
            return;
        };
        if !self.followed.contains(&(view, last_writer)) {
            self.followed.push((view, last_writer));
            self.leads.push_back(Lead {
                view,
                at,
                read_by: Some(reader),
            });
        }
    }

    fn told(&self, fragment: &SeenFragment) -> Fragment {
        let reads = fragment.reads.iter().map(|read| TextureRead {
            texture: read
                .texture
                .map(|bound| self.scene.resources.texture(bound.id).name.clone()),
            coordinates: numbers(&read.coordinates),
            texel: place_of(read, self.scene).map(|(_, at)| at),
            value: numbers(&read.value),
        });
        Fragment {
            depth: Number(fragment.depth.into()),
            output: numbers(&fragment.output),
            last: fragment.is_last,
            reads: reads.collect(),
            read_count: fragment.read_count,
        }
    }
}

/// `None` where it would be a guess: in a cube or a volume, at a level that the driver picks, or outside the texture.
fn place_of(read: &SeenRead, scene: &Scene) -> Option<(View, Pixel)> {
    let bound = read.texture?;
    let target = TargetId::Texture(bound.id);
    let extent = scene.resources.extent(target);
    let &[u, v] = read.coordinates.as_slice() else {
        return None;
    };
    let mip = match bound.mip {
        Some(mip) => mip,
        None if extent.mips == 1 => 0,
        None => (read.level?.round() as u32).min(extent.mips - 1),
    };
    let layer = bound.layer.unwrap_or(read.layer);
    if layer >= extent.layers || extent.dimension == Dimension::Volume {
        return None;
    }

    let view = View { target, layer, mip };
    let size = scene.resources.surface_of(view).size;
    let [x, y] = if read.is_load {
        [u, v]
    } else {
        [
            u * size.width as f32 + read.offset[0],
            v * size.height as f32 + read.offset[1],
        ]
    };
    let mut at = Pixel::new(x as u32, y as u32);
    if !(x >= 0.0 && y >= 0.0 && size.rect().contains(at)) {
        return None;
    }
    if bound.is_upturned {
        at.y = size.height - 1 - at.y;
    }
    Some((scene.resources.drawn_as(view), at))
}

fn numbers(floats: &[f32]) -> Vec<Number> {
    floats.iter().map(|&number| Number(number.into())).collect()
}

fn numbers_at(plane: &Plane, at: Pixel) -> Vec<Number> {
    let texel = plane.texel(at);
    texel[..plane.format.channels()]
        .iter()
        .copied()
        .map(Number)
        .collect()
}

//! Many frames of one case in order, with only a few batches in memory at a time.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{CaseFrame, FrameSource, calls};
use crate::base::problem::Result;
use crate::case::FrameSpec;
use crate::render::{Capture, Job};
use crate::resolve::{Origin, Plan};
use crate::scene::BatchWeight;

/// However light the scenes are, so that a sweep which stops early has drawn little in vain.
const MOST_SCENES_IN_BATCH: usize = 32;

/// Looks at one frame, and says whether to go on. It may ask the source for further frames.
pub(super) type Visitor<'v, 'a> =
    &'v mut dyn FnMut(&mut FrameSource<'a>, CaseFrame) -> Result<ControlFlow<()>>;

struct Planned {
    spec: FrameSpec,
    plan: Plan,
}

#[derive(Default)]
struct DrawnBatch {
    planned: Vec<Planned>,
    /// Of those that an adapter draws. Any other ends its batch, so they come first.
    captures: Vec<Result<Capture>>,
}

pub(super) fn visit_frames<'a>(
    frames: &mut FrameSource<'a>,
    specs: impl Iterator<Item = FrameSpec>,
    visit: Visitor<'_, 'a>,
) -> Result<()> {
    if frames.case.root.get("renderer").is_some() && !frames.is_given() {
        return calls::visit_frames(frames, specs, visit);
    }

    let mut specs = specs.peekable();
    if let Some(first) = frames.take_drawn_ahead()
        && specs.next_if_eq(&first.spec).is_some()
        && visit(frames, first)?.is_break()
    {
        return Ok(());
    }

    // While the driver draws one batch, the last is visited and the next is planned.
    let mut drawing = plan_batch(frames, &mut specs)?;
    let mut drawn = DrawnBatch::default();
    while !drawing.is_empty() || !drawn.planned.is_empty() {
        let jobs = jobs_of(&frames.case.name, &drawing);
        frames.start(&jobs);
        let next = visit_and_plan(frames, drawn, &mut specs, visit);
        // Before any error is passed on: what was started must be finished.
        let captures = frames.finish(&jobs);
        let ControlFlow::Continue(next) = next? else {
            break;
        };
        drawn = DrawnBatch {
            planned: drawing,
            captures,
        };
        drawing = next;
    }
    Ok(())
}

fn jobs_of<'j>(case: &'j str, batch: &'j [Planned]) -> Vec<Job<'j>> {
    let drawn_here = batch
        .iter()
        .filter(|planned| planned.plan.origin == Origin::Drawn);
    drawn_here
        .map(|planned| Job::new(case, &planned.plan.scene))
        .collect()
}

fn plan_batch(
    frames: &FrameSource<'_>,
    specs: &mut impl Iterator<Item = FrameSpec>,
) -> Result<Vec<Planned>> {
    let mut batch = Vec::new();
    let mut weight = BatchWeight::default();
    for spec in specs {
        let plan = frames
            .plan(&spec)
            .map_err(|problem| frames.case.during(&spec, problem))?;
        let is_foreign = plan.origin != Origin::Drawn;
        weight.add(&plan.scene);
        batch.push(Planned { spec, plan });
        if is_foreign || weight.is_full() || batch.len() == MOST_SCENES_IN_BATCH {
            break;
        }
    }
    Ok(batch)
}

/// Gives the next batch, unless the visitor has seen enough.
fn visit_and_plan<'a>(
    frames: &mut FrameSource<'a>,
    drawn: DrawnBatch,
    specs: &mut impl Iterator<Item = FrameSpec>,
    visit: Visitor<'_, 'a>,
) -> Result<ControlFlow<(), Vec<Planned>>> {
    let mut captures = drawn.captures.into_iter();
    for Planned { spec, plan } in drawn.planned {
        let frame = match captures.next() {
            Some(capture) => capture.map(|capture| Arc::new(capture.frame)),
            None => frames.frame_for(&plan, &spec),
        };
        let frame = frame.map_err(|problem| frames.case.during(&spec, problem))?;
        if visit(frames, CaseFrame { spec, plan, frame })?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(plan_batch(frames, specs)?))
}

//! Many frames of one case in order, from a user's program. Later ones are drawn while an earlier one is checked.

use std::collections::VecDeque;

use super::stream::Visitor;
use super::{CaseFrame, FrameSource};
use crate::base::problem::{Result, problem};
use crate::case::FrameSpec;
use crate::render::external::Call;
use crate::resolve::{Origin, Plan};

struct Begun<'a> {
    plan: Plan,
    call: Call<'a>,
}

/// An error waits its turn too, so that the first is reported however many calls run at once.
type UnderWay<'a> = VecDeque<(FrameSpec, Result<Begun<'a>>)>;

pub(super) fn visit_frames<'a>(
    frames: &mut FrameSource<'a>,
    specs: impl Iterator<Item = FrameSpec>,
    visit: Visitor<'_, 'a>,
) -> Result<()> {
    let mut specs = specs.peekable();
    let mut under_way = UnderWay::new();
    loop {
        while specs.peek().is_some()
            && has_room(frames, &under_way)
            && let Some(spec) = specs.next()
        {
            let begun = begin(frames, &spec);
            under_way.push_back((spec, begun));
        }

        let Some((spec, begun)) = under_way.pop_front() else {
            return Ok(());
        };
        let shown = begun.and_then(|begun| finish(frames, &spec, begun));
        let shown = shown.map_err(|problem| frames.case.during(&spec, problem.key("renderer")))?;
        if visit(frames, shown)?.is_break() {
            return Ok(());
        }
    }
}

fn has_room(frames: &FrameSource<'_>, under_way: &UnderWay<'_>) -> bool {
    match under_way.back() {
        None => true,
        Some((_, Ok(last))) => frames.has_room_after(&last.call, under_way.len()),
        Some((_, Err(_))) => false,
    }
}

fn begin<'a>(frames: &mut FrameSource<'a>, spec: &FrameSpec) -> Result<Begun<'a>> {
    let plan = frames.plan(spec)?;
    let Origin::Renderer(name) = &plan.origin else {
        return Err(problem!("the case names no renderer"));
    };
    let call = frames.begin_call(name, frames.case, &plan, spec)?;
    Ok(Begun { plan, call })
}

fn finish(frames: &FrameSource<'_>, spec: &FrameSpec, begun: Begun<'_>) -> Result<CaseFrame> {
    Ok(CaseFrame {
        spec: spec.clone(),
        frame: frames.finish_call(begun.call)?,
        plan: begun.plan,
    })
}

//! Checks `[frames]`, and reads the inputs that it records.

use super::document::check_frame_exists;
use super::header::{GoldenFrames, SequenceKeys};
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;

/// A value that a parameter has from a frame on.
pub(super) struct RecordedInput {
    pub frame: u32,
    pub parameter: String,
    pub value: Node,
}

/// In the order of their frames. `table` is the one that `keys` were read from.
pub(super) fn recorded_inputs(
    keys: &SequenceKeys,
    table: &Node,
    params: &Params,
) -> Result<Vec<RecordedInput>> {
    validate(keys)?;
    if keys.inputs.is_empty() {
        return Ok(Vec::new());
    }

    let mut inputs = Vec::new();
    for input in table.tables("inputs")? {
        let frame = frame_of(input, keys.count - 1, params)?;
        for entry in input.entries() {
            if entry.key == "frame" {
                continue;
            }
            params
                .lookup(&entry.key)
                .map_err(|problem| problem.at(entry.key_span))?;
            inputs.push(RecordedInput {
                frame,
                parameter: entry.key.clone(),
                value: entry.node.clone(),
            });
        }
    }

    // The sort is stable, so of two inputs at one frame the one written later wins.
    inputs.sort_by_key(|input| input.frame);
    Ok(inputs)
}

fn validate(keys: &SequenceKeys) -> Result<()> {
    require!(keys.count > 0, "count", "`count` must be at least 1");
    limits::check("frames", keys.count.into(), limits::FRAMES)
        .map_err(|problem| problem.key("count"))?;

    if let Some(dt) = keys.dt {
        require!(dt > 0.0, "dt", "`dt` must be more than 0");
    }

    if let Some(GoldenFrames::List(listed)) = &keys.golden {
        let last = keys.count - 1;
        require!(
            !listed.is_empty() && listed.iter().all(|&frame| frame <= last),
            "golden",
            "`golden` must list frames from 0 to {last}"
        );
    }
    Ok(())
}

fn frame_of(input: &Node, last: u32, params: &Params) -> Result<u32> {
    let Some(node) = input.get("frame") else {
        return Err(problem!("an input needs a `frame`").at(input.span));
    };

    let frame = deserialize::read(node, params)?;
    check_frame_exists(frame, last).map_err(|problem| problem.at(node.span))?;
    Ok(frame)
}

//! Joins a compute shader and what it reads and writes into a dispatch.

use naga::ShaderStage;

use super::{LinkRequest, bindings, constants, entry_points, modules};
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::input::deserialize::{self, Keys};
use crate::resolve::shapes::Compute;
use crate::scene::Buffers;
use crate::scene::program::Dispatch;

/// The keys of a draw that mean something here.
const SHARED_KEYS: Keys = &[
    "kind",
    "name",
    "when",
    "shader",
    "defines",
    "constants",
    "conventions",
    "uniforms",
    "bind",
    "samplers",
    "unset",
    "camera",
];

/// WebGPU's limit, on each axis.
const MOST_WORKGROUPS: u32 = 65_535;

pub(crate) fn link_compute(
    compute: &Compute,
    request: &LinkRequest<'_>,
    store: &mut Buffers,
) -> Result<Dispatch> {
    deserialize::check_keys(
        request.node,
        &[deserialize::names_of::<Compute>(), SHARED_KEYS],
    )?;
    let Some(file) = &request.keys.shader else {
        return Err(problem!("the key `shader` is missing"));
    };

    let named = compute.entry.as_deref();
    let module = modules::alone(file, ShaderStage::Compute, named, request)
        .map_err(|problem| problem.key("shader"))?;
    let found = entry_points::choose(&module, ShaderStage::Compute, named)
        .map_err(|problem| problem.key("entry"))?;
    let Some(mut stage) = found else {
        return Err(problem!("{} has no compute stage", module.file).key("shader"));
    };
    constants::set([&mut stage], request).map_err(|problem| problem.key("constants"))?;

    let repeats = compute.repeat.unwrap_or(1);
    limits::check("repeats", repeats.into(), limits::FRAMES)
        .map_err(|problem| problem.key("repeat"))?;
    Ok(Dispatch {
        bindings: bindings::resolve(&[&stage], request, store)?,
        stage,
        workgroups: workgroups(compute.workgroups.as_slice())?,
        repeats,
    })
}

fn workgroups(given: &[u32]) -> Result<[u32; 3]> {
    let mut counts = [1; 3];
    require!(
        (1..=counts.len()).contains(&given.len()),
        "workgroups",
        "`workgroups` is one, two or three numbers"
    );
    for (count, &stated) in counts.iter_mut().zip(given) {
        require!(
            (1..=MOST_WORKGROUPS).contains(&stated),
            "workgroups",
            "there are from 1 to {MOST_WORKGROUPS} workgroups on an axis, not {stated}"
        );
        *count = stated;
    }
    Ok(counts)
}

//! The program of each draw, with both of its stages wrapped.

use std::collections::HashMap;

use super::stages::{self, AimLocations, FragmentSetting};
use crate::base::problem::Result;
use crate::render::built_in;
use crate::scene::program::{EntryPoint, Program};
use crate::scene::{Buffers, Draw, Surface};

/// Draws that share a stage have it wrapped once.
#[derive(Default)]
pub(super) struct NudgedPrograms {
    /// Each with the locations of its aims.
    vertex_stages: HashMap<String, (EntryPoint, AimLocations)>,
    fragment_stages: HashMap<String, EntryPoint>,
}

impl NudgedPrograms {
    /// It still lacks the bindings of the nudge.
    pub(super) fn of(
        &mut self,
        draw: &Draw,
        surface: Surface,
        buffers: &mut Buffers,
    ) -> Result<Program> {
        let mut program = built_in::program_of(draw, buffers);

        let Program {
            vertex, fragment, ..
        } = &mut program;
        let (nudged_vertex, aims) = kept(&mut self.vertex_stages, name(vertex), || {
            stages::nudged_vertex(vertex)
        })?;
        vertex.module = nudged_vertex.module;

        let setting = FragmentSetting {
            aims,
            is_multisampled: surface.samples > 1,
            has_depth_test: draw.state.depth.is_some(),
        };
        let key = format!("{} {setting:?}", name(fragment));
        let nudged_fragment = kept(&mut self.fragment_stages, key, || {
            stages::nudged_fragment(fragment, setting)
        })?;
        fragment.module = nudged_fragment.module;
        Ok(program)
    }
}

fn name(stage: &EntryPoint) -> String {
    format!("{} {}", stage.module.digest, stage.entry)
}

/// `make` is called only for a new key.
fn kept<K: Eq + std::hash::Hash, V: Clone>(
    made: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    if let Some(value) = made.get(&key) {
        return Ok(value.clone());
    }
    let value = make()?;
    made.insert(key, value.clone());
    Ok(value)
}

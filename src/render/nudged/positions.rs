//! Finds out where a user's vertex stage puts the vertices, by having the adapter run it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::{Mat4, Vec3, Vec4};
use naga::{BuiltIn, Interpolation, Scalar, TypeInner};

use super::helpers::UNIFORM_BINDING;
use super::stages;
use crate::base::problem::Result;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Size;
use crate::scene::program::{Binding, EntryPoint, Module, Program, Resource};
use crate::scene::state::State;
use crate::scene::{Draw, Format, Primitive, Scene, Surface, TargetId, Vertex};
use crate::shader::alone::{alone_in_module, replaced};
use crate::shader::graft::Helpers;
use crate::shader::new_stage::{NewStage, StageValue};
use crate::shader::validate::compile_generated;

/// A position takes one pixel for each.
const COMPONENTS: u32 = 4;

/// Of the picture that the positions are written into. Every adapter allows it.
const ROW_PIXELS: u32 = 2048;

static WRITING: LazyLock<Arc<Module>> = LazyLock::new(|| {
    compile_generated(include_str!("positions.wgsl")).expect("the shader for positions is valid")
});

/// A draw with a vertex stage of its own, and the place of its positions among all.
struct Slots<'a> {
    number: usize,
    draw: &'a Draw,
    program: &'a Program,
    first: u32,
    /// In one instance.
    vertices: u32,
}

impl Slots<'_> {
    fn end(&self) -> u32 {
        self.first + self.vertices * self.program.instances
    }
}

/// For each draw with a vertex stage of its own, by its number: a plain draw of the same primitives.
pub(super) fn placed_by_their_stages(
    scene: &Scene,
    redraw: &dyn Fn(&Scene) -> Result<Frame>,
) -> Result<BTreeMap<usize, Draw>> {
    let all_slots = lay_out(scene);
    let Some(last) = all_slots.last() else {
        return Ok(BTreeMap::new());
    };

    let rows = (last.end() * COMPONENTS).div_ceil(ROW_PIXELS).max(1);
    let mut writing = with_targets_alone(scene, Size::new(ROW_PIXELS, rows));
    for slots in &all_slots {
        add_points(&mut writing, slots)?;
    }

    let picture = redraw(&writing)?;
    let (positions, _) = picture.pixels().as_chunks();
    let placed = |slots: &Slots<'_>| (slots.number, plain_draw(slots, positions));
    Ok(all_slots.iter().map(placed).collect())
}

fn lay_out(scene: &Scene) -> Vec<Slots<'_>> {
    let mut all_slots: Vec<Slots<'_>> = Vec::new();
    for (number, draw) in scene.draws().enumerate() {
        if let Some(program) = &draw.program
            && let Some(last_index) = draw.indices.iter().max()
            && program.own_vertex_stage
        {
            all_slots.push(Slots {
                number,
                draw,
                program,
                first: all_slots.last().map_or(0, Slots::end),
                vertices: last_index + 1,
            });
        }
    }
    all_slots
}

/// With an empty frame of this size. A vertex stage may read a target, so those are still drawn.
fn with_targets_alone(scene: &Scene, size: Size) -> Scene {
    scene.with_new_frame(Surface {
        size,
        format: Format::RGBA,
        clear: Vec4::ZERO,
        samples: 1,
    })
}

fn add_points(scene: &mut Scene, slots: &Slots<'_>) -> Result<()> {
    let size = scene.size();
    let mut program = Program {
        vertex: writing_stage(&slots.program.vertex)?,
        fragment: EntryPoint {
            module: WRITING.clone(),
            entry: "write_bytes".to_owned(),
            constants: Vec::new(),
        },
        ..slots.program.clone()
    };
    program
        .bindings
        .retain(|binding| reads(&slots.program.vertex, binding));

    for component in 0..COMPONENTS {
        let Slots {
            first, vertices, ..
        } = *slots;
        let uniform = [size.width, size.height, first, vertices, component, 0, 0, 0];
        let buffer = scene
            .resources
            .buffers
            .add(bytemuck::bytes_of(&uniform).to_vec());
        let mut program = program.clone();
        let binding = Binding::in_first_group(UNIFORM_BINDING, Resource::Buffer(buffer));
        program.bindings.push(binding);

        let points = Draw {
            primitive: Primitive::Points,
            indices: (0..vertices).collect(),
            state: State {
                blend: wgpu::BlendState::REPLACE,
                ..State::new(size)
            },
            program: Some(Arc::new(program)),
            route: None,
            ..slots.draw.clone()
        };
        scene.push(TargetId::Frame, points);
    }
    Ok(())
}

fn reads(stage: &EntryPoint, binding: &Binding) -> bool {
    stage
        .bound_variables()
        .any(|variable| binding.serves(stage, variable))
}

/// Puts out the bytes of the position, at the vertex's slot.
fn writing_stage(stage: &EntryPoint) -> Result<EntryPoint> {
    let mut module = alone_in_module(stage);
    let helpers = Helpers::graft(&WRITING.ir, &mut module);
    let original = module.entry_points[0].function.clone();
    let mut wrapper = NewStage::like(&mut module, &original);

    let mut outputs = Vec::new();
    if let Some(position) = wrapper
        .call(original)
        .into_iter()
        .find(StageValue::is_position)
    {
        let indices = [BuiltIn::VertexIndex, BuiltIn::InstanceIndex]
            .map(|kind| wrapper.built_in_input(kind, TypeInner::Scalar(Scalar::U32)));
        outputs.push(StageValue {
            value: wrapper.result_of(helpers.named("bytes_of"), &[position.value]),
            ty: position.ty,
            binding: stages::varying(0, Interpolation::Flat),
        });
        outputs.push(StageValue {
            value: wrapper.result_of(helpers.named("slot_position"), &indices),
            ..position
        });
    }

    let function = wrapper.returning(outputs);
    replaced(stage, module, function, "writing its position")
}

/// With every instance spelt out.
fn plain_draw(slots: &Slots<'_>, positions: &[[Rgba; COMPONENTS as usize]]) -> Draw {
    let mut vertices = Vec::new();
    for bytes in &positions[slots.first as usize..slots.end() as usize] {
        vertices.push(Vertex {
            position: bytes.map(f32::from_le_bytes).into(),
            ..Vertex::at(Vec3::ZERO)
        });
    }

    let mut indices = Vec::new();
    for instance in 0..slots.program.instances {
        let first = instance * slots.vertices;
        indices.extend(slots.draw.indices.iter().map(|index| first + index));
    }
    Draw {
        vertices,
        indices,
        view: Mat4::IDENTITY,
        projection: Mat4::IDENTITY,
        program: None,
        route: None,
        ..slots.draw.clone()
    }
}

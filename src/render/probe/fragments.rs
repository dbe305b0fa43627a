//! Records what the fragment stage of one draw reads and puts out at one pixel.

use std::sync::Arc;

use naga::VectorSize;
use wgpu::{BlendState, ShaderStages};

use super::marks::{add_marks_beside, add_output, floats_of_output, with_output};
use super::read_sites::{self, ReadSite, UNKNOWN_LEVEL};
use super::with_helpers;
use crate::base::problem::Result;
use crate::picture::geometry::Pixel;
use crate::picture::plane::Plane;
use crate::render::{Stored, built_in};
use crate::scene::program::{Binding, BoundTexture, EntryPoint, Program, Resource};
use crate::scene::{BufferId, Buffers, Draw, NamedBuffer, NumberType, Scene, View};
use crate::shader::alone::replaced;
use crate::shader::new_stage::{NewStage, floats};

/// In group 0, beside those of a nudge.
const RECORD_BINDING: u32 = 903;

/// Of one draw at one pixel, and of each of those fragments.
const MOST_FRAGMENTS: usize = 64;
const MOST_READS: usize = 32;

/// A fragment has a row of its own figures and one of its output, and each read three more.
const HEAD_ROWS: usize = 2;
const READ_ROWS: usize = 3;
const FRAGMENT_ROWS: usize = HEAD_ROWS + MOST_READS * READ_ROWS;

/// The count of fragments, and the pixel.
const OPENING_ROWS: usize = 2;

type Row = [f32; 4];

/// A fragment that ran to its end.
pub(crate) struct SeenFragment {
    pub depth: f32,
    /// What goes into the target. Empty for a depth that the shader leaves alone.
    pub output: Vec<f32>,
    /// The first few of `read_count`.
    pub reads: Vec<SeenRead>,
    pub read_count: usize,
    /// It is known to be the last that reached the target.
    pub is_last: bool,
}

pub(crate) struct SeenRead {
    /// `None` for one of zeros, and where the shader does not show which it is.
    pub texture: Option<BoundTexture>,
    pub is_load: bool,
    pub coordinates: Vec<f32>,
    /// In texels, of a sample of two dimensions.
    pub offset: [f32; 2],
    pub layer: u32,
    /// `None` if the driver works it out.
    pub level: Option<f32>,
    pub value: Vec<f32>,
}

pub(crate) struct FragmentProbe {
    /// It ends with the draw.
    pub scene: Scene,
    at: Pixel,
    /// As the draw had it.
    program: Program,
    sites: Vec<ReadSite>,
    channels: usize,
    record: BufferId,
    /// Red holds the number of the last fragment that passed its tests, and green 1.
    marks: View,
}

impl FragmentProbe {
    /// `None` unless the draw of this number draws into `view`.
    pub(crate) fn new(scene: &Scene, number: usize, view: View, at: Pixel) -> Result<Option<Self>> {
        let Some((target, draw)) = scene.targeted_draws().nth(number) else {
            return Ok(None);
        };
        let route = match draw.route_in(target) {
            Some(route) if draw.draws_into(target, view) => route,
            _ => return Ok(None),
        };
        let mut probe = scene.up_to(number);
        let marks = add_marks_beside(view, &mut probe.resources);
        let record = add_record(at, &mut probe.resources.buffers);

        let program = built_in::program_of(draw, &mut probe.resources.buffers);
        let recording = recording_stage(
            &program.fragment,
            route.location_of(view),
            route.colors.len() as u32,
        )?;
        let mut changed = Program {
            fragment: recording.stage,
            ..program.clone()
        };
        changed.bindings.push(Binding {
            stages: ShaderStages::FRAGMENT,
            ..Binding::in_first_group(RECORD_BINDING, Resource::Buffer(record))
        });

        let recorded = Draw {
            program: Some(Arc::new(changed)),
            route: Some(Arc::new(with_output(route, marks, BlendState::REPLACE))),
            ..draw.clone()
        };
        probe.push(target, recorded);
        Ok(Some(Self {
            scene: probe,
            at,
            program,
            sites: recording.sites,
            channels: recording.channels,
            record,
            marks,
        }))
    }

    /// What [`Self::fragments`] needs.
    pub(crate) fn reads(&self) -> [Stored; 2] {
        [Stored::Buffer(self.record), Stored::Plane(self.marks)]
    }

    /// Whether any fragment passed its depth and stencil tests.
    pub(crate) fn has_reached(&self, marks: &Plane) -> bool {
        marks.texel(self.at)[1] > 0.0
    }

    pub(crate) fn fragments(&self, record: &Plane, marks: &Plane) -> Vec<SeenFragment> {
        // The samples of a pixel may have different ones, and their mean names none.
        let is_multisampled = self.scene.resources.surface_of(self.marks).samples > 1;
        let last = marks.texel(self.at)[0] as usize;

        let numbers: Vec<f32> = record.texels().map(|texel| texel[0] as f32).collect();
        let (rows, _) = numbers.as_chunks();
        let mut fragments = Vec::new();
        for (number, rows) in (1..).zip(rows[OPENING_ROWS..].chunks(FRAGMENT_ROWS)) {
            let [has_ended, depth, read_count, _] = rows[0];
            if has_ended == 0.0 {
                continue;
            }
            let reads = rows[HEAD_ROWS..]
                .chunks(READ_ROWS)
                .take(read_count as usize);
            fragments.push(SeenFragment {
                depth,
                output: rows[1][..self.channels].to_vec(),
                reads: reads.map(|rows| self.read(rows)).collect(),
                read_count: read_count as usize,
                is_last: !is_multisampled && number == last,
            });
        }
        fragments
    }

    fn read(&self, rows: &[Row]) -> SeenRead {
        let [site, layer, level, _] = rows[0];
        let site = &self.sites[site as usize];
        let binding = site.variable.as_ref().and_then(|variable| {
            let mut bindings = self.program.bindings.iter();
            bindings.find(|binding| binding.serves(&self.program.fragment, variable))
        });
        SeenRead {
            texture: binding.and_then(|binding| binding.resource.bound_texture()),
            is_load: site.is_load,
            coordinates: rows[1][..site.coordinates].to_vec(),
            offset: [rows[1][2], rows[1][3]],
            layer: layer as u32,
            level: (level != UNKNOWN_LEVEL).then_some(level),
            value: rows[2][..site.channels].to_vec(),
        }
    }
}

fn add_record(at: Pixel, buffers: &mut Buffers) -> BufferId {
    let mut rows = vec![Row::default(); OPENING_ROWS + MOST_FRAGMENTS * FRAGMENT_ROWS];
    rows[1] = [at.x as f32, at.y as f32, 0.0, 0.0];

    let id = buffers.add(bytemuck::cast_slice(&rows).to_vec());
    buffers.named.push(NamedBuffer {
        name: "record of fragments".to_owned(),
        id,
        number_type: Some(NumberType::F32),
    });
    id
}

fn helpers_text() -> String {
    let mut text =
        include_str!("fragments.wgsl").replace("RECORD_BINDING", &RECORD_BINDING.to_string());
    for (name, number) in [
        ("MOST_FRAGMENTS", MOST_FRAGMENTS),
        ("MOST_READS", MOST_READS),
        ("HEAD_ROWS", HEAD_ROWS),
        ("READ_ROWS", READ_ROWS),
        ("FRAGMENT_ROWS", FRAGMENT_ROWS),
    ] {
        text = text.replace(name, &format!("{number}u"));
    }
    text
}

struct Recording {
    stage: EntryPoint,
    sites: Vec<ReadSite>,
    /// Of the output that is watched.
    channels: usize,
}

/// It records the output at `watched`, or else the depth, and puts its own number out at `location`.
fn recording_stage(stage: &EntryPoint, watched: Option<u32>, location: u32) -> Result<Recording> {
    let (mut module, helpers) = with_helpers(stage, &helpers_text());
    let sites = read_sites::note_reads(stage, &mut module, &helpers);
    let original = module.entry_points[0].function.clone();
    let mut wrapper = NewStage::like(&mut module, &original);

    let position = wrapper.fragment_position();
    wrapper
        .at_end()
        .call(helpers.named("begin_fragment"), &[position]);
    let mut outputs = wrapper.call(original);

    let components = floats_of_output(&mut wrapper, &outputs, watched);
    let channels = components.len();
    let ty = wrapper.add_type(floats(VectorSize::Quad));
    let output = wrapper.at_end().four_floats(components, ty);
    let mark = wrapper.result_of(helpers.named("end_fragment"), &[position, output]);
    add_output(&mut wrapper, &mut outputs, location, mark);

    let function = wrapper.returning(outputs);
    Ok(Recording {
        stage: replaced(
            stage,
            module,
            function,
            &format!("recording {watched:?} {location}"),
        )?,
        sites,
        channels,
    })
}

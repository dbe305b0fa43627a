//! A scene whose shaders are wrapped, from which each nudged form of it is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::helpers::{MASK_BINDING, UNIFORM_BINDING};
use super::nudge::{DoubtedPixels, MaskSide, Nudge, NudgedDraw};
use super::programs::NudgedPrograms;
use super::{operations, positions};
use crate::base::problem::Result;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::render::reference::{self, Driver, PixelSet};
use crate::scene::program::{Binding, Program, Resource};
use crate::scene::state::State;
use crate::scene::{
    Content, Draw, Format, Primitive, Resources, Scene, Surface, TargetId, Texels, Texture,
    TextureId,
};

const IN_MASK: Rgba = [255; 4];
const NOT_IN_MASK: Rgba = [0; 4];

/// Some pixels of a surface, as a texture that covers their bounds.
#[derive(Clone, Copy)]
struct Mask {
    texture: TextureId,
    corner: Pixel,
}

pub(crate) struct NudgeableScene {
    original: Scene,
    /// The original's, and what the wrapped programs read.
    resources: Resources,
    /// One for each draw, and `None` for a dispatch.
    programs: Vec<Option<Program>>,
    empty_mask: Mask,
    /// By the number of the draw, where it has any.
    doubts: BTreeMap<usize, Mask>,
}

impl NudgeableScene {
    pub(crate) fn new(scene: &Scene) -> Result<Self> {
        // Once its shader is wrapped, a draw's lines are out of the adapter's reach.
        let mut original = scene.clone();
        for draw in original.draws_mut() {
            if let Some(cut) = reference::lines_cut_at_eye(draw) {
                *draw = cut;
            }
        }

        let mut resources = original.resources.clone();
        let mut nudged = NudgedPrograms::default();
        let mut programs = Vec::new();
        for (target, draw) in original.targeted_draws() {
            if draw.dispatch.is_some() {
                programs.push(None);
                continue;
            }
            let surface = surface_of(draw, target, &resources);
            programs.push(Some(nudged.of(draw, surface, &mut resources.buffers)?));
        }

        let nothing = Frame::filled(Size::new(1, 1), NOT_IN_MASK);
        let empty_mask = add_mask(&mut resources, nothing, Pixel::new(0, 0));
        Ok(Self {
            original,
            resources,
            programs,
            empty_mask,
            doubts: BTreeMap::new(),
        })
    }

    pub(crate) fn has_trigonometry(&self) -> bool {
        let programs = self
            .original
            .draws()
            .filter_map(|draw| draw.program.as_ref());
        let mut stages = programs.flat_map(|program| [&program.vertex, &program.fragment]);
        stages.any(operations::has_trigonometry)
    }

    pub(crate) fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }

    /// Finds the pixels at which `drivers` differ on whether a line, a point or a clipped triangle
    /// covers them. In the frame it looks only at `wanted`.
    pub(crate) fn find_doubts(
        &mut self,
        wanted: &PixelSet,
        drivers: &[Driver],
        redraw: &dyn Fn(&Scene) -> Result<Frame>,
    ) -> Result<()> {
        self.doubts.clear();
        let placed = positions::placed_by_their_stages(&self.original, redraw)?;
        for (number, (target, draw)) in self.original.targeted_draws().enumerate() {
            let surface = surface_of(draw, target, &self.resources);
            let wanted = match target {
                TargetId::Frame => Some(wanted),
                TargetId::Texture(_) => None,
            };
            let draw = placed.get(&number).unwrap_or(draw);
            let doubted = reference::doubted_pixels(draw, surface, drivers, wanted);
            if let Some(mask) = mask_of(&doubted, &mut self.resources) {
                self.doubts.insert(number, mask);
            }
        }
        Ok(())
    }

    pub(crate) fn nudged(&self, nudge: &Nudge) -> Scene {
        let mut scene = Scene::new(self.resources.clone());
        for (number, (target, draw)) in self.original.targeted_draws().enumerate() {
            let Some(program) = &self.programs[number] else {
                scene.push(target, draw.clone());
                continue;
            };
            for (mask, side) in self.copies(number, draw, nudge.doubted) {
                let copy = NudgedDraw {
                    draw,
                    program,
                    surface: surface_of(draw, target, &self.resources),
                    mask_corner: mask.corner,
                    side,
                };
                let program = bound_program(nudge, &copy, mask, &mut scene.resources);
                let nudged = Draw {
                    state: State {
                        viewport: copy.viewport(),
                        ..draw.state
                    },
                    program: Some(Arc::new(program)),
                    ..draw.clone()
                };
                scene.push(target, nudged);
            }
        }
        scene
    }

    /// A draw is made apart for the pixels that are in doubt, and for the others.
    fn copies(&self, number: usize, draw: &Draw, doubted: DoubtedPixels) -> Vec<(Mask, MaskSide)> {
        match (self.doubts.get(&number), doubted) {
            (Some(&mask), DoubtedPixels::Shifted(shift)) => {
                vec![
                    (mask, MaskSide::Outside),
                    (mask, MaskSide::Inside { shift }),
                ]
            }
            (Some(&mask), DoubtedPixels::Widened(shift))
                if draw.primitive != Primitive::Triangles =>
            {
                vec![
                    (mask, MaskSide::Outside),
                    (mask, MaskSide::Inside { shift }),
                    (mask, MaskSide::Inside { shift: -shift }),
                ]
            }
            (Some(&mask), DoubtedPixels::Bare) if draw.primitive != Primitive::Triangles => {
                vec![(mask, MaskSide::Outside)]
            }
            _ => vec![(self.empty_mask, MaskSide::Outside)],
        }
    }
}

fn surface_of(draw: &Draw, target: TargetId, resources: &Resources) -> Surface {
    let route = draw.route_in(target);
    resources.surface_of(route.map_or(target.into(), |route| route.first()))
}

fn bound_program(
    nudge: &Nudge,
    copy: &NudgedDraw<'_>,
    mask: Mask,
    resources: &mut Resources,
) -> Program {
    let uniform = nudge.uniform(copy, resources);
    let buffer = resources.buffers.add(bytemuck::bytes_of(&uniform).to_vec());

    let mut program = copy.program.clone();
    program.bindings.extend([
        Binding::in_first_group(UNIFORM_BINDING, Resource::Buffer(buffer)),
        Binding::in_first_group(MASK_BINDING, Resource::Texture(mask.texture.into())),
    ]);
    program
}

/// `None` without any.
fn mask_of(pixels: &[Pixel], resources: &mut Resources) -> Option<Mask> {
    let bounds = pixels
        .iter()
        .map(|pixel| pixel.rect())
        .reduce(Rect::union)?;
    let mut texels = vec![NOT_IN_MASK; bounds.area()];
    for pixel in pixels {
        let texel = Pixel::new(pixel.x - bounds.x, pixel.y - bounds.y);
        texels[bounds.size().index(texel)] = IN_MASK;
    }
    let picture = Frame::new(bounds.size(), texels);
    Some(add_mask(resources, picture, bounds.corner()))
}

fn add_mask(resources: &mut Resources, picture: Frame, corner: Pixel) -> Mask {
    let texture = TextureId(resources.textures.len());
    resources.textures.push(Texture {
        name: "doubted pixels".to_owned(),
        content: Content::Texels(Texels::new(vec![Arc::new(picture)], Format::RGBA, false)),
    });
    Mask { texture, corner }
}

//! Walks a scene's triangles, pixel by pixel.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{DVec2, I64Vec2, Vec4, Vec4Swizzles};

use super::blend;
use super::depth::{FragmentDepth, Freedom, PlaneId};
use super::driver::{Driver, Latitude, Range};
use super::sample::{Footprint, Sampled};
use super::setup::{STEPS, Setup, Triangle};
use super::target::{SampleStore, Target};
use crate::base::problem::{Result, problem};
use crate::base::timing;
use crate::case::adapter::AdapterChoice;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::results::{Fate, Tap, Touch};
use crate::scene::state::Viewport;
use crate::scene::{Attachments, Content, Draw, Primitive, Scene, TargetId};

/// The only pixels of the frame that need to be right.
pub(crate) struct Only {
    /// The columns of each row, in order.
    rows: Vec<Vec<u32>>,
}

impl Only {
    /// `pixels` come row by row.
    pub(crate) fn new(size: Size, pixels: impl Iterator<Item = Pixel>) -> Self {
        let mut rows = vec![Vec::new(); size.height as usize];
        pixels.for_each(|pixel| rows[pixel.y as usize].push(pixel.x));
        Self { rows }
    }

    fn within(&self, area: Rect) -> impl Iterator<Item = Pixel> {
        (area.y..area.bottom()).flat_map(move |y| {
            let row = &self.rows[y as usize];
            row[row.partition_point(|&x| x < area.x)..]
                .iter()
                .take_while(move |&&x| x < area.right())
                .map(move |&x| Pixel::new(x, y))
        })
    }
}

pub(crate) fn render(scene: &Scene) -> Result<Frame> {
    if let Some(draw) = scene.draws().find(|draw| draw.program.is_some()) {
        return Err(
            problem!("the reference rasteriser cannot run a case's own shader")
                .at(draw.span)
                .help(AdapterChoice::Lavapipe.install_help()),
        );
    }
    let _scope = timing::scope("reference");
    let [frame, _] = bounds(scene, &Driver::EXACT, None);
    Ok(frame)
}

/// The lowest and the highest frame that `driver` may draw. Own shaders are shaded as built-in.
pub(crate) fn bounds(scene: &Scene, driver: &Driver, only: Option<&Only>) -> [Frame; 2] {
    Raster {
        scene,
        driver,
        only,
        watched: None,
        history: Vec::new(),
    }
    .run()
}

pub(crate) fn pixel_history(scene: &Scene, pixel: Pixel) -> Vec<Touch> {
    let only = Only::new(scene.size(), std::iter::once(pixel));
    let mut raster = Raster {
        scene,
        driver: &Driver::EXACT,
        only: Some(&only),
        watched: Some(pixel),
        history: Vec::new(),
    };
    raster.run();
    // A line, a point or a clipped triangle is drawn in pieces; those that missed say nothing new.
    let pieces = raster
        .history
        .chunk_by(|a, b| (a.draw, a.primitive) == (b.draw, b.primitive));
    let telling = |pieces: &[Touch]| {
        let hits: Vec<Touch> = pieces
            .iter()
            .filter(|touch| touch.fate != Fate::Missed)
            .cloned()
            .collect();
        let nearest = pieces
            .iter()
            .max_by(|a, b| a.edge_distance.total_cmp(&b.edge_distance));
        if hits.is_empty() {
            nearest.cloned().into_iter().collect()
        } else {
            hits
        }
    };
    pieces.flat_map(telling).collect()
}

struct Raster<'a> {
    scene: &'a Scene,
    driver: &'a Driver,
    only: Option<&'a Only>,
    watched: Option<Pixel>,
    history: Vec<Touch>,
}

/// One triangle of one draw.
struct Brush<'a> {
    depth_format: wgpu::TextureFormat,
    in_frame: bool,
    driver: &'a Driver,
    draw: &'a Draw,
    texture: Option<&'a Sampled<'a>>,
    triangle: &'a Triangle,
    /// Only where a driver has freedom in a depth test.
    plane: Option<PlaneId>,
    /// The triangle's greatest depth.
    deepest: f64,
}

impl Raster<'_> {
    fn run(&mut self) -> [Frame; 2] {
        let mut store = SampleStore::new(self.scene, self.driver.is_exact());
        let mut number = 0;
        for pass in &self.scene.passes {
            for draw in &pass.draws {
                if !draw.has_own_vertex_stage() {
                    self.draw(&mut store, pass.attachments, number, draw);
                }
                number += 1;
            }
        }
        store.resolved(TargetId::Frame)
    }

    fn draw(
        &mut self,
        store: &mut SampleStore<'_>,
        attachments: Attachments,
        number: usize,
        draw: &Draw,
    ) {
        let (resources, driver) = (&self.scene.resources, self.driver);
        let resolved;
        let texture = match draw.texture {
            None => None,
            Some(id) => {
                let texture = resources.texture(id);
                let levels = match &texture.content {
                    Content::Texels(texels) => {
                        texels.levels.iter().map(|level| [&**level; 2]).collect()
                    }
                    Content::Target(_) => {
                        resolved = store.resolved(TargetId::Texture(id));
                        vec![resolved.each_ref()]
                    }
                };
                Some(Sampled {
                    levels,
                    format: texture.format(),
                    sampler: draw.sampler,
                })
            }
        };
        let mut target = store.attach(attachments);
        for (primitive, indices) in draw.primitives().enumerate() {
            let plane =
                (!driver.is_exact() && draw.state.depth.is_some()).then(|| plane_id(draw, indices));
            for triangle in &(Setup { draw, driver }).triangles(indices) {
                let brush = Brush {
                    depth_format: resources.depth(attachments.depth).format,
                    in_frame: attachments.color == TargetId::Frame,
                    driver,
                    draw,
                    texture: texture.as_ref(),
                    triangle,
                    plane,
                    deepest: triangle.deepest(),
                };
                self.fill(&brush, &mut target, (number, primitive));
            }
        }
    }

    fn fill(&mut self, brush: &Brush<'_>, target: &mut Target<'_>, place: (usize, usize)) {
        let (size, state) = (target.surface.size, &brush.draw.state);
        let in_frame = brush.in_frame;
        if let Some(pixel) = self.watched.filter(|_| in_frame) {
            let near = brush.triangle.bounds(size).grown(1, size).contains(pixel)
                && brush.triangle.edge_distance(center(pixel)) > -1.0;
            self.history
                .extend(near.then(|| brush.touch(pixel, target, place)));
            return;
        }
        if brush.triangle.culled {
            return;
        }
        let area = brush.triangle.bounds(size).intersection(state.scissor);
        let paint = |pixel| _ = brush.paint(pixel, target);
        match self.only.filter(|_| in_frame) {
            Some(only) => only.within(area).for_each(paint),
            None => area.pixels().for_each(paint),
        }
    }
}

fn plane_id(draw: &Draw, indices: &[u32]) -> PlaneId {
    let Viewport {
        x,
        y,
        width,
        height,
    } = draw.state.viewport;
    let corners = indices
        .iter()
        .map(|&index| draw.clip(&draw.vertices[index as usize]).0);
    let mut hasher = DefaultHasher::new();
    for numbers in corners.chain([Vec4::new(x, y, width, height)]) {
        numbers.to_array().map(f32::to_bits).hash(&mut hasher);
    }
    PlaneId(hasher.finish())
}

fn center(pixel: Pixel) -> DVec2 {
    DVec2::new(pixel.x.into(), pixel.y.into()) + 0.5
}

impl Brush<'_> {
    /// The pixel's samples that the triangle covers, by their number in the target.
    fn covered(
        &self,
        pixel: Pixel,
        target: &Target<'_>,
    ) -> impl Iterator<Item = (usize, DVec2)> + Clone + use<'_> {
        let (offsets, view, triangle) = (
            target.sample_offsets(),
            self.draw.state.viewport,
            self.triangle,
        );
        let first = target.surface.size.index(pixel) * offsets.len();
        let corner = I64Vec2::new(pixel.x.into(), pixel.y.into()) * STEPS as i64;
        let (from, to) = (
            DVec2::new(view.x.into(), view.y.into()),
            DVec2::new((view.x + view.width).into(), (view.y + view.height).into()),
        );
        let samples = (first..)
            .zip(offsets)
            .filter(move |(_, offset)| triangle.covers(corner + **offset));
        samples
            .map(move |(sample, offset)| (sample, (corner + *offset).as_dvec2() / STEPS))
            .filter(move |(_, at)| at.cmpge(from).all() && at.cmplt(to).all())
    }

    fn paint(&self, pixel: Pixel, target: &mut Target<'_>) -> Fate {
        let (triangle, state, format) = (self.triangle, &self.draw.state, target.surface.format);
        let covered = self.covered(pixel, target);
        let Some((_, first)) = covered.clone().next() else {
            return Fate::Missed;
        };
        let at_centroid = state.centroid && covered.clone().count() < target.sample_offsets().len();
        // How far, in pixels, from where we evaluate it a driver may evaluate the fragment.
        let stray = if at_centroid {
            0.75
        } else if self.draw.primitive == Primitive::Lines {
            1.0
        } else {
            1.0 / 512.0
        };
        let source = self.shade(if at_centroid { first } else { center(pixel) }, stray);
        let (sure, mut fate) = (triangle.is_sure_of(center(pixel)), Fate::Missed);
        for (sample, at) in covered {
            fate = if state.needs_depth_buffer() {
                target.test(sample, &self.depth(at, stray), state, sure)
            } else {
                Fate::Drawn
            };
            if matches!(fate, Fate::Drawn | Fate::Undecided) {
                let behind = target.colors[sample];
                let blended = blend::blend(source, behind, state, format, self.driver.is_exact());
                target.colors[sample] = if sure && fate == Fate::Drawn {
                    blended
                } else {
                    blend::hull(blended, behind)
                };
            }
        }
        fate
    }

    fn depth(&self, at: DVec2, stray: f64) -> FragmentDepth {
        let plane = &self.triangle.plane;
        FragmentDepth {
            depth: plane.at(at)[1].w,
            slope: plane.across[1].w.abs().max(plane.down[1].w.abs()),
            bias: self
                .draw
                .state
                .depth
                .map(|test| test.bias)
                .unwrap_or_default(),
            format: self.depth_format,
            freedom: self.plane.map(|plane| Freedom {
                plane,
                deepest: self.deepest,
                stray,
            }),
        }
    }

    fn footprint(&self, at: DVec2, stray: f64) -> Footprint {
        let plane = &self.triangle.plane;
        let here = plane.at(at)[1];
        let uv = here.xy() / here.z;
        let [across, down] =
            [plane.across[1], plane.down[1]].map(|change| (change.xy() - uv * change.z) / here.z);
        let play = (across.abs() + down.abs()) * stray + (uv.abs() + 1.0) * 4e-7;
        Footprint {
            uv,
            across,
            down,
            play: (self.driver.latitude == Latitude::Filtering).then_some(play),
        }
    }

    fn shade(&self, at: DVec2, stray: f64) -> Range {
        let plane = &self.triangle.plane;
        let [color, rest] = plane.at(at);
        let color = color / rest.z;
        let change = |step: [glam::DVec4; 2]| ((step[0] - color * step[1].z) / rest.z).abs();
        let play = if self.driver.is_exact() {
            Vec4::ZERO
        } else {
            ((change(plane.across) + change(plane.down)) * stray).as_vec4()
        };
        let (low, high) = (color.as_vec4() - play, color.as_vec4() + play);
        let texels = self.texture.map_or(Range::exactly(Vec4::ONE), |texture| {
            texture.sample(&self.footprint(at, stray))
        });
        Range {
            low: low * texels.low,
            high: high * texels.high,
        }
        .widened(Vec4::ZERO)
    }

    fn touch(
        &self,
        pixel: Pixel,
        target: &mut Target<'_>,
        (draw, primitive): (usize, usize),
    ) -> Touch {
        let covered: Vec<usize> = self
            .covered(pixel, target)
            .map(|(sample, _)| sample)
            .collect();
        let sample = covered
            .first()
            .copied()
            .unwrap_or(target.surface.size.index(pixel) * target.sample_offsets().len());
        let before = target.colors[sample][0];
        let fate = if covered.is_empty() {
            Fate::Missed
        } else if self.triangle.culled {
            Fate::Culled
        } else if !self.draw.state.scissor.contains(pixel) {
            Fate::Scissored
        } else {
            self.paint(pixel, target)
        };
        let footprint = self.footprint(center(pixel), 0.0);
        let mut texels = Vec::new();
        if let Some(texture) = self.texture {
            let detail = texture.level_of_detail(&footprint);
            for (level, share) in [
                (detail as usize, 1.0 - detail.fract()),
                (detail as usize + 1, detail.fract()),
            ]
            .into_iter()
            .filter(|(_, share)| *share > 0.0)
            {
                let tap = |(texel, weight): (Pixel, f32)| Tap {
                    level,
                    texel,
                    weight: weight * share as f32,
                    color: texture.levels[level][0][texel],
                };
                texels.extend(
                    texture
                        .taps(level, footprint.uv)
                        .map(tap)
                        .filter(|tap| tap.weight > 5e-4),
                );
            }
        }
        Touch {
            draw,
            primitive,
            edge_distance: self.triangle.edge_distance(center(pixel)) + 0.0,
            fate,
            samples_covered: covered.len(),
            depth: self.triangle.plane.at(center(pixel))[1].w,
            uv: self.texture.map(|_| footprint.uv.to_array()),
            texels,
            source: self.shade(center(pixel), 0.0).low.to_array(),
            before,
            after: target.colors[sample][0],
        }
    }
}

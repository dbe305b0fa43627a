//! What a scene needs of an adapter, and what of that the adapter lacks.

use naga::TypeInner;
use wgpu::{TextureFormatFeatureFlags, TextureUsages};

use super::allocator::Allocator;
use super::point_size::may_widen_points;
use super::{gl_layout, gl_views};
use crate::base::problem::Span;
use crate::render::{Job, Stored};
use crate::scene::program::{BoundTexture, EntryPoint, Resource, TextureAccess};
use crate::scene::{
    BufferId, Dimension, Draw, Format, Primitive, Route, Scene, Surface, TargetId, TextureId,
};

/// Something that an adapter lacks.
pub(super) struct Lack {
    /// It completes "the adapter lacks …".
    pub what: String,
    /// Of the draw that needs it, if one does.
    pub span: Span,
}

pub(super) fn bindings_of(scene: &Scene, id: TextureId) -> impl Iterator<Item = BoundTexture> {
    let textures = scene.draws().flat_map(Draw::textures);
    textures.filter(move |bound| bound.id == id)
}

/// Depth cannot always be copied to a buffer, and samples never can.
pub(super) fn is_read_by_drawing(surface: Surface) -> bool {
    surface.format.is_depth() || (surface.samples > 1 && !surface.format.can_blend())
}

/// Of the texture with one sample a pixel.
pub(super) fn usage(scene: &Scene, id: TextureId) -> TextureUsages {
    let content = &scene.resources.texture(id).content;
    let surface = content.surface();
    let target = TargetId::Texture(id);

    let mut usage = TextureUsages::TEXTURE_BINDING;
    if !surface.format.is_depth() {
        usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    }
    if bindings_of(scene, id).any(BoundTexture::is_storage) {
        usage |= TextureUsages::STORAGE_BINDING;
    }

    let mut routes = scene.draws().filter_map(|draw| draw.route.as_deref());
    let is_drawn_into = scene.passes.iter().any(|pass| pass.target() == target)
        || routes.any(|route| route.views().any(|view| view.target == target));
    let is_turned_back =
        bindings_of(scene, id).any(|bound| bound.is_upturned && bound.is_written());
    if is_drawn_into
        || is_turned_back
        || surface.format.is_depth()
        || surface.samples > 1
        || !content.parts().is_empty()
    {
        usage |= TextureUsages::RENDER_ATTACHMENT;
    }
    usage
}

/// Of the texture that is drawn into, which under MSAA is another.
pub(super) fn usage_of_samples(scene: &Scene, id: TextureId) -> TextureUsages {
    let surface = scene.resources.texture(id).content.surface();
    if surface.samples == 1 {
        return usage(scene, id);
    }
    if is_read_by_drawing(surface)
        || bindings_of(scene, id).any(|bound| bound.access == TextureAccess::Samples)
    {
        return TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    }
    TextureUsages::RENDER_ATTACHMENT
}

/// The first that is known here. wgpu finds what a shader's own code needs.
pub(super) fn lack(job: &Job<'_>, allocator: &Allocator) -> Option<Lack> {
    let checker = Checker {
        scene: job.scene,
        allocator,
    };
    for (target, draw) in job.scene.targeted_draws() {
        if let Some(what) = checker.of_draw(target, draw) {
            return Some(Lack {
                what,
                span: draw.span,
            });
        }
    }
    let what = job
        .reads
        .iter()
        .find_map(|&read| checker.of_reading(read))?;
    Some(Lack {
        what,
        span: Span::default(),
    })
}

pub(super) fn unreadable_samples(format: Format) -> String {
    format!("multisampled textures of {format} whose samples can be read")
}

struct Checker<'a> {
    scene: &'a Scene,
    allocator: &'a Allocator,
}

impl Checker<'_> {
    fn of_draw(&self, target: TargetId, draw: &Draw) -> Option<String> {
        // Most draws are of this kind, and every adapter has all that they need.
        let resources = &self.scene.resources;
        let is_plain = |target| {
            resources.surface(target).format.is_plain() && resources.extent(target).layers == 1
        };
        if draw.route.is_none()
            && draw.stages().next().is_none()
            && is_plain(target)
            && draw.texture.map(TargetId::Texture).is_none_or(is_plain)
        {
            return None;
        }

        let route = draw.route_in(target);
        route
            .and_then(|route| self.of_route(&route, draw))
            .or_else(|| self.of_built_in_texture(draw))
            .or_else(|| self.of_points(draw))
            .or_else(|| draw.stages().find_map(|stage| self.of_stage(stage, draw)))
    }

    fn of_format(&self, target: TargetId) -> Option<String> {
        let format = self.scene.resources.surface(target).format;
        let missing = format.to_wgpu().required_features() - self.allocator.device.features();
        (!missing.is_empty()).then(|| format!("the format {format} ({missing})"))
    }

    fn of_route(&self, route: &Route, draw: &Draw) -> Option<String> {
        for view in route.views() {
            if let Some(what) = self.of_format(view.target) {
                return Some(what);
            }
            let Surface {
                format, samples, ..
            } = self.scene.resources.surface(view.target);
            let abilities = self.allocator.abilities(format.to_wgpu());
            if !abilities
                .allowed_usages
                .contains(TextureUsages::RENDER_ATTACHMENT)
            {
                return Some(format!("drawing into {format}"));
            }
            if !abilities.flags.sample_count_supported(samples) {
                return Some(format!("MSAA in {format}"));
            }
            // wgpu would leave the whole pass empty, and only log it.
            let is_read =
                |id| usage_of_samples(self.scene, id).contains(TextureUsages::TEXTURE_BINDING);
            if self.allocator.is_gl && samples > 1 && view.target.texture().is_some_and(is_read) {
                return Some(unreadable_samples(format));
            }
        }

        for output in route.colors.iter().flatten() {
            let format = self.scene.resources.surface(output.view.target).format;
            let is_blended = output.blend_in(draw) != wgpu::BlendState::REPLACE;
            let flags = self.allocator.abilities(format.to_wgpu()).flags;
            if is_blended && !flags.contains(TextureFormatFeatureFlags::BLENDABLE) {
                return Some(format!(
                    "blending in {format}, which `blend = \"replace\"` does without"
                ));
            }
        }
        None
    }

    /// Through OpenGL, wgpu draws every point as one pixel.
    fn of_points(&self, draw: &Draw) -> Option<String> {
        if !self.allocator.is_gl || draw.primitive != Primitive::Points {
            return None;
        }
        let program = draw.program.as_ref()?;
        may_widen_points(&program.vertex.module.ir)
            .then(|| "points of another size than 1".to_owned())
    }

    /// The built-in shader's texture is one that can be filtered, whether or not it is.
    fn of_built_in_texture(&self, draw: &Draw) -> Option<String> {
        let id = draw.built_in_texture()?;
        let format = self.scene.resources.texture(id).format();
        let flags = self.allocator.abilities(format.to_wgpu()).flags;
        self.of_format(TargetId::Texture(id)).or_else(|| {
            (!flags.contains(TextureFormatFeatureFlags::FILTERABLE))
                .then(|| format!("filtering of {format}"))
        })
    }

    fn of_stage(&self, stage: &EntryPoint, draw: &Draw) -> Option<String> {
        let ir = &stage.module.ir;
        for variable in stage.bound_variables() {
            let binding = draw
                .bindings()
                .iter()
                .find(|binding| binding.serves(stage, variable))?;
            let what = match (binding.resource, &ir.types[variable.ty].inner) {
                (Resource::Texture(bound), &TypeInner::Image { dim, arrayed, .. }) => {
                    self.of_texture(bound, Dimension::of_image(dim, arrayed), draw)
                }
                (Resource::Buffer(id), _) => self.of_buffer(id, ir, variable),
                _ => None,
            };
            if what.is_some() {
                return what;
            }
        }
        None
    }

    fn of_buffer(
        &self,
        id: BufferId,
        ir: &naga::Module,
        variable: &naga::GlobalVariable,
    ) -> Option<String> {
        let name = self.scene.resources.buffers.name_of(id)?;
        let is_misread = self.allocator.is_gl && !gl_layout::stays_in_place(ir, variable);
        is_misread.then(|| format!("a way to read the buffer `{name}` as the shader lays it out"))
    }

    fn of_texture(&self, bound: BoundTexture, seen_as: Dimension, draw: &Draw) -> Option<String> {
        let target = TargetId::Texture(bound.id);
        let format = self.scene.resources.surface(target).format;

        let usages = self.allocator.abilities(format.to_wgpu()).allowed_usages;
        if bound.is_storage() && !usages.contains(TextureUsages::STORAGE_BINDING) {
            return Some(format!("storage textures of {format}"));
        }
        if bound.is_upturned && !usages.contains(TextureUsages::RENDER_ATTACHMENT) {
            return Some(format!(
                "drawing into {format}, to turn it over for OpenGL's conventions"
            ));
        }
        if self.allocator.is_gl
            && let Some(what) = gl_views::lack(self.scene, draw, bound, seen_as)
        {
            return Some(what);
        }
        self.of_format(target)
    }

    fn of_reading(&self, read: Stored) -> Option<String> {
        let Stored::Plane(view) = read else {
            return None;
        };
        let resources = &self.scene.resources;
        let format = resources.surface(view.target).format;
        if self.allocator.is_gl && resources.extent(view.target).dimension.is_cube() {
            return Some("a way to read the face of a cube back".to_owned());
        }
        let usages = self.allocator.abilities(format.to_wgpu()).allowed_usages;
        if self.allocator.is_gl && !usages.contains(TextureUsages::RENDER_ATTACHMENT) {
            return Some(format!("a way to read {format} back"));
        }
        self.of_format(view.target)
    }
}

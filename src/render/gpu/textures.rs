//! The textures on the device that stand for one scene's frame, targets and pictures.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use glam::Vec4;
use wgpu::{LoadOp, Operations, StoreOp, TextureAspect, TextureUsages, TextureViewDimension};

use super::allocator::{Image, ImageShape};
use super::blit::Rows;
use super::ledger::Account;
use super::needs;
use super::scene_objects::SceneObjects;
use super::uploads::UploadKey;
use crate::base::timing;
use crate::picture::plane::Plane;
use crate::scene::program::{BoundTexture, TextureAccess};
use crate::scene::{
    Content, Dimension, Extent, Filling, Format, General, Surface, TargetId, Texels, TextureId,
    View,
};

/// What has been made of one scene's textures.
#[derive(Default)]
pub(super) struct SceneTextures {
    held: BTreeMap<TargetId, HeldTexture>,
    /// Copies with their rows in the other order, as they were before the latest pass.
    upturned: BTreeMap<TextureId, Image>,
}

struct HeldTexture {
    drawn: Image,
    /// Under MSAA, the mean of the samples, if the format has one.
    resolved: Option<Image>,
    /// A target with one plane is cleared by the first pass into it.
    awaits_clear: bool,
}

/// One layer of one mip level.
#[derive(Clone, Copy)]
pub(super) struct PlaneView<'a> {
    pub texture: &'a wgpu::Texture,
    pub layer: u32,
    pub mip: u32,
    /// Its texture is an array or a cube, even if of one layer.
    pub is_array: bool,
}

impl<'a> PlaneView<'a> {
    pub(super) fn new(image: &'a Image, layer: u32, mip: u32, extent: Extent) -> Self {
        Self {
            texture: image.texture(),
            layer,
            mip,
            is_array: extent.dimension == Dimension::Array || extent.dimension.is_cube(),
        }
    }

    pub(super) fn whole(image: &'a Image) -> Self {
        Self::new(image, 0, 0, Extent::SINGLE)
    }

    /// For drawing into. A volume's has all slices, of which one is chosen apart.
    pub(super) fn attachment(self) -> (wgpu::TextureView, Option<u32>) {
        let mut descriptor = wgpu::TextureViewDescriptor {
            base_mip_level: self.mip,
            mip_level_count: Some(1),
            ..Default::default()
        };
        if self.texture.dimension() == wgpu::TextureDimension::D3 {
            return (self.texture.create_view(&descriptor), Some(self.layer));
        }
        descriptor.dimension = Some(TextureViewDimension::D2);
        descriptor.base_array_layer = self.layer;
        descriptor.array_layer_count = Some(1);
        (self.texture.create_view(&descriptor), None)
    }
}

/// What a pass draws into at one place.
pub(super) struct Attached {
    pub view: wgpu::TextureView,
    pub slice: Option<u32>,
    pub resolved: Option<Image>,
    /// As a shader would write it, if this pass is to clear it.
    pub clear: Option<Vec4>,
}

impl Attached {
    pub(super) fn color(&self) -> wgpu::RenderPassColorAttachment<'_> {
        wgpu::RenderPassColorAttachment {
            view: &self.view,
            depth_slice: self.slice,
            resolve_target: self.resolved.as_deref().map(|view| &**view),
            ops: operations(self.clear.map(wgpu_color)),
        }
    }

    pub(super) fn depth(&self) -> wgpu::RenderPassDepthStencilAttachment<'_> {
        let has_stencil = self.view.texture().format().has_stencil_aspect();
        wgpu::RenderPassDepthStencilAttachment {
            view: &self.view,
            depth_ops: Some(operations(self.clear.map(|clear| clear.x))),
            stencil_ops: has_stencil.then(|| operations(self.clear.map(|_| 0))),
        }
    }

    pub(super) fn begin_alone(
        &self,
        encoder: &mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'static> {
        let descriptor = if self.view.texture().format().has_depth_aspect() {
            wgpu::RenderPassDescriptor {
                depth_stencil_attachment: Some(self.depth()),
                ..Default::default()
            }
        } else {
            wgpu::RenderPassDescriptor {
                color_attachments: &[Some(self.color())],
                ..Default::default()
            }
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }
}

pub(super) fn clearing_pass(
    encoder: &mut wgpu::CommandEncoder,
    plane: PlaneView<'_>,
    clear: Vec4,
) -> wgpu::RenderPass<'static> {
    let (view, slice) = plane.attachment();
    let attached = Attached {
        view,
        slice,
        resolved: None,
        clear: Some(clear),
    };
    attached.begin_alone(encoder)
}

fn operations<V>(clear: Option<V>) -> Operations<V> {
    Operations {
        load: clear.map_or(LoadOp::Load, LoadOp::Clear),
        store: StoreOp::Store,
    }
}

fn scratch_usage(surface: Surface) -> TextureUsages {
    let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    if !surface.format.is_depth() {
        usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    }
    usage
}

pub(super) fn wgpu_color(color: Vec4) -> wgpu::Color {
    let [r, g, b, a] = color.as_dvec4().to_array();
    wgpu::Color { r, g, b, a }
}

impl SceneObjects<'_, '_> {
    /// For a pass that is about to begin.
    pub(super) fn attach(&mut self, view: View) -> Attached {
        let resources = &self.job.scene.resources;
        let extent = resources.extent(view.target);
        let held = self.held(view.target);
        let (attachment, slice) = if extent == Extent::SINGLE {
            (wgpu::TextureView::clone(&held.drawn), None)
        } else {
            PlaneView::new(&held.drawn, view.layer, view.mip, extent).attachment()
        };
        Attached {
            view: attachment,
            slice,
            resolved: held.resolved.clone(),
            clear: mem::take(&mut held.awaits_clear)
                .then_some(resources.surface(view.target).clear),
        }
    }

    /// Brings a texture up to date, to be read or stored to. No pass may be open.
    pub(super) fn prepare(&mut self, target: TargetId) {
        if self.held(target).awaits_clear {
            let attached = self.attach(target.into());
            attached.begin_alone(self.encoder);
        }

        let resources = &self.job.scene.resources;
        let Some(id) = target.texture() else { return };
        for (layer, &part) in (0..).zip(resources.texture(id).content.parts()) {
            self.prepare(TargetId::Texture(part));
            let [from, to] = [TargetId::Texture(part), target].map(|each| self.result(each));
            let to = PlaneView::new(&to, layer, 0, resources.extent(target));
            self.blit(PlaneView::whole(&from), to, Rows::InOrder);
        }
    }

    /// As [`Self::prepare`], for what a shader gets.
    pub(super) fn prepare_bound(&mut self, bound: BoundTexture) {
        let target = TargetId::Texture(bound.id);
        self.prepare(target);
        if !bound.is_upturned {
            return;
        }

        let resources = &self.job.scene.resources;
        let extent = resources.extent(target);
        let upright = self.result(target);
        let surface = Surface {
            samples: 1,
            ..resources.surface(target)
        };
        let storage = upright.texture().usage() & TextureUsages::STORAGE_BINDING;
        let usage = scratch_usage(surface) | storage;
        let upturned = self.own(ImageShape::of(surface), extent, usage, "copy");
        self.turn_over([&upright, &upturned], extent.planes(), extent);
        self.textures.upturned.insert(bound.id, upturned);
    }

    /// After a pass, brings what it stored in an upturned copy back into the texture.
    pub(super) fn keep_stored(&mut self, bound: BoundTexture) {
        if !(bound.is_upturned && bound.is_written()) {
            return;
        }
        let target = TargetId::Texture(bound.id);
        let extent = self.job.scene.resources.extent(target);
        let upturned = self.textures.upturned[&bound.id].clone();
        let upright = self.result(target);

        let is_bound = |&(layer, mip): &(u32, u32)| bound.includes(View { target, layer, mip });
        let planes = extent.planes().filter(is_bound);
        self.turn_over([&upturned, &upright], planes, extent);
    }

    /// Copies from the first image to the second. Each plane is a layer and a mip.
    fn turn_over(
        &mut self,
        images: [&Image; 2],
        planes: impl Iterator<Item = (u32, u32)>,
        extent: Extent,
    ) {
        for (layer, mip) in planes {
            let [from, to] = images.map(|image| PlaneView::new(image, layer, mip, extent));
            self.blit(from, to, Rows::Reversed);
        }
    }

    /// It has been prepared.
    pub(super) fn bound_view(
        &mut self,
        bound: BoundTexture,
        dimension: TextureViewDimension,
    ) -> wgpu::TextureView {
        let target = TargetId::Texture(bound.id);
        let image = match bound.access {
            _ if bound.is_upturned => self.textures.upturned[&bound.id].clone(),
            TextureAccess::Samples => self.held(target).drawn.clone(),
            _ => self.result(target),
        };

        let format = image.texture().format();
        let is_plain = dimension == TextureViewDimension::D2 && !format.has_stencil_aspect();
        if is_plain && bound.layer.is_none() && bound.mip.is_none() {
            return wgpu::TextureView::clone(&image);
        }
        image.texture().create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            aspect: if format.has_depth_aspect() {
                TextureAspect::DepthOnly
            } else {
                TextureAspect::All
            },
            base_mip_level: bound.mip.unwrap_or(0),
            mip_level_count: bound.mip.map(|_| 1),
            base_array_layer: bound.layer.unwrap_or(0),
            array_layer_count: bound.layer.map(|_| 1),
            ..Default::default()
        })
    }

    /// A texture from which a buffer can be filled with this plane, and the plane's layer and mip in it.
    pub(super) fn copyable(&mut self, view: View) -> (Image, u32, u32) {
        self.prepare(view.target);
        let image = self.result(view.target);
        let resources = &self.job.scene.resources;
        let surface = resources.surface_of(view);
        if !needs::is_read_by_drawing(surface) {
            return (image, view.layer, view.mip);
        }

        let format = if surface.format.is_depth() {
            Format::ONE_WORD
        } else {
            surface.format
        };
        let copy = self.scratch(Surface::of_picture(surface.size, format));
        let from = PlaneView::new(&image, view.layer, view.mip, resources.extent(view.target));
        self.blit(from, PlaneView::whole(&copy), Rows::InOrder);
        (copy, 0, 0)
    }

    fn blit(&mut self, from: PlaneView<'_>, to: PlaneView<'_>, rows: Rows) {
        self.blitter
            .copy(self.allocator, self.encoder, from, to, rows);
    }

    /// With one sample a pixel, if its format is resolved.
    fn result(&mut self, target: TargetId) -> Image {
        let held = self.held(target);
        held.resolved.as_ref().unwrap_or(&held.drawn).clone()
    }

    fn held(&mut self, target: TargetId) -> &mut HeldTexture {
        if !self.textures.held.contains_key(&target) {
            let made = match target {
                TargetId::Frame => self.make_frame(),
                TargetId::Texture(id) => self.make_texture(id),
            };
            self.textures.held.insert(target, made);
        }
        self.textures
            .held
            .get_mut(&target)
            .expect("it was just made")
    }

    fn make_frame(&mut self) -> HeldTexture {
        let shape = ImageShape::of(self.job.scene.resources.frame);
        let mut resolved = None;
        if shape.samples > 1 {
            resolved = Some(self.pooled(ImageShape {
                samples: 1,
                ..shape
            }));
        }
        HeldTexture {
            drawn: self.pooled(shape),
            resolved,
            awaits_clear: true,
        }
    }

    fn make_texture(&mut self, id: TextureId) -> HeldTexture {
        let scene = self.job.scene;
        let texture = scene.resources.texture(id);
        let surface = texture.content.surface();
        let extent = texture.content.extent();
        let usage = needs::usage(scene, id);

        let kind = if texture.content.is_render_target() {
            "target"
        } else {
            "texture"
        };
        let label = format!("{kind} {}", texture.name);
        if let Some(key) = UploadKey::of(&texture.content, usage) {
            return HeldTexture {
                drawn: self.upload(key, &texture.content, usage, &label),
                resolved: None,
                awaits_clear: false,
            };
        }

        let mut held = HeldTexture {
            drawn: self.own(
                ImageShape::of(surface),
                extent,
                needs::usage_of_samples(scene, id),
                &label,
            ),
            resolved: None,
            awaits_clear: false,
        };
        if surface.samples > 1 && surface.format.can_blend() {
            let shape = ImageShape::of(Surface {
                samples: 1,
                ..surface
            });
            held.resolved = Some(self.own(shape, extent, usage, &label));
        }

        if !texture.content.is_render_target() {
            self.write_values(&held.drawn, &texture.content);
        } else if extent == Extent::SINGLE && usage.contains(TextureUsages::RENDER_ATTACHMENT) {
            held.awaits_clear = true;
        } else {
            self.clear(&held.drawn, surface, extent);
        }
        held
    }

    /// The pool's copy of a picture that is only read.
    fn upload(
        &mut self,
        key: UploadKey,
        content: &Content,
        usage: TextureUsages,
        label: &str,
    ) -> Image {
        let image = self.allocator.uploads.find(&key).unwrap_or_else(|| {
            let _scope = timing::scope("upload");
            let shape = ImageShape::of(content.surface());
            let image = self
                .allocator
                .image(shape, content.extent(), usage, Account::Pool, label);
            self.write_values(&image, content);
            self.allocator.uploads.add(key, image.clone());
            image
        });
        self.batch
            .borrow(&image, &self.allocator.ledger, self.job.case, label);
        image
    }

    fn write_values(&mut self, image: &Image, content: &Content) {
        match content {
            Content::Texels(texels) => self.write_picture(image, texels),
            Content::General(General {
                filling: Filling::Planes(planes),
                extent,
                ..
            }) => self.write_planes(image, planes, *extent),
            _ => {}
        }
    }

    fn write_picture(&self, image: &Image, texels: &Texels) {
        for (mip, level) in (0..).zip(&texels.levels) {
            let mut level = level.clone();
            if texels.format.is_bgra() {
                level = Arc::new(level.map(|[r, g, b, a]| [b, g, r, a]));
            }
            self.allocator
                .write_plane(image, 0, mip, level.size(), level.bytes());
        }
    }

    fn write_planes(&mut self, image: &Image, planes: &[Plane], extent: Extent) {
        for ((layer, mip), plane) in extent.planes().zip(planes) {
            if !plane.format.is_depth() {
                self.allocator
                    .write_plane(image, layer, mip, plane.size, &plane.bytes);
                continue;
            }
            // Depth cannot be written, only drawn.
            let bits = self.scratch(Surface::of_picture(plane.size, Format::ONE_WORD));
            self.allocator
                .write_plane(&bits, 0, 0, plane.size, &plane.bytes);
            self.blit(
                PlaneView::whole(&bits),
                PlaneView::new(image, layer, mip, extent),
                Rows::InOrder,
            );
        }
    }

    fn clear(&mut self, image: &Image, surface: Surface, extent: Extent) {
        let can_be_drawn = image
            .texture()
            .usage()
            .contains(TextureUsages::RENDER_ATTACHMENT);
        let texel = surface.format.encode(surface.clear).as_dvec4().to_array();
        for (layer, mip) in extent.planes() {
            if can_be_drawn {
                clearing_pass(
                    self.encoder,
                    PlaneView::new(image, layer, mip, extent),
                    surface.clear,
                );
                continue;
            }
            let size = surface.at_mip(mip).size;
            let mut bytes = Vec::new();
            surface.format.codec().write(texel, &mut bytes);
            self.allocator
                .write_plane(image, layer, mip, size, &bytes.repeat(size.area()));
        }
    }

    fn scratch(&mut self, surface: Surface) -> Image {
        let usage = scratch_usage(surface);
        self.own(ImageShape::of(surface), Extent::SINGLE, usage, "copy")
    }

    /// Charged to the case.
    pub(super) fn own(
        &mut self,
        shape: ImageShape,
        extent: Extent,
        usage: TextureUsages,
        label: &str,
    ) -> Image {
        let image = self
            .allocator
            .image(shape, extent, usage, Account::Case(self.job.case), label);
        self.batch.keep(image)
    }

    pub(super) fn pooled(&mut self, shape: ImageShape) -> Image {
        let image = self.allocator.frame_attachment(shape);
        self.batch.keep(image)
    }
}

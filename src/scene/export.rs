//! A scene as versioned JSON, for external renderers. `docs/your-frames.md` describes the format.
//!
//! Everything is spelt out key by key, so that the format does not change when our types or wgpu's do.

use base64::Engine;
use serde_json::{Value, json};

use super::state::{Depth, Stencil};
use super::{
    Content, Draw, Filling, General, Route, Scene, Surface, TargetId, Texels, Texture, Vertex, View,
};
use crate::base::words::rounded;
use crate::picture::encode;

const VERSION: u32 = 1;

/// Rounding hides the trip through f32 clip space, so that a whole pixel reads as one.
const PIXEL_PLACES: i32 = 3;

pub(crate) fn to_json(scene: &Scene) -> Value {
    let resources = &scene.resources;
    let mut document = surface(resources.frame);
    document["version"] = VERSION.into();
    document["depth_format"] = json!(resources.frame_depth().format);
    document["depth_clear"] = resources.frame_depth().clear.into();
    document["textures"] = resources.textures.iter().map(texture).collect();
    document["draws"] = scene
        .targeted_draws()
        .map(|(target, each)| draw(target, each))
        .collect();
    document
}

fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

fn surface(surface: Surface) -> Value {
    json!({
        "size": surface.size,
        "format": surface.format,
        "clear": surface.clear,
        "msaa": surface.samples,
    })
}

fn texture(texture: &Texture) -> Value {
    match &texture.content {
        Content::Target(target) => {
            let mut value = surface(*target);
            value["name"] = texture.name.as_str().into();
            value["target"] = true.into();
            value
        }
        Content::Texels(texels) => picture(&texture.name, texels),
        Content::General(general) => general_texture(&texture.name, general),
    }
}

fn general_texture(name: &str, general: &General) -> Value {
    let mut value = surface(general.surface);
    value["name"] = name.into();
    value["target"] = matches!(general.filling, Filling::Draws).into();
    value["dimension"] = general.extent.dimension.name().into();
    value["layers"] = general.extent.layers.into();
    value["mips"] = general.extent.mips.into();
    match &general.filling {
        Filling::Draws => {}
        Filling::Planes(planes) => {
            value["planes"] = planes.iter().map(|plane| base64(&plane.bytes)).collect()
        }
        Filling::Parts(parts) => value["parts"] = json!(parts),
    }
    value
}

fn view(view: View) -> Value {
    json!({ "texture": view.target.texture(), "layer": view.layer, "mip": view.mip })
}

fn route(route: &Route) -> Value {
    let colors = route
        .colors
        .iter()
        .map(|output| output.map(|output| view(output.view)));
    json!({ "colors": colors.collect::<Value>(), "depth": route.depth.map(view) })
}

fn picture(name: &str, texels: &Texels) -> Value {
    let full = &texels.levels[0];
    let mipmaps: Vec<String> = texels.levels[1..]
        .iter()
        .map(|level| base64(level.bytes()))
        .collect();
    let mut value = json!({
        "name": name,
        "size": full.size(),
        "format": texels.format,
        "target": false,
        "rgba": base64(full.bytes()),
        "mipmaps": mipmaps,
    });
    if texels.indexed
        && let Some((palette, indices)) = encode::palette(full)
    {
        value["palette"] = json!(palette);
        value["indices"] = base64(&indices).into();
    }
    value
}

fn draw(target: TargetId, draw: &Draw) -> Value {
    let state = &draw.state;
    let viewport = state.viewport;
    let vertices: Value = draw
        .vertices
        .iter()
        .map(|each| vertex(draw, each))
        .collect();
    let mut value = json!({
        "name": draw.name,
        "kind": draw.kind,
        "target": target.texture(),
        "primitive": draw.primitive,
        "vertices": vertices,
        "indices": draw.indices,
        "view_projection": draw.projection * draw.view,
        "texture": draw.texture,
        "filter": draw.sampler.filter,
        "mip_filter": draw.sampler.mip_filter,
        "wrap": draw.sampler.wrap,
        "blend": {
            "color": blend(state.blend.color),
            "alpha": blend(state.blend.alpha),
            "constant": state.blend_constant,
        },
        "color_write": state.color_write,
        "cull": state.cull,
        "scissor": state.scissor,
        "centroid": state.centroid,
        "viewport": [viewport.x, viewport.y, viewport.width, viewport.height],
        "depth": state.depth.map(depth),
        "stencil": state.stencil.map(stencil),
        "shader": draw.shader_file(),
    });
    if let Some(own) = &draw.route {
        value["attachments"] = route(own);
    }
    if let Some(filter) = draw.sampler.min_filter {
        value["min_filter"] = json!(filter);
    }
    if let Some(dispatch) = &draw.dispatch {
        value["workgroups"] = json!(dispatch.workgroups);
    }
    value
}

fn vertex(draw: &Draw, vertex: &Vertex) -> Value {
    let on_screen = draw.on_screen(vertex);
    let pixel = on_screen.map(|at| [rounded(at.x, PIXEL_PLACES), rounded(at.y, PIXEL_PLACES)]);
    json!({
        "position": vertex.position,
        "clip": draw.clip(vertex).0,
        "pixel": pixel,
        "color": vertex.color,
        "uv": vertex.uv,
        "normal": vertex.normal,
    })
}

fn blend(component: wgpu::BlendComponent) -> Value {
    json!({
        "src": component.src_factor,
        "dst": component.dst_factor,
        "op": component.operation,
    })
}

fn depth(depth: Depth) -> Value {
    json!({
        "compare": depth.compare,
        "write": depth.write,
        "bias": depth.bias.constant,
        "slope_bias": depth.bias.slope_scale,
        "bias_clamp": depth.bias.clamp,
    })
}

fn stencil(stencil: Stencil) -> Value {
    json!({
        "compare": stencil.face.compare,
        "pass": stencil.face.pass_op,
        "fail": stencil.face.fail_op,
        "depth_fail": stencil.face.depth_fail_op,
        "reference": stencil.reference,
        "read_mask": stencil.read_mask,
        "write_mask": stencil.write_mask,
    })
}

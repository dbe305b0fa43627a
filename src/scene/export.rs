//! A scene as versioned JSON, for external renderers. `docs/your-frames.md` describes the format.

use base64::Engine;
use serde_json::{Value, json};

use super::state::State;
use super::{Content, Draw, Scene, Surface, Texture, Vertex};
use crate::base::words::rounded;
use crate::picture::encode;

const VERSION: u32 = 1;

pub(crate) fn to_json(scene: &Scene) -> Value {
    let mut document = surface(scene.frame);
    document["version"] = VERSION.into();
    document["depth_format"] = json!(scene.depth_format);
    document["depth_clear"] = scene.depth_clear.into();
    document["textures"] = scene.textures.iter().map(texture).collect();
    document["draws"] = scene.draws.iter().map(draw).collect();
    document
}

fn surface(surface: Surface) -> Value {
    json!({ "size": surface.size, "format": surface.format, "clear": surface.clear, "msaa": surface.samples })
}

fn texture(texture: &Texture) -> Value {
    let base64 = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes);
    match &texture.content {
        Content::Target(target) => {
            let mut value = surface(*target);
            value["name"] = texture.name.as_str().into();
            value["target"] = true.into();
            value
        }
        Content::Texels(texels) => {
            let mipmaps: Vec<String> = texels.levels[1..]
                .iter()
                .map(|level| base64(level.bytes()))
                .collect();
            let mut value = json!({
                "name": texture.name, "size": texture.size(), "format": texels.format, "target": false,
                "rgba": base64(texels.levels[0].bytes()), "mipmaps": mipmaps,
            });
            if let Some((palette, indices)) = texels
                .indexed
                .then(|| encode::palette(&texels.levels[0]))
                .flatten()
            {
                value["palette"] = json!(palette);
                value["indices"] = base64(&indices).into();
            }
            value
        }
    }
}

fn draw(draw: &Draw) -> Value {
    let vertex = |vertex: &Vertex| {
        // Rounding hides the trip through f32 clip space, so that a whole pixel reads as one.
        let pixel = draw
            .on_screen(vertex)
            .map(|at| [rounded(at.x, 3), rounded(at.y, 3)]);
        json!({
            "position": vertex.position, "clip": draw.clip(vertex).0, "pixel": pixel,
            "color": vertex.color, "uv": vertex.uv, "normal": vertex.normal,
        })
    };
    // Spelt out key by key, so that the format does not change when wgpu's types do.
    let State {
        blend,
        blend_constant,
        color_write,
        cull,
        scissor,
        viewport,
        depth,
        stencil,
        centroid,
    } = draw.state;
    let component = |part: wgpu::BlendComponent| json!({ "src": part.src_factor, "dst": part.dst_factor, "op": part.operation });
    json!({
        "name": draw.name, "kind": draw.kind, "target": draw.target, "primitive": draw.primitive,
        "vertices": draw.vertices.iter().map(vertex).collect::<Value>(), "indices": draw.indices,
        "view_projection": draw.projection * draw.view,
        "texture": draw.texture, "filter": draw.sampler.filter, "mip_filter": draw.sampler.mip_filter, "wrap": draw.sampler.wrap,
        "blend": { "color": component(blend.color), "alpha": component(blend.alpha), "constant": blend_constant },
        "color_write": color_write, "cull": cull, "scissor": scissor, "centroid": centroid,
        "viewport": [viewport.x, viewport.y, viewport.width, viewport.height],
        "depth": depth.map(|depth| json!({
            "compare": depth.compare, "write": depth.write,
            "bias": depth.bias.constant, "slope_bias": depth.bias.slope_scale, "bias_clamp": depth.bias.clamp,
        })),
        "stencil": stencil.map(|stencil| json!({
            "compare": stencil.face.compare, "pass": stencil.face.pass_op, "fail": stencil.face.fail_op,
            "depth_fail": stencil.face.depth_fail_op, "reference": stencil.reference,
            "read_mask": stencil.read_mask, "write_mask": stencil.write_mask,
        })),
        "shader": draw.program.as_ref().map(|program| &program.fragment.module.file),
    })
}

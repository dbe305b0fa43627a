//! `inspect --pixel` through own shaders and passes.

use serde_json::json;

use super::with_shader;

#[test]
fn a_pixel_is_followed_to_the_texel_that_its_shader_read() {
    let project = with_shader(
        "@fragment fn lamp(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(at.xy * 4.0, -1.0, 1.0); }

        @group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var s: sampler;
        fn mirrored(image: texture_2d<f32>, uv: vec2f) -> vec4f { return textureSample(image, s, vec2f(1.0 - uv.x, uv.y)); }
        @fragment fn show(@location(0) uv: vec2f) -> @location(0) vec4f { return mirrored(t, uv) * vec4f(0.5, 0.5, 0.5, 1.0); }",
        "texture.hdr = { size = [4, 4], format = 'rgba16float' }
        draw = [
            { kind = 'fullscreen', shader = 's.wgsl', fragment_entry = 'lamp', target = 'hdr' },
            { kind = 'fullscreen', shader = 's.wgsl', fragment_entry = 'show', texture = 'hdr' },
        ]
        expect = [{ kind = 'finite' }]",
    );

    for adapter in project.adapters() {
        let command = format!("inspect cases/a.toml --pixel 0,1 --adapter {adapter}");
        let passes = &project.run_json(&command).exits(0).json()["pixel"]["passes"];

        let shown = &passes[0]["steps"][0];
        assert_eq!(
            shown["fragments"][0]["reads"][0]["texel"],
            json!({ "x": 3, "y": 1 })
        );
        assert_eq!(
            shown["fragments"][0]["output"],
            json!([7.0, 3.0, -0.5, 1.0])
        );
        assert_eq!(shown["stored"], json!([1.0, 1.0, 0.0, 1.0]));

        assert_eq!(passes[1]["target"], "hdr");
        assert_eq!(
            passes[1]["steps"][0]["fragments"][0]["output"],
            json!([14.0, 6.0, -1.0, 1.0])
        );
        project
            .run(&command)
            .says("`hdr` at (3, 1)")
            .says("the shader put out [7, 3, -0.5, 1]");
    }
}

#[test]
fn no_texel_is_named_that_the_shader_never_read() {
    let project = with_shader(
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(t, vec2i(3, 2), 0); }",
        "texture.t = { pattern = 'coords', size = [4, 4] }
        draw = [{ kind = 'sprite', texture = 't', at = [0, 0], shader = 's.wgsl' }]
        expect = [{ kind = 'finite' }]",
    );
    project
        .run("inspect cases/a.toml --pixel 1,1")
        .exits(0)
        .says("in texel (3, 2)")
        .never_says("texel (1, 1)");
}

//! Parts of textures as shaders see them. Each is right, or OpenGL says that it lacks it.

use super::{passes_on_every_adapter, passes_or_opengl_lacks, with_shader};

const RED_AND_GREEN: &str = "expect = [{ kind = 'fill', color = [255, 255, 0] }]";

/// Level 0 is red and level 1 is green.
const CHAIN: &str = "texture.t = { size = [4, 4], mips = 2, clear = 'red' }";
const FILL_LEVEL_1: &str = "{ kind = 'fullscreen', color = 'lime', target = 't', mip = 1 }";

#[test]
fn two_levels_are_read_in_one_draw() {
    let shader = "@group(0) @binding(0) var a: texture_2d<f32>;
        @group(0) @binding(1) var b: texture_2d<f32>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(a, vec2i(), 0) + textureLoad(b, vec2i(), 0); }";
    for first in ["'t'", "{ texture = 't', mip = 0 }"] {
        let adding = format!(
            "{{ kind = 'fullscreen', shader = 's.wgsl', bind = {{ a = {first}, b = {{ texture = 't', mip = 1 }} }} }}"
        );
        let rest = format!("{CHAIN}\ndraw = [{FILL_LEVEL_1}, {adding}]\n{RED_AND_GREEN}");
        passes_or_opengl_lacks(&with_shader(shader, &rest), "different mip levels");
    }
}

#[test]
fn one_level_is_stored_from_another() {
    let shader = "@group(0) @binding(0) var a: texture_2d<f32>;
        @group(0) @binding(1) var b: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(2, 2) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(b, id.xy, textureLoad(a, id.xy, 0).bgra);
        }";
    let rest = format!(
        "{CHAIN}
        draw = [{{ kind = 'compute', shader = 's.wgsl', workgroups = 1, bind = {{ a = {{ texture = 't', mip = 0 }}, b = {{ texture = 't', mip = 1 }} }} }}]
        expect = [{{ kind = 'fill', target = 't', mip = 1, color = 'blue' }}]"
    );
    passes_or_opengl_lacks(&with_shader(shader, &rest), "different mip levels");
}

#[test]
fn one_layer_is_read_as_an_array() {
    let shader = "@group(0) @binding(0) var a: texture_2d_array<f32>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(a, vec2i(), 0, 0); }";
    let rest = format!(
        "texture.t = {{ dimension = '2d-array', size = [4, 4], layers = 2 }}
        draw = [
            {{ kind = 'fullscreen', color = 'yellow', target = 't', layer = 1 }},
            {{ kind = 'fullscreen', shader = 's.wgsl', bind.a = {{ texture = 't', layer = 1 }} }},
        ]
        {RED_AND_GREEN}"
    );
    passes_or_opengl_lacks(&with_shader(shader, &rest), "one layer of an array");
}

#[test]
fn a_row_is_read() {
    let shader = "@group(0) @binding(0) var a: texture_1d<f32>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(a, 1, 0); }";
    let rest = format!(
        "texture.t = {{ dimension = '1d', size = [2, 1], values = [0, 0, 1, 1, 1, 1, 0, 1] }}
        draw = [{{ kind = 'fullscreen', shader = 's.wgsl', bind.a = 't' }}]
        {RED_AND_GREEN}"
    );
    passes_or_opengl_lacks(&with_shader(shader, &rest), "1d textures");
}

#[test]
fn opengl_counts_the_rows_of_an_image_from_the_bottom() {
    let project = with_shader(
        "",
        "texture.t = { size = [1, 2], clear = 'blue' }
        draw = [
            { kind = 'compute', shader = 's.comp', workgroups = 1, bind.image = 't', conventions = 'opengl' },
            { kind = 'fullscreen', shader = 's.frag', bind.t = 't', conventions = 'opengl' },
        ]
        expect = [
            { kind = 'mask', target = 't', rows = ['b', 'r'], legend = { r = 'red', b = 'blue' } },
            { kind = 'fill', color = 'red' },
        ]",
    );
    project.write(
        "cases/s.comp",
        "#version 430
        layout(local_size_x = 1) in;
        layout(rgba8) writeonly uniform image2D image;
        void main() { imageStore(image, ivec2(0), vec4(1, 0, 0, 1)); }",
    );
    project.write(
        "cases/s.frag",
        "#version 330
        uniform sampler2D t; out vec4 color;
        void main() { color = texelFetch(t, ivec2(0), 0); }",
    );
    passes_on_every_adapter(&project);
}

#[test]
fn glsl_stores_into_an_array_and_fetches_from_it() {
    let project = with_shader(
        "",
        &format!(
            "texture.t = {{ dimension = '2d-array', size = [1, 1], layers = 2 }}
            draw = [
                {{ kind = 'compute', shader = 's.comp', workgroups = 1, bind.image = 't' }},
                {{ kind = 'fullscreen', shader = 's.frag', bind.t = 't' }},
            ]
            {RED_AND_GREEN}"
        ),
    );
    // Neither has an `ivec2`, which naga counts on.
    project.write(
        "cases/s.comp",
        "#version 430
        layout(local_size_x = 1) in;
        layout(rgba8) writeonly uniform image2DArray image;
        void main() { imageStore(image, ivec3(0, 0, 1), vec4(1, 1, 0, 1)); }",
    );
    project.write(
        "cases/s.frag",
        "#version 330
        uniform sampler2DArray t; out vec4 color;
        void main() { color = texelFetch(t, ivec3(0, 0, 1), 0); }",
    );
    passes_on_every_adapter(&project);
}

//! Arrays, cubes, volumes and mip levels.

use super::{passes_on_every_adapter, passes_or_opengl_lacks, with_shader};

/// Column x of the frame shows layer x.
fn reading(ty: &str, load: &str) -> String {
    format!(
        "@group(0) @binding(0) var t: {ty};
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{ return textureLoad(t, {load}, 0); }}"
    )
}

const SHOWING: &str = "{ kind = 'rect', rect = [0, 0, 2, 1], shader = 's.wgsl', bind.t = 't' }";
const RED_THEN_BLUE: &str =
    "expect = [{ kind = 'mask', rows = ['rb'], legend = { r = 'red', b = 'blue' } }]";

fn kinds() -> [(&'static str, String); 2] {
    [
        (
            "2d-array",
            reading("texture_2d_array<f32>", "vec2i(), i32(at.x)"),
        ),
        ("3d", reading("texture_3d<f32>", "vec3i(0, 0, i32(at.x))")),
    ]
}

#[test]
fn layers_come_from_pictures_or_from_targets() {
    for (dimension, shader) in kinds() {
        for parts in [
            "texture.a = { size = [1, 1], values = [1, 0, 0, 1] }\ntexture.b = { rows = ['b'], legend.b = 'blue' }",
            "texture.a = { size = [2, 2], clear = 'red' }\ntexture.b = { size = [2, 2], clear = 'blue' }",
        ] {
            let whole = format!("texture.t = {{ dimension = '{dimension}', layers = ['a', 'b'] }}");
            passes_on_every_adapter(&with_shader(
                &shader,
                &format!("{parts}\n{whole}\ndraw = [{SHOWING}]\n{RED_THEN_BLUE}"),
            ));
        }
    }
}

#[test]
fn a_draw_goes_into_one_layer() {
    for (dimension, shader) in kinds() {
        passes_on_every_adapter(&with_shader(
            &shader,
            &format!(
                "texture.t = {{ dimension = '{dimension}', size = [2, 2], layers = 2, clear = 'red' }}
                draw = [{{ kind = 'fullscreen', color = 'blue', target = 't', layer = 1 }}, {SHOWING}]
                {RED_THEN_BLUE}"
            ),
        ));
    }
}

#[test]
fn a_face_of_a_cube_is_judged_by_its_layer() {
    let project = with_shader(
        "",
        "texture.t = { dimension = 'cube', size = [2, 2] }
        draw = [{ kind = 'fullscreen', color = 'blue', target = 't', layer = 4 }]
        expect = [
            { kind = 'fill', target = 't', layer = 4, color = 'blue' },
            { kind = 'fill', target = 't', layer = 3, color = 'black' },
        ]",
    );
    passes_or_opengl_lacks(&project, "the face of a cube");

    project.edit("cases/a.toml", " layer = 4, color", " color");
    project
        .run("run")
        .exits(2)
        .says("`t` has 6 layers; choose one with `layer`");
}

#[test]
fn one_mip_level_is_made_from_the_one_before() {
    passes_on_every_adapter(&with_shader(
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return textureLoad(t, vec2i(at.xy) * 2, 0) * vec4f(3.0, 3.0, 3.0, 1.0);
        }",
        "texture.t = { size = [4, 4], mips = 2, format = 'rgba16float' }
        draw = [
            { kind = 'rect', rect = [2, 0, 2, 2], color = 'red', target = 't' },
            { kind = 'fullscreen', shader = 's.wgsl', bind.t = { texture = 't', mip = 0 }, target = 't', mip = 1 },
        ]
        expect = [
            { kind = 'value', target = 't', mip = 1, at = [1, 0], equals = [3, 0, 0] },
            { kind = 'value', target = 't', mip = 1, at = [0, 0], equals = [0, 0, 0] },
        ]",
    ));
}

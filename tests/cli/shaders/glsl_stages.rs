//! What passes into, between and out of GLSL stages.

use super::fullscreen::with_fullscreen;
use crate::support::{Project, case};

const BOTH_FILES: &str = "shader = 'a.frag'\nvertex_shader = 'a.vert'";

fn with_stages(keys: &str, vertex: &str, fragment: &str, color: &str) -> Project {
    let project = with_fullscreen(&format!("{BOTH_FILES}\n{keys}"), color);
    project.write("shaders/a.vert", vertex);
    project.write("shaders/a.frag", fragment);
    project
}

#[test]
fn blocks_matrices_and_arrays_pass_by_name() {
    let vertex = "#version 330
        in vec2 position; in vec4 never_read;
        out float unwanted; out mat3 basis; out Data { float levels[2]; flat int id; } data;
        void main() {
            basis = mat3(0.0); basis[2].y = 0.2; data.levels[1] = 0.4; data.id = 153;
            gl_Position = vec4(position, 0, 1);
        }";
    let fragment = "#version 330
        in vec2 idle;
        in Data { float levels[2]; flat int id; } given;
        in mat3 basis;
        out vec3 color;
        void main() { color = vec3(basis[2].y, given.levels[1], given.id / 255.0); }";
    let project = with_stages("", vertex, fragment, "[51, 102, 153]");
    project.run("run").exits(0);

    project.edit("shaders/a.frag", "basis[2].y", "idle.x");
    project
        .run("run")
        .exits(2)
        .says("a.frag:2")
        .says("a.vert does not put it out");

    project.edit("shaders/a.frag", "idle", "unwanted");
    project
        .run("run")
        .exits(2)
        .says("`unwanted` is `float` here, and `vec2` in the fragment stage");
}

#[test]
fn a_fixed_function_vertex_shader_runs() {
    let vertex = "void main() {
        gl_Position = ftransform(); gl_FrontColor = gl_Color * 4.0; gl_TexCoord[1] = vec4(0.4); }";
    let fragment =
        "void main() { gl_FragColor = vec4(gl_Color.r * 0.2, gl_TexCoord[1].x, 0.0, 1.0); }";
    let keys = "uniforms.gl_ModelViewProjectionMatrix = '@identity'";

    // The colour is clamped to 1 between the stages.
    with_stages(keys, vertex, fragment, "[51, 102, 0]")
        .run("run")
        .exits(0);
}

#[test]
fn stages_may_see_one_buffer_differently() {
    let vertex = "#version 450
        layout(push_constant) uniform P { float zoom; } p;
        void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * p.zoom - 1.0, 0, 1); }";
    let fragment = "#version 450
        layout(push_constant) uniform P { layout(offset = 64) vec4 tint; } p;
        layout(location = 0) out vec4 color;
        void main() { color = p.tint; }";
    let project = with_stages(
        "uniforms.p = { zoom = 4, tint = 'teal' }",
        vertex,
        fragment,
        "'teal'",
    );
    project.run("run").exits(0);

    project.edit("cases/a.toml", "zoom = 4", "zoom = 4, zom = 1");
    project.run("run").exits(2).says("did you mean `zoom`?");
}

#[test]
fn one_file_holds_both_stages() {
    let shader = "
        #if defined(VERTEX)
        #define PASSED varying
        attribute vec4 VertexCoord; attribute vec4 COLOR; PASSED float level;
        void main() { gl_Position = VertexCoord; level = LEVEL; }
        #elif defined(FRAGMENT)
        varying float level;
        void main() { gl_FragColor = vec4(level, LEVEL, 0.0, 1.0); }
        #endif";
    let keys = "
        shader = 'a.glsl'
        inputs = ['position', 'color']
        defines.LEVEL = 0.2
        vertex_defines.VERTEX = true
        fragment_defines = { FRAGMENT = true, LEVEL = 0.4 }";
    let project = with_fullscreen(keys, "[51, 102, 0]");
    project.write("shaders/a.glsl", shader);

    project.run("run").exits(0);
}

#[test]
fn samplers_live_in_arrays_and_structs_and_go_to_functions() {
    let shader = "#version 400
        struct Material { float gain; sampler2D diffuse; float bias; };
        uniform Material material; uniform sampler2D maps[3]; uniform int chosen;
        out vec4 color;
        vec4 read(sampler2D map) { return texelFetch(map, textureSize(map, 0) - 1, 0); }
        float red(Material m) { return texture(m.diffuse, vec2(0.5)).r * m.gain + m.bias; }
        void main() { color = vec4(red(material), read(maps[chosen]).g, read(maps[0]).b, 1); }";
    let keys = "
        shader = 'a.frag'
        uniforms = { material = { gain = 3, bias = 0.2 }, chosen = 1 }
        bind = { material.diffuse = 't', maps = ['t', 'other', 't'] }
        samplers.maps.filter = 'linear'
        [texture.other]
        rows = ['a']
        legend.a = [1, 2, 3]";
    let project = with_fullscreen(keys, "[81, 2, 30]");
    project.write("shaders/a.frag", shader);
    project.run("run").exits(0);

    project.edit("cases/a.toml", "'other', 't']", "'other']");
    project.run("run").exits(2).says("add `bind.\"maps[2]\" = ");
}

/// A frame of one column and two rows, which must have these colours.
fn two_rows(draws: &str, top: &str, bottom: &str) -> Project {
    let rest = format!(
        "texture.target.size = [1, 2]
        expect = [
            {{ kind = 'pixel', at = [0, 0], color = {top} }},
            {{ kind = 'pixel', at = [0, 1], color = {bottom} }},
        ]
        {draws}"
    );
    Project::with_case(&case([1, 2], &rest))
}

#[test]
fn opengl_counts_rows_from_the_bottom() {
    let shader =
        "void main() { gl_FragColor = vec4(gl_FragCoord.y * 0.4, dFdy(gl_FragCoord.y), 0, 1); }";
    let draw = "draw = [{ kind = 'fullscreen', shader = 'a.frag', conventions = 'opengl' }]";
    let project = two_rows(draw, "[153, 255, 0]", "[51, 255, 0]");
    project.write("shaders/a.frag", shader);
    project.run("run").exits(0);

    project.edit("cases/a.toml", "'opengl'", "'webgpu'");
    project.run("run").exits(1);
}

#[test]
fn an_opengl_pass_reads_a_target_upright() {
    let draws = "draw = [
        { kind = 'rect', rect = [0, 0, 1, 1], color = 'yellow', target = 'target' },
        { kind = 'fullscreen', shader = 'a.frag', conventions = 'opengl', bind.scene = 'target' },
    ]";
    let shader = "#version 330
        uniform sampler2D scene; in vec2 uv; out vec4 color;
        void main() { color = vec4(texture(scene, uv).r, texelFetch(scene, ivec2(gl_FragCoord.xy), 0).g, 0, 1); }";
    let project = two_rows(draws, "'yellow'", "'black'");
    project.write("shaders/a.frag", shader);

    project.run("run").exits(0);
}

#[test]
fn clip_space_follows_the_conventions() {
    // It covers the half of clip space where y is above 0, at a z that only OpenGL shows.
    let vertex = "#version 330
        uniform float z;
        void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - vec2(1, 0), z, 1); }";
    let fragment = "void main() { gl_FragColor = vec4(gl_FragCoord.z, 1, 0, 1); }";
    let expected = [
        ("opengl", "-0.6", "[51, 255, 0]", "'black'"),
        ("webgpu", "-0.6", "'black'", "'black'"),
        ("vulkan", "0.2", "'black'", "[51, 255, 0]"),
    ];
    for (conventions, z, top, bottom) in expected {
        let draw = format!(
            "[[draw]]\nkind = 'fullscreen'\n{BOTH_FILES}\nconventions = '{conventions}'\nuniforms.z = {z}"
        );
        let project = two_rows(&draw, top, bottom);
        project.write("shaders/a.vert", vertex);
        project.write("shaders/a.frag", fragment);
        project.run("run").exits(0);
    }
}

#[test]
fn the_cameras_matrices_keep_the_picture_under_any_conventions() {
    for conventions in ["opengl", "vulkan"] {
        let draw = format!(
            "[[draw]]\nkind = 'rect'\nrect = [0, 0, 1, 1]\n{BOTH_FILES}
            conventions = '{conventions}'\nuniforms.mvp = '@view-projection'"
        );
        let project = two_rows(&draw, "'white'", "'black'");
        let vertex = "attribute vec4 position; uniform mat4 mvp; void main() { gl_Position = mvp * position; }";
        project.write("shaders/a.vert", vertex);
        project.write("shaders/a.frag", "void main() { gl_FragColor = vec4(1); }");
        project.run("run").exits(0);
    }
}

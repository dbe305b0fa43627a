//! GLSL as Vulkan's compute shaders and libretro write it.

use super::fullscreen::with_fullscreen;
use crate::support::Project;

/// The shader writes the buffer `o`, of four numbers.
fn computing(shader: &str, keys: &str, equals: &str) -> Project {
    let project = Project::with_case(&format!(
        "buffer = {{ o = {{ type = 'i32', count = 4 }}, given = {{ type = 'f32', values = [0, 1, 2, 3, 4, 5, 6, 7] }} }}
        draw = [{{ kind = 'compute', shader = 's.comp', workgroups = 1, bind.o = 'o', {keys} }}]
        expect = [{{ kind = 'buffer', buffer = 'o', equals = {equals} }}]"
    ));
    let opening = "#version 450\nlayout(binding = 0) writeonly buffer Out { int o[]; };\n";
    project.write("cases/s.comp", format!("{opening}{shader}"));
    project
}

#[test]
fn specialisation_constants_size_workgroups_and_arrays() {
    let shader = "layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const int N = 2;
        const int TWICE = N * 2 - 7;
        void main() {
            int some[N + 1];
            o[gl_LocalInvocationID.x] = N == 2 ? -1 : some.length() * 100 + int(gl_WorkGroupSize.x) * 10 + TWICE;
        }";
    computing(shader, "name = 'defaults'", "[-1, 0, 0, 0]")
        .run("run")
        .exits(0);
    computing(shader, "constants = { 0 = 3, N = 4 }", "[531, 531, 531, 0]")
        .run("run")
        .exits(0);
    computing(shader, "constants.N = 0.5", "0")
        .run("run")
        .exits(2)
        .says("`N` cannot hold 0.5");
    computing(shader, "constants.M = 1", "0")
        .run("run")
        .exits(2)
        .says("`M`");
}

#[test]
fn a_mistake_is_blamed_and_not_the_dialect_of_its_line() {
    for line in [
        "layout(constant_id = 0) const int N = missing;",
        "layout(push_constant) uniform Pushed { int n[missing]; };",
        "layout(set = 1, binding = 0) uniform sampler nearest; int n = missing;",
        "uniform int loose; int n = missing;",
    ] {
        computing(
            &format!("{line}\nvoid main() {{ o[0] = 1; }}"),
            "name = 'a'",
            "1",
        )
        .run("run")
        .exits(2)
        .says("s.comp:3")
        .says("`missing`: undeclared identifier");
    }
}

#[test]
fn what_cannot_be_run_is_refused_at_its_line() {
    for (declaration, value, words) in [
        (
            "uniform samplerBuffer t;",
            "int(texelFetch(t, 0).x)",
            "`t` is a texel buffer",
        ),
        (
            "uniform sampler2DRect t;",
            "textureSize(t).x",
            "a rectangle texture",
        ),
        (
            "uniform sampler1DArray t;",
            "textureSize(t, 0).x",
            "an array of 1d layers",
        ),
        (
            "layout(r32i) uniform iimageCube t;",
            "imageSize(t).x",
            "a cube image",
        ),
        (
            "layout(r32i) uniform iimage2D t;",
            "imageAtomicAdd(t, ivec2(0), 1)",
            "image atomics",
        ),
        (
            "buffer In { int n; } t[2];",
            "t[1].n",
            "an array of buffers",
        ),
    ] {
        computing(
            &format!("{declaration}\nvoid main() {{ o[0] = {value}; }}"),
            "unset = 'zero'",
            "0",
        )
        .run("run")
        .exits(2)
        .says("s.comp:3")
        .says(words);
    }
}

#[test]
fn a_buffer_is_never_read_in_another_layout() {
    let shader = "uniform U { mat2 m; } u;\nvoid main() { o[0] = int(u.m[1][0]); }";
    computing(shader, "bind.u = 'given'", "0")
        .run("run")
        .exits(2)
        .says("would misread `given`");
}

#[test]
fn an_initialiser_holds_under_vulkans_conventions() {
    let shader = "uniform int k = 7;\nvoid main() { o[0] = k; }";
    let project = with_fullscreen(
        "shader = 's.frag'\nconventions = 'vulkan'\nunset = 'zero'",
        "'red'",
    );
    project.write(
        "cases/s.frag",
        "#version 450\nuniform float k = 1.0;\nout vec4 c;\nvoid main() { c = vec4(k, 0, 0, 1); }",
    );
    project.run("run").exits(0);
    computing(shader, "unset = 'zero'", "7").run("run").exits(0);
}

#[test]
fn a_slang_file_holds_both_stages() {
    let project = with_fullscreen(
        "shader = 's.slang'\nuniforms = { global.MVP = '@identity', params.GAIN = 0.2 }",
        "[51, 0, 0]",
    );
    project.write(
        "cases/s.slang",
        "#version 450
        layout(push_constant) uniform Push { float GAIN; } params;
        #pragma parameter GAIN \"Gain\" 0.5 0.0 1.0 0.05
        layout(std140, set = 0, binding = 0) uniform UBO { mat4 MVP; } global;
        #pragma stage vertex
        layout(location = 0) in vec4 VertexCoord;
        layout(location = 0) out float gain;
        void main() { gl_Position = global.MVP * VertexCoord; gain = params.GAIN; }
        #pragma stage fragment
        layout(location = 0) in float gain;
        layout(location = 0) out vec4 FragColor;
        void main() { FragColor = vec4(gain, 0.0, 0.0, 1.0); }",
    );
    project.run("run").exits(0);
}

#[test]
fn a_picture_is_upright_however_it_is_bound() {
    for binding in ["texture = 't'", "bind.image = 't'"] {
        let project = Project::with_case(&format!(
            "size = [1, 2]
            golden = 'off'
            texture.t = {{ rows = ['r', 'b'], legend = {{ r = 'red', b = 'blue' }} }}
            draw = [{{ kind = 'fullscreen', shader = 's.frag', conventions = 'opengl', {binding} }}]
            expect = [{{ kind = 'pixel', at = [0, 0], color = 'red' }}]"
        ));
        project.write("cases/s.frag", "uniform sampler2D image; varying vec2 uv; void main() { gl_FragColor = texture2D(image, uv); }");
        project.run("run").exits(0);
    }
}

#[test]
fn wide_points_are_drawn_or_named_as_lacking() {
    for (size, pixels) in [(1, 1), (4, 16)] {
        let project = Project::with_case(&format!(
            "size = [8, 8]
            golden = 'off'
            draw = [{{ kind = 'mesh', topology = 'point-list', positions = [[0.1, 0.1]], vertex_shader = 's.vert', shader = 's.frag' }}]
            expect = [{{ kind = 'count', color = 'white', equals = {pixels} }}]"
        ));
        project.write("cases/s.vert", format!("attribute vec4 position; void main() {{ gl_Position = position; gl_PointSize = {size}.0; }}"));
        project.write("cases/s.frag", "void main() { gl_FragColor = vec4(1.0); }");
        for adapter in project.adapters() {
            let said = project.run(&format!("run --adapter {adapter}"));
            if adapter == "llvmpipe" && size > 1 {
                said.exits(2).says("lacks points of another size");
            } else {
                said.exits(0);
            }
        }
    }
}

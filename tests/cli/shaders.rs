//! Users' shaders and vertex data.

use crate::project::{Project, case};

fn full(keys: &str, color: &str) -> String {
    case(
        [8, 8],
        &format!(
            "texture.t = {{ rows = ['a'], legend = {{ a = [10, 20, 30] }} }}\ndraw = [{{ kind = 'fullscreen', {keys} }}]\nexpect = [{{ kind = 'fill', color = {color} }}]"
        ),
    )
}

const BUFFERS: &str = "
struct Inner { pad: f32, turn: mat3x3f, list: array<vec4f, 2> }
struct Outer { flag: u32, inner: Inner }
@group(2) @binding(1) var<uniform> outer: Outer;
@group(0) @binding(4) var<storage> values: array<f32>;
@id(7) override gain: f32 = 9.0;
@fragment fn other() -> @location(0) vec4f { return vec4f(0.0); }
@fragment fn paint() -> @location(0) vec4f {
    return vec4f(outer.inner.turn[2].y, outer.inner.list[1].z, values[outer.flag] * gain, 255.0) / 255.0;
}";
const VALUES: &str = "shader = 'b.wgsl', fragment_entry = 'paint', constants.gain = 2, uniforms.values = [1, 2, 3], \
    uniforms.outer = { flag = 2, inner = { pad = 0, turn = [[1, 2, 3], [4, 5, 6], [7, 8, 9]], list = [[0, 0, 0, 0], [10, 11, 12, 13]] } }";

#[test]
fn buffers_are_laid_out_by_reflection() {
    let project = Project::with(&[("shaders/b.wgsl", BUFFERS), ("cases/a.toml", &full(VALUES, "[8, 12, 6]"))]);
    project.run("run").exits(0);
    project.run("run --adapter reference").exits(2).says("cannot run a case's own shader");
    let mistakes = [
        ("pad = 0, ", "", "lacks its member `pad`"),
        ("flag = 2", "flag = 0.5", "`outer.flag` to be u32"),
        ("uniforms.values", "uniforms.value", "did you mean `values`?"),
        ("fragment_entry = 'paint', ", "", "other, paint"),
    ];
    for (from, to, words) in mistakes {
        project.write("cases/a.toml", full(&VALUES.replace(from, to), "'red'"));
        project.run("run").exits(2).says(words);
    }
}

#[test]
fn imports_and_includes_are_followed_and_blamed() {
    let files = [
        ("rendercheck.toml", "shader_paths = ['lib']"),
        (
            "lib/deep/x.wgsl",
            "#define_import_path game::tint\nconst LEVEL = #{BASE};\nfn level() -> f32 {\n#ifdef LOUD\nreturn f32(LEVEL * 2);\n#else\nreturn 0.0;\n#endif\n}",
        ),
        ("lib/util/math.wesl", "@if(LOUD) const LEVEL = 20.0;\n@else const LEVEL = 0.0;"),
        ("shaders/common.wgsl", "// included\nconst LEVEL = 30.0;"),
        (
            "shaders/a.wgsl",
            "#import game::{\n  tint::{level as red},\n}\nimport package::util::math;\n#include \"common.wgsl\"\n\
            @fragment fn paint() -> @location(0) vec4f { return vec4f(red(), math::LEVEL, LEVEL, 255.0) / 255.0; }",
        ),
    ];
    let project = Project::with(&files);
    project.write(
        "cases/a.toml",
        full("shader = 'a.wgsl', defines = { LOUD = true, BASE = 5 }", "[10, 20, 30]").replace("'off'", "'exact'"),
    );
    project.run("bless").exits(0);
    project.write("shaders/common.wgsl", "// included\nconst LEVEL = 31.0;");
    project.run("run").exits(1).says("shaders/common.wgsl changed");
    project.write("lib/deep/x.wgsl", files[1].1.replace("LEVEL * 2", "LEVL * 2"));
    project.run("run").exits(2).says("x.wgsl:5").says("LEVL");
}

#[test]
fn opengl_glsl_runs_unedited() {
    let project = Project::with(&[
        (
            "shaders/a.vert",
            "#version 330 core\nin vec3 aPos;\nin vec2 aTexCoord;\nout vec4 tint;\nout vec2 uv;\nuniform mat4 mvp;\nvoid main() { uv = aTexCoord; tint = vec4(2.0); gl_Position = mvp * vec4(aPos, 1.0); }",
        ),
        (
            "shaders/a.frag",
            "#version 330 core\nin vec2 uv;\nin vec4 tint;\nout vec4 color;\nuniform sampler2D image;\nlayout(std140) uniform Style { float gain; };\nvoid main() { color = texture(image, uv) * tint * gain; }",
        ),
        (
            "cases/a.toml",
            &full(
                "shader = 'a.frag', vertex_shader = 'a.vert', bind.image = 't', uniforms = { mvp = '@view-projection', gain = 2 }",
                "[40, 80, 120]",
            ),
        ),
    ]);
    project.run("run").exits(0);
    project.write(
        "shaders/a.frag",
        "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = missing; }",
    );
    project.run("run").exits(2).says("a.frag:3");
}

#[test]
fn spirv_runs() {
    let project = Project::with(&[(
        "cases/a.toml",
        &full("shader = 'a.spv', uniforms.tint = [0.2, 0.4, 0.6, 1]", "[51, 102, 153]"),
    )]);
    project.write("shaders/a.spv", include_bytes!("tint.spv"));
    project.run("run").exits(0);
}

#[test]
fn a_wgpu_validation_error_is_that_cases_error() {
    let shader = "@fragment fn paint() -> @location(0) vec4u { return vec4u(1); }";
    let project = Project::with(&[
        ("shaders/a.wgsl", shader),
        ("cases/a.toml", &full("shader = 'a.wgsl'", "'red'")),
        ("cases/b.toml", &full("color = 'red'", "'red'")),
    ]);
    project.run("run -j1").exits(2).says("cannot draw this").says("1 passed");
}

#[test]
fn meshes_come_from_raw_buffers_and_gltf_and_can_be_instanced() {
    let project = Project::new();
    let corners = [[1.0f32, 2.0], [1.0, 5.0], [5.0, 2.0], [5.0, 5.0]];
    project.write("cases/dump.bin", bytemuck::cast_slice(&corners.map(|[x, y]| [x, y, 0.0, 1.0, 0.0, 0.0, 1.0])));
    project.write("cases/order.bin", bytemuck::cast_slice(&[0u16, 1, 2, 2, 1, 3]));
    project.write("cases/quad.gltf", r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0, "translation": [2, 0, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1 }, "mode": 5 }] }], "buffers": [{ "uri": "dump.bin", "byteLength": 112 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 112, "byteStride": 28 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [1, 2, 0], "max": [5, 5, 0] },
                      { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC4" }] }"#);
    project.write("shaders/a.wgsl", "@group(0) @binding(0) var<uniform> m: mat4x4f;\n\
        @vertex fn v(@location(0) position: vec2f, @location(3) step: u32) -> @builtin(position) vec4f { return m * vec4f(position.x + f32(step), position.y, 0.0, 1.0); }\n\
        @fragment fn f() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }");
    let raw = "file = 'dump.bin', index_file = 'order.bin', index_format = 'uint16', layout = { stride = 28, attributes = [{ name = 'position', format = 'float32x3' }, { name = 'color', format = 'float32x4' }] }";
    let instanced =
        format!("{raw}, shader = 'a.wgsl', uniforms.m = '@view-projection', instance_attributes.step = [0, 3]");
    for (name, keys, bounds, most) in [
        ("raw", raw, [1, 2, 4, 3], 1),
        ("gltf", "file = 'quad.gltf'", [3, 2, 4, 3], 1),
        ("instanced", &instanced, [1, 2, 7, 3], 2),
    ] {
        let expect = format!(
            "expect = [{{ kind = 'bounds', color = 'red', equals = {bounds:?} }}, {{ kind = 'overdraw', max = {most} }}]"
        );
        project.write(
            &format!("cases/{name}.toml"),
            case([8, 8], &format!("draw = [{{ kind = 'mesh', {keys} }}]\n{expect}")),
        );
    }
    assert_eq!(project.run("run --format json").exits(0).json()["cases"][1]["checks"][1]["measured"], 2);
}

#[test]
fn old_glsl_and_locals_that_shadow_an_import_work() {
    let old = "#version 120\nprecision highp sampler2D;\nvarying vec2 uv;\nuniform sampler2D image;\nuniform bool on;\nuniform float gain = 1.0;\n\
        void main() { gl_FragColor = on ? texture2D(image, uv) * gain : vec4(0.0); }";
    let shadowing = "#import my::lib::color\n#import my::lib\n@fragment fn paint() -> @location(0) vec4f { let color = color.bgra; return lib::color + color; }";
    let project = Project::with(&[
        ("shaders/a.frag", old),
        ("shaders/b.wgsl", shadowing),
        ("shaders/lib.wgsl", "#define_import_path my::lib\nconst color = vec4f(1.0, 0.0, 0.0, 1.0);"),
        (
            "cases/a.toml",
            &full("shader = 'a.frag', bind.image = 't', uniforms = { on = true, gain = 2 }", "[20, 40, 60]"),
        ),
        ("cases/b.toml", &full("shader = 'b.wgsl'", "'magenta'")),
    ]);
    project.run("run").exits(0);
}

#[test]
fn fixed_function_names_work_in_a_fragment_shader() {
    let shader = "uniform sampler2D texture;\nlayout(origin_upper_left) in vec4 gl_FragCoord;\n\
        void main() { gl_FragData[0] = gl_Color * texture2D(texture, gl_TexCoord[0].xy); }";
    let keys = "shader = 'a.frag', texture = 't', color = [1.0, 0.5, 0.0]";
    Project::with(&[("shaders/a.frag", shader), ("cases/a.toml", &full(keys, "[10, 10, 0]"))]).run("run").exits(0);
}

/// OpenGL would look for each of these values elsewhere.
#[test]
fn two_row_matrices_and_placed_members_arrive_intact() {
    let shader = "struct U { a: f32, @align(16) b: f32, turn: mat2x2f, @size(32) c: f32, d: f32 }
        struct S { @size(16) first: f32, turns: array<mat2x2f> }
        @group(0) @binding(0) var<uniform> u: U;
        @group(0) @binding(1) var<storage> s: S;
        @fragment fn paint() -> @location(0) vec4f {
            return vec4f(u.b + u.d, u.turn[1].y, s.turns[arrayLength(&s.turns) - 1u][1].x, 255.0) / 255.0;
        }";
    let keys = "shader = 'a.wgsl', uniforms.u = { a = 1, b = 2, turn = [3, 4, 5, 6], c = 7, d = 80 }, \
        uniforms.s = { first = 9, turns = [[10, 11, 12, 13], [14, 15, 16, 17], [18, 19, 20, 21]] }";
    Project::with(&[("shaders/a.wgsl", shader), ("cases/a.toml", &full(keys, "[82, 6, 20]"))]).run("run").exits(0);
}

#[test]
fn a_concave_face_keeps_its_notch_and_its_winding() {
    let corners = "v 12 8 0\nv 8 8 0\nv 8 12 0\nv 2 12 0\nv 2 2 0\nv 12 2 0\n";
    let project = Project::new();
    // 10 × 10 less a notch of 4 × 4. The first face runs clockwise on screen, so it is a back face.
    let rest = "params.side = 'back'\ndraw = [{ kind = 'mesh', file = 'l.obj', color = 'red', cull = '$side' }]\n\
        expect = [{ kind = 'count', color = 'red', equals = 84 }]";
    project.write("cases/a.toml", case([16, 16], rest));
    for (face, keeps, takes) in [("f 1 2 3 4 5 6", "front", "back"), ("f 1 6 5 4 3 2", "back", "front")] {
        project.write("cases/l.obj", format!("{corners}{face}\n"));
        project.run(&format!("run --set side={keeps}")).exits(0);
        project.run(&format!("run --set side={takes}")).exits(1).says("found none");
    }
}

#[test]
fn a_shader_that_writes_depth_needs_a_depth_test() {
    let shader = "struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn paint() -> Out { return Out(vec4f(1.0), 0.5); }";
    let project = Project::with(&[("shaders/a.wgsl", shader), ("cases/a.toml", &full("shader = 'a.wgsl'", "'white'"))]);
    project.run("run").exits(2).says("add `depth = true`");
    project.write("cases/a.toml", full("shader = 'a.wgsl', depth = true", "'white'"));
    project.run("run").exits(0);
}

//! GLSL means what it means on a driver, and what cannot be run is refused at its line.

use super::fullscreen::fullscreen;
use crate::support::Project;

/// Each is the body of a shader whose `ok()` must be true. `one` is a uniform that is 1.
const TRUTHS: [(&str, &str); 19] = [
    ("global", "float g = one * 2.0; bool ok() { return g == 2.0; }"),
    (
        "short-circuit",
        "int n = 0; bool bump() { n++; return true; }
        bool ok() { bool a = one < 0.0 && bump(); bool b = one > 0.0 || bump(); return n == 0; }",
    ),
    (
        "constant-matrix",
        "const mat2 A = mat2(1, 2, 3, 4); const mat2 B = mat2(2.0 * A[0], A[1]);
        bool ok() { return B[0].y == 4.0; }",
    ),
    (
        "default-first",
        "bool ok() { int n = 0; switch (int(one)) { case 0: n += 1; default: n += 10; case 2: n += 100; break; case 3: n = 0; }
        return n == 110; }",
    ),
    (
        "into-default",
        "bool ok() { int n = 0; for (int i = 0; i < 3; i++) { switch (i) { case 1: n += 1; case 7: default: n += 10; continue; case 2: n += 100; } }
        return n == 121; }",
    ),
    (
        "remainder",
        "bool ok() { ivec2 big = ivec2(16777217, 9) * int(one); return big % 4 == ivec2(1, 1); }",
    ),
    ("negated-unsigned", "bool ok() { return -uint(one) == 4294967295u; }"),
    (
        "outer-product",
        "bool ok() { mat3x2 m = outerProduct(vec2(one, 2), vec3(3, 4, 5)); return m[2] == vec2(5, 10); }",
    ),
    (
        "scalar-geometry",
        "bool ok() { return abs(normalize(-3.0 * one) + 1.0) < 1e-3 && reflect(2.0, one) == -2.0; }",
    ),
    (
        "modf",
        "bool ok() { float whole; float part = modf(-2.5 * one, whole); return whole == -2.0 && part == -0.5; }",
    ),
    (
        "frexp",
        "bool ok() { int power; float part = frexp(12.0 * one, power); return power == 4 && part == 0.75; }",
    ),
    (
        "infinity",
        "const vec2 FAR = vec2(1.0 / 0.0, 0.0); bool ok() { return min(FAR, vec2(one)) == vec2(1, 0); }",
    ),
    ("single-precision", "bool ok() { return int(degrees(3.1415926535)) == 180; }"),
    ("version", "bool ok() { return __VERSION__ == 400; }"),
    (
        "pragma",
        "#pragma parameter GAIN \"It's 50% (or so)\" 1.0 \\\n 0.0\nbool ok() { return true; }",
    ),
    (
        "dead-include",
        "#ifdef NEVER\n#include \"missing.glsl\"\n#endif\nbool ok() { return true; }",
    ),
    (
        "included-twice",
        "bool ok() { int n = 0;\n#include \"add.glsl\"\n#include \"add.glsl\"\nreturn n == 2; }",
    ),
    (
        "declared-twice",
        "#include \"two.glsl\"\n//!include two.glsl\nbool ok() { return two() == 2; }",
    ),
    (
        "initialisers",
        "struct S { bool on; vec2 at[2]; }; uniform S s = S(true, vec2[](vec2(1, 2), vec2(3, -4)));
        uniform mat2 m = mat2(1, 2, 3, 4); uniform int n = -3;
        bool ok() { return s.on && s.at[1].y == -4.0 && m[1].x == 3.0 && n == -3; }",
    ),
];

fn green_if(body: &str) -> String {
    format!(
        "#version 400\nuniform float one;\nout vec4 color;\n{body}
        void main() {{ color = ok() ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}"
    )
}

fn add_case(project: &Project, name: &str, body: &str, uniforms: &str) {
    let keys = format!("shader = '{name}.frag'\nuniforms = {{ one = 1{uniforms} }}");
    project.write(&format!("cases/{name}.toml"), fullscreen(&keys, "'lime'"));
    project.write(&format!("shaders/{name}.frag"), green_if(body));
}

#[test]
fn the_language_is_that_of_a_driver() {
    let project = Project::with(&[
        ("shaders/add.glsl", "n++;"),
        ("shaders/two.glsl", "int two() { return 2; }"),
    ]);
    for (name, body) in TRUTHS {
        add_case(&project, name, body, "");
    }

    project
        .run("run")
        .exits(0)
        .says("19 passed")
        .never_says("warning");
}

#[test]
fn uniforms_of_any_type_and_layout_arrive() {
    let body = "
        uniform bvec2 flags; uniform float weights[3]; uniform mat2 turns[2]; uniform vec3 unread;
        uniform Plain { bool on; float after; };
        layout(std140, row_major) uniform Rows { mat2x3 rows; float last; } named;
        bool ok() {
            return flags == bvec2(false, true) && weights[int(one) + 1] == 7.0 && turns[1][1].x == 11.0
                && on && after == 2.0 && named.rows[1] == vec3(4, 5, 6) && named.last == 9.0;
        }";
    let uniforms = ", flags = [false, true], weights = [5, 6, 7], turns = [[1, 2, 3, 4], [9, 10, 11, 12]], \
        on = true, after = 2, named = { rows = [[1, 2, 3], [4, 5, 6]], last = 9 }";
    let project = Project::new();
    add_case(&project, "a", body, uniforms);
    project.run("run").exits(0);

    project.edit("cases/a.toml", "weights = [5, 6, 7],", "");
    project.run("run").exits(2).says("`weights` has no value");
}

#[test]
fn a_case_overrides_an_initialiser() {
    let project = Project::new();
    let body = "uniform float gain = 5.0; bool ok() { return gain == 6.0; }";
    add_case(&project, "a", body, ", gain = 6");

    project.run("run").exits(0);
}

#[test]
fn what_cannot_be_run_is_refused_at_its_line() {
    let refused = [
        ("bool ok() {\nreturn missing; }", "`missing`"),
        (
            "bool ok() {\nreturn noise1(one) > 0.0; }",
            "`noise1` does not exist",
        ),
        (
            "bool ok() {\nreturn gl_SamplePosition.x > 0.0; }",
            "`gl_SamplePosition` does not exist",
        ),
        (
            "uniform sampler2D t; bool ok() {\nreturn textureQueryLod(t, vec2(one)).x > 0.0; }",
            "ImageQueryLod",
        ),
        ("\n#include \"missing.glsl\"", "cannot find missing.glsl"),
        ("\n#error not for this platform", "not for this platform"),
    ];
    for (body, words) in refused {
        let project = Project::new();
        add_case(&project, "a", body, "");
        project.run("run").exits(2).says("a.frag:5").says(words);
    }
}

#[test]
fn an_error_in_an_included_file_names_that_file() {
    // A `#line` means another line before GLSL 3.30.
    for version in ["120", "330"] {
        let shader =
            format!("#version {version}\n\n#include \"a.glsl\"\n\nvoid main() {{ oops(); }}");
        let project = Project::with_case(&fullscreen("shader = 'a.frag'", "'lime'"));
        project.write("shaders/a.frag", shader);
        project.write(
            "shaders/a.glsl",
            "/* one\ntwo */\nfloat f() { return wrong; }",
        );
        project.run("run").exits(2).says("a.glsl:3").says("`wrong`");

        project.edit("shaders/a.glsl", "wrong", "1.0");
        project.run("run").exits(2).says("a.frag:5").says("`oops`");
    }
}

#[test]
fn a_shader_that_needs_a_later_version_runs_with_a_warning() {
    let project = Project::with_case(&fullscreen("shader = 'a.frag'", "'lime'"));
    let shader = "#version 120\nout vec4 color;\nvoid main() { color = vec4(0, 1, 0, 1); }";
    project.write("shaders/a.frag", shader);

    project
        .run("run")
        .exits(0)
        .says("a.frag:2")
        .says("read as `#version 460 compatibility`");
}

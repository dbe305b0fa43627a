//! WGSL: its buffers, its imports and its errors.

use super::fullscreen::{fullscreen, with_fullscreen};

const BUFFERS: &str = "
struct Inner { pad: f32, turn: mat3x3f, list: array<vec4f, 2> }
struct Outer { flag: u32, inner: Inner }
@group(2) @binding(1) var<uniform> outer: Outer;
@group(0) @binding(4) var<storage> values: array<f32>;
@id(7) override gain: f32 = 9.0;
@fragment fn other() -> @location(0) vec4f { return vec4f(0.0); }
@fragment fn paint() -> @location(0) vec4f {
    let blue = values[outer.flag] * gain;
    return vec4f(outer.inner.turn[2].y, outer.inner.list[1].z, blue, 255.0) / 255.0;
}";

const BUFFER_KEYS: &str = "
    shader = 'b.wgsl'
    fragment_entry = 'paint'
    constants.gain = 2
    uniforms.values = [1, 2, 3]
    [draw.uniforms.outer]
    flag = 2
    inner.pad = 0
    inner.turn = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    inner.list = [[0, 0, 0, 0], [10, 11, 12, 13]]";

/// With `old` replaced by `new` in [`BUFFER_KEYS`], the case is an error that says `words`.
#[track_caller]
fn assert_edit_is_refused(old: &str, new: &str, words: &str) {
    let project = with_fullscreen(BUFFER_KEYS, "'red'");
    project.write("shaders/b.wgsl", BUFFERS);
    project.edit("cases/a.toml", old, new);
    project.run("run").exits(2).says(words);
}

#[test]
fn buffers_are_laid_out_by_reflection() {
    let project = with_fullscreen(BUFFER_KEYS, "[8, 12, 6]");
    project.write("shaders/b.wgsl", BUFFERS);
    project.run("run").exits(0);
    project
        .run("run --adapter reference")
        .exits(2)
        .says("cannot run a case's own shader");

    assert_edit_is_refused("inner.pad = 0", "", "lacks its member `pad`");
    assert_edit_is_refused("flag = 2", "flag = 0.5", "`outer.flag` to be u32");
    assert_edit_is_refused(
        "uniforms.values",
        "uniforms.value",
        "did you mean `values`?",
    );
    assert_edit_is_refused("fragment_entry = 'paint'", "", "other, paint");
}

/// OpenGL would look for each of these values elsewhere.
#[test]
fn two_row_matrices_and_placed_members_arrive_intact() {
    let shader = "
        struct U { a: f32, @align(16) b: f32, turn: mat2x2f, @size(32) c: f32, d: f32 }
        struct S { @size(16) first: f32, turns: array<mat2x2f> }
        @group(0) @binding(0) var<uniform> u: U;
        @group(0) @binding(1) var<storage> s: S;
        @fragment fn paint() -> @location(0) vec4f {
            let blue = s.turns[arrayLength(&s.turns) - 1u][1].x;
            return vec4f(u.b + u.d, u.turn[1].y, blue, 255.0) / 255.0;
        }";
    let keys = "
        shader = 'a.wgsl'
        uniforms.u = { a = 1, b = 2, turn = [3, 4, 5, 6], c = 7, d = 80 }
        uniforms.s = { first = 9, turns = [[10, 11, 12, 13], [14, 15, 16, 17], [18, 19, 20, 21]] }";
    let project = with_fullscreen(keys, "[82, 6, 20]");
    project.write("shaders/a.wgsl", shader);

    project.run("run").exits(0);
}

/// Imports in the manner of naga_oil, of WESL and of C.
const IMPORTER: &str = r#"#import game::{
  tint::{level as red},
}
import package::util::math;
#include "common.wgsl"
@fragment fn paint() -> @location(0) vec4f {
    return vec4f(red(), math::LEVEL, LEVEL, 255.0) / 255.0;
}"#;

/// Doubles `LEVEL` on line 5.
const TINT_MODULE: &str = "\
#define_import_path game::tint
const LEVEL = #{BASE};
fn level() -> f32 {
#ifdef LOUD
return f32(LEVEL * 2);
#else
return 0.0;
#endif
}";

const MATH_MODULE: &str = "\
@if(LOUD) const LEVEL = 20.0;
@else const LEVEL = 0.0;";

#[test]
fn imports_and_includes_are_followed_and_blamed() {
    let keys = "
        shader = 'a.wgsl'
        defines = { LOUD = true, BASE = 5 }";
    let project = with_fullscreen(keys, "[10, 20, 30]");
    project.edit("cases/a.toml", "golden = 'off'", "golden = 'exact'");
    project.write("rendercheck.toml", "shader_paths = ['lib']");
    project.write("shaders/a.wgsl", IMPORTER);
    project.write("shaders/common.wgsl", "// included\nconst LEVEL = 30.0;");
    project.write("lib/deep/x.wgsl", TINT_MODULE);
    project.write("lib/util/math.wesl", MATH_MODULE);
    project.run("bless").exits(0);

    project.edit("shaders/common.wgsl", "30.0", "31.0");
    project
        .run("run")
        .exits(1)
        .says("shaders/common.wgsl changed");

    project.edit("lib/deep/x.wgsl", "LEVEL * 2", "LEVL * 2");
    project.run("run").exits(2).says("x.wgsl:5").says("LEVL");
}

const SHADOWING: &str = "\
#import my::lib::color
#import my::lib
@fragment fn paint() -> @location(0) vec4f { let color = color.bgra; return lib::color + color; }";

const SHADOWED: &str = "\
#define_import_path my::lib
const color = vec4f(1.0, 0.0, 0.0, 1.0);";

#[test]
fn a_local_may_shadow_an_import() {
    let project = with_fullscreen("shader = 'b.wgsl'", "'magenta'");
    project.write("shaders/b.wgsl", SHADOWING);
    project.write("shaders/lib.wgsl", SHADOWED);

    project.run("run").exits(0);
}

#[test]
fn a_wgpu_validation_error_is_that_cases_error() {
    let input_that_is_not_put_out = "
        @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn paint(@location(0) color: vec4f) -> @location(0) vec4f { return color; }";
    let project = with_fullscreen("shader = 'a.wgsl'", "'red'");
    project.write("shaders/a.wgsl", input_that_is_not_put_out);
    project.write("cases/b.toml", fullscreen("color = 'red'", "'red'"));

    project
        .run("run -j1")
        .exits(2)
        .says("cannot draw this")
        .says("1 passed");
}

#[test]
fn a_shader_that_writes_depth_needs_a_depth_test() {
    let shader = "
        struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn paint() -> Out { return Out(vec4f(1.0), 0.5); }";
    let project = with_fullscreen("shader = 'a.wgsl'", "'white'");
    project.write("shaders/a.wgsl", shader);
    project.run("run").exits(2).says("add `depth = true`");

    let with_depth = fullscreen("shader = 'a.wgsl'\ndepth = true", "'white'");
    project.write("cases/a.toml", with_depth);
    project.run("run").exits(0);
}

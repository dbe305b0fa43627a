//! Floats, integers, depth, and several targets at once.

use super::{passes_on_every_adapter, passes_or_opengl_lacks, with_shader};
use crate::support::Project;

fn putting_out(ty: &str, numbers: &str, format: &str, rest: &str) -> Project {
    with_shader(
        &format!("@fragment fn main() -> @location(0) {ty} {{ return {ty}({numbers}); }}"),
        &format!(
            "texture.t = {{ size = [4, 4], format = '{format}' }}
            draw = [{{ kind = 'rect', rect = [0, 0, 2, 4], shader = 's.wgsl', target = 't' }}]
            {rest}"
        ),
    )
}

fn value_is(numbers: &str) -> String {
    format!(
        "expect = [{{ kind = 'value', target = 't', rect = [0, 0, 2, 4], equals = [{numbers}] }}]"
    )
}

#[test]
fn a_target_keeps_the_numbers_of_its_format() {
    for (format, ty, numbers) in [
        ("rgba16float", "vec4f", "4.0, -0.1, 1000.0, 1.0"),
        ("rg8unorm", "vec2f", "0.3, 1.0"),
        ("rgb10a2unorm", "vec4f", "0.001, 0.5, 1.0, 1.0"),
        ("r32uint", "u32", "4000000001"),
        ("rg16sint", "vec2i", "-300, 7"),
    ] {
        passes_on_every_adapter(&putting_out(ty, numbers, format, &value_is(numbers)));
    }
}

#[test]
fn a_missing_format_is_named_with_an_adapter_that_has_it() {
    let project = putting_out("f32", "1e20", "r32float", &value_is("1e20"));
    passes_or_opengl_lacks(&project, "r32float");
    if project.adapters().contains(&"lavapipe".to_owned()) {
        project
            .run("run --adapter llvmpipe")
            .says("--adapter lavapipe");
    }
}

#[test]
fn a_wrong_value_says_what_is_there() {
    putting_out("vec2f", "4.0, 0.5", "rg16float", &value_is("4.01, 0.5"))
        .run("run")
        .exits(1)
        .says("in `t`: expected [4.01, 0.5]")
        .says("found [4, 0.5] at (0, 0)");
    putting_out("vec2f", "4.0, 0.5", "rg16float", &value_is("4, 0.5, 0"))
        .run("run")
        .exits(2)
        .says("rg16float has 2 channels");
}

#[test]
fn a_float_above_one_is_not_white() {
    let white = "expect = [{ kind = 'pixel', target = 't', at = [0, 0], color = 'white' }]";
    putting_out("vec4f", "1.0", "rgba16float", white)
        .run("run")
        .exits(0);
    putting_out("vec4f", "4.0, 4.0, 4.0, 1.0", "rgba16float", white)
        .run("run")
        .exits(1)
        .says("found [4.0, 4.0, 4.0, 1.0]");
}

#[test]
fn an_output_must_fit_its_target() {
    putting_out("vec4f", "1.0", "r32uint", &value_is("1"))
        .run("run")
        .exits(2)
        .says("is floats, but `t` is r32uint");
}

const TWO_OUTPUTS: &str = "
    struct Out { @location(0) color: vec4f, @location(1) id: u32 }
    @fragment fn main(@location(0) color: vec4f) -> Out { return Out(color, u32(color.r * 7.0)); }";

const OVERLAPPING: &str = "
    texture.ids = { size = [4, 4], format = 'r8uint', clear = 9 }
    texture.z = { size = [4, 4], format = 'depth32float' }
    [[draw]]
    name = 'near'
    kind = 'rect'
    rect = [0, 0, 2, 4]
    offset = [0, 0, 0.25]
    color = 'red'
    shader = 's.wgsl'
    target = ['@frame', 'z', 'ids']
    depth = true
    [[draw]]
    kind = 'rect'
    rect = [1, 0, 2, 4]
    offset = [0, 0, 0.5]
    color = 'blue'
    shader = 's.wgsl'
    target = ['@frame', 'z', 'ids']
    depth = true
";

fn overlapping(expects: &str) -> Project {
    with_shader(TWO_OUTPUTS, &format!("expect = [{expects}]\n{OVERLAPPING}"))
}

#[test]
fn one_draw_writes_colour_integers_and_depth() {
    passes_on_every_adapter(&overlapping(
        "{ kind = 'bounds', color = 'blue', equals = [2, 0, 1, 4] },
        { kind = 'value', target = 'ids', at = [1, 0], equals = 7 },
        { kind = 'value', target = 'ids', at = [3, 0], equals = 9 },
        { kind = 'value', target = 'z', at = [1, 0], equals = 0.25 },
        { kind = 'value', target = 'z', at = [2, 0], equals = 0.5 },
        { kind = 'value', target = 'z', at = [3, 0], equals = 1 },
        { kind = 'covered', rect = [0, 0, 3, 4] },
        { kind = 'overdraw', max = 1 }",
    ));
}

#[test]
fn assertions_about_draws_judge_a_target() {
    let project = overlapping("{ kind = 'overdraw', target = 'ids', max = 1 }");
    project.edit("cases/a.toml", "0.25", "0.75");
    project
        .run("run")
        .exits(1)
        .says("in `ids`: expected each pixel drawn at most 1 time, found up to 2");

    let covered = |rect| format!("expect = [{{ kind = 'covered', target = 't', rect = {rect} }}]");
    putting_out("vec4f", "1.0", "rgba16float", &covered("[0, 0, 2, 4]"))
        .run("run")
        .exits(0);
    putting_out("vec4f", "1.0", "rgba16float", &covered("[0, 0, 3, 4]"))
        .run("run")
        .exits(1)
        .says("4 pixels");
}

#[test]
fn an_output_without_a_target_is_not_dropped_in_silence() {
    with_shader(
        TWO_OUTPUTS,
        "draw = [{ kind = 'fullscreen', shader = 's.wgsl' }]
        expect = [{ kind = 'fill', color = 'white' }]",
    )
    .run("run")
    .exits(0)
    .says("an output at location 1 that nothing checks");
}

#[test]
fn minification_and_magnification_have_filters_of_their_own() {
    // Two texels in one pixel are mixed, and one texel over two pixels is not.
    passes_on_every_adapter(&with_shader(
        "",
        "texture.t = { rows = ['ab'], legend = { a = 'black', b = 'white' } }
        draw = [
            { kind = 'sprite', texture = 't', dst = [0, 0, 1, 1], min_filter = 'linear' },
            { kind = 'sprite', texture = 't', dst = [0, 2, 4, 2], min_filter = 'linear' },
        ]
        expect = [
            { kind = 'pixel', at = [0, 0], color = [0.5, 0.5, 0.5], tolerance = 1 },
            { kind = 'bounds', color = 'white', equals = [2, 2, 2, 2] },
        ]",
    ));
}

#[test]
fn only_the_constants_in_use_need_values() {
    let project = with_shader(
        "override level: f32;
        @fragment fn plain() -> @location(0) vec4f { return vec4f(1.0); }
        @fragment fn tuned() -> @location(0) vec4f { return vec4f(level); }",
        "draw = [{ kind = 'fullscreen', shader = 's.wgsl', fragment_entry = 'plain' }]
        expect = [{ kind = 'fill', color = 'white' }]",
    );
    project.run("run").exits(0);
    project.edit("cases/a.toml", "plain", "tuned");
    project.run("run").exits(2).says("`level` has no default");
}

#[test]
fn samples_of_depth_are_read_or_named_as_lacking() {
    passes_or_opengl_lacks(
        &with_shader(
            "",
            "msaa = 4
            texture.z = { size = [4, 4], format = 'depth32float', msaa = 4 }
            draw = [{ kind = 'rect', rect = [0, 0, 4, 4], offset = [0, 0, 0.25], target = ['@frame', 'z'] }]
            expect = [{ kind = 'fill', color = 'white' }, { kind = 'value', target = 'z', equals = 0.25 }]",
        ),
        "multisampled textures",
    );
}

#[test]
fn a_case_that_judges_only_targets_needs_no_size() {
    let case = "texture.t = { size = [2, 2], format = 'r8uint', clear = 3 }\n".to_owned()
        + &value_is("3").replace("2, 4]", "2, 2]");
    Project::with_case(&case).run("run").exits(0);
}

#[test]
fn a_depth_test_that_nothing_can_pass_is_warned_of() {
    let wall = "kind = 'mesh', positions = [[-9, -9, 0], [30, -9, 0], [-9, 30, 0]], target = 't'";
    let camera = "{ kind = 'perspective', eye = [0, 0, 2], near = 1, far = 3, reversed_z = true }";
    // Half way from near to far, reversed depth is 1 × (3 − 2) / (2 × (3 − 1)).
    let project = with_shader(
        "",
        &format!(
            "texture.t = {{ size = [4, 4], format = 'depth32float' }}
            draw = [{{ {wall}, camera = {camera} }}]
            expect = [{{ kind = 'value', target = 't', equals = 0.25, within = 1e-5 }}]"
        ),
    );
    project.run("run").exits(1).says("set its `clear` to 0");

    project.edit(
        "cases/a.toml",
        "'depth32float'",
        "'depth32float', clear = 0",
    );
    project.run("run").exits(0).never_says("nothing can pass");
}

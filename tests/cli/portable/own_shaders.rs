//! Scenes with shaders of their own, on whichever adapter there is.

use super::forging::{portable, take_picture};
use crate::support::Project;

const PLAIN: &str = "@fragment fn f() -> @location(0) vec4f { return vec4f(1.0); }";

const TEXTURED: &str = "
@group(0) @binding(0) var t: texture_2d<f32>;
@group(0) @binding(1) var s: sampler;
@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSample(t, s, uv);
}";

const RAMP: &str = "
@fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(uv, 0.6, 1.0);
}";

const HASH: &str = "
@fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(vec3f(fract(sin(dot(at.xy, vec2f(12.9898, 78.233))) * 43758.5453)), 1.0);
}";

fn blessed(left: f32, shader: &str) -> Project {
    let width = 28.0 - left;
    let project = portable(&format!(
        "size = [32, 32]
        draw = [{{ kind = 'rect', rect = [{left}, 4, {width}, 24], shader = 's.wgsl' }}]"
    ));
    project.write("shaders/s.wgsl", shader);
    project.run("bless").exits(0);
    project
}

/// Its golden is that of `other`, as if a driver had drawn it so.
fn with_picture_of(project: Project, other: &Project) -> Project {
    take_picture(&project, other);
    project
}

#[test]
fn a_driver_may_be_a_level_off_and_an_edited_shader_may_not() {
    // 0.6 is 153 levels, and 0.604 is 154.
    let edited = RAMP.replace("0.6", "0.604");
    with_picture_of(blessed(4.0, RAMP), &blessed(4.0, &edited))
        .run("run")
        .exits(0)
        .says("rounding: 576");

    let project = blessed(4.0, RAMP);
    project.write("shaders/s.wgsl", edited);
    project.run("run").exits(1).says("compared exactly");
}

#[test]
fn a_comment_in_a_shader_is_no_edit() {
    let other = blessed(4.0, &RAMP.replace("0.6", "0.604"));
    let project = with_picture_of(blessed(4.0, RAMP), &other);
    project.write("shaders/s.wgsl", format!("// A ramp.\n{RAMP}"));
    project.run("run").exits(0).says("forgiven");
}

#[test]
fn no_driver_may_be_ten_levels_off() {
    let other = blessed(4.0, &RAMP.replace("0.6", "0.64"));
    with_picture_of(blessed(4.0, RAMP), &other)
        .run("run")
        .exits(1)
        .says("576 pixels")
        .never_says("compared exactly");
}

#[test]
fn snapping_may_decide_an_edge_near_pixel_centres_and_the_fill_rule_decides_one_on_them() {
    // Column 4 has its centres at 4.5. In sixteenths 4.52 snaps to that, and in 256ths past it.
    let with_column = blessed(4.0, PLAIN);
    let without_column = blessed(5.0, PLAIN);
    for other in [&with_column, &without_column] {
        with_picture_of(blessed(4.52, PLAIN), other)
            .run("run")
            .exits(0);
    }

    with_picture_of(blessed(4.5, PLAIN), &without_column)
        .run("run")
        .exits(1)
        .says("24 pixels in column 4");
}

#[test]
fn a_hash_of_a_sine_fails_and_points_to_a_variant() {
    let other = blessed(4.0, &HASH.replace("43758.5453", "43759.5453"));
    let project = with_picture_of(blessed(4.0, HASH), &other);
    project.write(
        "cases/new.toml",
        "size = [8, 8]\ndraw = [{ kind = 'rect', rect = [2, 2, 4, 4] }]",
    );
    project
        .run("run")
        .exits(1)
        .says("if the frame is right: rendercheck bless cases/new.toml")
        .says("`sin` or its kin into noise")
        .says("FAIL a: a shader makes noise")
        .says("its own golden: rendercheck bless cases/a.toml --adapter")
        .says("--variant");
}

/// Each block of 10 × 10 reads at the very corner of a texel, moved by `hair`. `read` is a call that has `at` for its place.
fn pixelated(read: &str, hair: &str) -> Project {
    let project = portable(
        "size = [40, 40]
        texture.t = { pattern = 'noise', size = [40, 40] }
        draw = [{ kind = 'fullscreen', texture = 't', filter = 'nearest', blend = 'replace', shader = 's.wgsl' }]",
    );
    let shader = format!(
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var s: sampler;
        const BACK = vec2i(-1);
        @fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f {{
            let at = floor(uv * 4.0) / 4.0 + {hair};
            return {read};
        }}"
    );
    project.write("shaders/s.wgsl", shader);
    project.run("bless").exits(0);
    project
}

#[test]
fn a_tie_between_texels_is_forgiven_and_is_no_hash() {
    // A gather has its ties in the middle of a texel.
    let reads = [
        "textureSample(t, s, at)",
        "textureSample(t, s, at, vec2i(2, -3))",
        "textureSampleLevel(t, s, at, 0.0, BACK)",
        "textureSampleBaseClampToEdge(t, s, at)",
        "textureGather(1, t, s, at + 0.5 / 40.0)",
    ];
    for read in reads {
        let project = with_picture_of(
            pixelated(read, "1e-5"),
            &pixelated(read, "vec2f(-1e-4, 1e-4)"),
        );
        project.run("run").exits(0).says("shader precision");
    }
}

#[test]
fn two_reads_at_one_tie_may_fall_to_different_sides() {
    let mean = |hair: &str| {
        let second = format!("textureSample(t, s, at + {hair}, vec2i(3, 0))");
        pixelated(
            &format!("(textureSample(t, s, at) + {second}) / 2.0"),
            "1e-5",
        )
    };
    with_picture_of(mean("0.0"), &mean("vec2f(-1e-4, 0.0)"))
        .run("run")
        .exits(0)
        .says("shader precision");
}

#[test]
fn no_driver_may_drop_an_offset_or_gather_another_channel() {
    let pairs = [
        [
            "textureSample(t, s, at, vec2i(2, -3))",
            "textureSample(t, s, at)",
        ],
        ["textureGather(1, t, s, at)", "textureGather(0, t, s, at)"],
    ];
    for [read, other] in pairs {
        with_picture_of(pixelated(read, "0.0"), &pixelated(other, "0.0"))
            .run("run")
            .exits(1)
            .says("differs from the golden")
            .never_says("nothing is put down to the driver");
    }
}

#[test]
fn no_driver_may_leave_out_half_a_mipmap() {
    // 64 texels on 45 pixels are at level log2(64 / 45) = 0.51, however a footprint is measured.
    let shrunk = |mipmaps: bool| {
        let project = portable(&format!(
            "size = [45, 45]
            texture.t = {{ pattern = 'noise', size = [64, 64], mipmaps = {mipmaps} }}
            draw = [{{ kind = 'fullscreen', texture = 't', filter = 'linear', shader = 's.wgsl' }}]"
        ));
        project.write("shaders/s.wgsl", TEXTURED);
        project.run("bless").exits(0);
        project
    };
    with_picture_of(shrunk(true), &shrunk(false))
        .run("run")
        .exits(1)
        .says("differs from the golden")
        .never_says("compared exactly");
}

#[test]
fn edges_far_from_the_corner_and_from_each_other_are_forgiven() {
    let far_apart = |fraction: f32| {
        let [left, right] = [300.0, 700.0].map(|x| x + fraction);
        let project = portable(&format!(
            "size = [800, 400]
            draw = [
                {{ kind = 'rect', rect = [{left}, 20, 30, 10], shader = 's.wgsl' }},
                {{ kind = 'rect', rect = [{right}, 300, 30, 10], shader = 's.wgsl' }},
            ]"
        ));
        project.write("shaders/s.wgsl", PLAIN);
        project.run("bless").exits(0);
        project
    };
    // Whichever way this adapter snaps 0.52, one of the two has four edges of 10 pixels elsewhere.
    let outputs = [0.0, 1.0].map(|fraction| {
        let project = with_picture_of(far_apart(0.52), &far_apart(fraction));
        project.run_json("run").exits(0).json().to_string()
    });
    let forgave_all = |output: &&String| output.contains(r#""vertex snapping":40"#);
    assert_eq!(outputs.iter().filter(forgave_all).count(), 1, "{outputs:?}");
}

#[test]
fn a_frame_that_the_scene_does_not_give_is_forgiven_nothing() {
    // The audit flips the finished frame, swaps its channels and so on.
    blessed(4.0, RAMP)
        .run("audit")
        .exits(0)
        .never_says("went unnoticed");
}

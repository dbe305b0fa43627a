//! NaN and infinity, wherever a format would hide them.

use super::with_shader;
use crate::support::Project;

/// With `over` at 0, a NaN in the left half.
const DIVIDING: &str = "
    @group(0) @binding(0) var<uniform> over: f32;
    fn divided(x: f32) -> vec4f { return vec4f(select(0.0, over / over, x < 2.0), 0.0, 0.0, 1.0); }
    @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return divided(at.x); }

    @group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(4, 4) fn store(@builtin(global_invocation_id) id: vec3u) {
        textureStore(image, id.xy, divided(f32(id.x)));
    }";

const DRAW: &str = "name = 'ratio', kind = 'fullscreen', shader = 's.wgsl', uniforms.over = 'over'";

#[track_caller]
fn is_found(rest: &str, words: &str) {
    let project = with_shader(DIVIDING, &format!("params.over = 1\n{rest}"));
    for adapter in project.adapters() {
        project.run(&format!("run --adapter {adapter}")).exits(0);
        project
            .run(&format!("run --adapter {adapter} --set over=0"))
            .exits(1)
            .says("failed finite")
            .says(words);
    }
}

#[test]
fn it_is_found_under_a_later_draw_and_with_msaa() {
    for msaa in [1, 4] {
        is_found(
            &format!(
                "msaa = {msaa}
                draw = [{{ kind = 'fullscreen' }}, {{ {DRAW} }}, {{ kind = 'fullscreen' }}]
                expect = [{{ kind = 'finite', rect = [2, 0, 2, 4] }}, {{ kind = 'finite' }}]"
            ),
            "first written by `ratio`",
        );
    }
}

#[test]
fn it_is_traced_to_the_target_where_it_began() {
    is_found(
        &format!(
            "texture.hdr = {{ size = [4, 4], format = 'rgba16float' }}
            draw = [{{ {DRAW}, target = 'hdr' }}, {{ kind = 'fullscreen', texture = 'hdr' }}]
            expect = [{{ kind = 'finite' }}]"
        ),
        "before that, `hdr` has NaN in 8 pixels",
    );
}

#[test]
fn it_is_found_in_a_storage_texture() {
    is_found(
        "texture.t.size = [4, 4]
        draw = [{ kind = 'compute', shader = 's.wgsl', workgroups = 1, uniforms.over = 'over', bind.image = 't' }]
        expect = [{ kind = 'finite', target = 't' }]",
        "found NaN or infinity in 8 pixels",
    );
}

fn with_golden(over: u32) -> Project {
    let project = Project::with_case(&format!(
        "size = [4, 4]\nparams.over = {over}\ndraw = [{{ {DRAW} }}]"
    ));
    project.write("cases/s.wgsl", DIVIDING);
    project
}

#[test]
fn bless_warns_of_it() {
    with_golden(0)
        .run("bless")
        .exits(0)
        .says("the frame has NaN in 8 pixels");
    with_golden(1).run("bless").exits(0).never_says("NaN");
}

#[test]
fn it_is_the_cause_of_a_changed_golden() {
    let project = with_golden(1);
    project.run("bless").exits(0);
    project.edit("cases/a.toml", "over = 1", "over = 0");

    let results = project.run_json("run").exits(1).json();
    let finding = &results["cases"][0]["findings"][0];
    assert_eq!(finding["cause"], "not-finite");
    assert_eq!(finding["pixels"], 8);
    assert_eq!(finding["draws"][0], "ratio");
}

#[test]
fn it_is_found_in_any_layer_and_mip() {
    for (textures, place) in [
        (
            "texture.t = { size = [4, 4], mips = 2 }",
            "target = 't', mip = 1",
        ),
        (
            "texture = { a.size = [4, 4], b.size = [4, 4], t = { dimension = '2d-array', layers = ['a', 'b'] } }",
            "target = 'b'",
        ),
    ] {
        is_found(
            &format!(
                "{textures}\ndraw = [{{ {DRAW}, {place} }}]\nexpect = [{{ kind = 'finite', target = 't' }}]"
            ),
            "found NaN",
        );
    }
}

#[test]
fn more_than_a_half_holds_is_found_on_every_adapter() {
    let project = with_shader(
        "@fragment fn main() -> @location(0) vec4f { return vec4f(1e5, 0.0, 0.0, 1.0); }",
        "format = 'rgba16float'
        draw = [{ kind = 'fullscreen', shader = 's.wgsl' }]
        expect = [{ kind = 'finite' }]",
    );
    for adapter in project.adapters() {
        project
            .run(&format!("run --adapter {adapter}"))
            .exits(1)
            .says("found infinity");
    }
}

#[test]
fn a_sum_of_finite_outputs_can_overflow() {
    let shader = "@group(0) @binding(0) var<uniform> light: f32;
        @fragment fn main() -> @location(0) vec4f { return vec4f(light, 0.0, 0.0, 1.0); }";
    let lamp = "{ kind = 'fullscreen', shader = 's.wgsl', uniforms.light = 'light', target = 't', blend = 'add' }";
    for format in ["rgba16float", "r16float"] {
        let project = with_shader(
            shader,
            &format!(
                "params.light = 30000
                texture.t = {{ size = [4, 4], format = '{format}' }}
                draw = [{lamp}, {lamp}]
                expect = [{{ kind = 'finite', target = 't' }}]"
            ),
        );
        for adapter in project.adapters() {
            project.run(&format!("run --adapter {adapter}")).exits(0);
            project
                .run(&format!("run --adapter {adapter} --set light=40000"))
                .exits(1)
                .says("failed finite");
        }
    }
}

#[test]
fn a_target_that_nothing_writes_is_no_proof() {
    let rest = "texture.t = { size = [4, 4], format = 'rgba16float' }
        draw = [{ kind = 'fullscreen' }]
        expect = [{ kind = 'finite', target = 't' }]";
    with_shader("", rest)
        .run("run")
        .exits(2)
        .says("nothing draws into `t`");
}

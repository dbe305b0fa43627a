//! WESL: packages, constants and conditions.

use super::fullscreen::with_fullscreen;
use crate::support::Project;

const PACKAGES: &str = "shader_packages = { one = 'crates/one/src', two = 'crates/two/src' }";

/// `two` imports from `one`, and both have a module `util`.
fn with_packages(keys: &str, color: &str) -> Project {
    let project = with_fullscreen(&format!("shader = 'two::fx::main'\n{keys}"), color);
    project.write("rendercheck.toml", PACKAGES);
    project.write(
        "crates/one/src/util.wesl",
        "const LEVEL = 10.0;\nstruct Light { level: f32 }",
    );
    project.write(
        "crates/one/src/light.wesl",
        "import super::util::Light;\nfn make() -> Light {\n    // A comment, which wesl drops.\n    return Light(package::util::LEVEL);\n}",
    );
    project.write("crates/two/src/util.wesl", "const LEVEL = 20.0;");
    project.write(
        "crates/two/src/fx/main.wesl",
        "import one::{light, util::Light};
        import package::util::LEVEL;
        import nowhere::never_used;
        @fragment fn main() -> @location(0) vec4f {
            let made: Light = light::make();
            return vec4f(made.level, LEVEL, constants::BLUE, 255.0) / 255.0;
        }",
    );
    project
}

#[test]
fn each_package_has_its_own_modules() {
    let project = with_packages("defines.BLUE = 30", "[10, 20, 30]");
    project.run("run").exits(0).never_says("warning");

    project.remove("crates/two/src/util.wesl");
    project
        .run("run")
        .exits(2)
        .says("main.wesl:2")
        .says("the package `two` has no module `util`");
}

#[test]
fn errors_name_the_file_and_the_line() {
    let project = with_packages("", "'red'");
    project
        .run("run")
        .exits(2)
        .says("main.wesl:6")
        .says("add `defines.BLUE = ");

    let mistakes = [
        (
            "package::util::LEVEL",
            "package::util::LEVL",
            "did you mean `LEVEL`?",
        ),
        ("package::util::LEVEL", "missing", "`missing`"),
        ("package::util::LEVEL", "true", "bool"),
        ("return Light", "return return Light", "unexpected token"),
    ];
    for (old, new, words) in mistakes {
        let project = with_packages("defines.BLUE = 30", "'red'");
        project.edit("crates/one/src/light.wesl", old, new);
        project
            .run("run")
            .exits(2)
            .says("light.wesl:4")
            .says(words)
            .never_says("_rc");
    }
}

#[test]
fn a_replay_bundle_keeps_its_packages() {
    let project = with_packages("defines.BLUE = 30", "'red'");
    project.run("run --bundle").exits(1);
    let bundle = "a/replay.rcbundle";

    project.remove("rendercheck.toml");
    project.rename("crates", "elsewhere");
    project
        .run(&format!("replay reports/{bundle}"))
        .exits(0)
        .says("identical to the recorded one");
}

#[test]
fn with_no_package_named_a_files_own_folder_wins() {
    let project = with_fullscreen("shader = 'fx/main.wesl'", "'lime'");
    project.write("rendercheck.toml", "shader_paths = ['one', 'two']");
    project.write("one/util.wesl", "const COLOR = vec4f(1, 0, 0, 1);");
    project.write("two/util.wesl", "const COLOR = vec4f(0, 1, 0, 1);");
    project.write(
        "two/fx/main.wesl",
        "@fragment fn main() -> @location(0) vec4f { return package::util::COLOR; }",
    );
    project.run("run").exits(0).never_says("warning");

    project.remove("two/util.wesl");
    project
        .run("run")
        .exits(1)
        .says("was taken to be one/util.wesl");
}

const CONDITIONS: &str = "
@if(OFF) import missing::A;
@if(OFF) { const A = 1.0; } @elif(COUNT > 2) { const A = 10.0; const B = 20.0; } @else { const A = 2.0; }
@if(ON) fn blue(@if(OFF) unused: f32) -> f32 { return 30.0; }
@else fn blue() -> f32 { return 3.0; }
@fragment fn main() -> @location(0) vec4f {
    @if(ON && !OFF) { let color = vec3f(A, B, blue()); } @else { let color = vec3f(); }
    return vec4f(color / 255.0, 1.0);
}";

#[test]
fn conditions_choose_items_and_blocks() {
    let keys = "shader = 'a.wesl'\ndefines = { ON = true, OFF = false, COUNT = 3 }";
    let project = with_fullscreen(keys, "[10, 20, 30]");
    project.write("shaders/a.wesl", CONDITIONS);
    project.run("run").exits(0);

    project.edit("shaders/a.wesl", "@if(ON) fn", "fn");
    project
        .run("run")
        .exits(2)
        .says("a.wesl:5")
        .says("`@else` has no `@if`");
}

#[test]
fn an_imported_file_gives_its_stage_and_its_variables() {
    let common = "
        @group(0) @binding(0) var<uniform> unread: f32;
        const GREEN = vec4f(0, 1, 0, 1);
        @vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0, 0, 1);
        }";
    let keys = "shader = 'a.wgsl'\nvertex_entry = 'cover'\nuniforms.unread = 1\nscale = 0";
    let project = with_fullscreen(keys, "'lime'");
    project.write("shaders/common.wgsl", common);
    project.write(
        "shaders/a.wgsl",
        "#import \"common.wgsl\"\n@fragment fn main() -> @location(0) vec4f { return GREEN; }",
    );

    project.run("run").exits(0);
}

#[test]
fn what_is_unset_may_be_zero() {
    let shader = "
        struct View { exposure: f32, jitter: vec2f, lights: array<vec4f, 4> }
        @group(0) @binding(0) var<uniform> view: View;
        @group(7) @binding(0) var<storage> items: array<u32>;
        @group(1) @binding(0) var sky: texture_cube<f32>;
        @group(1) @binding(1) var ids: texture_2d_array<u32>;
        @group(1) @binding(2) var plain: sampler;
        override bias: f32;
        @fragment fn main(@location(0) mystery: f32) -> @location(0) vec4f {
            let zero = view.jitter.x + view.lights[3].x + f32(items[0]) + bias + mystery
                + textureSample(sky, plain, vec3f(1.0)).a + f32(textureLoad(ids, vec2i(), 0, 0).a);
            return vec4f(zero, view.exposure, view.lights[0].x, 1.0);
        }";
    let keys =
        "shader = 'a.wgsl'\nunset = 'zero'\nuniforms.view = { exposure = 1, lights = ['red'] }";
    let project = with_fullscreen(keys, "'cyan'");
    project.write("shaders/a.wgsl", shader);
    project.run("run").exits(0);

    project.edit("cases/a.toml", "exposure", "exposur");
    project.run("run").exits(2).says("did you mean `exposure`?");
}

#[test]
fn a_directive_that_is_left_out_takes_nothing_with_it() {
    let project = with_fullscreen("shader = 's.wesl'", "'white'");
    project.write(
        "cases/s.wesl",
        "@if(MISSING)
        enable dual_source_blending;
        const FULL = 1.0;
        @fragment fn main() -> @location(0) vec4f { return vec4f(FULL); }",
    );
    project.run("run").exits(0);
}

#[test]
fn an_item_in_a_block_that_is_left_out_asks_for_a_definition() {
    let project = with_packages("defines.BLUE = 30", "[10, 20, 30]");
    project.write(
        "crates/two/src/util.wesl",
        "@if(BRIGHT) {\nconst LEVEL = 20.0;\n}",
    );
    project
        .run("run")
        .exits(2)
        .says("`LEVEL` is declared only under an `@if` that does not hold");
}

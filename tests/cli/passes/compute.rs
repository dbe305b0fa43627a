//! Dispatches, buffers and storage textures.

use super::{passes_on_every_adapter, passes_or_opengl_lacks, with_shader};
use crate::support::Project;

const DOUBLING: &str = "
    @group(0) @binding(0) var<storage, read_write> data: array<i32>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= 2; }";

fn doubling(keys: &str, expect: &str) -> Project {
    let project = Project::with_case(&format!(
        "buffer.n = {{ type = 'i32', values = [1, -2, 3, 4] }}
        draw = [{{ kind = 'compute', shader = 's.wgsl', bind.data = 'n', {keys} }}]
        expect = [{{ {expect} }}]"
    ));
    project.write("cases/s.wgsl", DOUBLING);
    project
}

#[test]
fn a_buffer_may_be_as_large_as_webgpu_promises() {
    // 128 MiB hold 33,554,432 numbers.
    let project = Project::with_case(
        "buffer.n = { type = 'u32', count = 33554432 }
        draw = [{ kind = 'compute', shader = 'last.wgsl', workgroups = 1, bind.n = 'n' }]
        expect = [{ kind = 'buffer', buffer = 'n', at = 33554430, equals = [0, 7] }]",
    );
    project.write(
        "cases/last.wgsl",
        "@group(0) @binding(0) var<storage, read_write> n: array<u32>;
        @compute @workgroup_size(1) fn main() { n[arrayLength(&n) - 1] = 7; }",
    );
    project.run("run").exits(0);

    project.edit("cases/a.toml", "33554432", "33554433");
    project.run("run").exits(2).says("over the limit");
}

#[test]
fn a_buffer_keeps_what_each_dispatch_wrote() {
    passes_on_every_adapter(&doubling(
        "workgroups = 4, repeat = 3",
        "kind = 'buffer', buffer = 'n', equals = [8, -16, 24, 32]",
    ));
}

#[test]
fn a_failure_shows_the_indices_and_values_that_differ() {
    doubling(
        "workgroups = 2",
        "kind = 'buffer', buffer = 'n', at = 1, equals = [-4, 6, 8]",
    )
    .run("run")
    .exits(1)
    .says("wrong: 2 of 3 numbers")
    .says("[2] expected 6, found 3")
    .says("[3] expected 8, found 4");
}

#[test]
fn an_assertion_that_cannot_be_checked_is_an_error() {
    for (expect, words) in [
        (
            "kind = 'buffer', buffer = 'n', at = 3, equals = [8, 0]",
            "holds 4 numbers, but this reaches index 4",
        ),
        (
            "kind = 'buffer', buffer = 'n', equals = []",
            "checks nothing",
        ),
        (
            "kind = 'buffer', buffer = 'm', equals = 1",
            "unknown buffer `m`",
        ),
        (
            "kind = 'buffer', buffer = 'n', equals = 2, tolerance = 1",
            "give `within`",
        ),
        (
            "kind = 'fill', color = 'black'",
            "there is no frame to judge",
        ),
    ] {
        doubling("workgroups = 4", expect)
            .run("run")
            .exits(2)
            .says("a.toml:3")
            .says(words);
    }
}

#[test]
fn dispatches_and_draws_take_turns() {
    passes_on_every_adapter(&with_shader(
        "@group(0) @binding(0) var drawn: texture_2d<f32>;
        @group(0) @binding(1) var swapped: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(swapped, id.xy, textureLoad(drawn, id.yx, 0).bgra);
        }",
        "texture = { a.size = [4, 4], b.size = [4, 4] }
        draw = [
            { kind = 'rect', rect = [0, 1, 3, 1], color = 'red', target = 'a' },
            { kind = 'compute', shader = 's.wgsl', workgroups = 1, bind = { drawn = 'a', swapped = 'b' } },
            { kind = 'fullscreen', color = 'red', target = 'a' },
            { kind = 'fullscreen', texture = 'b' },
        ]
        expect = [{ kind = 'bounds', color = 'blue', equals = [1, 0, 1, 3] }]",
    ));
}

#[test]
fn every_slice_of_a_volume_is_stored_into() {
    let project = with_shader(
        "@group(0) @binding(0) var volume: texture_storage_3d<rgba8uint, write>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(volume, id, vec4u(id, 9)); }",
        "texture.t = { dimension = '3d', size = [2, 2], layers = 3, format = 'rgba8uint' }
        draw = [{ kind = 'compute', shader = 's.wgsl', workgroups = [2, 2, 3], bind.volume = 't' }]
        expect = [{ kind = 'value', target = 't', layer = 2, at = [1, 0], equals = [1, 0, 2, 9] }]",
    );
    passes_or_opengl_lacks(&project, "3d storage textures");
}

#[test]
fn mistakes_with_buffers_are_named() {
    let project = doubling(
        "workgroups = 4",
        "kind = 'buffer', buffer = 'n', equals = 2",
    );
    project.edit(
        "cases/a.toml",
        "type = 'i32', values = [1, -2, 3, 4]",
        "type = 'f32', count = 4",
    );
    project.edit("cases/s.wgsl", "*= 2", "= 2");
    project
        .run("run")
        .exits(1)
        .says("the bits of the integer 2");

    project.edit(
        "cases/s.wgsl",
        "= 2; }",
        "= old[0]; }\n@group(0) @binding(1) var<storage> old: array<i32>;",
    );
    project.edit(
        "cases/a.toml",
        "bind.data = 'n'",
        "bind = { data = 'n', old = 'n' }",
    );
    project
        .run("run")
        .exits(2)
        .says("a.toml:2")
        .says("a buffer of its own");
}

//! Shapes and state, with expected pixels that follow from arithmetic.

use crate::support::{Project, case};

/// Texel (x, y) of this texture is [x, y, 128].
const COORDS: &str = "texture.t = { pattern = 'coords', size = [16, 16] }";

/// A draw list, and a pixel that it must give.
struct KnownPixel {
    draws: &'static str,
    at: [u32; 2],
    color: &'static str,
}

const KNOWN_PIXELS: &[KnownPixel] = &[
    KnownPixel {
        draws: "{ kind = 'sprite', texture = 't', src = [2, 3, 4, 2], at = [0, 0], flip = 'x' }",
        at: [0, 0],
        color: "[5, 3, 128]",
    },
    KnownPixel {
        draws: "
        { kind = 'sprite', texture = 't', src = [2, 3, 4, 2], dst = [0, 0, 8, 4], flip = 'y' }",
        at: [7, 0],
        color: "[5, 4, 128]",
    },
    KnownPixel {
        draws: "
        { kind = 'sprite', texture = 't', src = [14, 0, 4, 4], at = [0, 0], wrap = 'repeat' }",
        at: [3, 2],
        color: "[1, 2, 128]",
    },
    KnownPixel {
        draws: "
        { kind = 'sprite', texture = 't', src = [14, 0, 4, 4], at = [0, 0], wrap = 'mirror' }",
        at: [3, 2],
        color: "[14, 2, 128]",
    },
    KnownPixel {
        draws: "{ kind = 'tilemap', texture = 't', tile = [4, 4], \
            margin = 1, spacing = 1, map = [[-1, 4]] }",
        at: [4, 0],
        color: "[6, 6, 128]",
    },
    KnownPixel {
        draws: "{ kind = 'nine-slice', texture = 't', src = [0, 0, 5, 5], \
            border = 2, dst = [0, 0, 8, 8] }",
        at: [6, 4],
        color: "[3, 2, 128]",
    },
    KnownPixel {
        draws: "{ kind = 'rect', rect = [3, 3, 2, 2], scale = 2, offset = [1, 0], color = 'red' }",
        at: [6, 2],
        color: "'red'",
    },
    KnownPixel {
        draws: "
        { kind = 'rect', rect = [0, 0, 8, 8], color = [100, 0, 0] },
        { kind = 'rect', rect = [0, 0, 8, 8], color = [20, 30, 0], blend = 'add' }",
        at: [1, 1],
        color: "[120, 30, 0]",
    },
    KnownPixel {
        draws: "
        { kind = 'fullscreen', color = [200, 100, 50] },
        { kind = 'fullscreen', color = [51, 255, 0], blend = { src = 'dst', dst = 'zero' } }",
        at: [1, 1],
        color: "[40, 100, 0]",
    },
    KnownPixel {
        draws: "
        { kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, -50], color = 'red', depth = true },
        { kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, 70], depth = true }",
        at: [1, 1],
        color: "'red'",
    },
    KnownPixel {
        draws: "
        { kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, 0.5], depth = true },
        { kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, 0.5], color = 'red', \
            depth = { bias = -64 } }",
        at: [1, 1],
        color: "'red'",
    },
    KnownPixel {
        draws: "{ kind = 'rect', rect = [0, 0, 1, 1], viewport = [4, 2, 4, 4], color = 'red' }",
        at: [4, 2],
        color: "'red'",
    },
    KnownPixel {
        draws: "
        { kind = 'rect', rect = [0, 0, 8, 8], scissor = [-4, 0, 8, 8] },
        { kind = 'fullscreen', when = '1 > 2' }",
        at: [4, 0],
        color: "'black'",
    },
];

/// At 90° a plane 2 away shows ±2, so x from 0 to 1 is columns 4 and 5. The nearer rect wins.
const REVERSED_Z: &str = "
    camera = { kind = 'perspective', eye = [0, 0, 2], fov_y = 90, reversed_z = true }
    draw = [
        { kind = 'rect', rect = [0, 0, 1, 1], color = 'red', depth = true },
        { kind = 'rect', rect = [-9, -9, 18, 18], offset = [0, 0, -1], depth = true },
    ]
    expect = [{ kind = 'bounds', color = 'red', equals = [4, 2, 2, 2] }]";

const BGRA_SRGB: &str = "
    format = 'bgra8unorm-srgb'
    clear = [100, 50, 200]
    draw = [{ kind = 'rect', rect = [0, 0, 4, 8], color = [200, 128, 10] }]
    expect = [
        { kind = 'pixel', at = [0, 0], color = [200, 128, 10], tolerance = 1 },
        { kind = 'pixel', at = [7, 0], color = [100, 50, 200], tolerance = 1 },
    ]";

const MIPMAPPED_CHECKER: &str = "
    draw = [{ kind = 'sprite', texture = 't', dst = [0, 0, 8, 8] }]
    expect = [{ kind = 'fill', color = [100, 100, 100] }]
    [texture.t]
    pattern = 'checker'
    size = [32, 32]
    colors = ['#000000', '#c8c8c8']
    mipmaps = true";

/// Sixteen cases with known pixels. Those of [`KNOWN_PIXELS`] also get `further_assertion`.
fn shapes_and_state(further_assertion: &str) -> Project {
    let project = Project::new();
    for (number, KnownPixel { draws, at, color }) in KNOWN_PIXELS.iter().enumerate() {
        let rest = format!(
            "{COORDS}
            draw = [{draws}]
            expect = [
                {{ kind = 'pixel', at = {at:?}, color = {color} }},
                {further_assertion}
            ]"
        );
        project.write(&format!("cases/{number}.toml"), case([8, 8], &rest));
    }

    project.write("cases/reversed-z.toml", case([8, 8], REVERSED_Z));
    project.write("cases/bgra-srgb.toml", case([8, 8], BGRA_SRGB));
    project.write("cases/mipmaps.toml", case([8, 8], MIPMAPPED_CHECKER));
    project
}

#[test]
fn shapes_and_state_give_the_same_pixels_on_the_adapter_and_the_reference() {
    let on_driver = shapes_and_state("{ kind = 'same-as', adapter = 'reference' }");
    on_driver.run("run").exits(0).says("16 passed");
    on_driver.assert_a_driver_drew_the_last_run();

    // The reference would equal itself, so it is held to the known pixels alone.
    let on_reference = shapes_and_state("");
    on_reference
        .run("run --adapter reference")
        .exits(0)
        .says("16 passed");
}

#[test]
fn read_back_is_right_at_every_width() {
    let project = Project::with_case(
        "golden = 'off'
        size = ['w', 3]
        params.w = 1
        sweep.w = { from = 1, to = 255, step = 1 }
        texture.t = { pattern = 'coords', size = ['w', 3] }
        draw = [{ kind = 'sprite', texture = 't', at = [0, 0] }]
        [[expect]]
        kind = 'pixel'
        at = ['w - 1', 2]
        color = ['(w - 1) / 255', '2 / 255', '128 / 255']
        [[expect]]
        kind = 'same-as'
        adapter = 'reference'",
    );

    project.run("run").exits(0).says("255 sweep points");
    project.assert_a_driver_drew_the_last_run();
}

#[test]
fn debug_shapes_share_one_draw_call() {
    let rest = "
        draw = [
            { kind = 'box', min = [1, 1], max = [6, 6] },
            { kind = 'sphere', center = [4, 4], radius = 2, segments = 5 },
            { kind = 'normal', origin = [0, 0], direction = [1, 1], length = 4 },
            { kind = 'ray', origin = [0, 0], direction = [1, 0], length = 4 },
        ]
        expect = [{ kind = 'count', color = 'black', max = 60 }]";
    let project = Project::with_case(&case([8, 8], rest));

    let results = project.run_json("run --timings").exits(0).json();
    assert_eq!(results["cases"][0]["memory"]["draw_calls"], 1);

    let inspection = project.run_json("inspect a").exits(0).json();
    let draws = inspection["draws"].as_array().unwrap();
    let vertices: Vec<_> = draws.iter().map(|draw| draw["vertices"].clone()).collect();
    assert_eq!(vertices, [24, 30, 6, 2]);
}

#[test]
fn the_last_mipmap_of_an_odd_texture_is_its_mean() {
    // One texel in five is white, and 255 / 5 is 51.
    let rest = "
        texture.t = { rows = ['bbbbw'], legend = { b = 'black', w = 'white' }, mipmaps = true }
        draw = [{ kind = 'sprite', texture = 't', dst = [0, 0, 1, 1] }]
        expect = [{ kind = 'fill', color = [51, 51, 51] }]";
    Project::with_case(&case([1, 1], rest)).run("run").exits(0);
}

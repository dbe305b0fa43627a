//! Assertions about coverage see into render targets.

use crate::support::{Project, Said, case};

/// Two rects side by side in a render target, which is then laid on the frame.
#[derive(Clone, Copy)]
struct Layered {
    /// Further keys of the render target.
    target_keys: &'static str,
    /// A draw that comes before the rects.
    backdrop: &'static str,
    /// How the target is laid on the frame.
    blend: &'static str,
}

const PLAIN: Layered = Layered {
    target_keys: "",
    backdrop: "",
    blend: "alpha",
};

const BACKDROP_IN_TARGET: Layered = Layered {
    backdrop: "{ kind = 'fullscreen', color = 'blue', target = 'layer' },",
    ..PLAIN
};

const OVER_BACKDROP: Layered = Layered {
    backdrop: "{ kind = 'fullscreen', color = 'blue' },",
    ..PLAIN
};

const CLEAR_OVER_BACKDROP: Layered = Layered {
    target_keys: "clear = '#00000000'",
    ..OVER_BACKDROP
};

/// Widths of the first rect. The second starts at column 8.
const GAP: u32 = 7;
const FLUSH: u32 = 8;
const OVERLAP: u32 = 9;

impl Layered {
    fn blended(self, blend: &'static str) -> Self {
        Self { blend, ..self }
    }

    fn run(self, width: u32, assertion: &str) -> Said {
        let Self {
            target_keys,
            backdrop,
            blend,
        } = self;
        let rest = format!(
            "draw = [
                {backdrop}
                {{ kind = 'rect', name = 'tiles', rect = [0, 0, {width}, 8], target = 'layer' }},
                {{ kind = 'rect', name = 'tiles', rect = [8, 0, 8, 8], target = 'layer' }},
                {{ kind = 'fullscreen', texture = 'layer', blend = '{blend}' }},
            ]
            expect = [{{ {assertion} }}]
            [texture.layer]
            size = [16, 8]
            {target_keys}"
        );
        Project::with_case(&case([16, 8], &rest)).run("run")
    }
}

#[test]
fn covered_sees_into_render_targets() {
    let covered = "kind = 'covered'";
    let by_tiles = "kind = 'covered', by = 'tiles'";

    PLAIN.run(FLUSH, covered).exits(0);
    PLAIN
        .run(GAP, covered)
        .exits(1)
        .says("8 pixels in column 7")
        .says("render target `layer`");

    BACKDROP_IN_TARGET.run(GAP, covered).exits(0);
    BACKDROP_IN_TARGET
        .run(GAP, by_tiles)
        .exits(1)
        .says("column 7");

    CLEAR_OVER_BACKDROP.run(FLUSH, by_tiles).exits(0);
    CLEAR_OVER_BACKDROP.run(GAP, by_tiles).exits(1);

    let replacing = CLEAR_OVER_BACKDROP.blended("replace");
    replacing.run(GAP, covered).exits(1);

    // An overlay and a glow are meant to have holes.
    let overlay = CLEAR_OVER_BACKDROP.blended("premultiplied");
    overlay.run(GAP, covered).exits(0);
    let glow = OVER_BACKDROP.blended("add");
    glow.run(GAP, covered).exits(0);
}

#[test]
fn covered_sees_a_hole_in_a_clear_target_through_a_post_pass() {
    let shader = "
        @group(0) @binding(0) var t: texture_2d<f32>;
        @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return vec4f(textureLoad(t, vec2i(at.xy), 0).rgb, 1.0);
        }";
    let rest = "
        params.width = 16
        texture.scene = { size = [16, 8], clear = '#00000000' }
        draw = [
            { kind = 'rect', rect = [0, 0, 'width', 8], target = 'scene' },
            { kind = 'fullscreen', texture = 'scene', shader = 's.wgsl' },
        ]
        expect = [{ kind = 'covered' }]";
    let project = Project::with_case(&case([16, 8], rest));
    project.write("cases/s.wgsl", shader);

    project.run("run").exits(0);
    project
        .run("run --set width=15")
        .exits(1)
        .says("8 pixels in column 15");
}

#[test]
fn overdraw_sees_into_render_targets() {
    let once = "kind = 'overdraw', max = 1";
    let multisampled = Layered {
        target_keys: "msaa = 4",
        ..PLAIN
    };
    for scene in [PLAIN, multisampled] {
        scene.run(FLUSH, once).exits(0);
        scene
            .run(OVERLAP, once)
            .exits(1)
            .says("2 times in the render target `layer`; wrong: 8 pixels in column 8");
    }

    let beside_the_overlap = format!("{once}, rect = [0, 0, 8, 8]");
    PLAIN.run(OVERLAP, &beside_the_overlap).exits(0);

    let within_the_overlap = format!("{once}, rect = [8, 2, 1, 1]");
    PLAIN.run(OVERLAP, &within_the_overlap).exits(1);
}

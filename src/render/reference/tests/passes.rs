//! Scenes of several passes, parts of a frame, and what cannot be drawn.

use std::sync::Arc;

use glam::Vec4;
use wgpu::CompareFunction::Less;

use super::scenes::*;
use crate::base::problem::Span;
use crate::picture::geometry::Pixel;
use crate::render::reference::{Driver, PixelSet, bounds_at, render};
use crate::scene::program::{EntryPoint, Program};
use crate::scene::{Content, Draw, Scene, Surface, TargetId, Texture};

const TARGET: TargetId = TargetId::Texture(FIRST_TEXTURE);

/// Its first texture is a render target, which is cleared to blue.
fn scene_with_target() -> Scene {
    let surface = Surface {
        clear: Vec4::new(0.0, 0.0, 1.0, 1.0),
        ..SURFACE
    };
    let target = Texture {
        name: "target".to_owned(),
        content: Content::Target(surface),
    };
    scene_with(SURFACE, vec![target], Vec::new())
}

#[test]
fn a_pass_reads_what_earlier_passes_drew_and_nothing_later() {
    let mut scene = scene_with_target();
    scene.push(TARGET, colored(rectangle([0.0, 0.0], [2.0, 1.0]), RED));
    scene.push(TargetId::Frame, textured());
    scene.push(TARGET, fill(GREEN));

    let frame = render(&scene).unwrap();
    assert_eq!(sketch(&frame), ["rrbb", "bbbb", "bbbb", "bbbb"]);
}

#[test]
fn a_target_that_nothing_drew_into_is_read_as_its_clear_color() {
    let mut scene = scene_with_target();
    scene.push(TargetId::Frame, textured());
    assert_eq!(sketch(&render(&scene).unwrap()), ["bbbb"; 4]);
}

#[test]
fn the_frame_keeps_its_color_and_its_own_depth_between_two_passes() {
    let left_half = colored(rectangle([0.0, 0.0], [2.0, 4.0]), RED);
    let mut scene = scene_with_target();
    scene.push(TargetId::Frame, at_depth(left_half, 0.5, Less));
    // If the two shared a depth buffer, this would hide all of the green.
    scene.push(TARGET, at_depth(fill(WHITE), 0.25, Less));
    scene.push(TargetId::Frame, at_depth(fill(GREEN), 0.75, Less));

    assert_eq!(scene.passes.len(), 3);
    assert_eq!(sketch(&render(&scene).unwrap()), ["rrgg"; 4]);
}

#[test]
fn pixels_can_be_drawn_without_the_others() {
    let scene = scene(vec![rectangle([1.0, 0.0], [3.0, 4.0])]);
    let pixels = [[0, 0], [1, 0], [3, 0], [1, 2], [2, 2]].map(|[x, y]| Pixel::new(x, y));

    let frame = bounds_at(&scene, &Driver::EXACT, &PixelSet::of(SIZE, pixels));
    let colors = pixels.map(|pixel| frame.at(pixel).low);
    assert_eq!(colors, [BLACK, WHITE, BLACK, WHITE, WHITE]);
}

#[test]
fn a_target_is_drawn_where_the_pixels_that_are_asked_for_read_it() {
    // The frame shows the target turned half round, so its first pixel reads the last texel.
    let mut turned = textured();
    for vertex in &mut turned.vertices {
        vertex.uv = 1.0 - vertex.uv;
    }
    let mut scene = scene_with_target();
    scene.push(TARGET, colored(rectangle([3.0, 3.0], [4.0, 4.0]), RED));
    scene.push(TargetId::Frame, turned);

    let first = Pixel::new(0, 0);
    let frame = bounds_at(&scene, &Driver::EXACT, &PixelSet::of(SIZE, [first]));
    assert_eq!(frame.at(first).low, RED);
}

fn own_shader() -> Program {
    let source = "
        @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn shade() -> @location(0) vec4f { return vec4f(); }";
    let module = crate::shader::validate::compile_generated(source).unwrap();

    let [vertex, fragment] = ["place", "shade"].map(|entry| EntryPoint {
        module: module.clone(),
        entry: entry.to_owned(),
        constants: Vec::new(),
    });
    Program {
        vertex,
        fragment,
        own_vertex_stage: true,
        buffers: Vec::new(),
        bindings: Vec::new(),
        instances: 1,
    }
}

#[test]
fn an_own_shader_is_refused_at_its_draw() {
    let span = Span::from(10..20);
    let own = Draw {
        span,
        program: Some(Arc::new(own_shader())),
        ..fill(RED)
    };

    let Err(problem) = render(&scene(vec![fill(WHITE), own])) else {
        panic!("the scene was drawn");
    };
    assert_eq!(
        problem.message,
        "the reference rasteriser cannot run a case's own shader"
    );
    assert_eq!(problem.span, Some(span));
}

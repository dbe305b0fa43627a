//! Filters, wrap modes and mipmaps.

use wgpu::{AddressMode, FilterMode};

use super::scenes::*;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Size};
use crate::render::reference::render;
use crate::scene::{Draw, Format, Texture};

fn drawn_with(texture: Texture, draw: Draw) -> Frame {
    render(&scene_with(SURFACE, vec![texture], vec![draw])).unwrap()
}

fn two_texels() -> Texture {
    texture(vec![red_texels(&[40, 200])], Format::RGBA)
}

/// With u running from `left` to `right` over the surface.
fn textured_between(left: f32, right: f32) -> Draw {
    let mut draw = textured();
    for vertex in &mut draw.vertices {
        vertex.uv.x = left + vertex.uv.x * (right - left);
    }
    draw
}

#[test]
fn the_nearest_filter_reads_the_texel_under_the_center_with_v_running_down() {
    let texels = Frame::new(Size::new(2, 2), vec![RED, GREEN, BLUE, WHITE]);
    let frame = drawn_with(texture(vec![texels], Format::RGBA), textured());
    assert_eq!(sketch(&frame), ["rrgg", "rrgg", "bb##", "bb##"]);
}

#[test]
fn the_linear_filter_mixes_between_texel_centers() {
    // The pixels lie −1/4, 1/4, 3/4 and 5/4 of the way from the first texel's centre to the second's.
    // Beyond them, clamping reads the same texel, and repeating takes a quarter from the other.
    let expectations = [
        (AddressMode::ClampToEdge, [40, 80, 160, 200]),
        (AddressMode::Repeat, [80, 80, 160, 160]),
    ];
    for (wrap, expected) in expectations {
        let mut draw = textured();
        draw.sampler.filter = FilterMode::Linear;
        draw.sampler.wrap = [wrap; 2];
        assert_eq!(reds(&drawn_with(two_texels(), draw)), expected, "{wrap:?}");
    }
}

#[test]
fn each_wrap_mode_continues_the_texture_in_its_own_way() {
    // The pixels read texels −2 to 1 with u from −1 to 1, and texels 0 to 3 with u from 0 to 2.
    let expectations = [
        (AddressMode::ClampToEdge, -1.0, [40, 40, 40, 200]),
        (AddressMode::ClampToEdge, 0.0, [40, 200, 200, 200]),
        (AddressMode::Repeat, -1.0, [40, 200, 40, 200]),
        (AddressMode::Repeat, 0.0, [40, 200, 40, 200]),
        (AddressMode::MirrorRepeat, -1.0, [200, 40, 40, 200]),
        (AddressMode::MirrorRepeat, 0.0, [40, 200, 200, 40]),
    ];
    for (wrap, left, expected) in expectations {
        let mut draw = textured_between(left, left + 2.0);
        draw.sampler.wrap[0] = wrap;
        let frame = drawn_with(two_texels(), draw);
        assert_eq!(reds(&frame), expected, "{wrap:?} from {left}");
    }
}

#[test]
fn a_texel_is_multiplied_by_the_vertex_color() {
    // 51 is a fifth.
    let draw = colored(textured(), [51, 255, 255, 255]);
    assert_eq!(reds(&drawn_with(two_texels(), draw)), [8, 8, 40, 40]);
}

#[test]
fn an_srgb_texture_is_decoded_before_it_is_filtered() {
    // ((188/255 + 0.055) / 1.055)^2.4 is 128.2 of 255, and a quarter of that is 32.1.
    // Decoding a quarter of 188 would give 7.
    let mut draw = textured();
    draw.sampler.filter = FilterMode::Linear;
    let srgb = texture(vec![red_texels(&[0, 188])], Format::RGBA_SRGB);
    assert_eq!(reds(&drawn_with(srgb, draw)), [0, 32, 96, 128]);
}

#[test]
fn the_mipmap_is_the_logarithm_of_the_texels_in_a_pixel() {
    let levels = vec![
        red_texels(&[0; 4]),
        red_texels(&[100; 2]),
        red_texels(&[200]),
    ];
    // The texture has as many texels as the surface has pixels, so the range of u is the scale.
    // log2(3) is 1.585: nearest to level 2, and 58.5% of the way from 100 to 200.
    let expectations = [
        (1.0, FilterMode::Nearest, 0),
        (2.0, FilterMode::Nearest, 100),
        (3.0, FilterMode::Nearest, 200),
        (3.0, FilterMode::Linear, 158),
        (16.0, FilterMode::Linear, 200),
    ];
    for (scale, mip_filter, red) in expectations {
        let mut draw = textured_between(0.0, scale);
        draw.sampler.mip_filter = mip_filter;
        let frame = drawn_with(texture(levels.clone(), Format::RGBA), draw);
        assert_eq!(frame[Pixel::new(1, 1)][0], red, "{scale}, {mip_filter:?}");
    }
}

//! Draws a scene with tiny-skia, which shares no code with rendercheck and finds coverage by area.

use image::{Rgba, RgbaImage};
use tiny_skia::{
    Color, ColorU8, FillRule, FilterQuality, Mask, PathBuilder, Pattern, Pixmap, Rect, Shader,
    SpreadMode, Transform,
};

use super::scene::{Paint, Scene, Shape};

pub(super) fn draw(scene: &Scene) -> RgbaImage {
    let mut frame = Pixmap::new(scene.size.x, scene.size.y).expect("the frame has a size");
    frame.fill(color(scene.ground));
    for shape in &scene.shapes {
        draw_shape(&mut frame, shape, scene.is_smooth);
    }

    RgbaImage::from_fn(scene.size.x, scene.size.y, |x, y| {
        let pixel = frame.pixel(x, y).expect("it is inside").demultiply();
        Rgba([pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()])
    })
}

fn color([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}

fn draw_shape(frame: &mut Pixmap, shape: &Shape, is_smooth: bool) {
    let texture;
    let shader = match &shape.paint {
        Paint::Color(levels) => Shader::SolidColor(color(*levels)),
        Paint::Texture {
            texels,
            is_filtered,
        } => {
            texture = pixmap_of(texels);
            let filter = if *is_filtered {
                FilterQuality::Bilinear
            } else {
                FilterQuality::Nearest
            };
            Pattern::new(
                texture.as_ref(),
                SpreadMode::Pad,
                filter,
                1.0,
                Transform::identity(),
            )
        }
    };
    let paint = tiny_skia::Paint {
        shader,
        anti_alias: is_smooth,
        ..Default::default()
    };

    let mut path = PathBuilder::new();
    path.move_to(shape.outline[0].x, shape.outline[0].y);
    for corner in &shape.outline[1..] {
        path.line_to(corner.x, corner.y);
    }
    path.close();
    let path = path.finish().expect("an outline has corners");

    let [sx, ky, kx, sy, tx, ty] = shape.place.to_cols_array();
    let place = Transform::from_row(sx, ky, kx, sy, tx, ty);
    let clip = shape.clip.map(|column| columns_before(column, frame));
    frame.fill_path(&path, &paint, FillRule::Winding, place, clip.as_ref());
}

fn pixmap_of(texels: &RgbaImage) -> Pixmap {
    let mut pixmap = Pixmap::new(texels.width(), texels.height()).expect("a texture has a size");
    for (pixel, &Rgba([red, green, blue, alpha])) in
        pixmap.pixels_mut().iter_mut().zip(texels.pixels())
    {
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    pixmap
}

fn columns_before(column: u32, frame: &Pixmap) -> Mask {
    let mut mask = Mask::new(frame.width(), frame.height()).expect("the frame has a size");
    let kept = Rect::from_xywh(0.0, 0.0, column as f32, frame.height() as f32);
    let kept = PathBuilder::from_rect(kept.expect("some columns are kept"));
    mask.fill_path(&kept, FillRule::Winding, false, Transform::identity());
    mask
}

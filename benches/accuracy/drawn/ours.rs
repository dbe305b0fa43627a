//! Draws scenes with rendercheck itself, which finds coverage from one sample or four.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use serde_json::{Value, json};

use super::scene::{Paint, Scene, Shape};
use crate::support::suite::{case_name, rendercheck, write_cases};

/// They are drawn as one suite, and its goldens are the frames.
pub(super) fn draw_all(scenes: &[&Scene], folder: &Path) -> Result<Vec<RgbaImage>> {
    let folder = tempfile::tempdir_in(folder)?;
    let folder = folder.path();
    fs::write(folder.join("rendercheck.toml"), "")?;

    let mut cases = Vec::new();
    for (number, scene) in scenes.iter().enumerate() {
        cases.push(case(scene, &case_name(number), folder)?);
    }
    write_cases(folder, cases);

    let blessing = rendercheck(folder, "bless").output()?;
    ensure!(
        blessing.status.success(),
        "{}",
        String::from_utf8_lossy(&blessing.stdout)
    );

    let mut frames = Vec::new();
    for number in 0..scenes.len() {
        let golden = folder.join(format!("golden/{}.png", case_name(number)));
        frames.push(image::open(golden)?.into_rgba8());
    }
    Ok(frames)
}

/// Saves the textures in `folder`.
fn case(scene: &Scene, name: &str, folder: &Path) -> Result<String> {
    let mut case = json!({
        "size": scene.size.to_array(),
        "clear": hex(scene.ground),
        "msaa": if scene.is_smooth { 4 } else { 1 },
    });

    let mut draws = Vec::new();
    for (number, shape) in scene.shapes.iter().enumerate() {
        let texture = format!("t{number}");
        if let Paint::Texture { texels, .. } = &shape.paint {
            let file = format!("{name}-{texture}.png");
            texels.save(folder.join(&file))?;
            case["texture"][&texture] = json!({ "file": format!("../{file}") });
        }
        draws.push(mesh(shape, &texture, scene.size));
    }
    case["draw"] = draws.into();
    Ok(toml::to_string(&case)?)
}

fn hex(levels: [u8; 4]) -> String {
    format!("#{:08x}", u32::from_be_bytes(levels))
}

/// A fan of triangles about the middle.
fn mesh(shape: &Shape, texture: &str, frame: UVec2) -> Value {
    let count = shape.outline.len();
    let vertices = [&shape.outline[..], &[shape.middle_of_outline()]].concat();
    let triangles = (0..count).flat_map(|corner| [count, corner, (corner + 1) % count]);
    let mapped = |map: &dyn Fn(Vec2) -> Vec2| -> Vec<[f32; 2]> {
        vertices
            .iter()
            .map(|&vertex| map(vertex).to_array())
            .collect()
    };

    let mut mesh = json!({
        "kind": "mesh",
        "positions": mapped(&|vertex| shape.place.transform_point2(vertex)),
        "indices": Vec::from_iter(triangles),
    });
    match &shape.paint {
        Paint::Color(levels) => mesh["color"] = hex(*levels).into(),
        Paint::Texture {
            texels,
            is_filtered,
        } => {
            let size = UVec2::from(texels.dimensions()).as_vec2();
            mesh["texture"] = texture.into();
            mesh["uvs"] = json!(mapped(&|vertex| vertex / size));
            mesh["filter"] = if *is_filtered { "linear" } else { "nearest" }.into();
        }
    }
    if let Some(column) = shape.clip {
        mesh["scissor"] = json!([0, 0, column, frame.y]);
    }
    mesh
}

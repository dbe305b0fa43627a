//! How often portable goldens and triage are right: `cargo bench --bench accuracy [-- SEED]`.
//!
//! It needs lavapipe, llvmpipe and SwiftShader, and fails if portable goldens miss their targets.

#[path = "accuracy/portable.rs"]
mod portable;
mod support;

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

/// An edited picture, and the finding that is right by construction; null if there is no fault.
fn edited(kind: usize, good: &RgbaImage, random: &mut Rng) -> (RgbaImage, Value) {
    let (width, height) = good.dimensions();
    let each = |pixel: &dyn Fn(u32, u32) -> [u8; 4]| RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    let sampled = |x: f32, y: f32| {
        imageops::interpolate_bilinear(good, x.clamp(0.0, (width - 1) as f32), y.clamp(0.0, (height - 1) as f32))
            .map_or([0; 4], |pixel| pixel.0)
    };
    let ([dx, dy], at, extra) = (
        [0; 2].map(|_| (0.2 + random.f32()) * if random.bool() { 1.0 } else { -1.0 }),
        random.u32(20..width - 20),
        random.u32(1..4),
    );
    let encoded = |level: u8| (255.0 * (1.055 * (f32::from(level) / 255.0).powf(1.0 / 2.4) - 0.055)).round() as u8;
    let color = |x, y, change: &dyn Fn([u8; 4]) -> [u8; 4]| change(good[(x, y)].0);
    match kind {
        0 => (each(&|x, y| sampled(x as f32 - dx, y as f32 - dy)), json!({ "cause": "offset", "dx": dx, "dy": dy })),
        1 => (
            each(&|x, y| color(x, y, &|pixel| if x == at { pixel.map(|level| level / 2 + 128) } else { pixel })),
            json!({ "cause": "seam", "at": at }),
        ),
        2 => (
            each(&|x, y| color(x, y, &|[r, g, b, a]| [encoded(r), encoded(g), encoded(b), a])),
            json!({ "cause": "srgb", "kind": "encoded-twice" }),
        ),
        3 => (each(&|x, y| color(x, y, &|[r, g, b, a]| [b, g, r, a])), json!({ "cause": "channel-swap" })),
        4 => (good.clone(), Value::Null),
        5 => (
            each(&|x, y| {
                if x.abs_diff(at).pow(2) + y.abs_diff(60).pow(2) < 300 {
                    [250, 30, at as u8, 255]
                } else {
                    good[(x, y)].0
                }
            }),
            json!({ "cause": "unexplained" }),
        ),
        6 => (imageops::flip_vertical(good), json!({ "cause": "flip", "axis": "y" })),
        7 => (
            each(&|x, y| good[((x + y * extra) % width, (y + (x + y * extra) / width).min(height - 1))].0),
            json!({ "cause": "stride", "extra_pixels": extra }),
        ),
        _ => (
            each(&|x, y| {
                sampled(
                    (x as f32 + 0.5) * (1.0 - 1.0 / width as f32) - 0.5,
                    (y as f32 + 0.5) * (1.0 - 1.0 / height as f32) - 0.5,
                )
            }),
            json!({ "cause": "scale" }),
        ),
    }
}

fn triage(folder: &Path, seed: u64) -> image::ImageResult<()> {
    let plan: [(&str, &[usize]); 6] = [
        ("clean", &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        ("jpeg", &[0, 1, 2, 3, 4, 5]),
        ("cropped", &[1, 2, 3, 4, 5]),
        ("enlarged", &[0, 1, 2, 4]),
        ("resized", &[1, 2, 3, 4]),
        ("lone", &[1, 4, 7]),
    ];
    let (mut random, mut counts) = (Rng::with_seed(seed), BTreeMap::<&str, [usize; 5]>::new());
    for (how, kind) in plan.iter().flat_map(|(how, kinds)| kinds.iter().flat_map(move |&kind| [(*how, kind); 20])) {
        let good = support::picture(240, 160, random.u64(..));
        let (bad, label) = edited(kind, &good, &mut random);
        let name = if how == "jpeg" { "bad.jpg" } else { "bad.png" };
        let shown = match how {
            "cropped" => imageops::crop_imm(&bad, random.u32(1..9), random.u32(1..9), 228, 149).to_image(),
            "enlarged" => imageops::resize(&bad, 720, 480, imageops::Nearest),
            "resized" => imageops::resize(&bad, 360, 240, imageops::CatmullRom),
            _ => bad,
        };
        good.save(folder.join("good.png"))?;
        image::DynamicImage::from(shown).into_rgb8().save(folder.join(name))?;
        let first = support::json(
            folder,
            &format!("triage {name}{}", if how == "lone" { "" } else { " --reference good.png" }),
        )["findings"]
            .get(0)
            .cloned()
            .unwrap_or_default();
        let agrees = |(key, value): (&String, &Value)| {
            first[key] == *value
                || first[key]
                    .as_f64()
                    .zip(value.as_f64())
                    .is_some_and(|(a, b)| (a - b).abs() <= if how == "clean" { 0.05 } else { 0.1 })
        };
        let right = label.as_object().map_or(first.is_null(), |label| label.iter().all(agrees));
        let misleading = !first.is_null() && first["cause"] != label["cause"] && first["cause"] != "unexplained";
        let row = [true, right, misleading, label.is_null(), label.is_null() && !right];
        counts.entry(how).or_default().iter_mut().zip(row).for_each(|(count, add)| *count += usize::from(add));
    }
    for (how, [all, right, misleading, faultless, alarms]) in counts {
        println!(
            "triage, {how}: {right} of {all} right, {misleading} misleading, {alarms} false alarms on {faultless} faultless pictures"
        );
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let (seed, scratch) =
        (std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1), tempfile::tempdir()?);
    let met = portable::measure(scratch.path(), seed);
    triage(scratch.path(), seed)?;
    anyhow::ensure!(met, "portable goldens raised a false alarm or missed a fault");
    Ok(())
}

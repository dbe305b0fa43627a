//! How often portable goldens and triage are right: `cargo bench --bench accuracy [-- SEED]`.
//!
//! It needs lavapipe, llvmpipe and SwiftShader, and fails if portable goldens miss their targets.

mod support;

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

const SCENES: usize = 600;
const ADAPTERS: [&str; 3] = ["lavapipe", "llvmpipe", "swiftshader"];
const FAULTS: [&str; 4] = ["shift=0.25", "shift=-0.5", "short=1", "gap=1"];

fn random_draw(random: &mut Rng) -> String {
    // Half of all coordinates are whole, as in 2D games.
    let whole = random.bool();
    let mut number = |least: f64, most: f64| {
        let value = least + random.f64() * (most - least);
        if whole { value.round() } else { value }
    };
    let (x, y, width, height, angle) =
        (number(-8.0, 100.0), number(-8.0, 100.0), number(12.0, 60.0), number(12.0, 60.0), number(0.0, 360.0));
    let corners: Vec<[f64; 2]> = (0..4).map(|_| [number(-10.0, 138.0), number(-10.0, 138.0)]).collect();
    let mut color =
        || format!("'#{:06x}{}'", random.u32(..1 << 24) | 0x40_4000, ["", "", "80", "c3"][random.usize(..4)]);
    let (tint, colors) = (color(), [color(), color(), color(), color()].join(", "));
    let (filter, angle) = (["nearest", "linear"][random.usize(..2)], if random.u8(..3) == 0 { 0.0 } else { angle });
    let blend = ["alpha", "alpha", "alpha", "add", "premultiplied"][random.usize(..5)];
    let shape = match random.u8(..5) {
        0 => format!("kind = 'rect', rect = [{x}, {y}, {width}, {height}], rotate = {angle}, color = {tint}"),
        1 => format!("kind = 'mesh', topology = 'triangle-strip', positions = {corners:?}, colors = [{colors}]"),
        2 => format!("kind = 'sprite', texture = 't', at = [{x}, {y}], rotate = {angle}, filter = '{filter}'"),
        3 => format!(
            "kind = 'sprite', texture = 't', dst = [{x}, {y}, {width}, {height}], rotate = {angle}, filter = '{filter}', color = {tint}"
        ),
        _ => format!("kind = 'mesh', topology = 'line-list', positions = {corners:?}, color = {tint}"),
    };
    format!("{{ {shape}, blend = '{blend}' }}")
}

fn random_scene(random: &mut Rng) -> String {
    let draws: Vec<String> = (0..random.usize(2..7)).map(|_| random_draw(random)).collect();
    let (msaa, x, y) = ([1, 1, 4][random.usize(..3)], random.u32(20..100), random.u32(..100));
    format!(
        "size = [128, 128]\nclear = '#0d0d1f'\nmsaa = {msaa}\nparams = {{ shift = 0, short = 0, gap = 0 }}\n\
         camera = {{ position = ['-shift', '-shift'], range = {{ right = '128 - short', bottom = '128 - short' }} }}\n\
         texture.t = {{ pattern = 'noise', size = [32, 32], seed = {x} }}\n\
         draw = [{}, {{ kind = 'rect', rect = [{}, {y}, '16 - gap', 20], color = 'teal' }}, {{ kind = 'rect', rect = [{x}, {y}, 16, 20], color = 'teal' }}]",
        draws.join(",\n"),
        x - 16
    )
}

fn portable(folder: &Path, seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    support::write_cases(folder, (0..SCENES).map(|_| random_scene(&mut random)));
    let mode = |mode: &str| {
        std::fs::write(folder.join("rendercheck.toml"), format!("golden = '{mode}'"))
            .expect("the scratch folder is writable")
    };
    // A dry run compares like `run`, without drawing a triptych for each failure.
    let differing = |adapter: &str| {
        let results = support::json(folder, &format!("bless --dry-run --adapter {adapter}"));
        let cases = results["cases"].as_array().cloned().unwrap_or_default();
        assert!(cases.len() == SCENES && cases.iter().all(|case| case["status"] == "pass"), "{adapter}: {}", cases[0]);
        cases.into_iter().filter(|case| case["blessed"].is_array()).collect::<Vec<Value>>()
    };
    let mut met = true;
    for blessed_on in ADAPTERS {
        mode("exact");
        support::json(folder, &format!("bless --adapter {blessed_on}"));
        for other in ADAPTERS.into_iter().filter(|other| *other != blessed_on) {
            let [exact, alarms] = ["exact", "portable"].map(|name| (mode(name), differing(other)).1);
            println!(
                "blessed on {blessed_on}, run on {other}: {} of {SCENES} differ, {} false alarms",
                exact.len(),
                alarms.len()
            );
            alarms.iter().take(3).for_each(|case| println!("  {}", case["blessed"]));
            met &= alarms.is_empty();
        }
    }
    for fault in FAULTS {
        let (name, value) = fault.split_once('=').expect("a fault is name=value");
        let mut random = Rng::with_seed(seed);
        support::write_cases(
            folder,
            (0..SCENES)
                .map(|_| random_scene(&mut random).replace(&format!("{name} = 0"), &format!("{name} = {value}"))),
        );
        let [changed, caught] = ["exact", "portable"].map(|name| (mode(name), differing(ADAPTERS[2]).len()).1);
        println!("{fault}: changed {changed} pictures, caught {caught}");
        met &= caught * 100 >= changed * 99;
    }
    met
}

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
    let met = portable(scratch.path(), seed);
    triage(scratch.path(), seed)?;
    anyhow::ensure!(met, "portable goldens raised a false alarm or missed more than 1% of a fault");
    Ok(())
}

//! Shared by the benchmarks: the binary, and a scratch suite.

use std::path::Path;
use std::process::Command;

pub(crate) fn rendercheck(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rendercheck"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

pub(crate) fn json(folder: &Path, arguments: &str) -> serde_json::Value {
    let output = rendercheck(folder, &format!("{arguments} --format json")).output().expect("the binary runs");
    serde_json::from_slice(&output.stdout).expect("it prints JSON")
}

pub(crate) fn write_cases(folder: &Path, cases: impl Iterator<Item = String>) {
    std::fs::create_dir_all(folder.join("cases")).expect("the scratch folder is writable");
    for (number, text) in cases.enumerate() {
        std::fs::write(folder.join(format!("cases/{number:05}.toml")), text).expect("the scratch folder is writable");
    }
}

/// Overlapping shaded discs and boxes, with edges in every direction.
pub(crate) fn picture(width: u32, height: u32, seed: u64) -> image::RgbaImage {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut picture = image::RgbaImage::from_pixel(width, height, [40, 48, 64, 255].into());
    for shape in 0..width * height / 500 {
        let (cx, cy, radius, [r, g, b]) =
            (random.u32(..width), random.u32(..height), random.u32(3..24), [0; 3].map(|_| random.u8(20..200)));
        for (x, y) in (cy.saturating_sub(radius)..(cy + radius).min(height))
            .flat_map(|y| (cx.saturating_sub(radius)..(cx + radius).min(width)).map(move |x| (x, y)))
        {
            if shape % 3 == 0 || x.abs_diff(cx).pow(2) + y.abs_diff(cy).pow(2) < radius * radius {
                picture[(x, y)] = [r, g + (y + radius - cy) as u8, b, 255].into();
            }
        }
    }
    picture
}

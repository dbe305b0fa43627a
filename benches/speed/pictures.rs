//! `compare` beside odiff, a folder of frames beside reg-cli, and `triage`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use image::{Rgba, RgbaImage, imageops};

use crate::measure::{Runner, peak_memory, race};
use crate::support::picture::random_picture;
use crate::support::suite::rendercheck;
use crate::{FAILED, FULL_HD_FRAME, PASSED};

/// odiff's exit code for pictures that differ.
const ODIFF_DIFFERENT: i32 = 22;

const FRAMES_IN_FOLDER: u64 = 300;
/// One in so many of them has changed.
const FRAMES_PER_CHANGE: u64 = 5;

type Change = fn(&RgbaImage) -> RgbaImage;

const CHANGES: [(&str, Change); 4] = [
    ("a seam", with_seam),
    ("a patch", with_patch),
    ("a shift", shifted),
    ("a blur", blurred),
];

pub(crate) fn race_all(root: &Path) -> Result<()> {
    race_odiff(root)?;
    race_reg_cli(&root.join("folder"))?;
    race_triage(root)?;
    measure_8k_triage(root)
}

fn inverted_where(picture: &RgbaImage, is_changed: impl Fn(u32, u32) -> bool) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let Rgba([red, green, blue, alpha]) = picture[(x, y)];
        Rgba([
            if is_changed(x, y) { red ^ 128 } else { red },
            green,
            blue,
            alpha,
        ])
    })
}

fn with_seam(picture: &RgbaImage) -> RgbaImage {
    inverted_where(picture, |x, _| x == picture.width() / 2)
}

fn with_patch(picture: &RgbaImage) -> RgbaImage {
    const SIDE: u32 = 20;
    let patch = (picture.width() / 4 / SIDE, picture.height() / 2 / SIDE);
    inverted_where(picture, |x, y| (x / SIDE, y / SIDE) == patch)
}

fn shifted(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        picture[(x.saturating_sub(1), y)]
    })
}

fn blurred(picture: &RgbaImage) -> RgbaImage {
    imageops::blur(picture, 1.0)
}

fn race_odiff(root: &Path) -> Result<()> {
    let Some(program) = env::var_os("ODIFF") else {
        println!("two 4K PNGs: not measured; set ODIFF to odiff's native binary");
        return Ok(());
    };
    let picture = random_picture(3840, 2160, 1);
    picture.save(root.join("a.png"))?;

    for (what, change) in CHANGES {
        change(&picture).save(root.join("b.png"))?;
        for flags in [" --no-diagnosis", " --no-diagnosis --channel 1", ""] {
            let mut odiff = Command::new(&program);
            odiff.current_dir(root).args(["a.png", "b.png", "-t", "0"]);
            race(
                &format!("compare{flags}, {what} at 4K, odiff"),
                Runner::single(
                    rendercheck(root, &format!("compare a.png b.png{flags}")),
                    FAILED,
                ),
                Runner::single(odiff, ODIFF_DIFFERENT),
            );
        }
    }
    Ok(())
}

fn race_reg_cli(folder: &Path) -> Result<()> {
    let Some(program) = env::var_os("REG_CLI") else {
        println!("a folder of frames: not measured; set REG_CLI to reg-cli");
        return Ok(());
    };
    fs::create_dir_all(folder.join("frames"))?;
    fs::create_dir_all(folder.join("goldens"))?;
    let mut changes = CHANGES.iter().cycle();
    for number in 0..FRAMES_IN_FOLDER {
        let mut picture = random_picture(320, 240, number);
        picture.save(folder.join(format!("goldens/{number}.png")))?;
        if number % FRAMES_PER_CHANGE == 0
            && let Some((_, change)) = changes.next()
        {
            picture = change(&picture);
        }
        picture.save(folder.join(format!("frames/{number}.png")))?;
    }

    let mut reg_cli = Command::new(program);
    reg_cli
        .current_dir(folder)
        .args(["frames", "goldens", "diffs", "--report", "reg.html"]);
    race(
        "300 frames of which 60 have changed, reg-cli",
        Runner::single(
            rendercheck(folder, "run --images frames --goldens goldens"),
            FAILED,
        ),
        Runner::single(reg_cli, FAILED),
    );
    Ok(())
}

/// The picture moved by half a pixel each way, with one white column.
fn with_offset_and_seam(good: &RgbaImage) -> RgbaImage {
    const SEAM_COLUMN: u32 = 700;
    const WHITE: Rgba<u8> = Rgba([255; 4]);

    let last_x = (good.width() - 1) as f32;
    let last_y = (good.height() - 1) as f32;

    RgbaImage::from_fn(good.width(), good.height(), |x, y| {
        if x == SEAM_COLUMN {
            return WHITE;
        }
        let source_x = (x as f32 + 0.5).min(last_x);
        let source_y = (y as f32 + 0.5).min(last_y);
        imageops::interpolate_bilinear(good, source_x, source_y).unwrap_or(WHITE)
    })
}

fn race_triage(root: &Path) -> Result<()> {
    let [width, height] = FULL_HD_FRAME;
    let good = random_picture(width, height, 2);
    good.save(root.join("good.png"))?;
    with_offset_and_seam(&good).save(root.join("bad.png"))?;

    let triage = rendercheck(root, "triage bad.png --reference good.png");
    let compare = rendercheck(root, "compare good.png good.png");
    race(
        "triage of an offset and a seam at 1080p, compare of equal images",
        Runner::single(triage, FAILED),
        Runner::single(compare, PASSED),
    );
    Ok(())
}

fn measure_8k_triage(root: &Path) -> Result<()> {
    let good = random_picture(7680, 4320, 3);
    good.save(root.join("good.png"))?;
    let bad = with_seam(&good);
    let scaled = imageops::resize(&bad, 6144, 3456, imageops::Triangle);

    let reported = [
        (
            "cropped",
            imageops::crop_imm(&bad, 100, 60, 7400, 4140).to_image(),
        ),
        (
            "cropped and scaled",
            imageops::crop_imm(&scaled, 50, 40, 5950, 3360).to_image(),
        ),
        ("scaled", scaled),
    ];
    for (how, picture) in reported {
        picture.save(root.join("bad.png"))?;
        let triage = rendercheck(root, "triage bad.png --reference good.png");
        peak_memory(&format!("triage of a seam at 8K, {how}"), triage, FAILED)?;
    }
    Ok(())
}

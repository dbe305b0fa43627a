//! What a portable golden costs at 1080p, beside an exact one.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::measure::{Clock, Runner, race_by};
use crate::support::suite::{case_name, rendercheck, run_for_json, write_cases};
use crate::{FAILED, PASSED};

const SPRITES: u32 = 40;

const SHADER: &str = "
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;
@fragment fn paint(@location(0) color: vec4f, @location(1) uv: vec2f) -> @location(0) vec4f {
    return color * textureSample(image, image_sampler, uv);
}";

/// A name, and the further keys of each draw.
const SHADINGS: [(&str, &str); 2] = [("built-in", ""), ("own shader", "shader = 'paint.wgsl'")];

/// How a golden came to be. The frame is always the sound scene's, on lavapipe.
struct Golden {
    name: &'static str,
    adapter: &'static str,
    /// In pixels: how far everything is moved, and how much narrower one sprite is.
    shift: f32,
    gap: f32,
    /// The side of a red square in the middle, if it is not 0.
    speck: u32,
    /// The exit codes of the portable run and of the exact one.
    exit_codes: [i32; 2],
}

const EQUAL: Golden = Golden {
    name: "equal",
    adapter: "lavapipe",
    shift: 0.0,
    gap: 0.0,
    speck: 0,
    exit_codes: [PASSED, PASSED],
};

const GOLDENS: [Golden; 6] = [
    EQUAL,
    Golden {
        name: "all moved",
        shift: 0.5,
        exit_codes: [FAILED, FAILED],
        ..EQUAL
    },
    Golden {
        name: "one sprite wrong",
        gap: 1.0,
        exit_codes: [FAILED, FAILED],
        ..EQUAL
    },
    Golden {
        name: "four pixels wrong",
        speck: 2,
        exit_codes: [FAILED, FAILED],
        ..EQUAL
    },
    Golden {
        name: "one sprite wrong, from SwiftShader",
        adapter: "swiftshader",
        gap: 1.0,
        exit_codes: [FAILED, FAILED],
        ..EQUAL
    },
    Golden {
        name: "sound, from SwiftShader",
        adapter: "swiftshader",
        exit_codes: [PASSED, FAILED],
        ..EQUAL
    },
];

/// Translucent, turned sprites of noise over a backdrop of the same.
fn case_text(golden: &Golden, shading: &str) -> String {
    let Golden {
        shift, gap, speck, ..
    } = golden;
    let sprite = format!("[[draw]]\nkind = 'sprite'\ntexture = 't'\nfilter = 'linear'\n{shading}");
    let mut text = format!(
        "size = [1920, 1080]\n\
         texture.t = {{ pattern = 'noise', size = [256, 256], mipmaps = true }}\n\
         {sprite}\ndst = [{shift}, 0, 1920, 1080]\n"
    );
    for number in 1..=SPRITES {
        let x = (number * 173 % 1700) as f32 + 0.3 + shift;
        let y = number * 97 % 900;
        let width = if number == SPRITES {
            200.0 - gap
        } else {
            200.0
        };
        let angle = number * 7 % 39;
        text += &format!(
            "{sprite}\ndst = [{x}, {y}, {width}, 150]\nrotate = {angle}\ncolor = '#ffe0c0c0'\n"
        );
    }
    if *speck > 0 {
        text += &format!(
            "[[draw]]\nkind = 'rect'\nrect = [960, 540, {speck}, {speck}]\ncolor = 'red'\n"
        );
    }
    text
}

/// Gives the sidecar's line with the digest of the scene.
fn bless(folder: &Path, golden: &Golden, shading: &str) -> Result<String> {
    // Before the first bless there is nothing to remove.
    let _ = fs::remove_dir_all(folder.join("golden"));
    write_cases(folder, [case_text(golden, shading)]);
    run_for_json(folder, &format!("bless --adapter {}", golden.adapter));

    let sidecar = fs::read_to_string(folder.join(sidecar_name()))?;
    let line = sidecar.lines().find(|line| line.starts_with("scene = "));
    Ok(line.context("the sidecar has no digest")?.to_owned())
}

fn sidecar_name() -> String {
    format!("golden/{}.toml", case_name(0))
}

/// The sidecar vouches for the sound scene, as if the fault were a driver's. An edit would be compared exactly.
fn prepare(folder: &Path, mode: &str, golden: &Golden, shading: &str) -> Result<()> {
    fs::create_dir_all(folder.join("shaders"))?;
    fs::write(folder.join("shaders/paint.wgsl"), SHADER)?;
    fs::write(
        folder.join("rendercheck.toml"),
        format!("golden = '{mode}'"),
    )?;

    let sound_digest = bless(folder, &EQUAL, shading)?;
    let own_digest = bless(folder, golden, shading)?;
    let sidecar = folder.join(sidecar_name());
    let vouching = fs::read_to_string(&sidecar)?.replace(&own_digest, &sound_digest);
    fs::write(sidecar, vouching)?;
    write_cases(folder, [case_text(&EQUAL, shading)]);
    Ok(())
}

pub(crate) fn race_exact(root: &Path) -> Result<()> {
    for (shading_name, shading) in SHADINGS {
        for golden in &GOLDENS {
            let runner = |mode: &str, exit_code: i32| -> Result<Runner> {
                let folder = root.join(mode);
                prepare(&folder, mode, golden, shading)?;
                let run = rendercheck(&folder, "run --adapter lavapipe");
                Ok(Runner::single(run, exit_code))
            };
            let [portable_code, exact_code] = golden.exit_codes;
            race_by(
                Clock::Processor,
                &format!(
                    "CPU of portable and exact at 1080p, {shading_name}, {}",
                    golden.name
                ),
                runner("portable", portable_code)?,
                runner("exact", exact_code)?,
            );
        }
    }
    Ok(())
}

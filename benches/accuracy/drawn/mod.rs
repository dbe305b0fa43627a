//! Faults that a rasteriser really drew, named from the two frames alone.

mod changes;
mod fault;
mod joints;
mod moves;
mod ours;
mod read_back;
mod scene;
mod skia;

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use image::RgbaImage;
use serde_json::Value;

use self::fault::{Fault, Rasteriser, Regression};
use crate::score::{Floor, Score, Trial};
use crate::support::suite::run_for_json;

/// For each fault and rasteriser.
const SCENES: usize = 10;

/// A number of a finding is right if it is this near: pixels, unless it is named here.
const PIXELS: f64 = 0.12;
const DEGREES: f64 = 0.6;
const FACTOR: f64 = 0.02;

/// No one fault may fall below the first, nor all together below the second.
const FLOOR_OF_EACH: Floor = Floor {
    right: 0.75,
    misleading: 0.15,
};
const FLOOR_OF_ALL: Floor = Floor {
    right: 0.96,
    misleading: 0.01,
};

/// Prints the score of each fault, and says whether all reach their floors.
pub(crate) fn measure(folder: &Path, seed: u64) -> Result<bool> {
    let mut random = Rng::with_seed(seed);
    let mut total = Score::default();
    let mut reaches_floors = true;
    for fault in [changes::ALL, moves::ALL, joints::ALL, read_back::ALL]
        .into_iter()
        .flatten()
    {
        let mut score = Score::default();
        for trial in trials(fault, folder, &mut random)? {
            score.add(&trial, tolerance_of);
            total.add(&trial, tolerance_of);
        }
        reaches_floors &= score.report(&format!("drawn, {}", fault.name), FLOOR_OF_EACH);
    }
    Ok(total.report("drawn, all", FLOOR_OF_ALL) && reaches_floors)
}

fn tolerance_of(field: &str) -> f64 {
    match field {
        "degrees" => DEGREES,
        "sx" | "sy" | "opacity" => FACTOR,
        _ => PIXELS,
    }
}

fn trials(fault: &Fault, folder: &Path, random: &mut Rng) -> Result<Vec<Trial>> {
    let mut regressions = Vec::new();
    let mut right_findings = Vec::new();
    for rasteriser in Rasteriser::BOTH.repeat(SCENES) {
        let mut regression = Regression::without_fault(rasteriser, random);
        right_findings.push((fault.put_in)(&mut regression, random));
        regressions.push(regression);
    }

    let frames = frames_of(&regressions, folder)?;
    let mut trials = Vec::new();
    for (number, expected) in right_findings.into_iter().enumerate() {
        let [good, bad] = [&frames[2 * number], &frames[2 * number + 1]];
        trials.push(Trial {
            found: first_finding(&regressions[number], good, bad, folder)?,
            expected: Some(expected),
        });
    }
    Ok(trials)
}

/// The good frame of each, and then its bad one.
fn frames_of(regressions: &[Regression], folder: &Path) -> Result<Vec<RgbaImage>> {
    let mut jobs = Vec::new();
    for regression in regressions {
        let scenes = [&regression.good, &regression.bad];
        jobs.extend(scenes.into_iter().zip(regression.rasterisers));
    }

    let for_us = jobs
        .iter()
        .filter(|(_, rasteriser)| *rasteriser == Rasteriser::Ours);
    let for_us: Vec<_> = for_us.map(|(scene, _)| *scene).collect();
    let mut drawn_by_us = ours::draw_all(&for_us, folder)?.into_iter();

    let mut frames = Vec::new();
    for (scene, rasteriser) in jobs {
        match rasteriser {
            Rasteriser::Ours => frames.extend(drawn_by_us.next()),
            Rasteriser::TinySkia => frames.push(skia::draw(scene)),
        }
    }
    Ok(frames)
}

fn first_finding(
    regression: &Regression,
    good: &RgbaImage,
    bad: &RgbaImage,
    folder: &Path,
) -> Result<Option<Value>> {
    good.save(folder.join("good.png"))?;
    match regression.read_back {
        Some(read_back) => read_back(bad).save(folder.join("bad.png"))?,
        None => bad.save(folder.join("bad.png"))?,
    }

    let mut arguments = "compare good.png bad.png";
    if let Some(atlas) = &regression.atlas {
        atlas.save(folder.join("atlas.png"))?;
        arguments = "triage bad.png --reference good.png --atlas atlas.png";
    }
    Ok(run_for_json(folder, arguments)["findings"].get(0).cloned())
}

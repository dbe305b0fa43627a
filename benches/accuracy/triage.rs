//! Triage of edited pictures: how often its first finding is right, and how often it misleads.

use std::path::Path;

use fastrand::Rng;
use image::{DynamicImage, ImageResult, RgbaImage, imageops};

use crate::edits::{Amounts, Edit};
use crate::score::{Floor, Score, Trial};
use crate::support::picture::random_picture;
use crate::support::suite::run_for_json;

const WIDTH: u32 = 240;
const HEIGHT: u32 = 160;

const CROPPED_WIDTH: u32 = 228;
const CROPPED_HEIGHT: u32 = 149;

/// How many pictures each edit gets under each treatment.
const PICTURES_PER_EDIT: usize = 20;

/// A finding's number is right if it is this near, in a clean picture.
const CLEAN_TOLERANCE: f64 = 0.05;

/// The same, under any other treatment.
const DEGRADED_TOLERANCE: f64 = 0.1;

/// Each treatment must reach this.
const FLOOR: Floor = Floor {
    right: 0.95,
    misleading: 0.02,
};

/// What happens to an edited picture on its way to triage.
#[derive(Clone, Copy)]
enum Treatment {
    Clean,
    Jpeg,
    Cropped,
    Enlarged,
    Resized,
    /// It comes without its reference.
    Lone,
}

impl Treatment {
    /// In the order in which they draw on the seed.
    const ALL: [Self; 6] = [
        Self::Clean,
        Self::Jpeg,
        Self::Cropped,
        Self::Enlarged,
        Self::Resized,
        Self::Lone,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Clean => "clean",
            Self::Jpeg => "jpeg",
            Self::Cropped => "cropped",
            Self::Enlarged => "enlarged",
            Self::Resized => "resized",
            Self::Lone => "lone",
        }
    }

    /// The edits that are tried under this treatment.
    fn edits(self) -> &'static [Edit] {
        use Edit::{Blot, ChannelSwap, EncodedTwice, Flip, Offset, Scale, Seam, Stride, Unchanged};

        match self {
            Self::Clean => &[
                Offset,
                Seam,
                EncodedTwice,
                ChannelSwap,
                Unchanged,
                Blot,
                Flip,
                Stride,
                Scale,
            ],
            Self::Jpeg => &[Offset, Seam, EncodedTwice, ChannelSwap, Unchanged, Blot],
            Self::Cropped => &[Seam, EncodedTwice, ChannelSwap, Unchanged, Blot],
            Self::Enlarged => &[Offset, Seam, EncodedTwice, Unchanged],
            Self::Resized => &[Seam, EncodedTwice, ChannelSwap, Unchanged],
            Self::Lone => &[Seam, Unchanged, Stride],
        }
    }

    fn apply(self, bad: RgbaImage, random: &mut Rng) -> RgbaImage {
        match self {
            Self::Cropped => {
                let left = random.u32(1..9);
                let top = random.u32(1..9);
                imageops::crop_imm(&bad, left, top, CROPPED_WIDTH, CROPPED_HEIGHT).to_image()
            }
            Self::Enlarged => imageops::resize(&bad, WIDTH * 3, HEIGHT * 3, imageops::Nearest),
            Self::Resized => {
                imageops::resize(&bad, WIDTH * 3 / 2, HEIGHT * 3 / 2, imageops::CatmullRom)
            }
            Self::Clean | Self::Jpeg | Self::Lone => bad,
        }
    }

    /// Its extension chooses the format that the picture is saved in.
    fn file_name(self) -> &'static str {
        match self {
            Self::Jpeg => "bad.jpg",
            _ => "bad.png",
        }
    }

    fn triage_arguments(self) -> String {
        let file_name = self.file_name();
        match self {
            Self::Lone => format!("triage {file_name}"),
            _ => format!("triage {file_name} --reference good.png"),
        }
    }

    fn tolerance(self) -> f64 {
        match self {
            Self::Clean => CLEAN_TOLERANCE,
            _ => DEGRADED_TOLERANCE,
        }
    }
}

fn trial(folder: &Path, treatment: Treatment, edit: Edit, random: &mut Rng) -> ImageResult<Trial> {
    let good = random_picture(WIDTH, HEIGHT, random.u64(..));
    let amounts = Amounts::random(WIDTH, random);
    let bad = edit.apply(&good, &amounts);
    let treated = treatment.apply(bad, random);

    // A JPEG has no alpha.
    let opaque = DynamicImage::from(treated).into_rgb8();
    good.save(folder.join("good.png"))?;
    opaque.save(folder.join(treatment.file_name()))?;

    let report = run_for_json(folder, &treatment.triage_arguments());
    Ok(Trial {
        found: report["findings"].get(0).cloned(),
        expected: edit.right_finding(&amounts),
    })
}

/// Prints the score of each treatment, and says whether all reach the floor.
pub(crate) fn measure(folder: &Path, seed: u64) -> ImageResult<bool> {
    let mut random = Rng::with_seed(seed);
    let mut reaches_floor = true;
    for treatment in Treatment::ALL {
        let mut score = Score::default();
        for &edit in treatment.edits() {
            for _ in 0..PICTURES_PER_EDIT {
                let trial = trial(folder, treatment, edit, &mut random)?;
                score.add(&trial, |_| treatment.tolerance());
            }
        }
        reaches_floor &= score.report(&format!("edited, {}", treatment.name()), FLOOR);
    }
    Ok(reaches_floor)
}

//! Triage of edited pictures: how often its first finding is right, and how often it misleads.

use std::path::Path;

use fastrand::Rng;
use image::{DynamicImage, ImageResult, RgbaImage, imageops};
use serde_json::Value;

use crate::edits::{Amounts, Edit};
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

/// One picture's first finding, and the right one. `None` is no finding.
struct Trial {
    found: Option<Value>,
    expected: Option<Value>,
}

impl Trial {
    fn run(folder: &Path, treatment: Treatment, edit: Edit, random: &mut Rng) -> ImageResult<Self> {
        let good = random_picture(WIDTH, HEIGHT, random.u64(..));
        let amounts = Amounts::random(WIDTH, random);
        let bad = edit.apply(&good, &amounts);
        let treated = treatment.apply(bad, random);

        // A JPEG has no alpha.
        let opaque = DynamicImage::from(treated).into_rgb8();
        good.save(folder.join("good.png"))?;
        opaque.save(folder.join(treatment.file_name()))?;

        let report = run_for_json(folder, &treatment.triage_arguments());
        Ok(Self {
            found: report["findings"].get(0).cloned(),
            expected: edit.right_finding(&amounts),
        })
    }

    fn is_right(&self, tolerance: f64) -> bool {
        match (&self.found, &self.expected) {
            (Some(found), Some(expected)) => has_fields(found, expected, tolerance),
            (None, None) => true,
            _ => false,
        }
    }

    /// Whether the finding names a cause that is not there.
    fn is_misleading(&self) -> bool {
        let Some(found) = &self.found else {
            return false;
        };
        if found["cause"] == "unexplained" {
            return false;
        }

        match &self.expected {
            Some(expected) => found["cause"] != expected["cause"],
            None => true,
        }
    }
}

fn has_fields(found: &Value, expected: &Value, tolerance: f64) -> bool {
    let fields = expected.as_object().expect("a finding is an object");
    fields
        .iter()
        .all(|(key, value)| agrees(&found[key], value, tolerance))
}

fn agrees(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found.as_f64(), expected.as_f64()) {
        (Some(found), Some(expected)) => (found - expected).abs() <= tolerance,
        _ => found == expected,
    }
}

/// The counts of one treatment.
struct Score {
    treatment: Treatment,
    pictures: usize,
    right: usize,
    misleading: usize,
    faultless: usize,
    false_alarms: usize,
}

impl Score {
    fn new(treatment: Treatment) -> Self {
        Self {
            treatment,
            pictures: 0,
            right: 0,
            misleading: 0,
            faultless: 0,
            false_alarms: 0,
        }
    }

    fn add(&mut self, trial: &Trial) {
        self.pictures += 1;
        if trial.is_right(self.treatment.tolerance()) {
            self.right += 1;
        }
        if trial.is_misleading() {
            self.misleading += 1;
        }

        if trial.expected.is_none() {
            self.faultless += 1;
            if trial.found.is_some() {
                self.false_alarms += 1;
            }
        }
    }

    fn print(&self) {
        println!(
            "triage, {}: {} of {} right, {} misleading, {} false alarms on {} faultless pictures",
            self.treatment.name(),
            self.right,
            self.pictures,
            self.misleading,
            self.false_alarms,
            self.faultless,
        );
    }
}

/// Prints the score of each treatment.
pub(crate) fn measure(folder: &Path, seed: u64) -> ImageResult<()> {
    let mut random = Rng::with_seed(seed);

    let mut scores = Vec::new();
    for treatment in Treatment::ALL {
        let mut score = Score::new(treatment);
        for &edit in treatment.edits() {
            for _ in 0..PICTURES_PER_EDIT {
                let trial = Trial::run(folder, treatment, edit, &mut random)?;
                score.add(&trial);
            }
        }
        scores.push(score);
    }

    scores.sort_by_key(|score| score.treatment.name());
    for score in &scores {
        score.print();
    }
    Ok(())
}

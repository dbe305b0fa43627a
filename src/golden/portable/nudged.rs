//! Looks for drivers by having the present adapter draw the scene again, with its shaders nudged.
//!
//! A pixel is forgiven if the golden's value lies between values that it has had.

use std::collections::{BTreeMap, HashMap};

use super::drivers::{self, DriverFreedom};
use super::noise::{self, NoiseSource};
use super::nudges::{self, NudgeGroup};
use super::open_pixels::OpenPixels;
use super::question::{Forgiveness, LEVELS_OF_ROUNDING, Question, Redraw};
use crate::base::problem::{Result, problem};
use crate::base::words::plural;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect};
use crate::render::nudged::{Nudge, NudgeableScene};
use crate::render::reference::{Driver, PixelSet, StoredColor};
use crate::scene::Primitive;

/// A larger frame is first tried in one square of this many pixels a side, which a fault seldom survives.
const TILE_SIDE: u32 = 256;

/// Blending and resolving round after the shader, out of a nudge's reach. The sRGB curve costs a level more.
const ROUNDING_LEVELS: u8 = 1;
const SRGB_ROUNDING_LEVELS: u8 = 2;

/// A few nudges seldom hit the very ends of a pixel's range, so it is widened by half, up to this many levels.
const MOST_UNSEEN_LEVELS: u8 = 8;

/// Fewer differing pixels in noise than this are chance.
const LEAST_IN_NOISE: usize = 8;

const MOST_MIXED_ROUNDS: u32 = 16;

/// With more pixels left than this, mixed rounds go on only while each forgives one in `SHARE_OF_PROGRESS`.
const FEW_PIXELS: usize = 8;
const SHARE_OF_PROGRESS: usize = 8;

pub(super) fn forgive(question: &Question<'_>, redraw: Redraw<'_>) -> Forgiveness {
    search(question, redraw).unwrap_or_else(|why| question.forgiving_nothing(&why.message))
}

fn search(question: &Question<'_>, redraw: Redraw<'_>) -> Result<Forgiveness> {
    let mut forgiveness = Forgiveness::default();
    let is_srgb = question.scene.resources.frame.format.is_srgb();
    let rounding = if is_srgb {
        SRGB_ROUNDING_LEVELS
    } else {
        ROUNDING_LEVELS
    };

    let mut open = OpenPixels::new(question, &question.differing, &mut forgiveness.reasons);
    open.explain(DriverFreedom::Rounding, |pixel| {
        widened(StoredColor::exactly(question.frame[pixel]), rounding)
    });
    let (first_tile, mut untried) = split_off_worst_tile(question, open.pixels().collect());
    if first_tile.is_empty() {
        return Ok(forgiveness);
    }

    let mut search = NudgeSearch {
        question,
        redraw,
        scene: NudgeableScene::new(question.scene)?,
        rounding,
    };
    search.try_pixels(&first_tile, &mut forgiveness)?;
    if !question.fails_with(forgiveness.unforgiven.iter().copied()) {
        search.try_pixels(&untried, &mut forgiveness)?;
        untried.clear();
    }
    Ok(forgiveness.with_untried(&untried, question.frame))
}

/// The pixels in the tile with the most large differences, and the others.
fn split_off_worst_tile(question: &Question<'_>, pixels: Vec<Pixel>) -> (Vec<Pixel>, Vec<Pixel>) {
    let tile_of = |pixel: &Pixel| (pixel.x / TILE_SIDE, pixel.y / TILE_SIDE);
    let mut large_differences: BTreeMap<(u32, u32), usize> = BTreeMap::new();
    for pixel in &pixels {
        let is_large = question.levels_at(*pixel) > LEVELS_OF_ROUNDING;
        *large_differences.entry(tile_of(pixel)).or_default() += usize::from(is_large);
    }
    let worst = large_differences.iter().max_by_key(|&(_, count)| count);
    let worst = worst.map(|(&tile, _)| tile);
    pixels
        .iter()
        .partition(|pixel| Some(tile_of(pixel)) == worst)
}

fn widened(range: StoredColor, rounding: u8) -> StoredColor {
    let mut wider = range;
    for channel in 0..4 {
        let width = range.high[channel] - range.low[channel];
        let levels = rounding + (width / 2).min(MOST_UNSEEN_LEVELS);
        wider.low[channel] = range.low[channel].saturating_sub(levels);
        wider.high[channel] = range.high[channel].saturating_add(levels);
    }
    wider
}

struct NudgeSearch<'a> {
    question: &'a Question<'a>,
    redraw: Redraw<'a>,
    scene: NudgeableScene,
    /// In levels.
    rounding: u8,
}

/// Pixels that are tried together, and the values that each has had so far.
struct Batch<'a> {
    open: OpenPixels<'a>,
    /// All that is drawn of the frame.
    area: Rect,
    ranges: HashMap<Pixel, StoredColor>,
}

impl NudgeSearch<'_> {
    fn try_pixels(&mut self, pixels: &[Pixel], forgiveness: &mut Forgiveness) -> Result<()> {
        let frame = self.question.frame;
        let Some(bounds) = pixels.iter().map(|pixel| pixel.rect()).reduce(Rect::union) else {
            return Ok(());
        };
        let as_drawn = |&pixel: &Pixel| (pixel, StoredColor::exactly(frame[pixel]));
        let mut batch = Batch {
            open: OpenPixels::new(self.question, pixels, &mut forgiveness.reasons),
            area: bounds.grown(noise::SURROUNDINGS, frame.size()),
            ranges: pixels.iter().map(as_drawn).collect(),
        };

        self.refuse_noise(&batch)?;
        self.try_group(&nudges::precision(), &mut batch)?;
        self.try_group(&nudges::snapping(), &mut batch)?;
        self.try_doubted_pixels(&mut batch)?;
        self.try_mixed_rounds(&mut batch)?;
        forgiveness.unforgiven.extend(batch.open.pixels());
        Ok(())
    }

    fn draw(&self, nudge: &Nudge, area: Rect) -> Result<Frame> {
        (self.redraw)(&self.scene.nudged(nudge, area))
    }

    fn refuse_noise(&self, batch: &Batch<'_>) -> Result<()> {
        let mut sources = Vec::new();
        if self.scene.has_trigonometry() {
            sources.push(NoiseSource::Trigonometry);
        }
        sources.push(NoiseSource::Interpolation);

        let differing = PixelSet::of(self.question.frame.size(), batch.open.pixels());
        for source in sources {
            let draw = |nudge: &Nudge| self.draw(nudge, batch.area);
            let noisy = source.find_among(&differing, draw)?;
            if noisy.len() >= LEAST_IN_NOISE {
                let Pixel { x, y } = noisy[0];
                return Err(problem!(
                    "around {}, such as ({x}, {y}), a shader turns the last bits of {} into noise, as a hash does, \
                     so nothing can bound the difference; give this adapter a golden of its own with \
                     `--variant NAME`, or hash whole numbers",
                    plural(noisy.len(), "differing pixel"),
                    source.described()
                ));
            }
        }
        Ok(())
    }

    fn try_group(&self, group: &NudgeGroup, batch: &mut Batch<'_>) -> Result<()> {
        for nudge in &group.nudges {
            if batch.open.is_empty() {
                break;
            }
            let drawn = self.draw(nudge, batch.area)?;
            batch.open.explain(group.freedom, |pixel| {
                let range = batch.ranges.entry(pixel).or_default();
                *range = range.hull(StoredColor::exactly(drawn[pixel]));
                widened(*range, self.rounding)
            });
        }
        Ok(())
    }

    fn try_doubted_pixels(&mut self, batch: &mut Batch<'_>) -> Result<()> {
        if batch.open.is_empty() {
            return Ok(());
        }
        let scene = self.question.scene;
        let possible = drivers::common(scene)
            .into_iter()
            .chain(drivers::rare(scene).take(1).flatten());
        let drivers: Vec<Driver> = possible.map(|possible| possible.driver).collect();
        let wanted = PixelSet::of(scene.size(), batch.open.pixels());
        self.scene.find_doubts(&wanted, &drivers, self.redraw)?;

        if self.scene.has_doubts() {
            let has_lines = scene
                .draws()
                .any(|draw| draw.primitive != Primitive::Triangles);
            self.try_group(&nudges::lines_and_clipping(has_lines), batch)?;
        }
        Ok(())
    }

    fn try_mixed_rounds(&self, batch: &mut Batch<'_>) -> Result<()> {
        for round in 0..MOST_MIXED_ROUNDS {
            let open_before = batch.open.len();
            self.try_group(&nudges::mixed(round), batch)?;
            let forgiven = open_before - batch.open.len();
            if batch.open.len() > FEW_PIXELS && forgiven * SHARE_OF_PROGRESS < open_before {
                break;
            }
        }
        Ok(())
    }
}

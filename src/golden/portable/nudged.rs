//! Looks for drivers by having the present adapter draw the scene again, with its shaders nudged.
//!
//! A pixel is forgiven if both of its values lie between values that it has had.

use super::drivers::{self, DriverFreedom};
use super::noise::{self, NoiseSource};
use super::nudges::{self, NudgeGroup};
use super::open_pixels::OpenPixels;
use super::patch::Patch;
use super::question::{Forgiveness, Question, Redraw};
use super::seen::{SeenValues, widened};
use crate::base::problem::Result;
use crate::diagnose::Finding;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::render::nudged::{Nudge, NudgeableScene};
use crate::render::reference::{Driver, PixelSet, StoredColor};
use crate::scene::{Primitive, Scene};

/// A larger frame is first tried in one square of this many pixels a side, which a fault seldom survives.
const TILE_SIDE: u32 = 128;

/// Blending and resolving round after the shader, out of a nudge's reach. The sRGB curve costs a level more.
const ROUNDING_LEVELS: u8 = 1;
const SRGB_ROUNDING_LEVELS: u8 = 2;

/// Fewer differing pixels in noise than this are chance.
const LEAST_IN_NOISE: usize = 8;

const MOST_MIXED_ROUNDS: u32 = 16;

/// So many pixels, or one in so many of the area, are stragglers. All rounds are spent on those,
/// and their neighbours may vouch for them.
const MOST_STRAGGLERS: usize = 24;
const PIXELS_A_STRAGGLER: usize = 4096;

/// With more left, a round is stale unless it forgives one in so many. Pixels that share a texel wait for the same nudge.
const SHARE_OF_PROGRESS: usize = 8;
const MOST_STALE_ROUNDS: u32 = 4;

/// With over so many times as many left, the search ends at the first round that does not halve them.
const MANY_STRAGGLERS: usize = 16;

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
        widened(StoredColor::exactly(question.frame[pixel]), [rounding; 4])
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

/// The pixels in the tile with the largest sum of differences, and the others.
fn split_off_worst_tile(question: &Question<'_>, pixels: Vec<Pixel>) -> (Vec<Pixel>, Vec<Pixel>) {
    let size = question.frame.size();
    let tiles = Size::new(
        size.width.div_ceil(TILE_SIDE),
        size.height.div_ceil(TILE_SIDE),
    );
    let tile_of = |pixel: &Pixel| tiles.index(Pixel::new(pixel.x / TILE_SIDE, pixel.y / TILE_SIDE));

    let mut weights = vec![0; tiles.area()];
    for pixel in &pixels {
        weights[tile_of(pixel)] += question.levels_at(*pixel);
    }
    let worst = (0..weights.len()).max_by_key(|&tile| weights[tile]);
    pixels
        .iter()
        .partition(|pixel| Some(tile_of(pixel)) == worst)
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
    /// Its area is all that is drawn of the frame.
    seen: SeenValues,
}

impl NudgeSearch<'_> {
    fn try_pixels(&mut self, pixels: &[Pixel], forgiveness: &mut Forgiveness) -> Result<()> {
        let frame = self.question.frame;
        let Some(bounds) = pixels.iter().map(|pixel| pixel.rect()).reduce(Rect::union) else {
            return Ok(());
        };
        let area = bounds.grown(noise::SURROUNDINGS, frame.size());
        // It is the frame, unless something was done to that after it was drawn.
        let plain = Patch::draw(self.question.scene.clone(), area, self.redraw)?;
        let mut batch = Batch {
            open: OpenPixels::new(self.question, pixels, &mut forgiveness.reasons),
            seen: SeenValues::of(&plain, self.rounding),
        };

        let noise = self.find_noise(&batch)?;
        if noise.is_none() {
            self.try_group(&nudges::precision(), &mut batch)?;
            self.try_group(&nudges::snapping(), &mut batch)?;
            self.try_doubted_pixels(&mut batch)?;
            self.try_mixed_rounds(&mut batch)?;
        }
        forgiveness.unforgiven.extend(batch.open.pixels());
        forgiveness.noise = forgiveness.noise.take().or(noise);
        Ok(())
    }

    fn draw(&self, nudge: &Nudge, area: Rect) -> Result<Patch> {
        Patch::draw(self.scene.nudged(nudge), area, self.redraw)
    }

    fn find_noise(&self, batch: &Batch<'_>) -> Result<Option<Finding>> {
        let mut sources = Vec::new();
        if self.scene.has_trigonometry() {
            sources.push(NoiseSource::Trigonometry);
        }
        sources.push(NoiseSource::Interpolation);

        let differing = PixelSet::of(self.question.frame.size(), batch.open.pixels());
        for source in sources {
            let draw = |nudge: &Nudge| self.draw(nudge, batch.seen.area());
            let noisy = source.find_among(&differing, draw)?;
            if noisy.len() >= LEAST_IN_NOISE {
                return Ok(Some(Finding::of_shader_noise(source.described(), &noisy)));
            }
        }
        Ok(None)
    }

    fn try_group(&self, group: &NudgeGroup, batch: &mut Batch<'_>) -> Result<()> {
        for nudge in &group.nudges {
            if batch.open.is_empty() {
                break;
            }
            batch.seen.add(&self.draw(nudge, batch.seen.area())?);
            batch
                .open
                .explain(group.freedom, |pixel| batch.seen.likely(pixel));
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
        let draw_whole = |scene: &Scene| (self.redraw)(scene, scene.size().rect());
        self.scene.find_doubts(&wanted, &drivers, &draw_whole)?;

        if self.scene.has_doubts() {
            let has_lines = scene
                .draws()
                .any(|draw| draw.primitive != Primitive::Triangles);
            self.try_group(&nudges::lines_and_clipping(has_lines), batch)?;
        }
        Ok(())
    }

    fn try_mixed_rounds(&self, batch: &mut Batch<'_>) -> Result<()> {
        let stragglers = MOST_STRAGGLERS.max(batch.seen.area().area() / PIXELS_A_STRAGGLER);
        let mut stale_rounds = 0;
        for round in 0..MOST_MIXED_ROUNDS {
            let open_before = batch.open.len();
            self.try_group(&nudges::mixed(round), batch)?;

            let open = batch.open.len();
            let forgiven = open_before - open;
            if open <= stragglers {
                self.ask_neighbours(batch);
            } else if open > stragglers * MANY_STRAGGLERS && forgiven < open {
                break;
            } else if forgiven * SHARE_OF_PROGRESS < open_before {
                stale_rounds += 1;
            }
            if stale_rounds == MOST_STALE_ROUNDS {
                break;
            }
        }
        Ok(())
    }

    fn ask_neighbours(&self, batch: &mut Batch<'_>) {
        let size = self.question.frame.size();
        batch.open.explain(DriverFreedom::ShaderPrecision, |pixel| {
            batch.seen.by_neighbours(pixel, pixel.rect().grown(1, size))
        });
    }
}

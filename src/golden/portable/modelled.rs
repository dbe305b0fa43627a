//! Looks for drivers among those that the reference rasteriser can stand in for.
//!
//! Whole drivers are modelled, not each edge apart, so a shared edge stays watertight and the fill
//! rule stays exact. Only the pixels that differ are drawn.

use super::drivers::{self, PossibleDriver};
use super::open_pixels::OpenPixels;
use super::question::{Forgiveness, Question};
use crate::picture::geometry::Pixel;
use crate::render::reference::{self, PixelSet};

/// So many pixels are tried at first. Each later batch is `BATCH_GROWTH` times the one before.
const FIRST_BATCH: usize = 256;
const BATCH_GROWTH: usize = 4;

/// Once the frame is sure to fail, further batches only sharpen the figures. They end at so much
/// work, in pixels drawn.
const MOST_WORK_FOR_FIGURES: usize = 40_000;

/// A difference of so many levels or fewer is most likely rounding, which the first driver or two explain.
const LEVELS_OF_ROUNDING: usize = 2;
const WORK_OF_ROUNDING: usize = 2;

/// With more pixels left than this, rare drivers are tried only as long as they forgive some.
const FEW_PIXELS: usize = 64;

/// A prime. Taking every so-manyth pixel spreads a batch over the frame.
const SPREAD: usize = 1021;

pub(super) fn forgive(question: &Question<'_>) -> Forgiveness {
    let mut search = DriverSearch {
        question,
        forgiveness: Forgiveness::default(),
        work: 0,
    };

    let ordered = likeliest_faults_first(question);
    let mut untried = ordered.as_slice();
    let mut batch_size = FIRST_BATCH;
    while !untried.is_empty() {
        let (batch, rest) = untried.split_at(batch_size.min(untried.len()));
        if !search.is_worth_trying(batch) {
            break;
        }
        search.try_batch(batch);
        untried = rest;
        batch_size *= BATCH_GROWTH;
    }

    search.forgiveness.with_untried(untried, question.frame)
}

/// By the size of their difference, in powers of two.
fn likeliest_faults_first(question: &Question<'_>) -> Vec<Pixel> {
    let mut by_size: [Vec<Pixel>; u8::BITS as usize + 1] = Default::default();
    for &pixel in &question.differing {
        let beyond_one = question.levels_at(pixel).saturating_sub(1) as u8;
        by_size[beyond_one.leading_zeros() as usize].push(pixel);
    }
    by_size.iter().flat_map(|pixels| spread(pixels)).collect()
}

fn spread(pixels: &[Pixel]) -> impl Iterator<Item = Pixel> {
    (0..SPREAD).flat_map(|first| pixels.iter().skip(first).step_by(SPREAD).copied())
}

struct DriverSearch<'a> {
    question: &'a Question<'a>,
    /// Of the batches so far, with its pixels in any order.
    forgiveness: Forgiveness,
    work: usize,
}

impl DriverSearch<'_> {
    fn is_worth_trying(&self, batch: &[Pixel]) -> bool {
        let unforgiven = &self.forgiveness.unforgiven;
        if !self.question.fails_with(unforgiven.iter().copied()) {
            return true;
        }
        let tried = unforgiven.len() + self.forgiveness.reasons.values().sum::<usize>();
        let work_so_far = self.work.div_ceil(tried);
        let likely_work = |&pixel: &Pixel| {
            if self.question.levels_at(pixel) > LEVELS_OF_ROUNDING {
                work_so_far
            } else {
                WORK_OF_ROUNDING
            }
        };
        self.work + batch.iter().map(likely_work).sum::<usize>() <= MOST_WORK_FOR_FIGURES
    }

    fn try_batch(&mut self, batch: &[Pixel]) {
        let question = self.question;
        let mut open = OpenPixels::new(question, batch, &mut self.forgiveness.reasons);
        self.work += try_each(question, &drivers::common(question.scene), &mut open);

        for round in drivers::rare(question.scene) {
            let open_before = open.len();
            self.work += try_each(question, &round, &mut open);
            if open.len() == open_before && open.len() > FEW_PIXELS {
                break;
            }
        }
        self.forgiveness.unforgiven.extend(open.pixels());
    }
}

/// Draws the open pixels as each driver may. Gives the work that it took.
fn try_each(
    question: &Question<'_>,
    drivers: &[PossibleDriver],
    open: &mut OpenPixels<'_>,
) -> usize {
    let scene = question.scene;
    let corners: usize = scene.draws().map(|draw| draw.indices.len()).sum();
    let mut work = 0;
    for possible in drivers {
        if open.is_empty() {
            break;
        }
        work += open.len() + corners;
        let pixels = PixelSet::of(scene.size(), open.pixels());
        let bounds = reference::bounds_at(scene, &possible.driver, &pixels);
        open.explain(possible.freedom, |pixel| bounds.at(pixel));
    }
    work
}

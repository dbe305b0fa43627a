//! A frame with one of the classic faults in it.

use std::sync::Arc;

use super::mutations::{self, Mutant, Mutation};
use crate::base::problem::Result;
use crate::judge::{CaseFrame, FrameSource};
use crate::picture::color;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Tally};

/// Two conforming drivers differ by this many levels, so a fault that does no more has changed nothing.
const DRIVER_LEVELS: usize = 1;

pub(in crate::judge) struct PlantedFault<'s> {
    pub(super) mutation: Mutation<'s>,
    pub frame: CaseFrame,
    /// From the frame without it.
    pub(super) difference: Difference,
    /// The pixel that it changed most.
    pub worst: Pixel,
}

impl PlantedFault<'_> {
    pub(in crate::judge) fn name(&self) -> String {
        self.mutation.to_string()
    }
}

/// Visits each fault that changes the picture, with one in memory at a time.
pub(in crate::judge) fn plant_each<'a>(
    frames: &mut FrameSource<'a>,
    sound: &CaseFrame,
    visit: &mut dyn FnMut(&mut FrameSource<'a>, PlantedFault<'_>) -> Result<()>,
) -> Result<()> {
    for mutation in mutations::all(sound.drawn_scene()) {
        frames.report_alive();
        let frame = mutated(frames, sound, mutation)?;
        let difference = Difference::between(&frame.frame, &sound.frame);
        if let Some(changed) = difference.tally
            && difference.max() > DRIVER_LEVELS
        {
            let worst = worst_pixel(sound, &frame, changed);
            visit(
                frames,
                PlantedFault {
                    mutation,
                    frame,
                    difference,
                    worst,
                },
            )?;
        }
    }
    Ok(())
}

fn mutated(
    frames: &mut FrameSource<'_>,
    sound: &CaseFrame,
    mutation: Mutation<'_>,
) -> Result<CaseFrame> {
    let mut mutant = sound.clone();
    match mutation.apply(sound.drawn_scene(), &sound.frame) {
        Mutant::Frame(frame) => mutant.frame = Arc::new(frame),
        Mutant::Scene(scene) => {
            mutant.frame = Arc::new(frames.draw(&scene)?);
            mutant.plan.scene = scene;
        }
    }
    Ok(mutant)
}

fn worst_pixel(right: &CaseFrame, wrong: &CaseFrame, changed: Tally) -> Pixel {
    let pixels = changed.bounds.pixels();
    let worst = pixels.max_by_key(|&pixel| color::distance(wrong.frame[pixel], right.frame[pixel]));
    worst.unwrap_or(changed.first)
}

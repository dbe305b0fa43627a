//! Splits what differs into regions, and finds a mechanism or a description for each.

use rayon::prelude::*;

use super::noisy::{is_faint_in_noise, tint_of_frame};
use super::scene;
use crate::diagnose::Finding;
use crate::diagnose::causes::{self, Explanation, motion, seam};
use crate::diagnose::describe::{Description, Survey, describe, is_ripples, is_substantial};
use crate::diagnose::measure::{FramePair, Gap, Region, around};

/// Mechanisms are tried on this many regions, the weightiest first. The rest are only described.
const MOST_EXPLAINED: usize = 10;

/// Beyond this many regions, the rest are described as one.
const MOST_DESCRIBED: usize = 400;

/// Two regions may be the two ends of one move if their changes cancel to within this share.
const CANCELLING: f32 = 0.35;

/// A mechanism is judged on a sample, so it may have overlooked a part with this share of the weight.
const OVERLOOKED: f64 = 0.002;

/// Amid noise, a change of its own has at least so many touching pixels that no noise could be.
const LEAST_CORE: usize = 12;

/// Noise with a larger share of such pixels has no separate cores: it is all of one kind.
const MOST_CORES: usize = 8;

/// After the whole frame has moved, a region is a change of its own if this share of it is in new colours.
const LEAST_NEW_AFTER_A_MOVE: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Everything,
    /// The whole frame has moved, and differences along edges are part of that.
    BeyondEdges,
}

/// Each finding's `explained` is its share of this pair's difference.
pub(super) fn explain(pair: &FramePair<'_>, scope: Scope) -> Vec<Finding> {
    let mut account = Account {
        pair,
        is_amid_coverage: !pair.is_noisy() && Survey::of(pair, &pair.changed).is_coverage(),
        findings: Vec::new(),
        anti_aliasing: Vec::new(),
        rounding: Vec::new(),
    };

    if scope == Scope::Everything
        && let Some(tint) = tint_of_frame(pair)
    {
        account.enter_description(Description::Recolored(Some(tint)), &pair.changed);
        return account.finish();
    }

    let mut open = None;
    if scope == Scope::Everything {
        open = account.take_together(&pair.changed);
    }
    let open = account.take_seams(open.as_ref().unwrap_or(&pair.changed));
    let regions = open.split(pair, Gap::Letters);
    match scope {
        Scope::Everything => account.take_each(regions),
        Scope::BeyondEdges => account.take_new_content(regions),
    }
    account.finish()
}

/// What is made of one region.
enum Reading {
    Explained(Box<Explanation>),
    Described(Description),
    Ripples,
}

struct Account<'a> {
    pair: &'a FramePair<'a>,
    /// Most of the difference is coverage, so another rasteriser has been at every edge.
    is_amid_coverage: bool,
    findings: Vec<Finding>,
    /// All the regions of each kind of noise make one finding.
    anti_aliasing: Vec<Region>,
    rounding: Vec<Region>,
}

impl Account<'_> {
    fn mechanism_for(&self, region: &Region) -> Option<Explanation> {
        causes::OF_A_REGION
            .par_iter()
            .with_max_len(1)
            .find_map_first(|mechanism| {
                let explanation = mechanism(self.pair, region)?;
                let is_ruled_out = scene::rules_out(&explanation.finding, self.pair)
                    || scene::is_unfounded_turn(&explanation, self.pair);
                (!is_ruled_out).then_some(explanation)
            })
    }

    fn enter(&mut self, mut finding: Finding, weight: f64) {
        finding.explained = weight / self.pair.changed.weight;
        self.findings.push(finding);
    }

    fn enter_mechanism(&mut self, explanation: Explanation, region: &Region) {
        let removed = explanation.removed.clamp(0.0, 1.0);
        let evidence = format!(
            "its prediction removes {:.0}% of the difference there",
            100.0 * removed
        );
        self.enter(
            explanation.finding.because(evidence),
            region.weight * f64::from(removed),
        );
    }

    /// One fault may show in many places. Returns what is left, if it found one.
    fn take_together(&mut self, all: &Region) -> Option<Region> {
        if Survey::of(self.pair, all).is_rounding() {
            return None;
        }
        let mut explanation = self.mechanism_for(all)?;
        let covered = match explanation.covers.take() {
            Some(covered) => covered,
            None if explanation.finding.cause.is_motion() => all.only(self.pair, |_| true),
            None => self.surely_covered(all, explanation.removed),
        };
        if covered.is_empty() {
            return None;
        }
        explanation.finding.rect = Some(covered.bounds);
        self.enter_mechanism(explanation, &covered);
        Some(all.without(self.pair, &covered))
    }

    /// A part that weighs no more than what a mechanism leaves could be another change altogether.
    fn surely_covered(&self, all: &Region, removed: f32) -> Region {
        let mut parts: Vec<&Region> = all.parts(self.pair).iter().collect();
        if parts.len() > 1 {
            let doubt = (f64::from(1.0 - removed) + OVERLOOKED) * all.weight;
            parts.retain(|part| part.weight > doubt);
        }
        Region::union(self.pair, parts)
    }

    /// Returns what is left.
    fn take_seams(&mut self, open: &Region) -> Region {
        let mut taken = Vec::new();
        for seams in seam::find(self.pair, open) {
            if !scene::rules_out(&seams.explanation.finding, self.pair)
                && !is_faint_in_noise(self.pair, &seams.region)
            {
                self.enter_mechanism(seams.explanation, &seams.region);
                taken.push(seams.region);
            }
        }
        open.only(self.pair, |point| {
            !taken.iter().any(|region| region.has(point))
        })
    }

    fn take_each(&mut self, mut regions: Vec<Region>) {
        if regions.len() > MOST_DESCRIBED {
            let rest = regions.split_off(MOST_DESCRIBED);
            regions.push(Region::union(self.pair, &rest));
        }
        self.take_moves_between(&mut regions);

        let ranked = regions.par_iter().enumerate();
        let readings: Vec<Reading> = ranked
            .map(|(rank, region)| self.read(region, rank))
            .collect();
        for (region, reading) in regions.into_iter().zip(readings) {
            match reading {
                Reading::Ripples => {}
                Reading::Explained(explanation) => self.enter_mechanism(*explanation, &region),
                Reading::Described(noise) if noise.is_noise() => self.take_noise(&noise, &region),
                Reading::Described(description) => self.enter_description(description, &region),
            }
        }
    }

    /// What moved far leaves one region and arrives in another, and so do the two ends of a plain shape.
    fn take_moves_between(&mut self, regions: &mut Vec<Region>) {
        let mut first = 0;
        while first < regions.len().min(MOST_EXPLAINED) {
            let Some((second, both, explanation)) = self.move_from(regions, first) else {
                first += 1;
                continue;
            };
            self.enter_mechanism(explanation, &both);
            regions.remove(second);
            regions.remove(first);
        }
    }

    fn move_from(&self, regions: &[Region], first: usize) -> Option<(usize, Region, Explanation)> {
        let net = regions[first].net_change(self.pair);
        let leftover = |index: &usize| (net + regions[*index].net_change(self.pair)).length();
        let others = first + 1..regions.len().min(2 * MOST_EXPLAINED);
        let second = others.min_by(|a, b| leftover(a).total_cmp(&leftover(b)))?;
        if leftover(&second) > CANCELLING * net.length() {
            return None;
        }

        let both = Region::union(self.pair, [&regions[first], &regions[second]]);
        if Survey::of(self.pair, &both).is_rounding() {
            return None;
        }
        let explanation = motion::explain_shift(self.pair, &both)?;
        if explanation.covers.is_some() || scene::rules_out(&explanation.finding, self.pair) {
            return None;
        }
        Some((second, both, explanation))
    }

    /// `rank` is the region's place by weight, from 0.
    fn read(&self, region: &Region, rank: usize) -> Reading {
        let survey = Survey::of(self.pair, region);
        // A region that is all there is has been through the mechanisms already.
        let is_tried = region.points.len() == self.pair.changed.points.len();
        if rank < MOST_EXPLAINED
            && !is_tried
            && !survey.is_rounding()
            && let Some(explanation) = self.mechanism_for(region)
        {
            return Reading::Explained(Box::new(explanation));
        }
        if is_ripples(self.pair, region) {
            return Reading::Ripples;
        }
        Reading::Described(self.described(region, &survey))
    }

    fn take_noise(&mut self, noise: &Description, region: &Region) {
        let cores = self.cores_in(region);
        let rest = region.only(self.pair, |point| !cores.iter().any(|core| core.has(point)));
        self.set_aside(noise, rest);
        for core in cores {
            match self.mechanism_for(&core) {
                Some(explanation) => self.enter_mechanism(explanation, &core),
                None => self.take_described(core),
            }
        }
    }

    fn described(&self, region: &Region, survey: &Survey) -> Description {
        let description = describe(self.pair, region, survey);
        let is_blur = matches!(description, Description::Sharpness(_))
            && (region.is_area() || !survey.is_smoothing());
        let is_telling =
            is_blur || description.is_noise() || matches!(description, Description::Redrawn);
        if self.is_amid_coverage && survey.is_like_coverage() && !is_telling {
            return Description::AntiAliasing;
        }
        description
    }

    fn take_described(&mut self, region: Region) {
        let description = self.described(&region, &Survey::of(self.pair, &region));
        if description.is_noise() {
            self.set_aside(&description, region);
        } else {
            self.enter_description(description, &region);
        }
    }

    fn enter_description(&mut self, description: Description, region: &Region) {
        let description = scene::corrected(description, self.pair, region);
        self.enter(description.finding(self.pair, region), region.weight);
    }

    fn set_aside(&mut self, noise: &Description, region: Region) {
        match noise {
            _ if region.is_empty() => {}
            Description::Rounding => self.rounding.push(region),
            _ => self.anti_aliasing.push(region),
        }
    }

    /// Changes of their own that touch widespread noise, and would be lost in it.
    fn cores_in(&self, region: &Region) -> Vec<Region> {
        let substantial = region.only(self.pair, |point| is_substantial(self.pair, point));
        let mut cores = substantial.split(self.pair, Gap::None);
        cores.retain(|core| core.points.len() >= LEAST_CORE);
        cores.truncate(MOST_CORES);
        if cores.is_empty() {
            return cores;
        }
        let cores = Region::union(self.pair, &cores);
        let with_rims = region.only(self.pair, |point| {
            around(point, 1).any(|near| cores.has(near))
        });
        with_rims.split(self.pair, Gap::Letters)
    }

    fn take_new_content(&mut self, regions: Vec<Region>) {
        for region in regions.into_iter().take(MOST_DESCRIBED) {
            for core in self.cores_in(&region) {
                let survey = Survey::of(self.pair, &core);
                if survey.new_colors >= LEAST_NEW_AFTER_A_MOVE && !core.is_thin() {
                    self.enter_description(describe(self.pair, &core, &survey), &core);
                }
            }
        }
    }

    fn finish(mut self) -> Vec<Finding> {
        let noise = [
            (
                Description::AntiAliasing,
                std::mem::take(&mut self.anti_aliasing),
            ),
            (Description::Rounding, std::mem::take(&mut self.rounding)),
        ];
        for (description, regions) in noise {
            if !regions.is_empty() {
                let all = Region::union(self.pair, &regions);
                self.enter(description.finding(self.pair, &all), all.weight);
            }
        }
        self.findings
    }
}

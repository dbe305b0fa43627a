//! Many small pieces each moved their own way, as glyphs do when kerning or a path changes.

use std::collections::BTreeMap;

use glam::{Vec2, Vec4};

use super::fit::Fit;
use super::part::removed_softly;
use super::transform::Motion;
use super::wording::offset_finding;
use crate::base::words::rounded;
use crate::diagnose::causes::Explanation;
use crate::diagnose::describe::Survey;
use crate::diagnose::measure::{FramePair, Point, Region, Vote, Weighted, around, spread};

/// Each square of this size, which is about a glyph's, is given a shift of its own.
const PIECE: i32 = 16;

/// A square with fewer changed pixels fits some shift by chance.
const LEAST_PIXELS: usize = 16;

/// So many squares are looked at, each on so many points.
const MOST_PIECES: usize = 48;
const POINTS_PER_PIECE: usize = 64;

const LEAST_PIECES: usize = 3;

/// A piece may have moved by this many whole pixels.
const FURTHEST: i32 = 3;

/// So many numbers fit much, so together they must remove this share of the blurred difference.
const LEAST_REMOVED: f32 = 0.85;

/// A lone edge fits a shift whatever happened to it. A piece shows both its sides if it is less one-sided than this...
const MOST_ONE_SIDED: f32 = 0.4;
/// ...and this share of the difference must lie in such pieces.
const LEAST_TWO_SIDED: f32 = 0.7;

/// Pieces that typically move by fewer pixels have only had their edges covered differently. With
/// more, the fit has run away to some other piece.
const TYPICAL_MOVES: std::ops::Range<f32> = 0.2..4.0;

/// A stretch of a line fits any shift along itself. Real moves change some pixels by this share of the contrast.
const LEAST_DEPTH: f32 = 0.25;

struct Piece {
    shift: Vec2,
    /// Its blurred difference, by squares.
    energy: f32,
    removed: f32,
    is_two_sided: bool,
}

pub(crate) fn explain_pieces(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    if pair.is_noisy() || region.one_sidedness(pair) > MOST_ONE_SIDED {
        return None;
    }
    let survey = Survey::of(pair, region);
    if survey.is_smoothing() || survey.depth < LEAST_DEPTH {
        return None;
    }
    let pieces = pieces_of(pair, region);
    if pieces.len() < LEAST_PIECES {
        return None;
    }

    let energy: f32 = pieces.iter().map(|piece| piece.energy).sum();
    let mut removed = 0.0;
    let mut two_sided = Vote::default();
    let mut distances = Weighted::default();
    for piece in &pieces {
        removed += piece.removed * piece.energy / energy;
        two_sided.add(piece.is_two_sided, piece.energy);
        distances.add(piece.shift.length(), piece.energy);
    }
    let typical = distances.median();
    if two_sided.share() < LEAST_TWO_SIDED || !TYPICAL_MOVES.contains(&typical) {
        return None;
    }

    let example = pieces
        .iter()
        .find(|piece| piece.shift.length() == typical)?;
    let [dx, dy] = example.shift.as_dvec2().to_array().map(|by| rounded(by, 2));
    let furthest = rounded(distances.quantile(1.0).into(), 1);
    let mut finding = offset_finding(dx, dy, Some(region.bounds));
    finding.summary = format!(
        "the pieces of {} moved separately, by up to {furthest} px",
        region.bounds
    );
    "the spacing of glyphs or sprites: kerning, advances, a path that they follow, or how their positions are rounded"
        .clone_into(&mut finding.usually);
    "log each piece's position, before and after".clone_into(&mut finding.experiment);
    let finding = finding.because(format!(
        "each square of {PIECE} px fits a shift of its own, typically ({dx}, {dy})"
    ));
    Explanation::if_at_least(LEAST_REMOVED, removed, finding)
}

fn pieces_of(pair: &FramePair<'_>, region: &Region) -> Vec<Piece> {
    let mut squares: BTreeMap<[i32; 2], Vec<Point>> = BTreeMap::new();
    for row in region.points.chunk_by(|a, b| *a / PIECE == *b / PIECE) {
        let square = (row[0] / PIECE).to_array();
        squares.entry(square).or_default().extend(row);
    }

    let filled = squares
        .values()
        .filter(|points| points.len() >= LEAST_PIXELS);
    let filled: Vec<&Vec<Point>> = filled.collect();
    spread(&filled, MOST_PIECES)
        .into_iter()
        .map(|points| fit_piece(pair, points))
        .collect()
}

fn fit_piece(pair: &FramePair<'_>, changed: &[Point]) -> Piece {
    let points = spread(changed, POINTS_PER_PIECE);
    let mut guesses: Vec<Point> = around(Point::ZERO, FURTHEST).collect();
    guesses.sort_by_key(|shift| shift.length_squared());
    let guesses = guesses.iter().map(|shift| Motion::shift(shift.as_vec2()));
    let motion = Fit::soft(pair, &points).best_from(guesses.collect());

    let mut net = Vec4::ZERO;
    let mut gross = 0.0;
    let mut energy = 0.0;
    for &point in changed {
        net += pair.change(point);
        gross += pair.change(point).length();
        energy += pair.size(pair.soft_change(point)).powi(2);
    }
    Piece {
        shift: motion.displacement(Point::ZERO),
        energy,
        removed: removed_softly(pair, motion, &points).max(0.0),
        is_two_sided: net.length() < MOST_ONE_SIDED * gross,
    }
}

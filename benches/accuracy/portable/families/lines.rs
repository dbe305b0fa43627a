//! Lines that write the stencil, and points and lines on the edges of a viewport.

use fastrand::Rng;

use super::Family;
use super::chance::{Grid, between, pick, random_color};
use super::frame::{self, BUILT_IN};
use crate::portable::faults::Fault;

pub(super) const FAMILY: Family = Family {
    name: "lines",
    scenes: 300,
    scene,
    faults: &[
        Fault::new("The wrong stencil reference", "unmarked", "1"),
        Fault::new("Lines a pixel off", "stray", "1"),
        Fault::new("Points a pixel off", "scatter", "1"),
    ],
};

const POINTS: usize = 24;

/// How far, in pixels, points lie inside or outside an edge. The last ones are nowhere near it.
const FROM_EDGE: [f64; 9] = [0.0, 0.0, 0.25, -0.25, 0.5, -0.5, 0.03, 7.5, 11.3];

/// The keys of a mesh of lines across the frame.
pub(super) fn line_keys(random: &mut Rng) -> String {
    let grid = Grid::random(random);
    let corners: Vec<[f64; 2]> = (0..6).map(|_| grid.corner(random)).collect();
    let topology = pick(random, &["line-list", "line-strip"]);
    format!("kind = 'mesh', topology = '{topology}', positions = {corners:?}")
}

/// Lines that mark the stencil, and a fill that shows the marks.
fn stencilled(random: &mut Rng) -> [String; 2] {
    let lines = line_keys(random);
    let operation = pick(random, &["replace", "increment-clamp", "invert"]);
    let shown = pick(random, &["", "rgba"]);
    let compare = pick(random, &["equal", "not-equal"]);
    let color = random_color(random);
    [
        format!(
            "{{ {lines}, offset = ['stray', 'stray'], color_write = '{shown}', \
             stencil = {{ reference = 1, pass = '{operation}', write_mask = 3 }} }}"
        ),
        format!(
            "{{ kind = 'fullscreen', color = {color}, \
             stencil = {{ compare = '{compare}', reference = '1 - unmarked', read_mask = 1 }} }}"
        ),
    ]
}

/// The keys of a mesh of points around the edges of its viewport.
pub(super) fn point_keys(random: &mut Rng) -> String {
    let [x, y, width, height] = if random.bool() {
        [0, 0, 128, 128]
    } else {
        [0..32, 0..32, 32..96, 32..96].map(|range| random.u32(range))
    };

    let mut positions = Vec::new();
    for _ in 0..POINTS {
        let mut at = [width, height].map(|side| between(random, 0.0, side.into()));
        let axis = random.usize(..2);
        let from_edge = pick(random, &FROM_EDGE);
        let side = f64::from([width, height][axis]);
        at[axis] = pick(random, &[from_edge, side - from_edge]);
        positions.push(at);
    }
    format!(
        "kind = 'mesh', topology = 'point-list', positions = {positions:?}, \
         viewport = [{x}, {y}, {width}, {height}], camera = {{ kind = 'pixel' }}"
    )
}

fn scene(random: &mut Rng) -> String {
    let mut draws = Vec::from(stencilled(random));
    let lines = line_keys(random);
    let color = random_color(random);
    let inset = random.u32(..24);
    let side = 128 - 2 * inset;
    draws.push(format!(
        "{{ {lines}, color = {color}, viewport = [{inset}, {inset}, {side}, {side}] }}"
    ));

    let points = point_keys(random);
    draws.push(format!("{{ {points}, offset = ['scatter', 'scatter'] }}"));
    draws.extend(frame::neighbours(random, BUILT_IN));
    frame::case(&FAMILY, &frame::surface(random), &draws)
}

//! Wavefront OBJ files.

use super::probe::{Probe, draw_file};
use crate::support::{Project, case};

const EXPECT_WHITE: &str = "expect = [{ kind = 'fill', color = 'white' }]";

const WITH_COMMENT: &str = "\
v 0 0 0
v 40 0 0
v 0 40 0
f 1 2 3 # the face";

const WITH_CONTINUED_LINES_AND_RELATIVE_INDICES: &str = r"v 0 0 0 1.0
v 40 0 \
  0
v 0 40 0
vt 0.5
f -3/1 -2/1 \
 -1/1
";

const WITH_THE_FACE_FIRST: &str = "\
mtllib gone.mtl
f 1 2 3
s off
v 0 0 0
v 4e1 0 0
v 0 +40 0
";

/// A face of 4 × 2, an open polyline that is not filled, and a point.
const MIXED: &str = "\
v 0 0 0
v 4 0 0
v 4 2 0
v 0 2 0
v 2.5 6.5 0
v 12.5 6.5 0
v 12.5 14.5 0
v 8.5 1.5 0
f 1 2 3 4
l 5 6 7
p 8";

const EXPECT_MIXED: &str = "
    expect = [
        { kind = 'pixel', at = [3, 1], color = 'white' },
        { kind = 'pixel', at = [7, 6], color = 'white' },
        { kind = 'pixel', at = [12, 10], color = 'white' },
        { kind = 'pixel', at = [10, 8], color = 'black' },
        { kind = 'pixel', at = [8, 1], color = 'white' },
    ]";

/// Only the second face has texture coordinates.
const PARTLY_TEXTURED: &str = "\
v 0 0 0
v 40 0 0
v 0 40 0
vt 0.75 0.25
f 1 1 1
f 1/1 2/1 3/1";

#[test]
fn obj_files_are_read_as_the_specification_says() {
    for triangle in [
        WITH_COMMENT,
        WITH_CONTINUED_LINES_AND_RELATIVE_INDICES,
        WITH_THE_FACE_FIRST,
    ] {
        draw_file("m.obj", triangle, EXPECT_WHITE).exits(0);
    }
    draw_file("m.obj", MIXED, EXPECT_MIXED).exits(0);

    draw_file("m.obj", "v 0 0 0\n\nf 1 1 9", EXPECT_WHITE)
        .exits(2)
        .says("m.obj:3")
        .says("no `v` number 9");
    draw_file("m.obj", "v 0 0,5 0", EXPECT_WHITE)
        .exits(2)
        .says("`0,5` is not a finite number");
    draw_file("m.obj", "v 0 0 0\ncurv 0 1 1 1", EXPECT_WHITE)
        .exits(2)
        .says("free-form");

    // OBJ counts v from the bottom, so 0.25 becomes 0.75.
    Probe::new("file = 'm.obj'")
        .with_file("m.obj", PARTLY_TEXTURED)
        .run("uv: vec2f", "all(uv == vec2f(0.75))")
        .exits(0);
}

/// 10 × 10 less a notch of 4 × 4. In this order they run clockwise on screen.
const NOTCHED_CORNERS: &str = "\
v 12 8 0
v 8 8 0
v 8 12 0
v 2 12 0
v 2 2 0
v 12 2 0
";

#[test]
fn a_concave_face_keeps_its_notch_and_its_winding() {
    let rest = "
        params.side = 'back'
        draw = [{ kind = 'mesh', file = 'l.obj', color = 'red', cull = '$side' }]
        expect = [{ kind = 'count', color = 'red', equals = 84 }]";
    let project = Project::with_case(&case([16, 16], rest));

    let back_face = format!("{NOTCHED_CORNERS}f 1 2 3 4 5 6\n");
    project.write("cases/l.obj", back_face);
    project.run("run --set side=front").exits(0);
    project
        .run("run --set side=back")
        .exits(1)
        .says("found none");

    let front_face = format!("{NOTCHED_CORNERS}f 1 6 5 4 3 2\n");
    project.write("cases/l.obj", front_face);
    project.run("run --set side=back").exits(0);
    project
        .run("run --set side=front")
        .exits(1)
        .says("found none");
}

//! The depth and stencil tests.

use wgpu::CompareFunction::{
    Always, Equal, Greater, GreaterEqual, Less, LessEqual, Never, NotEqual,
};
use wgpu::{CompareFunction, StencilFaceState, StencilOperation};

use super::scenes::*;
use crate::scene::Draw;
use crate::scene::state::Stencil;

fn column(x: f32) -> Draw {
    rectangle([x, 0.0], [x + 1.0, 4.0])
}

#[test]
fn each_comparison_tests_the_new_depth_against_the_stored_one() {
    // Against a stored 1/2, the first three columns are nearer, equal and further.
    let expectations = [
        (Never, "...."),
        (Less, "#..."),
        (Equal, ".#.."),
        (LessEqual, "##.."),
        (Greater, "..#."),
        (NotEqual, "#.#."),
        (GreaterEqual, ".##."),
        (Always, "###."),
    ];
    for (compare, row) in expectations {
        let frame = drawn(vec![
            at_depth(fill(BLACK), 0.5, Always),
            at_depth(column(0.0), 0.25, compare),
            at_depth(column(1.0), 0.5, compare),
            at_depth(column(2.0), 0.75, compare),
        ]);
        assert_eq!(sketch(&frame), [row; 4], "{compare:?}");
    }
}

#[test]
fn a_draw_that_does_not_write_its_depth_hides_nothing_after_it() {
    let mut near = at_depth(fill(RED), 0.25, Less);
    let far = at_depth(fill(GREEN), 0.75, Less);
    assert_eq!(top_left(&drawn(vec![near.clone(), far.clone()])), RED);

    near.state.depth.as_mut().unwrap().write = false;
    assert_eq!(top_left(&drawn(vec![near, far])), GREEN);
}

#[test]
fn one_unit_of_negative_bias_wins_a_tie() {
    for (constant, expected) in [(-1, GREEN), (0, RED), (1, RED)] {
        let wall = at_depth(fill(RED), 0.75, Less);
        let mut decal = at_depth(fill(GREEN), 0.75, Less);
        decal.state.depth.as_mut().unwrap().bias.constant = constant;
        let frame = drawn(vec![wall, decal]);
        assert_eq!(top_left(&frame), expected, "a bias of {constant}");
    }
}

/// It tests every bit, and changes nothing.
fn stencil(compare: CompareFunction, reference: u8) -> Stencil {
    Stencil {
        face: StencilFaceState {
            compare,
            ..StencilFaceState::IGNORE
        },
        reference,
        read_mask: 0xff,
        write_mask: 0xff,
    }
}

fn replacing_with(reference: u8) -> Stencil {
    let mut stencil = stencil(Always, reference);
    stencil.face.pass_op = StencilOperation::Replace;
    stencil
}

fn stenciled(mut draw: Draw, stencil: Stencil) -> Draw {
    draw.state.stencil = Some(stencil);
    draw
}

#[test]
fn the_stencil_test_compares_the_reference_with_the_stored_value() {
    // The columns hold 1, 2, 3 and the clear value 0. The reference 2 is less than only the 3.
    for (compare, row) in [(Less, "##r#"), (Equal, "#r##"), (Greater, "r##r")] {
        let frame = drawn(vec![
            fill(WHITE),
            stenciled(column(0.0), replacing_with(1)),
            stenciled(column(1.0), replacing_with(2)),
            stenciled(column(2.0), replacing_with(3)),
            stenciled(fill(RED), stencil(compare, 2)),
        ]);
        assert_eq!(sketch(&frame), [row; 4], "{compare:?}");
    }
}

#[test]
fn each_outcome_of_the_two_tests_has_its_own_stencil_operation() {
    // Column 0 fails the stencil test, and its 1 becomes 2. Column 1 fails the depth test, and its 0
    // becomes 255. The others pass both, and get the reference.
    let mut operations = stencil(GreaterEqual, 0b1110);
    operations.read_mask = 0b0001;
    operations.face.fail_op = StencilOperation::IncrementClamp;
    operations.face.depth_fail_op = StencilOperation::DecrementWrap;
    operations.face.pass_op = StencilOperation::Replace;

    let frame = drawn(vec![
        stenciled(column(0.0), replacing_with(1)),
        at_depth(column(1.0), 0.25, Less),
        stenciled(at_depth(fill(WHITE), 0.5, Less), operations),
        stenciled(fill(RED), stencil(Equal, 2)),
        stenciled(fill(GREEN), stencil(Equal, 255)),
        stenciled(fill(BLUE), stencil(Equal, 0b1110)),
    ]);
    assert_eq!(sketch(&frame), ["rgbb"; 4]);
}

#[test]
fn the_write_mask_keeps_the_other_bits_of_the_stencil() {
    let mut low_bits = replacing_with(0b0101);
    low_bits.write_mask = 0b0011;
    let frame = drawn(vec![
        stenciled(fill(WHITE), replacing_with(0b1010)),
        stenciled(column(0.0), low_bits),
        stenciled(fill(RED), stencil(Equal, 0b1001)),
    ]);
    assert_eq!(sketch(&frame), ["r###"; 4]);
}

//! Plain changes get a description that is true.

use serde_json::json;

use super::pictures::{
    Edges, GREEN, ORANGE, SIZE, WHITE, assert_findings, assert_named, ground, mosaic,
    still_polygons, tiles, with_box, with_grain, with_sprite,
};
use crate::diagnose::{Hints, pair};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};

const BOX: [u32; 4] = [20, 20, 40, 30];

fn orange_box(rect: [u32; 4]) -> Frame {
    with_box(ground(), rect, ORANGE)
}

#[test]
fn what_came_is_added_and_what_went_is_removed() {
    let sprite = with_sprite(ground(), &mosaic(Size::new(40, 30), 3), [20, 20]);
    for shown in [orange_box(BOX), sprite] {
        assert_named(&ground(), &shown, json!({ "cause": "added", "rect": BOX }));
        assert_named(
            &shown,
            &ground(),
            json!({ "cause": "removed", "rect": BOX }),
        );
    }
}

/// The patch is the mean of the fine detail that it hides, as a blur would be.
#[test]
fn a_plain_patch_over_detail_is_no_blur() {
    let detail = || with_sprite(ground(), &mosaic(Size::new(30, 60), 1), [24, 10]);
    let patched = with_box(detail(), BOX, [160, 160, 160, 255]);
    assert_named(
        &detail(),
        &patched,
        json!({ "cause": "added", "rect": BOX }),
    );
    assert_named(&patched, &detail(), json!({ "cause": "removed" }));
}

#[test]
fn a_patch_that_overlaps_a_box_is_no_part_of_it() {
    let shelf = || orange_box([10, 10, 70, 13]);
    let patched = with_box(shelf(), BOX, GREEN);
    assert_named(&shelf(), &patched, json!({ "cause": "added", "rect": BOX }));
}

#[test]
fn a_dot_on_an_edge_is_added_if_its_colour_is_new() {
    let dotted = with_box(orange_box(BOX), [19, 30, 2, 2], [0, 255, 255, 255]);
    assert_named(&orange_box(BOX), &dotted, json!({ "cause": "added" }));
}

#[test]
fn another_colour_is_given_with_the_old_one() {
    let wanted = json!({ "cause": "recolored", "from": "#f08c28", "to": "#3cc86e", "rect": BOX });
    assert_named(&orange_box(BOX), &with_box(ground(), BOX, GREEN), wanted);
}

#[test]
fn a_fade_is_given_as_an_opacity() {
    // Half way from the ground, (30, 40, 70), to orange, (240, 140, 40).
    let faded = with_box(ground(), BOX, [135, 90, 55, 255]);
    assert_named(
        &orange_box(BOX),
        &faded,
        json!({ "cause": "recolored", "opacity": 0.5 }),
    );
}

#[test]
fn a_tint_is_given_as_factors() {
    let sprite = mosaic(Size::new(40, 30), 3).map(|pixel| {
        pixel
            .map(|level| level | 1)
            .map(|level| level.saturating_add(1))
    });
    let tinted = sprite.map(|[red, green, blue, alpha]| [red, green / 2, blue, alpha]);
    let [before, after] = [sprite, tinted].map(|sprite| with_sprite(ground(), &sprite, [20, 20]));
    assert_named(
        &before,
        &after,
        json!({ "cause": "recolored", "multiply": [1.0, 0.5, 1.0] }),
    );
}

#[test]
fn a_box_that_gained_columns_is_resized_and_one_that_lost_them_is_clipped() {
    assert_named(
        &orange_box(BOX),
        &orange_box([20, 20, 45, 30]),
        json!({ "cause": "resized" }),
    );

    let wanted = json!({ "cause": "clipped", "sides": ["right", "bottom"] });
    assert_named(&orange_box(BOX), &orange_box([20, 20, 39, 29]), wanted);
}

#[test]
fn a_blur_is_told_from_its_reverse() {
    let sharp = tiles();
    let soft = Frame::from_fn(SIZE, |pixel| {
        let around = pixel.rect().grown(1, SIZE);
        [0, 1, 2, 3].map(|channel| {
            let sum: usize = around
                .pixels()
                .map(|near| usize::from(sharp[near][channel]))
                .sum();
            (sum / around.area()) as u8
        })
    });
    assert_named(
        &sharp,
        &soft,
        json!({ "cause": "sharpness", "kind": "blurrier" }),
    );
    assert_named(
        &soft,
        &sharp,
        json!({ "cause": "sharpness", "kind": "sharper" }),
    );
}

#[test]
fn smoothed_edges_are_anti_aliasing() {
    let [hard, smooth] = [Edges::Hard, Edges::Smooth].map(still_polygons);
    assert_named(&hard, &smooth, json!({ "cause": "anti-aliasing" }));
    assert_named(&smooth, &hard, json!({ "cause": "anti-aliasing" }));
}

#[test]
fn a_small_change_comes_before_the_anti_aliasing_around_it() {
    let image = with_box(still_polygons(Edges::Smooth), [24, 30, 4, 4], WHITE);
    let diagnosis = pair(&image, &still_polygons(Edges::Hard), &Hints::default());
    let wanted = [
        json!({ "cause": "added", "rect": [24, 30, 4, 4] }),
        json!({ "cause": "anti-aliasing" }),
    ];
    assert_findings(&diagnosis, &wanted);
}

#[test]
fn two_boxes_that_changed_places_are_order() {
    let other = [45, 35, 40, 30];
    let green_on_top = with_box(orange_box(BOX), other, GREEN);
    let orange_on_top = with_box(with_box(ground(), other, GREEN), BOX, ORANGE);
    assert_named(
        &green_on_top,
        &orange_on_top,
        json!({ "cause": "order", "rect": [45, 35, 15, 15] }),
    );
}

#[test]
fn rows_that_were_put_in_or_taken_out_are_counted() {
    let short = mosaic(SIZE, 1);
    let tall = Frame::from_fn(
        Size::new(SIZE.width, SIZE.height + 10),
        |pixel| match pixel.y {
            ..40 => short[pixel],
            40..50 => WHITE,
            50.. => short[Pixel::new(pixel.x, pixel.y - 10)],
        },
    );
    assert_named(
        &short,
        &tall,
        json!({ "cause": "inserted", "axis": "row", "at": 40, "count": 10 }),
    );
    assert_named(
        &tall,
        &short,
        json!({ "cause": "inserted", "axis": "row", "at": 40, "count": -10 }),
    );
}

#[test]
fn another_size_is_followed_by_what_changed_in_the_shared_area() {
    let image = orange_box(BOX).crop(Rect::new(0, 0, 100, 90));
    let wanted = [
        json!({ "cause": "size", "from": [128, 96], "to": [100, 90] }),
        json!({ "cause": "added", "rect": BOX }),
    ];
    assert_findings(&pair(&image, &ground(), &Hints::default()), &wanted);
}

#[test]
fn rounding_goes_by_lack_of_structure() {
    assert_named(
        &tiles(),
        &with_grain(&tiles(), 4),
        json!({ "cause": "rounding", "max_difference": 4 }),
    );
    assert_named(
        &tiles(),
        &with_grain(&tiles(), 20),
        json!({ "cause": "unexplained" }),
    );

    let two_levels_off = with_box(ground(), BOX, [242, 140, 40, 255]);
    assert_named(
        &orange_box(BOX),
        &two_levels_off,
        json!({ "cause": "recolored" }),
    );
}

#[test]
fn colour_under_almost_no_alpha_counts_for_almost_nothing() {
    let before = with_box(ground(), BOX, [255, 0, 0, 1]);
    let after = with_box(ground(), BOX, [0, 255, 0, 1]);
    assert_named(&before, &after, json!({ "cause": "rounding" }));
}

#[test]
fn an_ignored_area_counts_for_nothing() {
    let hints = Hints {
        ignored: vec![BOX.into()],
        ..Hints::default()
    };
    let image = with_box(orange_box(BOX), [90, 70, 5, 5], GREEN);
    let wanted = json!({ "cause": "added", "rect": [90, 70, 5, 5], "explained": 1.0 });
    assert_findings(&pair(&image, &ground(), &hints), &[wanted]);
}

#[test]
fn the_finding_that_explains_most_comes_first() {
    // One colour, on 1,200 pixels and on 300.
    let image = with_box(orange_box(BOX), [80, 5, 20, 15], ORANGE);
    let wanted = [
        json!({ "rect": BOX, "explained": 0.8 }),
        json!({ "explained": 0.2 }),
    ];
    assert_findings(&pair(&image, &ground(), &Hints::default()), &wanted);
}

/// Soft strokes, a level to a character.
fn with_glyph(rows: [&str; 7]) -> Frame {
    let mut frame = orange_box([70, 50, 40, 30]);
    for (y, row) in (20..).zip(rows) {
        for (x, ink) in (20..).zip(row.bytes()) {
            let grey = match ink {
                b'#' => 240,
                b'+' => 130,
                _ => continue,
            };
            frame[Pixel::new(x, y)] = [grey, grey, grey, 255];
        }
    }
    frame
}

#[test]
fn another_digit_is_no_anti_aliasing() {
    let five = with_glyph([
        "+####", "#+   ", "####+", "+  +#", "    #", "#+ +#", "+###+",
    ]);
    let six = with_glyph([
        " +##+", "+#  +", "#+##+", "##++#", "#+  #", "+# +#", " +##+",
    ]);
    assert_named(&five, &six, json!({ "cause": "unexplained" }));
}

#[test]
fn a_bar_that_got_shorter_in_its_track_lost_columns() {
    let bar = |width| {
        let track = with_box(ground(), [8, 8, 36, 8], [70, 70, 70, 255]);
        with_box(track, [10, 10, width, 4], ORANGE)
    };
    let wanted = json!({ "cause": "clipped", "summary": "a part lost columns 30 to 39" });
    assert_named(&bar(30), &bar(20), wanted);
}

#[test]
fn a_frame_with_fewer_bits_is_recoloured() {
    let truncated =
        tiles().map(|[red, green, blue, alpha]| [red & !7, green & !3, blue & !7, alpha]);
    let findings = pair(&truncated, &tiles(), &Hints::default()).findings;
    assert_eq!(findings[0].cause.name(), "recolored");
}

#[test]
fn an_unrelated_picture_is_unexplained() {
    let other =
        mosaic(SIZE, 5).map(|[red, green, blue, alpha]| [blue / 3, red, 255 - green, alpha]);
    assert_named(&tiles(), &other, json!({ "cause": "unexplained" }));
}

//! Faults that were really drawn.

use serde_json::{Value, json};

use super::findings::assert_has;
use crate::support::{Project, Said, shipped};

/// What each gallery case's mechanism is, in the contract's terms. Z-fighting has only a description.
const GALLERY: &[(&str, &str)] = &[
    ("anti-aliased-seam", "seam"),
    ("atlas-bleed-linear", "bleed"),
    ("atlas-bleed-tie", "bleed"),
    ("bgra", "channel-swap"),
    ("dark-fringe", "alpha"),
    ("double-blend", "double-blend"),
    ("half-pixel-blur", "offset"),
    ("half-pixel-seam", "offset"),
    ("layout-rounding", "seam"),
    ("line-ends", "cracks"),
    ("mip-seam", "bleed"),
    ("msaa-bleed", "bleed"),
    ("nearest-ties", "edge-ties"),
    ("nine-slice-seam", "seam"),
    ("precision-seam", "seam"),
    ("premultiplied-alpha", "alpha"),
    ("projection-off-by-one", "scale"),
    ("row-stride", "stride"),
    ("scissor-rounding", "seam"),
    ("source-offset", "source-offset"),
    ("srgb-never", "srgb"),
    ("srgb-twice", "srgb"),
    ("t-junction", "cracks"),
    ("wrap-bleed", "bleed"),
    ("y-flip", "flip"),
    ("z-fighting", "order"),
];

/// What triage finds in a gallery case with its fault put back.
fn findings(project: &Project, name: &str) -> Value {
    let mut command = project.command("triage --bug --format json --out out");
    command.arg(shipped(&format!("cases/gallery/{name}.toml")));
    Said::by(&mut command).exits(1).json()["findings"].clone()
}

#[test]
fn each_gallery_fault_is_named() {
    let project = Project::new();

    let mut misnamed = Vec::new();
    for (name, cause) in GALLERY {
        let found = findings(&project, name);
        if found[0]["cause"] != *cause {
            misnamed.push(format!("{name} should be {cause}: {found:#}"));
        }
    }
    assert!(misnamed.is_empty(), "{}", misnamed.join("\n"));

    let seam = findings(&project, "half-pixel-seam");
    assert_has(&seam[0], json!({ "dx": -0.5, "dy": -0.5 }));
    assert_has(
        &seam[1],
        json!({ "cause": "seam", "axis": "column", "at": 23 }),
    );

    // 16 + 32 × 16 is texel 528, which is (0, 11) in an atlas 48 wide.
    let source_offset = findings(&project, "source-offset");
    assert_has(
        &source_offset[0],
        json!({ "read": [0, 11], "expected": [16, 32], "rect_width_as_stride": true }),
    );

    let stride = findings(&project, "row-stride");
    assert_has(
        &stride[0],
        json!({ "extra_pixels": -3, "padding_256": true }),
    );
}

#[test]
fn a_fault_put_back_stays_out_of_the_other_panels() {
    let project = Project::with_case(
        "size = [8, 4]
        golden = 'off'
        params.width = 8
        bug.width = 7
        draw = [{ kind = 'rect', rect = [0, 0, 'width', 4] }]
        expect = [{ kind = 'covered' }]",
    );

    // The missing column is 4 pixels high.
    project
        .run("triage cases/a.toml --bug")
        .exits(1)
        .says("Before 0, After 4");
}

#[test]
fn the_half_pixel_seam_is_named_from_its_pictures_alone() {
    let project = Project::new();
    let mut render = project.command("render --bug -o bug.png");
    Said::by(render.arg(shipped("cases/gallery/half-pixel-seam.toml"))).exits(0);
    let good = std::fs::read(shipped("cases/gallery/half-pixel-seam.png")).unwrap();
    project.write("good.png", good);

    let found = project.run_json("compare good.png bug.png").exits(1).json();
    assert_has(&found["findings"][0], json!({ "dx": -0.5, "dy": -0.5 }));
    assert_has(&found["findings"][1], json!({ "cause": "seam", "at": 23 }));
}

//! A write replaces only a file of its own kind.

use std::collections::BTreeSet;
use std::fs;

use walkdir::WalkDir;

use crate::support::{Project, RECT, rect_at, shipped};

/// The command is refused, and the file is as it was.
#[track_caller]
fn assert_spares(project: &Project, arguments: &str, file: &str) {
    let before = project.read(file);
    project.run(arguments).exits(2).says(file);
    assert_eq!(project.read(file), before, "{file}");
}

const WRITING_CALLS: [&str; 8] = [
    "fs::write",
    "fs::remove_",
    "fs::rename",
    "fs::copy",
    "File::create",
    "File::options",
    "OpenOptions",
    ".save(",
];

#[test]
fn only_the_door_writes_or_removes() {
    let mut calls_in_the_door = 0;
    for entry in WalkDir::new(shipped("src")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        // Unit tests write their own fixtures, and are in no user's binary.
        if path.ends_with("tests.rs") || path.parent().unwrap().ends_with("tests") {
            continue;
        }

        let text = fs::read_to_string(&path).unwrap();
        let found: Vec<&str> = WRITING_CALLS
            .into_iter()
            .filter(|call| text.contains(call))
            .collect();
        if path.starts_with(shipped("src/disk")) {
            calls_in_the_door += found.len();
        } else {
            let path = path.display();
            assert!(
                found.is_empty(),
                "{path} calls {found:?}; go through `disk`"
            );
        }
    }

    // This shows that the search finds such calls where there are some.
    assert!(calls_in_the_door > 0);
}

#[test]
fn files_for_ci_replace_only_their_like() {
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("cases/b.toml", RECT),
        ("pom.xml", "<project/>"),
        ("empty.xml", ""),
    ]);

    assert_spares(
        &project,
        "run --junit cases/a.toml cases/b.toml",
        "cases/a.toml",
    );
    assert_spares(
        &project,
        "run --summary cases/a.toml cases/b.toml",
        "cases/a.toml",
    );
    assert_spares(&project, "run --junit pom.xml", "pom.xml");
    assert_spares(
        &project,
        "inspect cases/a.toml -o cases/b.toml",
        "cases/b.toml",
    );

    // The first run replaces an empty file, and the second the first one's.
    project.run("run --junit empty.xml").exits(1);
    project.run("run --junit empty.xml").exits(1);
    assert!(project.text("empty.xml").contains(r#"failures="2""#));
}

#[test]
fn a_report_replaces_nothing_of_the_users() {
    for file in ["docs/index.html", "docs/results.json"] {
        let project = Project::with_case(RECT);
        project.write("rendercheck.toml", "folders.reports = 'docs'");
        project.write(file, "mine");
        assert_spares(&project, "run", file);

        project.write("rendercheck.toml", "");
        project.run("run --shard 1/1").exits(1);
        assert_spares(&project, "merge reports --out docs", file);
    }

    let project = Project::with_case(RECT);
    project.run("run").exits(1);
    project.paint("reports/a/diff.png", [1, 2, 3]);
    assert_spares(&project, "run", "reports/a/diff.png");
}

#[test]
fn pictures_are_known_without_the_list_and_from_before_they_were_signed() {
    let project = Project::with_case(RECT);
    project.run("run").exits(1);

    let unsigned = fs::read(shipped("docs/images/bgra.png")).unwrap();
    project.remove("reports/.written");
    project.write("reports/a/triptych.png", unsigned);
    project.run("run").exits(1).says("there is no golden");
}

#[test]
fn triage_and_compare_replace_only_their_own_pictures() {
    let project = Project::new();
    project.paint("good.png", [255, 0, 0]);
    project.paint("bad.png", [0, 0, 255]);

    let triage = "triage bad.png --reference good.png --out out";
    let with_starter = format!("{triage} --starter");
    project.run(&with_starter).exits(1);
    project.run(&with_starter).exits(1);
    project.edit("out/case.toml", "golden = ", "# mine\ngolden = ");
    assert_spares(&project, &with_starter, "out/case.toml");

    project.run(triage).exits(1);
    project.edit("out/report.md", "## bad", "## Mine: bad");
    assert_spares(&project, triage, "out/report.md");

    let compare = "compare good.png bad.png --out out";
    project.run(compare).exits(1);
    project.paint("out/diff.png", [1, 2, 3]);
    assert_spares(&project, compare, "out/diff.png");
}

#[test]
fn a_picture_that_the_case_reads_is_not_rendered_or_blessed_over() {
    let text = "
        size = [8, 8]
        texture.t.file = 'art/hero.png'
        draw = [{ kind = 'fullscreen', texture = 't' }]";
    let project = Project::with(&[
        ("rendercheck.toml", "folders.golden = 'art'"),
        ("cases/hero.toml", text),
    ]);
    project.paint("art/hero.png", [1, 2, 3]);

    assert_spares(
        &project,
        "render cases/hero.toml -o art/hero.png",
        "art/hero.png",
    );
    assert_spares(&project, "bless", "art/hero.png");
}

#[test]
fn a_sidecar_replaces_no_case_and_no_case_hides_among_goldens() {
    let project = Project::with(&[
        ("rendercheck.toml", "folders.golden = 'cases/ui'"),
        ("cases/a.toml", RECT),
        ("cases/ui/a.toml", RECT),
    ]);

    assert_spares(&project, "bless --force cases/a.toml", "cases/ui/a.toml");
    assert!(!project.has("cases/ui/a.png"));
    assert_spares(&project, "run", "cases/ui/a.toml");

    project.remove("cases/ui/a.toml");
    project.run("bless").exits(0);
    project.run("run").exits(0);
}

#[test]
fn a_case_cannot_be_named_as_anothers_golden() {
    let two_frames = format!("frames = {{ count = 2, golden = [0, 1] }}\n{RECT}");
    let project = Project::with(&[
        ("cases/a.toml", &two_frames),
        ("cases/a@2x.toml", RECT),
        ("cases/a@frame-5.toml", RECT),
    ]);
    project.run("bless").exits(0);
    let golden = project.read("golden/a@frame-0.png");

    project.write("cases/a@frame-0.toml", RECT.replace("red", "blue"));
    project
        .run("bless cases/a@frame-0.toml")
        .exits(2)
        .says("that of a golden of cases/a.toml");
    assert_eq!(project.read("golden/a@frame-0.png"), golden);
}

/// A picture and a sidecar that were on the disk at one moment.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Glimpse {
    picture: Vec<u8>,
    sidecar: String,
}

/// `None` if there is no sidecar, or if the picture changed while the sidecar was read.
fn glimpse(project: &Project) -> Option<Glimpse> {
    let before = fs::read(project.path("golden/a.png")).ok();
    let sidecar = fs::read(project.path("golden/a.toml")).ok()?;
    let after = fs::read(project.path("golden/a.png")).ok();
    if before != after {
        return None;
    }

    Some(Glimpse {
        picture: before.expect("there is a sidecar without a picture"),
        sidecar: String::from_utf8(sidecar).unwrap(),
    })
}

/// Polls as fast as it can during a bless: whatever it can see is what a kill could leave.
fn watch_a_bless(project: &Project, seen: &mut BTreeSet<Glimpse>) {
    let mut bless = project.start("bless --adapter reference");
    while bless.try_wait().unwrap().is_none() {
        seen.extend(glimpse(project));
    }
    assert!(bless.wait().unwrap().success());
    seen.extend(glimpse(project));
}

#[test]
fn no_moment_of_a_bless_has_a_sidecar_that_contradicts_its_picture() {
    let project = Project::with_case(RECT);
    project.run("bless --adapter reference").exits(0);

    let mut seen = BTreeSet::new();
    for x in 3..12 {
        project.write("cases/a.toml", rect_at(x));
        watch_a_bless(&project, &mut seen);
    }
    assert!(seen.len() >= 9);

    for Glimpse { picture, sidecar } in seen {
        let picture = image::load_from_memory(&picture).unwrap().into_rgb8();
        let x = (0..16).find(|&x| picture[(x, 2)][0] == 255).unwrap();
        assert!(sidecar.contains(&format!("x = {x}\n")), "{x}: {sidecar}");
    }
}

#[test]
fn suites_may_share_a_golden_folder_but_not_a_golden() {
    let config = "folders.golden = '../../assets/golden'";
    let project = Project::with(&[
        ("x/a/rendercheck.toml", config),
        ("x/b/rendercheck.toml", config),
        ("x/a/cases/a.toml", RECT),
        ("x/b/cases/b.toml", RECT),
    ]);
    project.run("bless x/a x/b").exits(0);

    project.run("bless x/a --prune").exits(0);
    assert!(project.has("assets/golden/b.png"));

    project.write("x/b/cases/a.toml", RECT);
    project
        .run("bless x/a x/b")
        .exits(2)
        .says("would share one golden");
}

//! No file that rendercheck did not write is replaced or deleted.

use crate::project::{Project, RECT, shipped};

/// The command is refused, and the file is as it was.
#[track_caller]
fn spares(project: &Project, arguments: &str, file: &str) {
    let before = project.read(file);
    project.run(arguments).exits(2).says(file);
    assert_eq!(project.read(file), before, "{file}");
}

#[test]
fn only_the_door_writes_or_removes() {
    let calls = [
        "fs::write",
        "fs::remove_",
        "fs::rename",
        "fs::copy",
        "File::create",
        "File::options",
        "OpenOptions",
        ".save(",
    ];
    let files = walkdir::WalkDir::new(shipped("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let mut inside = 0;
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let found: Vec<_> = calls.iter().filter(|call| text.contains(**call)).collect();
        if path.starts_with(shipped("src/disk")) {
            inside += found.len();
        } else {
            assert!(found.is_empty(), "{} calls {found:?}; go through `disk`", path.display());
        }
    }
    assert!(inside > 0);
}

#[test]
fn files_for_ci_replace_only_their_like() {
    let project =
        Project::with(&[("cases/a.toml", RECT), ("cases/b.toml", RECT), ("pom.xml", "<project/>"), ("empty.xml", "")]);
    spares(&project, "run --junit cases/a.toml cases/b.toml", "cases/a.toml");
    spares(&project, "run --summary cases/a.toml cases/b.toml", "cases/a.toml");
    spares(&project, "run --junit pom.xml", "pom.xml");
    spares(&project, "inspect cases/a.toml -o cases/b.toml", "cases/b.toml");
    project.run("run --junit empty.xml").exits(1);
    project.run("run --junit empty.xml").exits(1);
    assert!(project.text("empty.xml").contains("failures=\"2\""));
}

#[test]
fn a_report_replaces_nothing_of_the_users() {
    for file in ["docs/index.html", "docs/results.json"] {
        let project =
            Project::with(&[("rendercheck.toml", "folders.reports = 'docs'"), ("cases/a.toml", RECT), (file, "mine")]);
        spares(&project, "run", file);
        project.write("rendercheck.toml", "");
        project.run("run --shard 1/1").exits(1);
        spares(&project, "merge reports --out docs", file);
    }
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("run").exits(1);
    project.paint("reports/a/diff.png", [1, 2, 3]);
    spares(&project, "run", "reports/a/diff.png");
}

#[test]
fn pictures_are_known_without_the_list_and_from_before_they_were_signed() {
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("run").exits(1);
    std::fs::remove_file(project.path("reports/.written")).unwrap();
    project.write("reports/a/triptych.png", std::fs::read(shipped("docs/images/bgra.png")).unwrap());
    project.run("run").exits(1).says("there is no golden");
}

#[test]
fn triage_and_compare_replace_only_their_own_pictures() {
    let project = Project::new();
    project.paint("good.png", [255, 0, 0]);
    project.paint("bad.png", [0, 0, 255]);
    let triage = "triage bad.png --reference good.png --out out";
    project.run(&format!("{triage} --starter")).exits(1);
    project.run(&format!("{triage} --starter")).exits(1);
    project.edit("out/case.toml", "golden = ", "# mine\ngolden = ");
    spares(&project, &format!("{triage} --starter"), "out/case.toml");
    project.run(triage).exits(1);
    project.edit("out/report.md", "## bad", "## Mine: bad");
    spares(&project, triage, "out/report.md");
    project.run("compare good.png bad.png --out out").exits(1);
    project.paint("out/diff.png", [1, 2, 3]);
    spares(&project, "compare good.png bad.png --out out", "out/diff.png");
}

#[test]
fn a_picture_that_the_case_reads_is_not_rendered_or_blessed_over() {
    let text = "size = [8, 8]\ntexture.t.file = 'art/hero.png'\ndraw = [{ kind = 'fullscreen', texture = 't' }]";
    let project = Project::with(&[("rendercheck.toml", "folders.golden = 'art'"), ("cases/hero.toml", text)]);
    project.paint("art/hero.png", [1, 2, 3]);
    spares(&project, "render cases/hero.toml -o art/hero.png", "art/hero.png");
    spares(&project, "bless", "art/hero.png");
}

#[test]
fn a_sidecar_replaces_no_case_and_no_case_hides_among_goldens() {
    let project = Project::with(&[
        ("rendercheck.toml", "folders.golden = 'cases/ui'"),
        ("cases/a.toml", RECT),
        ("cases/ui/a.toml", RECT),
    ]);
    spares(&project, "bless --force cases/a.toml", "cases/ui/a.toml");
    assert!(!project.path("cases/ui/a.png").exists());
    spares(&project, "run", "cases/ui/a.toml");
    std::fs::remove_file(project.path("cases/ui/a.toml")).unwrap();
    project.run("bless").exits(0);
    project.run("run").exits(0);
}

#[test]
fn a_case_cannot_be_named_as_anothers_golden() {
    let frames = format!("frames = {{ count = 2, golden = [0, 1] }}\n{RECT}");
    let project =
        Project::with(&[("cases/a.toml", &frames), ("cases/a@2x.toml", RECT), ("cases/a@frame-5.toml", RECT)]);
    project.run("bless").exits(0);
    let golden = project.read("golden/a@frame-0.png");
    project.write("cases/a@frame-0.toml", RECT.replace("red", "blue"));
    project.run("bless cases/a@frame-0.toml").exits(2).says("that of a golden of cases/a.toml");
    assert_eq!(project.read("golden/a@frame-0.png"), golden);
}

/// A suite in which `golden/gone.png` has lost its case.
fn with_orphan() -> Project {
    let project = Project::with(&[("rendercheck.toml", ""), ("cases/a.toml", RECT), ("cases/gone.toml", RECT)]);
    project.run("bless").exits(0);
    std::fs::remove_file(project.path("cases/gone.toml")).unwrap();
    project
}

#[test]
fn prune_takes_a_picture_that_no_bless_wrote_only_by_force() {
    let project = with_orphan();
    project.paint("golden/hero.png", [1, 2, 3]);
    project.paint("golden/gone.png", [1, 2, 3]);
    project.run("bless --prune").exits(0).says("golden/hero.png was kept").says("golden/gone.png was kept");
    project.run("bless --prune --force").exits(0);
    assert_eq!(std::fs::read_dir(project.path("golden")).unwrap().count(), 2);
}

#[test]
fn prune_spares_goldens_in_use() {
    let uses: [&[(&str, &str)]; 3] = [
        &[("more/b.toml", "reference = '..\\golden\\gone.png'")],
        &[("cases/deep/b.toml", "skip = 'later'\nparams.picture = \"../../golden/./gone.png\"")],
        &[("port/rendercheck.toml", "folders.golden = '../golden'"), ("port/cases/gone.toml", RECT)],
    ];
    for files in uses {
        let project = with_orphan();
        for (name, text) in files {
            project.write(name, text);
        }
        project.run("bless --prune --force").exits(0);
        assert!(project.path("golden/gone.png").exists() && project.path("golden/gone.toml").exists(), "{files:?}");
    }
}

#[test]
fn nothing_is_pruned_after_an_error() {
    let mistakes =
        [("cases/gone.toml.txt", "bless cases/a.toml"), ("cases/renamed.toml", "bless"), ("x", "bless cases typo")];
    for (file, arguments) in mistakes {
        let project = with_orphan();
        project.write(file, "size = [");
        project.run(&format!("{arguments} --prune")).exits(2).says("nothing was pruned");
        assert!(project.path("golden/gone.png").exists());
    }
}

#[test]
fn a_renamed_case_is_held_against_its_old_golden_before_that_goes() {
    let project = with_orphan();
    project.write("cases/renamed.toml", RECT);
    project.run("run").exits(1).says("golden/renamed.png has the same pixels as the orphan golden/gone.png");
    project.edit("cases/renamed.toml", "x = 2", "x = 3");
    let how = "differs in 6 pixels in [2, 2, 5, 3], by up to 255 levels from the orphan golden/gone.png";
    project.run("bless --prune --dry-run").exits(0).says(how);
    let said = project.run("bless --prune").exits(0).says(how).says("Pruned golden/gone.png");
    assert!(said.text.find(how) < said.text.find("Pruned"));
}

/// Polls as fast as it can while blesses replace the golden: whatever it can see is what a kill could leave.
#[test]
fn no_moment_of_a_bless_has_a_sidecar_that_contradicts_its_picture() {
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("bless --adapter reference").exits(0);
    let mut seen = std::collections::BTreeSet::new();
    for x in 3..12 {
        project.write("cases/a.toml", RECT.replace("x = 2", &format!("x = {x}")));
        let mut bless =
            project.command("bless --adapter reference").stdout(std::process::Stdio::null()).spawn().unwrap();
        loop {
            let has_ended = bless.try_wait().unwrap().is_some();
            let [picture, sidecar, again] = ["png", "toml", "png"]
                .map(|extension| std::fs::read(project.path(&format!("golden/a.{extension}"))).ok());
            if let Some(sidecar) = sidecar.filter(|_| picture == again) {
                seen.insert((picture.unwrap(), sidecar));
            }
            if has_ended {
                break;
            }
        }
    }
    assert!(seen.len() >= 9);
    for (picture, sidecar) in seen {
        let picture = image::load_from_memory(&picture).unwrap().into_rgb8();
        let x = (0..16).find(|&x| picture[(x, 2)][0] == 255).unwrap();
        assert!(String::from_utf8(sidecar).unwrap().contains(&format!("x = {x}\n")));
    }
}

#[test]
fn nothing_is_pruned_while_a_case_that_was_left_out_has_no_golden() {
    let project = with_orphan();
    project.write("cases/renamed.toml", RECT);
    project.run("bless cases/a.toml --prune").exits(0).says("cases/renamed.toml has no golden yet");
    assert!(project.path("golden/gone.png").exists());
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
    assert!(project.path("assets/golden/b.png").exists());
    project.write("x/b/cases/a.toml", RECT);
    project.run("bless x/a x/b").exits(2).says("would share one golden");
}

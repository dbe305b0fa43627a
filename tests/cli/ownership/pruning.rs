//! `--prune` takes only a golden that surely has no use.

use crate::support::{Project, RECT};

/// A suite in which `golden/gone.png` has lost its case.
fn with_orphan() -> Project {
    let project = Project::with(&[
        ("rendercheck.toml", ""),
        ("cases/a.toml", RECT),
        ("cases/gone.toml", RECT),
    ]);
    project.run("bless").exits(0);
    project.remove("cases/gone.toml");
    project
}

#[test]
fn prune_takes_a_picture_that_no_bless_wrote_only_by_force() {
    let project = with_orphan();
    project.paint("golden/hero.png", [1, 2, 3]);
    project.paint("golden/gone.png", [1, 2, 3]);

    project
        .run("bless --prune")
        .exits(0)
        .says("golden/hero.png was kept")
        .says("golden/gone.png was kept");

    project.run("bless --prune --force").exits(0);
    assert_eq!(project.count_entries("golden"), 2);
}

/// With these files added, not even force prunes the orphan.
#[track_caller]
fn assert_keeps_the_orphan(files: &[(&str, &str)]) {
    let project = with_orphan();
    for (name, text) in files {
        project.write(name, text);
    }

    project.run("bless --prune --force").exits(0);
    assert!(project.has("golden/gone.png"));
    assert!(project.has("golden/gone.toml"));
}

#[test]
fn prune_spares_goldens_in_use() {
    assert_keeps_the_orphan(&[("more/b.toml", r"reference = '..\golden\gone.png'")]);

    let skipped = r#"
        skip = 'later'
        params.picture = "../../golden/./gone.png""#;
    assert_keeps_the_orphan(&[("cases/deep/b.toml", skipped)]);

    assert_keeps_the_orphan(&[
        ("port/rendercheck.toml", "folders.golden = '../golden'"),
        ("port/cases/gone.toml", RECT),
    ]);
}

#[test]
fn nothing_is_pruned_after_an_error() {
    let mistakes = [
        ("cases/gone.toml.txt", "bless cases/a.toml"),
        ("cases/renamed.toml", "bless"),
        ("x", "bless cases typo"),
    ];
    for (broken_file, arguments) in mistakes {
        let project = with_orphan();
        project.write(broken_file, "size = [");

        project
            .run(&format!("{arguments} --prune"))
            .exits(2)
            .says("nothing was pruned");
        assert!(project.has("golden/gone.png"));
    }
}

#[test]
fn a_renamed_case_is_held_against_its_old_golden_before_that_goes() {
    let project = with_orphan();
    project.write("cases/renamed.toml", RECT);
    project
        .run("run")
        .exits(1)
        .says("golden/renamed.png has the same pixels as the orphan golden/gone.png");

    project.edit("cases/renamed.toml", "x = 2", "x = 3");
    let difference =
        "differs in 6 pixels in [2, 2, 5, 3], by up to 255 levels from the orphan golden/gone.png";
    project
        .run("bless --prune --dry-run")
        .exits(0)
        .says(difference);

    let said = project
        .run("bless --prune")
        .exits(0)
        .says(difference)
        .says("Pruned golden/gone.png");
    assert!(said.text.find(difference) < said.text.find("Pruned"));
}

#[test]
fn nothing_is_pruned_while_a_case_that_was_left_out_has_no_golden() {
    let project = with_orphan();
    project.write("cases/renamed.toml", RECT);

    project
        .run("bless cases/a.toml --prune")
        .exits(0)
        .says("cases/renamed.toml has no golden yet");
    assert!(project.has("golden/gone.png"));
}

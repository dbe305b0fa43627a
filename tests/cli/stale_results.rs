//! Old or partial results never read as green.

use serde_json::json;

use crate::support::{Project, RECT};

const CASES: usize = 6;

/// A suite whose last run passed, and wrote `junit.xml`.
fn green(config: &str) -> Project {
    let project = Project::with(&[("rendercheck.toml", config)]);
    for number in 0..CASES {
        project.write(&format!("cases/{number}.toml"), RECT);
    }
    project.run("bless").exits(0);
    project.run("run --junit junit.xml").exits(0);
    project
}

#[track_caller]
fn assert_nothing_is_green(project: &Project, reports: &str) {
    let results = project.read_json(&format!("{reports}/results.json"));
    assert_eq!(results["cases"], json!([]), "{results}");
    assert!(results["errors"][0].is_object(), "{results}");

    let page = project.text(&format!("{reports}/index.html"));
    assert!(page.contains("<title>rendercheck: 0 passed; 0 failed; 1 error"));

    assert!(project.text("junit.xml").contains(r#"errors="1""#));
}

#[test]
fn a_run_that_cannot_start_withdraws_the_last_results() {
    for arguments in [
        "run cases/typo.toml",
        "run --image x.png",
        "run --adapter typo",
        "run cases --typo",
    ] {
        let project = green("");
        project
            .run(&format!("{arguments} --junit junit.xml"))
            .exits(2);

        assert_nothing_is_green(&project, "reports");
        project.run("review").exits(2).says("checked nothing");
    }

    let project = green("folders.reports = 'out'");
    project.write("rendercheck.toml", "folders.reports = 'out'\noops");
    project.run("run --junit junit.xml").exits(2);
    assert_nothing_is_green(&project, "out");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_leaves_nothing_green() {
    use crate::support::eventually;

    let project = green("renderer.e.command = ['sh', '-c', 'touch started; sleep 300']");
    project.write("cases/slow.toml", "renderer = 'e'");

    let mut run = project.start("run --shard 1/1 --junit junit.xml");
    eventually(|| project.has("started"));
    run.kill().unwrap();
    run.wait().unwrap();

    assert_nothing_is_green(&project, "reports");
    project
        .run("merge reports --out joined")
        .exits(2)
        .says("has not finished");
}

/// Runs one of two shards, and moves its report to `s1` or `s2`.
fn keep_shard(project: &Project, index: u32, flags: &str) {
    let arguments = format!("run --shard {index}/2 {flags}");
    let said = project.run(arguments.trim_end());
    assert_ne!(said.code, 2, "{}", said.text);

    let folder = format!("s{index}");
    if project.has(&folder) {
        std::fs::remove_dir_all(project.path(&folder)).unwrap();
    }
    project.rename("reports", &folder);
}

#[test]
fn shards_of_different_runs_do_not_merge() {
    let project = green("");
    let text = format!("reference = 'art.png'\n{RECT}");
    for number in 0..CASES {
        project.write(&format!("cases/{number}.toml"), &text);
    }
    project.paint("art.png", [0; 3]);

    keep_shard(&project, 1, "");
    keep_shard(&project, 2, "");
    project
        .run("merge s1 s2 --out joined --junit junit.xml")
        .exits(0);

    keep_shard(&project, 2, "--set x=2");
    project
        .run("merge s1 s2 --out joined --junit junit.xml")
        .exits(2)
        .says("no flags and the other with `--set x=2`");
    assert_nothing_is_green(&project, "joined");

    project.paint("art.png", [9; 3]);
    keep_shard(&project, 2, "");
    project
        .run("merge s1 s2 --out joined")
        .exits(2)
        .says("art.png changed");

    project.edit("cases/0.toml", "'red'", "'#f00'");
    keep_shard(&project, 1, "");
    project
        .run("merge s1 s2 --out joined")
        .exits(2)
        .says("a case, a golden or the configuration changed");
}

/// The inner suite's one case has no golden yet.
fn with_nested_suite() -> Project {
    let project = green("");
    project.write("cases/inner/rendercheck.toml", "");
    project.write("cases/inner/cases/new.toml", RECT);
    project
}

#[test]
fn a_nested_suites_failure_is_in_the_outer_report_and_in_the_merge() {
    let project = with_nested_suite();
    project.run("run").exits(1);
    let page = project.text("reports/index.html");
    assert!(page.contains("6 passed; 1 failed"));

    for arguments in ["bless --from reports", "review"] {
        project
            .run(arguments)
            .exits(1)
            .says("rendercheck review cases/inner --from cases/inner/reports");
    }

    keep_shard(&project, 1, "");
    keep_shard(&project, 2, "");
    project
        .run("merge s1 s2 --out joined")
        .exits(1)
        .says("cases/inner/cases/new.toml");
}

#[test]
fn a_nested_suites_results_are_withdrawn_too() {
    let project = with_nested_suite();
    project.run("bless").exits(0);

    for (config, arguments) in [("", "run --typo"), ("oops", "run")] {
        project.run("run").exits(0);

        project.write("rendercheck.toml", config);
        project
            .run(&format!("{arguments} --junit junit.xml"))
            .exits(2);
        assert_nothing_is_green(&project, "cases/inner/reports");
    }
}

#[test]
fn a_case_without_a_status_is_refused() {
    let project = green("");
    project.run("run --shard 1/1").exits(0);

    project.edit("reports/results.json", r#""status":"pass","#, "");
    project
        .run("merge reports --out joined")
        .exits(2)
        .says("missing field `status`");
}

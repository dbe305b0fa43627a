//! Old or partial results never read as green.

use serde_json::Value;

use crate::project::{Project, RECT};

fn green(config: &str) -> Project {
    let project = Project::with(&[("rendercheck.toml", config)]);
    for number in 0..6 {
        project.write(&format!("cases/{number}.toml"), RECT);
    }
    project.run("bless").exits(0);
    project.run("run --junit junit.xml").exits(0);
    project
}

#[track_caller]
fn assert_nothing_is_green(project: &Project, reports: &str) {
    let results: Value = serde_json::from_slice(&project.read(&format!("{reports}/results.json"))).unwrap();
    assert!(results["cases"] == serde_json::json!([]) && results["errors"][0].is_object(), "{results}");
    assert!(project.text(&format!("{reports}/index.html")).contains("<title>rendercheck: 0 passed; 0 failed; 1 error"));
    assert!(project.text("junit.xml").contains("errors=\"1\""));
}

#[test]
fn a_run_that_cannot_start_withdraws_the_last_results() {
    for arguments in ["run cases/typo.toml", "run --image x.png", "run --adapter typo", "run cases --typo"] {
        let project = green("");
        project.run(&format!("{arguments} --junit junit.xml")).exits(2);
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
    let project = green("renderer.e.command = ['sh', '-c', 'touch started; sleep 300']");
    project.write("cases/slow.toml", "renderer = 'e'");
    let mut run =
        project.command("run --shard 1/1 --junit junit.xml").stdout(std::process::Stdio::null()).spawn().unwrap();
    crate::project::eventually(|| project.path("started").exists());
    run.kill().unwrap();
    run.wait().unwrap();
    assert_nothing_is_green(&project, "reports");
    project.run("merge reports --out joined").exits(2).says("has not finished");
}

fn keep_shard(project: &Project, index: u32, flags: &str) {
    project.run(&format!("run --shard {index}/2{flags}"));
    drop(std::fs::remove_dir_all(project.path(&format!("s{index}"))));
    std::fs::rename(project.path("reports"), project.path(&format!("s{index}"))).unwrap();
}

#[test]
fn shards_of_different_runs_do_not_merge() {
    let project = green("");
    for number in 0..6 {
        project.write(&format!("cases/{number}.toml"), format!("reference = 'art.png'\n{RECT}"));
    }
    project.paint("art.png", [0; 3]);
    keep_shard(&project, 1, "");
    keep_shard(&project, 2, "");
    project.run("merge s1 s2 --out joined --junit junit.xml").exits(0);
    keep_shard(&project, 2, " --set x=2");
    project.run("merge s1 s2 --out joined --junit junit.xml").exits(2).says("no flags and the other with `--set x=2`");
    assert_nothing_is_green(&project, "joined");
    project.paint("art.png", [9; 3]);
    keep_shard(&project, 2, "");
    project.run("merge s1 s2 --out joined").exits(2).says("art.png changed");
    project.edit("cases/0.toml", "'red'", "'#f00'");
    keep_shard(&project, 1, "");
    project.run("merge s1 s2 --out joined").exits(2).says("a case, a golden or the configuration changed");
}

/// Its one case has no golden yet.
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
    assert!(project.text("reports/index.html").contains("6 passed; 1 failed"));
    for arguments in ["bless --from reports", "review"] {
        project.run(arguments).exits(1).says("rendercheck review cases/inner --from cases/inner/reports");
    }
    keep_shard(&project, 1, "");
    keep_shard(&project, 2, "");
    project.run("merge s1 s2 --out joined").exits(1).says("cases/inner/cases/new.toml");
}

#[test]
fn a_nested_suites_results_are_withdrawn_too() {
    let project = with_nested_suite();
    project.run("bless").exits(0);
    for (config, arguments) in [("", "run --typo"), ("oops", "run")] {
        project.run("run").exits(0);
        project.write("rendercheck.toml", config);
        project.run(&format!("{arguments} --junit junit.xml")).exits(2);
        assert_nothing_is_green(&project, "cases/inner/reports");
    }
}

#[test]
fn a_case_without_a_status_is_refused() {
    let project = green("");
    project.run("run --shard 1/1").exits(0);
    project.edit("reports/results.json", "\"status\":\"pass\",", "");
    project.run("merge reports --out joined").exits(2).says("missing field `status`");
}

//! What CI services and editors get.

use serde_json::Value;

use crate::support::{Project, RECT, Said, statuses};

/// Twelve cases, of which only three have a golden.
fn mixed() -> Project {
    let project = Project::new();
    for number in 0..12 {
        project.write(&format!("cases/{number}.toml"), RECT);
    }
    project.run("bless --filter 1").exits(0);
    project
}

/// The cases of a run, less what differs from one run to the next.
fn cases_without_costs(results: &Value) -> Vec<Value> {
    let mut cases = results["cases"].as_array().unwrap().clone();
    for case in &mut cases {
        case["seconds"] = Value::Null;
        case["memory"] = Value::Null;
    }
    cases
}

#[test]
fn merged_shards_equal_one_run() {
    let project = mixed();
    for index in [1, 2] {
        project.run(&format!("run --shard {index}/2")).exits(1);
        project.rename("reports", &format!("shard{index}"));
    }

    project
        .run("run --shard 1/2 --tag none")
        .exits(2)
        .says("no case matched");
    project
        .run("run --shard 1/2 --set typo=1")
        .exits(2)
        .says("unknown parameter");
    project
        .run("merge shard1")
        .exits(2)
        .says("shard 2 of 2 is missing");

    let merged = project.run_json("merge shard1 shard2").exits(1).json();
    assert!(project.has("reports/0/triptych.png"));

    let whole = project.run_json("run").exits(1).json();
    assert_eq!(cases_without_costs(&merged), cases_without_costs(&whole));
}

#[test]
fn users_text_stays_text_everywhere() {
    let description = r#"description = "</script><b>&\u001b[2J\n::error::x""#;
    let project = Project::with_case(&format!("{description}\n{RECT}"));

    project
        .run("run --junit junit.xml --github --summary summary.md")
        .exits(1)
        .says("::error file=cases/a.toml,line=1")
        .says("</script><b>&")
        .never_says("\u{1b}")
        .never_says("\n::error::x");

    let page = project.text("reports/index.html");
    assert!(page.contains("::error::x"), "the description is missing");
    assert!(!page.contains("</script><b>"));

    let junit = project.text("junit.xml");
    assert!(junit.contains("&lt;/script&gt;"));
    assert!(junit.contains(r#"failures="1""#));

    let summary = project.text("summary.md");
    assert!(summary.contains("| 1 | there is no golden | a |"));
}

#[test]
fn what_could_not_be_checked_is_annotated_before_what_failed() {
    let project = mixed();
    project.write("cases/z.toml", "size = ");
    let said = project.run("run cases nowhere --github").exits(2);

    let mut errors = said.text.lines().filter(|line| line.starts_with("::error"));
    assert!(errors.next().unwrap().contains("nowhere"), "{}", said.text);
    assert!(errors.next().unwrap().contains("z.toml"), "{}", said.text);
    assert_eq!(errors.count(), 9);
}

#[test]
fn timings_nest_and_memory_agrees_with_wgpu() {
    let project = Project::new();
    project.run("init --template premultiplied-alpha").exits(0);
    project.run("bless").exits(0);

    let results = project
        .run_json("run --timings -v --adapter auto")
        .exits(0)
        .json();
    for scope in [
        "parse",
        "resolve",
        "draw",
        "draw/pipeline",
        "read-back",
        "check",
        "report",
    ] {
        let count = results["timings"]["scopes"][scope]["count"].as_u64();
        assert!(count.is_some_and(|count| count > 0), "{scope}");
    }

    let case = &results["cases"][0];
    assert_eq!(case["memory"]["labels"]["target layer"], 32 * 24 * 4);
    assert_eq!(case["memory"]["current_bytes"], 0);
    assert_eq!(case["memory"]["unaccounted"], 0);
    assert!(case["log"].to_string().contains("opened"));

    let trace = project.read_json("reports/trace.json");
    assert_eq!(trace["traceEvents"][0]["ph"], "X");
}

#[test]
fn every_template_makes_a_working_suite() {
    let project = Project::new();
    let listed = project.run_json("init --list").exits(0).json();
    let templates = listed["templates"].as_array().unwrap();
    assert!(templates.len() >= 20);

    for template in templates {
        let name = template.as_str().unwrap();
        project.run(&format!("init --template {name}")).exits(0);
    }
    project.run("bless").exits(0);

    let results = project.run_json("run").exits(0).json();
    assert_eq!(statuses(&results), vec!["pass"; templates.len()]);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let project = mixed();
    for (arguments, code) in [("run", 1), ("schema", 0), ("completions bash", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Said::by(project.command(arguments).stdout(writer)).exits(code);
    }
}

#[test]
fn watch_runs_only_what_a_saved_file_affects() {
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("cases/b.toml", "image = '../art/b.ppm'"),
        ("art/b.ppm", "P3 1 1 255 1 2 3\n"),
    ]);
    project.run("bless").exits(0);

    let watch = project.watch("");
    project.write("art/b.ppm", "P3 1 1 255 200 2 3\n");
    watch.comes_to(1);

    assert_eq!(watch.log().matches("PASS a").count(), 1);
    let results = project.read_json("reports/results.json");
    assert_eq!(statuses(&results), ["pass", "fail"]);
}

#[cfg(unix)]
#[test]
fn watch_hears_of_an_input_that_is_saved_during_the_first_round() {
    let renderer = r#"
        [renderer.copy]
        command = ['sh', '-c', 'cp art/b.ppm "$0"; sleep 0.1; cp next.ppm art/b.ppm && rm next.ppm; true', '{output}']
        extension = 'ppm'
        inputs = ['art']
    "#;
    let project = Project::with(&[
        ("rendercheck.toml", renderer),
        ("cases/b.toml", "size = [1, 1]\nrenderer = 'copy'"),
        ("art/b.ppm", "P3 1 1 255 1 2 3\n"),
    ]);
    project.run("bless").exits(0);

    project.write("next.ppm", "P3 1 1 255 200 2 3\n");
    project.watch("").comes_to(1);
}

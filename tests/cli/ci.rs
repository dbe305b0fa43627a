//! What CI services and editors get.

use crate::project::{Project, RECT, Said, eventually, statuses};

fn mixed() -> Project {
    let project = Project::new();
    (0..12).for_each(|number| project.write(&format!("cases/{number}.toml"), RECT));
    project.run("bless --filter 1").exits(0);
    project
}

#[test]
fn merged_shards_equal_one_run() {
    let project = mixed();
    for index in [1, 2] {
        project.run(&format!("run --shard {index}/2"));
        std::fs::rename(project.path("reports"), project.path(&format!("shard{index}"))).unwrap();
    }
    project.run("run --shard 1/2 --tag none").exits(2).says("no case matched");
    project.run("run --shard 1/2 --set typo=1").exits(2).says("unknown parameter");
    project.run("merge shard1").exits(2).says("shard 2 of 2 is missing");
    let without_times = |mut results: serde_json::Value| {
        results["cases"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|case| (case["seconds"], case["memory"]) = Default::default());
        results["cases"].take()
    };
    let merged = without_times(project.run("merge shard1 shard2 --format json").exits(1).json());
    assert!(project.path("reports/0/triptych.png").exists());
    assert_eq!(merged, without_times(project.json("run")));
}

#[test]
fn users_text_stays_text_everywhere() {
    let project =
        Project::with(&[("cases/a.toml", &format!("description = \"</script><b>&\\u001b[2J\\n::error::x\"\n{RECT}"))]);
    let said = project
        .run("run --junit junit.xml --github --summary summary.md")
        .exits(1)
        .says("::error file=cases/a.toml,line=1");
    assert!(!said.text.contains('\u{1b}') && !said.text.contains("\n::error::x"));
    assert!(!project.text("reports/index.html").contains("</script><b>"));
    assert!(
        project.text("junit.xml").contains("&lt;/script&gt;") && project.text("junit.xml").contains("failures=\"1\"")
    );
    assert!(project.text("summary.md").contains("| 1 | there is no golden | a |"));
}

#[test]
fn timings_nest_and_memory_agrees_with_wgpu() {
    let project = Project::new();
    project.run("init --template premultiplied-alpha").exits(0);
    project.run("bless").exits(0);
    let results = project.json("run --timings -v --adapter auto");
    ["parse", "resolve", "draw", "draw/pipeline", "read-back", "check", "report"]
        .iter()
        .for_each(|scope| assert!(results["timings"]["scopes"][scope]["count"].as_u64() > Some(0), "{scope}"));
    let memory = &results["cases"][0]["memory"];
    assert_eq!(
        [&memory["labels"]["target layer"], &memory["current_bytes"], &memory["unaccounted"]],
        [32 * 24 * 4, 0, 0]
    );
    assert!(results["cases"][0]["log"].to_string().contains("opened"));
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&project.read("reports/trace.json")).unwrap()["traceEvents"][0]["ph"],
        "X"
    );
}

#[test]
fn every_template_makes_a_working_suite() {
    let project = Project::new();
    let templates = project.json("init --list")["templates"].as_array().unwrap().clone();
    templates
        .iter()
        .for_each(|name| drop(project.run(&format!("init --template {}", name.as_str().unwrap())).exits(0)));
    project.run("bless").exits(0);
    assert!(templates.len() >= 20 && statuses(&project.json("run")) == vec!["pass"; templates.len()]);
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
    let mut watch =
        project.command("run --watch").stdout(std::fs::File::create(project.path("log")).unwrap()).spawn().unwrap();
    eventually(|| project.text("log").contains("Watching"));
    project.write("art/b.ppm", "P3 1 1 255 200 2 3\n");
    eventually(|| project.text("log").contains("with 1 red"));
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert_eq!(project.text("log").matches("PASS a").count(), 1);
    assert_eq!(statuses(&serde_json::from_slice(&project.read("reports/results.json")).unwrap()), ["pass", "fail"]);
}

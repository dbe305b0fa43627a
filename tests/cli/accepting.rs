//! Nothing becomes a golden that the user did not accept.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, RECT, Said, statuses};

/// Two cases whose frames have moved since they were blessed.
fn changed(top: &str) -> Project {
    let project = Project::with(&[("cases/a.toml", &format!("{top}\n{RECT}")), ("cases/b.toml", RECT)]);
    project.run("bless").exits(0);
    project.edit("cases/a.toml", "x = 2", "x = 3");
    project.edit("cases/b.toml", "x = 2", "x = 3");
    project.run("run").exits(1);
    project
}

fn review(project: &Project, typed: &str) -> Said {
    project.write("typed", typed);
    Said::by(project.command("review").stdin(std::fs::File::open(project.path("typed")).unwrap()))
}

#[test]
fn review_takes_only_whole_answers() {
    let project = changed("");
    review(&project, "Abort\n").exits(1).says("0 accepted");
    review(&project, "again\nAll wrong\nar\n\n").exits(1).says("not an answer").says("0 accepted");
    review(&project, "Accept\nreject\n").exits(1).says("1 accepted, 1 rejected");
    assert_eq!(statuses(&project.json("run")), ["pass", "fail"]);
}

#[test]
fn review_shows_every_frame_that_it_would_accept() {
    let project = changed("frames = { count = 3, golden = [0, 2] }");
    review(&project, "q\n")
        .says("a@frame-0.png, shown in reports/a/triptych.png")
        .says("a.png, shown in reports/a/triptych@pending.png");
    assert!(project.path("reports/a/triptych@pending.png").exists());
}

#[test]
fn a_saved_frame_must_be_of_the_pinned_adapter() {
    let project = Project::with(&[("rendercheck.toml", "adapter = 'warp'"), ("cases/a.toml", RECT)]);
    project.run("run --adapter reference").exits(1);
    let refusal = "drawn on reference, but the suite is pinned to warp";
    Said::by(project.command("bless --from reports").env_remove("RENDERCHECK_ADAPTER")).exits(2).says(refusal);
    review(&project, "a\n").exits(2).says(refusal);
    assert!(!project.path("golden").exists());
    project.run("bless --from reports --adapter reference").exits(0);
    assert!(project.path("golden/a.png").exists());
}

/// `review --serve`, stopped when the test ends.
struct Server {
    process: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut process = project.command("review --serve").stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<&str> = line.split('/').collect();
        Self { process, host: parts[2].to_owned(), token: parts[3].to_owned() }
    }

    fn ask(&self, method: &str, path: &str, body: &Value) -> (u16, String) {
        let Self { host, token, .. } = self;
        let body = body.to_string();
        let mut stream = std::net::TcpStream::connect(host).unwrap();
        let headers =
            format!("Host: {host}\r\nOrigin: http://{host}\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(stream, "{method} /{token}/{path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn decisions(&self) -> Value {
        serde_json::from_str(&self.ask("GET", "decisions", &Value::Null).1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn the_server_keeps_the_decisions() {
    let project = changed("");
    let results: Value = serde_json::from_slice(&project.read("reports/results.json")).unwrap();
    let frames = json!([results["cases"][0]["pending"][0]["sidecar"]["pixels"]]);
    let golden = project.read("golden/a.png");
    let server = Server::start(&project);
    let post = |action: &str, name: &str, reconsider: bool| {
        server.ask("POST", action, &json!({ "name": name, "frames": frames, "reconsider": reconsider })).0
    };
    assert_eq!([post("reject", "a", false), post("accept", "a", false), post("accept", "b", false)], [200, 409, 200]);
    assert_eq!(post("reject", "b", false), 409);
    assert_eq!(server.decisions(), json!({ "a": "rejected", "b": "accepted" }));
    assert_eq!(project.read("golden/a.png"), golden);
    assert_eq!(post("accept", "a", true), 200);
    assert_eq!(Server::start(&project).decisions(), json!({ "a": "accepted", "b": "accepted" }));
}

#[test]
fn another_suites_report_and_a_known_failure_are_not_accepted() {
    let project = Project::with(&[(".git/HEAD", ""), ("one/cases/a.toml", RECT), ("two/cases/a.toml", RECT)]);
    project.run("run one/cases two/cases").exits(1).says("rendercheck review one, then rendercheck review two");
    project.run("bless one/cases --from two/reports").exits(2).says("the report is of the suite in ./two");
    project.write("one/cases/a.toml", format!("xfail = 'too red'\n{RECT}"));
    project.run("bless one/cases").exits(1).says("since it has `xfail`");
    assert!(!project.path("one/golden").exists());
}

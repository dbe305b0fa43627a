//! Nothing becomes a golden that the user did not accept.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Project, RECT, Said, statuses};

/// Two cases whose frames have moved since they were blessed. The first starts with `top`.
fn changed(top: &str) -> Project {
    let project = Project::new();
    project.write("cases/a.toml", format!("{top}\n{RECT}"));
    project.write("cases/b.toml", RECT);
    project.run("bless").exits(0);

    project.edit("cases/a.toml", "x = 2", "x = 3");
    project.edit("cases/b.toml", "x = 2", "x = 3");
    project.run("run").exits(1);
    project
}

fn review(project: &Project, typed: &str) -> Said {
    project.write("typed", typed);
    let input = File::open(project.path("typed")).unwrap();
    Said::by(project.command("review").stdin(input))
}

#[test]
fn review_takes_only_whole_answers() {
    let project = changed("");

    review(&project, "Abort\n").exits(1).says("0 accepted");
    review(&project, "again\nAll wrong\nar\n\n")
        .exits(1)
        .says("not an answer")
        .says("0 accepted");
    review(&project, "Accept\nreject\n")
        .exits(1)
        .says("1 accepted, 1 rejected");

    let results = project.run_json("run").exits(1).json();
    assert_eq!(statuses(&results), ["pass", "fail"]);
}

#[test]
fn review_shows_every_frame_that_it_would_accept() {
    let project = changed("frames = { count = 3, golden = [0, 2] }");

    review(&project, "q\n")
        .exits(1)
        .says("a@frame-0.png, shown in reports/a/triptych.png")
        .says("a.png, shown in reports/a/triptych@pending.png");
    assert!(project.has("reports/a/triptych@pending.png"));
}

#[test]
fn a_saved_frame_must_be_of_the_pinned_adapter() {
    let project = Project::with_case(RECT);
    project.write("rendercheck.toml", "adapter = 'warp'");
    project.run("run --adapter reference").exits(1);

    let refusal = "drawn on reference, but the suite is pinned to warp";
    let mut bless = project.command("bless --from reports");
    bless.env_remove("RENDERCHECK_ADAPTER");
    Said::by(&mut bless).exits(2).says(refusal);
    review(&project, "a\n").exits(2).says(refusal);
    assert!(!project.has("golden"));

    project
        .run("bless --from reports --adapter reference")
        .exits(0);
    assert!(project.has("golden/a.png"));
}

/// `review --serve`, stopped when the test ends.
struct Server {
    process: Child,
    host: String,
    token: String,
}

struct HttpReply {
    status: u16,
    body: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut command = project.command("review --serve");
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();

        // The first line has the address: http://HOST/TOKEN/
        let output = BufReader::new(process.stdout.take().unwrap());
        let line = output.lines().next().unwrap().unwrap();
        let (_, address) = line.split_once("//").unwrap();
        let mut parts = address.split('/');
        let host = parts.next().unwrap().to_owned();
        let token = parts.next().unwrap().to_owned();

        Self {
            process,
            host,
            token,
        }
    }

    fn ask(&self, method: &str, path: &str, body: &Value) -> HttpReply {
        let Self { host, token, .. } = self;
        let body = body.to_string();
        let length = body.len();
        let request = format!(
            "{method} /{token}/{path} HTTP/1.1\r\n\
             Host: {host}\r\n\
             Origin: http://{host}\r\n\
             Connection: close\r\n\
             Content-Length: {length}\r\n\
             \r\n\
             {body}"
        );

        let mut stream = TcpStream::connect(host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();

        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap();
        HttpReply {
            status: status.parse().unwrap(),
            body: body.to_owned(),
        }
    }

    /// Gives the reply's status.
    fn post(&self, action: &str, body: &Value) -> u16 {
        self.ask("POST", action, body).status
    }

    fn decisions(&self) -> Value {
        let reply = self.ask("GET", "decisions", &Value::Null);
        serde_json::from_str(&reply.body).unwrap()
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
    let old_golden = project.read("golden/a.png");

    // Both cases drew the same frame.
    let results = project.read_json("reports/results.json");
    let frames = json!([results["cases"][0]["pending"][0]["sidecar"]["pixels"]]);
    let case_a = json!({ "name": "a", "frames": frames, "reconsider": false });
    let case_b = json!({ "name": "b", "frames": frames, "reconsider": false });

    let server = Server::start(&project);
    assert_eq!(server.post("reject", &case_a), 200);
    assert_eq!(server.post("accept", &case_a), 409);
    assert_eq!(server.post("accept", &case_b), 200);
    assert_eq!(server.post("reject", &case_b), 409);
    assert_eq!(
        server.decisions(),
        json!({ "a": "rejected", "b": "accepted" })
    );
    assert_eq!(project.read("golden/a.png"), old_golden);

    let reconsidered = json!({ "name": "a", "frames": frames, "reconsider": true });
    assert_eq!(server.post("accept", &reconsidered), 200);

    let second_server = Server::start(&project);
    assert_eq!(
        second_server.decisions(),
        json!({ "a": "accepted", "b": "accepted" })
    );
}

#[test]
fn another_suites_report_and_a_known_failure_are_not_accepted() {
    let project = Project::with(&[
        (".git/HEAD", ""),
        ("one/cases/a.toml", RECT),
        ("two/cases/a.toml", RECT),
    ]);
    project
        .run("run one/cases two/cases")
        .exits(1)
        .says("rendercheck review one, then rendercheck review two");
    project
        .run("bless one/cases --from two/reports")
        .exits(2)
        .says("the report is of the suite in ./two");

    project.write("one/cases/a.toml", format!("xfail = 'too red'\n{RECT}"));
    project
        .run("bless one/cases")
        .exits(1)
        .says("since it has `xfail`");
    assert!(!project.has("one/golden"));
}

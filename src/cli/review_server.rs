//! `review --serve`: the report with buttons, for a browser on this machine only.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use serde::Deserialize;
use tiny_http::{Header, Method, Request, Response, Server};

use super::output::Output;
use super::review_state::{Decision, ReviewState};
use crate::base::problem::{Result, problem};
use crate::base::{limits, paths};
use crate::report::html;
use crate::report::terminal::{self, GOOD, NOTE, WARN};

type Reply = Response<Cursor<Vec<u8>>>;

/// What the page asks for.
#[derive(Deserialize)]
struct Choice {
    name: String,
    /// The digests of the frames that it showed.
    #[serde(default)]
    frames: Vec<String>,
    /// The user has this one case open and sees that it is rejected, so accepting it is a change of mind.
    #[serde(default)]
    reconsider: bool,
}

struct Site {
    state: ReviewState,
    host: String,
    /// The first part of every path.
    token: String,
    output: Output,
}

pub(super) fn serve(state: ReviewState, port: u16, output: Output) -> Result<u8> {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| problem!("cannot listen on port {port}: {error}"))?;
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|error| problem!("cannot make a token: {error}"))?;
    let mut site = Site {
        state,
        host: server.server_addr().to_string(),
        token: paths::digest(&secret),
        output,
    };
    output.text(&terminal::status(
        NOTE,
        "Review at",
        &format!("http://{}/{}/ (Ctrl-C stops)", site.host, site.token),
    ));
    for mut request in server.incoming_requests() {
        let mut reply = site.answer(&mut request);
        let headers = [
            "Cache-Control: no-store",
            "Referrer-Policy: same-origin",
            "X-Frame-Options: DENY",
            "X-Content-Type-Options: nosniff",
        ];
        headers
            .into_iter()
            .filter_map(|header| header.parse::<Header>().ok())
            .for_each(|header| reply.add_header(header));
        drop(request.respond(reply));
    }
    Ok(0)
}

fn reply(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Reply {
    let response = Response::from_data(body).with_status_code(status);
    Header::from_bytes("Content-Type", kind)
        .into_iter()
        .fold(response, Response::with_header)
}

fn plain(status: u16, text: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", text)
}

impl Site {
    fn answer(&mut self, request: &mut Request) -> Reply {
        let header = |name: &'static str| {
            request
                .headers()
                .iter()
                .find(|header| header.field.equiv(name))
                .map(|header| header.value.to_string())
        };
        let url = percent_encoding::percent_decode_str(request.url())
            .decode_utf8_lossy()
            .into_owned();
        let (token, path) = url
            .trim_start_matches('/')
            .split_once('/')
            .unwrap_or_default();
        let (origin, reads) = (header("Origin"), *request.method() == Method::Get);
        // Hashes compare in constant time. The Host check stops DNS rebinding.
        let trusted = blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes())
            && header("Host").as_ref() == Some(&self.host);
        if !trusted || origin.map_or(!reads, |origin| origin != format!("http://{}", self.host)) {
            return plain(
                403,
                "This needs the address that `rendercheck review --serve` printed.",
            );
        }
        match (request.method(), path) {
            (Method::Get, "") => {
                let results = &self.state.results;
                let json = serde_json::to_string(results).unwrap_or_default();
                reply(
                    200,
                    "text/html; charset=utf-8",
                    html::page(results, &json, true),
                )
            }
            (Method::Get, "decisions") => {
                let spelt: BTreeMap<&String, String> = self
                    .state
                    .decisions()
                    .iter()
                    .map(|(name, decision)| (name, decision.to_string()))
                    .collect();
                reply(
                    200,
                    "application/json",
                    serde_json::to_string(&spelt).unwrap_or_default(),
                )
            }
            (Method::Get, file) => self
                .file(file)
                .unwrap_or_else(|| plain(404, "There is no such file in the report.")),
            (Method::Post, "accept") => self.decide(request, Self::accept, Decision::Accepted),
            (Method::Post, "reject") => self.decide(request, Self::reject, Decision::Rejected),
            _ => plain(404, "There is no such action."),
        }
    }

    fn decide(
        &mut self,
        request: &mut Request,
        act: fn(&mut Self, &Choice) -> Result<()>,
        done: Decision,
    ) -> Reply {
        match serde_json::from_reader(request.as_reader().take(1 << 20))
            .map(|choice| act(self, &choice))
        {
            Ok(Ok(())) => plain(200, &done.to_string()),
            Ok(Err(problem)) => plain(409, &problem.to_string()),
            Err(error) => plain(400, &error.to_string()),
        }
    }

    fn file(&self, name: &str) -> Option<Reply> {
        let mut listed = self
            .state
            .results
            .cases
            .iter()
            .flat_map(|case| &case.evidence)
            .flat_map(|evidence| &evidence.files);
        let path = paths::below(&self.state.reports, listed.find(|file| *file == name)?)
            .filter(|path| !path.is_symlink())?;
        paths::confine(&path, &self.state.reports).ok()?;
        let kinds = [
            ("png", "image/png"),
            ("js", "text/javascript; charset=utf-8"),
        ];
        let kind = kinds
            .iter()
            .find(|(extension, _)| paths::has_extension(&path, extension))
            .map_or("application/octet-stream", |(_, kind)| kind);
        Some(reply(
            200,
            kind,
            paths::read(&path, limits::FILE_BYTES).ok()?,
        ))
    }

    fn accept(&mut self, choice: &Choice) -> Result<()> {
        if !self
            .state
            .change(&choice.name)?
            .pending
            .iter()
            .map(|pending| &pending.sidecar.pixels)
            .eq(&choice.frames)
        {
            return Err(problem!(
                "stale: the page shows another frame than this run drew"
            ));
        }
        if self.state.decisions().get(&choice.name) == Some(&Decision::Rejected)
            && !choice.reconsider
        {
            return Err(
                problem!("it has been rejected").help("open the case to accept it after all")
            );
        }
        for blessed in self.state.accept(&choice.name)? {
            self.output
                .text(&terminal::status(GOOD, "Blessed", &blessed.file));
        }
        Ok(())
    }

    fn reject(&mut self, choice: &Choice) -> Result<()> {
        self.state.reject(&choice.name)?;
        self.output
            .text(&terminal::status(WARN, "Rejected", &choice.name));
        Ok(())
    }
}

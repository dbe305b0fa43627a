//! `review --serve`: the report with buttons, for a browser on this machine only.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response, Server};

use super::follow::LatestRun;
use super::state::Decision;
use crate::base::problem::{Result, problem};
use crate::base::{limits, paths};
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::report::html::{self, Review};
use crate::report::terminal::{GOOD, NOTE, WARN};

/// The random bytes that a token is made from.
const SECRET_BYTES: usize = 32;
/// No more of a request's body is read. A choice is far shorter.
const MOST_BODY_BYTES: u64 = 1 << 20;

/// On every response.
/// They keep the token out of caches and other sites, and the buttons out of frames.
const SAFETY_HEADERS: [&str; 4] = [
    "Cache-Control: no-store",
    "Referrer-Policy: same-origin",
    "X-Frame-Options: DENY",
    "X-Content-Type-Options: nosniff",
];

type HttpResponse = Response<Cursor<Vec<u8>>>;

#[derive(Clone, Copy)]
enum HttpStatus {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    Conflict = 409,
}

/// What the page sends with a click on Accept or Reject.
#[derive(Deserialize)]
#[serde(expecting = "struct Choice")]
struct PageChoice {
    name: String,
    /// The digests of the frames that it showed.
    #[serde(default)]
    frames: Vec<String>,
    /// The user has this one case open and sees that it is rejected, so accepting it is
    /// a change of mind.
    #[serde(default)]
    reconsider: bool,
}

struct ReviewSite<'a> {
    run: LatestRun<'a>,
    /// With the port.
    host: String,
    /// The first part of every path.
    token: String,
    printer: Printer,
}

pub(super) fn serve(run: LatestRun<'_>, port: u16, printer: Printer) -> Result<Exit> {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| problem!("cannot listen on port {port}: {error}"))?;
    let mut site = ReviewSite {
        run,
        host: server.server_addr().to_string(),
        token: new_token()?,
        printer,
    };

    let address = format!("http://{}/{}/ (Ctrl-C stops)", site.host, site.token);
    printer.status(NOTE, "Review at", &address);

    for mut request in server.incoming_requests() {
        let mut response = site.answer(&mut request);
        for line in SAFETY_HEADERS {
            if let Ok(header) = line.parse::<Header>() {
                response.add_header(header);
            }
        }
        // A browser that has gone away is no reason to stop.
        drop(request.respond(response));
    }
    Ok(Exit::SUCCESS)
}

fn new_token() -> Result<String> {
    let mut secret = [0; SECRET_BYTES];
    getrandom::fill(&mut secret).map_err(|error| problem!("cannot make a token: {error}"))?;
    Ok(paths::digest(&secret))
}

impl ReviewSite<'_> {
    fn answer(&mut self, request: &mut Request) -> HttpResponse {
        let url = percent_decode_str(request.url()).decode_utf8_lossy();
        let url = url.trim_start_matches('/').to_owned();
        let (token, path) = url.split_once('/').unwrap_or_default();
        if !self.trusts(request, token) {
            let why = "This needs the address that `rendercheck review --serve` printed.";
            return plain_text(HttpStatus::Forbidden, why);
        }

        if self.run.follow() {
            self.printer
                .status(NOTE, "New run", &self.run.state.results.tally());
        }
        match (request.method(), path) {
            (Method::Get, "run") => self.latest_run(),
            (Method::Get, "") => self.page(),
            (Method::Get, "decisions") => self.decisions(),
            (Method::Get, name) => self.file(name),
            (Method::Post, "accept") => self.decide(request, Self::accept),
            (Method::Post, "reject") => self.decide(request, Self::reject),
            _ => plain_text(HttpStatus::NotFound, "There is no such action."),
        }
    }

    fn trusts(&self, request: &Request, token: &str) -> bool {
        // Hashes compare in constant time.
        if blake3::hash(token.as_bytes()) != blake3::hash(self.token.as_bytes()) {
            return false;
        }
        // This stops DNS rebinding.
        if header_value(request, "Host") != Some(self.host.as_str()) {
            return false;
        }
        // A browser names the origin of every request that is not a plain read.
        match header_value(request, "Origin") {
            Some(origin) => origin == format!("http://{}", self.host),
            None => *request.method() == Method::Get,
        }
    }

    fn page(&self) -> HttpResponse {
        let results = &self.run.state.results;
        let json = serde_json::to_string(results).unwrap_or_default();
        let mut review = Review {
            run: self.run.number,
            obstacles: BTreeMap::new(),
        };
        for case in &results.cases {
            if let Some(why) = self.run.state.obstacle(case) {
                review.obstacles.insert(case.name.clone(), why.to_owned());
            }
        }
        let page = html::page(results, &json, Some(&review));
        response(HttpStatus::Ok, "text/html; charset=utf-8", page)
    }

    fn latest_run(&self) -> HttpResponse {
        let latest = json!({ "run": self.run.number, "hindrance": self.run.hindrance });
        response(HttpStatus::Ok, "application/json", latest.to_string())
    }

    fn decisions(&self) -> HttpResponse {
        let mut words = BTreeMap::new();
        for (name, decision) in self.run.state.decisions() {
            words.insert(name, decision.to_string());
        }
        let json = serde_json::to_string(&words).unwrap_or_default();
        response(HttpStatus::Ok, "application/json", json)
    }

    fn file(&self, name: &str) -> HttpResponse {
        match self.listed_file(name) {
            Some(response) => response,
            None => plain_text(HttpStatus::NotFound, "There is no such file in the report."),
        }
    }

    /// Only what the results list is served, and only from inside the reports folder.
    fn listed_file(&self, name: &str) -> Option<HttpResponse> {
        if !self.is_listed(name) {
            return None;
        }
        let path = paths::below(&self.run.state.reports, name)?;
        if path.is_symlink() {
            return None;
        }
        paths::confine(&path, &self.run.state.reports).ok()?;

        let bytes = paths::read(&path, limits::FILE_BYTES).ok()?;
        Some(response(HttpStatus::Ok, content_type(&path), bytes))
    }

    fn is_listed(&self, name: &str) -> bool {
        for case in &self.run.state.results.cases {
            if let Some(evidence) = &case.evidence
                && evidence.files.iter().any(|file| file == name)
            {
                return true;
            }
        }
        false
    }

    fn decide(
        &mut self,
        request: &mut Request,
        action: fn(&mut Self, &PageChoice) -> Result<Decision>,
    ) -> HttpResponse {
        let body = request.as_reader().take(MOST_BODY_BYTES);
        let choice = match serde_json::from_reader(body) {
            Ok(choice) => choice,
            Err(error) => return plain_text(HttpStatus::BadRequest, &error.to_string()),
        };
        match action(self, &choice) {
            Ok(decision) => plain_text(HttpStatus::Ok, &decision.to_string()),
            Err(problem) => plain_text(HttpStatus::Conflict, &problem.to_string()),
        }
    }

    fn accept(&mut self, choice: &PageChoice) -> Result<Decision> {
        if let Some(why) = &self.run.hindrance {
            return Err(problem!("stale: {why}"));
        }
        let case = self.run.state.change(&choice.name)?;
        let drawn = case.pending.iter().map(|pending| &pending.sidecar.pixels);
        if !drawn.eq(&choice.frames) {
            return Err(problem!(
                "stale: the page shows another frame than this run drew"
            ));
        }

        let is_rejected = self.run.state.decisions().get(&choice.name) == Some(&Decision::Rejected);
        if is_rejected && !choice.reconsider {
            let help = "open the case to accept it after all";
            return Err(problem!("it has been rejected").help(help));
        }

        for blessed in self.run.state.accept(&choice.name)? {
            self.printer.status(GOOD, blessed.verb(), &blessed.file);
        }
        Ok(Decision::Accepted)
    }

    fn reject(&mut self, choice: &PageChoice) -> Result<Decision> {
        self.run.state.reject(&choice.name)?;
        self.printer.status(WARN, "Rejected", &choice.name);
        Ok(Decision::Rejected)
    }
}

fn header_value<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let headers = request.headers();
    let header = headers.iter().find(|header| header.field.equiv(name))?;
    Some(header.value.as_str())
}

fn content_type(path: &Path) -> &'static str {
    if paths::has_extension(path, "png") {
        "image/png"
    } else if paths::has_extension(path, "js") {
        "text/javascript; charset=utf-8"
    } else {
        "application/octet-stream"
    }
}

fn plain_text(status: HttpStatus, text: &str) -> HttpResponse {
    response(status, "text/plain; charset=utf-8", text)
}

fn response(status: HttpStatus, content_type: &str, body: impl Into<Vec<u8>>) -> HttpResponse {
    let mut response = Response::from_data(body).with_status_code(status as u16);
    if let Ok(header) = Header::from_bytes("Content-Type", content_type) {
        response.add_header(header);
    }
    response
}

//! `review --serve`: the report with buttons, for a browser on this machine only.

use std::io::{Cursor, Read};

use serde::Deserialize;
use tiny_http::{Header, Method, Request, Response, Server};

use super::output::Output;
use super::review::Sitting;
use crate::problem::{Result, problem};
use crate::report::html;
use crate::report::terminal::{self, GOOD, NOTE};
use crate::{limits, paths};

type Reply = Response<Cursor<Vec<u8>>>;

/// The page names the digests of the frames it showed.
#[derive(Deserialize)]
struct Acceptance {
    name: String,
    frames: Vec<String>,
}

struct Site<'a> {
    sitting: &'a Sitting,
    host: String,
    /// The first part of every path.
    token: String,
    output: Output,
}

pub(super) fn serve(sitting: &Sitting, port: u16, output: Output) -> Result<u8> {
    let server =
        Server::http(("127.0.0.1", port)).map_err(|error| problem!("cannot listen on port {port}: {error}"))?;
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|error| problem!("cannot make a token: {error}"))?;
    let site = Site { sitting, host: server.server_addr().to_string(), token: paths::digest(&secret), output };
    output.text(&terminal::status(NOTE, "Review at", &format!("http://{}/{}/ (Ctrl-C stops)", site.host, site.token)));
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
    Header::from_bytes("Content-Type", kind).into_iter().fold(response, Response::with_header)
}

fn plain(status: u16, text: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", text)
}

impl Site<'_> {
    fn answer(&self, request: &mut Request) -> Reply {
        let header = |name: &'static str| {
            request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.to_string())
        };
        let url = percent_encoding::percent_decode_str(request.url()).decode_utf8_lossy().into_owned();
        let (token, path) = url.trim_start_matches('/').split_once('/').unwrap_or_default();
        let (origin, reads) = (header("Origin"), *request.method() == Method::Get);
        // Hashes compare in constant time. The Host check stops DNS rebinding.
        let trusted = blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes())
            && header("Host").as_ref() == Some(&self.host);
        if !trusted || origin.map_or(!reads, |origin| origin != format!("http://{}", self.host)) {
            return plain(403, "This needs the address that `rendercheck review --serve` printed.");
        }
        let results = &self.sitting.results;
        match (request.method(), path) {
            (Method::Get, "") => reply(
                200,
                "text/html; charset=utf-8",
                html::page(results, &serde_json::to_string(results).unwrap_or_default(), true),
            ),
            (Method::Get, file) => {
                self.file(file).unwrap_or_else(|| plain(404, "There is no such file in the report."))
            }
            (Method::Post, "accept") => match serde_json::from_reader(request.as_reader().take(1 << 20)) {
                Ok(acceptance) => self
                    .accept(&acceptance)
                    .map_or_else(|problem| plain(409, &problem.to_string()), |()| plain(200, "accepted")),
                Err(error) => plain(400, &error.to_string()),
            },
            _ => plain(404, "There is no such action."),
        }
    }

    fn file(&self, name: &str) -> Option<Reply> {
        let mut listed =
            self.sitting.results.cases.iter().flat_map(|case| &case.evidence).flat_map(|evidence| &evidence.files);
        let path = paths::below(&self.sitting.reports, listed.find(|file| *file == name)?)
            .filter(|path| !path.is_symlink())?;
        paths::confine(&path, &self.sitting.reports).ok()?;
        let kinds = [("png", "image/png"), ("js", "text/javascript; charset=utf-8")];
        let kind = kinds
            .iter()
            .find(|(extension, _)| paths::has_extension(&path, extension))
            .map_or("application/octet-stream", |(_, kind)| kind);
        Some(reply(200, kind, paths::read(&path, limits::FILE_BYTES).ok()?))
    }

    fn accept(&self, acceptance: &Acceptance) -> Result<()> {
        let case =
            self.sitting.results.cases.iter().find(|case| case.name == acceptance.name && !case.pending.is_empty());
        let case = case.ok_or_else(|| problem!("there is no such change to accept"))?;
        if !case.pending.iter().map(|pending| &pending.sidecar.pixels).eq(&acceptance.frames) {
            return Err(problem!("stale: the page shows another frame than this run drew"));
        }
        self.sitting
            .accept(case)?
            .iter()
            .for_each(|blessed| self.output.text(&terminal::status(GOOD, "Blessed", &blessed.file)));
        Ok(())
    }
}

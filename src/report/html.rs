//! `index.html`: one file, with its styles, scripts and results inside it.

use maud::{DOCTYPE, PreEscaped, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::results::Results;

const SCRIPTS: [&str; 6] = [
    include_str!("page/dom.js"),
    include_str!("page/viewer.js"),
    include_str!("page/review.js"),
    include_str!("page/case.js"),
    include_str!("page/overview.js"),
    include_str!("page/main.js"),
];

/// Without scripts the page lists this many failures.
const MOST_LISTED: usize = 500;

/// `json` is `results` already written out. With `review`, the page offers to accept changes.
pub(crate) fn page(results: &Results, json: &str, review: bool) -> String {
    // No text of a user's may close the element that holds it.
    let embedded = |json: &str| PreEscaped(json.replace('<', "\\u003c"));
    let causes: Vec<String> = results
        .cases
        .iter()
        .map(|case| {
            if case.status.is_red() {
                case.headline()
            } else {
                String::new()
            }
        })
        .collect();
    let extras =
        serde_json::json!({ "review": review, "causes": causes, "tally": results.tally() });
    let url = |name: &str| {
        name.split('/')
            .map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string())
            .collect::<Vec<_>>()
            .join("/")
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "rendercheck: " (results.tally()) }
                style { (PreEscaped(include_str!("page/style.css"))) }
            }
            body {
                noscript {
                    h1 { (results.tally()) }
                    p { "Adapter: " (results.adapter.name) }
                    @for error in &results.errors { p { (error.message) } }
                    @for case in results.red().take(MOST_LISTED) {
                        h2 { (case.name) ": " (case.headline()) }
                        p { (case.description) }
                        @if case.evidence.is_some() { img loading="lazy" alt="Triptych" src={ (url(&case.name)) "/triptych.png" }; }
                    }
                }
                script #results type="application/json" { (embedded(json)) }
                script #extras type="application/json" { (embedded(&extras.to_string())) }
                script type="module" { @for script in SCRIPTS { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string()
}

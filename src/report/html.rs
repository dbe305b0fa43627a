//! `index.html`: one file, with its styles, scripts and results inside it.

use std::collections::{BTreeMap, HashMap};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::folder::TRIPTYCH;
use crate::results::{CaseResult, Results};

const STYLE: &str = include_str!("page/style.css");

const SCRIPTS: &[&str] = &[
    include_str!("page/dom.js"),
    include_str!("page/memory.js"),
    include_str!("page/pixels.js"),
    include_str!("page/difference.js"),
    include_str!("page/panel.js"),
    include_str!("page/labels.js"),
    include_str!("page/gestures.js"),
    include_str!("page/toolbar.js"),
    include_str!("page/viewer.js"),
    include_str!("page/data.js"),
    include_str!("page/plot.js"),
    include_str!("page/player.js"),
    include_str!("page/verdict.js"),
    include_str!("page/review.js"),
    include_str!("page/details.js"),
    include_str!("page/targets.js"),
    include_str!("page/case.js"),
    include_str!("page/filter.js"),
    include_str!("page/overview.js"),
    include_str!("page/follow.js"),
    include_str!("page/main.js"),
];

/// Without scripts the page lists this many failures.
const MOST_LISTED: usize = 500;

/// What a page needs to offer changes for accepting.
#[derive(Serialize)]
pub(crate) struct Review {
    /// Counts the runs that the server has shown.
    pub run: u64,
    /// Why a red case cannot be accepted, by its name.
    pub obstacles: BTreeMap<String, String>,
}

/// `json` is `results` already written out.
pub(crate) fn page(results: &Results, json: &str, review: Option<&Review>) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "rendercheck: " (results.tally()) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                noscript { (without_scripts(results)) }
                script #results type="application/json" { (embedded(json)) }
                script #extras type="application/json" { (embedded(&extras(results, review))) }
                script type="module" {
                    @for script in SCRIPTS {
                        (PreEscaped(script))
                    }
                }
            }
        }
    };
    page.into_string()
}

fn without_scripts(results: &Results) -> Markup {
    html! {
        h1 { (results.tally()) }
        p { "Adapter: " (results.adapter.name) }
        @for error in &results.errors {
            p { (error.message) }
        }
        @for case in results.red().take(MOST_LISTED) {
            h2 { (case.name) ": " (case.headline()) }
            p { (case.description) }
            @if case.evidence.is_some() {
                img loading="lazy" alt="Triptych" src=(triptych_url(case));
            }
        }
        @if results.red().count() > MOST_LISTED {
            p { "These are the first " (MOST_LISTED) " of " (results.red().count()) ". results.json has them all." }
        }
    }
}

fn triptych_url(case: &CaseResult) -> String {
    let mut url = String::new();
    for folder in case.name.split('/') {
        url.extend(utf8_percent_encode(folder, NON_ALPHANUMERIC));
        url.push('/');
    }
    url + TRIPTYCH
}

/// As JSON, what the scripts need and the results do not hold.
fn extras(results: &Results, review: Option<&Review>) -> String {
    let extras = json!({
        "review": review,
        "causes": causes(results),
        "tally": results.tally(),
    });
    extras.to_string()
}

/// One for each case, and `null` unless the case is red.
fn causes(results: &Results) -> Vec<Value> {
    let mut by_name = HashMap::new();
    for group in results.groups() {
        for case in group.cases {
            let cause = json!({
                "group": group.title,
                "headline": case.headline(),
                "unexplained": group.is_unexplained,
            });
            by_name.insert(&case.name, cause);
        }
    }
    let cause_of = |case: &CaseResult| by_name.get(&case.name).cloned().unwrap_or_default();
    results.cases.iter().map(cause_of).collect()
}

/// No text of a user's may close the element that holds it.
fn embedded(json: &str) -> Markup {
    PreEscaped(json.replace('<', "\\u003c"))
}

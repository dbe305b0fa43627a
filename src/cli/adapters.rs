//! `adapters`.

use serde_json::json;

use super::args::Global;
use super::output::Output;
use crate::base::problem::Result;
use crate::case::adapter::AdapterChoice;
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::worker;

pub(super) fn adapters(global: &Global, output: Output) -> Result<u8> {
    let setup = global.setup();
    let mut listed = Vec::new();
    for choice in AdapterChoice::SOFTWARE
        .into_iter()
        .chain([AdapterChoice::Gpu, AdapterChoice::Reference])
    {
        let (name, found) = (choice.name(), worker::probe(choice, &setup));
        let install: Vec<String> = choice
            .install_lines()
            .iter()
            .map(|hint| format!("{}: {}", hint.system, hint.instruction))
            .collect();
        output.text(&match &found {
            Ok(adapter) => {
                terminal::status(GOOD, "Found", &format!("{name}: {}", adapter.description))
            }
            Err(problem) => {
                terminal::status(WARN, "Missing", &problem.message)
                    + &install
                        .iter()
                        .map(|line| format!("{:15}{line}\n", ""))
                        .collect::<String>()
            }
        });
        listed.push(json!({ "name": name, "found": found.is_ok(), "description": found.ok().map(|adapter| adapter.description), "install": install }));
    }
    let chosen = worker::probe(AdapterChoice::Auto, &setup).map(|adapter| adapter.name);
    output.text(&terminal::status(
        NOTE,
        "auto",
        &chosen.as_ref().map_or_else(
            |problem| problem.message.clone(),
            |name| format!("takes {name}"),
        ),
    ));
    output.json(
        &json!({ "version": crate::results::VERSION, "adapters": listed, "auto": chosen.ok() }),
    );
    Ok(0)
}

//! `adapters`.

use serde_json::json;

use super::args::Global;
use super::output::Output;
use crate::problem::Result;
use crate::render::adapter::AdapterChoice;
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::runner::pool::Pool;
use crate::runner::protocol::{Options, Task};
use crate::suite::Suite;
use crate::suite::discover::CaseFile;

pub(super) fn adapters(global: &Global, output: Output) -> Result<u8> {
    let nowhere = Suite::with_config(&std::env::temp_dir(), Default::default())?;
    // Each in a worker of its own, since a broken driver may crash as it starts.
    let probe = |choice| {
        let options = Options { adapter: Some(choice), ..global.options(Task::Probe) };
        Pool::run_one(&nowhere, &CaseFile { name: String::new(), path: Default::default() }, &options)
            .map(|(_, adapter)| adapter)
    };
    let mut listed = Vec::new();
    for choice in AdapterChoice::SOFTWARE.into_iter().chain([AdapterChoice::Gpu, AdapterChoice::Reference]) {
        let (name, found) = (choice.name(), probe(choice));
        let install: Vec<String> =
            choice.install_lines().iter().map(|(_, system, line)| format!("{system}: {line}")).collect();
        output.text(&match &found {
            Ok(adapter) => terminal::status(GOOD, "Found", &format!("{name}: {}", adapter.description)),
            Err(problem) => {
                terminal::status(WARN, "Missing", &problem.message)
                    + &install.iter().map(|line| format!("{:15}{line}\n", "")).collect::<String>()
            }
        });
        listed.push(json!({ "name": name, "found": found.is_ok(), "description": found.ok().map(|adapter| adapter.description), "install": install }));
    }
    let chosen = probe(AdapterChoice::Auto).map(|adapter| adapter.name);
    output.text(&terminal::status(
        NOTE,
        "auto",
        &chosen.as_ref().map_or_else(|problem| problem.message.clone(), |name| format!("takes {name}")),
    ));
    output.json(&json!({ "version": crate::outcome::VERSION, "adapters": listed, "auto": chosen.ok() }));
    Ok(0)
}

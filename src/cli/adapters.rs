//! `adapters`: lists the adapters found, and how to install the others.

use serde::Serialize;
use serde_json::json;

use super::exit::Exit;
use super::options::Global;
use super::printer::Printer;
use crate::case::adapter::AdapterChoice;
use crate::report::terminal::{GOOD, NOTE, WARN};
use crate::results::VERSION;
use crate::task::Setup;
use crate::worker;

/// The columns before a line on installing, which set it in from the message above it.
const INSTALL_INDENT: usize = 15;

#[derive(Serialize)]
struct ListedAdapter {
    name: &'static str,
    found: bool,
    description: Option<String>,
    /// A line for each system.
    install: Vec<String>,
}

pub(super) fn adapters(global: &Global, printer: Printer) -> Exit {
    let setup = global.setup();

    let mut choices = AdapterChoice::SOFTWARE.to_vec();
    choices.extend([AdapterChoice::Gpu, AdapterChoice::Reference]);

    let mut listed = Vec::new();
    for choice in choices {
        listed.push(probe_and_print(choice, &setup, printer));
    }

    let auto = match worker::probe(AdapterChoice::Auto, &setup) {
        Ok(adapter) => {
            printer.status(NOTE, "auto", &format!("takes {}", adapter.name));
            Some(adapter.name)
        }
        Err(problem) => {
            printer.status(NOTE, "auto", &problem.message);
            None
        }
    };

    printer.json(&json!({
        "version": VERSION,
        "adapters": listed,
        "auto": auto,
    }));
    Exit::SUCCESS
}

fn probe_and_print(choice: AdapterChoice, setup: &Setup, printer: Printer) -> ListedAdapter {
    let name = choice.name();
    let install = install_lines(choice);

    let description = match worker::probe(choice, setup) {
        Ok(adapter) => {
            printer.status(GOOD, "Found", &format!("{name}: {}", adapter.description));
            Some(adapter.description)
        }
        Err(problem) => {
            printer.status(WARN, "Missing", &problem.message);
            for line in &install {
                printer.text(&format!("{:INSTALL_INDENT$}{line}\n", ""));
            }
            None
        }
    };

    ListedAdapter {
        name,
        found: description.is_some(),
        description,
        install,
    }
}

fn install_lines(choice: AdapterChoice) -> Vec<String> {
    let mut lines = Vec::new();
    for hint in choice.install_lines() {
        lines.push(format!("{}: {}", hint.system, hint.instruction));
    }
    lines
}

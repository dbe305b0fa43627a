//! Results as a summary in Markdown.

use crate::base::words::{one_line, some_of};
use crate::report::markdown;
use crate::results::{Group, Results};

/// The table has a row for each cause, the commonest first, up to this many.
const MOST_ROWS: usize = 100;
const MOST_NAMES_IN_ROW: usize = 10;

pub(crate) fn summary(results: &Results) -> String {
    let adapter = format!("{} ({})", results.adapter.name, results.adapter.description);

    let mut text = format!("## rendercheck: {}\n\n", results.tally());
    text += &format!("Adapter: {}\n\n", markdown::escaped(&adapter));
    text += &table_of_causes(results);
    for error in &results.errors {
        text += &format!("\n**Error:** {}\n", markdown::escaped(&error.to_string()));
    }
    for warning in &results.warnings {
        text += &format!("\n**Note:** {}\n", markdown::escaped(warning));
    }
    text
}

fn table_of_causes(results: &Results) -> String {
    let groups = results.groups();
    if groups.is_empty() {
        return String::new();
    }

    let mut text = "| Cases | Cause | Names |\n|---:|---|---|\n".to_owned();
    for Group { title, cases, .. } in groups.iter().take(MOST_ROWS) {
        let names = cases.iter().map(|case| one_line(&case.name));
        let names = markdown::escaped(&some_of(names, MOST_NAMES_IN_ROW));
        let cause = markdown::escaped(title);
        text += &format!("| {} | {cause} | {names} |\n", cases.len());
    }
    text
}

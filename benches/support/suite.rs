//! Writes a scratch suite, and runs the binary in it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// `arguments` are parted by spaces.
pub(crate) fn rendercheck(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rendercheck"));
    command.current_dir(folder);
    command.args(arguments.split(' '));
    command
}

/// Runs the binary, and gives what it prints as JSON.
pub(crate) fn run_for_json(folder: &Path, arguments: &str) -> Value {
    let mut command = rendercheck(folder, arguments);
    command.args(["--format", "json"]);

    let output = command.output().expect("the binary runs");
    serde_json::from_slice(&output.stdout).expect("it prints JSON")
}

/// The name of a case, and so of its golden.
pub(crate) fn case_name(number: usize) -> String {
    format!("{number:05}")
}

pub(crate) fn write_cases(folder: &Path, cases: impl IntoIterator<Item = impl AsRef<str>>) {
    let cases_folder = folder.join("cases");
    fs::create_dir_all(&cases_folder).expect("the scratch folder is writable");

    for (number, text) in cases.into_iter().enumerate() {
        let path = cases_folder.join(format!("{}.toml", case_name(number)));
        fs::write(path, text.as_ref()).expect("the scratch folder is writable");
    }
}

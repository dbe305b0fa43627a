//! Reads what triage found.

use serde_json::Value;

use crate::support::Project;

/// Separates the noise of a measurement from a wrong one.
const MOST_ERROR: f64 = 0.05;

/// `found` has each key of `wanted`, with the same value or a number close to it.
#[track_caller]
pub(super) fn assert_has(found: &Value, wanted: Value) {
    for (key, value) in wanted.as_object().unwrap() {
        let agrees = match (found[key].as_f64(), value.as_f64()) {
            (Some(measured), Some(expected)) => (measured - expected).abs() <= MOST_ERROR,
            _ => found[key] == *value,
        };
        assert!(agrees, "{key} should be {value} in {found}");
    }
}

/// Triage must find something with these arguments.
#[track_caller]
pub(super) fn first_finding(project: &Project, arguments: &str) -> Value {
    let said = project.run_json(&format!("triage {arguments}")).exits(1);
    said.json()["findings"][0].clone()
}

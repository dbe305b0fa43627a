//! What the binary said, and assertions about it.

use std::process::Command;

use serde_json::Value;

/// No command may print these: signs of a panic, and a driver's own chatter.
const NEVER_SAID: [&str; 3] = ["panicked", "internal error", "XDG_RUNTIME_DIR"];

pub(crate) struct Said {
    pub code: i32,
    pub stdout: String,
    /// The standard output, then the standard error.
    pub text: String,
}

impl Said {
    #[track_caller]
    pub(crate) fn by(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr);
        let text = format!("{stdout}{stderr}");

        for words in NEVER_SAID {
            assert!(!text.contains(words), "{text}");
        }

        let code = output.status.code().unwrap();
        Self { code, stdout, text }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        let text = &self.text;
        assert!(text.contains(words), "{words:?} is not in:\n{text}");
        self
    }

    #[track_caller]
    pub(crate) fn says_times(self, words: &str, times: usize) -> Self {
        let text = &self.text;
        assert_eq!(text.matches(words).count(), times, "{words:?} in:\n{text}");
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, words: &str) -> Self {
        self.says_times(words, 0)
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{error}: {}", self.text),
        }
    }
}

/// The status of each case, in order.
#[track_caller]
pub(crate) fn statuses(results: &Value) -> Vec<&str> {
    let cases = results["cases"].as_array().unwrap();
    cases
        .iter()
        .map(|case| case["status"].as_str().unwrap())
        .collect()
}

/// Each case as `NAME STATUS`, in order.
#[track_caller]
pub(crate) fn verdicts(results: &Value) -> Vec<String> {
    let cases = results["cases"].as_array().unwrap().iter();
    let names = cases.map(|case| case["name"].as_str().unwrap());
    names
        .zip(statuses(results))
        .map(|(name, status)| format!("{name} {status}"))
        .collect()
}

/// The warnings of a case that passed. One that ended in an error has none, which proves nothing.
#[track_caller]
pub(crate) fn warnings(case: &Value) -> Vec<&str> {
    assert_eq!(case["status"], "pass", "{case}");

    // The key is left out where there are none.
    let Some(warnings) = case.get("warnings") else {
        return Vec::new();
    };
    let warnings = warnings.as_array().unwrap();
    warnings.iter().map(|text| text.as_str().unwrap()).collect()
}

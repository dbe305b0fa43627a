//! Tells the answer of an engine from a line of its log.

use serde_json::{Map, Value};

const ID: &str = "id";
const ERROR: &str = "error";

#[derive(Debug, PartialEq)]
pub(super) enum Said {
    Drawn,
    Failed(String),
    /// It was surely meant as the answer, and is not.
    Garbled,
    Log,
}

/// Whether a line is worth reading as an answer.
pub(super) fn may_be_answer(line: &str) -> bool {
    line.starts_with('{') && line.contains(ID)
}

/// Whether it is the answer to some request, and so of no interest in a log.
pub(super) fn is_plain_answer(line: &str) -> bool {
    object_in(line)
        .is_some_and(|object| object.len() == 1 && object.get(ID).is_some_and(Value::is_u64))
}

/// `is_written` says whether the frame of the request `id` is there.
pub(super) fn read(line: &str, id: u64, is_written: &dyn Fn() -> bool) -> Said {
    let Some(object) = object_in(line) else {
        return if starts_with_id(line) {
            Said::Garbled
        } else {
            Said::Log
        };
    };

    let has_only_our_keys = object.keys().all(|key| key == ID || key == ERROR);
    let Some(answered) = object.get(ID) else {
        return Said::Log;
    };
    if answered.as_f64() != Some(id as f64) {
        return if has_only_our_keys {
            Said::Garbled
        } else {
            Said::Log
        };
    }

    match object.get(ERROR) {
        Some(Value::String(why)) => Said::Failed(why.clone()),
        Some(Value::Null | Value::Bool(false)) | None if has_only_our_keys || is_written() => {
            Said::Drawn
        }
        // A log in JSON may name the request that it is working on.
        Some(Value::Null | Value::Bool(false)) | None => Said::Log,
        Some(other) => Said::Failed(other.to_string()),
    }
}

fn object_in(line: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(line).ok()
}

/// As `{'id': 7}` and `{ id: 7 }` do, which is how Python and JavaScript print an object.
fn starts_with_id(line: &str) -> bool {
    let key = line.trim_start_matches(['{', ' ', '"', '\'']);
    let Some(rest) = key.strip_prefix(ID) else {
        return false;
    };
    // Such an engine may print the request too, which has more in it.
    let has_other_keys = rest.contains(',') && !rest.contains(ERROR);
    !rest.starts_with(char::is_alphanumeric) && !has_other_keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_answer_to_this_request_ends_it() {
        let lines = [
            (r#"{"id": 7}"#, Said::Drawn),
            (r#"{"id":7.0,"error":null}"#, Said::Drawn),
            (
                r#"{"id": 7, "error": "no font"}"#,
                Said::Failed("no font".to_owned()),
            ),
            (r#"{"id": 6}"#, Said::Garbled),
            (r#"{"id": "7"}"#, Said::Garbled),
            (r#"{"id": 7"#, Said::Garbled),
            ("{'id': 7}", Said::Garbled),
            ("{ id: 7 }", Said::Garbled),
            (r#"{"id": 7, "event": "started"}"#, Said::Log),
            (r#"{"id": "sprite", "loaded": true}"#, Said::Log),
            (r#"{"error": "a texture is missing"}"#, Said::Log),
            ("{'id': 7, 'case': 'a'}", Said::Log),
            ("{idle}", Said::Log),
        ];
        for (line, meaning) in lines {
            assert_eq!(read(line, 7, &|| false), meaning, "{line}");
        }
        assert_eq!(read(r#"{"id": 7, "ms": 3}"#, 7, &|| true), Said::Drawn);
    }
}

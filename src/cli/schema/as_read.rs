//! Adjusts a generated schema to how files are read.
//!
//! They have no nulls and no unknown keys. They may have British spellings, and a string in place
//! of any value, as an expression or a `"$parameter"`.

use serde_json::{Map, Value, json};

use crate::input::deserialize::BRITISH_SPELLINGS;

type SchemaObject = Map<String, Value>;

/// Adjusts the schemas that are the values of an object.
pub(super) fn adjust_each(schemas: &mut Value) {
    let Some(schemas) = schemas.as_object_mut() else {
        return;
    };
    for schema in schemas.values_mut() {
        adjust(schema);
    }
}

fn adjust(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else {
        return;
    };

    object.remove("format");
    object.remove("default");
    remove_null_type(object);
    for (keyword, inner) in object.iter_mut() {
        adjust_inner(keyword, inner);
    }

    // With strings allowed everywhere, a value may fit several choices, which `oneOf` forbids.
    if let Some(choices) = object.remove("oneOf") {
        object.insert("anyOf".into(), choices);
    }

    if object.contains_key("properties") {
        allow_british_spellings(object);
        object.insert("additionalProperties".into(), false.into());
    } else {
        allow_strings(object);
    }
}

/// An `Option` is generated as its own type or null.
fn remove_null_type(object: &mut SchemaObject) {
    if let Some(Value::Array(types)) = object.get_mut("type") {
        types.retain(|name| name != "null");
        object["type"] = types[0].clone();
    }
}

/// Adjusts the value of one of a schema's keywords.
fn adjust_inner(keyword: &str, inner: &mut Value) {
    match (keyword, inner) {
        ("properties", properties) => adjust_each(properties),
        ("anyOf" | "oneOf" | "items", Value::Array(choices)) => {
            choices.retain(|choice| choice["type"] != "null");
            for choice in choices {
                adjust(choice);
            }
        }
        ("enum", Value::Array(names)) => names.retain(|name| !name.is_null()),
        ("items" | "additionalProperties", schema) => adjust(schema),
        _ => {}
    }
}

fn allow_british_spellings(object: &mut SchemaObject) {
    for (british, key) in BRITISH_SPELLINGS {
        let Some(schema) = object["properties"].get(key).cloned() else {
            continue;
        };
        object["properties"][british] = schema;

        // Either spelling satisfies it, which `required` cannot say.
        if let Some(Value::Array(required)) = object.get_mut("required") {
            required.retain(|name| name != key);
        }
    }
}

fn allow_strings(object: &mut SchemaObject) {
    let has_fixed_values = object.contains_key("enum") || object.contains_key("const");
    match object.get("type").and_then(Value::as_str) {
        Some("number" | "integer") => object["type"] = json!(["number", "string"]),
        Some("boolean") => object["type"] = json!(["boolean", "number", "string"]),
        Some("array") => allow_parameter(object),
        Some(_) if has_fixed_values => allow_parameter(object),
        _ => {}
    }
}

/// Makes it a choice between what it was and a `"$parameter"`.
fn allow_parameter(object: &mut SchemaObject) {
    let mut literal = std::mem::take(object);
    let description = literal.remove("description").unwrap_or_else(|| "".into());
    let parameter = json!({
        "type": "string",
        "pattern": "^\\$",
    });

    object.insert("description".into(), description);
    object.insert("anyOf".into(), json!([literal, parameter]));
}

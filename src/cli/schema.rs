//! JSON Schemas for editors, generated from the types that read the files.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::case::header::{About, FrameKeys};
use crate::case::kind::Kind;
use crate::case::suite::config::Config;
use crate::case::sweep;
use crate::judge::expect;
use crate::resolve::{camera, draw, shapes, texture};

pub(crate) fn for_cases() -> Value {
    let mut generator = generator();
    let mut schema = object_of::<About>(&mut generator);
    merge(&mut schema, &object_of::<FrameKeys>(&mut generator));
    let camera = by_kind::<_, camera::CameraKeys>(camera::KINDS, &mut generator, Some("pixel"));
    let draw = by_kind::<_, draw::DrawKeys>(shapes::KINDS, &mut generator, None);
    let expect = by_kind::<_, expect::ExpectKeys>(expect::KINDS, &mut generator, None);
    let (texture, axis) = (
        generator.subschema_for::<texture::TextureKeys>(),
        generator.subschema_for::<sweep::AxisKeys>(),
    );
    let sections = json!({ "properties": {
        "params": { "description": "Named values for expressions; `--set name=value` overrides one.", "type": "object" },
        "bug": { "description": "Overrides of [params] with which some assertion must break.", "type": "object" },
        "sweep": { "description": "Values to try for each parameter.", "type": "object", "additionalProperties": axis },
        "camera": camera,
        "texture": { "description": "Textures by name.", "type": "object", "additionalProperties": texture },
        "draw": { "description": "What is drawn, in order.", "type": "array", "items": draw },
        "expect": { "description": "What must hold of the frame.", "type": "array", "items": expect },
    }});
    merge(&mut schema, &sections);
    finish(schema, "A rendercheck case", generator)
}

pub(crate) fn for_config() -> Value {
    let mut generator = generator();
    finish(
        object_of::<Config>(&mut generator),
        "rendercheck.toml",
        generator,
    )
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().into_generator()
}

fn object_of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    T::json_schema(generator).to_value()
}

fn merge(into: &mut Value, other: &Value) {
    for (key, schema) in other["properties"].as_object().into_iter().flatten() {
        into["properties"][key] = schema.clone();
    }
}

fn by_kind<Run, Common: JsonSchema>(
    kinds: &[Kind<Run>],
    generator: &mut SchemaGenerator,
    default: Option<&str>,
) -> Value {
    let common = object_of::<Common>(generator);
    let choice = |kind: &Kind<Run>| {
        let mut schema = (kind.schema)(generator).to_value();
        schema["properties"]["kind"] =
            json!({ "type": "string", "enum": [kind.name], "description": schema["description"] });
        merge(&mut schema, &common);
        if default != Some(kind.name) {
            let required = schema["required"].as_array().into_iter().flatten().cloned();
            schema["required"] = required.chain([json!("kind")]).collect();
        }
        schema
    };
    json!({ "anyOf": kinds.iter().map(choice).collect::<Vec<_>>() })
}

fn finish(mut schema: Value, title: &str, mut generator: SchemaGenerator) -> Value {
    schema["definitions"] = generator.take_definitions(false).into();
    schema["properties"]
        .as_object_mut()
        .into_iter()
        .chain([])
        .flat_map(Map::values_mut)
        .for_each(as_written);
    schema["definitions"]
        .as_object_mut()
        .into_iter()
        .flat_map(Map::values_mut)
        .for_each(as_written);
    schema["additionalProperties"] = false.into();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema["description"] = title.into();
    schema
}

/// Adjusts a schema to how files are read: no nulls, no unknown keys, British spellings, and a
/// string in place of any value, as an expression or a `"$parameter"`.
fn as_written(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else {
        return;
    };
    object.remove("format");
    object.remove("default");
    if let Some(Value::Array(types)) = object.get_mut("type") {
        types.retain(|name| name != "null");
        object["type"] = types[0].clone();
    }
    for (key, inner) in object.iter_mut() {
        match (key.as_str(), inner) {
            ("properties", Value::Object(properties)) => {
                properties.values_mut().for_each(as_written)
            }
            ("anyOf" | "oneOf" | "items", Value::Array(choices)) => {
                choices.retain(|choice| choice["type"] != "null");
                choices.iter_mut().for_each(as_written);
            }
            ("enum", Value::Array(names)) => names.retain(|name| !name.is_null()),
            ("items" | "additionalProperties", inner) => as_written(inner),
            _ => {}
        }
    }
    if let Some(choices) = object.remove("oneOf") {
        object.insert("anyOf".into(), choices);
    }
    if object.contains_key("properties") {
        allow_british_spellings(object);
        object.insert("additionalProperties".into(), false.into());
        return;
    }
    let named = object.contains_key("enum") || object.contains_key("const");
    match object.get("type").and_then(Value::as_str) {
        Some("number" | "integer") => object["type"] = json!(["number", "string"]),
        Some("boolean") => object["type"] = json!(["boolean", "number", "string"]),
        Some(kind) if named || kind == "array" => {
            let description = object.remove("description").unwrap_or_else(|| "".into());
            *schema = json!({ "description": description, "anyOf": [object, { "type": "string", "pattern": "^\\$" }] });
        }
        _ => {}
    }
}

fn allow_british_spellings(object: &mut Map<String, Value>) {
    for (british, key) in crate::input::deserialize::BRITISH_SPELLINGS {
        let Some(schema) = object["properties"].get(key).cloned() else {
            continue;
        };
        object["properties"][british] = schema;
        // Either spelling satisfies it, which `required` cannot say.
        object
            .get_mut("required")
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|required| required.retain(|name| name != key));
    }
}

//! Puts a file's schema together from those of the types that read it.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::as_read;
use crate::case::header::{About, FrameKeys};
use crate::case::kind::Kind;
use crate::case::suite::config::Config;
use crate::case::sweep::AxisKeys;
use crate::judge::expect::{self, ExpectKeys};
use crate::resolve::buffers::BufferKeys;
use crate::resolve::camera::{self, CameraKeys};
use crate::resolve::draw::DrawKeys;
use crate::resolve::shapes;
use crate::resolve::texture::TextureKeys;

pub(crate) fn for_cases() -> Value {
    let mut generator = new_generator();
    let mut schema = object_of::<About>(&mut generator);
    add_properties(&mut schema, &object_of::<FrameKeys>(&mut generator));
    add_properties(&mut schema, &sections_of_case(&mut generator));
    finish(schema, "A rendercheck case", generator)
}

pub(crate) fn for_config() -> Value {
    let mut generator = new_generator();
    let schema = object_of::<Config>(&mut generator);
    finish(schema, "rendercheck.toml", generator)
}

fn new_generator() -> SchemaGenerator {
    SchemaSettings::draft07().into_generator()
}

fn object_of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    T::json_schema(generator).to_value()
}

/// The tables of a case, which no one type reads.
fn sections_of_case(generator: &mut SchemaGenerator) -> Value {
    let camera = any_kind::<_, CameraKeys>(camera::KINDS, Some("pixel"), generator);
    let draw = any_kind::<_, DrawKeys>(shapes::KINDS, None, generator);
    let expect = any_kind::<_, ExpectKeys>(expect::KINDS, None, generator);
    let texture = generator.subschema_for::<TextureKeys>();
    let buffer = generator.subschema_for::<BufferKeys>();
    let axis = generator.subschema_for::<AxisKeys>();

    let properties = json!({
        "params": {
            "description": "Named values for expressions; `--set name=value` overrides one.",
            "type": "object",
        },
        "bug": {
            "description": "Overrides of [params] with which some assertion must break.",
            "type": "object",
        },
        "sweep": {
            "description": "Values to try for each parameter.",
            "type": "object",
            "additionalProperties": axis,
        },
        "extends": {
            "description": "A file to start from. Tables merge, and its draws and assertions come first.",
            "type": "string",
        },
        "permutations": {
            "description": "Values for each parameter, listed or named. Each combination is a case, with its own golden.",
            "type": "object",
            "additionalProperties": { "anyOf": [{ "type": "array" }, { "type": "object" }] },
        },
        "camera": camera,
        "texture": {
            "description": "Textures by name.",
            "type": "object",
            "additionalProperties": texture,
        },
        "buffer": {
            "description": "Buffers by name, which keep what shaders write to them.",
            "type": "object",
            "additionalProperties": buffer,
        },
        "draw": {
            "description": "What is drawn, in order.",
            "type": "array",
            "items": draw,
        },
        "expect": {
            "description": "What must hold of the frame.",
            "type": "array",
            "items": expect,
        },
    });
    json!({ "properties": properties })
}

/// A table with the keys of one of `kinds`, and those of `Common`.
fn any_kind<Run, Common: JsonSchema>(
    kinds: &[Kind<Run>],
    default_kind: Option<&str>,
    generator: &mut SchemaGenerator,
) -> Value {
    let common = object_of::<Common>(generator);

    let mut choices = Vec::new();
    for kind in kinds {
        let mut schema = (kind.schema)(generator).to_value();
        schema["properties"]["kind"] = json!({
            "type": "string",
            "enum": [kind.name],
            "description": schema["description"],
        });
        add_properties(&mut schema, &common);
        if default_kind != Some(kind.name) {
            require(&mut schema, "kind");
        }
        choices.push(schema);
    }
    json!({ "anyOf": choices })
}

fn add_properties(schema: &mut Value, other: &Value) {
    let Some(properties) = other["properties"].as_object() else {
        return;
    };
    for (key, property) in properties {
        schema["properties"][key] = property.clone();
    }
}

fn require(schema: &mut Value, key: &str) {
    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    required.push(key.into());
    schema["required"] = required.into();
}

fn finish(mut schema: Value, title: &str, mut generator: SchemaGenerator) -> Value {
    schema["definitions"] = generator.take_definitions(false).into();
    as_read::adjust_each(&mut schema["properties"]);
    as_read::adjust_each(&mut schema["definitions"]);

    schema["additionalProperties"] = false.into();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema["description"] = title.into();
    schema
}

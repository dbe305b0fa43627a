//! Refuses a glTF file that requires an extension with a say in its geometry.

use serde_json::Value;

use crate::base::problem::{Result, problem};

/// Extensions that hang on a node or a primitive and leave its vertices alone, by the start of
/// their names.
const HARMLESS: [&str; 7] = [
    "KHR_lights_",
    "EXT_lights_",
    "KHR_materials_",
    "KHR_xmp",
    "KHR_audio",
    "KHR_node_selectability",
    "KHR_node_hoverability",
];

/// The top-level lists in which an extension can change vertices.
const EXTENSIBLE_LISTS: [&str; 5] = ["nodes", "meshes", "accessors", "bufferViews", "buffers"];

/// `required` is the file's `extensionsRequired`.
pub(super) fn check_required(required: &Value, geometry: &Value) -> Result<()> {
    let Some(names) = required.as_array() else {
        return Ok(());
    };

    for name in names.iter().filter_map(Value::as_str) {
        if changes_geometry(name, geometry) {
            return Err(
                problem!("its geometry needs the extension {name}, which is not read")
                    .help("export it without that extension"),
            );
        }
    }
    Ok(())
}

fn changes_geometry(extension: &str, geometry: &Value) -> bool {
    if HARMLESS.iter().any(|start| extension.starts_with(start)) {
        return false;
    }
    EXTENSIBLE_LISTS
        .iter()
        .any(|key| uses(&geometry[key], extension))
}

fn uses(value: &Value, extension: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| uses(item, extension)),
        Value::Object(_) => {
            let has_it = value["extensions"].get(extension).is_some();
            has_it || uses(&value["primitives"], extension)
        }
        _ => false,
    }
}

//! Decides which of a stage's inputs and outputs are passed, and at which locations.

use std::collections::HashSet;

use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel};

use super::editor::{Editor, Shape};
use super::leaves::Leaf;
use super::refusal::Refusal;

/// What a fragment shader calls the fixed-function colours that a vertex shader writes.
const COLOR_NAMES: [(&str, &str); 2] = [
    ("gl_FrontColor", "gl_Color"),
    ("gl_FrontSecondaryColor", "gl_SecondaryColor"),
];

/// What is known of a stage beyond its module.
#[derive(Debug, Default)]
pub(in crate::shader) struct Linking<'a> {
    /// The names in its text, in order. They number what has no location.
    pub declared: &'a [String],
    /// Leaves out the inputs that nothing reads, as an OpenGL driver does.
    pub drops_idle_inputs: bool,
    /// For a vertex stage: what the fragment stage reads, if the two are matched by name.
    pub wanted: Option<&'a [Varying]>,
}

/// An input of a fragment stage.
#[derive(Clone, Debug)]
pub(in crate::shader) struct Varying {
    /// As the text names it.
    pub name: String,
    /// The same in both stages.
    key: String,
    location: u32,
    is_located_by_shader: bool,
    qualifiers: Vec<Decoration>,
    type_name: String,
}

/// A stage's inputs and outputs, each with its location unless it is built in.
pub(super) struct Linked {
    pub inputs: Vec<Leaf>,
    pub outputs: Vec<Leaf>,
    /// Of a fragment stage, what it reads. Of a vertex stage, what is wanted of it and is not there.
    pub varyings: Vec<Varying>,
}

impl Linking<'_> {
    pub(super) fn link(
        &self,
        editor: &Editor,
        model: ExecutionModel,
        inputs: Vec<Leaf>,
        outputs: Vec<Leaf>,
    ) -> Result<Linked, Refusal> {
        let mut inputs = self.in_order(inputs);
        let mut outputs = self.in_order(outputs);
        let mut varyings = Vec::new();

        let chosen = chosen_locations(&inputs);
        number(&mut inputs);
        if self.drops_idle_inputs {
            inputs.retain(|leaf| leaf.is_used);
        }

        if model == ExecutionModel::Fragment {
            for leaf in &inputs {
                varyings.extend(Varying::of(editor, leaf, &chosen));
            }
            locate_fragment_data(&mut outputs);
        } else if let Some(wanted) = self.wanted {
            varyings = serve(editor, &mut outputs, wanted)?;
        }
        number(&mut outputs);

        Ok(Linked {
            inputs,
            outputs,
            varyings,
        })
    }

    /// OpenGL's own come first, and count only if they are used.
    fn in_order(&self, mut leaves: Vec<Leaf>) -> Vec<Leaf> {
        leaves.retain(|leaf| {
            leaf.is_used || !leaf.is_predefined() || leaf.built_in == Some(BuiltIn::Position)
        });
        leaves.sort_by_cached_key(|leaf| {
            if leaf.is_predefined() {
                return (None, leaf.name.clone());
            }
            let declared_as = leaf.block.as_ref().unwrap_or(&leaf.name);
            let place = self.declared.iter().position(|name| name == declared_as);
            (Some(place), String::new())
        });
        leaves
    }
}

fn chosen_locations(leaves: &[Leaf]) -> HashSet<u32> {
    leaves.iter().filter_map(|leaf| leaf.location).collect()
}

/// A leaf with no location gets the first free one after those before it.
fn number(leaves: &mut [Leaf]) {
    let chosen = chosen_locations(leaves);
    let mut next = 0;
    for leaf in leaves.iter_mut().filter(|leaf| leaf.built_in.is_none()) {
        while leaf.location.is_none() && chosen.contains(&next) {
            next += 1;
        }
        let location = *leaf.location.get_or_insert(next);
        next = next.max(location.saturating_add(1));
    }
}

fn locate_fragment_data(outputs: &mut [Leaf]) {
    for leaf in outputs.iter_mut().filter(|leaf| leaf.name == "gl_FragData") {
        leaf.location = leaf.path.last().copied();
    }
}

/// Keeps the outputs that are wanted, as they are wanted. Gives what no output serves.
fn serve(
    editor: &Editor,
    outputs: &mut Vec<Leaf>,
    wanted: &[Varying],
) -> Result<Vec<Varying>, Refusal> {
    let mut served: Vec<Leaf> = outputs
        .extract_if(.., |leaf| leaf.built_in.is_some())
        .collect();
    let mut missing = Vec::new();

    for varying in wanted {
        let Some(output) = outputs.iter().find(|output| varying.is_fed_by(output)) else {
            missing.push(varying.clone());
            continue;
        };

        let own_type = type_name(editor, output);
        if own_type != varying.type_name && !varying.is_matched_by_location(output) {
            let theirs = &varying.type_name;
            return Err(output.refuse(&format!(
                "is {own_type} here, and {theirs} in the fragment stage"
            )));
        }
        served.push(Leaf {
            location: Some(varying.location),
            qualifiers: varying.qualifiers.clone(),
            ..output.clone()
        });
    }
    *outputs = served;
    Ok(missing)
}

impl Varying {
    fn of(editor: &Editor, input: &Leaf, chosen_locations: &HashSet<u32>) -> Option<Self> {
        let location = input.location?;
        Some(Self {
            name: input.name.clone(),
            key: key(input),
            location,
            is_located_by_shader: chosen_locations.contains(&location),
            qualifiers: input.qualifiers.clone(),
            type_name: type_name(editor, input),
        })
    }

    fn is_matched_by_location(&self, output: &Leaf) -> bool {
        self.is_located_by_shader && output.location.is_some()
    }

    fn is_fed_by(&self, output: &Leaf) -> bool {
        if self.is_matched_by_location(output) {
            return output.location == Some(self.location);
        }
        key(output) == self.key
    }
}

fn key(leaf: &Leaf) -> String {
    let renamed = COLOR_NAMES
        .iter()
        .find(|(written, _)| *written == leaf.name);
    let name = renamed.map_or(leaf.name.as_str(), |(_, read)| read);
    let block = leaf.block.as_deref().unwrap_or_default();
    format!("{block} {name}{}", leaf.below)
}

/// Whether OpenGL keeps it from 0 to 1.
pub(super) fn is_clamped_color(output: &Leaf) -> bool {
    COLOR_NAMES
        .iter()
        .any(|(written, _)| *written == output.name)
}

/// As GLSL writes it.
fn type_name(editor: &Editor, leaf: &Leaf) -> String {
    let (scalar, count) = match editor.shape(leaf.ty) {
        Shape::Vector(scalar, count) => (scalar, Some(count)),
        _ => (leaf.ty, None),
    };
    let (alone, prefix) = match editor.shape(scalar) {
        Shape::Integer {
            is_signed: true, ..
        } => ("int", "i"),
        Shape::Integer { .. } => ("uint", "u"),
        _ => ("float", ""),
    };
    match count {
        Some(count) => format!("`{prefix}vec{count}`"),
        None => format!("`{alone}`"),
    }
}

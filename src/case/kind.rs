//! Tables whose `kind` key says which other keys they take.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use crate::base::problem::{Problem, Result, problem};
use crate::input::deserialize::{self, Keys};
use crate::input::node::Node;
use crate::input::params::Params;

/// One kind of shape, camera or assertion. `Function` is the type of the function that each kind
/// of that family has.
pub(crate) struct Kind<Function> {
    pub name: &'static str,
    /// The keys that are this kind's own.
    pub keys: fn() -> Keys,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    /// Reads a table of this kind, and does what it says.
    pub run: Function,
}

impl<Function> Kind<Function> {
    pub(crate) const fn of<OwnKeys: DeserializeOwned + JsonSchema>(
        name: &'static str,
        run: Function,
    ) -> Self {
        Self {
            name,
            keys: deserialize::names_of::<OwnKeys>,
            schema: OwnKeys::json_schema,
            run,
        }
    }

    /// Picks the kind that `node` names, and refuses keys that are neither its own nor among the
    /// `SharedKeys` that all of `kinds` take.
    pub(crate) fn pick<'a, SharedKeys: DeserializeOwned>(
        kinds: &'a [Self],
        default: Option<&str>,
        node: &Node,
        params: &Params,
    ) -> Result<&'a Self> {
        let written: Option<String> = match node.get("kind") {
            Some(kind) => Some(deserialize::read(kind, params)?),
            None => None,
        };
        let Some(name) = written.as_deref().or(default) else {
            let known = Self::names(kinds).join(", ");
            return Err(problem!("the key `kind` is missing")
                .at(node.span)
                .help(format!("known: {known}")));
        };

        let Some(kind) = kinds.iter().find(|kind| kind.name == name) else {
            let unknown = Problem::unknown("kind", name, Self::names(kinds));
            return Err(node.blame(unknown.key("kind")));
        };

        let own_keys = (kind.keys)();
        let shared_keys = deserialize::names_of::<SharedKeys>();
        deserialize::check_keys(node, &[&["kind"], own_keys, shared_keys])?;
        Ok(kind)
    }

    fn names(kinds: &[Self]) -> Vec<&'static str> {
        kinds.iter().map(|kind| kind.name).collect()
    }
}

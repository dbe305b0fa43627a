//! Tables whose `kind` key says which other keys they take.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use crate::base::problem::{Problem, Result, problem};
use crate::input::deserialize::{self, Keys};
use crate::input::node::Node;
use crate::input::params::Params;

pub(crate) struct Kind<Run> {
    pub name: &'static str,
    pub keys: fn() -> Keys,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub run: Run,
}

impl<Run> Kind<Run> {
    pub(crate) const fn of<T: DeserializeOwned + JsonSchema>(name: &'static str, run: Run) -> Self {
        Self {
            name,
            keys: deserialize::names_of::<T>,
            schema: T::json_schema,
            run,
        }
    }

    /// Picks the kind that `node` names, and refuses keys that neither it nor `Common` has.
    pub(crate) fn pick<'a, Common: DeserializeOwned>(
        kinds: &'a [Self],
        default: Option<&str>,
        node: &Node,
        params: &Params,
    ) -> Result<&'a Self> {
        let names = || kinds.iter().map(|kind| kind.name);
        let given: Option<String> = node
            .get("kind")
            .map(|kind| deserialize::read(kind, params))
            .transpose()?;
        let name = given.as_deref().or(default).ok_or_else(|| {
            problem!("the key `kind` is missing")
                .at(node.span)
                .help(format!("known: {}", names().collect::<Vec<_>>().join(", ")))
        })?;
        let kind = kinds.iter().find(|kind| kind.name == name);
        let kind =
            kind.ok_or_else(|| node.blame(Problem::unknown("kind", name, names()).key("kind")))?;
        deserialize::check_keys(
            node,
            &[&["kind"], (kind.keys)(), deserialize::names_of::<Common>()],
        )?;
        Ok(kind)
    }
}

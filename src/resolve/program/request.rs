//! All that a shader can be fed from.

use std::collections::{BTreeMap, BTreeSet};

use crate::case::values::OneOrMore;
use crate::input::node::Node;
use crate::picture::geometry::Size;
use crate::resolve::Context;
use crate::resolve::draw::{DrawKeys, Unset};
use crate::resolve::shapes::Attributes;
use crate::resolve::standard_attribute::StandardAttribute;
use crate::scene::Draw;
use crate::shader::request::Conventions;

/// Values for each instance by name, as the case writes them.
type InstanceAttributes = BTreeMap<String, Vec<OneOrMore<f64>>>;

pub(crate) struct LinkRequest<'a> {
    /// The draw's table, for the values that can only be read once their types are known.
    pub node: &'a Node,
    pub keys: &'a DrawKeys,
    /// Complete but for its program.
    pub draw: &'a Draw,
    pub attributes: &'a Attributes,
    pub context: &'a Context<'a>,
    pub target_size: Size,
    pub has_color_target: bool,
    /// No camera moves its vertices.
    pub in_clip_space: bool,
}

impl LinkRequest<'_> {
    pub(super) fn conventions(&self) -> Conventions {
        self.keys.conventions.unwrap_or_default()
    }

    /// Whether what the draw leaves out is zero, and no error.
    pub(super) fn fills_with_zeros(&self) -> bool {
        self.keys.unset == Some(Unset::Zero)
    }

    pub(super) fn instance_attributes(&self) -> &InstanceAttributes {
        static NONE: InstanceAttributes = BTreeMap::new();
        self.keys.instance_attributes.as_ref().unwrap_or(&NONE)
    }

    /// Everything that `inputs` may list.
    pub(super) fn attribute_names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::from(StandardAttribute::ALL.map(StandardAttribute::name));
        names.extend(self.attributes.keys().map(String::as_str));
        names.extend(self.instance_attributes().keys().map(String::as_str));
        names
    }
}

//! `[permutations]`: each combination of its values is a case of its own.

use std::collections::HashSet;

use crate::base::limits;
use crate::base::problem::{Problem, Result, problem};
use crate::input::node::{Entry, Node, Value};

pub(crate) const KEY: &str = "permutations";

/// A label is a file's name, which most systems keep under 255 bytes. The rest is for `@frame-N` and a variant.
const MOST_LABEL_BYTES: usize = 160;

const NAMING_HELP: &str =
    "give the values names, as in `tint = { warm = \"#f80\", cold = \"#08f\" }`";

/// A value for each permuted parameter.
#[derive(Clone, Default)]
pub(crate) struct Combination<'a> {
    /// As in `filter=linear,zoom=2`.
    pub label: String,
    pub values: Vec<(&'a str, &'a Node)>,
}

/// One value of a parameter, and what a label calls it.
struct Choice<'a> {
    name: String,
    node: &'a Node,
}

/// Empty if the case has no permutations.
pub(crate) fn combinations(root: &Node) -> Result<Vec<Combination<'_>>> {
    let Some(table) = root.get(KEY) else {
        return Ok(Vec::new());
    };
    let mut axes: Vec<&Entry> = root.table(KEY)?.iter().collect();
    if axes.is_empty() {
        let problem = problem!("[{KEY}] is empty; it should list values for a parameter");
        return Err(problem.at(table.span));
    }
    // So that moving a line renames no golden.
    axes.sort_by_key(|axis| &axis.key);

    let mut combinations = vec![Combination::default()];
    for axis in axes {
        combinations =
            with_axis(&combinations, axis).map_err(|problem| problem.at(axis.node.span))?;
    }
    Ok(combinations)
}

/// The one with this label. `None` for a case that has no permutations.
pub(super) fn chosen<'a>(root: &'a Node, label: Option<&str>) -> Result<Option<Combination<'a>>> {
    let mut all = combinations(root)?;
    if let Some(place) = all.iter().position(|one| Some(one.label.as_str()) == label) {
        return Ok(Some(all.swap_remove(place)));
    }

    let problem = match (label, all.first()) {
        (None, None) => return Ok(None),
        (Some(label), _) => {
            Problem::unknown("permutation", label, all.iter().map(|one| &one.label))
        }
        (None, Some(first)) => {
            problem!("this file is {} cases, one for each permutation", all.len()).help(format!(
                "name one, with /{} in the place of .toml",
                first.label
            ))
        }
    };
    Err(problem.key(KEY))
}

fn with_axis<'a>(so_far: &[Combination<'a>], axis: &'a Entry) -> Result<Vec<Combination<'a>>> {
    let choices = choices(axis)?;
    let count = so_far.len() as u64 * choices.len() as u64;
    limits::check(KEY, count, limits::PERMUTATIONS)?;

    let mut combinations = Vec::new();
    for combination in so_far {
        for choice in &choices {
            combinations.push(combination.with(&axis.key, choice)?);
        }
    }
    Ok(combinations)
}

impl<'a> Combination<'a> {
    fn with(&self, parameter: &'a str, choice: &Choice<'a>) -> Result<Self> {
        let mut longer = self.clone();
        if !longer.label.is_empty() {
            longer.label.push(',');
        }
        longer.label += &format!("{}={}", file_safe(parameter), choice.name);
        longer.values.push((parameter, choice.node));

        if longer.label.len() > MOST_LABEL_BYTES {
            return Err(
                problem!("the values are too long for the name of a golden").help(NAMING_HELP)
            );
        }
        Ok(longer)
    }
}

fn choices(axis: &Entry) -> Result<Vec<Choice<'_>>> {
    let key = &axis.key;
    let is_range = axis.node.get("from").is_some() && axis.node.get("to").is_some();
    let choices: Vec<Choice<'_>> = match &axis.node.value {
        Value::List(items) => items
            .iter()
            .map(|node| Choice::new(&node.to_string(), node))
            .collect(),
        Value::Table(_) if is_range => {
            return Err(
                problem!("`{key}` is a range, where its values must be listed")
                    .help("a range goes under [sweep], which has one golden for all its points"),
            );
        }
        Value::Table(named) => named
            .iter()
            .map(|entry| Choice::new(&entry.key, &entry.node))
            .collect(),
        _ => {
            return Err(problem!(
                "`{key}` must list its values, and is {}",
                axis.node.kind()
            ));
        }
    };
    if choices.is_empty() {
        return Err(problem!("`{key}` lists no values"));
    }

    // Some file systems ignore letter case.
    let mut names = HashSet::new();
    for Choice { name, node } in &choices {
        if !names.insert(name.to_lowercase()) {
            let problem = problem!("two values of `{key}` would share the golden `{key}={name}`");
            return Err(problem
                .at(node.span)
                .help(format!("remove one, or {NAMING_HELP}")));
        }
    }
    Ok(choices)
}

impl<'a> Choice<'a> {
    fn new(spelt: &str, node: &'a Node) -> Self {
        Self {
            name: file_safe(spelt),
            node,
        }
    }
}

/// `[1, 2]` gives `1_2`, and `#f80` gives `f80`.
fn file_safe(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-+._".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    // Windows drops a dot from the end of a name.
    words.join("_").trim_matches('.').to_owned()
}

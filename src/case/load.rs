//! Reads a case from its file, and refuses one that could not be checked as written.

use std::path::Path;
use std::rc::Rc;

use super::files::Files;
use super::header::{About, FrameKeys, SECTIONS};
use super::sequence::{self, RecordedInput};
use super::suite::Suite;
use super::values::Literal;
use super::{Case, GoldenMode, golden_name};
use crate::base::problem::{Result, problem, require};
use crate::input::deserialize::{self, Keys, names_of};
use crate::input::node::Node;
use crate::input::params::{Params, is_identifier};
use crate::input::source::Source;
use crate::results::Setting;

/// The names that `[frames]` gives to expressions.
const SEQUENCE_NAMES: [&str; 2] = ["frame", "time"];

impl Case {
    pub(crate) fn load(suite: Rc<Suite>, path: &Path, settings: &[Setting]) -> Result<Self> {
        let files = Files::new(suite);
        // A link could lead out of the repository.
        if path.is_symlink() {
            files.check_readable(path)?;
        }
        files.suite.check_own_name(path)?;

        let source = Source::read(path)?;
        let case = Self::parse(files, source, settings)?;
        if case.golden_mode() != GoldenMode::Off {
            golden_name::check_unclaimed(&case)?;
        }
        Ok(case)
    }

    pub(crate) fn parse(files: Files, source: Source, settings: &[Setting]) -> Result<Self> {
        let root = Node::parse(&source)?;
        let fixed = FixedParts::read(&root, settings)
            .map_err(|problem| source.locate(root.blame(problem)))?;

        let case = Self {
            name: files.suite.case_name(&source.path),
            source,
            root,
            files,
            about: fixed.about,
            settings: fixed.settings,
            written: fixed.written,
            inputs: fixed.inputs,
        };
        validate(&case).map_err(|problem| case.locate(problem))?;
        Ok(case)
    }
}

/// The parts of a case that are read once, and not again for each frame.
struct FixedParts {
    written: Params,
    settings: Vec<Setting>,
    about: About,
    inputs: Vec<RecordedInput>,
}

impl FixedParts {
    fn read(root: &Node, all_settings: &[Setting]) -> Result<Self> {
        let written = written_params(root)?;

        // One `--set` serves many cases, and not all of them have its parameter.
        let mut params = written.clone();
        let mut settings = Vec::new();
        for setting in all_settings {
            if written.get(&setting.name).is_some() {
                params.apply(setting);
                settings.push(setting.clone());
            }
        }

        let about: About = deserialize::read_part(root, &params)?;
        let inputs = match (&about.frames, root.get("frames")) {
            (Some(keys), Some(table)) => sequence::recorded_inputs(keys, table, &params)
                .map_err(|problem| table.blame(problem))?,
            _ => Vec::new(),
        };

        Ok(Self {
            written,
            settings,
            about,
            inputs,
        })
    }
}

fn written_params(root: &Node) -> Result<Params> {
    let top_level = [names_of::<About>(), names_of::<FrameKeys>(), SECTIONS];
    deserialize::check_keys(root, &top_level)?;

    let mut params = Params::default();
    for entry in root.table("params")? {
        check_parameter_name(&entry.key, &top_level)
            .map_err(|problem| problem.at(entry.key_span))?;
        params.set(&entry.key, entry.node.clone());
    }
    Ok(params)
}

fn check_parameter_name(name: &str, top_level: &[Keys]) -> Result<()> {
    // TOML counts a key that is written below `[params]` as part of it, whatever was meant.
    if top_level.iter().any(|keys| keys.contains(&name)) {
        return Err(
            problem!("`{name}` is a top-level key, so it cannot be a parameter")
                .help("move it above [params], or give the parameter another name"),
        );
    }
    if SEQUENCE_NAMES.contains(&name) {
        return Err(
            problem!("`{name}` is set by [frames], so it cannot be a parameter")
                .help("give it another name"),
        );
    }
    if !is_identifier(name) {
        return Err(
            problem!("expressions could not name the parameter `{name}`")
                .help("use letters, digits and _"),
        );
    }
    Ok(())
}

fn validate(case: &Case) -> Result<()> {
    check_overridden_names(case)?;

    // Only a failure shows it, which is too late to learn that it is missing.
    if case.about.skip.is_none() {
        case.reference_image()?;
    }

    check_sections(&case.root)?;
    check_top_level_keys(case)?;
    case.about
        .tolerance
        .validate(case.golden_mode())
        .map_err(|problem| problem.key("tolerance"))?;

    let checks_nothing = case.expects().is_empty() && case.golden_mode() == GoldenMode::Off;
    if checks_nothing && case.about.skip.is_none() {
        return Err(problem!("this case checks nothing")
            .key("golden")
            .help("add an [[expect]], or turn the golden on"));
    }
    Ok(())
}

/// `[bug]` and `[sweep]` may only name parameters.
fn check_overridden_names(case: &Case) -> Result<()> {
    let bug = case.root.table("bug")?;
    let sweep = case.root.table("sweep")?;

    for entry in bug.iter().chain(sweep) {
        case.written
            .lookup(&entry.key)
            .map_err(|problem| problem.at(entry.key_span))?;
    }
    Ok(())
}

/// Each is a table, or a list of tables, if it is there at all. What they hold is read later.
fn check_sections(root: &Node) -> Result<()> {
    root.table("texture")?;
    root.table("camera")?;
    root.tables("draw")?;
    root.tables("expect")?;
    Ok(())
}

fn check_top_level_keys(case: &Case) -> Result<()> {
    if let Some(reason) = &case.about.skip {
        require!(!is_blank(reason), "skip", "`skip` needs a reason");
    }
    if let Some(reason) = &case.about.xfail {
        require!(!is_blank(reason), "xfail", "`xfail` needs a reason");
    }

    if case.root.get("bug").is_some() {
        require!(
            case.has_bug(),
            "bug",
            "[bug] is empty; it should override at least one parameter"
        );
    }
    if case.root.get("image").is_some() {
        require!(
            case.root.get("renderer").is_none(),
            "renderer",
            "a case takes its frame from `image` or `renderer`, not both"
        );
    }
    Ok(())
}

fn is_blank(text: &Literal) -> bool {
    text.0.trim().is_empty()
}

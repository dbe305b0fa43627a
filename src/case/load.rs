//! Reads a case from its file, and refuses one that could not be checked as written.

use std::rc::Rc;

use super::files::Files;
use super::header::{About, FrameKeys, SECTIONS};
use super::sequence::{self, RecordedInput};
use super::strictness::{self, Strictness};
use super::suite::discover::CaseFile;
use super::suite::{self, Suite};
use super::{Case, GoldenMode, bases, doubts, golden_name, permutations};
use crate::base::problem::{Result, problem, require};
use crate::input::deserialize::{self, Keys, names_of};
use crate::input::node::Node;
use crate::input::params::{Params, is_identifier};
use crate::input::source::Source;
use crate::results::Setting;

/// The names that `[frames]` gives to expressions.
const SEQUENCE_NAMES: [&str; 2] = ["frame", "time"];

/// Top-level keys that a parameter may be named after all the same, since cases had such parameters first.
const UNRESERVED_KEYS: Keys = &[bases::KEY, permutations::KEY, "buffer"];

impl Case {
    pub(crate) fn load(suite: Rc<Suite>, file: &CaseFile, settings: &[Setting]) -> Result<Self> {
        let files = Files::new(suite);
        let path = &file.path;
        if file.form.is_picture() {
            let no_keys = Source::decode(path, &[])?;
            return Self::parse(files, file, no_keys, settings);
        }

        // A link could lead out of the repository.
        if path.is_symlink() {
            files.check_readable(path)?;
        }
        files.suite.check_own_name(path)?;

        let case = Self::parse(files, file, Source::read(path)?, settings)?;
        if case.golden_mode() != GoldenMode::Off {
            golden_name::check_unclaimed(&case)?;
        }
        Ok(case)
    }

    /// `source` is the text of `file`, today's or that of another time.
    pub(crate) fn parse(
        files: Files,
        file: &CaseFile,
        source: Source,
        settings: &[Setting],
    ) -> Result<Self> {
        let (root, bases) = bases::read(&source, &files)?;
        let mut fixed = FixedParts::read(&root, file.label(), settings)
            .map_err(|problem| bases.locate(&source, root.blame(problem)))?;
        strictness::adopt_reasons(&files.suite, file, &mut fixed.about);

        let case = Self {
            name: file.name.clone(),
            form: file.form.clone(),
            strictness: Strictness::of(&files.suite, file, &fixed.about),
            source,
            bases,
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

    /// Such a case can still be drawn and looked at, which is how it gets its first assertions.
    pub(crate) fn refuse_if_it_checks_nothing(&self) -> Result<()> {
        check_has_checks(self).map_err(|problem| self.locate(problem))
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
    fn read(root: &Node, label: Option<&str>, all_settings: &[Setting]) -> Result<Self> {
        let written = written_params(root, label)?;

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

/// `label` is that of the permutation.
fn written_params(root: &Node, label: Option<&str>) -> Result<Params> {
    let top_level = [names_of::<About>(), names_of::<FrameKeys>(), SECTIONS];
    deserialize::check_keys(root, &[&top_level[..], &[UNRESERVED_KEYS]].concat())?;

    let mut params = Params::default();
    for entry in root
        .table("params")?
        .iter()
        .chain(root.table(permutations::KEY)?)
    {
        check_parameter_name(&entry.key, &top_level)
            .map_err(|problem| problem.at(entry.key_span))?;
    }
    for entry in root.table("params")? {
        params.set(&entry.key, entry.node.clone());
    }
    if let Some(combination) = permutations::chosen(root, label)? {
        for (name, value) in combination.values {
            params.set(name, value.clone());
        }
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
    doubts::check_permuted_names(case)?;

    // Only a failure shows it, which is too late to learn that it is missing.
    if case.about.skip.is_none() {
        case.reference_image()?;
    }

    check_sections(&case.root)?;
    check_top_level_keys(case)?;
    case.about
        .tolerance
        .validate(case.golden_mode())
        .map_err(|problem| problem.key("tolerance"))
}

fn check_has_checks(case: &Case) -> Result<()> {
    let checks_nothing = case.expects().is_empty() && case.golden_mode() == GoldenMode::Off;
    if checks_nothing && case.about.skip.is_none() {
        let help = if case.is_picture() {
            "a frame in a folder has only its golden; its [[override]] may `skip` it instead"
        } else {
            "add an [[expect]], or turn the golden on"
        };
        return Err(problem!("this case checks nothing")
            .key("golden")
            .help(help));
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
    root.table("buffer")?;
    root.table("camera")?;
    root.tables("draw")?;
    root.tables("expect")?;
    Ok(())
}

fn check_top_level_keys(case: &Case) -> Result<()> {
    suite::check_reasons(case.about.skip.as_ref(), case.about.xfail.as_ref())?;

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

//! A suite's root and folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use toml::de::DeTable;

use super::ShaderFolders;
use super::config::Config;
use super::discover::CaseFile;
use super::overrides::Override;
use super::{FrameFolder, SuiteFlags};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::GoldenMode;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;
use crate::input::source::Source;

pub(crate) const CONFIG_FILE: &str = "rendercheck.toml";

pub(super) const DEFAULT_CASES: &str = "cases";
const DEFAULT_GOLDEN: &str = "golden";
const DEFAULT_REPORTS: &str = "reports";

/// A case that goes this long without finishing a frame is taken to hang.
const DEFAULT_TIMEOUT_SECONDS: f64 = 60.0;

/// The TOML cases below a root, or one folder of frames there. The two share a configuration and a report.
#[derive(Clone, Debug)]
pub(crate) struct Suite {
    pub root: PathBuf,
    pub cases: PathBuf,
    pub golden: PathBuf,
    pub reports: PathBuf,
    pub config: Arc<Config>,
    pub flags: SuiteFlags,
    /// With this, `golden` is that folder's.
    pub frames: Option<FrameFolder>,
    /// The folder of the unpacked bundle that this suite is, outside which it may read nothing.
    pub sealed: Option<PathBuf>,
}

impl Suite {
    /// The root of the suite that holds the cases in `folder`.
    pub(crate) fn root_of(folder: &Path) -> PathBuf {
        for above in folder.ancestors() {
            if above.join(CONFIG_FILE).is_file() {
                return above.to_owned();
            }
        }

        let cases = folder
            .ancestors()
            .find(|above| above.ends_with(DEFAULT_CASES));
        cases.and_then(Path::parent).unwrap_or(folder).to_owned()
    }

    pub(crate) fn open(root: &Path) -> Result<Self> {
        let path = root.join(CONFIG_FILE);
        if !path.exists() {
            return Self::with_config(root, Config::default());
        }

        let source = Source::read(&path)?;
        let node = Node::parse(&source)?;
        Self::configured(root, &node, &source).map_err(|problem| source.locate(node.blame(problem)))
    }

    fn configured(root: &Path, node: &Node, source: &Source) -> Result<Self> {
        // Their own errors say to use double brackets.
        let override_tables = node.tables("override")?;
        let images_tables = node.tables("images")?;
        let mut config: Config = deserialize::read(node, &Params::default())?;

        for entry in node.table("renderer")? {
            let checked = config.renderer[&entry.key].validate(&entry.key, root);
            checked.map_err(|problem| entry.node.blame(problem))?;
        }
        for (entry, table) in config.overrides.iter_mut().zip(override_tables) {
            entry.validate().map_err(|problem| table.blame(problem))?;
            let patterns = table.get("match").unwrap_or(table);
            entry.location = Some(source.location(patterns.span));
        }

        let suite = Self::with_config(root, config)?;
        for (place, table) in images_tables.iter().enumerate() {
            let checked = suite.check_images_entry(place);
            checked.map_err(|problem| table.blame(problem))?;
        }
        Ok(suite)
    }

    /// Refuses a variant that the configuration does not list, if it lists any.
    pub(crate) fn with_flags(self, flags: SuiteFlags) -> Result<Self> {
        if let Some(variant) = &flags.variant
            && let Some(known) = &self.config.variants
            && !known.contains(variant)
        {
            let known = known.iter().map(ToString::to_string);
            return Err(Problem::unknown("variant", variant.as_str(), known));
        }
        Ok(Self { flags, ..self })
    }

    /// In the order written.
    pub(crate) fn overrides_of(
        &self,
        case: &CaseFile,
    ) -> impl DoubleEndedIterator<Item = &Override> {
        let overrides = self.config.overrides.iter();
        overrides.filter(|entry| entry.applies_to(case))
    }

    /// A folder's frames have no scene and no assertions, so a default that needs those is not theirs.
    pub(crate) fn default_mode(&self) -> GoldenMode {
        match self.config.golden {
            GoldenMode::Portable | GoldenMode::Off if self.frames.is_some() => GoldenMode::Exact,
            mode => mode,
        }
    }

    /// Where the suite's reports are, as far as a configuration that may be broken tells.
    pub(crate) fn reports_of(root: &Path) -> PathBuf {
        let written = written_reports_folder(&root.join(CONFIG_FILE));
        resolve(root, written.as_deref().unwrap_or(DEFAULT_REPORTS))
    }

    pub(crate) fn with_config(root: &Path, config: Config) -> Result<Self> {
        let folders = &config.folders;
        let suite = Self {
            root: root.to_owned(),
            cases: resolve(root, folders.cases.as_deref().unwrap_or(DEFAULT_CASES)),
            golden: resolve(root, folders.golden.as_deref().unwrap_or(DEFAULT_GOLDEN)),
            reports: resolve(root, folders.reports.as_deref().unwrap_or(DEFAULT_REPORTS)),
            config: Arc::new(config),
            flags: SuiteFlags::default(),
            frames: None,
            sealed: None,
        };

        suite.check_written_folders()?;
        suite.config.validate()?;
        Ok(suite)
    }

    /// Pruning and cleaning these two folders must never reach anything else.
    fn check_written_folders(&self) -> Result<()> {
        let golden_holds_more = holds_any(&self.golden, [&self.root, &self.cases, &self.reports]);
        let reports_hold_more = holds_any(&self.reports, [&self.root, &self.cases, &self.golden]);
        if golden_holds_more || reports_hold_more {
            let problem = problem!("the golden and reports folders must be folders of their own");
            return Err(problem.key("folders"));
        }
        Ok(())
    }

    /// The suite at `root` in a bundle that was unpacked to `folder`.
    ///
    /// No configuration comes from a bundle, so it has no commands and no further paths to read.
    pub(crate) fn in_bundle(folder: &Path, root: &Path, shaders: ShaderFolders) -> Result<Self> {
        let config = Config {
            shader_paths: shaders.shader_paths,
            shader_packages: shaders.shader_packages,
            ..Config::default()
        };
        let mut suite = Self::with_config(root, config)?;
        suite.sealed = Some(folder.to_owned());
        Ok(suite)
    }

    /// What `golden` is, unless this is a folder of frames.
    pub(crate) fn golden_folder_of_cases(&self) -> PathBuf {
        let written = self.config.folders.golden.as_deref();
        resolve(&self.root, written.unwrap_or(DEFAULT_GOLDEN))
    }

    /// In the order that they are searched.
    pub(crate) fn shader_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for written in &self.config.shader_paths {
            folders.push(resolve(&self.root, written));
        }
        folders.push(self.root.join("shaders"));
        folders
    }

    /// Each with its name.
    pub(crate) fn shader_packages(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let packages = self.config.shader_packages.iter();
        packages.map(|(name, written)| (name.clone(), resolve(&self.root, written)))
    }

    /// `asked` is in seconds, and overrides the configuration.
    pub(crate) fn timeout(&self, asked: Option<f64>) -> Duration {
        let seconds = asked.or(self.config.timeout);
        Duration::from_secs_f64(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS))
    }
}

fn holds_any(folder: &Path, others: [&Path; 3]) -> bool {
    others.iter().any(|other| other.starts_with(folder))
}

/// `folders.reports`, even from a file that has errors elsewhere.
fn written_reports_folder(config_file: &Path) -> Option<String> {
    let source = Source::read(config_file).ok()?;
    let (table, _errors) = DeTable::parse_recoverable(&source.text);

    let folders = table.get_ref().get("folders")?;
    let reports = folders.get_ref().get("reports")?;
    reports.get_ref().as_str().map(str::to_owned)
}

/// Paths written on Windows work everywhere.
pub(crate) fn resolve(base: &Path, written: &str) -> PathBuf {
    paths::absolute(&base.join(written.replace('\\', "/")))
}

//! A suite's root and folders.

use std::path::{Path, PathBuf};

use super::config::Config;
use crate::base::paths;
use crate::base::problem::{Result, problem, require};
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;
use crate::input::source::Source;

pub(crate) const CONFIG_FILE: &str = "rendercheck.toml";

#[derive(Debug)]
pub(crate) struct Suite {
    pub root: PathBuf,
    pub cases: PathBuf,
    pub golden: PathBuf,
    pub reports: PathBuf,
    pub config: Config,
    /// The folder of the unpacked bundle that this suite is, outside which it may read nothing.
    pub sealed: Option<PathBuf>,
}

impl Suite {
    /// The root of the suite that holds the cases in `folder`.
    pub(crate) fn root_of(folder: &Path) -> PathBuf {
        let configured = folder
            .ancestors()
            .find(|above| above.join(CONFIG_FILE).is_file());
        let by_name = || {
            folder
                .ancestors()
                .find(|above| above.ends_with("cases"))
                .and_then(Path::parent)
        };
        configured.or_else(by_name).unwrap_or(folder).to_owned()
    }

    pub(crate) fn open(root: &Path) -> Result<Self> {
        let path = root.join(CONFIG_FILE);
        if !path.exists() {
            return Self::with_config(root, Config::default());
        }
        let source = Source::read(&path)?;
        let node = Node::parse(&source)?;
        let suite = deserialize::read(&node, &Params::default())
            .and_then(|config| Self::with_config(root, config));
        suite.map_err(|problem| source.locate(node.blame(problem)))
    }

    /// Where the suite's reports are, as far as a configuration that may be broken tells.
    pub(crate) fn reports_of(root: &Path) -> PathBuf {
        let text = Source::read(&root.join(CONFIG_FILE))
            .map(|source| source.text)
            .unwrap_or_default();
        let (table, _) = toml::de::DeTable::parse_recoverable(&text);
        let folders = table.get_ref().get("folders");
        let written =
            folders.and_then(|folders| folders.get_ref().get("reports")?.get_ref().as_str());
        resolve(root, written.unwrap_or("reports"))
    }

    pub(crate) fn with_config(root: &Path, config: Config) -> Result<Self> {
        let folder = |given: &Option<String>, default: &str| {
            resolve(root, given.as_deref().unwrap_or(default))
        };
        let cases = folder(&config.folders.cases, "cases");
        let golden = folder(&config.folders.golden, "golden");
        let reports = folder(&config.folders.reports, "reports");
        // Pruning and cleaning must never reach anything else.
        for (written, other) in [(&golden, &reports), (&reports, &golden)] {
            if [root, &cases, other]
                .iter()
                .any(|kept| kept.starts_with(written))
            {
                return Err(problem!(
                    "the golden and reports folders must be folders of their own"
                )
                .key("folders"));
            }
        }
        let usable =
            |seconds: Option<f64>| seconds.is_none_or(|seconds| seconds > 0.0 && seconds <= 1e6);
        require!(
            usable(config.timeout),
            "timeout",
            "`timeout` must be more than 0 and at most 1000000 seconds"
        );
        for (name, renderer) in &config.renderer {
            require!(
                !renderer.command.is_empty(),
                "renderer",
                "the `command` of renderer `{name}` is empty"
            );
            require!(
                usable(renderer.timeout),
                "renderer",
                "the `timeout` of renderer `{name}` must be more than 0 and at most 1000000 seconds"
            );
        }
        Ok(Self {
            root: root.to_owned(),
            cases,
            golden,
            reports,
            config,
            sealed: None,
        })
    }

    /// The suite at `root` in a bundle that was unpacked to `folder`.
    ///
    /// No configuration comes from a bundle, so it has no commands and no further paths to read.
    pub(crate) fn in_bundle(folder: &Path, root: &Path, shader_paths: Vec<String>) -> Result<Self> {
        let config = Config {
            shader_paths,
            ..Config::default()
        };
        Ok(Self {
            sealed: Some(folder.to_owned()),
            ..Self::with_config(root, config)?
        })
    }

    /// The case's path below the cases folder, else below the root, without `.toml`.
    pub(crate) fn case_name(&self, path: &Path) -> String {
        let base = if path.starts_with(&self.cases) {
            &self.cases
        } else {
            &self.root
        };
        paths::relative(&path.with_extension(""), base)
    }

    /// A case outside the cases folder must not take the golden of one inside it.
    pub(crate) fn check_own_name(&self, path: &Path) -> Result<()> {
        let owner = (!path.starts_with(&self.cases))
            .then(|| self.case_file(&self.case_name(path)))
            .flatten();
        match owner
            .filter(|owner| dunce::canonicalize(owner).ok() != dunce::canonicalize(path).ok())
        {
            Some(owner) => Err(problem!(
                "it has the same name as {}, so they would share one golden",
                paths::shown(&owner)
            )
            .help("rename one of them")),
            None => Ok(()),
        }
    }

    /// The file of the case with this name, whether or not it can be read.
    pub(crate) fn case_file(&self, name: &str) -> Option<PathBuf> {
        let files = [&self.cases, &self.root].map(|base| base.join(format!("{name}.toml")));
        let exact = files
            .iter()
            .find(|file| file.symlink_metadata().is_ok())
            .cloned();
        exact.or_else(|| files.iter().find_map(|file| paths::other_letter_case(file)))
    }

    pub(crate) fn shader_folders(&self) -> Vec<PathBuf> {
        let configured = self
            .config
            .shader_paths
            .iter()
            .map(|path| resolve(&self.root, path));
        configured.chain([self.root.join("shaders")]).collect()
    }

    fn repository(&self) -> Option<&Path> {
        let is_top = |folder: &&Path| {
            [".git", ".hg", ".svn", ".jj"]
                .iter()
                .any(|marker| folder.join(marker).exists())
        };
        self.root.ancestors().find(is_top)
    }

    /// Tells it from the other suites of its repository, in any checkout.
    pub(crate) fn place_in_repository(&self) -> Option<String> {
        Some(format!(
            "./{}",
            paths::relative(&self.root, self.repository()?)
        ))
    }

    /// The repository and the configured paths, with links resolved.
    pub(crate) fn readable_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.sealed.as_ref().unwrap_or(&self.root).clone()];
        if self.sealed.is_none() {
            folders.extend(self.repository().map(Path::to_owned));
            let configured = self
                .config
                .read_paths
                .iter()
                .chain(&self.config.shader_paths)
                .chain(&self.config.folders.cases);
            folders.extend(configured.map(|path| resolve(&self.root, path)));
        }
        folders
            .iter()
            .filter_map(|folder| dunce::canonicalize(folder).ok())
            .collect()
    }

    pub(crate) fn timeout(&self, asked: Option<f64>) -> std::time::Duration {
        std::time::Duration::from_secs_f64(asked.or(self.config.timeout).unwrap_or(60.0))
    }
}

/// Paths written on Windows work everywhere.
pub(crate) fn resolve(base: &Path, written: &str) -> PathBuf {
    paths::absolute(&base.join(written.replace('\\', "/")))
}

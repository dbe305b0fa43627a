//! A `[renderer.NAME]`, and the command line that it comes to.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::once::OneRun;
use super::{SignOfLife, placeholders};
use crate::base::problem::{Problem, Result, problem};
use crate::base::process::WORKER_VARIABLE;
use crate::case::suite::config::CommandKeys;
use crate::case::suite::{RendererFile, Suite};
use crate::render::gpu::ORIGINAL_ENVIRONMENT;

#[derive(Clone, Copy)]
pub(crate) struct DeclaredRenderer<'a> {
    pub(super) name: &'a str,
    pub(super) keys: &'a CommandKeys,
    /// The suite's root, where the command runs.
    pub(super) root: &'a Path,
    pub(super) time_limit: Duration,
}

/// A command that is ready to be run.
pub(super) struct Launch {
    pub command: Command,
    pub files: Vec<RendererFile>,
}

impl<'a> DeclaredRenderer<'a> {
    /// Its own `timeout` wins over `timeout`, which is in seconds, and that over the suite's.
    pub(crate) fn find(suite: &'a Suite, name: &str, timeout: Option<f64>) -> Result<Self> {
        if suite.sealed.is_some() {
            return Err(problem!(
                "a replay runs no command, so the renderer `{name}` cannot draw again"
            ));
        }
        let declared = &suite.config.renderer;
        if declared.is_empty() {
            let help = format!("declare its `command` under [renderer.{name}] in rendercheck.toml");
            return Err(problem!("unknown renderer `{name}`").help(help));
        }
        let Some((name, keys)) = declared.get_key_value(name) else {
            return Err(Problem::unknown("renderer", name, declared.keys()));
        };
        Ok(Self {
            name,
            keys,
            root: &suite.root,
            time_limit: suite.timeout(keys.timeout.or(timeout)),
        })
    }

    /// Runs it once, to write a whole folder of frames.
    pub(crate) fn fill_folder(self, folder: &Path, alive: SignOfLife<'_>) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|error| Problem::io("create", folder, &error))?;
        let launch = self.launch(&|name| match name {
            "output" => Ok(folder.display().to_string()),
            _ => Err(
                problem!("it fills a whole folder, so its command has no {{{name}}}")
                    .help("{output} is the folder"),
            ),
        });
        let ended = launch.and_then(|launch| OneRun::start(self, launch.command)?.finish(alive));
        ended.map(drop).map_err(|problem| self.blamed(problem))
    }

    /// `value_of` gives the value of a placeholder.
    pub(super) fn launch(self, value_of: &dyn Fn(&str) -> Result<String>) -> Result<Launch> {
        let mut arguments = Vec::new();
        for argument in &self.keys.command[1..] {
            arguments.push(placeholders::fill(&argument.0, value_of)?);
        }

        let mut command = match self.keys.program_path(self.root) {
            Some(path) => Command::new(path),
            None => Command::new(self.program()),
        };
        command.args(&arguments).current_dir(self.root);
        // It must not inherit the drivers that were chosen here, nor take itself for a worker.
        command.env_clear();
        command.envs(ORIGINAL_ENVIRONMENT.iter().cloned());
        command.env_remove(WORKER_VARIABLE);
        for (name, value) in &self.keys.env {
            command.env(name, placeholders::fill(&value.0, value_of)?);
        }

        let files = self.keys.files(self.root, &arguments);
        Ok(Launch { command, files })
    }

    /// It is taken as written, so that no parameter of a case can choose it.
    fn program(self) -> &'a str {
        &self.keys.command[0].0
    }

    pub(super) fn cannot_start(self, error: &std::io::Error) -> Problem {
        problem!("cannot run {}: {error}", self.program())
            .help("build it first, or correct `command` in rendercheck.toml")
    }

    pub(super) fn blamed(self, problem: Problem) -> Problem {
        problem.context(format!("renderer `{}`", self.name))
    }
}

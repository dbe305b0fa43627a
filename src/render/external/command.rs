//! A renderer that runs the user's command once for each frame.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use super::placeholders::Placeholders;
use super::program::{self, Watcher};
use crate::base::problem::{Problem, Result, problem};
use crate::base::process::WORKER_VARIABLE;
use crate::base::{limits, paths, timing};
use crate::case::suite::config::CommandKeys;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::picture::geometry::Size;
use crate::picture::{Frame, decode};
use crate::render::gpu::ORIGINAL_ENVIRONMENT;
use crate::render::{Capture, Job, Renderer};
use crate::results::AdapterInfo;

/// How long a worker waits before it asks again whether it is its turn.
const TURN_POLL: Duration = Duration::from_millis(20);

pub(crate) struct CommandRenderer<'a> {
    name: &'a str,
    keys: &'a CommandKeys,
    /// The suite's root, where the command runs.
    root: &'a Path,
    time_limit: Duration,
    watcher: Watcher<'a>,
}

impl<'a> CommandRenderer<'a> {
    /// The one that the suite declares by this name. Its own `timeout` wins over `time_limit`.
    pub(crate) fn declared(
        suite: &'a Suite,
        name: &'a str,
        time_limit: Duration,
        watcher: Watcher<'a>,
    ) -> Result<Self> {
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
        let Some(keys) = declared.get(name) else {
            return Err(Problem::unknown("renderer", name, declared.keys()));
        };
        let time_limit = keys.timeout.map_or(time_limit, Duration::from_secs_f64);
        Ok(Self {
            name,
            keys,
            root: &suite.root,
            time_limit,
            watcher,
        })
    }

    fn run(&self, job: Job<'_>) -> Result<Frame> {
        let scratch = tempfile::tempdir()
            .map_err(|error| Problem::io("create a folder in", &std::env::temp_dir(), &error))?;
        let output = self.output_path(scratch.path());
        let command = self.command(&Placeholders::new(job, &output, scratch.path()))?;

        let _turn = self.take_turn();
        let before = modified(&output);
        let printed = program::run_to_end(command, self.program(), self.time_limit, self.watcher)?;
        let after = modified(&output);
        if after.is_none() {
            return Err(problem!("it wrote no frame{printed}")
                .help("it must write the file that `{output}` names"));
        }
        if after == before {
            let shown = paths::shown(&output);
            return Err(problem!(
                "{shown} is stale: the program did not write it again{printed}"
            ));
        }

        let bytes = paths::read(&output, limits::FILE_BYTES)?;
        self.decode(&bytes, &output, job.invocation.size)
            .map_err(|mut problem| {
                problem.message += &printed;
                problem
            })
    }

    /// It is taken as written, so that no parameter of a case can choose it.
    fn program(&self) -> &str {
        &self.keys.command[0].0
    }

    fn output_path(&self, scratch: &Path) -> PathBuf {
        if let Some(fixed) = &self.keys.output {
            return self.root.join(fixed);
        }
        let extension = match &self.keys.extension {
            Some(written) => written.trim_start_matches('.'),
            None if self.keys.raw.is_some() => "raw",
            None => "png",
        };
        scratch.join(format!("frame.{extension}"))
    }

    fn command(&self, placeholders: &Placeholders<'_>) -> Result<Command> {
        let program = self.program();
        let mut command = if program.contains(['/', '\\']) {
            Command::new(self.root.join(program.replace('\\', "/")))
        } else {
            Command::new(program)
        };
        command.current_dir(self.root);
        // It must not inherit the drivers that were chosen here, nor take itself for a worker.
        command.env_clear();
        command.envs(ORIGINAL_ENVIRONMENT.iter().cloned());
        command.env_remove(WORKER_VARIABLE);
        for argument in &self.keys.command[1..] {
            command.arg(placeholders.fill(&argument.0)?);
        }
        for (name, value) in &self.keys.env {
            command.env(name, placeholders.fill(&value.0)?);
        }
        Ok(command)
    }

    /// Workers take turns at a program that always writes the same file.
    fn take_turn(&self) -> Option<File> {
        self.keys.output.as_ref()?;
        let lock = File::open(self.root.join(CONFIG_FILE)).ok()?;
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            // A sign of life, so that waiting is not taken for a hang.
            (self.watcher)(None);
            std::thread::sleep(TURN_POLL);
        }
        Some(lock)
    }

    fn decode(&self, bytes: &[u8], path: &Path, stated: Option<Size>) -> Result<Frame> {
        let frame = match &self.keys.raw {
            Some(raw) => raw.decode(bytes, stated)?,
            None => decode::decode(bytes, path)?,
        };
        if let Some(size) = stated
            && size != frame.size()
        {
            return Err(problem!(
                "it drew {}, but the case's size is {size}",
                frame.size()
            ));
        }
        Ok(frame)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl Renderer for CommandRenderer<'_> {
    fn finish(&mut self, jobs: &[Job<'_>]) -> Vec<Result<Capture>> {
        let mut captures = Vec::new();
        for job in jobs {
            let _scope = timing::scope("external");
            captures.push(match self.run(*job) {
                Ok(frame) => Ok(frame.into()),
                Err(problem) => Err(problem.context(format!("renderer `{}`", self.name))),
            });
        }
        captures
    }

    fn adapter(&self) -> Option<&AdapterInfo> {
        None
    }
}

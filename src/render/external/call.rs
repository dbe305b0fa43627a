//! One frame that a user's program has been asked for. Several may be under way at once.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::engine::{OutputFile, Ticket};
use super::once::OneRun;
use super::placeholders::Placeholders;
use super::{DeclaredRenderer, Engines, SignOfLife};
use crate::base::problem::{Problem, Result, problem};
use crate::base::stamp::FileStamp;
use crate::base::{limits, paths, programs, timing};
use crate::case::files::Files;
use crate::disk;
use crate::picture::geometry::Size;
use crate::picture::{Frame, decode};
use crate::render::Job;

/// While one frame of an engine is checked, it draws the next.
const CALLS_TO_AN_ENGINE: usize = 2;

pub(crate) struct Call<'a> {
    // First, so that a call which is given up ends its program before its folder goes.
    progress: CallProgress,
    output: Output<'a>,
}

enum CallProgress {
    Running(OneRun),
    Asked(Ticket),
    Done(Frame),
}

/// What is expected of the program.
struct Output<'a> {
    renderer: DeclaredRenderer<'a>,
    file: Rc<OutputFile>,
    /// The size that the case states.
    size: Option<Size>,
}

impl<'a> Call<'a> {
    /// `files` is told of the renderer's scripts.
    pub(crate) fn begin(
        renderer: DeclaredRenderer<'a>,
        job: Job<'_>,
        files: &Files,
        engines: &mut Engines,
        alive: SignOfLife<'_>,
    ) -> Result<Self> {
        let _scope = timing::scope("external");
        let output = Output::new(renderer, job)?;
        let placeholders = Placeholders::new(job, &output.file.path, output.file.scratch.path());
        let progress = if renderer.keys.serve {
            let request = placeholders.request(renderer.keys.scene);
            let asked = request.and_then(|request| {
                engines.ask(renderer, request, output.file.clone(), files, alive)
            });
            asked.map(CallProgress::Asked)
        } else {
            output.run_command(&placeholders, files, alive)
        };
        let progress = progress.map_err(|problem| renderer.blamed(problem))?;
        Ok(Self { progress, output })
    }

    /// Whether another call may begin after this one, with `under_way` not yet finished and `cores` to spare.
    pub(crate) fn leaves_room(
        &self,
        under_way: usize,
        cores: usize,
        alive: SignOfLife<'_>,
    ) -> bool {
        match &self.progress {
            CallProgress::Running(_) => under_way < cores,
            // After a failure the case is over, and the engine need not be started again for it.
            CallProgress::Asked(ticket) => {
                under_way < CALLS_TO_AN_ENGINE && ticket.answer(alive).is_ok()
            }
            CallProgress::Done(_) => false,
        }
    }

    pub(crate) fn finish(self, alive: SignOfLife<'_>) -> Result<Frame> {
        let _scope = timing::scope("external");
        let output = &self.output;
        let frame = match self.progress {
            CallProgress::Running(run) => run
                .finish(alive)
                .and_then(|printed| output.read(&|| printed.clone())),
            CallProgress::Asked(ticket) => ticket
                .answer(alive)
                .and_then(|()| output.read(&|| ticket.printed())),
            CallProgress::Done(frame) => Ok(frame),
        };
        frame.map_err(|problem| output.renderer.blamed(problem))
    }
}

impl<'a> Output<'a> {
    fn new(renderer: DeclaredRenderer<'a>, job: Job<'_>) -> Result<Self> {
        let scratch = tempfile::tempdir()
            .map_err(|error| Problem::io("create a folder in", &std::env::temp_dir(), &error))?;
        Ok(Self {
            renderer,
            file: Rc::new(OutputFile {
                path: output_path(renderer, scratch.path()),
                scratch,
            }),
            size: job.invocation.size,
        })
    }

    fn run_command(
        &self,
        placeholders: &Placeholders<'_>,
        files: &Files,
        alive: SignOfLife<'_>,
    ) -> Result<CallProgress> {
        let launch = self
            .renderer
            .launch(&|name| placeholders.placeholder(name))?;
        for file in &launch.files {
            files.note_renderer_file(file);
        }
        if self.renderer.keys.output.is_none() {
            return OneRun::start(self.renderer, launch.command).map(CallProgress::Running);
        }

        let _turn = self.take_turn(alive)?;
        let before = FileStamp::of(&self.file.path);
        let printed = OneRun::start(self.renderer, launch.command)?.finish(alive)?;
        if before.is_some() && before == FileStamp::of(&self.file.path) {
            let shown = paths::shown(&self.file.path);
            return Err(problem!(
                "{shown} is stale: the program did not write it again{printed}"
            ));
        }
        self.read(&|| printed.clone()).map(CallProgress::Done)
    }

    /// Workers take turns at a program that always writes the same file.
    fn take_turn(&self, alive: SignOfLife<'_>) -> Result<File> {
        let suite = paths::real(self.renderer.root);
        let name = paths::digest(suite.as_os_str().as_encoded_bytes());
        let path = std::env::temp_dir().join(format!("rendercheck-{name}.lock"));
        let cannot_lock = |error| Problem::io("lock", &path, &error);

        let lock = disk::open_lock(&path).map_err(cannot_lock)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => alive(),
                // Without it, one case could be judged on another's frame.
                Err(TryLockError::Error(error)) => return Err(cannot_lock(error)),
            }
            std::thread::sleep(programs::LONGEST_WAIT);
        }
    }

    /// `printed` gives the program's last output, for an error.
    fn read(&self, printed: &dyn Fn() -> String) -> Result<Frame> {
        if !self.file.path.exists() {
            let help = if self.renderer.keys.serve {
                "it must write the file that the request's `output` names, and only then answer"
            } else {
                "it must write the file that `{output}` names; one that reads requests needs `serve = true`"
            };
            return Err(problem!("it wrote no frame{}", printed()).help(help));
        }
        let bytes = paths::read(&self.file.path, limits::FILE_BYTES)?;
        self.decode(&bytes).map_err(|mut problem| {
            problem.message += &printed();
            problem
        })
    }

    fn decode(&self, bytes: &[u8]) -> Result<Frame> {
        let frame = match &self.renderer.keys.raw {
            Some(raw) => raw.decode(bytes, self.size)?,
            None => decode::decode(bytes, &self.file.path)?,
        };
        if let Some(size) = self.size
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

fn output_path(renderer: DeclaredRenderer<'_>, scratch: &Path) -> PathBuf {
    let keys = renderer.keys;
    if let Some(fixed) = &keys.output {
        return renderer.root.join(fixed);
    }
    let extension = match &keys.extension {
        Some(written) => written.trim_start_matches('.'),
        None if keys.raw.is_some() => "raw",
        None => "png",
    };
    scratch.join(format!("frame.{extension}"))
}

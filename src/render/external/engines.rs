//! The renderers that stay alive in one process, each started when it is first needed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::declared::Launch;
use super::engine::{Engine, OutputFile, Ticket};
use super::{DeclaredRenderer, SignOfLife};
use crate::base::paths::FileStamp;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;

/// By their suite's root and their name.
#[derive(Default)]
pub(crate) struct Engines(HashMap<(PathBuf, String), Started>);

struct Started {
    engine: Rc<RefCell<Engine>>,
    version: Rc<EngineVersion>,
}

/// Under `--watch`, an engine is started again when one of these has changed.
#[derive(PartialEq)]
struct EngineVersion {
    keys: String,
    files: Vec<Option<FileStamp>>,
}

impl Engines {
    /// `files` is told of the renderer's scripts.
    pub(super) fn ask(
        &mut self,
        renderer: DeclaredRenderer<'_>,
        request: serde_json::Value,
        output: Rc<OutputFile>,
        files: &Files,
        alive: SignOfLife<'_>,
    ) -> Result<Ticket> {
        let version = files.once(format!("engine {}", renderer.name), || {
            version_of(renderer, files)
        })?;
        let key = (renderer.root.to_owned(), renderer.name.to_owned());

        let started = match self.0.remove(&key) {
            Some(started) if started.is_usable(&version, alive) => started,
            outdated => {
                if let Some(outdated) = outdated {
                    outdated.engine.borrow_mut().dismiss(alive);
                }
                Started::new(renderer, version)?
            }
        };
        let ticket = Engine::ask(&started.engine, request, output, renderer.time_limit);
        self.0.insert(key, started);
        Ok(ticket)
    }

    pub(crate) fn dismiss_all(&mut self) {
        for (_, started) in self.0.drain() {
            started.engine.borrow_mut().dismiss(&|| {});
        }
    }
}

impl Drop for Engines {
    fn drop(&mut self) {
        self.dismiss_all();
    }
}

impl Started {
    fn new(renderer: DeclaredRenderer<'_>, version: Rc<EngineVersion>) -> Result<Self> {
        let engine = Engine::start(launch(renderer)?.command)
            .map_err(|error| renderer.cannot_start(&error))?;
        Ok(Self {
            engine: Rc::new(RefCell::new(engine)),
            version,
        })
    }

    /// Waits until it has answered its last request.
    fn is_usable(&self, version: &EngineVersion, alive: SignOfLife<'_>) -> bool {
        let mut engine = self.engine.borrow_mut();
        engine.settle(alive);
        engine.is_running() && *self.version == *version
    }
}

fn launch(renderer: DeclaredRenderer<'_>) -> Result<Launch> {
    renderer.launch(&|name| {
        let problem = problem!("with `serve` it is started once for many frames, so its command has no {{{name}}}");
        Err(problem.help("each request holds the output, the size, the frame and the parameters; `scene = true` adds the scene"))
    })
}

fn version_of(renderer: DeclaredRenderer<'_>, files: &Files) -> Result<Rc<EngineVersion>> {
    let mut stamps = Vec::new();
    for file in launch(renderer)?.files {
        files.note_renderer_file(&file);
        stamps.push(FileStamp::of(file.path()));
    }
    let keys = format!("{:?}", renderer.keys);
    Ok(Rc::new(EngineVersion {
        keys,
        files: stamps,
    }))
}

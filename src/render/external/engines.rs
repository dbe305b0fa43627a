//! The renderers that stay alive in one process, each started when it is first needed.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use super::declared::Launch;
use super::engine::{Engine, OutputFile, Ticket};
use super::{DeclaredRenderer, SignOfLife};
use crate::base::problem::{Result, problem};
use crate::case::files::Files;

/// By their suite's root and their name.
#[derive(Default)]
pub(crate) struct Engines {
    started: HashMap<(PathBuf, String), Rc<RefCell<Engine>>>,
    /// Of those that ended badly with no request open, which is no case's fault.
    complaints: BTreeSet<String>,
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
        files.once(format!("engine {}", renderer.name), || {
            for file in launch(renderer)?.files {
                files.note_renderer_file(&file);
            }
            Ok(())
        })?;

        let key = (renderer.root.to_owned(), renderer.name.to_owned());
        let engine = match self.take_ready(&key, alive) {
            Some(engine) => engine,
            None => start(renderer)?,
        };
        let ticket = Engine::ask(&engine, request, output, renderer.time_limit);
        self.started.insert(key, engine);
        Ok(ticket)
    }

    /// Waits until it has answered its last request. `None` if it is not running by then.
    fn take_ready(
        &mut self,
        key: &(PathBuf, String),
        alive: SignOfLife<'_>,
    ) -> Option<Rc<RefCell<Engine>>> {
        let engine = self.started.remove(key)?;
        engine.borrow_mut().settle(alive);
        if engine.borrow_mut().is_running() {
            return Some(engine);
        }
        self.dismiss(&key.1, &engine);
        None
    }

    fn dismiss(&mut self, name: &str, engine: &RefCell<Engine>) {
        if let Some(problem) = engine.borrow_mut().dismiss() {
            self.complaints
                .insert(format!("renderer `{name}`: {problem}"));
        }
    }

    /// Returns a warning for each that has ended badly.
    pub(crate) fn dismiss_all(&mut self) -> BTreeSet<String> {
        for ((_, name), engine) in std::mem::take(&mut self.started) {
            self.dismiss(&name, &engine);
        }
        std::mem::take(&mut self.complaints)
    }
}

impl Drop for Engines {
    fn drop(&mut self) {
        self.dismiss_all();
    }
}

fn start(renderer: DeclaredRenderer<'_>) -> Result<Rc<RefCell<Engine>>> {
    let engine =
        Engine::start(launch(renderer)?.command).map_err(|error| renderer.cannot_start(&error))?;
    Ok(Rc::new(RefCell::new(engine)))
}

fn launch(renderer: DeclaredRenderer<'_>) -> Result<Launch> {
    renderer.launch(&|name| {
        let problem = problem!("with `serve` it is started once for many frames, so its command has no {{{name}}}");
        Err(problem.help("each request holds the output, the size, the frame and the parameters; `scene = true` adds the scene"))
    })
}

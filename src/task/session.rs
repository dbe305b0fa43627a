//! The adapters and engines that stay open from one order to the next, and whoever hears how the work goes.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Answer, CaseTask, Setup};
use crate::base::problem::{Result, problem};
use crate::base::{logging, timing};
use crate::case::Case;
use crate::case::adapter::AdapterChoice;
use crate::case::suite::SuiteLocator;
use crate::case::suite::discover::CaseFile;
use crate::judge::{FrameSource, Progress, Sources};
use crate::render::Adapters;
use crate::render::external::{DeclaredRenderer, Engines};
use crate::render::gpu::Steering;
use crate::results::AdapterInfo;

/// Hears what a session is doing. By default it does nothing about it.
pub(crate) trait Listener {
    /// An adapter has drawn.
    fn adapter(&self, _info: AdapterInfo) {}
    /// The session is busy with the case at this place in its order alone, and making progress.
    fn alive(&self, _place: usize) {}
    /// How many cores the session has to itself, for now.
    fn cores(&self) -> usize {
        1
    }
    /// The case has failed, in these words, and its diagnosis will take a while.
    fn failed(&self, _place: usize, _verdict: &str) {}
}

pub(crate) struct Session<'a> {
    pub(super) adapters: Adapters,
    pub(super) engines: Engines,
    pub(super) listener: &'a dyn Listener,
}

/// Tells the listener which case the progress is of.
pub(super) struct CaseProgress<'a> {
    pub listener: &'a dyn Listener,
    pub place: usize,
}

impl Progress for CaseProgress<'_> {
    fn alive(&self) {
        self.listener.alive(self.place);
    }

    fn cores(&self) -> usize {
        self.listener.cores()
    }

    fn failed(&self, verdict: &str) {
        self.listener.failed(self.place, verdict);
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(listener: &'a dyn Listener, steering: Steering) -> Self {
        Self {
            adapters: Adapters::new(steering),
            engines: Engines::default(),
            listener,
        }
    }

    /// Lets the renderers that stay alive end by themselves. Returns a warning for each that ended badly.
    pub(crate) fn dismiss_engines(&mut self) -> BTreeSet<String> {
        self.engines.dismiss_all()
    }

    /// Runs the renderer of a folder of frames.
    pub(crate) fn fill_folder(&self, suite: &SuiteLocator, setup: &Setup) -> Result<()> {
        let suite = suite.open()?;
        if let Some(frames) = &suite.frames
            && let Some(name) = suite.filler()
        {
            let renderer = DeclaredRenderer::find(&suite, name, setup.timeout)?;
            renderer.fill_folder(&frames.folder, &|| self.listener.alive(0))?;
        }
        Ok(())
    }

    /// Only opens the adapter.
    pub(crate) fn probe(&mut self, choice: AdapterChoice) -> Result<AdapterInfo> {
        self.adapters.info(choice)
    }

    pub(crate) fn answer<T: CaseTask>(
        &mut self,
        task: &T,
        suite: &SuiteLocator,
        setup: &Setup,
        file: &CaseFile,
    ) -> Result<Answer<T::Reply>> {
        timing::turn(setup.timings);
        let case = Case::load(Rc::new(suite.open()?), file, &setup.settings)?;
        if file.vanished().is_some() {
            return Err(problem!("{} has a golden, but no frame", file.name)
                .help("run the program that writes it"));
        }
        let adapter = match task.preferred_adapter() {
            Some(preferred) if self.adapters.get(preferred).is_ok() => preferred,
            _ => setup.adapter_for(case.suite()),
        };
        if !case.is_drawn_elsewhere() {
            self.adapters.warm_up(adapter);
        }
        let progress = CaseProgress {
            listener: self.listener,
            place: 0,
        };
        let sources = Sources {
            adapters: &mut self.adapters,
            engines: &mut self.engines,
            adapter,
            given: None,
            timeout: setup.timeout,
            progress: &progress,
        };
        let mut frames = FrameSource::new(&case, sources);
        let reply = task.perform(&mut frames, setup);
        if let Some(info) = frames.adapter_info() {
            self.listener.adapter(info);
        }
        Ok(Answer {
            reply: reply.map_err(|problem| case.locate(problem))?,
            warnings: missing_bug(&case, setup).into_iter().collect(),
            log: logging::take(),
        })
    }
}

/// The warning for `--bug` on a case that has none.
pub(super) fn missing_bug(case: &Case, setup: &Setup) -> Option<String> {
    if setup.bug && !case.has_bug() {
        return Some("it has no [bug] to put back".to_owned());
    }
    None
}

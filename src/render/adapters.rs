//! The adapters that one process has opened, each when it is first needed.

use std::collections::HashMap;
use std::thread::JoinHandle;

use super::gpu::{self, Opened, Steering, WgpuRenderer};
use super::reference::ReferenceRenderer;
use super::{Capture, Job, Renderer};
use crate::base::problem::{Problem, Result};
use crate::base::{panics, timing};
use crate::case::adapter::AdapterChoice;
use crate::results::{AdapterInfo, Memory};

pub(crate) struct Adapters {
    steering: Steering,
    /// A failure is kept too, so that a missing adapter is looked for only once.
    open: HashMap<AdapterChoice, Result<Box<dyn Renderer>>>,
    starting: Option<Starting>,
}

/// An adapter that another thread is opening.
struct Starting {
    choice: AdapterChoice,
    thread: JoinHandle<Result<Found>>,
}

/// What a choice led to. Unlike a renderer, it can pass between threads.
enum Found {
    Device(Box<Opened>),
    Reference { is_fallback: bool },
}

impl Found {
    fn into_renderer(self) -> Box<dyn Renderer> {
        match self {
            Self::Device(opened) => Box::new(WgpuRenderer::new(*opened)),
            Self::Reference { is_fallback } => Box::new(ReferenceRenderer::new(is_fallback)),
        }
    }
}

fn find(choice: AdapterChoice, steering: Steering) -> Result<Found> {
    match choice {
        AdapterChoice::Reference => Ok(Found::Reference { is_fallback: false }),
        AdapterChoice::Auto => find_any(steering),
        named => match gpu::open(named, steering) {
            Some(opened) => Ok(Found::Device(Box::new(opened))),
            None => Err(named.missing()),
        },
    }
}

fn find_any(steering: Steering) -> Result<Found> {
    for choice in AdapterChoice::SOFTWARE {
        if let Some(opened) = gpu::open(choice, steering) {
            return Ok(Found::Device(Box::new(opened)));
        }
    }
    // Nobody reads a warning in CI, where a stand-in would pass for the real thing.
    if is_ci() {
        return Err(AdapterChoice::Auto.missing());
    }
    Ok(match gpu::open(AdapterChoice::Gpu, steering) {
        Some(opened) => Found::Device(Box::new(opened.into_fallback())),
        None => Found::Reference { is_fallback: true },
    })
}

fn is_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
}

impl Adapters {
    pub(crate) fn new(steering: Steering) -> Self {
        Self {
            steering,
            open: HashMap::new(),
            starting: None,
        }
    }

    /// Lets a renderer of a test's own stand for an adapter.
    #[cfg(test)]
    pub(crate) fn insert(&mut self, choice: AdapterChoice, renderer: impl Renderer + 'static) {
        self.open.insert(choice, Ok(Box::new(renderer)));
    }

    /// Opens the adapter in the background, so that parsing and decoding overlap with it.
    pub(crate) fn warm_up(&mut self, choice: AdapterChoice) {
        if self.starting.is_some() || self.open.contains_key(&choice) {
            return;
        }
        let steering = self.steering;
        // With no thread to be had, it is opened when it is needed.
        if let Ok(thread) = std::thread::Builder::new().spawn(move || find(choice, steering)) {
            self.starting = Some(Starting { choice, thread });
        }
    }

    pub(crate) fn get(&mut self, choice: AdapterChoice) -> Result<&mut dyn Renderer> {
        // Whichever adapter is starting: two must not be steered at once.
        if let Some(starting) = self.starting.take() {
            let _scope = timing::scope("adapter");
            let found = starting
                .thread
                .join()
                .unwrap_or_else(|_| Err(panics::latest()));
            self.open
                .insert(starting.choice, found.map(Found::into_renderer));
        }
        let steering = self.steering;
        let entry = self.open.entry(choice);
        match entry.or_insert_with(|| find(choice, steering).map(Found::into_renderer)) {
            Ok(renderer) => Ok(renderer.as_mut()),
            Err(problem) => Err(problem.clone()),
        }
    }

    pub(crate) fn info(&mut self, choice: AdapterChoice) -> Result<AdapterInfo> {
        Ok(self.get(choice)?.adapter().clone())
    }

    /// As [`Renderer::start`]. With no jobs, no adapter is opened.
    pub(crate) fn start(&mut self, choice: AdapterChoice, jobs: &[Job<'_>]) {
        if jobs.is_empty() {
            return;
        }
        // `finish` reports an adapter that is missing.
        if let Ok(renderer) = self.get(choice) {
            renderer.start(jobs);
        }
    }

    pub(crate) fn finish(
        &mut self,
        choice: AdapterChoice,
        jobs: &[Job<'_>],
    ) -> Vec<Result<Capture>> {
        if jobs.is_empty() {
            return Vec::new();
        }
        let captures = match self.get(choice) {
            Ok(renderer) => renderer.finish(jobs),
            Err(problem) => return vec![Err(problem); jobs.len()],
        };
        let with_jobs = captures.into_iter().zip(jobs);
        with_jobs
            .map(|(capture, job)| {
                capture.map_err(|problem| self.with_alternative(problem, choice, job))
            })
            .collect()
    }

    pub(crate) fn render(&mut self, choice: AdapterChoice, job: Job<'_>) -> Result<Capture> {
        self.start(choice, &[job]);
        self.finish(choice, &[job]).remove(0)
    }

    /// Names an adapter that has what `failed` lacks, which is known by having it draw the scene.
    fn with_alternative(
        &mut self,
        problem: Problem,
        failed: AdapterChoice,
        job: &Job<'_>,
    ) -> Problem {
        if !problem.is_of_adapter {
            return problem;
        }
        let own_name = self.info(failed).map(|info| info.name).unwrap_or_default();

        let mut tried = Vec::new();
        for other in AdapterChoice::SOFTWARE {
            let name = other.name();
            if name != own_name
                && let Ok(renderer) = self.get(other)
            {
                if renderer.render(*job).is_ok() {
                    return problem.help(format!("{name} can draw it: pass `--adapter {name}`"));
                }
                tried.push(name);
            }
        }
        problem.help(match &tried[..] {
            [] => "no other software adapter is installed; lavapipe has the most features".to_owned(),
            _ => format!("{} cannot draw it either; if it needs a feature that they lack, try `--adapter gpu`", tried.join(" and ")),
        })
    }

    /// The worst of the accounts that the case has with any adapter.
    pub(crate) fn close_account(&mut self, case: &str) -> Option<Memory> {
        let renderers = self.open.values_mut().flatten();
        let accounts = renderers.filter_map(|renderer| renderer.close_account(case));
        accounts.max_by_key(|memory| (memory.leaks.len(), memory.peak_bytes))
    }
}

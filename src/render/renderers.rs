//! The adapters that one process has opened, each when it is first needed.

use std::collections::HashMap;
use std::thread::JoinHandle;

use super::adapter::{AdapterChoice, AdapterInfo};
use super::gpu::{self, Flight, Gpu, Opened};
use super::reference;
use crate::frame::Frame;
use crate::problem::{Result, problem};
use crate::scene::Scene;
use crate::timing;

/// A scene, and the case that its memory is charged to.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub case: &'a str,
    pub scene: &'a Scene,
}

/// Must be finished, or a shader that hangs would be blamed on the next case.
#[must_use]
pub(crate) struct Started {
    choice: AdapterChoice,
    flight: Result<Flight>,
}

enum Renderer {
    Gpu(Box<Gpu>),
    Reference(AdapterInfo),
}

pub(crate) struct Renderers {
    /// Whether this process is ours alone, so that drivers may be steered through its environment.
    owns_process: bool,
    open: HashMap<AdapterChoice, Result<Renderer>>,
    starting: Option<(AdapterChoice, JoinHandle<Result<Option<Opened>>>)>,
}

/// `None` stands for the reference rasteriser.
fn open(choice: AdapterChoice, owns_process: bool) -> Result<Option<Opened>> {
    let find = |choice| gpu::open(choice, owns_process);
    match choice {
        AdapterChoice::Reference => Ok(None),
        AdapterChoice::Auto => match AdapterChoice::SOFTWARE.into_iter().find_map(find) {
            Some(opened) => Ok(Some(opened)),
            None if std::env::var("CI").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false")) => {
                Err(choice.missing())
            }
            None => Ok(find(AdapterChoice::Gpu).map(Opened::into_fallback)),
        },
        named => find(named).map(Some).ok_or_else(|| named.missing()),
    }
}

impl Renderers {
    pub(crate) fn new(owns_process: bool) -> Self {
        Self { owns_process, open: HashMap::new(), starting: None }
    }

    /// Starts the adapter in the background, so that parsing and decoding overlap with it.
    pub(crate) fn warm_up(&mut self, choice: AdapterChoice) {
        if self.starting.is_none() && !self.open.contains_key(&choice) {
            let owns_process = self.owns_process;
            self.starting = std::thread::Builder::new()
                .spawn(move || open(choice, owns_process))
                .ok()
                .map(|thread| (choice, thread));
        }
    }

    fn get(&mut self, choice: AdapterChoice) -> Result<&mut Renderer> {
        let adopt = |choice, opened: Result<Option<Opened>>| {
            opened.map(|opened| match opened {
                Some(opened) => Renderer::Gpu(Box::new(Gpu::new(opened))),
                None => Renderer::Reference(AdapterInfo {
                    fallback: choice == AdapterChoice::Auto,
                    ..AdapterInfo::reference()
                }),
            })
        };
        if let Some((started, thread)) = self.starting.take() {
            let _scope = timing::scope("adapter");
            self.open.insert(
                started,
                adopt(started, thread.join().unwrap_or_else(|_| Err(problem!("the adapter crashed as it started")))),
            );
        }
        let renderer = self.open.entry(choice).or_insert_with(|| adopt(choice, open(choice, self.owns_process)));
        renderer.as_mut().map_err(|problem| problem.clone())
    }

    pub(crate) fn info(&mut self, choice: AdapterChoice) -> Result<AdapterInfo> {
        Ok(match self.get(choice)? {
            Renderer::Gpu(gpu) => gpu.info.clone(),
            Renderer::Reference(info) => info.clone(),
        })
    }

    /// One result for each job. A job that fails never takes another with it.
    pub(crate) fn render(&mut self, choice: AdapterChoice, jobs: &[Job<'_>]) -> Vec<Result<Frame>> {
        let started = self.start(choice, jobs);
        self.finish(started, jobs)
    }

    /// Hands the jobs to the driver, if there is one, without waiting for it.
    pub(crate) fn start(&mut self, choice: AdapterChoice, jobs: &[Job<'_>]) -> Started {
        let flight = match (!jobs.is_empty()).then(|| self.get(choice)) {
            Some(Ok(Renderer::Gpu(gpu))) => gpu.start(jobs),
            _ => Err(problem!("no driver was given this scene")),
        };
        Started { choice, flight }
    }

    pub(crate) fn finish(&mut self, Started { choice, flight }: Started, jobs: &[Job<'_>]) -> Vec<Result<Frame>> {
        if jobs.is_empty() {
            return Vec::new();
        }
        let rendered = match self.get(choice) {
            Err(problem) => return vec![Err(problem); jobs.len()],
            Ok(Renderer::Reference(_)) => return jobs.iter().map(|job| reference::render(job.scene)).collect(),
            Ok(Renderer::Gpu(gpu)) => {
                flight.and_then(|flight| gpu.finish(jobs, flight)).map_err(|problem| (problem, gpu.is_lost()))
            }
        };
        match rendered {
            Ok(frames) => frames.into_iter().map(Ok).collect(),
            Err((problem, lost)) => {
                if lost {
                    self.open.remove(&choice);
                }
                if jobs.len() == 1 {
                    vec![Err(problem)]
                } else {
                    jobs.iter().flat_map(|job| self.render(choice, &[*job])).collect()
                }
            }
        }
    }

    pub(crate) fn render_one(&mut self, choice: AdapterChoice, job: Job<'_>) -> Result<Frame> {
        self.render(choice, &[job]).remove(0)
    }

    /// Closes a case's account: what it used, and anything of it that is still alive.
    pub(crate) fn settle(&mut self, case: &str) -> Option<gpu::Memory> {
        let gpus = self
            .open
            .values_mut()
            .filter_map(|renderer| if let Ok(Renderer::Gpu(gpu)) = renderer { Some(gpu) } else { None });
        gpus.filter_map(|gpu| gpu.settle(case)).max_by_key(|memory| (memory.leaks.len(), memory.peak_bytes))
    }
}

//! A wgpu adapter as a renderer. It keeps one job's failure from the others, and outlives a lost device.

use super::device::{Gpu, Submitted};
use super::open::{Opened, Steering, open};
use crate::base::problem::{Result, problem};
use crate::case::adapter::AdapterChoice;
use crate::render::{Capture, Job, Renderer};
use crate::results::{AdapterInfo, Memory};

pub(crate) struct WgpuRenderer {
    info: AdapterInfo,
    choice: AdapterChoice,
    steering: Steering,
    /// `None` from the loss of a device until another is needed.
    gpu: Option<Gpu>,
    /// The batches that were started and are not finished, the latest last.
    started: Vec<Result<Submitted>>,
}

impl WgpuRenderer {
    pub(crate) fn new(opened: Opened) -> Self {
        Self {
            info: opened.info.clone(),
            choice: opened.choice,
            steering: opened.steering,
            gpu: Some(Gpu::new(opened)),
            started: Vec::new(),
        }
    }

    fn gpu(&mut self) -> Result<&mut Gpu> {
        if self.gpu.is_none() {
            self.gpu = open(self.choice, self.steering).map(Gpu::new);
        }
        self.gpu.as_mut().ok_or_else(|| self.choice.missing())
    }

    /// The captures of the latest batch, if all of its jobs went well.
    fn read_back(&mut self, jobs: &[Job<'_>]) -> Result<Vec<Capture>> {
        let submitted = self
            .started
            .pop()
            .ok_or_else(|| problem!("no driver was given this scene"))??;
        self.gpu()?.finish(jobs, submitted)
    }
}

impl Renderer for WgpuRenderer {
    fn start(&mut self, jobs: &[Job<'_>]) {
        let submitted = self.gpu().and_then(|gpu| gpu.start(jobs));
        self.started.push(submitted);
    }

    fn finish(&mut self, jobs: &[Job<'_>]) -> Vec<Result<Capture>> {
        let problem = match self.read_back(jobs) {
            Ok(captures) => return captures.into_iter().map(Ok).collect(),
            Err(problem) => problem,
        };
        if self.gpu.as_ref().is_some_and(Gpu::is_lost) {
            self.gpu = None;
        }
        if jobs.len() == 1 {
            return vec![Err(problem)];
        }
        // A driver's error does not say which job it is about.
        jobs.iter().map(|job| self.render(*job)).collect()
    }

    fn adapter(&self) -> &AdapterInfo {
        &self.info
    }

    fn close_account(&mut self, case: &str) -> Option<Memory> {
        self.gpu.as_mut()?.settle(case)
    }
}

//! Draws batches of scenes, and reads each back at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use wgpu::BufferUsages;

use super::allocator::{Allocator, Buffer};
use super::calls::BatchMesh;
use super::open::Opened;
use super::pass::BatchRecorder;
use super::pipelines::Pipelines;
use super::read_back::{self, Slot};
use super::scene_objects::BatchObjects;
use crate::base::problem::{Result, problem};
use crate::base::timing;
use crate::picture::Frame;
use crate::render::Job;
use crate::results::{AdapterInfo, Memory};

/// The driver starts on this many scenes while the rest of their batch is recorded.
const HEAD_START: usize = 6;

const READ_BACK: &str = "read-back";

/// A batch that the driver is drawing. Others may be drawn before it is finished.
pub(crate) struct Submitted {
    device: wgpu::Device,
    read_back: Buffer,
    slots: Vec<Slot>,
}

pub(crate) struct Gpu {
    pub info: AdapterInfo,
    allocator: Allocator,
    pipelines: Pipelines,
    /// The first error since the last look. wgpu would otherwise panic.
    error: Arc<Mutex<Option<String>>>,
    lost: Arc<AtomicBool>,
    /// The buffers and textures that wgpu made for itself.
    baseline: i64,
}

fn objects(device: &wgpu::Device) -> i64 {
    let counters = device.get_internal_counters().hal;
    (counters.buffers.read() + counters.textures.read()) as i64
}

impl Gpu {
    pub(crate) fn new(
        Opened {
            device,
            queue,
            info,
            ..
        }: Opened,
    ) -> Self {
        let (error, lost) = (Arc::new(Mutex::new(None)), Arc::new(AtomicBool::new(false)));
        let (slot, flag) = (error.clone(), lost.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if let Ok(mut slot) = slot.lock() {
                slot.get_or_insert_with(|| error.to_string());
            }
        }));
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        // wgpu's own start-up uploads must be over before its objects are counted.
        queue.submit([]);
        let _ = device.poll(wgpu::PollType::wait_indefinitely());
        Self {
            info,
            baseline: objects(&device),
            allocator: Allocator::new(device, queue),
            pipelines: Pipelines::default(),
            error,
            lost,
        }
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    pub(crate) fn start(&mut self, jobs: &[Job<'_>]) -> Result<Submitted> {
        let submitted = self.draw(jobs);
        self.checked(jobs, submitted)
    }

    pub(crate) fn finish(
        &mut self,
        jobs: &[Job<'_>],
        Submitted {
            device,
            read_back,
            slots,
        }: Submitted,
    ) -> Result<Vec<Frame>> {
        let _scope = timing::scope("read-back");
        let frames = read_back::read(&device, &read_back, &slots);
        // The device may have been lost and opened again since.
        if device == self.allocator.device {
            self.allocator.return_buffer(READ_BACK, read_back);
        }
        self.allocator.trim(false);
        self.checked(jobs, frames)
    }

    fn checked<T>(&mut self, jobs: &[Job<'_>], result: Result<T>) -> Result<T> {
        self.check(jobs)
            .and(result)
            .inspect_err(|_| self.allocator.trim(true))
    }

    fn check(&mut self, jobs: &[Job<'_>]) -> Result<()> {
        let error = self.error.lock().ok().and_then(|mut error| error.take());
        if error.is_some() {
            // wgpu tells of a lost device only once its queue is empty.
            let _ = self
                .allocator
                .device
                .poll(wgpu::PollType::wait_indefinitely());
        }
        if self.is_lost() {
            return Err(problem!(
                "the {} device was lost while it drew this case",
                self.info.name
            ));
        }
        let Some(error) = error else { return Ok(()) };
        self.pipelines = Pipelines::default();
        let causes = error
            .lines()
            .map(str::trim)
            .filter(|line| !matches!(*line, "" | "Validation Error" | "Caused by:"));
        let problem = problem!(
            "{} cannot draw this: {}",
            self.info.name,
            causes.collect::<Vec<_>>().join(": ")
        );
        let own_shader = jobs.iter().flat_map(|job| job.scene.draws()).find(|draw| {
            draw.program
                .as_ref()
                .is_some_and(|program| error.contains(&program.fragment.module.file))
        });
        Err(problem.at(own_shader.map(|draw| draw.span).unwrap_or_default()))
    }

    fn draw(&mut self, jobs: &[Job<'_>]) -> Result<Submitted> {
        let _scope = timing::scope("draw");
        let (mut mesh, mut slots) = (BatchMesh::new(self.allocator.is_gl), Vec::<Slot>::new());
        let calls: Vec<_> = jobs.iter().map(|job| mesh.add_scene(job.scene)).collect();
        for (job, calls) in jobs.iter().zip(&calls) {
            self.admit(*job)?;
            self.allocator
                .ledger
                .note_draw_calls(job.case, calls.iter().map(|pass| pass.calls.len()).sum());
            slots.push(Slot {
                offset: slots.last().map_or(0, |slot| slot.end()),
                size: job.scene.resources.frame.size,
                bgra: job.scene.resources.frame.format.is_bgra(),
            });
        }
        let allocator = &mut self.allocator;
        let mut fill = |label, bytes: &[u8], usage| {
            let buffer = allocator.pooled_buffer(label, bytes.len() as u64, usage);
            allocator.queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        let vertices = fill(
            "vertices",
            bytemuck::cast_slice(&mesh.vertices),
            BufferUsages::VERTEX,
        );
        let indices = fill(
            "indices",
            bytemuck::cast_slice(&mesh.indices),
            BufferUsages::INDEX,
        );
        let read_back = allocator.lend_buffer(
            READ_BACK,
            slots.last().map_or(0, |slot| slot.end()),
            BufferUsages::MAP_READ,
        );
        let encoder = allocator.device.create_command_encoder(&Default::default());
        let mut recorder = BatchRecorder {
            allocator,
            pipelines: &mut self.pipelines,
            encoder,
            vertices,
            indices,
            objects: BatchObjects::default(),
        };
        for (place, ((job, calls), slot)) in jobs.iter().zip(&calls).zip(&slots).enumerate() {
            if place == HEAD_START {
                let next = recorder
                    .allocator
                    .device
                    .create_command_encoder(&Default::default());
                recorder
                    .allocator
                    .queue
                    .submit([std::mem::replace(&mut recorder.encoder, next).finish()]);
            }
            let frame = recorder.record(*job, calls);
            slot.copy(&mut recorder.encoder, frame.texture(), &read_back);
        }
        let commands = recorder.encoder.finish();
        recorder.allocator.queue.submit([commands]);
        Ok(Submitted {
            device: recorder.allocator.device.clone(),
            read_back,
            slots,
        })
    }

    fn admit(&self, job: Job<'_>) -> Result<()> {
        let scene = job.scene;
        let most = self.allocator.device.limits().max_texture_dimension_2d;
        let mut sizes = scene
            .resources
            .textures
            .iter()
            .map(|texture| texture.size())
            .chain([scene.resources.frame.size]);
        if let Some(size) = sizes.find(|size| size.width.max(size.height) > most) {
            return Err(problem!(
                "{size} is over {}'s limit of {most} a side",
                self.info.name
            ));
        }
        #[cfg(test)]
        super::planted::strike(job.case, &self.allocator);
        Ok(())
    }

    pub(crate) fn settle(&mut self, case: &str) -> Option<Memory> {
        let memory = self.allocator.ledger.settle(case)?;
        Some(Memory {
            unaccounted: objects(&self.allocator.device)
                - self.baseline
                - self.allocator.ledger.alive() as i64,
            ..memory
        })
    }
}

//! Draws batches of scenes, and reads each back at once.

use std::mem;

use wgpu::{BufferUsages, PollType};

use super::allocator::{Allocator, TrackedBuffer};
use super::blit::Blitter;
use super::calls::{BatchMesh, Step};
use super::faults::{DeviceFaults, cannot_draw};
use super::needs::{self, Lack};
use super::open::Opened;
use super::pass::BatchRecorder;
use super::pipelines::Pipelines;
use super::read_back::{self, JobSlots};
use super::scene_objects::BatchObjects;
use crate::base::problem::{Result, problem};
use crate::base::timing;
use crate::render::{Capture, Job};
use crate::results::{AdapterInfo, Memory};
use crate::scene::{Scene, Texture};

/// The driver starts on this many scenes while the rest of their batch is recorded.
const HEAD_START: usize = 6;

/// The pool's name for the buffer that frames are copied into.
const READ_BACK: &str = "read-back";

/// A batch that the driver is drawing. Others may be drawn before it is finished.
pub(crate) struct Submitted {
    device: wgpu::Device,
    read_back: TrackedBuffer,
    slots: Vec<JobSlots>,
}

/// A job that the device can take, with its draw calls and the place of its frame.
struct AdmittedJob<'a> {
    job: Job<'a>,
    steps: Vec<Step<'a>>,
    slots: JobSlots,
}

/// An open device, with all that it keeps between batches.
pub(crate) struct Gpu {
    pub info: AdapterInfo,
    allocator: Allocator,
    pipelines: Pipelines,
    blitter: Blitter,
    faults: DeviceFaults,
    /// How many buffers and textures wgpu made for itself.
    own_objects_of_wgpu: i64,
}

impl Gpu {
    pub(crate) fn new(opened: Opened) -> Self {
        let Opened {
            adapter,
            device,
            queue,
            info,
            ..
        } = opened;
        let faults = DeviceFaults::watch(&device);

        // wgpu's own start-up uploads must be over before its objects are counted.
        queue.submit([]);
        wait_until_idle(&device);
        let own_objects_of_wgpu = count_objects(&device);

        Self {
            info,
            allocator: Allocator::new(adapter, device, queue),
            pipelines: Pipelines::default(),
            blitter: Blitter::default(),
            faults,
            own_objects_of_wgpu,
        }
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.faults.is_lost()
    }

    /// Hands a batch to the driver, and does not wait for it.
    pub(crate) fn start(&mut self, jobs: &[Job<'_>]) -> Result<Submitted> {
        let submitted = self.draw(jobs);
        self.checked(jobs, submitted)
    }

    /// Waits for a batch, and gives one capture for each of its jobs.
    pub(crate) fn finish(&mut self, jobs: &[Job<'_>], batch: Submitted) -> Result<Vec<Capture>> {
        let _scope = timing::scope("read-back");
        let frames = read_back::read(&batch.device, &batch.read_back, &batch.slots);

        // The device may have been lost and opened again since.
        if batch.device == self.allocator.device {
            self.allocator.return_buffer(READ_BACK, batch.read_back);
        }
        self.allocator.trim_pool();
        self.checked(jobs, frames)
    }

    /// What the case used, and how many objects on the device the ledger does not know.
    pub(crate) fn settle(&mut self, case: &str) -> Option<Memory> {
        let ledger = &self.allocator.ledger;
        let memory = ledger.settle(case)?;
        let ours = count_objects(&self.allocator.device) - self.own_objects_of_wgpu;
        Some(Memory {
            unaccounted: ours - ledger.alive() as i64,
            ..memory
        })
    }

    /// A fault that the device reported takes the place of `result`.
    fn checked<T>(&mut self, jobs: &[Job<'_>], result: Result<T>) -> Result<T> {
        let result = self.check_device(jobs).and(result);
        if result.is_err() {
            // After an error the pool may hold invalid objects.
            self.allocator.empty_pool();
        }
        result
    }

    fn check_device(&mut self, jobs: &[Job<'_>]) -> Result<()> {
        let error = self.faults.take_error();
        if error.is_some() {
            // wgpu tells of a lost device only once its queue is empty.
            wait_until_idle(&self.allocator.device);
        }

        let adapter = &self.info.name;
        if self.faults.is_lost() {
            return Err(problem!(
                "the {adapter} device was lost while it drew this case"
            ));
        }

        let Some(error) = error else {
            return Ok(());
        };
        // A pipeline that failed is kept like any other.
        self.pipelines = Pipelines::default();
        self.blitter = Blitter::default();
        Err(cannot_draw(adapter, &error, jobs))
    }

    fn draw(&mut self, jobs: &[Job<'_>]) -> Result<Submitted> {
        let _scope = timing::scope("draw");
        let mut mesh = BatchMesh::new(&self.allocator);
        let admitted = self.admit_all(jobs, &mut mesh)?;

        let mut recorder = self.recorder(&mesh);
        let slots: Vec<JobSlots> = admitted.iter().map(|job| job.slots.clone()).collect();
        let size = read_back::bytes_needed(&slots);
        let allocator = &mut recorder.allocator;
        let read_back = allocator.lend_buffer(READ_BACK, size, BufferUsages::MAP_READ);
        record_and_submit(recorder, &admitted, &read_back);

        Ok(Submitted {
            device: self.allocator.device.clone(),
            read_back,
            slots,
        })
    }

    /// Adds each job's vertices to `mesh`, and lays their frames out one after another.
    fn admit_all<'a>(
        &self,
        jobs: &[Job<'a>],
        mesh: &mut BatchMesh,
    ) -> Result<Vec<AdmittedJob<'a>>> {
        let mut admitted = Vec::with_capacity(jobs.len());
        let mut offset = 0;
        for &job in jobs {
            self.check_sizes(job.scene)?;
            if let Some(Lack { what, span }) = needs::lack(&job, &self.allocator) {
                return Err(problem!("{} lacks {what}", self.info.name)
                    .at(span)
                    .of_adapter());
            }
            #[cfg(test)]
            super::planted::strike(job.case, &self.allocator);

            let steps = mesh.add_scene(job.scene);
            let calls = steps.iter().map(Step::call_count).sum();
            self.allocator.ledger.note_draw_calls(job.case, calls);

            let slots = JobSlots::new(&job, offset);
            offset = slots.end();
            admitted.push(AdmittedJob { job, steps, slots });
        }
        Ok(admitted)
    }

    fn check_sizes(&self, scene: &Scene) -> Result<()> {
        let most = self.allocator.device.limits().max_texture_dimension_2d;
        let texture_sizes = scene.resources.textures.iter().map(Texture::size);
        for size in texture_sizes.chain([scene.size()]) {
            if size.width.max(size.height) > most {
                let adapter = &self.info.name;
                return Err(problem!(
                    "{size} is over {adapter}'s limit of {most} a side"
                ));
            }
        }
        Ok(())
    }

    /// Uploads the mesh, and gives a recorder that draws from it.
    fn recorder(&mut self, mesh: &BatchMesh) -> BatchRecorder<'_> {
        let allocator = &mut self.allocator;
        let vertex_bytes = bytemuck::cast_slice(&mesh.vertices);
        let index_bytes = bytemuck::cast_slice(&mesh.indices);
        let vertices = allocator.refilled_buffer("vertices", vertex_bytes, BufferUsages::VERTEX);
        let indices = allocator.refilled_buffer("indices", index_bytes, BufferUsages::INDEX);
        let encoder = new_encoder(&allocator.device);

        BatchRecorder {
            allocator,
            pipelines: &mut self.pipelines,
            blitter: &mut self.blitter,
            encoder,
            vertices,
            indices,
            objects: BatchObjects::default(),
        }
    }
}

fn record_and_submit<'a>(
    mut recorder: BatchRecorder<'a>,
    jobs: &[AdmittedJob<'a>],
    read_back: &wgpu::Buffer,
) {
    for (place, AdmittedJob { job, steps, slots }) in jobs.iter().enumerate() {
        if place == HEAD_START {
            let next = new_encoder(&recorder.allocator.device);
            let head = mem::replace(&mut recorder.encoder, next);
            recorder.allocator.queue.submit([head.finish()]);
        }

        recorder.record(*job, steps, slots, read_back);
    }
    recorder.allocator.queue.submit([recorder.encoder.finish()]);
}

fn new_encoder(device: &wgpu::Device) -> wgpu::CommandEncoder {
    device.create_command_encoder(&Default::default())
}

fn wait_until_idle(device: &wgpu::Device) {
    let _ = device.poll(PollType::wait_indefinitely());
}

/// The buffers and textures that exist on the device, by wgpu's own count.
fn count_objects(device: &wgpu::Device) -> i64 {
    let counters = device.get_internal_counters().hal;
    (counters.buffers.read() + counters.textures.read()) as i64
}

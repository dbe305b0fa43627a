//! Copies textures into a buffer and reads them as frames and planes.

use std::fmt::Display;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use wgpu::{BufferUsages, MapMode, PollError, PollType, TextureUsages};

use super::allocator::extent;
use crate::base::problem::{Problem, Result, problem};
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size, Stride};
use crate::picture::plane::Plane;
use crate::render::{Capture, Job};
use crate::scene::Format;

/// OpenGL caps each wait, so a long draw is waited for in turns of this length.
const ONE_WAIT: Duration = Duration::from_secs(1);

/// Where the rows of an area of one texture lie in the buffer. A buffer is one row.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub offset: u64,
    area: Rect,
    format: Format,
}

impl Slot {
    fn row_bytes(self) -> usize {
        self.area.width as usize * self.format.texel_bytes()
    }

    fn stride(self) -> Stride {
        Stride(
            self.row_bytes()
                .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize),
        )
    }

    /// The offset of the first byte after it.
    fn end(self) -> u64 {
        self.offset + self.stride().0 as u64 * u64::from(self.area.height)
    }

    /// Records the copy of `source` into this slot of `buffer`.
    pub(super) fn copy(
        self,
        encoder: &mut wgpu::CommandEncoder,
        mut source: wgpu::TexelCopyTextureInfo<'_>,
        buffer: &wgpu::Buffer,
    ) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: self.offset,
            bytes_per_row: Some(self.stride().0 as u32),
            rows_per_image: None,
        };
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        source.origin.x = self.area.x;
        source.origin.y = self.area.y;
        encoder.copy_texture_to_buffer(source, destination, extent(self.area.size()));
    }

    fn plane(self, buffer: &[u8]) -> Plane {
        let rows = buffer[self.offset as usize..self.end() as usize].chunks(self.stride().0);
        let rows: Vec<&[u8]> = rows.map(|row| &row[..self.row_bytes()]).collect();
        Plane {
            size: self.area.size(),
            format: self.format,
            bytes: rows.concat(),
        }
    }

    fn frame(self, buffer: &[u8]) -> Frame {
        if !self.format.is_plain() {
            return self.plane(buffer).to_frame();
        }
        let rows = &buffer[self.offset as usize..];
        Frame::from_padded_rows(self.area.size(), self.stride(), rows, self.format.is_bgra())
    }
}

/// Where all that one job asks for lies in the buffer.
#[derive(Clone)]
pub(super) struct JobSlots {
    pub frame: Slot,
    /// One for each of [`Job::reads`].
    pub stored: Vec<Slot>,
}

impl JobSlots {
    pub(super) fn new(job: &Job<'_>, offset: u64) -> Self {
        let resources = &job.scene.resources;
        let mut slots = Self {
            frame: Slot {
                offset,
                area: job.area,
                format: resources.frame.format,
            },
            stored: Vec::new(),
        };
        for read in job.reads {
            let (size, format) = read.shape(resources);
            slots.stored.push(Slot {
                offset: slots.end(),
                area: size.rect(),
                format,
            });
        }
        slots
    }

    pub(super) fn end(&self) -> u64 {
        self.stored.last().unwrap_or(&self.frame).end()
    }

    fn capture(&self, buffer: &[u8]) -> Capture {
        Capture {
            frame: self.frame.frame(buffer),
            stored: self.stored.iter().map(|slot| slot.plane(buffer)).collect(),
        }
    }
}

/// The size of a buffer that holds `slots`, which are in order.
pub(super) fn bytes_needed(slots: &[JobSlots]) -> u64 {
    slots.last().map_or(0, JobSlots::end)
}

/// Waits for the submitted work. Only ending the process can cut the wait short.
pub(super) fn read(
    device: &wgpu::Device,
    buffer: &wgpu::Buffer,
    slots: &[JobSlots],
) -> Result<Vec<Capture>> {
    let length = bytes_needed(slots);
    map_and_wait(device, buffer, length)?;

    let bytes = buffer.get_mapped_range(0..length).map_err(cannot_read)?;
    let captures = slots.iter().map(|slots| slots.capture(&bytes)).collect();

    // A buffer cannot be unmapped while there is a view of it.
    drop(bytes);
    buffer.unmap();
    Ok(captures)
}

fn map_and_wait(device: &wgpu::Device, buffer: &wgpu::Buffer, length: u64) -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    buffer.map_async(MapMode::Read, 0..length, move |result| {
        // Nobody listens any more if the wait has failed.
        let _ = sender.send(result);
    });

    loop {
        let wait = PollType::Wait {
            submission_index: None,
            timeout: Some(ONE_WAIT),
        };
        match device.poll(wait) {
            Ok(_) | Err(PollError::Timeout) => {}
            Err(error) => return Err(cannot_read(error)),
        }

        match receiver.try_recv() {
            Ok(result) => return result.map_err(cannot_read),
            Err(TryRecvError::Empty) => {}
            Err(error) => return Err(cannot_read(error)),
        }
    }
}

fn cannot_read(error: impl Display) -> Problem {
    problem!("cannot read the frame back: {error}")
}

/// A texture on a device of the library user's own.
pub(crate) fn read_users_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Frame> {
    let slot = slot_for_users_texture(texture)?;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("rendercheck"),
        size: slot.end(),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    slot.copy(&mut encoder, texture.as_image_copy(), &buffer);
    queue.submit([encoder.finish()]);

    let slots = JobSlots {
        frame: slot,
        stored: Vec::new(),
    };
    let mut captures = read(device, &buffer, &[slots])?;
    Ok(captures.remove(0).frame)
}

/// Refuses a texture that cannot be read as a frame.
fn slot_for_users_texture(texture: &wgpu::Texture) -> Result<Slot> {
    let is_picture = |format: &Format| !format.is_depth() && !format.is_integer();
    let Some(format) = Format::of(texture.format()).filter(is_picture) else {
        return Err(problem!(
            "the texture is {:?}; only colours that are not compressed are read",
            texture.format()
        ));
    };

    if texture.sample_count() > 1 || !texture.usage().contains(TextureUsages::COPY_SRC) {
        let help = "give it TextureUsages::COPY_SRC; for MSAA, pass the resolve target";
        return Err(problem!("the texture cannot be copied").help(help));
    }

    Ok(Slot {
        offset: 0,
        area: Size::new(texture.width(), texture.height())
            .checked()?
            .rect(),
        format,
    })
}

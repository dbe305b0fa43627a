//! Copies textures into a buffer and reads them as frames.

use std::fmt::Display;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use wgpu::{BufferUsages, MapMode, PollError, PollType, TextureFormat, TextureUsages};

use super::allocator::extent;
use crate::base::problem::{Problem, Result, problem};
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size, Stride};

/// OpenGL caps each wait, so a long draw is waited for in turns of this length.
const ONE_WAIT: Duration = Duration::from_secs(1);

/// Where the rows of an area of one texture lie in the buffer.
#[derive(Clone, Copy)]
pub(super) struct FrameSlot {
    pub offset: u64,
    pub area: Rect,
    pub is_bgra: bool,
}

impl FrameSlot {
    fn stride(self) -> Stride {
        Stride::for_read_back(self.area.width)
    }

    /// The offset of the first byte after it.
    pub(super) fn end(self) -> u64 {
        let row_bytes = self.stride().0 as u64;
        self.offset + row_bytes * u64::from(self.area.height)
    }

    /// Records the copy of `texture` into this slot of `buffer`.
    pub(super) fn copy(
        self,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        buffer: &wgpu::Buffer,
    ) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: self.offset,
            bytes_per_row: Some(self.stride().0 as u32),
            rows_per_image: None,
        };
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        let mut source = texture.as_image_copy();
        source.origin.x = self.area.x;
        source.origin.y = self.area.y;
        encoder.copy_texture_to_buffer(source, destination, extent(self.area.size()));
    }

    fn frame(self, buffer: &[u8]) -> Frame {
        let rows = &buffer[self.offset as usize..];
        Frame::from_padded_rows(self.area.size(), self.stride(), rows, self.is_bgra)
    }
}

/// The size of a buffer that holds `slots`, which are in order.
pub(super) fn bytes_needed(slots: &[FrameSlot]) -> u64 {
    slots.last().map_or(0, |slot| slot.end())
}

/// Waits for the submitted work. Only ending the process can cut the wait short.
pub(super) fn read(
    device: &wgpu::Device,
    buffer: &wgpu::Buffer,
    slots: &[FrameSlot],
) -> Result<Vec<Frame>> {
    let length = bytes_needed(slots);
    map_and_wait(device, buffer, length)?;

    let bytes = buffer.get_mapped_range(0..length).map_err(cannot_read)?;
    let frames = slots.iter().map(|slot| slot.frame(&bytes)).collect();

    // A buffer cannot be unmapped while there is a view of it.
    drop(bytes);
    buffer.unmap();
    Ok(frames)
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
    slot.copy(&mut encoder, texture, &buffer);
    queue.submit([encoder.finish()]);

    let mut frames = read(device, &buffer, &[slot])?;
    Ok(frames.remove(0))
}

/// Refuses a texture that cannot be read as a frame.
fn slot_for_users_texture(texture: &wgpu::Texture) -> Result<FrameSlot> {
    let format = texture.format().remove_srgb_suffix();
    let is_bgra = format == TextureFormat::Bgra8Unorm;
    if !is_bgra && format != TextureFormat::Rgba8Unorm {
        return Err(problem!(
            "the texture is {format:?}; only 8-bit RGBA and BGRA are read"
        ));
    }

    if texture.sample_count() > 1 || !texture.usage().contains(TextureUsages::COPY_SRC) {
        let help = "give it TextureUsages::COPY_SRC; for MSAA, pass the resolve target";
        return Err(problem!("the texture cannot be copied").help(help));
    }

    Ok(FrameSlot {
        offset: 0,
        area: Size::new(texture.width(), texture.height())
            .checked()?
            .rect(),
        is_bgra,
    })
}

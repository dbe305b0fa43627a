//! Copies textures into a buffer and reads them as frames.

use std::time::Duration;

use crate::base::problem::{Result, problem};
use crate::picture::Frame;
use crate::picture::geometry::{Size, Stride};

/// Where one texture's rows lie in the buffer.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub offset: u64,
    pub size: Size,
    pub bgra: bool,
}

impl Slot {
    pub(crate) fn end(self) -> u64 {
        self.offset + Stride::for_read_back(self.size.width).0 as u64 * u64::from(self.size.height)
    }

    pub(crate) fn copy(
        self,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        buffer: &wgpu::Buffer,
    ) {
        let bytes_per_row = Some(Stride::for_read_back(self.size.width).0 as u32);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: self.offset,
            bytes_per_row,
            rows_per_image: None,
        };
        let extent = wgpu::Extent3d {
            width: self.size.width,
            height: self.size.height,
            depth_or_array_layers: 1,
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            extent,
        );
    }
}

/// Waits for the submitted work. Only ending the process can cut the wait short.
pub(crate) fn read(
    device: &wgpu::Device,
    buffer: &wgpu::Buffer,
    slots: &[Slot],
) -> Result<Vec<Frame>> {
    let failed = |error: &dyn std::fmt::Display| problem!("cannot read the frame back: {error}");
    let range = 0..slots.last().map_or(0, |slot| slot.end());
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, range.clone(), move |result| {
        drop(sender.send(result))
    });
    loop {
        // OpenGL caps each wait, so a long draw takes several.
        match device.poll(wgpu::PollType::Wait {
            submission_index: None,
            timeout: Some(Duration::from_secs(1)),
        }) {
            Ok(_) | Err(wgpu::PollError::Timeout) => {}
            Err(error) => return Err(failed(&error)),
        }
        match mapped.try_recv() {
            Ok(result) => break result.map_err(|error| failed(&error))?,
            Err(std::sync::mpsc::TryRecvError::Empty) => {}
            Err(error) => return Err(failed(&error)),
        }
    }
    let bytes = buffer
        .get_mapped_range(range)
        .map_err(|error| failed(&error))?;
    let frame = |slot: &Slot| {
        Frame::from_padded_rows(
            slot.size,
            Stride::for_read_back(slot.size.width),
            &bytes[slot.offset as usize..],
            slot.bgra,
        )
    };
    let frames = slots.iter().map(frame).collect();
    drop(bytes);
    buffer.unmap();
    Ok(frames)
}

/// A texture on a device of the library user's own.
pub(crate) fn read_users_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Frame> {
    let bgra = match texture.format().remove_srgb_suffix() {
        wgpu::TextureFormat::Rgba8Unorm => false,
        wgpu::TextureFormat::Bgra8Unorm => true,
        other => {
            return Err(problem!(
                "the texture is {other:?}; only 8-bit RGBA and BGRA are read"
            ));
        }
    };
    if texture.sample_count() > 1 || !texture.usage().contains(wgpu::TextureUsages::COPY_SRC) {
        return Err(problem!("the texture cannot be copied")
            .help("give it TextureUsages::COPY_SRC; for MSAA, pass the resolve target"));
    }
    let size = Size::new(texture.width(), texture.height()).checked()?;
    let slot = Slot {
        offset: 0,
        size,
        bgra,
    };
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("rendercheck"),
        size: slot.end(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    slot.copy(&mut encoder, texture, &buffer);
    queue.submit([encoder.finish()]);
    Ok(read(device, &buffer, &[slot])?.remove(0))
}

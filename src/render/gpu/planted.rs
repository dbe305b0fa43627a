//! Faults that a test asks for by a case's name, to see them handled with a real driver. No other build has them.

use wgpu::BufferUsages;

use super::allocator::Allocator;

pub(super) fn strike(case: &str, allocator: &Allocator) {
    match case {
        "planted-leak" => {
            let buffer =
                allocator.filled_buffer(&[0; 64], BufferUsages::VERTEX, case, "planted leak");
            std::mem::forget(buffer);
        }
        "planted-lost-device" => allocator.device.destroy(),
        "planted-crash" => std::process::abort(),
        "planted-panic" => panic!("planted"),
        _ => {}
    }
}

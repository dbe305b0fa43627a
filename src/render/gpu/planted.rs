//! Faults that a test asks for by a case's name, to see them handled with a real driver. No other build has them.

use wgpu::BufferUsages;

use super::resources::Resources;

pub(super) fn strike(case: &str, resources: &Resources) {
    match case {
        "planted-leak" => {
            let buffer =
                resources.filled_buffer(&[0; 64], BufferUsages::VERTEX, case, "planted leak");
            std::mem::forget(buffer);
        }
        "planted-lost-device" => resources.device.destroy(),
        "planted-crash" => std::process::abort(),
        "planted-panic" => panic!("planted"),
        _ => {}
    }
}

// Draws one component of each vertex's position as a point, whose colour is the number's four bytes.

struct Slots {
    size: vec2u,
    // The slot of the draw's first vertex. Each slot is four pixels, and they go row by row.
    first: u32,
    vertices: u32,
    component: u32,
    padding_0: u32,
    padding_1: vec2u,
}

@group(0) @binding(901) var<uniform> slots: Slots;

fn slot_position(vertex: u32, instance: u32) -> vec4f {
    let number = (slots.first + instance * slots.vertices + vertex) * 4u + slots.component;
    let center = vec2f(vec2u(number % slots.size.x, number / slots.size.x)) + 0.5;
    return vec4f((center / vec2f(slots.size) * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

fn bytes_of(clip: vec4f) -> vec4f {
    return unpack4x8unorm(bitcast<u32>(clip[slots.component]));
}

@fragment
fn write_bytes(@location(0) @interpolate(flat) bytes: vec4f) -> @location(0) vec4f {
    return bytes;
}

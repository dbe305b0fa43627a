struct Particle {
    position: vec2f,
    velocity: vec2f,
}

@group(0) @binding(0) var<storage, read_write> moving: array<Particle>;

@compute @workgroup_size(4)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&moving) {
        moving[id.x].position += moving[id.x].velocity;
    }
}

@group(0) @binding(1) var<storage> shown: array<Particle>;
@group(0) @binding(2) var<uniform> view_projection: mat4x4f;

@vertex
fn place(@location(0) position: vec2f, @builtin(instance_index) number: u32) -> @builtin(position) vec4f {
    return view_projection * vec4f(position + shown[number].position, 0.0, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
    return vec4f(1.0, 0.8, 0.2, 1.0);
}

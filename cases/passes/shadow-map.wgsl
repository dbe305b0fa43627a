// Clip space has y up, and a texture has v down.
override v_sign: f32;

@group(0) @binding(0) var<uniform> view_projection: mat4x4f;
@group(0) @binding(1) var shadows: texture_depth_2d;
@group(0) @binding(2) var nearer: sampler_comparison;

fn in_light(position: vec3f) -> vec3f {
    let on_floor = position.xy + vec2f(1.0, -1.0) * position.z;
    return vec3f(on_floor / 4.0, 0.5 - position.z / 4.0);
}

@vertex
fn from_light(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return vec4f(in_light(position), 1.0);
}

@fragment
fn depth_only() {}

struct Seen {
    @builtin(position) clip: vec4f,
    @location(0) light: vec3f,
}

@vertex
fn from_eye(@location(0) position: vec3f) -> Seen {
    return Seen(view_projection * vec4f(position, 1.0), in_light(position));
}

@fragment
fn lit(seen: Seen) -> @location(0) vec4f {
    let uv = seen.light.xy * vec2f(0.5, 0.5 * v_sign) + 0.5;
    let light = textureSampleCompare(shadows, nearer, uv, seen.light.z);
    return vec4f(vec3f(0.2 + 0.6 * light), 1.0);
}

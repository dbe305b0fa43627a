// Solids that sway, and ways to light them.

struct World {
    camera: mat4x4f,
    time: f32,
    sway: f32,
    gain: f32,
}

@group(0) @binding(0) var<uniform> world: World;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

const LIGHT: vec3f = vec3f(0.48, 0.8, 0.36);

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
    @location(2) normal: vec3f,
    @location(3) place: vec3f,
    @location(4) @interpolate(flat) copy: u32,
}

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) color: vec4f,
    @location(2) uv: vec2f,
    @location(3) normal: vec3f,
    @builtin(instance_index) copy: u32,
) -> Varying {
    let wave = sin(position.x * 2.0 + world.time) * cos(position.z + world.time);
    let at = position + vec3f(f32(copy) * 0.7, wave * world.sway, f32(copy) * -0.9);
    return Varying(world.camera * vec4f(at, 1.0), color, uv, normal, at, copy);
}

fn lit(color: vec3f) -> vec4f {
    return vec4f(color * world.gain, 1.0);
}

@fragment
fn plain(in: Varying) -> @location(0) vec4f {
    return lit(in.color.rgb);
}

@fragment
fn textured(in: Varying) -> @location(0) vec4f {
    let clearness = exp(-0.05 * length(in.place));
    return lit(mix(vec3f(0.4, 0.5, 0.6), textureSample(image, image_sampler, in.uv).rgb, clearness));
}

@fragment
fn tiled(in: Varying) -> @location(0) vec4f {
    let cell = floor(in.uv * 4.0);
    return lit(vec3f(0.2, 0.25, 0.3) + fract((cell.x + cell.y) / 2.0));
}

@fragment
fn shiny(in: Varying) -> @location(0) vec4f {
    let facing = max(dot(normalize(in.normal), LIGHT), 1e-3);
    return lit(in.color.rgb * (0.2 + 0.6 * facing) + pow(facing, 80.0));
}

@fragment
fn faceted(in: Varying) -> @location(0) vec4f {
    let normal = normalize(cross(dpdx(in.place), dpdy(in.place)));
    return lit(in.color.rgb * (0.3 + 0.7 * abs(dot(normal, LIGHT))));
}

@fragment
fn toon(in: Varying) -> @location(0) vec4f {
    let band = floor(dot(normalize(in.normal), LIGHT) * 2.0 + 2.0) / 4.0;
    return lit(vec3f(0.9, 0.6, 0.3 * f32(in.copy)) * (0.2 + band));
}

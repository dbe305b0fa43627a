// Positions arrive in clip space, with the camera already applied.

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, center) color: vec4f,
    @location(1) @interpolate(perspective, center) uv: vec2f,
}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

@vertex
fn place(@location(0) clip: vec4f, @location(1) color: vec4f, @location(2) uv: vec2f) -> Varying {
    return Varying(clip, color, uv);
}

@fragment
fn plain(in: Varying) -> @location(0) vec4f {
    return in.color;
}

@fragment
fn textured(in: Varying) -> @location(0) vec4f {
    return in.color * textureSample(image, image_sampler, in.uv);
}

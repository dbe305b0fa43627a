// Passes over a whole render target.

struct Effect {
    // In texels.
    offset: f32,
    gain: f32,
}

@group(0) @binding(0) var<uniform> effect: Effect;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var image_sampler: sampler;

fn read(uv: vec2f, texels: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(image));
    return textureSample(image, image_sampler, uv + (texels + effect.offset) / size).rgb;
}

fn shown(color: vec3f) -> vec4f {
    return vec4f(color * effect.gain, 0.5);
}

@fragment
fn blur(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var y = -1.0; y <= 1.0; y += 1.0) {
        for (var x = -1.0; x <= 1.0; x += 1.0) {
            sum += read(uv, vec2f(x, y) * 1.3);
        }
    }
    return shown(sum / 9.0);
}

@fragment
fn bright(@location(0) uv: vec2f) -> @location(0) vec4f {
    return shown(max(read(uv, vec2f(0.0)) - 0.3, vec3f(0.0)) * 3.0);
}

@fragment
fn outline(@location(0) uv: vec2f) -> @location(0) vec4f {
    let across = read(uv, vec2f(1.0, 0.0)) - read(uv, vec2f(-1.0, 0.0));
    let down = read(uv, vec2f(0.0, 1.0)) - read(uv, vec2f(0.0, -1.0));
    return shown(sqrt(across * across + down * down));
}

@fragment
fn tone_map(@location(0) uv: vec2f) -> @location(0) vec4f {
    let exposed = read(uv, vec2f(0.0)) * 2.0 + 1e-3;
    return shown(pow(exposed / (1.0 + exposed), vec3f(1.0 / 2.2)));
}

@fragment
fn warp(@location(0) uv: vec2f) -> @location(0) vec4f {
    return shown(read(uv, 3.0 * sin(uv.yx * 11.0)));
}

@fragment
fn copy(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2u(position.xy + effect.offset) % textureDimensions(image);
    return shown(textureLoad(image, texel, 0).rgb);
}

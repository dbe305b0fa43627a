struct Blurring {
    step: vec2i,
    threshold: f32,
}

@group(0) @binding(0) var<uniform> radiance: vec3f;
@group(0) @binding(1) var<uniform> blurring: Blurring;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;

const WEIGHTS = array(1.0, 4.0, 6.0, 4.0, 1.0);

@fragment
fn emit() -> @location(0) vec4f {
    return vec4f(radiance, 1.0);
}

@fragment
fn blur(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let last = vec2i(textureDimensions(image)) - 1;
    var sum = vec3f();
    for (var tap = 0; tap < 5; tap++) {
        let texel = clamp(vec2i(position.xy) + blurring.step * (tap - 2), vec2i(), last);
        let bright = max(textureLoad(image, texel, 0).rgb - blurring.threshold, vec3f());
        sum += bright * WEIGHTS[tap] / 16.0;
    }
    return vec4f(sum, 1.0);
}

@fragment
fn tone_map(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy);
    let light = textureLoad(image, texel, 0).rgb + textureLoad(glow, texel, 0).rgb;
    return vec4f(light / (1.0 + light), 1.0);
}

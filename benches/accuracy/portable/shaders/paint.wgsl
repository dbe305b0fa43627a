// Ways to paint a flat shape.

@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var image_sampler: sampler;

struct Varying {
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
}

fn lit(color: vec4f) -> vec4f {
    return vec4f(color.rgb * gain, color.a);
}

@fragment
fn plain(@location(0) color: vec4f) -> @location(0) vec4f {
    return lit(color);
}

@fragment
fn textured(in: Varying) -> @location(0) vec4f {
    return lit(in.color * textureSample(image, image_sampler, in.uv));
}

@fragment
fn at_centroid(@location(0) @interpolate(perspective, centroid) uv: vec2f) -> @location(0) vec4f {
    return lit(vec4f(uv, 0.5, 1.0));
}

@fragment
fn rings(in: Varying) -> @location(0) vec4f {
    let wave = 0.5 + 0.5 * cos(length(in.uv - 0.4) * 30.0);
    return lit(vec4f(wave, in.uv, in.color.a));
}

@fragment
fn rounded_box(in: Varying) -> @location(0) vec4f {
    let outside = length(max(abs(in.uv - 0.5) - 0.25, vec2f(0.0))) - 0.2;
    let pixel = fwidth(outside) + 1e-4;
    return lit(vec4f(in.color.rgb, in.color.a * (1.0 - smoothstep(-pixel, pixel, outside))));
}

@fragment
fn cut_out(in: Varying) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, in.uv * 0.25);
    if texel.r < 0.4 {
        discard;
    }
    return lit(texel * in.color);
}

@fragment
fn bump(in: Varying) -> @location(0) vec4f {
    let across = in.uv * 2.0 - 1.0;
    let normal = normalize(vec3f(across, sqrt(max(1.2 - dot(across, across), 0.05))));
    let facing = max(dot(normal, normalize(vec3f(-0.4, -0.5, 0.8))), 1e-3);
    return lit(vec4f(in.color.rgb * facing * 0.7 + pow(facing, 60.0), 1.0));
}

@fragment
fn blurred(in: Varying) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var tap = -2; tap <= 2; tap++) {
        let offset = vec2f(f32(tap) * 0.02, 0.0);
        sum += textureSample(image, image_sampler, in.uv + offset) * exp(-f32(tap * tap) / 3.0);
    }
    return lit(vec4f(sum.rgb / sum.a, in.color.a));
}

@fragment
fn stripes(in: Varying, @builtin(position) position: vec4f) -> @location(0) vec4f {
    let angle = atan2(in.uv.y - 0.52, in.uv.x - 0.47);
    let stripe = step(0.4, fract(angle * 1.5));
    let scan_line = 0.8 + 0.2 * f32(u32(position.y) % 2u);
    return lit(vec4f(in.color.rgb * stripe * scan_line, in.color.a));
}

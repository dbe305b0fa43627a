// These are written out once for each way that a shader reads a texture: `TextureRead` in `reads.rs`.

fn at_level_READ(image: texture_2d<f32>, way: sampler, uv: vec2f, level: f32) -> vec4f {
    const offset = TEXEL_OFFSET;
    let at = read_at(image, uv, offset);
    let place = at + vec2f(offset) / vec2f(textureDimensions(image));
    return filtered(TEXTURE_CALL, image, place, uv);
}

fn at_zero_READ(image: texture_2d<f32>, way: sampler, uv: vec2f) -> vec4f {
    return at_level_READ(image, way, uv, 0.0);
}

fn with_bias_READ(image: texture_2d<f32>, way: sampler, uv: vec2f, bias: f32) -> vec4f {
    let level = level_of_detail(image, across_vec2f(uv), down_vec2f(uv));
    return at_level_READ(image, way, uv, level + bias);
}

fn auto_READ(image: texture_2d<f32>, way: sampler, uv: vec2f) -> vec4f {
    return with_bias_READ(image, way, uv, 0.0);
}

fn with_gradient_READ(image: texture_2d<f32>, way: sampler, uv: vec2f, across: vec2f, down: vec2f) -> vec4f {
    return at_level_READ(image, way, uv, level_of_detail(image, across, down));
}

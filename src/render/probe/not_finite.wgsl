// A driver may take it that no float is NaN, so only the bits can be trusted.
fn without_sign(value: vec4f) -> vec4u {
    return bitcast<vec4u>(value) & vec4u(0x7fffffffu);
}

// Red for a NaN, and green for an infinity or anything else beyond `largest`.
fn not_finite_marks(value: vec4f, largest: f32) -> vec4f {
    let bits = without_sign(value);
    let infinity = vec4u(0x7f800000u);
    return vec4f(f32(any(bits > infinity)), f32(any((bits > vec4u(bitcast<u32>(largest))) & (bits <= infinity))), 0.0, 0.0);
}

fn finite_or(value: vec4f, instead: f32) -> vec4f {
    return select(value, vec4f(instead), without_sign(value) >= vec4u(0x7f800000u));
}

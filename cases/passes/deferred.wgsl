struct Surface {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
}

@fragment
fn surface(@location(0) color: vec4f, @location(1) normal: vec3f) -> Surface {
    return Surface(color, vec4f(normal, 1.0));
}

@group(0) @binding(0) var albedo: texture_2d<f32>;
@group(0) @binding(1) var normals: texture_2d<f32>;
@group(0) @binding(2) var<uniform> to_light: vec3f;

@fragment
fn lighting(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy);
    let light = max(dot(textureLoad(normals, texel, 0).xyz, to_light), 0.0);
    return vec4f(textureLoad(albedo, texel, 0).rgb * light, 1.0);
}

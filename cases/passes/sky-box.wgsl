@group(0) @binding(0) var sky: texture_cube<f32>;
@group(0) @binding(1) var way: sampler;

// It keeps pixel centres off the cube's edges, where drivers may pick either face.
const OFF_DIAGONALS = 1.002;

@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    let across = (uv - 0.5) * 4.0;
    return textureSample(sky, way, vec3f(across.x * OFF_DIAGONALS, -across.y, -1.0));
}

// What a nudged stage calls. `NudgeUniform` in `nudge.rs` says what the fields mean.
// Nothing may branch on those alone, even with `&&`: see `lavapipe_uniforms.rs`.

struct Nudge {
    viewport: vec4f,
    clip_scale: vec2f,
    clip_offset: vec2f,
    snap_bias: vec2f,
    shift: vec2f,
    stray: vec2f,
    texels: vec2f,
    trigonometry: vec2f,
    depth_stray: vec2f,
    mask_corner: vec2i,
    snap_steps: f32,
    snap_scatter: f32,
    shift_scatter: f32,
    detail: f32,
    detail_error: f32,
    written_levels: f32,
    filtered_levels: f32,
    derivative_corner: f32,
    depth: f32,
    interpolates_snapped: u32,
    follows_aim: u32,
    centroid_samples: u32,
    is_srgb: u32,
    draws_in_mask: u32,
    seed: u32,
    moves_corners: u32,
    padding: vec2u,
}

@group(0) @binding(901) var<uniform> nudge: Nudge;
@group(0) @binding(902) var nudge_mask: texture_2d<f32>;

// The step from this pixel to the one of its four at which the other driver takes derivatives.
var<private> to_derivative: vec2f;

fn stirred(number: u32) -> u32 {
    let once = (number ^ (number >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}

// Four numbers from -1 to 1, the same for the same key and seed.
fn chance(key: vec2f) -> vec4f {
    let bits = bitcast<vec2u>(key);
    return unpack4x8snorm(stirred(bits.x ^ stirred(bits.y ^ stirred(nudge.seed))));
}

// Without a seed, everything is pushed the same way.
fn ways(key: vec2f) -> vec4f {
    return select(sign(chance(key)), vec4f(1.0), nudge.seed == 0u);
}

// Clip space is two units wide, and its y runs up.
fn pixels_a_unit() -> vec2f {
    return nudge.viewport.zw * vec2f(0.5, -0.5);
}

// The position in pixels, times w.
fn homogeneous(clip: vec4f) -> vec2f {
    let middle = nudge.viewport.xy + nudge.viewport.zw / 2.0;
    return middle * clip.w + clip.xy * pixels_a_unit();
}

// The same for each vertex at one place, so that meshes stay watertight.
fn chance_of_vertex(clip: vec4f) -> vec4f {
    return chance(round(homogeneous(clip) / clip.w * 64.0) + 0.5);
}

// How far the vertex is snapped, in pixels.
fn snap(clip: vec4f) -> vec2f {
    let has_no_place = abs(clip.w) <= length(clip.xy) * 1e-6;
    if has_no_place {
        return vec2f(0.0);
    }
    let steps = homogeneous(clip) / clip.w * nudge.snap_steps;
    let bias = nudge.snap_bias + chance_of_vertex(clip).xy * nudge.snap_scatter;

    // No driver moves a vertex off the grid, so the fill rule still decides those edges.
    let is_on_grid = abs(steps - round(steps)) < vec2f(nudge.snap_steps / 512.0);
    let snapped = select(floor(steps + bias), round(steps), is_on_grid);
    return (snapped - steps) / nudge.snap_steps;
}

fn moved_position(clip: vec4f) -> vec4f {
    var pixels = nudge.shift;
    if clip.w > 0.0 {
        pixels += snap(clip) * f32(nudge.moves_corners) + chance_of_vertex(clip).zw * nudge.shift_scatter;
    }

    // A flat scene lies on the near plane or the far one, and must not be pushed out of sight.
    let pushed_z = clip.z + nudge.depth * chance(clip.zw).x * clip.w;
    let is_between_planes = min(clip.z, pushed_z) > 0.0 && max(clip.z, pushed_z) < clip.w;
    let z = select(clip.z, pushed_z, is_between_planes);
    let moved = clip.xy + pixels / pixels_a_unit() * clip.w;
    return vec4f(moved * nudge.clip_scale + nudge.clip_offset * clip.w, z, clip.w);
}

// Where the other driver interpolates from. Once this has been interpolated, it tells at which place
// that driver has the values that this one has here, however each of them snaps and clips.
fn aim(clip: vec4f) -> vec3f {
    let snapped = snap(clip) * f32(nudge.interpolates_snapped);
    return vec3f(homogeneous(clip) + snapped * clip.w, clip.w);
}

fn nearness(aimed: vec3f) -> f32 {
    return 1.0 / aimed.z;
}

// The step on the screen that moves `place` by `miss`. A driver that snaps the corners stretches what lies between.
// A sliver is stretched too far to follow.
fn step_to_mend(place: vec2f, miss: vec2f) -> vec2f {
    let across = dpdxFine(place);
    let down = dpdyFine(place);
    let area = across.x * down.y - across.y * down.x;
    let unstretched = vec2f(miss.x * down.y - miss.y * down.x, miss.y * across.x - miss.x * across.y) / area;
    return select(miss, unstretched, area > 0.5 && area < 2.0);
}

fn choose_derivative(position: vec4f) {
    let own = vec2f(vec2u(position.xy) % 2u);
    let chosen = vec2f(max(nudge.derivative_corner, 0.0));
    to_derivative = select(chosen - own, vec2f(0.0), nudge.derivative_corner == 0.0);
}

// From the values here to those of the other driver, in pixels. Each fragment calls it first.
fn center_offset(aimed: vec3f, position: vec4f) -> vec2f {
    choose_derivative(position);

    let place = aimed.xy / aimed.z;
    let offset = step_to_mend(place, floor(position.xy) + 0.5 - place);

    // Snapping the far corners of a vast floor moves its near part by many pixels.
    let is_usable = (nudge.follows_aim != 0u) & all(abs(offset) < nudge.viewport.zw);
    return nudge.stray + select(vec2f(0.0), offset, is_usable);
}

// A centroid is the middle of the pixel if all is covered, or else any mean of samples.
// OpenGL cannot read the sample mask, so this driver's own centroid tells which it is.
fn centroid_offset(offset: vec2f, aimed: vec3f, aimed_centroid: vec3f) -> vec2f {
    let is_covered = distance(aimed.xy / aimed.z, aimed_centroid.xy / aimed_centroid.z) < 0.02;
    let chosen = select(nudge.centroid_samples, 15u, is_covered);
    let weights = vec4f((vec4u(chosen) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
    let across = dot(weights, vec4f(-0.125, 0.375, -0.375, 0.125));
    let down = dot(weights, vec4f(-0.375, -0.125, 0.125, 0.375));
    return offset + vec2f(across, down) / max(dot(weights, vec4f(1.0)), 1.0);
}

fn strayed_depth(depth: f32, offset: vec2f) -> f32 {
    return strayed_f32(depth, offset + nudge.depth_stray, 1.0);
}

// Every driver gives 0 and 1 exactly.
fn pushed(color: vec4f, by: vec4f) -> vec4f {
    let is_at_an_end = abs(color - 0.5) > vec4f(0.49999);
    return select(saturate(color + by), color, is_at_an_end);
}

fn written(color: vec4f, position: vec4f) -> vec4f {
    // The slope of the curve from stored levels to linear light.
    let srgb_slope = 2.275 * pow(max(color.rgb, vec3f(0.003)), vec3f(0.583));
    let slope = select(vec3f(1.0), srgb_slope, nudge.is_srgb != 0u);
    let level = vec4f(slope, 1.0) / 255.0;
    return pushed(color, level * nudge.written_levels * ways(position.xy));
}

fn is_left_out(position: vec4f) -> bool {
    let texel = vec2i(position.xy) - nudge.mask_corner;
    let size = vec2i(textureDimensions(nudge_mask));
    let held = clamp(texel, vec2i(0), size - 1);
    let is_in_mask = textureLoad(nudge_mask, held, 0).r > 0.5 && all(held == texel);
    return is_in_mask != (nudge.draws_in_mask != 0u);
}

// Two reads that differ only in their offset may fall to different sides of a tie.
fn read_at(image: texture_2d<f32>, uv: vec2f, offset: vec2i) -> vec2f {
    return uv + nudge.texels * ways(uv + vec2f(offset)).zw / vec2f(textureDimensions(image));
}

// Of the four texels that a linear filter mixes there.
fn brightest_texel(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = vec2i(textureDimensions(image));
    let first = vec2i(floor(fract(uv) * vec2f(size) - 0.5));
    let low = max(first, vec2i(0));
    let high = min(first + 1, size - 1);
    let upper = max(textureLoad(image, low, 0), textureLoad(image, vec2i(high.x, low.y), 0));
    let lower = max(textureLoad(image, vec2i(low.x, high.y), 0), textureLoad(image, high, 0));
    return max(upper, lower);
}

// `color` was read at `place`. A filter in 8 bits rounds a trace of a texel to 0, where another keeps it,
// and a tone curve is steepest there.
fn filtered(color: vec4f, image: texture_2d<f32>, place: vec2f, key: vec2f) -> vec4f {
    let by = nudge.filtered_levels / 255.0 * ways(key);
    let may_be_a_trace = (color == vec4f(0.0)) & (by > vec4f(0.0));
    if !any(may_be_a_trace) {
        return pushed(color, by);
    }
    return select(pushed(color, by), min(by, brightest_texel(image, place)), may_be_a_trace);
}

// A driver may measure a footprint by anything from its longest side to the sum of two.
fn level_of_detail(image: texture_2d<f32>, across: vec2f, down: vec2f) -> f32 {
    let size = vec2f(textureDimensions(image));
    let sides = abs(vec4f(across * size, down * size));
    let longest = max(max(sides.x, sides.y), max(sides.z, sides.w));
    let sum = max(sides.x + sides.y, sides.z + sides.w);

    let texels = mix(longest, sum, (nudge.detail + 1.0) / 2.0);
    return log2(max(texels, 1e-6)) + nudge.detail_error;
}

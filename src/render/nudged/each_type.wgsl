// These are written out once for each float type, with its name in the place of `FLOATS`.

// The value so many pixels away. Times `nearness`, it is linear on the screen.
fn strayed_FLOATS(value: FLOATS, offset: vec2f, nearness: f32) -> FLOATS {
    let slope_across = dpdxFine(value * nearness) - value * dpdxFine(nearness);
    let slope_down = dpdyFine(value * nearness) - value * dpdyFine(nearness);
    let nearness_there = nearness + dot(vec2f(dpdxFine(nearness), dpdyFine(nearness)), offset);
    let by = (slope_across * offset.x + slope_down * offset.y) / nearness_there;

    // A neighbour on the horizon gives no slope.
    return select(value, value + by, abs(by) < FLOATS(1e30));
}

// Bringing a large angle into range loses as much again for each 2,048 radians.
fn angle_error_FLOATS(angle: FLOATS) -> FLOATS {
    return 1.0 + abs(angle) / 2048.0;
}

fn sin_FLOATS(angle: FLOATS) -> FLOATS {
    return sin(angle) + angle_error_FLOATS(angle) * nudge.trigonometry.x;
}

fn cos_FLOATS(angle: FLOATS) -> FLOATS {
    return cos(angle) + angle_error_FLOATS(angle) * nudge.trigonometry.y;
}

fn tan_FLOATS(angle: FLOATS) -> FLOATS {
    return sin_FLOATS(angle) / cos_FLOATS(angle);
}

fn asin_FLOATS(ratio: FLOATS) -> FLOATS {
    return asin(ratio) + nudge.trigonometry.x;
}

fn acos_FLOATS(ratio: FLOATS) -> FLOATS {
    return acos(ratio) + nudge.trigonometry.y;
}

fn atan_FLOATS(ratio: FLOATS) -> FLOATS {
    return atan(ratio) * (1.0 + nudge.trigonometry.x);
}

fn atan2_FLOATS(y: FLOATS, x: FLOATS) -> FLOATS {
    return atan2(y, x) * (1.0 + nudge.trigonometry.x);
}

// What a derivative gains from one row, or one column, of four pixels to the next.
fn twist_FLOATS(value: FLOATS) -> FLOATS {
    return dpdyFine(dpdxFine(value));
}

fn across_FLOATS(value: FLOATS) -> FLOATS {
    return dpdxFine(value) + twist_FLOATS(value) * to_derivative.y;
}

fn down_FLOATS(value: FLOATS) -> FLOATS {
    return dpdyFine(value) + twist_FLOATS(value) * to_derivative.x;
}

fn width_FLOATS(value: FLOATS) -> FLOATS {
    return abs(across_FLOATS(value)) + abs(down_FLOATS(value));
}

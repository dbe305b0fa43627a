//! The case in which a shader is tried.

use crate::support::{Project, case};

/// One draw with these keys must fill the frame with `color`. The texture `t` is [10, 20, 30].
pub(super) fn fullscreen(draw_keys: &str, color: &str) -> String {
    let rest = format!(
        "texture.t = {{ rows = ['a'], legend = {{ a = [10, 20, 30] }} }}
        expect = [{{ kind = 'fill', color = {color} }}]
        [[draw]]
        kind = 'fullscreen'
        {draw_keys}"
    );
    case([8, 8], &rest)
}

/// A suite whose one case is [`fullscreen`].
pub(super) fn with_fullscreen(draw_keys: &str, color: &str) -> Project {
    Project::with_case(&fullscreen(draw_keys, color))
}

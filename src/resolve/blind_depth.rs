//! Finds depth tests that no fragment can pass, because the buffer starts at the near plane.

use wgpu::CompareFunction;

use crate::scene::{Draw, Scene, TargetId, View};

#[derive(Clone, Copy, PartialEq)]
enum DepthStore {
    Texture(View),
    /// The buffer that this target has to itself.
    Own(TargetId),
}

/// A warning for each. A draw with a camera of its own may run the other way than the case's, which sets the clear value.
pub(super) fn warnings(scene: &Scene) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut written = Vec::new();
    for (target, draw) in scene.targeted_draws() {
        let Some(depth) = draw.state.depth else {
            continue;
        };
        let store = DepthStore::of(target, draw);
        if written.contains(&store) {
            continue;
        }
        match store.warning(scene, depth.compare) {
            Some(warning) => warnings.push(warning),
            None if depth.write => written.push(store),
            None => {}
        }
    }
    warnings
}

impl DepthStore {
    fn of(target: TargetId, draw: &Draw) -> Self {
        let texture = draw.route.as_ref().and_then(|route| route.depth);
        texture.map_or(Self::Own(target), Self::Texture)
    }

    /// For a test against it while it is still clear.
    fn warning(self, scene: &Scene, compare: CompareFunction) -> Option<String> {
        let resources = &scene.resources;
        let (view, clear, key) = match self {
            Self::Texture(view) => (view, resources.surface_of(view).clear.x, "its `clear`"),
            Self::Own(target) => (
                target.into(),
                resources.frame_depth().clear,
                "`depth_clear`",
            ),
        };
        let (test, far) = match compare {
            CompareFunction::Less if clear == 0.0 => ("less", 1),
            CompareFunction::Greater if clear == 1.0 => ("greater", 0),
            _ => return None,
        };
        Some(format!(
            "the depth of {} starts at {clear}, so nothing can pass a draw's test `{test}`; set {key} to {far}",
            resources.describe(view)
        ))
    }
}

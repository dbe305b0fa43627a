//! Where the outputs of a draw go.

use serde::Serialize;

use super::{Draw, TargetId};

/// One layer of one mip level of the frame or of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct View {
    pub target: TargetId,
    pub layer: u32,
    pub mip: u32,
}

impl From<TargetId> for View {
    fn from(target: TargetId) -> Self {
        Self {
            target,
            layer: 0,
            mip: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct ColorOutput {
    #[serde(skip)]
    pub view: View,
    /// In place of the draw's own.
    pub blend: Option<wgpu::BlendState>,
    /// It takes all channels, whichever the draw writes.
    pub ignores_mask: bool,
}

impl ColorOutput {
    pub(crate) fn blend_in(self, draw: &Draw) -> wgpu::BlendState {
        self.blend.unwrap_or(draw.state.blend)
    }
}

impl From<View> for ColorOutput {
    fn from(view: View) -> Self {
        Self {
            view,
            blend: None,
            ignores_mask: false,
        }
    }
}

/// All are of one size, and there is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    /// By location.
    pub colors: Vec<Option<ColorOutput>>,
    /// In place of the first colour target's own depth buffer.
    pub depth: Option<View>,
}

impl Route {
    /// Into one colour target.
    pub(crate) fn plain(target: TargetId) -> Self {
        Self {
            colors: vec![Some(View::from(target).into())],
            depth: None,
        }
    }

    pub(crate) fn color_views(&self) -> impl Iterator<Item = View> {
        self.colors.iter().flatten().map(|output| output.view)
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = View> {
        self.color_views().chain(self.depth)
    }

    pub(crate) fn first(&self) -> View {
        self.views().next().unwrap_or(TargetId::Frame.into())
    }

    /// Of the colour output that goes into `view`.
    pub(crate) fn location_of(&self, view: View) -> Option<u32> {
        let mut numbered = (0..).zip(&self.colors);
        let (location, _) =
            numbered.find(|(_, output)| output.is_some_and(|output| output.view == view))?;
        Some(location)
    }
}

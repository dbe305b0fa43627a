//! What each kind of camera is asked, and what it answers.

use glam::{Mat4, Vec2};

use crate::base::problem::Result;

pub(crate) trait Lens {
    fn matrices(&self, window: &Window) -> Result<CameraMatrices>;

    fn y_axis(&self) -> YAxis {
        YAxis::Up
    }
}

/// Which way the world's y runs on screen.
#[derive(Clone, Copy)]
pub(crate) enum YAxis {
    Up,
    Down,
}

/// What a camera looks through.
pub(crate) struct Window {
    pub size: Vec2,
    /// Whether it is the frame, not a render target.
    pub is_frame: bool,
    pub z_range: ZRange,
}

/// The least and greatest z of anything drawn. It always takes in 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct ZRange {
    pub least: f32,
    pub most: f32,
}

impl ZRange {
    pub(crate) fn include(&mut self, z: f32) {
        self.least = self.least.min(z);
        self.most = self.most.max(z);
    }
}

pub(crate) struct CameraMatrices {
    pub view: Mat4,
    pub projection: Mat4,
}

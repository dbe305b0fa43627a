//! Judges a frame that the caller drew, in the caller's process.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::environment::{self, Environment};
use super::error::{self, Error};
use crate::base::problem::{Problem, problem};
use crate::case::suite::SuiteLocator;
use crate::case::suite::discover::{self, CaseFile};
use crate::judge::GivenFrame;
use crate::picture::Frame;
use crate::picture::geometry::Size;
use crate::picture::raw::{PixelFormat, RawLayout};
use crate::render::gpu::{Steering, read_back};
use crate::results::{CaseResult, Setting, Status};
use crate::task::{self, BlessRequest, Listener, Order, RunRequest, Session, Setup, SuiteTask};

/// A case file, whose assertions and golden judge frames that you draw.
#[derive(Clone, Debug)]
pub struct Case {
    suite: SuiteLocator,
    file: CaseFile,
    settings: Vec<Setting>,
}

impl Case {
    /// Finds the case and its suite. Under `cargo test`, a relative path starts at the package.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (suite, file) = discover::one_case(path.as_ref()).map_err(Error::unchecked)?;
        let suite = environment::with_variant(suite).map_err(Error::unchecked)?;
        Ok(Self {
            suite: SuiteLocator::of(&suite),
            file,
            settings: Vec::new(),
        })
    }

    /// Overrides one of the case's `[params]`, as `--set` does.
    ///
    /// A golden is of the case as written, so the frame is then checked and never blessed.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.settings.push(Setting {
            name: name.to_owned(),
            value: value.to_string(),
        });
        self
    }

    /// Checks an image.
    pub fn check_image(&self, image: &image::RgbaImage) -> Result<(), Error> {
        let (width, height) = image.dimensions();
        let stride = width as usize * size_of::<image::Rgba<u8>>();
        self.check_bytes(image.as_raw(), width, height, stride, PixelFormat::Rgba)
    }

    /// Checks rows of pixels that run from the top and start `stride` bytes apart.
    pub fn check_bytes(
        &self,
        bytes: &[u8],
        width: u32,
        height: u32,
        stride: usize,
        format: PixelFormat,
    ) -> Result<(), Error> {
        let pitch = stride.try_into().unwrap_or(u32::MAX);
        let layout = RawLayout {
            format,
            pitch: Some(pitch),
            ..RawLayout::default()
        };
        let frame = layout.decode(bytes, Some(Size::new(width, height)));
        self.check(frame.map_err(Error::unchecked)?)
    }

    /// Reads a texture back and checks it. It must be single-sampled and hold colours or floats, with `COPY_SRC`.
    pub fn check_texture(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
    ) -> Result<(), Error> {
        let frame = read_back::read_users_texture(device, queue, texture);
        self.check(frame.map_err(Error::unchecked)?)
    }

    fn check(&self, frame: Frame) -> Result<(), Error> {
        let result = self.judge(frame).map_err(Error::unchecked)?;
        error::require_green(&result)
    }

    fn judge(&self, frame: Frame) -> Result<CaseResult, Problem> {
        let Environment { setup, blessing } = Environment::read()?;
        let order = Order {
            suite: self.suite.clone(),
            setup: Setup {
                settings: self.settings.clone(),
                ..setup
            },
            cases: vec![self.file.clone()],
        };
        let given = Some(GivenFrame::Pixels(Arc::new(frame)));
        let result = match blessing {
            Some(terms) => perform_here(
                &BlessRequest {
                    given,
                    terms,
                    ..BlessRequest::default()
                },
                &order,
            )?,
            None => perform_here(
                &RunRequest {
                    given,
                    ..RunRequest::default()
                },
                &order,
            )?,
        };
        if result.error.is_none() {
            self.check_settings(&result.parameters)?;
        }
        if result.status == Status::Skip {
            return Err(
                problem!("the case has `skip`, so the frame was not checked")
                    .help("mark the test #[ignore]"),
            );
        }
        Ok(result)
    }

    fn check_settings(&self, parameters: &[String]) -> Result<(), Problem> {
        for setting in &self.settings {
            if !parameters.contains(&setting.name) {
                return Err(Problem::unknown("parameter", &setting.name, parameters));
            }
        }
        Ok(())
    }
}

/// There is no other process to tell of progress.
struct Nobody;

impl Listener for Nobody {}

fn perform_here(task: &impl SuiteTask, order: &Order) -> Result<CaseResult, Problem> {
    let mut session = Session::new(&Nobody, Steering::Forbidden);
    let mut result = None;
    task::check_cases(&mut session, task, order, &mut |_, checked| {
        result = checked.map(|checked| checked.result)
    });
    result.ok_or_else(|| problem!("the case was not run"))
}

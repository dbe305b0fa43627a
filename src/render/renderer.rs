//! What everything that draws a scene has in common.

use crate::base::problem::Result;
use crate::input::params::Params;
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};
use crate::picture::plane::Plane;
use crate::results::{AdapterInfo, Memory};
use crate::scene::{BufferId, Format, NumberType, Resources, Scene, View};

/// One scene to draw.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    /// The name of the case, to which its memory is charged.
    pub case: &'a str,
    pub scene: &'a Scene,
    /// All that an adapter is to give back of the frame.
    pub area: Rect,
    /// What else it is to give back, as the last pass left it.
    pub reads: &'a [Stored],
    pub invocation: Invocation<'a>,
}

/// Something that passes write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stored {
    Plane(View),
    /// It comes back as one row of numbers.
    Buffer(BufferId),
}

impl Stored {
    pub(crate) fn shape(self, resources: &Resources) -> (Size, Format) {
        match self {
            Self::Plane(view) => {
                let surface = resources.surface_of(view);
                (surface.size, surface.format)
            }
            Self::Buffer(id) => {
                let named = resources.buffers.named.iter().find(|named| named.id == id);
                let format = named
                    .and_then(|named| named.number_type)
                    .unwrap_or(NumberType::U32)
                    .format();
                let count = resources.buffers[id].len() / format.texel_bytes();
                (Size::new(count as u32, 1), format)
            }
        }
    }
}

/// What a user's program is told besides the scene. An adapter needs none of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Invocation<'a> {
    pub params: Option<&'a Params>,
    /// The size that the case states, if it states one.
    pub size: Option<Size>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(case: &'a str, scene: &'a Scene) -> Self {
        Self {
            case,
            scene,
            area: scene.size().rect(),
            reads: &[],
            invocation: Invocation::default(),
        }
    }
}

/// What a renderer gives back for one job.
#[derive(Clone, Debug)]
pub(crate) struct Capture {
    pub frame: Frame,
    /// One for each of [`Job::reads`].
    pub stored: Vec<Plane>,
}

impl From<Frame> for Capture {
    fn from(frame: Frame) -> Self {
        Self {
            frame,
            stored: Vec::new(),
        }
    }
}

pub(crate) trait Renderer {
    /// Begins on the jobs without waiting for them, if it can work in the background.
    ///
    /// [`finish`](Self::finish) must follow with the same jobs, or a shader that hangs would be blamed on the next
    /// case. Other jobs may be started and finished in between.
    fn start(&mut self, _jobs: &[Job<'_>]) {}

    /// One result for each job. A job that fails never takes another with it.
    fn finish(&mut self, jobs: &[Job<'_>]) -> Vec<Result<Capture>>;

    fn adapter(&self) -> &AdapterInfo;

    /// The GPU memory that a case used, and anything of it that is still alive. Asked once, as the case ends.
    fn close_account(&mut self, _case: &str) -> Option<Memory> {
        None
    }

    fn render(&mut self, job: Job<'_>) -> Result<Capture> {
        self.start(&[job]);
        self.finish(&[job]).remove(0)
    }
}

//! What all assertions share: what they look at, and what they say.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::problem::{Problem, Result, problem, require};
use crate::case::Case;
use crate::case::adapter::AdapterChoice;
use crate::case::kind::Kind;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;
use crate::picture::Frame;
use crate::picture::color::Color;
use crate::picture::geometry::{Pixel, Rect};
use crate::results::{Check, CheckKind, Verdict};
use crate::scene::{Draw, Scene};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ExpectKeys {
    /// Shown with the result.
    name: Option<String>,
    /// Levels a channel may be off by. 0 by default.
    #[serde(default)]
    pub tolerance: u8,
    /// The one frame this applies to. Every frame by default.
    frame: Option<u32>,
}

/// Another source of a frame.
pub(crate) enum Other {
    Case(String),
    Renderer(String),
    Adapter(AdapterChoice),
    /// The first frame, away from any sweep point.
    Baseline,
}

/// What an assertion may ask for besides the frame.
pub(crate) trait World {
    fn draw(&mut self, scene: &Scene) -> Result<Frame>;
    fn other(&mut self, other: &Other) -> Result<Arc<Frame>>;
    /// Whether an assertion sees any frame but the baseline, if it is limited to `only_frame`.
    fn varies(&self, only_frame: Option<u32>) -> bool;
}

pub(crate) struct Subject<'a> {
    pub case: &'a Case,
    pub params: &'a Params,
    pub frame: &'a Frame,
    pub scene: &'a Scene,
    /// Whether the frame was drawn here from `scene`.
    pub drawn: bool,
    pub tolerance: u8,
    /// The assertion's own `frame` key.
    pub only_frame: Option<u32>,
    pub world: &'a mut dyn World,
}

/// `[x, y, width, height]`
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Area(pub [i32; 4]);

impl Area {
    pub(super) fn inside(self, whole: Rect, what: &str, key: &'static str) -> Result<Rect> {
        let [x, y, width, height] = self.0.map(i64::from);
        if width <= 0 || height <= 0 {
            return Err(problem!("the area {:?} is empty", self.0)
                .key(key)
                .help("it is [x, y, width, height]"));
        }
        if x < 0 || y < 0 || x + width > whole.width.into() || y + height > whole.height.into() {
            let shown = if (width, height) == (1, 1) {
                format!("the pixel ({x}, {y}) is")
            } else {
                format!("the area {:?} reaches", self.0)
            };
            let help = format!(
                "columns run from 0 to {} and rows from 0 to {}",
                whole.width - 1,
                whole.height - 1
            );
            return Err(problem!("{shown} outside the {} {what}", whole.size())
                .key(key)
                .help(help));
        }
        Ok(self.0.map(|number| number as u32).into())
    }
}

impl<'a> Subject<'a> {
    /// The whole frame if `area` is left out.
    pub(super) fn area(&self, area: Option<Area>, key: &'static str) -> Result<Rect> {
        area.map_or(Ok(self.frame.rect()), |area| {
            area.inside(self.frame.rect(), "frame", key)
        })
    }

    /// The pixels of one `row` or one `column`, whichever is given.
    pub(super) fn line(&self, row: Option<i32>, column: Option<i32>) -> Result<Rect> {
        let [width, height] = <[u32; 2]>::from(self.frame.size()).map(|side| side as i32);
        match (row, column) {
            (Some(row), None) => self.area(Some(Area([0, row, width, 1])), "row"),
            (None, Some(column)) => self.area(Some(Area([column, 0, 1, height])), "column"),
            _ => Err(problem!("give either `row` or `column`")),
        }
    }

    pub(super) fn pixels_where(
        &self,
        rect: Rect,
        color: Color,
        matching: bool,
    ) -> impl Iterator<Item = Pixel> + 'a {
        let (frame, matcher) = (self.frame, color.matcher(self.tolerance));
        rect.pixels()
            .filter(move |&pixel| matcher.matches(frame[pixel]) == matching)
    }

    /// For the assertions that need to know what was drawn.
    pub(super) fn drawn_scene(&self) -> Result<&'a Scene> {
        self.drawn.then_some(self.scene).ok_or_else(|| {
            problem!("this assertion needs the draws behind a frame, and this frame was not drawn by rendercheck")
                .key("kind")
                .help("`palette`, `fill`, `no-seam` and `same-as` work on any frame")
        })
    }

    /// Refuses a name that no `[[draw]]` has. One that `when` left out is known, and matches nothing.
    pub(super) fn check_draw_name(&self, name: &str, key: &'static str) -> Result<()> {
        let named = self
            .case
            .root
            .tables("draw")?
            .iter()
            .filter_map(|draw| deserialize::read(draw.get("name")?, self.params).ok());
        let known: Vec<String> = named.collect();
        if known.iter().any(|known| known == name) {
            Ok(())
        } else {
            Err(Problem::unknown("draw", name, known).key(key))
        }
    }
}

pub(super) fn is_named(draw: &Draw, name: &str) -> bool {
    draw.name.as_deref() == Some(name)
}

pub(super) trait Assertion: DeserializeOwned + JsonSchema {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict>;
}

pub(crate) type CheckFn = fn(&Node, &mut Subject<'_>) -> Result<Verdict>;

pub(super) const fn assertion<T: Assertion>(name: &'static str) -> Kind<CheckFn> {
    Kind::<CheckFn>::of::<T>(name, |node, subject| {
        deserialize::read_part::<T>(node, subject.params)?.check(subject)
    })
}

/// Checks one `[[expect]]`, unless it is meant for another frame. `instead` replaces its tolerance.
pub(crate) fn check(
    node: &Node,
    subject: &mut Subject<'_>,
    instead: Option<u8>,
) -> Result<Option<Check>> {
    let case = subject.case;
    let mut run = || {
        let kind = Kind::pick::<ExpectKeys>(super::KINDS, None, node, subject.params)?;
        let ExpectKeys {
            name,
            tolerance,
            frame,
        } = deserialize::read_part(node, subject.params)?;
        let last = case.frame_count() - 1;
        require!(
            frame.is_none_or(|frame| frame <= last),
            "frame",
            "the frames run from 0 to {last}"
        );
        require!(
            tolerance < 255,
            "tolerance",
            "a tolerance of 255 matches every colour, so this checks nothing"
        );
        if frame.is_some_and(|frame| frame != subject.params.frame) {
            return Ok(None);
        }
        (subject.tolerance, subject.only_frame) = (instead.unwrap_or(tolerance), frame);
        let verdict = (kind.run)(node, subject)?;
        let location = (!verdict.pass).then(|| case.source.location(node.span));
        Ok(Some(Check {
            kind: CheckKind::Assertion(kind.name.to_owned()),
            name,
            verdict,
            location,
        }))
    };
    run().map_err(|problem| case.locate(node.blame(problem)))
}

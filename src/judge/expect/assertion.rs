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
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::resolve::{Context, views};
use crate::results::{Check, CheckKind, JudgedTarget, Verdict};
use crate::scene::{Draw, Scene, TargetId, View};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ExpectKeys {
    /// Shown with the result.
    name: Option<String>,
    /// Levels a channel may be off by. 0 by default.
    #[serde(default)]
    pub tolerance: u8,
    /// The one frame this applies to. Every frame by default.
    frame: Option<u32>,
    /// A texture to judge in place of the frame, as the last pass left it.
    target: Option<String>,
    /// Which layer, face or slice of `target`.
    layer: Option<u32>,
    /// Which mip level of `target`. 0 by default.
    mip: Option<u32>,
}

impl ExpectKeys {
    /// None for the frame. `finite` takes every layer and mip that is not chosen, and any other kind one.
    fn views(&self, kind: &str, subject: &Subject<'_>) -> Result<Vec<View>> {
        let Some(name) = self.target.as_deref().filter(|&name| name != views::FRAME) else {
            require!(self.layer.is_none(), "layer", "`layer` needs a `target`");
            require!(self.mip.is_none(), "mip", "`mip` needs a `target`");
            return Ok(Vec::new());
        };
        require!(
            subject.drawn,
            "target",
            "this frame was not drawn by rendercheck, so its targets cannot be read"
        );
        let context = Context {
            case: subject.case,
            params: subject.params,
            textures: &subject.scene.resources.textures,
        };
        let (id, texture) = context
            .texture(name)
            .map_err(|problem| problem.key("target"))?;
        if kind != super::FINITE {
            return Ok(vec![views::one_view_of(id, texture, self.layer, self.mip)?]);
        }

        views::view_of(id, texture, self.layer, self.mip)?;
        let is_chosen = |view: &View| {
            self.layer.is_none_or(|layer| layer == view.layer)
                && self.mip.is_none_or(|mip| mip == view.mip)
        };
        Ok(subject
            .scene
            .resources
            .views_of(id)
            .filter(is_chosen)
            .collect())
    }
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
    /// What `scene` leaves there.
    fn read(&mut self, scene: &Scene, stored: Stored) -> Result<Plane>;
    /// The same of the frame's own scene.
    fn stored(&mut self, stored: Stored) -> Result<Arc<Plane>>;
    /// Where the other is this same case drawn here, `view` is taken in place of its frame.
    fn other(&mut self, other: &Other, view: Option<View>) -> Result<Arc<Frame>>;
    /// Whether an assertion sees any frame but the baseline, if it is limited to `only_frame`.
    fn varies(&self, only_frame: Option<u32>) -> bool;
}

/// One frame, as an assertion sees it.
pub(crate) struct Subject<'a> {
    pub case: &'a Case,
    pub params: &'a Params,
    /// The frame, or the assertion's `target` as a picture.
    pub frame: &'a Frame,
    /// The assertion's `target`.
    pub view: Option<View>,
    pub scene: &'a Scene,
    /// Whether the frame was drawn here from `scene`.
    pub drawn: bool,
    /// The assertion's own `tolerance` key.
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
    /// Refuses an area that is not all inside `whole`, which messages call `what`.
    pub(super) fn inside(self, whole: Rect, what: &str, key: &'static str) -> Result<Rect> {
        let [x, y, width, height] = self.0.map(i64::from);
        if width <= 0 || height <= 0 {
            return Err(problem!("the area {:?} is empty", self.0)
                .key(key)
                .help("it is [x, y, width, height]"));
        }
        let fits_across = x >= 0 && x + width <= whole.width.into();
        let fits_down = y >= 0 && y + height <= whole.height.into();
        if fits_across && fits_down {
            return Ok(self.0.map(|number| number as u32).into());
        }
        let shown = if width == 1 && height == 1 {
            format!("the pixel ({x}, {y}) is")
        } else {
            format!("the area {:?} reaches", self.0)
        };
        let help = format!(
            "columns run from 0 to {} and rows from 0 to {}",
            whole.width - 1,
            whole.height - 1
        );
        Err(problem!("{shown} outside the {} {what}", whole.size())
            .key(key)
            .help(help))
    }
}

impl<'a> Subject<'a> {
    /// The whole frame if `area` is left out. An error points at `key`.
    pub(super) fn area(&self, area: Option<Area>, key: &'static str) -> Result<Rect> {
        let whole = self.frame.rect();
        match area {
            Some(area) if self.view.is_some() => area.inside(whole, "target", key),
            Some(area) => area.inside(whole, "frame", key),
            None => Ok(whole),
        }
    }

    /// Those of `rect` that have the colour, within the tolerance.
    pub(super) fn pixels_of(&self, rect: Rect, color: Color) -> impl Iterator<Item = Pixel> + 'a {
        let frame = self.frame;
        let matcher = color.matcher(self.tolerance);
        rect.pixels()
            .filter(move |&pixel| matcher.matches_at(frame, pixel))
    }

    /// The assertion's target, or else the frame.
    pub(super) fn judged(&self) -> View {
        self.view.unwrap_or(TargetId::Frame.into())
    }

    /// For the assertions that need to know what was drawn.
    pub(super) fn drawn_scene(&self) -> Result<&'a Scene> {
        if !self.drawn {
            return Err(problem!("this assertion needs the draws behind a frame, and this frame was not drawn by rendercheck")
                .key("kind")
                .help("`palette`, `fill`, `no-seam` and `same-as` work on any frame"));
        }
        Ok(self.scene)
    }

    /// Refuses a name that no `[[draw]]` has. One that `when` left out is known, and matches nothing.
    pub(super) fn check_draw_name(&self, name: &str, key: &'static str) -> Result<()> {
        let mut known: Vec<String> = Vec::new();
        for draw in self.case.root.tables("draw")? {
            if let Some(node) = draw.get("name")
                && let Ok(name) = deserialize::read(node, self.params)
            {
                known.push(name);
            }
        }
        if !known.iter().any(|known| known == name) {
            return Err(Problem::unknown("draw", name, known).key(key));
        }
        Ok(())
    }
}

pub(super) fn is_named(draw: &Draw, name: &str) -> bool {
    draw.name.as_deref() == Some(name)
}

/// The keys of one kind of `[[expect]]`, besides [`ExpectKeys`].
pub(super) trait Assertion: DeserializeOwned + JsonSchema {
    /// A frame that is wrong gets a failing verdict. An error means that the case is wrong.
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict>;
}

pub(crate) type CheckFn = fn(&Node, &mut Subject<'_>) -> Result<Verdict>;

pub(super) const fn assertion<T: Assertion>(name: &'static str) -> Kind<CheckFn> {
    Kind::<CheckFn>::of::<T>(name, read_and_check::<T>)
}

fn read_and_check<T: Assertion>(node: &Node, subject: &mut Subject<'_>) -> Result<Verdict> {
    let assertion: T = deserialize::read_part(node, subject.params)?;
    assertion.check(subject)
}

/// Checks one `[[expect]]`, unless it is meant for another frame. `instead` replaces its tolerance.
pub(crate) fn check(
    node: &Node,
    subject: &mut Subject<'_>,
    instead: Option<u8>,
) -> Result<Option<Check>> {
    let case = subject.case;
    check_unlocated(node, subject, instead).map_err(|problem| case.locate(node.blame(problem)))
}

fn check_unlocated(
    node: &Node,
    subject: &mut Subject<'_>,
    instead: Option<u8>,
) -> Result<Option<Check>> {
    let kind = Kind::pick::<ExpectKeys>(super::KINDS, None, node, subject.params)?;
    let keys: ExpectKeys = deserialize::read_part(node, subject.params)?;
    let ExpectKeys {
        tolerance, frame, ..
    } = keys;
    let last = subject.case.last_frame();
    require!(
        frame.is_none_or(|frame| frame <= last),
        "frame",
        "the frames run from 0 to {last}"
    );
    require!(
        tolerance < u8::MAX,
        "tolerance",
        "a tolerance of 255 matches every colour, so this checks nothing"
    );
    if frame.is_some_and(|frame| frame != subject.params.frame) {
        return Ok(None);
    }
    subject.tolerance = instead.unwrap_or(tolerance);
    subject.only_frame = frame;

    let mut check = match keys.views(kind.name, subject)?.split_first() {
        Some((&first, others)) => {
            let mut check = check_target(kind, node, subject, first)?;
            for &view in others {
                if !check.failed() {
                    check = check_target(kind, node, subject, view)?;
                }
            }
            check
        }
        None => check_frame(kind, node, subject)?,
    };
    check.name = keys.name;
    if check.failed() {
        check.location = Some(subject.case.location(node.span));
    }
    Ok(Some(check))
}

fn check_frame(kind: &Kind<CheckFn>, node: &Node, subject: &mut Subject<'_>) -> Result<Check> {
    if subject.case.has_no_frame() && kind.name != super::BUFFER {
        return Err(
            problem!("this case has no `size`, so there is no frame to judge")
                .key("kind")
                .help("give the assertion a `target`, or the case a `size`"),
        );
    }
    let verdict = (kind.run)(node, subject)?;
    Ok(Check::new(
        CheckKind::Assertion(kind.name.to_owned()),
        verdict,
    ))
}

fn check_target(
    kind: &Kind<CheckFn>,
    node: &Node,
    subject: &mut Subject<'_>,
    view: View,
) -> Result<Check> {
    require!(
        kind.name != super::BUFFER,
        "target",
        "a `buffer` assertion names its buffer with `buffer`, and has no `target`"
    );
    let picture = Arc::new(subject.world.stored(Stored::Plane(view))?.to_frame());
    let mut of_target = Subject {
        frame: &picture,
        view: Some(view),
        world: &mut *subject.world,
        ..*subject
    };
    let mut verdict = (kind.run)(node, &mut of_target)?;

    let resources = &subject.scene.resources;
    let name = resources.name_of(view.target).to_owned();
    verdict
        .message
        .insert_str(0, &format!("in {}: ", resources.describe(view)));
    let target = JudgedTarget {
        name,
        layer: view.layer,
        mip: view.mip,
        view: Some(view),
        picture: if verdict.pass { None } else { Some(picture) },
    };
    Ok(Check {
        target: Some(target),
        ..Check::new(CheckKind::Assertion(kind.name.to_owned()), verdict)
    })
}

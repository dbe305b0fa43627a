//! Finds where shaders wrote a NaN or an infinity, which most formats store as an ordinary number.

use wgpu::{BlendFactor, BlendOperation};

use super::scene_changes::name_of;
use crate::base::problem::Result;
use crate::diagnose::Finding;
use crate::picture::Frame;
use crate::picture::format::{Format, Numbers};
use crate::picture::geometry::{Pixel, Rect, Tally};
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::render::probe::{self, Mark, Marked};
use crate::scene::{Draw, Scene, TargetId, View};

/// Draws a scene, and gives what it leaves somewhere.
pub(super) type Reader<'a> = &'a mut dyn FnMut(&Scene, Stored) -> Result<Plane>;

/// Some pixels of one target.
pub(super) struct NotFinite {
    /// Row by row.
    pub pixels: Vec<Pixel>,
    pub tally: Tally,
    what: &'static str,
    /// The first draw that wrote any.
    draw: Option<String>,
    origin: Option<Origin>,
}

/// An earlier target, from which they came.
struct Origin {
    target: String,
    draw: Option<String>,
    words: String,
}

#[derive(Clone, Copy, Default)]
struct Kinds {
    nan: bool,
    infinity: bool,
}

impl Kinds {
    fn of(numbers: [f64; 4]) -> Self {
        Self {
            nan: numbers.iter().any(|number| number.is_nan()),
            infinity: numbers.iter().any(|number| number.is_infinite()),
        }
    }
}

impl NotFinite {
    fn among(rect: Rect, kinds_at: impl Fn(Pixel) -> Option<Kinds>) -> Option<Self> {
        let mut all = Kinds::default();
        let mut pixels = Vec::new();
        for pixel in rect.pixels() {
            if let Some(kinds) = kinds_at(pixel) {
                all.nan |= kinds.nan;
                all.infinity |= kinds.infinity;
                pixels.push(pixel);
            }
        }
        let what = match (all.nan, all.infinity) {
            (true, false) => "NaN",
            (false, true) => "infinity (or more than the format holds)",
            (true, true) => "NaN and infinity",
            (false, false) => "NaN or infinity",
        };
        Some(Self {
            tally: Tally::of(pixels.iter().copied())?,
            pixels,
            what,
            draw: None,
            origin: None,
        })
    }

    pub(super) fn in_picture(picture: &Frame, rect: Rect) -> Option<Self> {
        Self::among(rect, |pixel| {
            let kinds = Kinds::of(picture.float_pixel(pixel).map(f64::from));
            (kinds.nan || kinds.infinity).then_some(kinds)
        })
    }

    /// With the draw that wrote it, and any earlier target that has some too.
    pub(super) fn find(
        scene: &Scene,
        view: View,
        rect: Rect,
        read: Reader<'_>,
    ) -> Result<Option<Self>> {
        let view = scene.resources.drawn_as(view);
        let Some(mut found) = Self::in_view(scene, view, rect, read)? else {
            return Ok(None);
        };
        let Some((number, draw)) = first_writer(scene, view, rect, read)? else {
            return Ok(Some(found));
        };
        found.draw = Some(name_of(draw, number));

        // What the draw reads may have had them already.
        let before = scene.up_to(number);
        for id in draw.sampled_textures() {
            for source in before.resources.views_of(id) {
                let whole = before.resources.surface_of(source).size.rect();
                if found.origin.is_none()
                    && holds_floats(&before, source)
                    && let Some(earlier) = Self::find(&before, source, whole, read)?
                {
                    let name = scene.resources.name_of(source.target).to_owned();
                    let words = format!(
                        "{} has {}",
                        scene.resources.describe(source),
                        earlier.of_target_alone()
                    );
                    found.origin = earlier.origin.or(Some(Origin {
                        target: name,
                        draw: earlier.draw,
                        words,
                    }));
                }
            }
        }
        Ok(Some(found))
    }

    /// In the frame and in every target, each with its place in words.
    pub(super) fn everywhere(scene: &Scene, read: Reader<'_>) -> Result<Vec<(String, Self)>> {
        let mut all = Vec::new();
        for view in scene
            .written_views()
            .into_iter()
            .chain([TargetId::Frame.into()])
        {
            let whole = scene.resources.surface_of(view).size.rect();
            if let Some(found) = Self::find(scene, view, whole, read)? {
                all.push((scene.resources.describe(view), found));
            }
        }
        Ok(all)
    }

    fn in_view(scene: &Scene, view: View, rect: Rect, read: Reader<'_>) -> Result<Option<Self>> {
        if scene.resources.surface_of(view).format.is_integer() {
            return Ok(None);
        }
        let mut held = None;
        if holds_floats(scene, view) {
            held = Some(read(scene, Stored::Plane(view))?);
        }
        let marks = drawn_marks(scene, view, read)?;
        let stored = stored_both_ways(scene, view, read)?;
        if held.is_none() && marks.is_none() && stored.is_none() {
            return Ok(None);
        }

        let is_sum = is_added_to(scene, view);
        Ok(Self::among(rect, |pixel| {
            let mut kinds = Kinds::default();
            if let Some(held) = &held {
                let texel = held.texel(pixel);
                kinds = Kinds::of(texel);
                kinds.infinity |= is_sum && is_saturated(texel, held.format);
            }
            if let Some(marks) = &marks {
                let [nan, infinity, ..] = marks.texel(pixel);
                // What a shader put out counts, since a driver may store an overflow as a NaN.
                if nan > 0.0 || infinity > 0.0 {
                    kinds = Kinds {
                        nan: nan > 0.0,
                        infinity: infinity > 0.0,
                    };
                }
            }
            let was_stored = stored
                .as_ref()
                .is_some_and(|[one, other]| one.texel(pixel) != other.texel(pixel));
            (kinds.nan || kinds.infinity || was_stored).then_some(kinds)
        }))
    }

    fn of_target_alone(&self) -> String {
        let found = format!("{} in {}", self.what, self.tally);
        match &self.draw {
            Some(draw) => format!("{found}, first written by `{draw}`"),
            None => found,
        }
    }

    pub(super) fn in_words(&self) -> String {
        match &self.origin {
            Some(origin) => format!("{}; before that, {}", self.of_target_alone(), origin.words),
            None => self.of_target_alone(),
        }
    }

    pub(super) fn finding(&self) -> Finding {
        let mut finding = Finding::of_not_finite(self.what, self.tally, &self.in_words());
        let draw = self
            .origin
            .as_ref()
            .map_or(&self.draw, |origin| &origin.draw);
        finding.draws.extend(draw.clone());
        finding.target = self.origin.as_ref().map(|origin| origin.target.clone());
        finding
    }
}

fn holds_floats(scene: &Scene, view: View) -> bool {
    scene.resources.surface_of(view).format.numbers() == Numbers::Float
}

/// Whether a draw's blend adds to all that `view` holds, which can overflow though no output does.
fn is_added_to(scene: &Scene, view: View) -> bool {
    scene.targeted_draws().any(|(target, draw)| {
        let route = draw.route_in(target);
        let mut outputs = route.iter().flat_map(|route| route.colors.iter().flatten());
        outputs.any(|output| {
            let color = output.blend_in(draw).color;
            output.view == view
                && color.operation == BlendOperation::Add
                && color.dst_factor == BlendFactor::One
        })
    })
}

/// Mesa stores a sum that is too large as the largest number of the format.
fn is_saturated(texel: [f64; 4], format: Format) -> bool {
    let largest = f64::from(probe::largest_in(format));
    let mut channels = texel.into_iter().take(format.channels()).enumerate();
    channels.any(|(channel, number)| number.abs() + format.rounding(channel, number) >= largest)
}

/// The built-in shader only passes on what a texture of floats has.
fn may_put_out_any(scene: &Scene, draw: &Draw) -> bool {
    let reads_floats = draw
        .texture
        .is_some_and(|id| holds_floats(scene, TargetId::Texture(id).into()));
    draw.program.is_some() || reads_floats
}

/// Red where a draw put out a NaN, and green for an infinity. `None` if none could.
fn drawn_marks(scene: &Scene, view: View, read: Reader<'_>) -> Result<Option<Plane>> {
    let mut draws = scene.targeted_draws();
    if !draws.any(|(target, draw)| draw.draws_into(target, view) && may_put_out_any(scene, draw)) {
        return Ok(None);
    }
    let Marked { scene, marks } = probe::marked(scene, view, Mark::NotFinite)?;
    read(&scene, Stored::Plane(marks)).map(Some)
}

/// The two differ where a shader stored one. `None` if none stores, or the format keeps them anyway.
fn stored_both_ways(scene: &Scene, view: View, read: Reader<'_>) -> Result<Option<[Plane; 2]>> {
    if holds_floats(scene, view) || !scene.draws().any(|draw| draw.stores_into(view)) {
        return Ok(None);
    }
    let mut storing = |number| {
        read(
            &probe::storing_instead(scene, view, number)?,
            Stored::Plane(view),
        )
    };
    Ok(Some([storing(0.0)?, storing(1.0)?]))
}

/// By halving. `None` if the texture came with them.
fn first_writer<'a>(
    scene: &'a Scene,
    view: View,
    rect: Rect,
    read: Reader<'_>,
) -> Result<Option<(usize, &'a Draw)>> {
    let writers: Vec<(usize, &Draw)> = scene.writers_of(view).collect();
    let mut suspects = writers.as_slice();
    while suspects.len() > 1 {
        let (earlier, later) = suspects.split_at(suspects.len() / 2);
        let (first_of_later, _) = later[0];
        let is_there_already =
            NotFinite::in_view(&scene.up_to(first_of_later), view, rect, read)?.is_some();
        suspects = if is_there_already { earlier } else { later };
    }
    Ok(suspects.first().copied())
}

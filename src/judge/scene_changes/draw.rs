//! The values in which two versions of one draw differ.

use glam::{DVec2, Vec2, Vec4};
use serde::Serialize;

use super::compare::Placed;
use super::{program, reach};
use crate::base::words::{rounded, signed_pair};
use crate::diagnose::ChangeKind;
use crate::picture::color::{self, Hex};
use crate::picture::geometry::Rect;
use crate::scene::{Content, Draw, Filling, General, TextureId, Vertex};

/// Vertices that moved by the same to within this many pixels moved together.
const SAME_PLACE: f64 = 1e-3;

pub(super) type Difference = (ChangeKind, String);

pub(super) struct DrawPair<'a> {
    before: &'a Placed<'a>,
    after: &'a Placed<'a>,
    found: Vec<Difference>,
}

/// As a case would write it, near enough.
pub(super) fn spelt(value: &impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::Null) => "none".to_owned(),
        Ok(serde_json::Value::String(text)) => text,
        Ok(other) => other.to_string(),
        Err(_) => String::new(),
    }
}

impl<'a> DrawPair<'a> {
    pub(super) fn new(before: &'a Placed<'a>, after: &'a Placed<'a>) -> Self {
        Self {
            before,
            after,
            found: Vec::new(),
        }
    }

    pub(super) fn differences(mut self) -> Vec<Difference> {
        self.compare_geometry();
        self.compare_colors();
        self.compare_texture();
        self.compare_state();
        if self.before.target_name() != self.after.target_name()
            || outputs(self.before) != outputs(self.after)
        {
            self.note(ChangeKind::Other, "it draws into another target");
        }
        for text in program::differences(self.before, self.after) {
            self.note(ChangeKind::Other, text);
        }
        self.found
    }

    fn note(&mut self, kind: ChangeKind, text: impl Into<String>) {
        self.found.push((kind, text.into()));
    }

    /// Both versions of each vertex that is drawn. `None` if the meshes do not correspond.
    fn vertices(&self) -> Option<impl Iterator<Item = (&'a Vertex, &'a Vertex)> + use<'a>> {
        let [old, new] = [self.before.draw, self.after.draw];
        if old.indices.len() != new.indices.len() || old.primitive != new.primitive {
            return None;
        }
        let indices = old.indices.iter().zip(&new.indices);
        Some(indices.map(|(&from, &to)| (&old.vertices[from as usize], &new.vertices[to as usize])))
    }

    fn compare_geometry(&mut self) {
        let [old, new] = [self.before.draw, self.after.draw];
        let Some(mut vertices) = self.vertices() else {
            let [from, to] = [old, new].map(|draw| draw.primitives().len());
            return self.note(
                ChangeKind::Other,
                format!("its primitives went from {from} to {to}"),
            );
        };

        let has_moved = vertices.any(|(from, to)| from.position != to.position);
        let culprit = if has_moved {
            "it"
        } else if old.view != new.view || old.projection != new.projection {
            "its camera has changed, so it"
        } else if old.state.viewport != new.state.viewport {
            "its viewport has changed, so it"
        } else {
            return;
        };
        match self.movement() {
            Some(movement) => self.note(ChangeKind::Geometry, format!("{culprit} {movement}")),
            // Depth can change what hides what, and only its own shader knows what else.
            None => self.note(
                ChangeKind::Other,
                format!("{culprit} has other coordinates or another depth"),
            ),
        }
    }

    /// What happened to it on screen, if anything is known to have.
    fn movement(&self) -> Option<String> {
        let [old, new] = [self.before.draw, self.after.draw];
        let [old_min, old_max] = reach::extent(old)?;
        let [new_min, new_max] = reach::extent(new)?;
        let moves: Vec<DVec2> = self
            .vertices()?
            .map(|(from, to)| Some(new.on_screen(to)? - old.on_screen(from)?))
            .collect::<Option<_>>()?;

        let furthest = moves.iter().map(|by| by.length()).fold(0.0, f64::max);
        if furthest < SAME_PLACE {
            return None;
        }
        if moves.iter().all(|by| by.abs_diff_eq(moves[0], SAME_PLACE)) {
            return Some(format!(
                "is placed {} px from where it was",
                signed_pair(moves[0].x, moves[0].y)
            ));
        }
        if old_min.abs_diff_eq(new_min, SAME_PLACE) && old_max.abs_diff_eq(new_max, SAME_PLACE) {
            return Some(format!(
                "has vertices up to {} px from where they were",
                rounded(furthest, 3)
            ));
        }
        let [from, to] = [(old_min, old_max), (new_min, new_max)].map(|(min, max)| {
            let numbers = [min.x, min.y, max.x - min.x, max.y - min.y]
                .map(|number| rounded(number, 3).to_string());
            format!("[{}]", numbers.join(", "))
        });
        Some(format!("spans {to} where it spanned {from}"))
    }

    fn compare_colors(&mut self) {
        let Some(mut vertices) = self.vertices() else {
            return;
        };
        let Some((from, to)) = vertices.find(|(from, to)| from.color != to.color) else {
            return;
        };
        let shown = |placed: &Placed<'_>, color: Vec4| {
            let format = placed.scene.resources.surface(placed.target).format;
            Hex(color::from_levels(format.encode(color) * 255.0)).to_string()
        };
        let [from, to] = [shown(self.before, from.color), shown(self.after, to.color)];
        // Another format stores the same colour as other numbers.
        if from != to {
            // What its own shader makes of a colour could be anything.
            let kind = if self.after.draw.program.is_some() {
                ChangeKind::Other
            } else {
                ChangeKind::Color
            };
            self.note(kind, format!("its colour went from {from} to {to}"));
        }
    }

    fn compare_texture(&mut self) {
        let [old, new] = [self.before.draw, self.after.draw];
        let old_textures: Vec<TextureId> = old.sampled_textures().collect();
        let new_textures: Vec<TextureId> = new.sampled_textures().collect();
        if old_textures.len() != new_textures.len() {
            return self.note(ChangeKind::Other, "it samples other textures");
        }
        for (&from, &to) in old_textures.iter().zip(&new_textures) {
            if let Some(text) = self.texture_difference(from, to) {
                self.note(ChangeKind::Other, text);
            }
        }

        if new.texture.is_none() && new.program.is_none() {
            return;
        }
        self.compare_value("filter", |draw| draw.sampler.filter);
        self.compare_value("mip filter", |draw| draw.sampler.mip_filter);
        self.compare_value("wrap", |draw| draw.sampler.wrap);
        if let Some(mut vertices) = self.vertices()
            && let Some((from, to)) = vertices.find(|(from, to)| from.uv != to.uv)
        {
            let [from, to] = [from.uv, to.uv].map(uv_text);
            self.note(ChangeKind::Other, format!("a UV went from {from} to {to}"));
        }
    }

    fn texture_difference(&self, from: TextureId, to: TextureId) -> Option<String> {
        let old = self.before.scene.resources.texture(from);
        let new = self.after.scene.resources.texture(to);
        let name = &new.name;
        if old.format() != new.format() {
            let [from, to] = [old, new].map(|texture| spelt(&texture.format()));
            return Some(format!("the format of `{name}` went from {from} to {to}"));
        }
        let is_same = match (&old.content, &new.content) {
            (Content::Texels(old), Content::Texels(new)) => old.levels == new.levels,
            (Content::Target(old), Content::Target(new)) => {
                (old.size, old.clear, old.samples) == (new.size, new.clear, new.samples)
            }
            (Content::General(old), Content::General(new)) => is_same_general(old, new),
            _ => false,
        };
        // Two targets that start alike hold what was drawn into each.
        let is_other_target = new.content.is_render_target() && old.name != new.name;
        if is_same && !is_other_target {
            None
        } else if old.name == new.name {
            Some(format!("its texture `{name}` has changed"))
        } else {
            Some(format!("its texture went from `{}` to `{name}`", old.name))
        }
    }

    fn compare_state(&mut self) {
        let old = self.before.draw.state;
        let new = self.after.draw.state;
        let is_whole = |placed: &Placed<'_>| {
            placed.draw.state.scissor == placed.scene.resources.surface(placed.target).size.rect()
        };
        if old.scissor != new.scissor && !(is_whole(self.before) && is_whole(self.after)) {
            self.note(ChangeKind::Scissor, scissor_text(old.scissor, new.scissor));
        }

        self.compare_value("culling", |draw| draw.state.cull);
        self.compare_value("colour mask", |draw| draw.state.color_write);
        self.compare_value("centroid sampling", |draw| draw.state.centroid);
        let parts = [
            (
                "blending",
                (old.blend, old.blend_constant) != (new.blend, new.blend_constant),
            ),
            ("depth test", old.depth != new.depth),
            ("stencil test", old.stencil != new.stencil),
        ];
        for (name, has_changed) in parts {
            if has_changed {
                self.note(ChangeKind::Other, format!("its {name} has changed"));
            }
        }
    }

    fn compare_value<T: PartialEq + Serialize>(
        &mut self,
        name: &str,
        value_of: impl Fn(&Draw) -> T,
    ) {
        let [old, new] = [self.before.draw, self.after.draw].map(value_of);
        if old != new {
            self.note(
                ChangeKind::Other,
                format!("its {name} went from {} to {}", spelt(&old), spelt(&new)),
            );
        }
    }
}

/// Where each output of a draw with a route of its own goes.
fn outputs(placed: &Placed<'_>) -> Vec<String> {
    let views = placed.draw.route.iter().flat_map(|route| route.views());
    views
        .map(|view| placed.scene.resources.describe(view))
        .collect()
}

fn is_same_general(old: &General, new: &General) -> bool {
    let shape = |general: &General| (general.surface.size, general.surface.clear, general.extent);
    let is_filled_alike = match (&old.filling, &new.filling) {
        (Filling::Draws, Filling::Draws) => true,
        (Filling::Parts(old), Filling::Parts(new)) => old == new,
        (Filling::Planes(old), Filling::Planes(new)) => old
            .iter()
            .zip(new.iter())
            .all(|(old, new)| old.bytes == new.bytes),
        _ => false,
    };
    shape(old) == shape(new) && is_filled_alike
}

fn uv_text(uv: Vec2) -> String {
    let [u, v] = uv.as_dvec2().to_array().map(|value| rounded(value, 4));
    format!("({u}, {v})")
}

fn scissor_text(old: Rect, new: Rect) -> String {
    if old.corner() != new.corner() {
        return format!("its scissor went from {old} to {new}");
    }
    let mut sides = Vec::new();
    for (from, to, word) in [
        (old.width, new.width, "wide"),
        (old.height, new.height, "high"),
    ] {
        if from != to {
            sides.push(format!("from {from} to {to} {word}"));
        }
    }
    format!("its scissor went {}", sides.join(" and "))
}

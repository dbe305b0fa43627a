//! Which attribute a shader's input asks for, where its name makes that plain.

use crate::resolve::standard_attribute::StandardAttribute;

/// Words that say nothing of what an input holds. Lower-case names run them into the next word.
const FILLERS: [&str; 20] = [
    "a", "f", "i", "o", "v", "fs", "vs", "in", "out", "our", "attr", "attrib", "frag", "vert",
    "vtx", "vertex", "world", "ws", "input", "0",
];

/// With one of these, the input is not the vertex's own attribute, or not in the space that it has.
const DOUBTS: [&str; 15] = [
    "camera", "clip", "eye", "inst", "instance", "light", "ndc", "prev", "previous", "screen",
    "shadow", "lightmap", "tangent", "view", "second",
];

/// These say nothing new of an attribute that the instances have.
const INSTANCE_WORDS: [&str; 2] = ["inst", "instance"];

/// These say nothing new after a word for UVs, as in `tex_coords`.
const COORDINATE_WORDS: [&str; 4] = ["coord", "coords", "coordinate", "coordinates"];

/// Its words would not say what it is.
const LIBRETRO_POSITION: &str = "VertexCoord";

/// An attribute that the mesh or the instances have.
pub(super) struct GivenAttribute<'a> {
    name: &'a str,
    /// Words that a name for it may have or lack.
    idle_words: &'static [&'static str],
}

impl<'a> GivenAttribute<'a> {
    pub(super) fn per_vertex(name: &'a str) -> Self {
        Self {
            name,
            idle_words: &[],
        }
    }

    pub(super) fn per_instance(name: &'a str) -> Self {
        Self {
            name,
            idle_words: &INSTANCE_WORDS,
        }
    }

    /// `a_baseColor` asks for `base_color`, and `instance_color` for the instances' `color`.
    fn is_named_by(&self, asked: &[String]) -> bool {
        let own = telling_words(self.name);
        if own.is_empty() {
            return false;
        }

        let own = own.iter().filter(|word| !self.is_idle(word));
        let asked = asked.iter().filter(|word| !self.is_idle(word));
        own.eq(asked)
    }

    fn is_idle(&self, word: &str) -> bool {
        self.idle_words.contains(&word)
    }
}

/// The name of the attribute that the input `name` asks for. `None` when in doubt.
pub(super) fn attribute<'a>(name: &str, given: &[GivenAttribute<'a>]) -> Option<&'a str> {
    if let Some(exact) = given.iter().find(|given| given.name == name) {
        return Some(exact.name);
    }

    let words = telling_words(name);
    let mut alike = given.iter().filter(|given| given.is_named_by(&words));
    if let Some(first) = alike.next() {
        if alike.any(|other| other.name != first.name) {
            return None;
        }
        return Some(first.name);
    }

    if name == LIBRETRO_POSITION {
        return Some(StandardAttribute::Position.name());
    }
    let standard = standard_attribute(&words)?;
    Some(standard.name())
}

fn standard_attribute(words: &[String]) -> Option<StandardAttribute> {
    if words.iter().any(|word| DOUBTS.contains(&word.as_str())) {
        return None;
    }

    // The last word says what it is: `base_color` is a colour, and `color_index` is not.
    let (last, earlier) = without_coordinate_word(words).split_last()?;
    let attribute = meaning(last)?;

    for word in earlier {
        if meaning(word).is_some_and(|other| other != attribute) {
            return None;
        }
    }
    Some(attribute)
}

fn without_coordinate_word(words: &[String]) -> &[String] {
    if let [.., before, last] = words
        && meaning(before) == Some(StandardAttribute::Uv)
        && COORDINATE_WORDS.contains(&last.as_str())
    {
        return &words[..words.len() - 1];
    }
    words
}

/// Also of a word that a filler runs into, such as `vcolor`.
fn meaning(word: &str) -> Option<StandardAttribute> {
    if let Some(attribute) = exact_meaning(word) {
        return Some(attribute);
    }
    FILLERS
        .iter()
        .filter_map(|filler| word.strip_prefix(filler))
        .find_map(exact_meaning)
}

fn exact_meaning(word: &str) -> Option<StandardAttribute> {
    match word {
        "position" | "positions" | "pos" => Some(StandardAttribute::Position),
        "color" | "colors" | "colour" | "colours" | "col" | "tint" => {
            Some(StandardAttribute::Color)
        }
        "uv" | "uvs" | "tex" | "texture" | "texcoord" | "texcoords" | "texco" => {
            Some(StandardAttribute::Uv)
        }
        "normal" | "normals" => Some(StandardAttribute::Normal),
        _ => None,
    }
}

fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words
}

/// In lower case, split at underscores, capitals and digits: `inUVCoord0` is `in uv coord 0`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split('_') {
        let letters: Vec<char> = part.chars().collect();
        let mut start = 0;
        for end in 1..=letters.len() {
            if end == letters.len() || starts_a_word(&letters, end) {
                let word: String = letters[start..end].iter().collect();
                words.push(word.to_lowercase());
                start = end;
            }
        }
    }
    words
}

/// For any letter but the first.
fn starts_a_word(letters: &[char], index: usize) -> bool {
    let before = letters[index - 1];
    let letter = letters[index];
    let rest = &letters[index + 1..];

    if before.is_numeric() != letter.is_numeric() {
        return true;
    }
    if !letter.is_uppercase() {
        return false;
    }
    if before.is_lowercase() {
        return true;
    }

    // The last of several capitals starts the next word, as in `UVCoord`. But a lone `s` after
    // capitals is their plural, as in `UVs`.
    let lower_case_follows = rest.first().is_some_and(|next| next.is_lowercase());
    lower_case_follows && rest != ['s']
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all_ask_for(expected: Option<&str>, names: &[&str]) {
        for name in names {
            assert_eq!(attribute(name, &[]), expected, "{name}");
        }
    }

    #[test]
    fn whole_words_decide() {
        let positions = [
            "vertexPosition",
            "aPos",
            "in_position",
            "world_pos",
            "FragPos",
            "vertex_pos",
        ];
        assert_all_ask_for(Some("position"), &positions);

        let colors = [
            "vertexColor",
            "vcolor",
            "v_vColour",
            "base_color",
            "COLOR0",
            "tint",
            "vertexcolor",
        ];
        assert_all_ask_for(Some("color"), &colors);

        let uvs = [
            "uv",
            "vUV",
            "inUVs",
            "TexCoords",
            "vTextureCoord",
            "texcoord0",
            "vertexTexCoord",
            "tex_coords",
        ];
        assert_all_ask_for(Some("uv"), &uvs);

        let normals = ["vertexNormal", "a_normal", "normalWS", "fragNormal"];
        assert_all_ask_for(Some("normal"), &normals);
    }

    #[test]
    fn a_doubtful_name_is_not_guessed() {
        let names = [
            "vertex",
            "vertex_id",
            "tex_index",
            "texColor",
            "column",
            "exposure",
            "uv1",
            "light_pos",
            "curvature",
            "",
        ];
        assert_all_ask_for(None, &names);
    }

    #[test]
    fn the_users_own_attributes_come_first() {
        let given = [
            GivenAttribute::per_vertex("uv1"),
            GivenAttribute::per_vertex("tint"),
            GivenAttribute::per_vertex("baseColor"),
            GivenAttribute::per_instance("offset"),
        ];

        assert_eq!(attribute("a_uv1", &given), Some("uv1"));
        assert_eq!(attribute("aTint", &given), Some("tint"));
        assert_eq!(attribute("base_color", &given), Some("baseColor"));
        assert_eq!(attribute("instance_offset", &given), Some("offset"));
        assert_eq!(attribute("instance_tint", &given), None);
    }
}

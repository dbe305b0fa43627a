//! Which attribute a shader's input asks for, where its name makes that plain.

use std::collections::BTreeSet;

/// The words that name each attribute.
const NAMES: [(&str, &[&str]); 4] = [
    ("position", &["position", "positions", "pos"]),
    (
        "color",
        &["color", "colors", "colour", "colours", "col", "tint"],
    ),
    (
        "uv",
        &[
            "uv",
            "uvs",
            "tex",
            "texture",
            "texcoord",
            "texcoords",
            "texco",
        ],
    ),
    ("normal", &["normal", "normals"]),
];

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

/// An attribute that the mesh or the instances have.
pub(super) struct Given<'a> {
    pub name: &'a str,
    pub is_per_instance: bool,
}

impl Given<'_> {
    /// `a_baseColor` asks for `base_color`, and `instance_color` for the instances' `color`.
    fn is_named_by(&self, asked: &[String]) -> bool {
        let is_idle =
            |word: &&String| self.is_per_instance && matches!(word.as_str(), "inst" | "instance");
        let own = telling_words(self.name);
        !own.is_empty()
            && own
                .iter()
                .filter(|word| !is_idle(word))
                .eq(asked.iter().filter(|word| !is_idle(word)))
    }
}

fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words
}

/// `None` when in doubt.
pub(super) fn attribute(name: &str, given: &[Given<'_>]) -> Option<String> {
    if given.iter().any(|given| given.name == name) {
        return Some(name.to_owned());
    }
    let mut words = telling_words(name);
    let alike: BTreeSet<&str> = given
        .iter()
        .filter(|given| given.is_named_by(&words))
        .map(|given| given.name)
        .collect();
    if let Some(first) = alike.first() {
        return (alike.len() == 1).then(|| (*first).to_owned());
    }
    if words.iter().any(|word| DOUBTS.contains(&word.as_str())) {
        return None;
    }
    if let [.., before, last] = &words[..]
        && standard(before) == Some("uv")
        && matches!(
            last.as_str(),
            "coord" | "coords" | "coordinate" | "coordinates"
        )
    {
        words.pop();
    }
    // The last word says what it is: `base_color` is a colour, and `color_index` is not.
    let attribute = standard(words.last()?)?;
    let is_plain = words
        .iter()
        .filter_map(|word| standard(word))
        .all(|other| other == attribute);
    is_plain.then(|| attribute.to_owned())
}

fn standard(word: &str) -> Option<&'static str> {
    let named = |word: &str| {
        NAMES
            .iter()
            .find(|(_, names)| names.contains(&word))
            .map(|(attribute, _)| *attribute)
    };
    named(word).or_else(|| {
        FILLERS
            .iter()
            .find_map(|filler| named(word.strip_prefix(filler)?))
    })
}

/// In lower case, split at underscores, capitals and digits: `inUVCoord0` is `in uv coord 0`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split('_') {
        let letters: Vec<char> = part.chars().collect();
        let mut start = 0;
        for end in 1..=letters.len() {
            if end == letters.len()
                || starts_a_word(letters[end - 1], letters[end], &letters[end + 1..])
            {
                words.push(
                    letters[start..end]
                        .iter()
                        .collect::<String>()
                        .to_lowercase(),
                );
                start = end;
            }
        }
    }
    words
}

fn starts_a_word(before: char, letter: char, rest: &[char]) -> bool {
    if before.is_numeric() != letter.is_numeric() {
        return true;
    }
    // A lone `s` after capitals is their plural, as in `UVs`.
    let ends_capitals = rest.first().is_some_and(|next| next.is_lowercase()) && rest != ['s'];
    letter.is_uppercase() && (before.is_lowercase() || ends_capitals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_decide() {
        let expected = [
            (
                "position",
                &[
                    "vertexPosition",
                    "aPos",
                    "in_position",
                    "world_pos",
                    "FragPos",
                    "vertex_pos",
                ][..],
            ),
            (
                "color",
                &[
                    "vertexColor",
                    "vcolor",
                    "v_vColour",
                    "base_color",
                    "COLOR0",
                    "tint",
                    "vertexcolor",
                ],
            ),
            (
                "uv",
                &[
                    "uv",
                    "vUV",
                    "inUVs",
                    "TexCoords",
                    "vTextureCoord",
                    "texcoord0",
                    "vertexTexCoord",
                    "tex_coords",
                ],
            ),
            (
                "normal",
                &["vertexNormal", "a_normal", "normalWS", "fragNormal"],
            ),
        ];
        for (attribute_name, names) in expected {
            for name in names {
                assert_eq!(
                    attribute(name, &[]).as_deref(),
                    Some(attribute_name),
                    "{name}"
                );
            }
        }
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
        for name in names {
            assert_eq!(attribute(name, &[]), None, "{name}");
        }
    }

    #[test]
    fn the_users_own_attributes_come_first() {
        let given = [
            ("uv1", false),
            ("tint", false),
            ("baseColor", false),
            ("offset", true),
        ]
        .map(|(name, is_per_instance)| Given {
            name,
            is_per_instance,
        });
        for (name, fed) in [
            ("a_uv1", "uv1"),
            ("aTint", "tint"),
            ("base_color", "baseColor"),
            ("instance_offset", "offset"),
        ] {
            assert_eq!(attribute(name, &given).as_deref(), Some(fed));
        }
        assert_eq!(attribute("instance_tint", &given), None);
    }
}
